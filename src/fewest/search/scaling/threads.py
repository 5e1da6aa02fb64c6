"""Gives a search the `workers` or the `executor` that the user has asked for."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from math import inf
from time import perf_counter
from typing import Any, cast

from fewest.algorithms.idastar import Deepening, iterative_deepening
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.engine import snapshot
from fewest.engine.interpreted import Interpreted
from fewest.engine.protocol import Engine
from fewest.errors import InputError
from fewest.limits.cores import cores
from fewest.limits.limiter import Limiter
from fewest.messages import Message
from fewest.parallel.dispatcher import THREADS_PER_CORE
from fewest.problem import FileName
from fewest.search.run import Observer, Run
from fewest.search.scaling.subtrees import SplitSearch

MOST_THREADS = 64  # that expand states for one algorithm
HEAD_START_SECONDS = 1.0  # of an executor, from its first answer, before the calling process searches too
COMPILING_SECONDS = 3.0
CANNOT_SPLIT = Message(
    "executor-not-for", "an executor runs `solve_many`, `census`, `bfs`, or `idastar` or `iddfs` with no weight"
)


class Workers(Observer):
    def __init__(
        self, workers: int | None, executor: Executor | None, scratch: FileName | None, engine: str, limiter: Limiter
    ) -> None:
        self._workers, self._executor, self._scratch = workers, executor, scratch
        self._engine, self._limiter = engine, limiter

    def begin(self, run: Run[Any]) -> None:
        # With a weight, the cost would depend on how the work was shared.
        can_split = run.plan.algorithm.function is iterative_deepening and run.plan.settings.h_weight == 1
        if run.plan.engines:
            self._equip(run.engine)
        elif self._executor and not can_split:
            raise InputError(CANNOT_SPLIT)
        threads = self._workers and min(self._workers, THREADS_PER_CORE * cores(), MOST_THREADS)
        has_threads = threads and run.engine.use_threads(threads)
        if can_split and (self._executor or has_threads) and not run.engine.packs_costs:
            split = partial(SplitSearch, run.engine, self._workers, self._executor, self._engine, self._limiter)
            run.engine = cast("Engine[Any]", SplitEngine(run.engine, split, self._limiter, races=bool(self._executor)))

    def _equip(self, layered: Any) -> None:
        """Compiled code would begin again, so Python troubles the cluster only once that seems not to come."""
        waits = layered.name == "python" and self._engine != "python"
        if self._scratch is not None:
            layered.use_disk(self._scratch)
        layered.executor = self._executor
        layered.joins_cluster_at = perf_counter() + COMPILING_SECONDS if waits else 0

    def end(self, run: Run[Any]) -> None:
        if self._executor and (split := getattr(run.engine, "split", None)):
            run.work.engine, run.work.engine_reason = split.work.engine, split.work.engine_reason


class SplitEngine:
    """Iterative deepening by an engine and by tasks. What it does not define is that engine's.

    One table that holds every state spares far more work than tasks can share, as they each have their own. So threads
    join in only once it is full. An executor starts at once, and this process races it until then.
    """

    def __init__(
        self, own: Engine[Deepening], split: Callable[[], SplitSearch], limiter: Limiter, *, races: bool
    ) -> None:
        self._own, self._begin_split, self._limiter, self._races = own, split, limiter, races
        self._report, self._races_from = Report(PAUSED, None, 0, 0, 0), inf
        self.split: SplitSearch | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._own, name)

    def advance(self, expansions: int) -> Report:
        joins_in = self._is_full or self._races
        if not self.split and joins_in and self._own.workspace.has_begun:
            self.split = self._begin_split()
        if not (split := self.split):
            self._report = self._own.advance(expansions)
            return self._report
        if not self._is_full and (split.is_over or perf_counter() > self._races_from):
            split.step(wait=0)
            self._report = self._own.advance(expansions)
        else:
            split.run_slice(most_expansions=self._limiter.max_states - self._report.expanded)
        if split.work.expanded:
            self._races_from = min(self._races_from, perf_counter() + HEAD_START_SECONDS)
        report = self._report if self._report.event != PAUSED else self._report_of_tasks(split)
        expanded, generated = report.expanded + split.work.expanded, report.generated + split.work.generated
        return report._replace(expanded=expanded, generated=generated)

    def for_saving(self) -> Engine[Deepening]:
        """The open paths of the tasks, unless the engine's own search has kept up with them."""
        split = self.split
        if split and (self._is_full or split.variables["bound"] > self._own.workspace.bound):
            return self._holding(split)
        return self._own

    def _holding(self, split: SplitSearch) -> Engine[Deepening]:
        """What the tasks have found, and have left."""
        snapshot.load(split.snapshot(), engine := Interpreted(self._own.plan, self._limiter))
        return engine

    def close(self) -> None:
        if self.split:
            self.split.close()
        self._own.close()

    @property
    def _is_full(self) -> bool:
        return self._own.stored() >= self._own.plan.settings.table_size

    def _report_of_tasks(self, split: SplitSearch) -> Report:
        workspace, bound = self._own.workspace, split.variables["bound"]
        workspace.uneven |= bool(split.variables["uneven"])
        if split.variables["least_estimate"] < workspace.least_estimate:
            workspace.least_estimate = split.variables["least_estimate"]
            workspace.nearest_path, workspace.is_nearest_new = split.nearest, False
        # One table may yet show that the paths which tasks have cut off lead nowhere new.
        may_prove_more = split.variables["is_cut_short"] and not split.solution and not self._is_full
        if not split.is_over or may_prove_more:
            return self._report._replace(priority=max(self._report.priority, bound))
        self._own = self._holding(split)
        state = self._own.workspace.stack.pop()[0] if split.solution else None
        return self._report._replace(event=FOUND if split.solution else EXHAUSTED, state=state, priority=bound)

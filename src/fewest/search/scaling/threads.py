"""The driver of a search that has been given `workers` or an `executor`."""

from collections.abc import Generator, Iterator
from concurrent.futures import Executor
from contextlib import closing
from math import inf
from time import perf_counter
from typing import Any

from fewest.algorithms import snapshot as interpreted
from fewest.algorithms.idastar import iterative_deepening
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.snapshot import Snapshot, set_nearest
from fewest.algorithms.workspace import Workspace
from fewest.errors import InputError
from fewest.limits.cores import cores
from fewest.limits.watch import Watch
from fewest.messages import Message
from fewest.parallel.dispatcher import THREADS_PER_CORE, Dispatcher
from fewest.search.driver import Driver, Run
from fewest.search.options import ENGINES, Plan, check_choice
from fewest.search.scaling.subtrees import Part, SplitSearch
from fewest.search.spot_checks import SpotChecks

MOST_THREADS = 64  # that expand states for one algorithm
HEAD_START_SECONDS = 1.0  # of an executor, from its first answer, before the calling process searches too
CANNOT_SPLIT = Message("executor-not-for", "an executor runs `solve_many`, or `idastar` or `iddfs` with no weight")


class ParallelDriver(Driver):
    def __init__(
        self, watch: Watch, engine: str, checks: SpotChecks | None, *, workers: int | None, executor: Executor | None
    ) -> None:
        check_choice("engine", engine, ENGINES)
        super().__init__(watch, "python" if executor else engine, checks)  # each of its workers compiles for itself
        self._workers, self._executor = workers, executor
        self._task_engine = engine if executor else "native"
        self._split: tuple[Run, SplitSearch] | None = None

    def run(self, plan: Plan) -> Run:
        if self._executor and not _can_split(plan):
            raise InputError(CANNOT_SPLIT)
        try:
            run = super().run(plan)
            if self._executor and self._split:
                run.work.engine, run.work.engine_reason = self._split[1].work.engine, self._split[1].work.engine_reason
            return run
        finally:
            self._split = None

    def pauses(self, run: Run, reports: Iterator[Report], longest_slice: float = inf) -> Iterator[None]:
        workspace: Any = run.workspace
        has_threads = bool(self._workers) and not isinstance(workspace, Workspace)
        if self._workers and has_threads:
            workspace.lookahead.threads = min(self._workers, THREADS_PER_CORE * cores(), MOST_THREADS)
            has_threads = self._workers > 1 and bool(workspace.store.helper_contexts(2))
        if _can_split(run.plan) and (self._executor or has_threads):
            with closing(self._reports_of_all(run, reports)) as reports:
                yield from super().pauses(run, reports, longest_slice)
        else:
            yield from super().pauses(run, reports, longest_slice)

    def open_paths(self, run: Run) -> Snapshot | None:
        """Those of a run that has been split, unless its own workspace has kept up."""
        if not self._split or self._split[0] is not run:
            return None
        split = self._split[1]
        return split.snapshot() if _is_full(run) or split.variables["bound"] > run.workspace.bound else None

    def _reports_of_all(self, run: Run, own: Iterator[Report]) -> Generator[Report, None, None]:
        """One table that holds every state spares far more work than tasks can share, as they each have their own.

        So threads join in only once it is full. An executor starts at once, and this process races it until then.
        """
        while (report := next(own)).event == PAUSED and not (self._executor or _is_full(run)):
            yield report
        yield report
        if report.event != PAUSED:
            return
        dispatcher = Dispatcher[Part](self._workers, self._executor)
        with closing(SplitSearch(run, dispatcher, self._task_engine, self.watch)) as split:
            self._split, races_from = (run, split), inf
            while not split.is_over or (split.variables["is_cut_short"] and not split.solution and not _is_full(run)):
                if not _is_full(run) and (split.is_over or perf_counter() > races_from):
                    split.step(wait=0)
                    run.workspace.pause_at -= split.work.expanded
                    if (report := next(own)).event != PAUSED:
                        yield _with_tasks(report, split)
                        return
                else:
                    split.run_slice(most_expansions=self.watch.max_states - report.expanded)
                if split.work.expanded:
                    races_from = min(races_from, perf_counter() + HEAD_START_SECONDS)
                _share_notes(split, run.workspace)
                yield _with_tasks(report, split)._replace(priority=max(report.priority, split.variables["bound"]))
        yield _with_tasks(report, split)._replace(**_ending(split, run))


def _can_split(plan: Plan) -> bool:
    """With a weight, the cost would depend on how the work was shared."""
    return plan.text is iterative_deepening and plan.settings.h_weight == 1


def _is_full(run: Run) -> bool:
    return run.workspace.stored() >= run.plan.settings.table_size


def _with_tasks(report: Report, split: SplitSearch) -> Report:
    work = split.work
    return report._replace(expanded=report.expanded + work.expanded, generated=report.generated + work.generated)


def _share_notes(split: SplitSearch, workspace: Workspace) -> None:
    workspace.uneven |= bool(split.variables["uneven"])
    if split.variables["least_estimate"] < workspace.least_estimate:
        workspace.least_estimate = split.variables["least_estimate"]
        set_nearest(workspace, split.nearest)


def _ending(split: SplitSearch, run: Run) -> dict[str, Any]:
    """Give the run a workspace that holds what the tasks have found, and return the fields of its last report."""
    found, run.workspace = split.snapshot(), Workspace(run.plan.problem, run.plan.settings)
    interpreted.load(found, run.workspace)
    state = run.workspace.stack.pop()[0] if split.solution else run.workspace.start
    return {"event": FOUND if split.solution else EXHAUSTED, "state": state, "priority": split.variables["bound"]}

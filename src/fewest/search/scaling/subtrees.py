"""Iterative deepening as tasks. Each searches some open paths up to the bound, and hands back those that it has left.

An executor's task has a table of its own and leaves nothing behind, so it can run anywhere, and twice. Tasks are handed
out from the left of the tree, and any solution will do. But where moves are counted, solutions may differ in cost, so
one stands only once all to its left is done, as it would on one thread.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf
from time import perf_counter
from typing import Any

from fewest.algorithms.idastar import Deepening
from fewest.algorithms.record import Plan
from fewest.engine import snapshot
from fewest.engine.protocol import Engine
from fewest.engine.snapshot import Snapshot
from fewest.limits.limiter import SLICE_SECONDS, Limiter, LimitReached
from fewest.parallel.dispatcher import Dispatcher
from fewest.result import Statistics
from fewest.search.driver import Driver
from fewest.search.run import Observer, Run
from fewest.search.scaling.open_paths import Outcome, joined, open_paths, outcome_of, part_of, variables_in

THREAD_TASK_SECONDS = 0.05
SETUP_SHARE = 20  # a task lasts this many times as long as it takes to begin, which grows with the problem's data
TASK_SHARE = 8  # a task lasts at most this share of the search so far, so that all workers soon have one
TIME_IS_UP = "the task has had its share"
# How the variables of two parts of an iteration combine.
MERGED: dict[str, Callable[[Any, Any], Any]] = {
    "next_bound": min,
    "has_cut_off": max,
    "least_cut_off": min,
    "is_cut_short": max,
    "least_estimate": min,
    "uneven": max,
}


@dataclass(eq=False)
class Part:
    paths: Snapshot
    task: Any = None  # once it has been handed out


class SplitSearch:
    """Goes on from the open paths of a paused search."""

    def __init__(
        self, own: Engine[Deepening], workers: int | None, executor: Executor | None, engine: str, limiter: Limiter
    ) -> None:
        self._engine, self._limiter = engine if executor else "native", limiter
        self._plan = own.plan._replace(sequels=(), shows_costs=True)  # what follows a task is for this process to say
        self._dispatcher = Dispatcher(workers, executor, self._merge, self._plan.problem, self._plan)
        self._tables: Any = None
        if not executor:
            from fewest.search.scaling.transpositions import Tables  # an executor's caller has no need of NumPy

            self._tables = Tables(own)
        paths = open_paths(own)
        self.variables, self.nearest = variables_in(paths), paths.nearest
        self._starts, self._parts = part_of(paths, slice(0)), [Part(paths)]  # from left to right
        self.solution: Snapshot | None = None
        self.work, self._began = Statistics(), perf_counter()
        self._error: Exception | None = None

    @property
    def is_over(self) -> bool:
        return not self._parts

    def close(self) -> None:
        if self._tables:
            self._tables.is_closed = True
        self._dispatcher.close()

    def snapshot(self) -> Snapshot:
        """From which any number of workers can go on."""
        whole = self._with_variables(self._starts)
        parts = [*filter(None, [self.solution]), *(part.paths for part in reversed(self._parts))]
        return joined(whole, parts, self._plan.problem.key)

    def step(self, wait: float) -> None:
        self._dispatcher.step(self._next_part, wait)
        if self._error:
            raise self._error

    def run_slice(self, most_expansions: float) -> None:
        end = perf_counter() + SLICE_SECONDS
        while not self.is_over and self.work.expanded < most_expansions and (wait := end - perf_counter()) > 0:
            self.step(wait)

    def _with_variables(self, paths: Snapshot, **changes: Any) -> Snapshot:
        return Snapshot(paths.states, [paths.sides[0] | self.variables | changes], self.nearest)

    def _next_part(self) -> Part | None:
        if part := next((part for part in self._parts if not part.task), None):
            longest = max(
                self._dispatcher.task_seconds, THREAD_TASK_SECONDS, min(1, SETUP_SHARE * self.work.setup_seconds)
            )
            seconds = min(longest, max(SLICE_SECONDS, (perf_counter() - self._began) / TASK_SHARE))
            paths = self._with_variables(part.paths, expanded=0, generated=0, is_subtree=True)
            most_expansions = (self._limiter.max_states - self.work.expanded) / self._dispatcher.slots
            part.task = Task(self._plan, paths, self._engine, seconds, most_expansions, self._tables)
        return part

    def _merge(self, part: Part, outcome: Outcome | Exception | None) -> None:
        if outcome is None or part not in self._parts:
            return
        position = self._parts.index(part)
        if isinstance(outcome, Exception):  # raised here, it would pass for a failure of the cluster
            self._error = outcome
            return
        self._add_up(outcome)
        if outcome.is_found:
            self.solution = outcome.left
            del self._parts[position if self._plan.settings.counts_moves else 0 :]
            self._dispatcher.cancel(lambda other: other not in self._parts)
        elif outcome.left.sides[0]["stack"] or len(self._parts) > 1 or self.solution:
            self._parts[position : position + 1] = self._divided(outcome.left)
        elif self.variables["has_cut_off"]:
            self._begin_iteration()
        else:
            self._parts.clear()

    def _add_up(self, outcome: Outcome) -> None:
        theirs = outcome.left.sides[0]
        if theirs["least_estimate"] < self.variables["least_estimate"]:
            self.nearest = outcome.left.nearest
        self.variables |= {name: merge(self.variables[name], theirs[name]) for name, merge in MERGED.items()}
        expanded, generated = self.work.expanded + outcome.work.expanded, self.work.generated + outcome.work.generated
        self.work = replace(outcome.work, expanded=expanded, generated=generated)

    def _divided(self, paths: Snapshot) -> list[Part]:
        """Subtrees shrink up the stack, so each part has twice the entries of the one to its right."""
        count = len(paths.sides[0]["stack"])
        idle = self._dispatcher.slots - len(self._parts) + 1
        cuts = sorted({0, count, *(count >> shift for shift in range(1, max(2, min(idle, count))))})
        return [Part(part_of(paths, slice(*ends))) for ends in pairwise(cuts)][::-1]

    def _begin_iteration(self) -> None:
        (side,) = self._starts.sides
        roots = side | {"stack": [(start, 0, 0) for start in range(len(side["parents"]))]}
        bound = self.variables["next_bound"]
        self._parts, self.variables = (
            [Part(self._starts._replace(sides=[roots]))],
            self.variables | {"bound": bound, "next_bound": inf, "has_cut_off": False},
        )


@dataclass
class Task(Observer):
    """It searches below some open paths, for so long or so far."""

    plan: Plan[Deepening]
    paths: Snapshot
    engine: str
    seconds: float
    most_expansions: float
    tables: Any  # of this process's threads

    def __call__(self) -> Outcome | Exception:
        try:
            in_table = self.tables and self.tables.search(self.paths, self.seconds, self.most_expansions)
            return in_table or self._search()
        except Exception as error:
            return error

    def _search(self) -> Outcome:
        run = Driver(Limiter(progress=False), self.engine, observers=[self]).run(self.plan)
        if run.stop.is_interrupt:
            raise KeyboardInterrupt
        if run.stop.reason not in ("", TIME_IS_UP):
            raise LimitReached(run.stop.reason)
        return outcome_of(run.engine, run.report, run.work)

    def begin(self, run: Run[Any]) -> None:
        snapshot.load(self.paths, run.engine)

    def pause(self, run: Run[Any]) -> None:
        if run.work.expanded and (run.work.seconds >= self.seconds or run.work.expanded > self.most_expansions):
            raise LimitReached(TIME_IS_UP)

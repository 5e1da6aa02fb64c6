"""`trace`: a search, one expansion at a time."""

from collections.abc import Callable, Generator, Hashable, Iterator
from time import perf_counter
from typing import Any, Unpack

from fewest.errors import InputError
from fewest.keywords import checks_keywords
from fewest.limits.watch import SLICE_SECONDS, LimitReached, Limits, Watch
from fewest.messages import Message
from fewest.problem import AnyOf, Cost, MovesOf, MoveT, Problem, StateT
from fewest.result import Result
from fewest.search.checks import check_problem
from fewest.search.driver import Driver, NotingStops, Run, start
from fewest.search.options import BEAM_WIDTH, AlgorithmName, EngineName, Plan, Ties, strategy
from fewest.search.overrun import watched_moves
from fewest.search.solver import Solver, UnevenCosts
from fewest.search.spot_checks import SpotChecks
from fewest.search.tracing.recording import Log, RecordingWorkspace
from fewest.search.tracing.steps import Node, StateList, TraceStep

__all__ = ["Node", "StateList", "Trace", "TraceStep", "trace"]

ALWAYS_INTERPRETED = "a trace is made of Python objects, so it is always interpreted"
STOPPED = Message("trace-stopped", "the trace was stopped")


class _StepWatch(Watch):
    """Asking the system about memory takes longer than a step, so an answer serves for a while."""

    _spare = _next_look = 0.0

    def spare_memory(self) -> float:
        if perf_counter() >= self._next_look:
            self._spare, self._next_look = super().spare_memory(), perf_counter() + SLICE_SECONDS
        return self._spare


class Trace(Iterator[TraceStep[StateT, MoveT]]):
    """The steps of a search, which goes only as far as they are read."""

    def __init__(self, solver: Solver, driver: Driver) -> None:
        self._solver, self._driver, self._log = solver, driver, Log()
        self._stop_reason = ""
        self._steps = self._search()

    def __next__(self) -> TraceStep[StateT, MoveT]:
        return next(self._steps)

    @property
    def result(self) -> Result[StateT, MoveT]:
        """What `solve` would return. It first runs the search to its end, passing over any steps not yet read."""
        for _ in self._steps:
            pass
        if self._solver.best is None:
            raise InputError(Message("trace-failed", "this trace ended with an error, so it has no result"))
        return self._solver.best

    def stop(self, reason: str = STOPPED) -> Result[StateT, MoveT]:
        """End the search where it is, and give its result."""
        self._stop_reason = reason
        return self.result

    def _search(self) -> Iterator[TraceStep]:
        with self._driver.watch:
            for plan in self._solver.plans():
                try:
                    self._solver.note((yield from self._run(plan)))
                except UnevenCosts:
                    yield from self._unread()

    def _run(self, plan: Plan) -> Generator[TraceStep, None, Run]:
        self._log.algorithm = plan.name
        workspace = RecordingWorkspace(plan.problem, plan.settings, self._log)
        workspace.listed_moves = watched_moves(workspace.listed_moves, workspace, self._driver.watch, lists_steps=True)
        run = start(plan, workspace)
        run.work.engine_reason = ALWAYS_INTERPRETED
        with NotingStops(lambda: run):
            for _ in self._driver.pauses(run, run.workspace.reports(plan.text), longest_slice=1):
                yield from self._unread()
                self._log.bound = run.report.priority
                if self._stop_reason:
                    raise LimitReached(self._stop_reason)
        if not run.interrupted:
            yield from self._unread()
        return run

    def _unread(self) -> Iterator[TraceStep]:
        while self._log.unread:
            yield self._log.unread.popleft()


@checks_keywords(Limits)
def trace(
    start: StateT | AnyOf[StateT],
    moves: MovesOf[StateT, MoveT],
    goal: Callable[[StateT], object] | Hashable,
    *,
    heuristic: Callable[[StateT], Cost] | None = None,
    algorithm: AlgorithmName = "auto",
    engine: EngineName = "auto",
    ties: Ties = "deepest",
    weight: Cost = 1,
    backward: MovesOf[StateT, Any] | None = None,
    key: Callable[[StateT], Hashable] | None = None,
    beam_width: int = BEAM_WIDTH,
    max_cost: Cost = None,
    table_size: int | None = None,
    **limits: Unpack[Limits],
) -> Trace[StateT, MoveT]:
    """The search that `solve` would run, with a step for each expansion. A goal is recognised, but not expanded.

    It is interpreted whatever `engine` says, and shows no bar unless asked. `max_seconds` runs on between steps.

    >>> [(step.state, step.open) for step in trace(1, lambda n: [("add 1", n + 1), ("double", 2 * n)], 4)]
    [(1, [2]), (2, [3, 4]), (3, [4, 6])]
    """
    problem = Problem(start, moves, goal, heuristic, backward, key)
    check_problem(problem)
    if limits.get("progress") is None:
        limits["progress"] = False
    watch = _StepWatch(**limits)
    plans = strategy(
        problem,
        algorithm,
        ties=ties,
        weight=weight,
        beam_width=beam_width,
        table_size=table_size,
        max_memory=watch.max_memory,
        max_cost=max_cost,
        finds_nearest=True,
    )
    driver = Driver(watch, engine, SpotChecks(problem, watch))
    return Trace(Solver(problem, plans, driver), driver)

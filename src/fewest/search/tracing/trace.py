"""`trace`: a search, one expansion at a time."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from os import PathLike
from typing import Any, Unpack

from fewest.algorithms.catalog import AlgorithmName
from fewest.algorithms.record import Algorithm, Plan
from fewest.errors import InputError
from fewest.keywords import checks_keywords
from fewest.limits.limiter import LimitReached, Limits
from fewest.messages import Message
from fewest.problem import AnyOf, Cost, DominanceOf, Moves, MovesOf, MoveT, Problem, StateT
from fewest.result import Result
from fewest.search.checks import posed
from fewest.search.driver import Driver
from fewest.search.options import BEAM_WIDTH, EngineName, Options, Ties, plans
from fewest.search.solver import Solver
from fewest.search.spot_checks.sampling import SpotChecks
from fewest.search.strategy import schedule
from fewest.search.tracing.lesson import MAX_STEPS, Lesson
from fewest.search.tracing.recording import Log
from fewest.search.tracing.steps import TraceStep
from fewest.show.languages import written
from fewest.show.presenter import Presenter, presenter_of

ALWAYS_INTERPRETED = "a trace is made of Python objects, so it is always interpreted"
STOPPED = Message("trace-stopped", "the trace was stopped")


class Trace(Iterator[TraceStep[StateT, MoveT]]):
    """The steps of a search, which goes only as far as they are read."""

    def __init__(self, problem: Problem, options: Options) -> None:
        limiter, self._log, self._stop_reason = options.limiter(), Log(), ""
        searches, driver = plans(problem, options), Driver(limiter, "python", SpotChecks(problem, limiter), [self._log])
        self._solver = Solver(problem, driver, options)
        driver.refusal = ALWAYS_INTERPRETED
        self._problem, self._steps = problem, self._search(searches, driver)
        self._opening: list[tuple[Plan[Any], TraceStep]] = []  # enough for a lesson
        self._ahead: deque[TraceStep] = deque()  # taken for a lesson, and not yet read

    def __next__(self) -> TraceStep[StateT, MoveT]:
        return self._ahead.popleft() if self._ahead else next(self._steps)

    @property
    def result(self) -> Result[StateT, MoveT]:
        """What `solve` would return. It first runs the search to its end, passing over any steps not yet read."""
        for _ in self:
            pass
        if self._solver.best.result is None:
            raise InputError(Message("trace-failed", "this trace ended with an error, so it has no result"))
        return self._solver.answer()

    def stop(self, reason: str = STOPPED) -> Result[StateT, MoveT]:
        """End the search where it is, and give its result."""
        self._stop_reason = reason
        return self.result

    def save(
        self, path: str | PathLike[str], *, lang: str = "en", draw: Callable[[StateT], object] | None = None
    ) -> None:
        """Write the first 250 steps as a lesson (.html), with the tree and the lists. Those not yet read still can be.

        `draw` gives a state as text or as rows of cells.
        """
        from fewest.show import page, saving

        presenter, target = presenter_of(self._problem, written(lang), draw), saving.check_lesson_destination(path)
        lesson, result = self.lesson(presenter)
        saving.write(
            target, page.render_lesson(lesson, None if result is None else presenter.summary(result), presenter)
        )

    def lesson(self, presenter: Presenter) -> tuple[dict[str, Any], Result[StateT, MoveT] | None]:
        """The opening as the page draws it, and the result if the search ends within it."""
        self._ahead += islice(self._steps, MAX_STEPS + 1 - len(self._opening))
        # "auto" counts moves until it meets another cost, and then starts again with the algorithm that is shown.
        name = (self._opening[-1][0] if self._opening else self._log.plan).algorithm.name
        shown = [(plan, step) for plan, step in self._opening if plan.algorithm.name == name]
        lesson = Lesson(presenter, shown[0][0] if shown else self._log.plan)
        is_whole = lesson.take(step for _, step in shown) and len(self._opening) <= MAX_STEPS
        if is_whole and (result := self._solver.best.result) is not None:
            lesson.finish(result)
            return lesson.record(), result
        return lesson.record(), None

    def _search(self, searches: list[Plan[Any]], driver: Driver) -> Iterator[TraceStep]:
        with driver.limiter:
            for plan in schedule(searches, self._solver):
                for run in driver.pauses(plan):
                    while self._log.unread and not run.stop.is_interrupt:
                        step = self._log.unread.popleft()
                        if len(self._opening) <= MAX_STEPS:
                            self._opening.append((run.plan, step))
                        yield step
                    if self._stop_reason and not run.is_over:
                        run.stop.note(LimitReached(self._stop_reason))
                self._solver.note(run)
                if self._stop_reason:
                    return


@checks_keywords(Limits)
def trace(
    start: StateT | AnyOf[StateT],
    moves: MovesOf[StateT, MoveT],
    goal: Callable[[StateT], object] | object,
    *,
    heuristic: Callable[[StateT], Cost] | None = None,
    algorithm: AlgorithmName | Algorithm[Any] = "auto",
    engine: EngineName = "auto",
    ties: Ties = "deepest",
    weight: Cost = 1,
    backward: Moves | None = None,
    key: Callable[[StateT], Hashable] | None = None,
    dominance: DominanceOf[StateT] | None = None,
    yields: str | None = None,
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
    problem = posed(Problem(start, moves, goal, heuristic, backward, key, dominance), yields)
    if limits.get("progress") is None:
        limits["progress"] = False
    options = Options(algorithm, engine, ties, weight, beam_width, table_size, max_cost=max_cost, **limits)
    return Trace(problem, options)

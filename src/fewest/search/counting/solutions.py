"""`solutions`, and its answer."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, fields
from functools import cache, cached_property
from math import log10
from time import perf_counter
from typing import Any, Generic, Unpack

from fewest.algorithms.all_cheapest import AllCheapest, named_for
from fewest.costs import as_given, total
from fewest.errors import InputError, Interrupted
from fewest.keywords import checks_keywords
from fewest.limits.limiter import Limiter, Limits
from fewest.messages import Message
from fewest.problem import AnyOf, Cost, MovesOf, MoveT, Problem, StateT
from fewest.result import Result, Statistics, Status
from fewest.search.checks import check_problem
from fewest.search.counting.graph import SolutionGraph
from fewest.search.driver import Driver
from fewest.search.garbage import CollectorPaused
from fewest.search.options import EngineName, plan
from fewest.search.pacing import Pacer
from fewest.search.replay import Path, overestimate, replay
from fewest.search.run import Run
from fewest.search.spot_checks.sampling import SpotChecks
from fewest.search.verdicts import assumptions, bound_so_far, verdict
from fewest.yields import in_own_forms

DIGITS_PRINTED = 60


@dataclass(kw_only=True, repr=False, eq=False)
class Solutions(Statistics, Generic[StateT, MoveT]):
    """All the optimal solutions of one problem. It is true when there is any, and iterates over `Result`s."""

    status: Status
    count: int | None = None  # None when stopped
    cost: Cost | None = None
    lower_bound: Cost | None = None
    reason: str = ""  # why it is unsolvable or stopped
    assumes: str = ""  # what the count and the cost take on trust, of the user's own functions
    algorithm: str = ""
    puzzle: Any = None  # each result gets it, for drawing
    _graph: SolutionGraph | None = None

    def __bool__(self) -> bool:
        return self.cost is not None

    def __iter__(self) -> Iterator[Result[StateT, MoveT]]:
        """In the order in which `moves` gives its steps. This works too if only the counting was stopped."""
        if self._graph:
            for path in self._graph.paths(cache(self._graph.edges)):
                yield self._result(path)

    @cached_property
    def states(self) -> set[StateT]:
        """Those that lie on some optimal solution, found without listing any. With a `key`, one for each key."""
        return self._graph.passed_states() if self._graph else set()

    def __repr__(self) -> str:
        if not self.count:
            return f"<Solutions: {self.status}: {self.reason}>"
        count = f"{self.count:,}" if self.count < 10**DIGITS_PRINTED else f"about 10**{log10(self.count):.0f}"
        return f"<Solutions: {count} of cost {self.cost}>"

    def _result(self, path: Path) -> Result:
        shared = [*(field.name for field in fields(Statistics)), "assumes", "algorithm", "puzzle"]
        return path.result(optimal=True, **{name: getattr(self, name) for name in shared})


@checks_keywords(Limits)
def solutions(
    start: StateT | AnyOf[StateT],
    moves: MovesOf[StateT, MoveT],
    goal: Callable[[StateT], object] | object,
    *,
    heuristic: Callable[[StateT], Cost] | None = None,
    key: Callable[[StateT], Hashable] | None = None,
    yields: str | None = None,
    engine: EngineName = "auto",
    **limits: Unpack[Limits],
) -> Solutions[StateT, MoveT]:
    """Count the cheapest ways from `start` to `goal`, and list them on demand.

    A solution visits no state twice and ends at the first goal that it meets. Two solutions differ if any of their
    states or moves do. Float costs tie when they differ by at most one part in 10**12; all others are exact.

    >>> found = solutions((0, 0), lambda at: [("right", (at[0] + 1, at[1])), ("up", (at[0], at[1] + 1))], (2, 1))
    >>> found.count, next(iter(found)).moves
    (3, ['right', 'right', 'up'])
    """
    problem = in_own_forms(Problem(start, moves, goal, heuristic, key=key), yields)
    return count_solutions(problem, engine, is_trusted=False, **limits)


def count_solutions(
    problem: Problem, engine: str = "auto", *, is_trusted: bool = True, **limits: Unpack[Limits]
) -> Solutions:
    """`solutions` for the built-in puzzles, whose functions get no spot checks."""
    check_problem(problem)
    with Limiter(**limits) as limiter:
        checks = None if is_trusted else SpotChecks(problem, limiter, counts=True)
        driver = Driver(limiter, engine, checks)
        driver.details = lambda run: {"lower_bound": bound_so_far(run)}
        run = driver.run(plan(problem, named_for(problem)))
        answer = Solutions(status="stopped", puzzle=problem, **run.facts)
        if run.has_found:
            with CollectorPaused():
                _count(run, answer, limiter, checks)
    if not run.has_found:
        ending = verdict(run)
        answer.status, answer.reason = ending.status, ending.reason
        answer.count = 0 if ending.status == "unsolvable" else None
        answer.lower_bound = answer.cost if answer else ending.lower_bound
    if checks and (answer or answer.status == "unsolvable"):
        answer.assumes = assumptions(problem, bounded=bool(answer))
    if run.stop.is_interrupt:
        interruption = Interrupted(next(iter(answer), ending))
        interruption.solutions = answer
        raise interruption
    return answer


def _count(run: Run[AllCheapest], answer: Solutions, limiter: Limiter, checks: SpotChecks | None) -> None:
    """Fill in `answer`, or note on `run` what stopped that."""
    began, pacer, problem = perf_counter(), Pacer(limiter, run, "counting"), run.plan.problem
    with run.stop:
        graph = SolutionGraph(run, pacer.look)
        first = replay(problem, graph.some_path(), limiter)
        if checks and (fault := overestimate(problem, first, limiter) or checks.heuristic_fault(run, first, ties=True)):
            raise InputError(Message("cannot-count", "solutions cannot be counted, since {fault}", fault=fault))
        answer._graph = graph
        answer.cost = answer.lower_bound = as_given(total(first.costs))
        answer.count, answer.status = graph.count(pacer.paced, pacer.look), "solved"
        graph.release_search()
    answer.seconds += perf_counter() - began

"""`solutions`: every optimal solution, counted without being listed."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cache
from math import log10
from time import perf_counter
from typing import Any, Generic, Unpack

from fewest.algorithms.all_cheapest import all_cheapest
from fewest.algorithms.report import FOUND
from fewest.errors import InputError, Interrupted
from fewest.keywords import checks_keywords
from fewest.limits.watch import SLICE_SECONDS, Limits, Watch
from fewest.messages import Message
from fewest.problem import Cost, MovesOf, MoveT, Problem, StateT
from fewest.result import Result, Status, Work
from fewest.search.checks import check_problem
from fewest.search.conclusions import conclude
from fewest.search.counting.graph import Edge, SolutionGraph
from fewest.search.counting.paths import Paced, count_paths, list_paths
from fewest.search.driver import Driver, NotingStops, Run
from fewest.search.garbage import CollectorPaused
from fewest.search.options import EngineName, plan
from fewest.search.replay import Path, overestimate, total
from fewest.search.spot_checks import SpotChecks

DIGITS_PRINTED = 60
ITEMS_BETWEEN_LOOKS = 64


@dataclass(kw_only=True, repr=False, eq=False)
class Solutions(Work, Generic[StateT, MoveT]):
    """All the optimal solutions of one problem. It is true when there is any, and iterates over `Result`s."""

    status: Status
    count: int | None = None  # None when stopped
    cost: Cost | None = None
    lower_bound: Cost | None = None
    reason: str = ""  # why it is unsolvable or stopped
    algorithm: str = ""
    puzzle: Any = None  # each result gets it, for drawing
    _graph: SolutionGraph | None = None

    def __bool__(self) -> bool:
        return self.cost is not None

    def __iter__(self) -> Iterator[Result[StateT, MoveT]]:
        """In the order in which `moves` gives its steps. This works too if only the counting was stopped."""
        if self._graph:
            for path in _paths(self._graph, cache(self._graph.edges)):
                cost = total(path.costs)
                yield self._result(
                    status="solved", moves=path.moves, states=path.states, cost=cost, optimal=True, lower_bound=cost
                )

    def __repr__(self) -> str:
        if not self.count:
            return f"<Solutions: {self.status}: {self.reason}>"
        count = f"{self.count:,}" if self.count < 10**DIGITS_PRINTED else f"about 10**{log10(self.count):.0f}"
        return f"<Solutions: {count} of cost {self.cost}>"

    def _result(self, **answer: Any) -> Result:
        work = {field.name: getattr(self, field.name) for field in fields(Work)}
        return Result(algorithm=self.algorithm, puzzle=self.puzzle, **work, **answer)


@checks_keywords(Limits)
def solutions(
    start: StateT,
    moves: MovesOf[StateT, MoveT],
    goal: Callable[[StateT], object] | Hashable,
    *,
    heuristic: Callable[[StateT], Cost] | None = None,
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
    problem = Problem(start, moves, goal, heuristic)
    check_problem(problem)
    with Watch(**limits) as watch:
        driver = Driver(watch, engine, checks := SpotChecks(problem, watch))
        driver.on_pause = lambda run: driver.report_progress(run, lower_bound=run.priority)
        run = driver.run(plan(problem, "dijkstra" if heuristic is None else "astar")._replace(text=all_cheapest))
        answer = Solutions(status="stopped", algorithm=run.plan.name, puzzle=problem, **vars(run.work))
        if run.report.event == FOUND and not run.stop_reason:
            with CollectorPaused():
                _count(run, answer, watch, checks)
    if run.report.event != FOUND or run.stop_reason:
        ending = conclude(run, watch)
        answer.status, answer.reason = ending.status, ending.reason
        answer.count = 0 if ending.status == "unsolvable" else None
        answer.lower_bound = answer.cost if answer else ending.lower_bound
    if run.interrupted:
        interruption = Interrupted(next(iter(answer), ending))
        interruption.solutions = answer
        raise interruption
    return answer


def _count(run: Run, answer: Solutions, watch: Watch, checks: SpotChecks) -> None:
    """Fill in `answer`, or note on `run` what stopped that."""
    began, paced = perf_counter(), _pacer(watch, run)
    with NotingStops(lambda: run):
        graph = SolutionGraph(run, paced)
        first = next(_paths(graph, graph.edges))
        if (problem := run.plan.problem).heuristic and (
            fault := overestimate(problem, first, watch)
            or checks.heuristic_fault(problem, run.workspace, run.work, first, ties=True)
        ):
            raise InputError(Message("cannot-count", "solutions cannot be counted, since {fault}", fault=fault))
        answer._graph = graph
        answer.cost = answer.lower_bound = total(first.costs)
        answer.count, answer.status = count_paths(graph.children, graph.start, paced), "solved"
    answer.seconds += perf_counter() - began


def _paths(graph: SolutionGraph, edges_from: Callable[[int], list[Edge]]) -> Iterator[Path]:
    for edges in list_paths(edges_from, graph.start):
        states = [graph.states[graph.start], *(graph.states[edge.child] for edge in edges)]
        yield Path([edge.move for edge in edges], states, [edge.cost for edge in edges])


def _pacer(watch: Watch, run: Run) -> Paced:
    next_look = perf_counter() + SLICE_SECONDS

    def paced(items: Iterable[Any]) -> Iterator[Any]:
        nonlocal next_look
        for number, item in enumerate(items):
            if not number % ITEMS_BETWEEN_LOOKS and perf_counter() > next_look:
                watch.check()
                watch.report(stage="counting", expanded=run.work.expanded, stored=run.work.stored)
                next_look = perf_counter() + SLICE_SECONDS
            yield item

    return paced

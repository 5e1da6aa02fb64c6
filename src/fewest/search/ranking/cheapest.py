"""`cheapest`, which runs ever larger searches."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cache
from math import inf
from operator import attrgetter
from typing import Any, Unpack

from fewest.algorithms.all_cheapest import AllCheapest, named_for
from fewest.algorithms.containers import Handle
from fewest.algorithms.report import FOUND
from fewest.costs import as_given, exceeds, total
from fewest.errors import InputError
from fewest.keywords import checks_keywords
from fewest.limits.limiter import Limiter, Limits
from fewest.messages import Message
from fewest.problem import AnyOf, Cost, MovesOf, MoveT, Problem, StateT
from fewest.result import Result
from fewest.search.checks import posed
from fewest.search.driver import Driver
from fewest.search.edges import edges_of, real_path
from fewest.search.garbage import CollectorPaused
from fewest.search.options import EngineName, plan
from fewest.search.pacing import Pacer
from fewest.search.ranking.paths import SINK, SOURCE, Arrival, ranked_paths
from fewest.search.replay import Path, overestimate, unrepeatable
from fewest.search.run import Run
from fewest.search.spot_checks.sampling import SpotChecks
from fewest.search.verdicts import assumptions, verdict

GROWTH, FEWEST_MORE = 3, 500  # of the expansions, from one search to the next
NOT_CHEAPEST = Message("not-cheapest", "another solution is cheaper")


@checks_keywords(Limits)
def cheapest(
    start: StateT | AnyOf[StateT],
    moves: MovesOf[StateT, MoveT],
    goal: Callable[[StateT], object] | object,
    heuristic: Callable[[StateT], Cost] | None = None,
    *,
    key: Callable[[StateT], Hashable] | None = None,
    yields: str | None = None,
    engine: EngineName = "auto",
    **limits: Unpack[Limits],
) -> Iterator[Result[StateT, MoveT]]:
    """Every solution that visits no state twice, cheapest first, searched for only as they are read.

    A solution ends at the first goal that it meets. After a limit, a last result has the status "stopped".

    >>> [result.cost for result in cheapest(1, lambda n: [("add 1", n + 1), ("double", 2 * n)] if n < 4 else [], 4)]
    [2, 2, 3, 3]
    """
    problem = posed(Problem(start, moves, goal, heuristic, key=key), yields)
    return _Ranking(problem, Limiter(**limits), engine).results()


class _Ranking:
    """A search knows every solution that costs less than its open states promise. For more, a larger one is run."""

    def __init__(self, problem: Problem, limiter: Limiter, engine: str) -> None:
        self._problem, self._limiter, self._checks = problem, limiter, SpotChecks(problem, limiter, counts=True)
        self._driver = Driver(limiter, engine, self._checks)
        self._given: set[Hashable] = set()
        self._least: Cost = None
        self._latest: Cost = 0

    def results(self) -> Iterator[Result]:
        quota = 1
        while True:
            with self._limiter:
                run = self._driver.run(plan(self._problem, named_for(self._problem), quota=quota))
            if run.report.event == FOUND:
                paths = self._new_paths(run)
                while result := self._next(run, paths):
                    yield result
            if run.stop.reason:
                ending = verdict(run)
                ending.puzzle, ending.lower_bound = self._problem, self._latest if self._given else ending.lower_bound
                yield run.stop.hand_over(ending)
            if run.stop.reason or run.report.priority == inf:
                return
            quota = GROWTH * run.work.expanded + FEWEST_MORE
            run = paths = None  # type: ignore[assignment]

    def _next(self, run: Run[AllCheapest], paths: Iterator[Path]) -> Result | None:
        with self._limiter, CollectorPaused(), run.stop:
            if not run.stop.reason and (path := next(paths, None)):
                return self._result(run, path)
        return None

    def _new_paths(self, run: Run[AllCheapest]) -> Iterator[Path]:
        graph = _LinkedGraph(run)
        for arrivals in ranked_paths(
            cache(graph.arrivals), run.report.priority, Pacer(self._limiter, run, "ranking").look
        ):
            states = [graph.state(arrival.parent) for arrival in arrivals[-2::-1]]
            edges = [arrival.edge for arrival in arrivals[-2:0:-1]]
            identity = (*map(graph.key, states),), (*map(attrgetter("cost", "rank"), edges),)
            if identity not in self._given:
                self._given.add(identity)
                yield real_path(self._problem, states, edges)

    def _result(self, run: Run[AllCheapest], path: Path) -> Result:
        cost, problem = total(path.costs), run.plan.problem
        is_claim = self._least is None or exceeds(self._latest, cost)
        if is_claim and (
            fault := overestimate(problem, path, self._limiter) or self._checks.heuristic_fault(run, path)
        ):
            raise InputError(Message("cannot-rank", "solutions cannot be ranked, since {fault}", fault=fault))
        self._least, self._latest = cost if self._least is None else self._least, cost
        if exceeds(cost, self._least):
            dearer = path.result(lower_bound=as_given(self._least), reason=NOT_CHEAPEST, puzzle=self._problem)
            return replace(dearer, cost=as_given(cost), **run.facts)
        assumes = assumptions(problem) if cost else ""
        return path.result(optimal=True, assumes=assumes, puzzle=self._problem, **run.facts)


class _LinkedGraph:
    """The moves that a search has seen. Only those beside a path that is wanted are unpacked, and given their names."""

    def __init__(self, run: Run[AllCheapest]) -> None:
        problem, self._search = run.plan.problem, run.workspace
        self._costs, self._starts = run.workspace.costs, {*run.workspace.starts()}
        self.key: Callable[[Any], Hashable] = problem.key or (lambda state: state)
        self.state = state = cache(run.engine.state)
        self._steps = cache(lambda node: [*problem.moves(state(node))])

    def arrivals(self, node: Handle) -> list[Arrival]:
        """The least excess first."""
        costs, key = self._costs, self.key
        if node is SINK:
            return [
                Arrival(costs[goal], goal, None)
                for goal in sorted(dict.fromkeys(self._search.goals), key=costs.__getitem__)
            ]
        arrivals = [Arrival(0, SOURCE, None)] if node in self._starts else []
        if arrivals and len(self._starts) == 1:  # a path that came back to the only start would pass it twice
            return arrivals
        wanted, least = key(self.state(node)), costs[node]
        for parent in reversed(dict.fromkeys(self._parents(node))):
            if not (edges := edges_of((parent, step) for step in self._steps(parent) if key(step[1]) == wanted)):
                raise InputError(unrepeatable(self.state(parent)))
            arrivals += [Arrival(max(0, costs[parent] + edge.cost - least), parent, edge) for edge in edges]
        return sorted(arrivals, key=attrgetter("excess"))

    def _parents(self, node: Handle) -> Iterator[Handle]:
        position = self._search.newest_link[node]
        while position:
            parent, _, position = self._search.links[position]
            yield parent

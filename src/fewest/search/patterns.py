"""`pattern_heuristic`: a heuristic from the exact distances in a smaller space."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from math import inf
from types import MappingProxyType
from typing import Any, Unpack

from fewest.algorithms.astar import BestFirst
from fewest.algorithms.containers import Handle
from fewest.costs import plain
from fewest.keywords import checks_keywords
from fewest.limits.cores import cores
from fewest.limits.limiter import Limiter, LimitReached, Limits
from fewest.problem import NO_GOAL, Cost, Key, Moves, Problem, State, each_of
from fewest.result import Statistics
from fewest.search.driver import Driver
from fewest.search.garbage import CollectorPaused
from fewest.search.handover import Handover
from fewest.search.options import EngineName, plan
from fewest.search.run import Observer, Run
from fewest.search.scaling.options import Scaling
from fewest.search.spot_checks.sampling import SpotChecks
from fewest.search.tabulating.checking import WALKS, check_arguments, check_samples
from fewest.search.tabulating.collecting import Collector, Distances
from fewest.search.tabulating.packed import Packed, PackedTable
from fewest.yields import in_own_form

STATES_AT_ONCE = 10_000  # that are Python's objects


class PatternHeuristic(Statistics):
    """Gives the distance of a state's pattern. It compiles, and can be pickled if `abstract` can."""

    is_pattern_table = True  # so it must be consistent, which the spot checks hold it to
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(
        self, abstract: Callable[[State], Hashable], distances: Distances, beyond: Cost, work: Statistics, reason: str
    ) -> None:
        super().__init__(**vars(work))
        self.abstract, self._distances = abstract, distances
        self.beyond = beyond  # the distance of the patterns that are not in the table
        self.complete = not reason
        self.reason = reason  # the limit that cut the table short

    def __call__(self, state: State) -> Cost:
        return self._distances.get(self.abstract(state), self.beyond)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"_distances" if name == "table" else name: value for name, value in state.items()})

    @property
    def table(self) -> Mapping[Hashable, Cost]:
        """The distance of each pattern. It is read-only."""
        return (
            PackedTable(self._distances) if isinstance(self._distances, Packed) else MappingProxyType(self._distances)
        )


@checks_keywords(Limits)
def pattern_heuristic(
    goal: State,
    backward: Moves,
    abstract: Callable[[State], Hashable],
    *,
    key: Key | None = None,
    yields: str | None = None,
    engine: EngineName = "auto",
    workers: int | None = None,
    **limits: Unpack[Limits],
) -> PatternHeuristic:
    """A heuristic that gives the cost of turning the pattern `abstract(state)` into the goal's pattern.

    States with one pattern must have moves to the same patterns at the same costs, so a pattern keeps whatever decides
    which moves are possible. Where a limit cuts the table short, the rest get the distance that it had come to.

    >>> step = lambda at: [(None, ((at[0] + x) % 8, (at[1] + y) % 8)) for x, y in [(0, 1), (1, 0), (0, -1), (-1, 0)]]
    >>> pattern_heuristic((0, 0), step, lambda at: at[0])((5, 2))
    3
    """
    backward, scaling = in_own_form(backward, yields), Scaling(workers)
    check_arguments(goal, backward, abstract, key)
    scaling.check()
    with Limiter(**limits) as limiter:
        return _Builder(
            Problem(goal, backward, NO_GOAL, key=key), abstract, engine, workers or cores(), limiter
        ).build()


class _Builder:
    """Dijkstra's algorithm meets one state of each pattern, unless the table is found on disk or can be swept."""

    def __init__(
        self, problem: Problem, abstract: Callable[[State], Hashable], engine: str, workers: int, limiter: Limiter
    ) -> None:
        self._problem, self._abstract = problem, abstract
        self._engine, self._workers, self._limiter = engine, workers, limiter
        self._goal, self._may_sweep = each_of(problem.start)[0], engine != "python"
        self._name: str | None = None  # on disk

    def build(self) -> PatternHeuristic:
        limiter, table = self._limiter, _Table(self._abstract, self._workers)
        with Handover(limiter, self._find_specialist) as handover:
            problem = self._problem._replace(key=self._abstract)
            driver = Driver(limiter, self._engine, SpotChecks(problem, limiter, tests_key=False), [handover, table])
            driver.details = lambda run: {"stage": "building a pattern table"}
            return self._searched(driver.run(plan(problem, "dijkstra")), table)
        del driver, table
        return self._taken_over(handover.taker)

    def _find_specialist(self) -> Any:
        from fewest.search.tabulating.keeping import find_kept, name_of
        from fewest.search.tabulating.ranked import find_ranked

        goal, backward = self._problem.start, self._problem.moves
        if self._may_sweep and (ranked := find_ranked(goal, backward, self._abstract, self._limiter)):
            return ranked
        self._name = name_of(goal=each_of(goal), backward=backward, abstract=self._abstract)
        return find_kept(self._name, self._abstract(self._goal))

    def _taken_over(self, specialist: Any) -> PatternHeuristic:
        work = Statistics(setup_seconds=self._limiter.elapsed)
        if not (found := specialist.table(self._workers, work)):
            self._may_sweep = False
            return self.build()
        packed, beyond, stop = found
        work.seconds, work.stored = self._limiter.elapsed - work.setup_seconds, packed.count
        return stop.hand_over(PatternHeuristic(self._abstract, packed, beyond, work, stop.reason))

    def _searched(self, run: Run[BestFirst], table: "_Table") -> PatternHeuristic:
        distances, beyond = table.finish(run)
        heuristic = PatternHeuristic(self._abstract, distances, beyond, run.work, run.stop.reason)
        with suppress(LimitReached):
            check_samples(self._problem, heuristic, run.engine.spread(WALKS), self._limiter)
            if isinstance(distances, Packed) and self._name and heuristic.complete:
                from fewest.search.tabulating.keeping import keep_table

                keep_table(self._name, distances)
        return run.stop.hand_over(heuristic)


class _Table(Observer):
    """Filled on the way, so that the limits cover it too. Either engine meets the same patterns in the same order."""

    def __init__(self, abstract: Callable[[State], Hashable], workers: int) -> None:
        self._abstract, self._workers, self._collector = abstract, workers, Collector()

    def begin(self, run: Run[BestFirst]) -> None:
        run.engine.use_threads(min(self._workers, cores()))

    def pause(self, run: Run[BestFirst]) -> None:
        costs = run.workspace.costs
        self._add(run, [*takewhile(lambda handle: costs[handle] <= run.priority, self._missing(run))])

    def finish(self, run: Run[BestFirst]) -> tuple[Distances, Cost]:
        """With the distance that no missing pattern is below."""
        costs, beyond = run.workspace.costs, run.priority if run.stop.reason else inf
        self._add(run, [handle for handle in self._missing(run) if costs[handle] < beyond])
        return self._collector.finish(), plain(max(beyond, self._collector.farthest))

    def _missing(self, run: Run[BestFirst]) -> Sequence[Handle]:
        handles, known = run.engine.handles(), len(self._collector)
        if isinstance(handles, range):
            return handles[known:]
        return [*islice(reversed(handles), max(0, len(handles) - known))][::-1]

    def _add(self, run: Run[BestFirst], handles: list[Handle]) -> None:
        with CollectorPaused():
            for first in range(0, len(handles), STATES_AT_ONCE):
                some = handles[first : first + STATES_AT_ONCE]
                costs = map(plain, map(run.workspace.costs.__getitem__, some))
                self._collector.add([*map(self._abstract, run.engine.states(some))], [*costs])

"""What a call does beyond its first plan. Each part loads its code only once a search has need of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from fewest.algorithms.record import Plan
from fewest.limits.limiter import INTERRUPTED, Limiter
from fewest.problem import Problem
from fewest.search.handover import Handover
from fewest.search.options import Options, plans
from fewest.search.run import Observer, Run
from fewest.search.scaling.options import Scaling
from fewest.search.solver import Solver
from fewest.yields import as_given

if TYPE_CHECKING:
    from fewest.search.permuting import Permuting

SCOUTING_AFTER = 0.8  # of a time limit


class Strategy:
    """For one `solve` or `maximize`."""

    def __init__(self, problem: Problem, options: Options, scaling: Scaling, limiter: Limiter) -> None:
        self._problem, self._options, self._scaling, self._limiter = problem, options, scaling, limiter
        self._is_auto = options.algorithm == "auto"

    def plans(self) -> list[Plan[Any]]:
        searches = plans(self._problem, self._options)
        searches = [each._replace(sequels=(*each.sequels, self._if_full)) for each in searches]
        if self._scaling.executor and searches[0].algorithm.name == "bfs":
            from fewest.search.sequels import in_layers

            return [*map(in_layers, searches)]
        return searches

    def handover(self) -> Handover[Permuting]:
        return Handover(self._limiter, self._specialist, as_given(self._problem.moves))

    def shortcuts(self, handover: Handover[Permuting], solver: Solver) -> list[Observer]:
        """What may answer in place of the search, unless the user has named its algorithm."""
        if not self._is_auto:
            return []
        if self._scaling.is_saved:  # its user waits for "stopped" to end
            return [handover]
        return [handover, Scout(self._problem, solver, self._limiter, self._options.engine)]

    def _specialist(self) -> Permuting | None:
        start, goal = self._problem.start, self._problem.goal
        if type(start) not in (tuple, str) or type(goal) is not type(start):
            return None
        from fewest.search.permuting import find_permuting

        return find_permuting(self._problem, self._options, self._scaling, self._limiter)

    def _if_full(self, run: Run[Any]) -> Plan[Any] | None:
        if not run.stop.is_full:
            return None
        from fewest.search.sequels import with_less_memory

        has_scratch, is_saved = self._scaling.scratch is not None, self._scaling.is_saved
        return with_less_memory(run, self._limiter, is_auto=self._is_auto, has_scratch=has_scratch, is_saved=is_saved)


def schedule(searches: list[Plan[Any]], solver: Solver) -> Iterator[Plan[Any]]:
    """Those of one call. The solver must note each before the next is asked for."""
    turns: Iterable[Plan[Any]] = searches
    if searches[0].algorithm.weights:
        from fewest.search.anytime import in_turns

        turns = in_turns(searches, solver)
    for search in turns:
        yield search
        if solver.is_done:
            return


class Scout(Observer):
    """Once a limit has stopped the search, or seems about to, looks for a solution that need not be optimal."""

    def __init__(self, problem: Problem, solver: Solver, limiter: Limiter, engine: str) -> None:
        self._problem, self._solver, self._limiter, self._engine = problem, solver, limiter, engine
        self._has_looked = False

    def pause(self, run: Run[Any]) -> None:
        if self._limiter.elapsed > SCOUTING_AFTER * self._limiter.max_seconds:
            self._look(run)

    def end(self, run: Run[Any]) -> None:
        if run.stop.reason not in ("", INTERRUPTED):  # whoever interrupts wants nothing more
            self._look(run)

    def _look(self, run: Run[Any]) -> None:
        if not self._has_looked and self._limiter.seconds_left > 0:
            from fewest.search.anytime import scout

            self._has_looked = True
            scout(self._problem, run, self._solver, self._limiter, self._engine)

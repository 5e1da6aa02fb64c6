"""What a call does beyond its first plan. Each part loads its code only once a search has need of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from fewest.algorithms.record import Plan
from fewest.limits.limiter import INTERRUPTED, Limiter
from fewest.problem import Problem
from fewest.search.options import Options
from fewest.search.run import Observer, Run
from fewest.search.scaling.options import Scaling
from fewest.search.solver import Solver

if TYPE_CHECKING:
    from fewest.search.permuting import Permuting

SCOUTING_AFTER = 0.8  # of a time limit


def find_specialist(problem: Problem, options: Options, scaling: Scaling, limiter: Limiter) -> Permuting | None:
    if type(problem.start) not in (tuple, str) or type(problem.goal) is not type(problem.start):
        return None
    from fewest.search.permuting import find_permuting

    return find_permuting(problem, options, scaling, limiter)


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


def at_any_size(plan: Plan[Any], options: Options, scaling: Scaling, limiter: Limiter) -> Plan[Any]:
    def if_full(run: Run[Any]) -> Plan[Any] | None:
        if not run.stop.is_full:
            return None
        from fewest.search.sequels import with_less_memory

        is_auto, is_saved = options.algorithm == "auto", bool(scaling.checkpoint or scaling.record)
        return with_less_memory(
            run, limiter, is_auto=is_auto, has_scratch=scaling.scratch is not None, is_saved=is_saved
        )

    plan = plan._replace(sequels=(*plan.sequels, if_full))
    if scaling.executor and plan.algorithm.name == "bfs":
        from fewest.search.sequels import in_layers

        return in_layers(plan)
    return plan

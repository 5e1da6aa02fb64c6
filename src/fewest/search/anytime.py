"""Solutions before the proof: the searches that take turns in `anytime`, and the beams that `auto` tries near a limit.

Each beam is twice as wide as the last, and keeps only what may beat the best solution so far. One that drops nothing
else is a proof: this is complete anytime beam search (Zhang, 1998; Kuroiwa and Beck, 2023).
"""

from collections.abc import Generator, Iterator
from itertools import count
from math import inf
from typing import Any, TypeAlias

from fewest.algorithms.bounded_beam import BOUNDED_BEAM
from fewest.algorithms.record import Plan
from fewest.limits.limiter import Limiter
from fewest.problem import Problem
from fewest.search.driver import Driver
from fewest.search.options import Options, plans
from fewest.search.run import Run
from fewest.search.solver import Solver
from fewest.search.spot_checks.sampling import SpotChecks

Turns: TypeAlias = Generator[Plan[Any], Any, None]  # of one kind of search, which is sent the `Ending` of each
FIRST_TURN, FIRST_BEAM_TURN, TURN_GROWTH = 256, 2000, 4  # expansions
LEADERS_SHARE = 4  # times the other's, for the kind of search that found the best solution so far
SCOUTING_SHARE = 0.1  # of a limit
SCOUTING_SECONDS = 1.0  # or that share of the search, with no time limit


def in_turns(weighted: list[Plan[Any]], solver: Solver) -> Iterator[Plan[Any]]:
    """Beams suit problems with many solutions, and weights those with few. Turns go by expansions, not by the clock."""
    beam = weighted[-1]._replace(algorithm=BOUNDED_BEAM._replace(name=weighted[0].algorithm.name))
    leader = beams = _widening(beam, solver)
    spent, endings = {_falling(weighted): 0}, dict[Turns, Any]()
    while spent:
        kind = min(spent, key=lambda kind: spent[kind] / (LEADERS_SHARE if kind is leader else 1))
        before = solver.best_cost
        try:
            yield kind.send(endings.get(kind))
        except StopIteration:
            return
        endings[kind] = ending = solver.latest
        spent[kind] += 1 + ending.expanded
        if solver.best_cost < before:
            leader = kind
        is_hard = ending.is_spent or ending.has_met_limit  # an easy problem needs no beams
        if is_hard and beams not in endings:
            spent.setdefault(beams, 0)
        if ending.has_met_limit:  # of states or of memory, within which the other may yet do more
            del spent[kind]


def _widening(beam: Plan[Any], solver: Solver) -> Turns:
    """A turn has an end, as a narrow beam may wander for ever."""
    turn = FIRST_BEAM_TURN
    for doublings in count():
        ending = yield _beam_of(beam, doublings, solver, turn)
        turn = max(turn, TURN_GROWTH * ending.expanded)


def _falling(weighted: list[Plan[Any]]) -> Turns:
    """A search that outlasts its turn begins again, with a longer one."""
    turn = FIRST_TURN
    for search in weighted:
        while (ending := (yield search._replace(most_expansions=turn))).is_spent:
            turn = TURN_GROWTH * ending.expanded
        if not ending.is_solved:
            return


def _beam_of(beam: Plan[Any], doublings: int, solver: Solver, turn: int) -> Plan[Any]:
    settings = beam.settings._replace(beam_width=1 << min(doublings, 62), to_beat=solver.best_cost, deepest=True)
    return beam._replace(settings=settings, most_expansions=turn)


def scout(problem: Problem, main: Run[Any], solver: Solver, whole: Limiter, engine: str) -> None:
    """Offer the solver what beams find within a small share of the limits, or of what the `main` search has taken."""
    limiter, left = _share_of(whole), max(FIRST_BEAM_TURN, int(SCOUTING_SHARE * main.work.expanded))
    driver = Driver(limiter, "python" if engine == "python" else "auto", SpotChecks(problem, limiter))
    (beam,) = plans(problem, Options(BOUNDED_BEAM, max_cost=main.plan.settings.max_cost))
    for doublings in count():
        run = driver.run(_beam_of(beam, doublings, solver, left))
        solver.offer(run)
        if run.stop.is_interrupt:
            raise KeyboardInterrupt
        left -= 1 + run.work.expanded
        if run.stop.reason or left <= 0 or run.engine.cost(run.workspace.least_cut_off) >= solver.best_cost:
            return


def _share_of(whole: Limiter) -> Limiter:
    usual = max(SCOUTING_SECONDS, SCOUTING_SHARE * whole.elapsed)
    seconds = min(SCOUTING_SHARE * whole.max_seconds, whole.seconds_left) if whole.max_seconds < inf else usual
    memory = int(max(0, whole.spare_memory())) if whole.max_memory < inf else None
    states: Any = whole.max_states
    return Limiter(max_seconds=max(0, seconds), max_states=states, max_memory=memory, progress=False)

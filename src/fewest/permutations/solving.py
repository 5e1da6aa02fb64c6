"""From a start and a goal of a permutation puzzle to the states of a cheapest way, or to why there is none."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate
from math import gcd, inf, lcm
from typing import TYPE_CHECKING

from fewest.algorithms.record import NO_GOAL_REACHED
from fewest.costs import plain
from fewest.messages import Message
from fewest.permutations.groups import orbits
from fewest.permutations.puzzle import Puzzle, moved
from fewest.permutations.recognising import Permutations
from fewest.permutations.shapes import Shape
from fewest.permutations.solvability import Solvability
from fewest.problem import Cost, State

if TYPE_CHECKING:
    from fewest.permutations.effort import Effort
    from fewest.permutations.meeting import Meeting

MOST_UNITS = 32  # in the cost of one move, as there is a round of search for each unit


class Rulebook:
    """All that follows from the moves and the goal's colours. The latest is kept, with its tables."""

    def __init__(self, sources: tuple[bytes, ...], costs: tuple[Cost, ...], home: bytes) -> None:
        self.puzzle = puzzle = Puzzle(Permutations(Shape(), sources, costs), [*home])
        self.solvability = Solvability(puzzle)
        self.unit: Cost = _unit(costs) if puzzle.moving else None

    @cached_property
    def meeting(self) -> Meeting:
        """It leaves out the places that no move stirs."""
        from fewest.permutations.meeting import Meeting

        moves, moving = self.puzzle.moves, self.puzzle.moving
        sources = [bytes(map(moving.index, moved(each, moving))) for each in moves.sources]
        units = [int(Fraction(cost) / self.unit) for cost in moves.costs]
        return Meeting(sources, units, self.stirred(self.puzzle.home))

    def stirred(self, row: bytes) -> bytes:
        """Its moving places, with colours numbered from 0 on. Orbits share none, which could hide a symmetry."""
        puzzle = self.puzzle
        firsts = {place: orbit[0] for orbit in orbits(puzzle.generators, puzzle.moving) for place in orbit}
        colours = [*dict.fromkeys((firsts[place], puzzle.home[place]) for place in puzzle.moving)]
        return bytes(colours.index((firsts[place], row[place])) for place in puzzle.moving)


rulebook = lru_cache(maxsize=1)(Rulebook)


def _unit(costs: tuple[Cost, ...]) -> Cost:
    """What every cost is a small multiple of, or None."""
    if not all(isinstance(cost, (int, float, Fraction)) and 0 < cost < inf for cost in costs):
        return None
    exact = [*map(Fraction, costs)]
    unit = Fraction(gcd(*(each.numerator for each in exact)), lcm(*(each.denominator for each in exact)))
    return unit if max(exact) <= MOST_UNITS * unit else None


class Attempt:
    """At one start."""

    def __init__(
        self, moves: Permutations, start: list[object], goal: list[object], poll: Callable[[], object]
    ) -> None:
        self._puzzle = Puzzle(moves, goal)
        self._rules, self._row = rulebook(moves.sources, moves.costs, self._puzzle.home), self._puzzle.row(start)
        self.can_search = self._rules.unit is not None
        self.why_not = self._rules.solvability.why_not(self._row, self._puzzle.items, poll)
        self._units = 0  # no way has fewer

    def rounds(self, cost: Cost) -> float:
        return float(cost) / self._rules.unit

    @property
    def lower_bound(self) -> Cost:
        bound, costs = self._units * (self._rules.unit or 0), self._puzzle.moves.costs
        return plain(float(bound)) if float in map(type, costs) else int(bound) if bound == int(bound) else bound

    def search(self, effort: Effort, max_cost: Cost = inf) -> list[State] | None:
        """None if there is no way within that cost, or if `why_not` has been set. Raises `LimitReached`."""
        from fewest.permutations.balls import Ball

        meeting = self._rules.meeting
        ball = Ball(meeting.forward, self._rules.stirred(self._row))
        while self.lower_bound <= max_cost:
            effort.shown = {"lower_bound": self.lower_bound}
            if (way := meeting.way(ball, self._units, effort)) is not None:
                sources = map(self._puzzle.moves.sources.__getitem__, way)
                return [*map(self._puzzle.state, accumulate(sources, moved, initial=self._row))]
            if meeting.is_beyond_all(ball, self._units):
                self.why_not = NO_GOAL_REACHED
                break
            self._units += 1
        return None

    def findings(self) -> Message:
        """In words, for the result."""
        proved = self._puzzle.findings()
        if not self._units:
            return proved
        meeting = self._rules.meeting
        return Message(
            "permutations-used",
            "{proved}; symmetries used: {symmetries}; table: {megabytes:,} MB, to a cost of {cost:g} from the goal",
            proved=proved,
            symmetries=meeting.group.size,
            megabytes=round(meeting.table_bytes / 1e6),
            cost=float(max(0, meeting.table_depth) * self._rules.unit),
        )

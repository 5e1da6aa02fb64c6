"""The one model of a river crossing: kinds of traveller, a boat, and rules on who may be left with whom.

A *place* is a number: the left bank, the right bank, then each island. A *group* holds a count for each kind, and a
*load* is the group in the boat. States and moves are flat tuples, whose bracketed parts most puzzles do not have:

    state   the left bank's group, [each island's group], [trips left], the boat's place
    move    the load, [its destination, if there are islands], [the trips left to those aboard, as they board]

Trips left are listed for each traveller who has a limit: kind by kind, then place by place, then the most first.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, islice
from operator import add, mul, sub
from typing import Any, Literal, NamedTuple, TypeAlias

LEFT, RIGHT = 0, 1
SIDES = ("left", "right")
BANKS = (*SIDES, "island")

Group: TypeAlias = tuple[int, ...]
State: TypeAlias = tuple[int, ...]
Move: TypeAlias = tuple[int, ...]
Trips: TypeAlias = dict[int, tuple[int, ...]]  # by the position of each kind that has a limit: what each has left
Amount: TypeAlias = int | Fraction  # exact, so that 0.1 and 0.2 fit in a boat for 0.3


class Kind(NamedTuple):
    """Travellers who are all alike."""

    name: str
    number: int = 1
    weight: Amount = 1
    time: Amount = 1  # a crossing takes as long as the slowest one aboard
    rows: bool = True
    singular: str = ""  # the name for just one of them, if it differs
    ends: int = RIGHT
    trips: int | None = None  # the most crossings that each may be aboard for


class Boat(NamedTuple):
    seats: int | None = None
    weight: Amount | None = None
    safe: bool = False  # whether the rules hold in the boat too
    bridge: bool = False  # whether it is told and drawn as a torch that is carried over a bridge


class Rule(NamedTuple):
    """The `victims` are unsafe with the `threats` unless one of the `guards` is there. Each lists kinds by position."""

    victims: tuple[int, ...]
    threats: tuple[int, ...]
    guards: tuple[int, ...] = ()
    outnumbered: bool = False  # whether the threats are harmless until they outnumber the victims
    alone: bool = False  # whether it is solitude that is unsafe; there are then no threats, and all others are guards
    where: tuple[str, ...] = ()  # of BANKS and "boat"; by default the banks, and the boat if that is safe


class Breach(NamedTuple):
    """Why a crossing is not allowed."""

    what: Literal["empty", "absent", "seats", "weight", "rower", "trips", "destination", "unsafe"]
    place: str = "boat"  # or one of BANKS
    rule: Rule | None = None  # for "unsafe"


def breaks(rule: Rule, group: Any) -> Any:
    """Whether a group breaks a rule. Given an array of counts for each kind, it answers for many groups at once."""
    victims = threats = guards = 0
    for kind in rule.victims:
        victims = victims + group[kind]
    for kind in rule.threats:
        threats = threats + group[kind]
    for kind in rule.guards:
        guards = guards + group[kind]
    if rule.alone:
        return (victims == 1) & (guards == 0)
    return (victims > 0) & (guards == 0) & (threats > (victims if rule.outnumbered else 0))


def bank_of(place: int) -> str:
    """The one of `BANKS` that a place is."""
    return BANKS[min(place, len(SIDES))]


class Model(NamedTuple):
    """The fields of a `Puzzle`, and its rules of play."""

    kinds: tuple[Kind, ...]
    boat: Boat
    rules: tuple[Rule, ...]
    start: State
    title: str = ""
    islands: int = 0
    time_unit: str = ""

    @property
    def everyone(self) -> Group:
        return tuple([kind.number for kind in self.kinds])

    @property
    def timed(self) -> bool:
        return any(kind.time != 1 for kind in self.kinds)

    @property
    def limited(self) -> list[int]:
        """The positions of the kinds that have a limit on their trips."""
        return [position for position, kind in enumerate(self.kinds) if kind.trips is not None]

    @property
    def one_way(self) -> bool:
        """Whether everyone ends on the right bank."""
        return all(kind.ends == RIGHT for kind in self.kinds)

    @property
    def has_one_goal(self) -> bool:
        """Otherwise goals differ in the boat's place or in the trips left."""
        return self.one_way and not self.limited

    @property
    def goal(self) -> State:
        """A state in which everyone has arrived; see `has_one_goal` and `is_goal`."""
        if self.is_goal(self.start):
            return self.start
        return self.state_with([kind.number if kind.ends == LEFT else 0 for kind in self.kinds], RIGHT)

    def is_goal(self, state: State) -> bool:
        return self.arrived(state) == sum(self.everyone)

    def arrived(self, state: State) -> int:
        """How many are on the bank where they end."""
        groups = self.places(state)
        return sum(groups[kind.ends][position] for position, kind in enumerate(self.kinds))

    def state_with(self, left: Sequence[int], side: int) -> State:
        """The state with this group on the left bank, all others on the right, and no trip used."""
        trips = [kind.trips for kind in self.kinds if kind.trips is not None for _ in range(kind.number)]
        return (*left, *[0] * (len(left) * self.islands), *trips, side)

    def places(self, state: State) -> list[Group]:
        """The group in each place."""
        size = len(self.kinds)
        groups = [state[first : first + size] for first in range(0, size * (1 + self.islands), size)]
        right = self.everyone
        for group in groups:
            right = tuple(map(sub, right, group))
        groups.insert(RIGHT, right)
        return groups

    def banks(self, state: State) -> tuple[Group, Group]:
        """The groups on the left and the right bank."""
        groups = self.places(state)
        return groups[LEFT], groups[RIGHT]

    def trips_left(self, state: State) -> list[Trips]:
        """For each place."""
        groups, values = self.places(state), iter(state[len(self.kinds) * (1 + self.islands) :])
        trips: list[Trips] = [{} for _ in groups]
        for kind in self.limited:
            for there, group in zip(trips, groups, strict=True):
                there[kind] = tuple(islice(values, group[kind]))
        return trips

    def move(self, state: State, load: Group, destination: int | None = None, trips: Trips | None = None) -> Move:
        """The move that carries `load`: by default to the other bank, and of each kind those with most trips left."""
        here = state[-1]
        landing = [int(here != RIGHT) if destination is None else destination] if self.islands else []
        fresh = {kind: left[: load[kind]] for kind, left in self.trips_left(state)[here].items()}
        aboard = [sorted(left, reverse=True) for left in (fresh | (trips or {})).values()]
        return (*load, *landing, *chain.from_iterable(aboard))

    def load(self, move: Move) -> Group:
        return move[: len(self.kinds)]

    def destination(self, state: State, move: Move) -> int:
        return move[len(self.kinds)] if self.islands else 1 - state[-1]

    def trips_aboard(self, move: Move) -> Trips:
        values = iter(move[len(self.kinds) + bool(self.islands) :])
        return {kind: tuple(islice(values, max(0, move[kind]))) for kind in self.limited}

    def time(self, move: Move) -> Amount:
        return max([kind.time for kind, count in zip(self.kinds, move, strict=False) if count])

    def after(self, state: State, move: Move) -> State:
        """The state that a crossing leads to, whether or not the rules allow it."""
        here, there, groups = state[-1], self.destination(state, move), self.places(state)
        groups[here], groups[there] = tuple(map(sub, groups[here], move)), tuple(map(add, groups[there], move))
        del groups[RIGHT]
        left: list[int] = []
        if self.limited:
            trips = self.trips_left(state)
            for kind, aboard in self.trips_aboard(move).items():
                trips[here][kind] = tuple((Counter(trips[here][kind]) - Counter(aboard)).elements())
                trips[there][kind] += tuple([each - 1 for each in aboard])
                left += [each for place in trips for each in sorted(place[kind], reverse=True)]
        return (*chain.from_iterable(groups), *left, there)

    def rules_in(self, place: str) -> tuple[Rule, ...]:
        """Those that hold in one of `BANKS`, or in the boat."""
        by_default = place != "boat" or self.boat.safe
        return tuple([rule for rule in self.rules if (place in rule.where if rule.where else by_default)])

    def breach(self, state: State, move: Move) -> Breach | None:
        """What forbids this move from `state`, or None if it is allowed."""
        here, load = state[-1], self.load(move)
        if not all(0 <= count <= there for count, there in zip(load, self.places(state)[here], strict=True)):
            return Breach("absent", bank_of(here))
        if self.islands and (move == load or self.destination(state, move) not in {*range(2 + self.islands)} - {here}):
            return Breach("destination")
        waiting = self.trips_left(state)[here]
        for kind, aboard in self.trips_aboard(move).items():
            if len(aboard) != load[kind] or 0 in aboard or not Counter(aboard) <= Counter(waiting[kind]):
                return Breach("trips")
        return self.breach_in_boat(load) or self.breach_on_banks(self.after(state, move))

    def breach_on_banks(self, state: State) -> Breach | None:
        for place, group in enumerate(self.places(state)):
            if breach := self._broken_rule(bank_of(place), group):
                return breach
        return None

    def breach_in_boat(self, load: Group) -> Breach | None:
        if not any(load):
            return Breach("empty")
        if self.boat.seats is not None and sum(load) > self.boat.seats:
            return Breach("seats")
        weights = (kind.weight for kind in self.kinds)
        if self.boat.weight is not None and sum(map(mul, load, weights)) > self.boat.weight:
            return Breach("weight")
        if not any(count and kind.rows for kind, count in zip(self.kinds, load, strict=True)):
            return Breach("rower")
        return self._broken_rule("boat", load)

    def _broken_rule(self, place: str, group: Group) -> Breach | None:
        return next((Breach("unsafe", place, rule) for rule in self.rules_in(place) if breaks(rule, group)), None)

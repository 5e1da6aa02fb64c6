"""The one model of a river crossing: kinds of traveller, a boat, and rules on who may be left with whom.

A *group* holds a count for each kind. A move, or *load*, is the group in the boat. A state is the group on the left
bank followed by the boat's side.
"""

from __future__ import annotations

from fractions import Fraction
from operator import mul
from typing import Any, Literal, NamedTuple, TypeAlias

from fewest.problem import Problem

LEFT, RIGHT = 0, 1
SIDES = ("left", "right")

Group: TypeAlias = tuple[int, ...]
State: TypeAlias = tuple[int, ...]
Amount: TypeAlias = int | Fraction  # exact, so that 0.1 and 0.2 fit in a boat for 0.3


class Kind(NamedTuple):
    """Travellers who are all alike."""

    name: str
    number: int = 1
    weight: Amount = 1
    time: Amount = 1  # a crossing takes as long as the slowest one aboard
    rows: bool = True
    singular: str = ""  # the name for just one of them, if it differs


class Boat(NamedTuple):
    seats: int | None = None
    weight: Amount | None = None
    safe: bool = False  # whether the rules hold in the boat too


class Rule(NamedTuple):
    """The `victims` are unsafe with the `threats` unless one of the `guards` is there. Each lists kinds by position."""

    victims: tuple[int, ...]
    threats: tuple[int, ...]
    guards: tuple[int, ...] = ()
    outnumbered: bool = False  # whether the threats are harmless until they outnumber the victims


class Breach(NamedTuple):
    """Why a crossing is not allowed."""

    what: Literal["empty", "absent", "seats", "weight", "rower", "unsafe"]
    place: str = "boat"  # or one of SIDES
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
    return (victims > 0) & (guards == 0) & (threats > (victims if rule.outnumbered else 0))


class Puzzle(NamedTuple):
    """Everyone must reach the right bank. The rules apply after each crossing, so `start` may itself break them."""

    kinds: tuple[Kind, ...]
    boat: Boat
    rules: tuple[Rule, ...]
    start: State
    title: str = ""

    @property
    def everyone(self) -> Group:
        return tuple(kind.number for kind in self.kinds)

    @property
    def goal(self) -> State:
        return (0,) * len(self.kinds) + (RIGHT,) if any(self.start[:-1]) else self.start

    @property
    def timed(self) -> bool:
        return any(kind.time != 1 for kind in self.kinds)

    def banks(self, state: State) -> tuple[Group, Group]:
        """The groups on the left and the right bank."""
        return state[:-1], tuple(total - left for total, left in zip(self.everyone, state[:-1], strict=True))

    def time(self, load: Group) -> Amount:
        return max(kind.time for kind, count in zip(self.kinds, load, strict=True) if count)

    def after(self, state: State, load: Group) -> State:
        """The state that a crossing leads to, allowed or not."""
        return tuple(old + new for old, new in zip(state, change_by(load, state[-1]), strict=True))

    def breach(self, state: State, load: Group) -> Breach | None:
        """What forbids carrying `load` across from `state`, or None if it is allowed."""
        side = state[-1]
        if not all(0 <= count <= there for count, there in zip(load, self.banks(state)[side], strict=True)):
            return Breach("absent", SIDES[side])
        return self.breach_in_boat(load) or self.breach_on_banks(self.after(state, load))

    def breach_on_banks(self, state: State) -> Breach | None:
        for place, group in zip(SIDES, self.banks(state), strict=True):
            for rule in self.rules:
                if breaks(rule, group):
                    return Breach("unsafe", place, rule)
        return None

    def unsolvable_reason(self) -> str | None:
        """The rule that the goal itself breaks, if any. Every other obstacle takes a search to find."""
        breach = None if self.start == self.goal else self.breach_on_banks(self.goal)
        if breach is None or breach.rule is None:
            return None
        victims, threats = (
            " and ".join(self.kinds[kind].name for kind in kinds)
            for kinds in (breach.rule.victims, breach.rule.threats)
        )
        broken = f"{threats} would outnumber" if breach.rule.outnumbered else f"{threats} would be unguarded with"
        return f"the goal itself breaks a rule: with everyone across, {broken} {victims}"

    def breach_in_boat(self, load: Group) -> Breach | None:
        if not any(load):
            return Breach("empty")
        if self.boat.seats is not None and sum(load) > self.boat.seats:
            return Breach("seats")
        if self.boat.weight is not None and self._weight(load) > self.boat.weight:
            return Breach("weight")
        if not any(count and kind.rows for kind, count in zip(self.kinds, load, strict=True)):
            return Breach("rower")
        broken = (Breach("unsafe", "boat", rule) for rule in self.rules if breaks(rule, load))
        return next(broken, None) if self.boat.safe else None

    def _weight(self, group: Group) -> Amount:
        return sum(map(mul, group, (kind.weight for kind in self.kinds)))

    def room_for(self, position: int, aboard: Group) -> int:
        """How many of the kind at this position fit in the boat beside those `aboard`."""
        kind = self.kinds[position]
        room = kind.number
        if self.boat.seats is not None:
            room = min(room, self.boat.seats - sum(aboard))
        if self.boat.weight is not None and kind.weight:
            room = min(room, (self.boat.weight - self._weight(aboard)) // kind.weight)
        return room

    def problem(self) -> Problem:
        """The puzzle as plain functions over constant tables, which either engine can run."""
        from fewest.river.moves import problem_of

        return problem_of(self)


def change_by(load: Group, side: int) -> tuple[int, ...]:
    """What is added to a state when `load` crosses from `side`."""
    return (*load, -1) if side == RIGHT else (*[-count for count in load], 1)

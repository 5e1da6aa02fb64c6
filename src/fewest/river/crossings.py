"""The crossings of any puzzle, made state by state from those who stand by the boat."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, product
from operator import add, sub
from typing import TypeAlias

from fewest.problem import Step
from fewest.river.loads import Check, paced
from fewest.river.model import BANKS, Group, Model, Move, State, bank_of, breaks
from fewest.river.tabulated import Neighbours

Loads: TypeAlias = Callable[[State, Group], Iterable[Group]]  # those to try in a state, given who is by the boat
GROUPS_REMEMBERED = 1 << 12


def state_by_state(puzzle: Model, loads: Loads, check: Check) -> Neighbours:
    """Going backward needs a puzzle with no limits on trips, in which every crossing can be undone."""
    judges = {bank: _judge(puzzle, bank) for bank in BANKS}
    is_safe = [judges[bank_of(place)] for place in range(2 + puzzle.islands)]
    may_sail = lru_cache(GROUPS_REMEMBERED)(lambda load: not puzzle.breach_in_boat(load))
    starts_unsafe, timed, limited = bool(puzzle.breach_on_banks(puzzle.start)), puzzle.timed, bool(puzzle.limited)

    def neighbours(state: State, forward: bool) -> Iterator[Step]:
        here, groups = state[-1], puzzle.places(state)
        unsafe = {place for place, group in enumerate(groups) if not is_safe[place](group)}
        if unsafe and not forward:
            return
        lenient = starts_unsafe and not forward  # the start is among the states that break a rule
        destinations = [there for there in range(len(groups)) if there != here and unsafe <= {here, there}]
        for load in paced(loads(state, groups[here]), check):
            if not (lenient or is_safe[here](tuple(map(sub, groups[here], load)))) or not may_sail(load):
                continue
            for there in destinations:
                if lenient or is_safe[there](tuple(map(add, groups[there], load))):
                    plain = (*load, there) if puzzle.islands else load
                    for move in _with_trips(puzzle, state, plain) if limited else [plain]:
                        other = puzzle.after(state, move)
                        yield (move, other, puzzle.time(load)) if timed else (move, other)

    return neighbours


def _judge(puzzle: Model, bank: str) -> Callable[[Group], bool]:
    rules = puzzle.rules_in(bank)

    @lru_cache(GROUPS_REMEMBERED)
    def is_safe(group: Group) -> bool:
        present = {kind for kind, count in enumerate(group) if count}
        at_risk = (rule for rule in rules if not present.isdisjoint(rule.victims) and present.isdisjoint(rule.guards))
        return not any(breaks(rule, group) for rule in at_risk)

    return is_safe


def _with_trips(puzzle: Model, state: State, move: Move) -> Iterator[Move]:
    """Travellers of one kind differ once they have different numbers of trips left."""
    waiting = puzzle.trips_left(state)[state[-1]]
    for aboard in product(*[_choices(left, move[kind]) for kind, left in waiting.items()]):
        yield (*move, *chain.from_iterable(aboard))


def _choices(left: tuple[int, ...], count: int) -> Iterator[tuple[int, ...]]:
    """The different ways to take so many from a descending list, leaving the zeros."""
    if count == 0:
        yield ()
    elif len(left) >= count and left[0]:
        alike = left.count(left[0])
        for taken in range(min(alike, count), -1, -1):
            for rest in _choices(left[alike:], count - taken):
                yield left[:taken] + rest

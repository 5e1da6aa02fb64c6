"""The ways to load the boat, made one at a time.

A large boat has too many to try one by one. They are kept as *runs*: loads that differ only in their count of one
kind, the *filler*. A rule's verdict changes at only a few counts, so one test decides a whole stretch of a run.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias, TypeVar

from fewest.river.model import Amount, Group, Model, Rule

LONG_RUN = 24  # shorter ones are quicker to try load by load
ITEMS_BETWEEN_CHECKS = 256

Item = TypeVar("Item")
Check: TypeAlias = Callable[[], object] | None  # raises when a limit has been reached
# For each kind, in boarding order: its unit, and a twin of that which must not have fewer aboard. See `symmetry`.
Twins: TypeAlias = Mapping[int, tuple[Sequence[int], Sequence[int]]]


class LoadRun(NamedTuple):
    others: Group  # it has none of the filler
    least: int
    most: int


def paced(items: Iterable[Item], check: Check) -> Iterator[Item]:
    for number, item in enumerate(items, 1):
        if check is not None and not number % ITEMS_BETWEEN_CHECKS:
            check()
        yield item


def room_for(puzzle: Model, position: int, most: int, aboard: int = 0, weight: Amount = 0) -> int:
    """How many of a kind, up to `most`, fit beside so many others of such a weight."""
    boat, each = puzzle.boat, puzzle.kinds[position].weight
    if boat.seats is not None:
        most = min(most, boat.seats - aboard)
    if boat.weight is not None and each:
        most = min(most, (boat.weight - weight) // each)
    return most


def capacity(puzzle: Model) -> int:
    """The most travellers that fit in the boat, whatever the rules say."""
    aboard, weight = 0, 0 * puzzle.kinds[0].weight
    for position, kind in sorted(enumerate(puzzle.kinds), key=lambda entry: entry[1].weight):
        count = room_for(puzzle, position, kind.number, aboard, weight)
        aboard, weight = aboard + count, weight + count * kind.weight
    return aboard


def fitting(puzzle: Model, waiting: Group, twins: Twins | None = None) -> Iterator[Group]:
    """Each part of the group `waiting` that the seats and the weight allow."""
    load = [0] * len(waiting)
    order = [*twins, *(kind for kind in range(len(waiting)) if kind not in twins)] if twins else range(len(waiting))
    present = [kind for kind in order if waiting[kind]]

    def is_in_order(kind: int) -> bool:
        unit, twin = twins[kind] if twins and kind in twins else ((), ())
        return [load[each] for each in unit] <= [load[each] for each in twin]

    def extended(first: int, aboard: int, weight: Amount) -> Iterator[Group]:
        yield tuple(load)
        if aboard == puzzle.boat.seats:
            return
        for index in range(len(present) - 1, first - 1, -1):
            kind = present[index]
            for count in range(1, room_for(puzzle, kind, waiting[kind], aboard, weight) + 1):
                load[kind] = count
                if twins and not is_in_order(kind):
                    break
                yield from extended(index + 1, aboard + count, weight + count * puzzle.kinds[kind].weight)
            load[kind] = 0

    return extended(0, 0, 0)


def count_fitting(puzzle: Model, waiting: Group, most: int, check: Check = None) -> int:
    """How many groups `fitting` gives, without making them. Once that is past `most`, any number past it."""
    ways: Counter[tuple[int, Amount]] = Counter({(0, 0): 1})  # by the seats and the weight that they take
    kinds = sorted(range(len(waiting)), key=waiting.__getitem__)
    for kind in kinds:
        rooms = {taken: room_for(puzzle, kind, waiting[kind], *taken) for taken in paced(ways, check)}
        total = sum(ways[taken] * (room + 1) for taken, room in rooms.items())
        if total > most or kind == kinds[-1]:
            break
        each = 0 if puzzle.boat.weight is None else puzzle.kinds[kind].weight
        before, ways = ways, Counter()
        for (aboard, weight), count in paced(((at, n) for at, room in rooms.items() for n in range(room + 1)), check):
            ways[aboard + count, weight + count * each] += before[aboard, weight]
    return total


def all_loads(puzzle: Model, check: Check = None) -> list[Group]:
    """Every group that may be in the boat, the fullest first."""
    groups = paced(fitting(puzzle, puzzle.everyone), check)
    return sorted((group for group in groups if not puzzle.breach_in_boat(group)), key=sum, reverse=True)


def filler_of(puzzle: Model) -> int | None:
    """The kind that makes the longest runs, or None if the boat is too small to need them."""
    rooms = [room_for(puzzle, position, kind.number) for position, kind in enumerate(puzzle.kinds)]
    return rooms.index(max(rooms)) if max(rooms) >= LONG_RUN else None


def all_runs(puzzle: Model, filler: int, check: Check = None) -> list[LoadRun]:
    """The same groups as `all_loads`. The crossings of a run all take the same time."""
    runs, rules = [], puzzle.rules_in("boat")
    for others in paced(fitting(puzzle, with_count(puzzle.everyone, filler, 0)), check):
        weight = sum(count * kind.weight for count, kind in zip(others, puzzle.kinds, strict=True))
        room = room_for(puzzle, filler, puzzle.kinds[filler].number, sum(others), weight)
        for first, end in stretches(0, room, [*turning_counts(rules, others, filler)]):
            if not puzzle.breach_in_boat(with_count(others, filler, first)):
                runs.append(LoadRun(others, first, end - 1))
    return runs


def turning_counts(rules: tuple[Rule, ...], group: Sequence[int], filler: int) -> Iterator[int]:
    """Each count of the filler at which the rules may judge a group otherwise than with one fewer."""
    yield 1
    for rule in rules:
        if rule.alone:
            yield 2
        if rule.outnumbered:
            lead = 0
            for kind in rule.threats:
                lead += 0 if kind == filler else group[kind]
            for kind in rule.victims:
                lead -= 0 if kind == filler else group[kind]
            yield lead if lead > 0 else 1 - lead


def stretches(least: int, most: int, cuts: list[int]) -> Iterator[tuple[int, int]]:
    """The counts from `least` to `most` as half-open ranges, with a new one beginning at each cut."""
    for first, end in pairwise([least, *sorted([cut for cut in cuts if least < cut <= most]), most + 1]):
        if first < end:
            yield first, end


def with_count(group: Sequence[int], filler: int, count: int) -> Group:
    return tuple([count if kind == filler else group[kind] for kind in range(len(group))])


def alike_in_speed(puzzle: Model, waiting: Group, seats: int) -> Iterator[Group]:
    """The loads that `bounds.paired_times` reckons with: the quickest rowers, and others who are next in speed."""
    kinds = puzzle.kinds
    by_speed = sorted(range(len(kinds)), key=lambda kind: kinds[kind].time)
    others = [kind for kind in by_speed for _ in range(waiting[kind])]
    rowers = [kind for kind in others if kinds[kind].rows][:seats]
    parties = set()
    for taken in range(len(rowers) + 1):
        room = seats - taken
        for first in range(len(others) + 1):
            for size in range(room + 1) if first < seats else [room]:  # only the quickest leave seats empty
                parties.add(tuple(sorted(rowers[:taken] + others[first : first + size])))
        if taken < len(rowers):
            others.remove(rowers[taken])
    for party in sorted(parties):
        yield tuple([party.count(kind) for kind in range(len(kinds))])

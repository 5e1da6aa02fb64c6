"""The ways to load the boat.

A large boat has too many to try one by one. They are kept as *runs*: loads that differ only in their count of one
kind, the *filler*. A rule's verdict changes at only a few counts, so one test decides a whole stretch of a run.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from fewest.errors import InputError
from fewest.river.puzzle import Group, Puzzle, Rule

MAX_LOADS = 1_000_000
LONG_RUN = 24  # shorter ones are quicker to try load by load


class Run(NamedTuple):
    others: Group  # it has none of the filler
    least: int
    most: int


def all_loads(puzzle: Puzzle) -> list[Group]:
    """Every group that may be in the boat, the fullest first."""
    groups = _fitting(puzzle, range(len(puzzle.kinds)))
    return sorted((group for group in groups if not puzzle.breach_in_boat(group)), key=sum, reverse=True)


def filler_of(puzzle: Puzzle) -> int | None:
    """The kind that makes the longest runs, or None if the boat is too small to need them."""
    rooms = [puzzle.room_for(kind, ()) for kind in range(len(puzzle.kinds))]
    return rooms.index(max(rooms)) if max(rooms) >= LONG_RUN else None


def all_runs(puzzle: Puzzle, filler: int) -> list[Run]:
    """The same groups as `all_loads`. The crossings of a run all take the same time."""
    groups = _fitting(puzzle, [kind for kind in range(len(puzzle.kinds)) if kind != filler])
    runs = []
    for others, room in zip(groups, _rooms(puzzle, filler, groups), strict=True):
        cuts = [*turning_counts(puzzle.rules if puzzle.boat.safe else (), others, filler)]
        for first, end in stretches(0, room, cuts):
            if not puzzle.breach_in_boat(with_count(others, filler, first)):
                runs.append(Run(others, first, end - 1))
    return runs


def fullest_loads(puzzle: Puzzle) -> list[Group]:
    """A load for each try in an expansion: every one for a small boat, and the fullest of each run for a large one."""
    if (filler := filler_of(puzzle)) is None:
        return all_loads(puzzle)
    return [with_count(run.others, filler, run.most) for run in all_runs(puzzle, filler)]


def turning_counts(rules: tuple[Rule, ...], group: Sequence[int], filler: int) -> Iterator[int]:
    """Each count of the filler at which the rules may judge a group otherwise than with one fewer."""
    yield 1
    for rule in rules:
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


def _fitting(puzzle: Puzzle, kinds: Sequence[int]) -> list[Group]:
    """Every group of these kinds that the seats and the weight allow."""
    groups = [(0,) * len(puzzle.kinds)]
    for kind in kinds:
        rooms = zip(groups, _rooms(puzzle, kind, groups), strict=True)
        groups = [(*group[:kind], count, *group[kind + 1 :]) for group, room in rooms for count in range(room + 1)]
    return groups


def _rooms(puzzle: Puzzle, kind: int, groups: list[Group]) -> list[int]:
    rooms = [puzzle.room_for(kind, group) for group in groups]
    if sum(rooms) + len(rooms) > MAX_LOADS:
        raise InputError(f"the boat can be loaded in more than {MAX_LOADS:,} ways, which is the limit")
    return rooms

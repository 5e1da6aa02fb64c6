"""Moves that also twist the items, as a sign or a count modulo 3 does, are permutations of *stickers*.

A sticker shows what some twist makes of the item in one place. A child's sticker shows a twist of a twist of the
parent's item, which is another sticker. So all that is known of permutations holds for these moves too.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from fewest.permutations.groups import orbits
from fewest.permutations.shapes import MOST_PLACES

Twist: TypeAlias = dict[Any, Any]  # what each item that can stand in some place becomes


class Turn(NamedTuple):
    """A move. For each place: where its item comes from, and what happens to that."""

    sources: bytes
    twists: list[Twist]


class Sticker(NamedTuple):
    """It also shows the items that always move with its own, as a corner's name does with that corner's twist."""

    place: int
    twist: Twist
    company: tuple[int, ...]

    def shown(self, items: Sequence[Any]) -> Any:
        own = self.twist.get(items[self.place], items[self.place])
        return (own, *[items[place] for place in self.company]) if self.company else own


def stickers_of(turns: Sequence[Turn]) -> tuple[list[Sticker], list[bytes]]:
    """With the sources of each turn among them. The untwisted come first. Raises `ValueError` if there are no such."""
    company = _company(turns)
    untwisted = {source: {item: item for item in twist} for source, twist in zip(*turns[0], strict=True)}
    stickers = [Sticker(place, untwisted[place], company[place]) for place in sorted(company)]
    numbers = {_identity(sticker): number for number, sticker in enumerate(stickers)}
    sources: list[list[int]] = [[] for _ in turns]
    for place, twist, _ in stickers:
        for turn, own_sources in zip(turns, sources, strict=True):
            source, both = turn.sources[place], {item: twist[after] for item, after in turn.twists[place].items()}
            before = Sticker(source, both, company[source])
            own_sources.append(numbers.setdefault(_identity(before), len(numbers)))
            stickers += [before] * (len(numbers) - len(stickers))
        if len(stickers) > MOST_PLACES:
            raise ValueError
    if any(len({*each}) < len(each) for each in sources):
        raise ValueError
    return stickers, [*map(bytes, sources)]


def items_under(stickers: Sequence[Sticker], shown: Iterable[Any]) -> list[Any]:
    found: dict[int, Any] = {}
    for (place, _, company), items in zip(stickers, shown, strict=True):
        if place not in found:
            found.update(zip((place, *company), items if company else [items], strict=True))
    return [found[place] for place in range(len(found))]


def is_twisting(twist: Twist) -> bool:
    return any(item != after for item, after in twist.items())


def _identity(sticker: Sticker) -> object:
    return sticker.place, frozenset(sticker.twist.items())


def _company(turns: Sequence[Turn]) -> dict[int, tuple[int, ...]]:
    """For each place that gets stickers, the untwisted places that follow it and so get none."""
    moves = [turn.sources for turn in turns]
    company: dict[int, tuple[int, ...]] = dict.fromkeys(range(len(moves[0])), ())
    twisted = {place for turn in turns for place, twist in enumerate(turn.twists) if is_twisting(twist)}
    all_orbits = orbits(moves, company)
    leading = [orbit for orbit in all_orbits if twisted.intersection(orbit)]
    for orbit in (each for each in all_orbits if each not in leading):
        pairings = (_followers(moves, other, first) for other in leading if len(other) == len(orbit) for first in orbit)
        for place, follower in next(filter(None, pairings), {}).items():
            company[place] += (follower,)
            del company[follower]
    return company


def _followers(moves: Sequence[bytes], orbit: list[int], first: int) -> dict[int, int] | None:
    """For each place of the orbit, the one that moves with it if `first` moves with the first."""
    followers = {orbit[0]: first}
    for place in orbit:
        for sources in moves:
            if followers.setdefault(sources[place], sources[followers[place]]) != sources[followers[place]]:
                return None
    return followers

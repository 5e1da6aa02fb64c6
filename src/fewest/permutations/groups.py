"""Permutation groups, by Schreier and Sims's chain of stabilisers in Knuth's form (1991). It uses no chance.

A permutation is 256 bytes, which say where each place's item goes. So `first.translate(second)` is their product.
"""

from collections.abc import Callable, Iterable, Sequence
from math import prod

IDENTITY = bytes(range(256))


def inverse(permutation: bytes) -> bytes:
    return bytes.maketrans(permutation, IDENTITY[: len(permutation)])


def orbits(generators: Sequence[bytes], places: Iterable[int]) -> list[list[int]]:
    """Each is in the order in which it is reached from its first place."""
    found, seen = [], set[int]()
    for first in places:
        if first not in seen:
            seen.add(first)
            found.append(orbit := [first])
            for place in orbit:
                fresh = [*dict.fromkeys(each[place] for each in generators if each[place] not in seen)]
                seen.update(fresh)
                orbit += fresh
    return found


class Level:
    """The subgroup that fixes the base places of all earlier levels."""

    def __init__(self, base: int) -> None:
        self.base = base
        self.generators: list[bytes] = []
        self.to = {base: IDENTITY}  # for each place to which it can take the base, a member that does
        self.back = {base: IDENTITY}  # their inverses


class Chain:
    """It has a level for each place of `base`, which must list every place that moves."""

    def __init__(self, generators: Iterable[bytes], base: Iterable[int], poll: Callable[[], object]) -> None:
        self.levels = [*map(Level, base)]
        pending = [(0, generator, True) for generator in generators]
        while pending:
            depth, member, is_generator = pending.pop()
            if not is_generator:
                pending += self._reach(depth, member)
            elif not self.has(member, depth):
                poll()
                level = self.levels[depth]
                level.generators.append(member)
                pending += [(depth, known.translate(member), False) for known in level.to.values()]

    def _reach(self, depth: int, member: bytes) -> list[tuple[int, bytes, bool]]:
        """Take in a member of one level, and give the work that follows from it."""
        level = self.levels[depth]
        place = member[level.base]
        if place in level.to:
            return [(depth + 1, member.translate(level.back[place]), True)]
        level.to[place], level.back[place] = member, inverse(member)
        return [(depth, member.translate(generator), False) for generator in level.generators]

    def has(self, permutation: bytes, depth: int = 0) -> bool:
        for level in self.levels[depth:]:
            if (place := permutation[level.base]) != level.base:
                if place not in level.back:
                    return False
                permutation = permutation.translate(level.back[place])
            elif permutation == IDENTITY:
                break
        return permutation == IDENTITY

    @property
    def order(self) -> int:
        return prod(len(level.to) for level in self.levels)

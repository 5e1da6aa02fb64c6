"""Finds the renamings of places, moves and colours that leave a puzzle and its goal as they are.

A state and its image under one of them are equally far from the goal, so a table needs only one of the two.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from fewest.permutations.groups import inverse, orbits

MOST_SYMMETRIES = 128  # a set of them is two words
MOST_STEPS = 100_000  # of the search for them; those that it has found by then form a group too

# The image of each *point*. The places come first, then the moves, and then the colours.
Renaming: TypeAlias = dict[int, int]


class Symmetry(NamedTuple):
    sources: bytes
    colours: bytes


def symmetries(moves: Sequence[bytes], goal: bytes) -> list[Symmetry]:
    """They act as a group on the states that can reach the goal. The moves must all cost the same."""
    finder, size = _Finder([*dict.fromkeys(moves)], goal), len(goal)
    group, generators = {tuple(finder.moves): {point: point for point in range(finder.colours.stop)}}, list[Renaming]()
    for generator in finder.generators():
        if larger := _closure(group, [*generators, generator], finder.moves):
            group, generators = larger, [*generators, generator]
    return [
        Symmetry(
            inverse(bytes(each[place] for place in range(size)))[:size],
            bytes(each[colour] - finder.colours.start for colour in finder.colours),
        )
        for each in group.values()
    ]


def telling_pairs(group: Sequence[Symmetry], moves: Sequence[bytes], goal: bytes, count: int) -> list[tuple[int, int]]:
    """Some places, each with a colour that few images of a state have there, but most likely one does.

    So each pair has many images. None is an image of another, or shares a part with it, or they would fail together.
    """
    place_orbits = orbits(moves, range(len(goal)))
    pairs = [
        (place, colour) for orbit in place_orbits for place in orbit[:count] for colour in {goal[at] for at in orbit}
    ]
    images = {pair: {(each.sources[pair[0]], each.colours.index(pair[1])) for each in group} for pair in pairs}
    found = list[tuple[int, int]]()
    for place, colour in sorted(pairs, key=lambda pair: -len(images[pair])):
        if all(place != other[0] and colour != other[1] and other not in images[place, colour] for other in found):
            found.append((place, colour))
    return found[:count]


def _closure(
    group: dict[tuple[int, ...], Renaming], generators: list[Renaming], moves: range
) -> dict[tuple[int, ...], Renaming] | None:
    """None if it is too large. Two that rename the moves alike do the same to whatever the moves make of the goal."""
    group, members = dict(group), [*group.values()]
    for member in members:
        for generator in generators:
            if (key := tuple(generator[member[move]] for move in moves)) not in group:
                group[key] = {point: generator.get(image, image) for point, image in member.items()}
                members.append(group[key])
        if len(group) > MOST_SYMMETRIES:
            return None
    return group


class _Finder:
    """Backtracking. It chooses the image of one point at a time, and follows what that forces."""

    def __init__(self, moves: list[bytes], goal: bytes) -> None:
        self.places, self.moves = range(len(goal)), range(len(goal), len(goal) + len(moves))
        self.colours = range(self.moves.stop, self.moves.stop + max(goal) + 1)
        self._sources = dict(zip(self.moves, moves, strict=True))
        self._colour_at = [self.colours[colour] for colour in goal]
        # A point and its image have the same marks.
        self._marks: list[object] = [sum(each[place] != place for each in moves) for place in self.places]
        self._marks += [
            sorted((self._marks[at], each[each[at]] == at) for at in self.places if each[at] != at) for each in moves
        ]
        self._steps = 0

    def generators(self) -> list[Renaming]:
        """For each choice on the way to the identity, from the last: those that first differ from it there."""
        way, found = [Renaming()], list[Renaming]()
        while (point := self._open_point(way[-1])) is not None:
            way.append(self._extended(way[-1], point, point) or {})
        for partial in reversed(way[:-1]):
            point = self._open_point(partial)
            assert point is not None
            for image in self._images(partial, point):
                if image not in _orbit(point, found) and (whole := self._completed(partial, point, image)):
                    found.append(whole)
        return found

    def _completed(self, partial: Renaming, point: int, image: int) -> Renaming | None:
        if self._steps > MOST_STEPS or not (longer := self._extended(partial, point, image)):
            return None
        if (following := self._open_point(longer)) is None:
            return longer
        completions = (self._completed(longer, following, each) for each in self._images(longer, following))
        return next(filter(None, completions), None)

    def _open_point(self, partial: Renaming) -> int | None:
        """A move that stirs the places which have an image is best, as a wrong choice for it shows at once."""
        places = [each for each in self.places if each in partial]
        moves = [each for each in self.moves if each not in partial]
        stirring = (move for move in moves if any(self._sources[move][place] != place for place in places))
        return next(stirring, next((point for point in range(self.moves.stop) if point not in partial), None))

    def _images(self, partial: Renaming, point: int) -> Iterator[int]:
        taken = {*partial.values()}
        return (each for each, marks in enumerate(self._marks) if marks == self._marks[point] and each not in taken)

    def _extended(self, partial: Renaming, point: int, image: int) -> Renaming | None:
        longer, taken, forced = dict(partial), {*partial.values()}, [(point, image)]
        for point, image in forced:
            self._steps += 1
            if longer.get(point) == image:
                continue
            if point in longer or image in taken:
                return None
            longer[point] = image
            taken.add(image)
            pairs = []
            if point in self.places:
                forced.append((self._colour_at[point], self._colour_at[image]))
                pairs = [(move, point) for move in self.moves if move in longer]
            elif point in self.moves:
                pairs = [(point, place) for place in self.places if place in longer]
            forced += [(self._sources[move][at], self._sources[longer[move]][longer[at]]) for move, at in pairs]
        return longer


def _orbit(point: int, generators: list[Renaming]) -> list[int]:
    orbit = [point]
    for member in orbit:
        orbit += {each[member] for each in generators}.difference(orbit)
    return orbit

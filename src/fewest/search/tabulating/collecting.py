"""Holds a large table while it is built, in a byte for each item of a pattern, and then packs it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import chain, count
from typing import Any, TypeAlias

from fewest.permutations.shapes import MOST_PLACES, Shape, shapes_of
from fewest.problem import Cost
from fewest.search.tabulating.numbering import Diagram, edges_of
from fewest.search.tabulating.packed import FARTHEST, FEWEST_PATTERNS, Packed

MOST_EDGES_A_PATTERN = 8  # then a dict takes little more
PLAIN_ITEMS = {int, str, bool, type(None)}  # JSON keeps these as they are

Distances: TypeAlias = dict[Hashable, Cost] | Packed


class Collector:
    """A dict while the table is small, and whenever its patterns do not fit rows."""

    def __init__(self) -> None:
        self._distances: dict[Hashable, Cost] = {}
        self._rows: Rows | None = None
        self._has_tried_rows = False
        self.farthest: Cost = 0

    def __len__(self) -> int:
        return len(self._distances if self._rows is None else self._rows)

    def add(self, patterns: list[Hashable], distances: list[Cost]) -> None:
        if not patterns:
            return
        self.farthest = max([self.farthest, *distances])
        if self._rows and self._rows.add(patterns, distances):
            return
        self._unpack()
        self._distances.update(zip(patterns, distances, strict=True))
        if len(self._distances) >= FEWEST_PATTERNS and not self._has_tried_rows:
            self._has_tried_rows, known = True, ([*self._distances], [*self._distances.values()])
            if rows := next((each for each in map(Rows, shapes_to_pack(patterns[0])) if each.add(*known)), None):
                self._rows, self._distances = rows, {}

    def finish(self) -> Distances:
        if self._rows and (packed := self._rows.packed()):
            return packed
        self._unpack()
        return self._distances

    def _unpack(self) -> None:
        if self._rows:
            self._distances, self._rows = dict(self._rows.distances()), None


class Rows:
    def __init__(self, shape: Shape) -> None:
        self._shape, self._digits = shape, defaultdict[Any, int](count().__next__)
        self._columns, self._entries = [bytearray() for _ in range(shape.size)], bytearray()

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, patterns: list[Any], distances: list[Cost]) -> bool:
        """All of them; or none, if some have another shape, or too many items or steps for a byte."""
        columns = self._shape.columns(patterns)
        if (
            not columns
            or not {*map(type, chain(*columns))} <= PLAIN_ITEMS
            or not {*distances} <= {*range(FARTHEST + 1)}
        ):
            return False
        digits = [[*map(self._digits.__getitem__, column)] for column in columns]
        if len(self._digits) > 256:
            return False
        for column, more in zip(self._columns, digits, strict=True):
            column.extend(more)
        self._entries.extend(int(distance) + 1 for distance in distances)
        return True

    def distances(self) -> Iterator[tuple[Hashable, Cost]]:
        items = map([*self._digits].__getitem__, chain.from_iterable(zip(*self._columns, strict=True)))
        return ((self._shape.state(items), entry - 1) for entry in self._entries)

    def packed(self) -> Packed | None:
        """None if the patterns have too little of a rule to them."""
        import numpy as np

        columns = [np.frombuffer(column, np.uint8) for column in self._columns]
        order, alphabet = np.lexsort(columns[::-1]), [*self._digits]
        edges = edges_of([column[order] for column in columns], len(alphabet), MOST_EDGES_A_PATTERN * len(self))
        if edges is None:
            return None
        entries = np.frombuffer(self._entries, np.uint8)[order].tobytes()
        return Packed(self._shape, Diagram(alphabet, edges, len(self)), entries, count=len(self))


def shapes_to_pack(pattern: Hashable) -> list[Shape]:
    """Those that `flat` can follow: opened down to the letters if all lie as deep, or else only the tuples."""
    shapes = [shape for shape in [*shapes_of(pattern)][-1:] if shape.depth] + [_tuples_of(pattern)]
    return [shape for shape in shapes if shape.kind and shape.size <= MOST_PLACES]


def _tuples_of(pattern: Any) -> Shape:
    return Shape(tuple, tuple(map(_tuples_of, pattern))) if type(pattern) is tuple else Shape()

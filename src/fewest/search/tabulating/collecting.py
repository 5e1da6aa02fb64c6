"""Holds a large table while it is built, in a byte for each item of a pattern, and then packs it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import count
from typing import Any, TypeAlias

from fewest.permutations.shapes import Shape, shapes_of
from fewest.problem import Cost
from fewest.search.tabulating.numbering import NUMBERINGS
from fewest.search.tabulating.packed import FARTHEST, FEWEST_PATTERNS, Packed

MOST_RANKS_A_PATTERN = 32  # then a dict takes little more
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
        self.farthest = max([self.farthest, *distances])
        if self._rows and self._rows.add(patterns, distances):
            return
        self._unpack()
        self._distances.update(zip(patterns, distances, strict=True))
        if len(self._distances) >= FEWEST_PATTERNS and not self._has_tried_rows:
            self._has_tried_rows, rows = True, Rows(patterns[0])
            if rows.add([*self._distances], [*self._distances.values()]):
                self._rows, self._distances = rows, {}

    def finish(self) -> tuple[Distances, dict[str, Any]]:
        if self._rows and (packed := self._rows.packed()):
            return packed
        self._unpack()
        return self._distances, {}

    def _unpack(self) -> None:
        if self._rows:
            self._distances, self._rows = dict(self._rows.distances()), None


class Rows:
    def __init__(self, first: Hashable) -> None:
        self.shape = shape_of(first)
        self._colours = defaultdict[Any, int](count().__next__)
        self._rows, self._entries = bytearray(), bytearray()

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, patterns: list[Any], distances: list[Cost]) -> bool:
        """All of them; or none, if some have another shape, or too many items or steps for a byte."""
        items = self.shape.all_items(patterns)
        if items is None or not {*map(type, items)} <= PLAIN_ITEMS or not {*distances} <= {*range(FARTHEST + 1)}:
            return False
        colours = [*map(self._colours.__getitem__, items)]
        if len(self._colours) > 256:
            return False
        self._rows.extend(colours)
        self._entries.extend(int(distance) + 1 for distance in distances)
        return True

    def distances(self) -> Iterator[tuple[Hashable, Cost]]:
        items = map([*self._colours].__getitem__, self._rows)
        return ((self.shape.state(items), entry - 1) for entry in self._entries)

    def packed(self) -> tuple[Packed, dict[str, Any]] | None:
        """With the notes from which `restored` makes it again. None if no numbering is dense enough."""
        import numpy as np

        rows = np.frombuffer(self._rows, np.uint8).reshape(len(self), -1)
        name, arguments, digits = min(self._numberings(rows), key=lambda each: NUMBERINGS[each[0]](*each[1]).size)
        notes = {"numbering": name, "arguments": arguments, "count": len(self)}
        if (numbering := NUMBERINGS[name](*arguments)).size > MOST_RANKS_A_PATTERN * len(self):
            return None
        entries = bytearray(numbering.size)
        ranks = numbering.combined([np.zeros(len(self), np.int64) + digits[0], *digits[1:]])
        np.frombuffer(entries, np.uint8)[ranks] = self._entries
        return restored(self.shape, entries, notes), notes

    def _numberings(self, rows: Any) -> Iterator[tuple[str, list[Any], Any]]:
        """Those that fit, each with its arguments and the digits of all the rows."""
        import numpy as np

        items, width = [*self._colours], rows.shape[1]
        met = [np.bincount(column) > 0 for column in rows.T]
        alphabets = [[items[colour] for colour in np.flatnonzero(each)] for each in met]
        yield (
            "ByPlace",
            [alphabets],
            [(np.cumsum(each) - 1).astype(np.uint8)[column] for each, column in zip(met, rows.T, strict=True)],
        )
        ordered = np.sort(rows, axis=1)
        if (ordered[:, 1:] != ordered[:, :-1]).all():
            yield "Distinct", [items, width], rows.T
        counts = np.bincount(ordered[0])
        tracked = [colour for colour in np.flatnonzero(counts) if colour != counts.argmax()]
        if (ordered == ordered[0]).all() and (counts[tracked] == 1).all():
            places = [(rows == colour).argmax(axis=1).astype(np.uint8) for colour in tracked]
            yield "ByItem", [[items[colour] for colour in tracked], items[counts.argmax()], width], places


def shape_of(pattern: Hashable) -> Shape:
    """Its tuples are opened, and its strings too unless they are the items of a tuple."""
    shapes = (shape for shape in shapes_of(pattern) if shape.depth)
    return next((each for each in shapes if tuple not in map(type, each.items(pattern) or ())), Shape())


def restored(shape: Shape, entries: bytearray, notes: dict[str, Any]) -> Packed:
    return Packed(shape, NUMBERINGS[notes["numbering"]](*notes["arguments"]), entries, count=notes["count"])

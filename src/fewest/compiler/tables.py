"""Lays constant Python data out in memory, in the same form as the data that compiled code makes."""

from collections.abc import Callable, Hashable, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fewest.compiler.kinds import family, family_of_object, kind_of_objects
from fewest.compiler.records import items_of
from fewest.compiler.refusal import NeedsWiderInts, Unsupported
from fewest.compiler.values import Fixed, Float, Int, Range, Span, Union, Value, leaves

T = TypeVar("T")
Cells = NDArray[np.int64]  # [object, leaf, word]


class Tables:
    """Owns the memory that one function's machine code points into. Each leaf takes one cell, as wide as an integer."""

    def __init__(self, int_bits: int) -> None:
        self._words = int_bits // 64
        self._derived: dict[Hashable, tuple[Any, Any]] = {}
        self._arrays: list[NDArray[Any]] = []

    def derived(self, obj: Any, what: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, done once for each object however often the function is translated."""
        key = id(obj), what
        if key not in self._derived:
            self._derived[key] = obj, compute()
        return self._derived[key][1]

    def item_kind(self, container: Any) -> Value:
        return self.derived(container, "kind", lambda: kind_of_objects(items_of(container)))

    def address_of_items(self, container: Any, kind: Value) -> int:
        return self.derived(container, kind, lambda: self.keep(self._cells(items_of(container), kind)))

    def keep(self, array: NDArray[Any]) -> int:
        self._arrays.append(np.ascontiguousarray(array))
        return self._arrays[-1].ctypes.data

    def _cells(self, objects: Sequence[Any], kind: Value) -> Cells:
        match kind:
            case _ if not len(objects):
                return self._blank(0, kind)
            case Int():
                return self._integers(objects)
            case Float():
                floats = np.array(objects, np.float64)
                if np.isnan(floats).any():
                    raise Unsupported("a constant is NaN", "use None or math.inf")
                return self._words_to_cells(floats.view(np.int64))
            case Range():
                return self._cells([(obj.start, obj.stop, obj.step) for obj in objects], Fixed(tuple, (Int(),) * 3))
            case Fixed() if kind.items:
                columns = zip(*map(items_of, objects), strict=True)
                return np.hstack([*map(self._cells, columns, kind.items)])
            case Span():
                return self._spans(objects, kind)
            case Union():
                return self._unions(objects, kind)
        return self._blank(len(objects), kind)

    def _spans(self, objects: Sequence[Any], kind: Span) -> Cells:
        rows = objects if kind.cls is str else [*map(items_of, objects)]
        if kind.cls is str:
            items = self._words_to_cells(np.frombuffer("".join(rows).encode("utf-32-le", "surrogatepass"), "<u4"))
        else:
            items = self._cells([*chain.from_iterable(rows)], kind.item)
        lengths = np.array([*map(len, rows)], np.int64)
        starts = self.keep(items) + (np.cumsum(lengths) - lengths) * (items.shape[1] * self._words * 8)
        return np.hstack([self._words_to_cells(starts), self._words_to_cells(lengths)])

    def _unions(self, objects: Sequence[Any], kind: Union) -> Cells:
        numbers = {family(option): number for number, option in enumerate(kind.options)}
        tags = np.array([numbers[family_of_object(obj)] for obj in objects], np.int64)
        parts = [self._words_to_cells(tags)]
        for number, option in enumerate(kind.options):
            rows = np.flatnonzero(tags == number)
            parts.append(self._blank(len(objects), option))
            parts[-1][rows] = self._cells([objects[row] for row in rows.tolist()], option)
        return np.hstack(parts)

    def _integers(self, objects: Sequence[Any]) -> Cells:
        try:
            if self._words == 1:
                return self._words_to_cells(np.array([*map(int, objects)], np.int64))
            data = b"".join(int(obj).to_bytes(8 * self._words, "little", signed=True) for obj in objects)
        except OverflowError:
            raise NeedsWiderInts from None
        return np.frombuffer(data, np.int64).reshape(len(objects), 1, self._words)

    def _words_to_cells(self, words: NDArray[Any]) -> Cells:
        cells = np.zeros((len(words), 1, self._words), np.int64)
        cells[:, 0, 0] = words
        return cells

    def _blank(self, count: int, kind: Value) -> Cells:
        return np.zeros((count, len([*leaves(kind)]), self._words), np.int64)

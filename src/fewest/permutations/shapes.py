"""How a state holds its items: in tuples and strings, nested in any way. Its places are numbered in reading order."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from fewest.problem import State

MOST_PLACES = 255  # so that a place, or the colour of an item, is a byte
MOST_MOVES = 255


class Shape(NamedTuple):
    kind: type | None = None  # tuple, str, or None for one item
    parts: tuple["Shape", ...] = ()

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts) if self.kind else 1

    @property
    def depth(self) -> int:
        """Of its items, if that is the same for all. Otherwise 0."""
        depths = {part.depth if part.kind else -1 for part in self.parts}
        if len(depths) != 1 or 0 in depths:
            return 0
        return max(0, *depths) + 1

    def columns(self, states: Sequence[State]) -> list[Sequence[Any]] | None:
        """The items of many states, by place. None if one has another shape."""
        if not self.kind:
            return [states]
        if {*map(type, states)} != {self.kind} or {*map(len, states)} != {len(self.parts)}:
            return None
        parts: list[Any] = [*map(Shape.columns, self.parts, zip(*states, strict=True))]
        return None if None in parts else [*chain.from_iterable(parts)]

    def items(self, state: State) -> list[Any] | None:
        """None if the state has another shape."""
        if not self.kind:
            return [state]
        is_of_kind = type(state) is self.kind
        if not is_of_kind or len(state) != len(self.parts):
            return None
        parts: list[Any] = [*map(Shape.items, self.parts, state)]
        return None if None in parts else [*chain.from_iterable(parts)]

    def state(self, items: Iterator[Any], text: Callable[[tuple[Any, ...]], Any] = "".join) -> State:
        if not self.kind:
            return next(items)
        parts = tuple([part.state(items, text) for part in self.parts])
        return text(parts) if self.kind is str else parts


def shapes_of(state: State) -> Iterator[Shape]:
    """Opened one level deeper each time, since a string or a tuple may be an item or a row of them."""
    last, depth = Shape(), 1
    while (shape := _opened(state, depth)) != last and shape.size <= MOST_PLACES:
        yield shape
        last, depth = shape, depth + 1


def _opened(value: Any, depth: int) -> Shape:
    if not depth or type(value) not in (tuple, str) or len(value) > MOST_PLACES:
        return Shape()
    if type(value) is str:
        return Shape(str, (Shape(),) * len(value))
    return Shape(tuple, tuple(_opened(part, depth - 1) for part in value))

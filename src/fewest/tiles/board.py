"""A board and its shape."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple, Self, TypeAlias

from fewest.errors import InputError
from fewest.messages import Message

MAX_SIDE = 100
ANY = -2  # in a goal, a cell on which any tile or the blank may end; it is written "?"

Tiles: TypeAlias = tuple[int, ...]  # row by row; 0 is the blank


class Shape(NamedTuple):
    rows: int
    cols: int

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def upright(self) -> Shape:
        """Turned so that it is no wider than it is tall."""
        return Shape(max(self), min(self))

    def checked(self) -> Self:
        if min(self) < 1:
            raise InputError(
                Message("board-empty", "a board needs at least one row and one column, not {shape}", shape=self)
            )
        if max(self) > MAX_SIDE:
            raise InputError(too_large(self))
        return self


class Board(tuple[int, ...]):
    """A flat tuple of checked tiles that remembers its shape, so that a 2x8 board is never taken for a 4x4."""

    __slots__ = ()
    shape: Shape
    alphabet = ""  # the name of each tile, where they were written as letters
    written_blank = 0  # the number that stood for the blank, such as -1
    goal: Board | None = None  # the one that was written beside it

    def __new__(cls, tiles: Iterable[int], shape: Shape, alphabet: str = "") -> Board:
        return board_maker(shape, alphabet)(tiles)

    def __reduce__(self) -> tuple[Any, ...]:
        return _noted, (tuple(self), self.shape, self.alphabet, self.written_blank, self.goal)

    def __str__(self) -> str:
        """One line that reads back as the same board."""
        rows, cols = self.shape
        names = [str(tile_name(tile, self.alphabet)) for tile in self]
        text = "/".join(" ".join(names[cell : cell + cols]) for cell in range(0, len(self), cols))
        return text if min(rows, cols) > 1 else f"{self.shape}: {text}"

    def noting(self, *, written_blank: int = 0, goal: Board | None = None) -> Board:
        return _noted(self, self.shape, self.alphabet, written_blank or self.written_blank, goal or self.goal)


class _NotedBoard(Board):
    """Only a board with something of its own to note pays for a `__dict__`."""


def _noted(tiles: Tiles, shape: Shape, alphabet: str, written_blank: int, goal: Board | None) -> Board:
    if not (written_blank or goal):
        return Board(tiles, shape, alphabet)
    board = tuple.__new__(_NotedBoard, tiles)
    vars(board).update(shape=shape, alphabet=alphabet, written_blank=written_blank, goal=goal)
    return board


@cache
def board_maker(shape: Shape, alphabet: str = "") -> Callable[[Iterable[int]], Board]:
    """Each shape has a class of its own, so that a board costs no more to make or keep than a tuple."""
    return partial(tuple.__new__, type("Board", (Board,), {"__slots__": (), "shape": shape, "alphabet": alphabet}))


def tile_name(tile: int, alphabet: str = "") -> int | str:
    """The tile as its user wrote it."""
    if tile == ANY:
        return "?"
    return alphabet[tile] if 0 <= tile < len(alphabet) and not alphabet[tile].isdigit() else tile


def is_complete(tiles: Sequence[int]) -> bool:
    """Whether these are the blank and the tiles from 1 up, each once."""
    return len(tiles) <= MAX_SIDE**2 and set(tiles) == full_set(len(tiles))


@lru_cache(maxsize=64)
def full_set(cells: int) -> frozenset[int]:
    return frozenset(range(cells))


def too_large(size: object) -> Message:
    return Message(
        "board-too-large", "a {size} board is larger than the limit of {side}x{side}", size=size, side=MAX_SIDE
    )

"""A board, and the checks that make one from numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from math import isqrt
from typing import NamedTuple, Self, TypeAlias

from fewest.errors import InputError

MAX_SIDE = 100
TILES_NAMED = 5  # in one message

Tiles: TypeAlias = tuple[int, ...]  # row by row; 0 is the blank


class Shape(NamedTuple):
    rows: int
    cols: int

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    def checked(self) -> Self:
        if min(self) < 1:
            raise InputError(f"a board needs at least one row and one column, not {self}")
        if max(self) > MAX_SIDE:
            raise InputError(f"a {self} board is larger than the limit of {MAX_SIDE}x{MAX_SIDE}")
        return self


class Board(tuple[int, ...]):
    """A flat tuple of checked tiles that remembers its shape, so that a 2x8 board is never taken for a 4x4."""

    __slots__ = ()
    shape: Shape

    def __new__(cls, tiles: Iterable[int], shape: Shape) -> Board:
        return board_maker(shape)(tiles)

    def __reduce__(self) -> tuple[type[Board], tuple[Tiles, Shape]]:
        return Board, (tuple(self), self.shape)

    def __str__(self) -> str:
        """One line that reads back as the same board."""
        rows, cols = self.shape
        text = "/".join(" ".join(map(str, self[cell : cell + cols])) for cell in range(0, len(self), cols))
        return text if min(rows, cols) > 1 else f"{self.shape}: {text}"


@cache
def board_maker(shape: Shape) -> Callable[[Iterable[int]], Board]:
    """Each shape has a class of its own, so that a board costs no more to make or keep than a tuple."""
    return partial(tuple.__new__, type("Board", (Board,), {"__slots__": (), "shape": shape}))


def board_of_list(tiles: Sequence[int], shape: Shape | None = None, line: int | None = None) -> Board:
    """Check a flat list of tiles. It takes `shape` if it fits, and is otherwise a square."""
    count = len(tiles)
    if shape is None or shape.cells != count:
        shape = _square(count)
    if shape is None:
        raise error_at(line, _why_shapeless(tiles))
    return _checked(tiles, shape, [line] * shape.rows)


def board_of_rows(rows: Sequence[Sequence[int]], lines: Sequence[int | None] | None = None) -> Board:
    """Check rows of tiles, which were written on `lines`."""
    lines = lines or [None] * len(rows)
    tiles = [tile for row in rows for tile in row]
    widths = list(map(len, rows))
    if len(set(widths)) > 1:
        # The width that most rows have is the intended one; between two, the one that the largest tile calls for.
        usual = max(set(widths), key=lambda width: (widths.count(width), width * len(rows) == max(tiles) + 1, width))
        odd = next(row for row, width in enumerate(widths) if width != usual)
        found = f"row {odd + 1} has {_count(widths[odd])}, but row {widths.index(usual) + 1} has {usual}"
        raise error_at(lines[odd], found + ("" if 0 in tiles else "; write the blank as 0"))
    return _checked(tiles, Shape(len(rows), widths[0]), lines)


def is_complete(tiles: Sequence[int]) -> bool:
    """Whether these are the tiles of a whole board, each once."""
    return len(tiles) <= MAX_SIDE**2 and set(tiles) == _full_set(len(tiles))


def error_at(line: int | None, message: object) -> InputError:
    return InputError(f"line {line}: {message}" if line else str(message))


def _checked(tiles: Sequence[int], shape: Shape, lines: Sequence[int | None]) -> Board:
    try:
        shape.checked()
    except InputError as error:
        raise error_at(lines[0] if lines else None, error) from None
    if not is_complete(tiles):
        cell, fault = _first_fault(tiles, f"a {shape} board")
        raise error_at(lines[cell // shape.cols], fault)
    return Board(tiles, shape)


def _first_fault(tiles: Sequence[int], board: str) -> tuple[int, str]:
    """The first cell whose tile is repeated or out of range, and what to tell the user."""
    unseen = set(range(len(tiles)))
    cell = 0
    while tiles[cell] in unseen:
        unseen.remove(tiles[cell])
        cell += 1
    tile = tiles[cell]
    if 0 <= tile < len(tiles):
        times = Counter(tiles)[tile]
        fault = f"{_name(tile)} appears {'twice' if times == 2 else f'{times} times'}"
    else:
        number = f"tile {tile}" if abs(tile) < 10**18 else "so large a tile"
        fault = f"{number} does not belong on {board}, whose tiles go up to {len(tiles) - 1}"
    return cell, f"{fault}, and {_missing(unseen.difference(tiles))}"


def _why_shapeless(tiles: Sequence[int]) -> str:
    count = len(tiles)
    if count > MAX_SIDE**2:
        return f"a board of {count:,} tiles is larger than the limit of {MAX_SIDE}x{MAX_SIDE}"
    found = f"{_count(count)} cannot make a square board"
    nearest = round(count**0.5) ** 2
    if count < nearest and len(set(tiles)) == count and not is_complete(tiles) and set(tiles) < _full_set(nearest):
        return f"{found}: {_missing(_full_set(nearest).difference(tiles))}"
    if not is_complete(tiles):
        return f"{found}; also, {_first_fault(tiles, 'this board')[1]}"
    advice = "for another shape put / between the rows, or the size first, as in '2x3: 1 2 3 4 5 0'"
    return f"{found}: {f'tile {count} is missing, or ' if count + 1 == nearest else ''}{advice}"


def _missing(tiles: Iterable[int]) -> str:
    names = ["the blank (0)" if tile == 0 else _name(tile) for tile in sorted(tiles)]
    more = f" and {len(names) - TILES_NAMED:,} more" if len(names) > TILES_NAMED else ""
    return f"{', '.join(names[:TILES_NAMED])}{more} {'is' if len(names) == 1 else 'are'} missing"


def _name(tile: int) -> str:
    return f"tile {tile}" if tile else "the blank"


def _count(tiles: int) -> str:
    return f"{tiles} tile{'' if tiles == 1 else 's'}"


@lru_cache(maxsize=64)
def _square(cells: int) -> Shape | None:
    side = isqrt(cells)
    return Shape(side, side) if side * side == cells else None


@lru_cache(maxsize=64)
def _full_set(cells: int) -> frozenset[int]:
    return frozenset(range(cells))

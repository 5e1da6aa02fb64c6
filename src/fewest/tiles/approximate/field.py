"""A board of any size as the kernels of this package see it.

It lies inside a wall of locked cells, so that no step needs a bounds check. A tile goes by the number of its home
cell. Rows are twice as long as they need be, so that `cell - tile` alone tells how far from home a tile is, and where.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fewest.tiles.compiling import SHORTENING
from fewest.tiles.puzzle import Puzzle

Array: TypeAlias = np.ndarray[Any, Any]
unsigned: Any = np.uint64  # an unsigned index skips Numba's test for a negative one
signed: Any = np.int64
as_cell: Any = np.uint16
BLANK = 0  # a cell of the wall, so no tile's home


class Field(NamedTuple):
    rows: int
    cols: int
    stride: int  # from a cell to the one below
    steps: Array  # to the four neighbours, opposite ones in pairs
    row_of: Array
    col_of: Array
    tiles: Array
    where: Array  # the cell of each tile
    locked: Array
    path: Array  # the cells that the blank has been in
    moves_made: Array  # one number: the blank is in `path[moves_made[0]]`


def field_of(puzzle: Puzzle, max_moves: int) -> Field:
    rows, cols = puzzle.shape
    stride = 2 * cols + 1
    row_of, col_of = np.divmod(np.arange((rows + 2) * stride, dtype=np.int16), stride)
    is_inside = (row_of >= 1) & (row_of <= rows) & (col_of >= 1) & (col_of <= cols)
    cells = np.flatnonzero(is_inside)
    homes = cells[np.argsort(puzzle.goal)]
    homes[0] = BLANK
    tiles = np.zeros_like(row_of)
    tiles[cells] = homes[list(puzzle.start)]
    where = np.zeros_like(tiles)
    where[tiles[cells]] = cells
    path = np.empty(max_moves + 1, np.int16)
    path[0] = cells[puzzle.start.index(0)]
    steps = np.array([stride, -stride, 1, -1])
    return Field(rows, cols, stride, steps, row_of, col_of, tiles, where, ~is_inside, path, np.zeros(1, np.int64))


def inner_cells(field: Field) -> Array:
    """Those of the board itself, by row and column."""
    return np.arange(len(field.tiles)).reshape(-1, field.stride)[1:-1, 1 : field.cols + 1]


def blank_point(field: Field) -> tuple[int, int]:
    """Its row and column on the board itself."""
    return divmod(int(field.path[field.moves_made[0]]) - field.stride - 1, field.stride)


def manhattan(field: Field) -> int:
    cells = np.flatnonzero(field.tiles)
    return sum(int(np.abs(line[cells] - line[field.tiles[cells]]).sum()) for line in (field.row_of, field.col_of))


def solution_of(field: Field) -> list[int]:
    """The blank's path in the puzzle's own cell numbers."""
    drop_backtracks(field.path, field.moves_made)
    numbers = (field.row_of - 1) * field.cols + field.col_of - 1
    return numbers.astype(object)[field.path[1 : field.moves_made[0] + 1]].tolist()  # equal numbers share one object


@SHORTENING.kernel
def drop_backtracks(path: Array, moves_made: Array) -> None:
    kept = 0
    for move in range(1, moves_made[0] + 1):
        if kept > 0 and path[kept - 1] == path[move]:
            kept -= 1
        else:
            kept += 1
            path[kept] = path[move]
    moves_made[0] = kept


def blank_of(field: Field) -> int:
    return as_cell(field.path[unsigned(field.moves_made[0])])


def slide(field: Field, cell: int) -> None:
    """Move the blank to a neighbouring cell."""
    _shift(field, unsigned(cell), blank_of(field))
    field.moves_made[0] += 1
    field.path[unsigned(field.moves_made[0])] = cell


def undo(field: Field) -> None:
    cell = blank_of(field)
    field.moves_made[0] -= 1
    _shift(field, blank_of(field), cell)


def _shift(field: Field, cell: int, blank: int) -> None:
    tile = field.tiles[cell]
    field.tiles[blank], field.tiles[cell], field.where[unsigned(tile)] = tile, BLANK, blank


def opposite(direction: int) -> int:
    return direction ^ 1


def distance(field: Field, one: int, other: int) -> int:
    return abs(field.row_of[one] - field.row_of[other]) + abs(field.col_of[one] - field.col_of[other])


def lanes_crossed(field: Field, cell: int, blank: int) -> tuple[Array, Array, int, int]:
    """A sideways move crosses columns, and any other rows: each cell's lane and place in it, a step along, a length."""
    if field.row_of[cell] == field.row_of[blank]:
        return field.col_of, field.row_of, field.stride, field.rows
    return field.row_of, field.col_of, 1, field.cols

"""The textbook estimates of the moves still needed. None counts the blank, and none ever overestimates.

Each is plain Python over a flat tuple, which the native engine compiles as it stands.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from fewest.errors import InputError
from fewest.tiles.board import Shape, Tiles

Estimate: TypeAlias = Callable[[Tiles], int]


def hamming_to(shape: Shape, goal: Tiles) -> Estimate:
    """The tiles that are out of place."""
    cells = shape.cells

    def hamming(board: Tiles) -> int:
        misplaced = 0
        for cell in range(cells):
            if board[cell] != 0 and board[cell] != goal[cell]:
                misplaced += 1
        return misplaced

    return hamming


def manhattan_to(shape: Shape, goal: Tiles) -> Estimate:
    """The rows and columns between each tile and its home."""
    cells = shape.cells
    row_of, col_of = coordinates(shape, tuple(range(cells)))
    home_row, home_col = coordinates(shape, goal)

    def manhattan(board: Tiles) -> int:
        distance = 0
        for cell in range(cells):
            tile = board[cell]
            if tile != 0:
                distance += abs(row_of[cell] - home_row[tile]) + abs(col_of[cell] - home_col[tile])
        return distance

    return manhattan


def linear_conflict_to(shape: Shape, goal: Tiles) -> Estimate:
    """Manhattan distance, and two moves for each tile that must leave its home row or column to let others by."""
    rows, cols = shape
    home_row, home_col = coordinates(shape, goal)
    manhattan = manhattan_to(shape, goal)

    def linear_conflict(board: Tiles) -> int:
        leavers = 0
        for row in range(rows):
            leavers += must_leave(board, row * cols, 1, cols, row, home_row, home_col)
        for col in range(cols):
            leavers += must_leave(board, col, cols, rows, col, home_col, home_row)
        return manhattan(board) + 2 * leavers

    return linear_conflict


def must_leave(board: Tiles, first: int, step: int, length: int, line: int, home_line: Tiles, place: Tiles) -> int:
    """Of the tiles whose home is this line, those outside a longest run that is already in order.

    Counting reversed pairs instead would overestimate, as one tile that leaves can settle several.
    """
    ends = [0] * length  # ends[k] is the least place at which an ordered run of k + 1 tiles can end
    at_home = longest = 0
    for cell in range(first, first + step * length, step):
        tile = board[cell]
        if tile != 0 and home_line[tile] == line:
            at_home += 1
            run = longest
            while run > 0 and ends[run - 1] > place[tile]:
                run -= 1
            ends[run] = place[tile]
            if run == longest:
                longest += 1
    return at_home - longest


def coordinates(shape: Shape, board: Tiles) -> tuple[Tiles, Tiles]:
    """The row and the column of each tile."""
    cells = sorted(range(shape.cells), key=board.__getitem__)
    return tuple(cell // shape.cols for cell in cells), tuple(cell % shape.cols for cell in cells)


HEURISTICS = {"hamming": hamming_to, "manhattan": manhattan_to, "linear-conflict": linear_conflict_to}


@lru_cache(maxsize=32)  # the same function for each board of a batch, so that it is compiled once
def named_heuristic(name: str, shape: Shape, goal: Tiles) -> Estimate:
    if name not in HEURISTICS:
        raise InputError(f"the heuristic must be one of {', '.join(HEURISTICS)} here, not {name!r}")
    return HEURISTICS[name](shape, goal)

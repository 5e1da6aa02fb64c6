"""The textbook estimates of the moves still needed. None counts the blank, and none ever overestimates.

Each is plain Python over a flat tuple, which the native engine compiles as it stands.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, TypeAlias

from fewest.errors import InputError
from fewest.messages import Message
from fewest.tiles.board import Shape, Tiles

Estimate: TypeAlias = Callable[[Tiles], int]
Homes: TypeAlias = list[list[int]]  # by tile, the cells on one of which it must end; none if it may end elsewhere

NO_LINE = -1


def hamming_to(shape: Shape, goal: Tiles, homes: Homes) -> Estimate:
    """The tiles that are out of place."""
    cells = shape.cells

    def hamming(board: Tiles) -> int:
        misplaced = 0
        for cell in range(cells):
            if goal[cell] > 0 and board[cell] != goal[cell]:
                misplaced += 1
        return misplaced

    return hamming


def manhattan_to(shape: Shape, goal: Tiles, homes: Homes) -> Estimate:
    """The rows and columns between each tile and its home, or the nearest of its homes."""
    cells, cols = shape.cells, shape.cols
    row_of, col_of = coordinates(shape, tuple(range(cells)))
    gaps = cache(lambda lines, count: tuple(min((abs(at - to) for to in lines), default=0) for at in range(count)))
    rows_away = tuple(gaps(frozenset(cell // cols for cell in home), shape.rows) for home in homes)
    cols_away = tuple(gaps(frozenset(cell % cols for cell in home), cols) for home in homes)

    def manhattan(board: Tiles) -> int:
        distance = 0
        for cell in range(cells):
            tile = board[cell]
            distance += rows_away[tile][row_of[cell]] + cols_away[tile][col_of[cell]]
        return distance

    return manhattan


def linear_conflict_to(shape: Shape, goal: Tiles, homes: Homes) -> Estimate:
    """Manhattan distance, and two moves for each tile that must leave its home row or column to let others by."""
    rows, cols = shape
    home_row = tuple(home[0] // cols if len(home) == 1 else NO_LINE for home in homes)
    home_col = tuple(home[0] % cols if len(home) == 1 else NO_LINE for home in homes)
    manhattan = manhattan_to(shape, goal, homes)

    def linear_conflict(board: Tiles) -> int:
        leavers = 0
        for row in range(rows):
            leavers += must_leave(board, row * cols, 1, cols, row, home_row, home_col)
        for col in range(cols):
            leavers += must_leave(board, col, cols, rows, col, home_col, home_row)
        return manhattan(board) + 2 * leavers

    return linear_conflict


def must_leave(board: Tiles, first: int, step: int, length: int, line: int, home_line: Tiles, place: Tiles) -> int:
    return count_leavers(board, first, step, length, line, home_line, place, [0] * length)


def count_leavers(
    board: Any, first: int, step: int, length: int, line: int, home_line: Any, place: Any, ends: Any
) -> int:
    """Of the tiles whose home is this line, those outside a longest run that is already in order.

    Counting reversed pairs instead would overestimate, as one tile that leaves can settle several. `ends[k]` becomes
    the least place at which an ordered run of k + 1 tiles can end; a kernel, which cannot make a list, passes an array.
    """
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


def homes_of(goal: Tiles, tiles: Tiles) -> Homes:
    """For a board that holds these tiles. The blank has none, and nor has a tile with more copies than the goal."""
    cells, copies = defaultdict(list), Counter(tiles)
    for cell, tile in enumerate(goal):
        cells[tile].append(cell)
    return [cells[tile] if tile and len(cells[tile]) == copies[tile] else [] for tile in range(max(tiles) + 1)]


@lru_cache(maxsize=32)  # the same function for each board of a batch, so that it is compiled once
def named_heuristic(name: str, shape: Shape, goal: Tiles, tiles: Tiles = (), longest_push: int = 1) -> Estimate:
    """`tiles` are the board's, where the goal does not list them all."""
    if name not in HEURISTICS:
        names = ", ".join(HEURISTICS)
        raise InputError(
            Message(
                "tiles-heuristic", "the heuristic must be one of {names} here, not {name!r}", names=names, name=name
            )
        )
    steps = HEURISTICS[name](shape, goal, homes_of(goal, tiles or goal))

    def pushes(board: Tiles) -> int:
        return (steps(board) + longest_push - 1) // longest_push

    return steps if longest_push == 1 else pushes

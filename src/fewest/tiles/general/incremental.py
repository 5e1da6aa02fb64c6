"""A tile puzzle in the form that the interpreter searches fastest.

A state is `(estimate, board)`. The board is `bytes`, so one `translate` slides a tile. The estimate is the linear
conflict heuristic, which each move updates from the one row or column that it can change.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from fewest.problem import Moves, Problem
from fewest.tiles.board import Shape, Tiles
from fewest.tiles.heuristics import coordinates, must_leave, named_heuristic
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.rules import neighbours

MAX_CELLS = 256
State: TypeAlias = tuple[int, bytes]


class Lane(NamedTuple):
    """A row or a column."""

    cells: slice
    strangers: bytes  # the tiles whose home is elsewhere, and the blank
    detours: Callable[[bytes], int]  # the extra moves that its own tiles need when they stand in this order


class Crossing(NamedTuple):
    """By tile, what it does to slide from one lane into the next."""

    distance_change: list[int]
    home_lane: list[Lane | None]  # if it leaves or enters that


def problem(puzzle: Puzzle) -> Problem:
    estimate = named_heuristic("linear-conflict", puzzle.shape, puzzle.goal)(puzzle.start)
    moves = _slides(puzzle.shape, puzzle.goal)
    return Problem((estimate, bytes(puzzle.start)), moves, (0, bytes(puzzle.goal)), itemgetter(0))


def blank_of(state: State) -> int:
    return state[1].index(0)


@lru_cache(maxsize=8)
def _slides(shape: Shape, goal: Tiles) -> Moves:
    rows, cols = shape
    home_row, home_col = coordinates(shape, goal)
    between_rows = _crossings([slice(row * cols, (row + 1) * cols) for row in range(rows)], home_row, home_col)
    between_cols = _crossings([slice(col, None, cols) for col in range(cols)], home_col, home_row)
    options = [
        [
            (cell, *(between_cols[cell % cols, col] if cell // cols == row else between_rows[cell // cols, row]))
            for cell, _ in beside
        ]
        for blank, beside in enumerate(neighbours(shape))
        for row, col in [divmod(blank, cols)]
    ]
    swaps = [bytes.maketrans(bytes([0, tile]), bytes([tile, 0])) for tile in range(shape.cells)]

    def moves(state: State) -> Iterator[tuple[int, State]]:
        estimate, board = state
        for cell, distance_change, home_lane in options[board.index(0)]:
            tile = board[cell]
            after, change = board.translate(swaps[tile]), distance_change[tile]
            if lane := home_lane[tile]:
                cells, strangers, detours = lane
                change += detours(after[cells].translate(None, strangers))
                change -= detours(board[cells].translate(None, strangers))
            yield tile, (estimate + change, after)

    return moves


def _crossings(cells: list[slice], home_lane: Tiles, place: Tiles) -> dict[tuple[int, int], Crossing]:
    lanes = [_lane(lane_cells, number, home_lane, place) for number, lane_cells in enumerate(cells)]
    return {
        (old, new): Crossing(
            [abs(new - home) - abs(old - home) for home in home_lane],
            [lanes[home] if home in (old, new) else None for home in home_lane],
        )
        for old in range(len(lanes))
        for new in (old - 1, old + 1)
    }


def _lane(cells: slice, number: int, home_lane: Tiles, place: Tiles) -> Lane:
    @lru_cache(maxsize=4096)
    def detours(tiles: bytes) -> int:
        return 2 * must_leave(tuple(tiles), 0, 1, len(tiles), number, home_lane, place)

    return Lane(cells, bytes(tile for tile, home in enumerate(home_lane) if tile == 0 or home != number), detours)

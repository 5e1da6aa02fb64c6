"""How tiles move, and which boards they can reach."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fewest.problem import Moves
from fewest.tiles.board import Shape, Tiles

DIRECTIONS = ("up", "down", "left", "right")


class Move(NamedTuple):
    """A tile slides into the blank. The direction is the tile's."""

    tile: int
    direction: str

    def __str__(self) -> str:
        return f"{self.tile} {self.direction}"


@lru_cache(maxsize=16)
def neighbours(shape: Shape) -> tuple[tuple[tuple[int, int], ...], ...]:
    """For each cell of the blank, `(cell, direction)` of the tiles that can slide, in the order of `DIRECTIONS`."""
    rows, cols = shape
    return tuple(
        tuple(
            (r * cols + c, direction)
            for direction, (r, c) in enumerate([(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)])
            if 0 <= r < rows and 0 <= c < cols
        )
        for row in range(rows)
        for col in range(cols)
    )


@lru_cache(maxsize=16)
def move_table(cells: int) -> tuple[tuple[Move, ...], ...]:
    """Every move, by direction and tile. Sharing them keeps a solution of millions of moves small."""
    return tuple(tuple(Move(tile, direction) for tile in range(cells)) for direction in DIRECTIONS)


@lru_cache(maxsize=16)  # the same function for each board of a shape, so that it is compiled once
def slides(shape: Shape) -> Moves:
    """The `moves` function of `fewest.solve` for boards of this shape."""
    beside, labels = neighbours(shape), move_table(shape.cells)

    def moves(board: Tiles) -> Iterator[tuple[Move, Tiles]]:
        blank = board.index(0)
        for cell, direction in beside[blank]:
            after = list(board)
            after[blank], after[cell] = board[cell], 0
            yield labels[direction][board[cell]], tuple(after)

    return moves


def can_reach(shape: Shape, start: Tiles, goal: Tiles) -> bool:
    """Each move swaps two cells and takes the blank one step, so the swaps and the steps have the same parity.

    That is the only obstacle, except in a single row or column, where tiles cannot pass each other at all.
    """
    if min(shape) == 1:
        return [tile for tile in start if tile] == [tile for tile in goal if tile]
    steps = sum(divmod(start.index(0), shape.cols)) + sum(divmod(goal.index(0), shape.cols))
    return (_swaps_to_sort(start) + _swaps_to_sort(goal) + steps) % 2 == 0


def slide_along(start: Tiles, goal: Tiles) -> list[int]:
    """The blank's cells in the shortest solution of a single row or column."""
    blank, home = start.index(0), goal.index(0)
    step = 1 if blank < home else -1
    return list(range(blank + step, home + step, step))


@lru_cache(maxsize=16)
def moves_between(shape: Shape) -> tuple[dict[int, tuple[Move, ...]], ...]:
    """The move, by the blank's cell, the tile's cell and the tile."""
    labels = move_table(shape.cells)
    return tuple({cell: labels[direction] for cell, direction in beside} for beside in neighbours(shape))


def _swaps_to_sort(board: Tiles) -> int:
    tiles, swaps = list(board), 0
    for cell in range(len(tiles)):
        while (tile := tiles[cell]) != cell:
            tiles[cell], tiles[tile] = tiles[tile], tile
            swaps += 1
    return swaps

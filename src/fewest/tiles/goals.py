"""The goals that have names."""

from functools import lru_cache

from fewest.tiles.board import Board, Shape

GOAL_NAMES = ("blank-last", "blank-first", "snail")


@lru_cache(maxsize=64)
def named_goal(name: str, shape: Shape) -> Board:
    if name == "blank-first":
        return Board(range(shape.cells), shape)
    in_order = (*range(1, shape.cells), 0)
    if name == "blank-last":
        return Board(in_order, shape)
    return Board((tile for _, tile in sorted(zip(_spiral(shape), in_order, strict=True))), shape)


def _spiral(shape: Shape) -> list[int]:
    """The cells clockwise from the top left corner, and inwards."""
    cells: list[int] = []
    rows = [tuple(range(cell, cell + shape.cols)) for cell in range(0, shape.cells, shape.cols)]
    while rows:
        cells += rows[0]
        rows = list(zip(*rows[1:], strict=True))[::-1]  # what remains, turned so that the next side is on top
    return cells

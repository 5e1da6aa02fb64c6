"""The cells of a rectangle: their neighbours, links and symmetries."""

from functools import cache
from itertools import product
from typing import NamedTuple

DIRECTIONS = ((-1, 0), (0, -1), (0, 1), (1, 0))  # of the blank
NO_CELL = -1


class Grid(NamedTuple):
    rows: int
    cols: int

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def upright(self) -> "Grid":
        """The way round in which tables are kept, so that 3x4 and 4x3 share them."""
        return Grid(max(self), min(self))

    def __str__(self) -> str:
        return f"{self.rows}x{self.cols}"


@cache
def neighbours(grid: Grid) -> list[list[int]]:
    """`neighbours(grid)[cell][direction]` is a cell, or `NO_CELL` past the rim."""
    number = {point: cell for cell, point in enumerate(_coordinates(grid))}
    return [[number.get((row + down, col + right), NO_CELL) for down, right in DIRECTIONS] for row, col in number]


@cache
def links(grid: Grid) -> list[tuple[int, int]]:
    """Every pair of adjacent cells, the lower one first."""
    return [(cell, other) for cell, beside in enumerate(neighbours(grid)) for other in beside if other > cell]


@cache
def symmetries(grid: Grid, onto: Grid) -> list[tuple[int, ...]]:
    """Every way to turn or flip `grid` onto the other, each as the image of every cell."""
    images = []
    for flip_rows, flip_cols, transpose in product((False, True), repeat=3):
        if (grid[::-1] if transpose else grid) == onto:
            flipped = [
                (grid.rows - 1 - row if flip_rows else row, grid.cols - 1 - col if flip_cols else col)
                for row, col in _coordinates(grid)
            ]
            images.append(tuple(col * onto.cols + row if transpose else row * onto.cols + col for row, col in flipped))
    return images


def free_region(grid: Grid, occupied: frozenset[int], blank: int) -> frozenset[int]:
    """The cells that the blank can reach without moving a tile off `occupied`."""
    region = [blank]
    for cell in region:
        region += [other for other in neighbours(grid)[cell] if other not in (NO_CELL, *occupied, *region)]
    return frozenset(region)


def _coordinates(grid: Grid) -> list[tuple[int, int]]:
    return list(product(range(grid.rows), range(grid.cols)))

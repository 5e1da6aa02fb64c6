"""The cells of a rectangle: their neighbours, links and symmetries."""

from functools import cache
from itertools import product

from fewest.tiles.board import Shape

DIRECTIONS = ((-1, 0), (0, -1), (0, 1), (1, 0))  # of the blank
NO_CELL = -1


@cache
def neighbours(grid: Shape) -> list[list[int]]:
    """`neighbours(grid)[cell][direction]` is a cell, or `NO_CELL` past the rim."""
    number = {point: cell for cell, point in enumerate(_coordinates(grid))}
    return [[number.get((row + down, col + right), NO_CELL) for down, right in DIRECTIONS] for row, col in number]


@cache
def links(grid: Shape) -> list[tuple[int, int]]:
    """Every pair of adjacent cells, the lower one first."""
    return [(cell, other) for cell, beside in enumerate(neighbours(grid)) for other in beside if other > cell]


@cache
def symmetries(grid: Shape, onto: Shape) -> list[tuple[int, ...]]:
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


def free_region(grid: Shape, occupied: frozenset[int], blank: int) -> frozenset[int]:
    """The cells that the blank can reach without moving a tile off `occupied`."""
    region = [blank]
    for cell in region:
        region += [other for other in neighbours(grid)[cell] if other not in (NO_CELL, *occupied, *region)]
    return frozenset(region)


def _coordinates(grid: Shape) -> list[tuple[int, int]]:
    return list(product(range(grid.rows), range(grid.cols)))

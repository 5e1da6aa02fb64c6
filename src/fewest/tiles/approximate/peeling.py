"""Solving as people do: finish one outer row or column, lock it, and go on with the smaller board."""

from collections.abc import Iterator
from functools import partial
from math import dist
from typing import NamedTuple

import numpy as np

from fewest.tiles.approximate.field import (
    BLANK,
    Array,
    Field,
    blank_of,
    blank_point,
    distance,
    field_of,
    slide,
    solution_of,
)
from fewest.tiles.compiling import SHORTENING
from fewest.tiles.puzzle import Puzzle

UNSEEN = -1
STRIP_ROWS = 10
NEAR = 2  # the blank heads straight for a tile until it is this close, and then looks for a way round

# The last tile of an edge cannot just slide in. It waits in W, and these cells, visited by the blank from B, turn it
# into place and put its neighbour back. Each is (along, inward) from the corner C:   . C
#                                                                                     B W
#                                                                                     . .
CORNER_TURN = (
    (-1, 2), (0, 2), (0, 1), (0, 0), (-1, 0), (-1, 1), (0, 1), (0, 2), (-1, 2), (-1, 1), (-1, 0), (0, 0), (0, 1)
)  # fmt: skip


class Edge(NamedTuple):
    """An outer row or column of the part that is still open."""

    first: int
    corner: int  # its last cell
    along: int
    inward: int
    reach: int  # the longer side of the open part


class Scratch(NamedTuple):
    """For finding the blank's way."""

    came_from: Array
    queue: Array


def scratch_for(field: Field) -> Scratch:
    return Scratch(np.full_like(field.tiles, UNSEEN), np.empty_like(field.tiles))


def peeled(puzzle: Puzzle) -> list[int]:
    """The blank's cells in a solution that is long, but found at once."""
    field = field_of(puzzle, most_moves(*puzzle.shape))
    scratch = scratch_for(field)
    for edge in edges(field, divmod(puzzle.goal.index(0), puzzle.cols)):
        peel(field, scratch, edge, edge.corner)
    finish_square(field)
    return solution_of(field)


def most_moves(rows: int, cols: int) -> int:
    """For peeling a whole board. For each tile the blank crosses it once, and each step of the tile takes five."""
    return rows * cols * (6 * (rows + cols) + 40)


def edges(field: Field, blank_home: tuple[int, int]) -> Iterator[Edge]:
    """The order of work, down to a last square of four cells: a side that is far from where the blank must end.

    Each begins at the end that is nearer to the blank at that time. A large board loses only rows until it is a strip,
    so that the blank need not cross it between edges. After that the shorter side goes first.
    """

    def edge(one: tuple[int, int], other: tuple[int, int], inward: int) -> Edge:
        ends = sorted((one, other), key=partial(dist, blank_point(field)))
        first, corner = ((row + 1) * field.stride + col + 1 for row, col in ends)
        length = max(abs(one[0] - other[0]), abs(one[1] - other[1]))
        return Edge(first, corner, (corner - first) // length, inward, max(height, width) + 1)

    top, left, bottom, right = 0, 0, field.rows - 1, field.cols - 1
    row, col = blank_home
    while max(height := bottom - top, width := right - left) > 1:
        by_rows = height >= min(width, STRIP_ROWS)
        if by_rows and row - top >= bottom - row:
            yield edge((top, left), (top, right), field.stride)
            top += 1
        elif by_rows:
            yield edge((bottom, left), (bottom, right), -field.stride)
            bottom -= 1
        elif col - left >= right - col:
            yield edge((top, left), (bottom, left), 1)
            left += 1
        else:
            yield edge((top, right), (bottom, right), -1)
            right -= 1


def finish_square(field: Field) -> None:
    """The blank circles the last four cells, which passes through every arrangement that they can reach."""
    circle = np.flatnonzero(~field.locked)[[0, 1, 3, 2]].tolist()
    for _ in range(12):
        if all(field.tiles[cell] in (cell, BLANK) for cell in circle):
            return
        slide(field, circle[circle.index(blank_of(field)) - 1])


@SHORTENING.kernel
def peel(field: Field, scratch: Scratch, edge: Edge, last: int) -> None:
    """Bring home and lock the tiles of the edge, up to and including `last`."""
    corner = edge.corner
    for tile in range(edge.first, last + edge.along, edge.along):
        if tile == corner and blank_of(field) == corner:
            slide(field, corner + edge.inward)
        if field.tiles[tile] != tile:
            target = tile + edge.inward if tile == corner else tile
            cell = field.where[tile]
            while cell != target:
                _bring_blank(field, scratch, cell, target)
                blank = blank_of(field)
                slide(field, cell)
                cell = blank
            if tile == corner:
                _bring_blank(field, scratch, cell, cell - edge.along)
                for along, inward in CORNER_TURN:
                    slide(field, corner + along * edge.along + inward * edge.inward)
        field.locked[tile] = True


def _bring_blank(field: Field, scratch: Scratch, cell: int, target: int) -> None:
    """Take the blank, by the shortest way that spares the tile in `cell`, to a neighbour that is nearer to `target`."""
    _approach(field, cell)
    came_from, queue = scratch
    start = here = blank_of(field)
    came_from[start], queue[0] = start, start
    head, tail = 0, 1
    while distance(field, here, cell) != 1 or distance(field, here, target) > distance(field, cell, target):
        for step in field.steps:
            there = here + step
            if came_from[there] == UNSEEN and not field.locked[there] and there != cell:
                came_from[there], queue[tail] = here, there
                tail += 1
        head += 1
        here = queue[head]
    count = 0
    while here != start:  # the queue's unused end holds the way back
        count += 1
        queue[-count], here = here, came_from[here]
    for back in range(count, 0, -1):
        slide(field, queue[-back])
    for seen in range(tail):
        came_from[queue[seen]] = UNSEEN


def _approach(field: Field, cell: int) -> None:
    here = UNSEEN
    while here != blank_of(field):
        here = blank_of(field)
        for step in field.steps:
            there = here + step
            if NEAR <= distance(field, there, cell) < distance(field, here, cell) and not field.locked[there]:
                slide(field, there)
                break

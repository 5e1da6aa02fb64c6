"""The shapes of all patterns of one size, and the edges that moves make between them.

A set of cells is a bit mask. A shape is `occupied cells << 32 | the blank's region`, and is known by its number.
"""

from math import comb
from typing import Any

import numpy as np

from fewest.engine.primitives import popcount
from fewest.tiles.compiling import SEARCHING
from fewest.tiles.tuned.kernels.records import MAX_CELLS, MAX_PATTERN_SIZE, NO_EDGE, REINSERTION_BITS, Array

BINOMIALS = np.array([[comb(n, k) for k in range(MAX_PATTERN_SIZE + 1)] for n in range(MAX_CELLS)])


def holds(cells: int, cell: int) -> bool:
    return cells >> cell & 1 == 1


def slot_of(cells: int, cell: int) -> int:
    return popcount(cells & (1 << cell) - 1)


def edge_shape(edge: int) -> int:
    return edge >> REINSERTION_BITS


def edge_reinsertion(edge: int) -> int:
    return edge & (1 << REINSERTION_BITS) - 1


def find_shape(shapes: Any, first_shapes: Any, occupied: int, blank: int) -> int:
    rank, count = 0, 0  # among the sets of as many cells, in numerical order
    while occupied:
        count += 1
        rank += BINOMIALS[popcount(~occupied & occupied - 1), count]
        occupied &= occupied - 1
    shape = first_shapes[rank]
    while not holds(shapes[shape], blank):
        shape += 1
    return shape


def _next_with_as_many(cells: int) -> int:
    """Gosper's hack."""
    lowest = cells & -cells
    carried = cells + lowest
    return carried | ((cells ^ carried) >> 2) // lowest


def _flood(region: int, free: int, cols: int, first_column: int) -> int:
    while True:
        sideways = (region << 1) & ~first_column | (region & ~first_column) >> 1
        grown = (region | sideways | region << cols | region >> cols) & free
        if grown == region:
            return region
        region = grown


@SEARCHING.kernel
def list_shapes(rows: int, cols: int, size: int, shapes: Array) -> int:
    """Fill `shapes` in the order of their occupied cells, and return their number."""
    board = (1 << rows * cols) - 1
    first_column = board // ((1 << cols) - 1)
    occupied, count = (1 << size) - 1, 0
    while occupied <= board:
        free = board & ~occupied
        while free:
            region = _flood(free & -free, free, cols, first_column)
            shapes[count] = occupied << 32 | region
            count += 1
            free &= ~region
        occupied = _next_with_as_many(occupied)
    return count


@SEARCHING.kernel
def link_shapes(shapes: Array, first_shapes: Array, links: Array, edges: Array, first: int, last: int) -> None:
    """Fill `edges[first:last]`. A link has an edge where it joins a tile to the blank's region."""
    for shape in range(first, last):
        occupied = shapes[shape] >> 32
        for link in range(len(links)):
            source, target = links[link, 0], links[link, 1]
            if holds(occupied, target):
                source, target = target, source
            edges[shape, link] = NO_EDGE
            if holds(occupied, source) and holds(shapes[shape], target):
                moved = occupied ^ 1 << source ^ 1 << target
                old, new = slot_of(occupied, source), slot_of(moved, target)
                reinsertion = 0 if old == new else old * MAX_PATTERN_SIZE + new
                edges[shape, link] = find_shape(shapes, first_shapes, moved, source) << REINSERTION_BITS | reinsertion

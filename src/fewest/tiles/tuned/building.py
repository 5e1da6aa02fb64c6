"""Making tables. The work comes in short slices, between which the caller may report progress or give up."""

from functools import partial
from math import comb

import numpy as np

from fewest.parallel.threads import ThreadPool
from fewest.tiles.board import Shape
from fewest.tiles.tuned.grid import links
from fewest.tiles.tuned.kernels.records import GROUP, TURN_BITS, Array
from fewest.tiles.tuned.kernels.shapes import link_shapes, list_shapes
from fewest.tiles.tuned.kernels.spreading import Wave, spread, transpose
from fewest.tiles.tuned.orders import regroup, turned_bytes
from fewest.tiles.tuned.plans import Table

WORDS_PER_SLICE = 1 << 20
SHAPES_PER_SLICE = 1 << 15
MAX_REGIONS = 9  # for each set of occupied cells, on average; room that is not used is never touched


def build_shapes(grid: Shape, size: int) -> Array:
    shapes = np.empty(comb(grid.cells, size) * MAX_REGIONS, np.int64)
    return shapes[: list_shapes(*grid, size, shapes)].copy()


def build_edges(grid: Shape, shapes: Array, first_shapes: Array, pool: ThreadPool) -> Array:
    edges = np.empty((len(shapes), len(links(grid))), np.int32)
    pool.map_ranges(
        partial(link_shapes, shapes, first_shapes, np.array(links(grid)), edges), len(shapes), SHAPES_PER_SLICE
    )
    return edges


def build_bits(table: Table, shapes: Array, edges: Array, pool: ThreadPool) -> Array:
    """Search breadth first from the goal, and keep the second bit of every distance."""
    sources, turns = np.divmod(regroup(len(table.cells)), 1 << TURN_BITS)
    count, groups = len(shapes), sources.shape[1]
    wave = Wave(
        edges.reshape(count, -1),
        sources,
        turns,
        turned_bytes(),
        frontier=np.zeros((count, groups), np.uint32),
        seen=np.zeros((count, groups), np.uint32),
        latest=np.full(count, -1, np.int32),
        second_bits=np.zeros((8 * row_bytes(count), groups), np.uint32),
    )
    occupied = sum(1 << cell for cell in table.cells)
    (home,) = np.flatnonzero((shapes >> 32 == occupied) & (shapes >> table.blank & 1 == 1))
    wave.frontier[home, 0] = wave.seen[home, 0] = 1
    wave.latest[home], depth = 0, 1
    while any(pool.map_ranges(partial(spread, wave, depth), count, WORDS_PER_SLICE // groups, _share_reached(wave))):
        depth += 1
    second_bits = wave.second_bits
    del wave  # makes room for the table
    bits = np.empty((groups * GROUP, row_bytes(count)), np.uint8)
    pool.map_ranges(partial(transpose, second_bits, bits), row_bytes(count), WORDS_PER_SLICE // groups // 8, 1)
    return bits


def row_bytes(shapes: int) -> int:
    return -(-shapes // 8)


def _share_reached(wave: Wave) -> float:
    """Estimated from a sample of the words."""
    sample = wave.seen.ravel()[:: wave.seen.size // 1000 + 1]
    return float(np.bitwise_count(sample).sum() / (GROUP * len(sample)))

"""The entries of a board's patterns, from scratch. A distance is the length of any walk downhill."""

import numpy as np

from fewest.engine.primitives import pointer, prefetch
from fewest.tiles.tuned.kernels.entries import (
    bit_address,
    distance_of,
    edge_address,
    follow,
    read_bit,
    read_edge,
    rises,
)
from fewest.tiles.tuned.kernels.records import GROUP, MAX_DEPTH, NO_EDGE, TURN_BITS, Array, Guide, Record, signed
from fewest.tiles.tuned.kernels.shapes import find_shape, slot_of

FAR = 4 * MAX_DEPTH  # a multiple of 4, from which a walk counts down


def locate(guide: Guide, walks: Array, cells: Array) -> None:
    """Set the entry of each walk's pattern, where `cells[tile]` is the cell that a tile stands on.

    The walks take their steps in turn, so that their cache misses overlap.
    """
    for walk in walks:
        walk.entry, remainder = _find(guide, guide.patterns[walk.pattern], cells)
        walk.reached, walk.link, walk.failures = walk.entry | FAR | remainder, 0, 0
    is_walking = True
    while is_walking:
        is_walking = False
        for walk in walks:
            _try_next_link(guide, guide.patterns[walk.pattern], walk)
        for walk in walks:
            if walk.address and distance_of(walk.reached):
                is_walking = True
                if not rises(walk.address, walk.tried):
                    walk.entry, walk.reached, walk.failures = walk.entry + 1, walk.tried - 1, 0
                    row = edge_address(guide, guide.patterns[walk.pattern], walk.tried, walk.link)
                    prefetch(pointer(row, np.uint8), 0)


def _find(guide: Guide, pattern: Record, cells: Array) -> tuple[int, int]:
    """An entry without its distance, and that distance modulo 4."""
    occupied, parity = 0, 0
    for index in range(pattern.tile_count):
        tile = pattern.tiles[index]
        occupied |= 1 << signed(pattern.frame[cells[tile]])
        parity ^= (guide.dark_cells >> signed(tile) ^ guide.dark_cells >> signed(cells[tile])) & 1
    rank, unranked = 0, occupied
    for index in range(pattern.tile_count):
        cell = signed(pattern.frame[cells[pattern.tiles[index]]])
        rank = rank * (pattern.tile_count - index) + slot_of(unranked, cell)
        unranked ^= 1 << cell
    shapes, first_shapes = pointer(pattern.shapes, np.int64), pointer(pattern.first_shapes, np.int32)
    shape = signed(find_shape(shapes, first_shapes, occupied, signed(pattern.frame[cells[guide.blank]])))
    entry = shape << 32 | (rank // GROUP << TURN_BITS | rank % GROUP) << 16
    return entry, read_bit(bit_address(pattern, entry), entry) << 1 | parity


def _try_next_link(guide: Guide, pattern: Record, walk: Record) -> None:
    """Start fetching the bit beyond it. A walk for which every link has failed is home, and gets no address."""
    link, failures, edge, walk.address = walk.link, walk.failures, NO_EDGE, 0
    while edge == NO_EDGE and failures < guide.links:
        link, failures = link + 1 if link + 1 < guide.links else 0, failures + 1
        edge = read_edge(edge_address(guide, pattern, walk.reached, link))
    walk.link, walk.failures = link, failures
    if edge != NO_EDGE:
        walk.tried = follow(guide, pattern, walk.reached, edge)
        walk.address = bit_address(pattern, walk.tried)
        prefetch(pointer(walk.address, np.uint8), 0)

"""Where a pattern stands in its table. An entry is `shape << 32 | order << 16 | distance`."""

import numpy as np

from fewest.engine.jit import inline
from fewest.tiles.tuned.kernels.pointers import pointer, signed, unsigned
from fewest.tiles.tuned.kernels.records import GROUP, MAX_DEPTH, NO_EDGE, TURN_BITS, Array, Guide, Record
from fewest.tiles.tuned.kernels.shapes import edge_reinsertion, edge_shape, find_shape, slot_of

TURN_MASK = (1 << TURN_BITS) - 1
FAR = 4 * MAX_DEPTH


@inline
def shape_of(entry: int) -> int:
    return entry >> 32


@inline
def order_of(entry: int) -> int:
    return entry >> 16 & 0xFFFF


@inline
def distance_of(entry: int) -> int:
    return entry & 0xFFFF


@inline
def edge_address(guide: Guide, pattern: Record, entry: int, link: int) -> int:
    return pattern.edges + unsigned(4 * (shape_of(entry) * guide.links + link))


@inline
def read_edge(address: int) -> int:
    return signed(pointer(address, np.int32)[0])


@inline
def follow(guide: Guide, pattern: Record, entry: int, edge: int) -> int:
    """The entry that an edge leads to, still with the old distance."""
    order, row = order_of(entry), edge_reinsertion(edge) * pattern.groups
    first = signed(pointer(pattern.regroup, np.uint16)[row + (order >> TURN_BITS)])
    order = first ^ guide.turn_changes[(first & TURN_MASK) << TURN_BITS | order & TURN_MASK]
    return edge_shape(edge) << 32 | order << 16 | distance_of(entry)


@inline
def bit_address(pattern: Record, entry: int) -> int:
    rank = (order_of(entry) >> TURN_BITS) * GROUP + (order_of(entry) & TURN_MASK)
    return pattern.bits + unsigned(rank * pattern.row_bytes + (shape_of(entry) >> 3))


@inline
def read_bit(address: int, entry: int) -> int:
    return signed(pointer(address, np.uint8)[0]) >> (shape_of(entry) & 7) & 1


@inline
def rises(address: int, entry: int) -> int:
    """1 if the true distance of an entry just reached is one more than its old distance, and 0 if it is one less."""
    return read_bit(address, entry) ^ (distance_of(entry) - 1 >> 1 & 1)


@inline
def locate(guide: Guide, pattern: Record, cells: Array) -> int:
    """The entry of a pattern, where `cells[tile]` is the cell that a tile stands on."""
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
    second_bit = read_bit(bit_address(pattern, entry), entry)
    return entry | _walk_home(guide, pattern, entry | FAR | second_bit << 1 | parity)


@inline
def _walk_home(guide: Guide, pattern: Record, entry: int) -> int:
    """The true distance of an entry whose distance is right modulo 4: the length of any walk downhill."""
    link, failures, steps = 0, 0, 0
    while failures < guide.links and steps < FAR:
        link = link + 1 if link + 1 < guide.links else 0
        failures += 1
        edge = read_edge(edge_address(guide, pattern, entry, link))
        if edge != NO_EDGE:
            nearer = follow(guide, pattern, entry, edge)
            if not rises(bit_address(pattern, nearer), nearer):
                entry, steps, failures = nearer - 1, steps + 1, 0
    return steps

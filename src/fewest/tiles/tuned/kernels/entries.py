"""Where a pattern stands in its table. An entry is `shape << 32 | order << 16 | distance`."""

import numpy as np

from fewest.engine.primitives import pointer
from fewest.tiles.tuned.kernels.moves import step_of
from fewest.tiles.tuned.kernels.records import DISTANCE_MASK, GROUP, TURN_BITS, Guide, Record, signed, unsigned
from fewest.tiles.tuned.kernels.shapes import edge_reinsertion, edge_shape

TURN_MASK = (1 << TURN_BITS) - 1


def shape_of(entry: int) -> int:
    return entry >> 32


def order_of(entry: int) -> int:
    return entry >> 16 & 0xFFFF


def distance_of(entry: int) -> int:
    return entry & DISTANCE_MASK


def link_of(pattern: Record, move: int) -> int:
    return pattern.link_of_step[step_of(move)]


def edge_address(guide: Guide, pattern: Record, entry: int, link: int) -> int:
    return pattern.edges + unsigned(4 * (shape_of(entry) * guide.links + link))


def read_edge(address: int) -> int:
    return signed(pointer(address, np.int32)[0])


def follow(guide: Guide, pattern: Record, entry: int, edge: int) -> int:
    """The entry that an edge leads to, still with the old distance."""
    order, row = order_of(entry), edge_reinsertion(edge) * pattern.groups
    first = signed(pointer(pattern.regroup, np.uint16)[row + (order >> TURN_BITS)])
    order = first ^ guide.turn_changes[(first & TURN_MASK) << TURN_BITS | order & TURN_MASK]
    return edge_shape(edge) << 32 | order << 16 | distance_of(entry)


def bit_address(pattern: Record, entry: int) -> int:
    rank = (order_of(entry) >> TURN_BITS) * GROUP + (order_of(entry) & TURN_MASK)
    return pattern.bits + unsigned(rank * pattern.row_bytes + (shape_of(entry) >> 3))


def read_bit(address: int, entry: int) -> int:
    return signed(pointer(address, np.uint8)[0]) >> (shape_of(entry) & 7) & 1


def rises(address: int, entry: int) -> int:
    """1 if the true distance of an entry just reached is one more than its old distance, and 0 if it is one less."""
    return read_bit(address, entry) ^ (distance_of(entry) - 1 >> 1 & 1)


def after_move(guide: Guide, pattern: Record, entry: int, move: int) -> int:
    """The entry once a tile of the pattern has moved. It waits for memory twice, so hot loops take it in steps."""
    entry = follow(guide, pattern, entry, read_edge(edge_address(guide, pattern, entry, link_of(pattern, move))))
    return entry + 2 * rises(bit_address(pattern, entry), entry) - 1

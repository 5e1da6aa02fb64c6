"""How moves change the order of a pattern's tiles, which is the lexicographic rank of the tiles' slots."""

from functools import cache
from itertools import permutations

import numpy as np

from fewest.tiles.tuned.kernels.records import GROUP, GROUP_BYTES, MAX_PATTERN_SIZE, TURN_BITS, Array

GROUP_TILES = 4


@cache
def regroup(size: int) -> Array:
    """`[reinsertion, group]` is the order that a move makes of a group's first one.

    The move permutes the slots of the last four tiles alike throughout the group, so that order's turn is the move's.
    """
    leading = permutations(range(size), max(0, size - GROUP_TILES))
    slots = np.array([[*taken, *sorted({*range(size)}.difference(taken))] for taken in leading], np.int8)
    old, new = np.indices((size, size, 1, 1), np.int8)[:2]
    closed_up = slots - (slots > old)
    groups, turns = np.divmod(_ranks(np.where(slots == old, new, closed_up + (closed_up >= new))), GROUP)
    table = np.zeros((size, MAX_PATTERN_SIZE, len(slots)), np.uint16)
    table[:, :size] = groups << TURN_BITS | turns
    return table.reshape(-1, len(slots))


@cache
def turn_changes() -> Array:
    """`[a move's turn << TURN_BITS | the turn before it]` is the turn after it, exclusive-or the move's."""
    table = np.zeros((GROUP, 1 << TURN_BITS), np.uint8)
    table[:, :GROUP] = _composed_turns() ^ np.arange(GROUP)[:, None]
    return table.ravel()


@cache
def turned_bytes() -> Array:
    """`[turn, byte, value]` holds the orders of a group that a turn takes to those in one byte of a word."""
    origins = (1 << np.argsort(_composed_turns())).astype(np.uint32)
    bits_of_value = np.arange(256, dtype=np.uint32) >> np.arange(8, dtype=np.uint32)[:, None] & 1
    return origins.reshape(GROUP, GROUP_BYTES, 8) @ bits_of_value


def first_shapes_of(shapes: Array) -> Array:
    """Where the shapes of each set of occupied cells begin."""
    return np.flatnonzero(np.diff(shapes >> 32, prepend=0)).astype(np.int32)


def _composed_turns() -> Array:
    turns = np.array(list(permutations(range(GROUP_TILES))))
    return _ranks(turns[:, turns])


def _ranks(orders: Array) -> Array:
    """The lexicographic rank of each permutation along the last axis."""
    slots = np.moveaxis(orders, -1, 0).copy()
    ranks = np.zeros(slots.shape[1:], np.int32)
    for index, slot in enumerate(slots):
        ranks = ranks * (len(slots) - index) + (slots[index:] < slot).sum(axis=0, dtype=np.int8)
    return ranks

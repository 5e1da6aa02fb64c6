"""Breadth-first search over a pattern's shapes and orders, a whole group of orders at a time."""

from typing import NamedTuple

import numpy as np

from fewest.tiles.compiling import SEARCHING
from fewest.tiles.tuned.kernels.records import CACHE_LINE, GROUP, GROUP_BYTES, NO_EDGE, Array, signed, unsigned
from fewest.tiles.tuned.kernels.shapes import edge_reinsertion, edge_shape


class Wave(NamedTuple):
    """A search in progress. Each word holds a bit for every order of a group."""

    edges: Array  # [shape, link]
    sources: Array  # [reinsertion, group], the group that a move leads to
    turns: Array  # [reinsertion, group], how it permutes the orders within the group
    turned: Array  # [turn, byte of a word, its value], the bits that they become
    frontier: Array  # [shape, group], the orders first reached at the shape's latest depth
    seen: Array  # [shape, group]
    latest: Array  # [shape], the last depth at which any of its orders was first reached
    second_bits: Array  # [shape, group], of the depths


@SEARCHING.kernel
def spread(wave: Wave, depth: int, first: int, last: int) -> bool:
    """Reach what lies at `depth` among the shapes from `first` to `last`, and say whether anything does.

    Each shape gathers from its neighbours and writes only to its own rows. Its depths are all even or all odd, and its
    neighbours' are the opposite, so threads may take other ranges meanwhile.
    """
    grew = False
    for shape in range(first, last):
        if _gather(wave, shape, depth) and _keep_new(wave, shape, depth):
            wave.latest[shape], grew = depth, True
    return grew


def _gather(wave: Wave, shape: int, depth: int) -> bool:
    row, touched = wave.frontier[shape], False
    for edge in wave.edges[shape]:
        if edge == NO_EDGE or wave.latest[edge_shape(edge)] != depth - 1:
            continue
        if not touched:
            for group in range(len(row)):
                row[group] = 0
        touched = True
        other, reinsertion = wave.frontier[edge_shape(edge)], edge_reinsertion(edge)
        if reinsertion == 0:
            for group in range(len(row)):
                row[group] |= other[group]
        else:
            sources, turns = wave.sources[reinsertion], wave.turns[reinsertion]
            for group in range(len(row)):
                word, turned = other[sources[group]], wave.turned[turns[group]]
                row[group] |= turned[0, _byte(word, 0)] | turned[1, _byte(word, 1)] | turned[2, _byte(word, 2)]
    return touched


def _keep_new(wave: Wave, shape: int, depth: int) -> bool:
    row, seen, bits = wave.frontier[shape], wave.seen[shape], wave.second_bits[shape]
    reached = np.uint32(0)
    for group in range(len(row)):
        new = np.uint32(row[group] & ~seen[group])
        row[group] = new
        seen[group] |= new
        reached = np.uint32(reached | new)
    if reached and depth & 2:
        for group in range(len(row)):
            bits[group] |= row[group]
    return reached != 0


@SEARCHING.kernel
def transpose(words: Array, table: Array, first: int, last: int) -> None:
    """Turn `words[shape, group]` into `table[order, shape]`, for bytes `first` to `last` of each row."""
    for start in range(first, last, CACHE_LINE):
        for group in range(words.shape[1]):
            for column in range(start, min(start + CACHE_LINE, last)):
                for byte in range(GROUP_BYTES):
                    square = 0
                    for shape in range(8):
                        square |= signed(_byte(words[unsigned(8 * column + shape), group], byte)) << 8 * shape
                    square = _transposed(square)
                    for turn in range(8):
                        table[unsigned(group * GROUP + 8 * byte + turn), unsigned(column)] = _byte(square, turn)


def _transposed(square: int) -> int:
    """Eight bytes as a square of bits, mirrored in its diagonal by swapping blocks of side 1, 2 and 4."""
    for distance, block in ((7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0x00000000F0F0F0F0)):
        differing = (square ^ square >> distance) & block
        square ^= differing | differing << distance
    return square


def _byte(word: int, index: int) -> np.uint8:
    return np.uint8(word >> 8 * index)

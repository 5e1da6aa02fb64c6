"""The data that Python and the kernels share. This file needs no Numba."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any  # one item of a structured array

MAX_CELLS = 25
TRACKS = 2  # the views that a node follows; more would save fewer nodes than their look-ups cost
MAX_SLOTS = 11  # for the patterns of both; it makes a node three cache lines long
MAX_VIEWS = MAX_PATTERNS = 128  # in a plan
MAX_DEPTH = 255  # no 5x5 board needs more than 205 moves
MOVES_PER_PATH_BYTE = 4
CACHE_LINE = 64
BATCH = 40  # nodes expanded together, so that their cache misses overlap
SNAPSHOTS = 256  # that a thread keeps, besides the root's
ROOT = 0
SCORE_PER_MOVE = 64

# The orders of a shape come in groups of 24 that differ only in the last four tiles. A move keeps a group together.
GROUP = 24
GROUP_BYTES = GROUP // 8
MAX_PATTERN_SIZE = 8

# An order is `group << TURN_BITS | turn`, where the turn is the order of those four tiles among themselves.
TURN_BITS = 5

# An edge is `next shape << REINSERTION_BITS | reinsertion`. A reinsertion is the change that a move makes to the order:
# `old slot * MAX_PATTERN_SIZE + new slot`, or 0 for none, where slots count the cells of a shape in reading order.
REINSERTION_BITS = 6
NO_EDGE = -1

# A move of the pruning automaton is `next state << 12 | the blank's new cell << 7 | its old cell << 2 | direction`.
STATE_SHIFT, NEW_CELL_SHIFT, OLD_CELL_SHIFT = 12, 7, 2
PRUNED = 0

NODE = np.dtype(
    [
        ("entries", "i8", MAX_SLOTS),  # each pattern's shape, order and distance
        ("state", "u4"),  # of the pruning automaton
        ("snapshot", "u4"),  # the serial number of its nearest ancestor's
        ("path", "u1", MAX_DEPTH // MOVES_PER_PATH_BYTE + 1),  # the blank's directions
        ("tiles", "u1", MAX_CELLS),  # the goal cell of whatever stands on each cell
        ("spare", "i1", TRACKS),  # how many more moves may raise each view's distance, within the bound
        ("views", "u1", TRACKS),
        ("depth", "u1"),
        ("remaining", "u1"),  # the bound less the depth
    ],
    align=True,
)

# One board, as it goes through `attempt`.
ATTEMPT = np.dtype(
    [
        ("tiles", "u1", MAX_CELLS),
        ("solved", "?"),
        ("bound", "i8"),  # no solution is shorter
        ("probes", "i8"),  # those finished at this bound
        ("estimate", "i8"),  # the root's distance, which sets their pace
        ("backward", "?"),  # whether the pass goes from the goal to the start; the kernel is given it turned round
        ("bound_cost", "i8"),  # the nodes that had been generated when the bound last rose
        ("expanded", "i8"),
        ("generated", "i8"),
        ("path", *NODE["path"].subdtype),  # type: ignore[misc]
    ],
    align=True,
)

PATTERN = np.dtype(
    [
        ("edges", "u8"),  # the address of int32[shape, link]
        ("regroup", "u8"),  # of uint16[reinsertion, group]
        ("bits", "u8"),  # of bit[order, shape]: sideways moves keep the order, and so stay in one row
        ("groups", "i8"),
        ("row_bytes", "i8"),
        ("link_of_step", "u1", MAX_CELLS * 4),
        ("shapes", "u8"),  # the address of int64[shape]
        ("first_shapes", "u8"),  # of int32[rank of the occupied cells]
        ("frame", "u1", MAX_CELLS),  # each cell of the board, turned or flipped to match the table
        ("tiles", "u1", MAX_PATTERN_SIZE),
        ("tile_count", "u1"),
    ],
    align=True,
)

VIEW = np.dtype([("size", "u1"), ("patterns", "u1", MAX_SLOTS)])
OWNER = np.dtype([("pattern", "u1"), ("place", "u1")])  # the pattern that holds a tile, and its place in the view

SNAPSHOT = np.dtype(
    [
        ("tiles", "u1", MAX_CELLS),
        ("depth", "u1"),
        ("state", "u4"),
        ("estimates", "i2", MAX_VIEWS),
        ("entries", "i8", MAX_PATTERNS),
    ],
    align=True,
)

CHILD = np.dtype(
    [
        ("parent", "u4"),
        ("move", "u4"),
        ("address", "u8"),  # of what is being fetched: first an edge, and then a bit
        ("entries", "i8", TRACKS),  # of the pattern that holds the moved tile
        ("pattern", "u2"),
        ("slots", "u2", TRACKS),
        ("spare", "i4", TRACKS),
    ],
    align=True,
)


class Guide(NamedTuple):
    """A plan's tables, as the search reads them."""

    patterns: Array  # PATTERN[pattern]
    views: Array  # VIEW[view]
    owners: Array  # OWNER[tile * MAX_VIEWS + view]
    holders: Array  # uint8, the patterns that hold each tile in turn
    first_holders: Array  # int64[tile], where they begin
    penalties: Array  # int32[the view that is chosen, another]; the last row is for no choice yet
    pruning: Array  # uint32[state * 4 + direction]
    turn_changes: Array
    links: int
    cells: int
    dark_cells: int  # of the board as a chessboard; they give the parity of a distance
    blank: int  # the goal's blank cell, and so the blank's name as a tile

    @classmethod
    def empty(cls) -> "Guide":
        """Of the same types as any other."""
        views, owners, numbers = np.empty(0, VIEW), np.empty(0, OWNER), np.empty(0, np.uint8)
        selection = views, owners, numbers, np.empty(0, np.int64), np.empty((0, 0), np.int32)
        return cls(np.empty(0, PATTERN), *selection, np.empty(0, np.uint32), numbers, 0, 0, 0, 0)


class Scratch(NamedTuple):
    """The memory of one searching thread."""

    stack: Array  # NODE, the open nodes with the deepest last
    parents: Array  # NODE
    children: Array  # CHILD
    alive: Array  # the numbers of the children that are still within the bound
    cells: Array  # [tile], where it stands
    snapshots: Array  # SNAPSHOT, the root's and then a ring
    serial: Array  # one number, that of the latest snapshot
    addresses: Array  # [pattern], of what is being fetched for a snapshot
    changes: Array  # [pattern], of its distance in a snapshot's last move
    releases: Array  # [remaining moves], the spare move that a probe then stops holding back

    @classmethod
    def allocate(cls) -> "Scratch":
        brood = 4 * BATCH + 1  # loops without branches write one past the last that they keep
        return cls(
            _aligned_nodes(3 * BATCH * (MAX_DEPTH + 1)),
            _aligned_nodes(BATCH),
            np.empty(brood, CHILD),
            np.empty(brood, np.uint32),
            np.empty(MAX_CELLS, np.uint8),
            np.empty(1 + SNAPSHOTS, SNAPSHOT),
            np.empty(1, np.int64),
            np.empty(MAX_PATTERNS, np.uint64),
            np.empty(MAX_PATTERNS, np.int8),
            np.empty(MAX_DEPTH + 1, np.int8),
        )


def _aligned_nodes(count: int) -> Array:
    memory = np.empty(count * NODE.itemsize + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][: count * NODE.itemsize].view(NODE)

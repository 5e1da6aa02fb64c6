"""The data that Python and the kernels share."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any  # one item of a structured array
unsigned: Any = np.uint64  # an unsigned index skips Numba's test for a negative one
signed: Any = np.int64

MAX_CELLS = 25
MAX_TRACKS = 3  # the views that a search follows; more would save about as much as their look-ups cost
MAX_SLOTS = 13  # for the patterns of them all
MAX_VIEWS = MAX_PATTERNS = 176  # in a plan
MAX_DEPTH = 255  # no 5x5 board needs more than 205 moves
MOVES_PER_PATH_BYTE = 4
PATH_BYTES = MAX_DEPTH // MOVES_PER_PATH_BYTE + 1
CACHE_LINE = 64
ROW = 32  # the power of two above MAX_CELLS
BATCH = 48  # nodes expanded together, so that their cache misses overlap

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
DISTANCE_MASK = 0xFFFF  # of an entry

# A move of the pruning automaton is `next state << 12 | the blank's new cell << 7 | its old cell << 2 | direction`.
STATE_SHIFT, NEW_CELL_SHIFT, OLD_CELL_SHIFT = 12, 7, 2
PRUNED = 0

NODE = np.dtype(
    [
        ("entries", "i8", MAX_SLOTS),  # each pattern's shape, order and distance
        ("state", "u4"),  # of the pruning automaton
        ("path", "u1", PATH_BYTES),  # the blank's directions
        ("tiles", "u1", MAX_CELLS),  # the goal cell of whatever stands on each cell
        ("spare", "i1", MAX_TRACKS),  # how many more moves may raise each view's distance, within the bound
        ("lead", "u1"),  # the track with the fewest, which is looked up first as it refuses the most children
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
        ("views", "u1", (2, MAX_TRACKS)),  # those to follow forward, and backward
        ("pause_at", "i8"),  # unless it is 0, no pass begins once so many nodes are generated
        ("expanded", "i8"),
        ("generated", "i8"),
        ("path", "u1", PATH_BYTES),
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
SLOT = np.dtype([("pattern", "u1"), ("slot", "u1"), ("track", "u2")])  # where a track keeps the pattern of a tile

# A pattern on its way home, to find its distance.
WALK = np.dtype(
    [
        ("pattern", "i8"),
        ("entry", "i8"),  # where it began; the distance counts its steps
        ("reached", "i8"),
        ("tried", "i8"),  # the entry across the link
        ("address", "u8"),  # of that entry's bit
        ("link", "i8"),
        ("failures", "i8"),  # the links tried since the last step
    ]
)

# A node that stands for `weight` of them, in a survey.
SAMPLE = np.dtype(
    [
        ("weight", "f8"),
        ("state", "u4"),
        ("tiles", "u1", MAX_CELLS),
        ("view_count", "u1"),
        ("views", "u1", MAX_VIEWS),  # those that would let a search come this far
        ("spare", "i1", MAX_VIEWS),  # by view
        ("entries", "i8", MAX_PATTERNS),
    ],
    align=True,
)
CANDIDATE = np.dtype([("parent", "u4"), ("move", "u4"), ("importance", "f8")])

CHILD = np.dtype(
    [
        ("parent", "u4"),
        ("move", "u4"),
        ("address", "u8"),  # of what is being fetched: first an edge, and then a bit
        ("entries", "i8", MAX_TRACKS),  # of the pattern that holds the moved tile
        ("pattern", "u1"),
        ("slots", "u1", MAX_TRACKS),
        ("track", "u1"),
        ("spare", "i1", MAX_TRACKS),
    ],
    align=True,
)


class Guide(NamedTuple):
    """A plan's tables, as the search reads them."""

    patterns: Array  # PATTERN[pattern]
    views: Array  # VIEW[view]
    owners: Array  # uint8[view, tile], the pattern that holds it
    pruning: Array  # uint32[state * 4 + direction]
    turn_changes: Array
    tracks: int
    links: int
    cells: int
    dark_cells: int  # of the board as a chessboard; they give the parity of a distance
    blank: int  # the goal's blank cell, and so the blank's name as a tile

    @classmethod
    def empty(cls) -> "Guide":
        """Of the same types as any other."""
        selection = np.empty(0, PATTERN), np.empty(0, VIEW), np.empty((0, 0), np.uint8)
        return cls(*selection, np.empty(0, np.uint32), np.empty(0, np.uint8), 0, 0, 0, 0, 0)


class Scratch(NamedTuple):
    """The memory of one searching thread."""

    stack: Array  # NODE, the open nodes with the deepest last
    batches: Array  # NODE[2, node], of parents and of their children in turn
    children: Array  # CHILD
    alive: Array  # the numbers of the children that are still within the bound
    cells: Array  # [tile], where it stands
    slots: Array  # SLOT[track * ROW + tile], with the tracks twice over so that any may lead
    walks: Array  # WALK[slot], which end with the root's entries
    releases: Array  # [remaining moves], the spare move that a probe then stops holding back

    @classmethod
    def allocate(cls) -> "Scratch":
        brood = 4 * BATCH + 1  # loops without branches write one past the last that they keep
        return cls(
            _aligned_nodes(3 * BATCH * (MAX_DEPTH + 1)),
            _aligned_nodes(2 * brood).reshape(2, brood),
            np.empty(brood, CHILD),
            np.empty(brood, np.uint32),
            np.empty(MAX_CELLS, np.uint8),
            np.empty(2 * MAX_TRACKS * ROW, SLOT),
            np.empty(MAX_SLOTS, WALK),
            np.empty(MAX_DEPTH + 1, np.int8),
        )


class Survey(NamedTuple):
    """The memory of a survey."""

    layers: Array  # SAMPLE[depth % 2, sample]
    candidates: Array  # CANDIDATE, the children of a layer
    sizes: Array  # [view], of the search if it followed that view too
    patterns: Array  # those that a move must update
    addresses: Array  # [pattern], of what is being fetched, or 0
    rises: Array  # [pattern]
    phase: Array  # one number, from 0 to 1, that stands in for chance

    @classmethod
    def allocate(cls, width: int) -> "Survey":
        return cls(
            np.empty((2, width + 1), SAMPLE),
            np.empty(4 * (width + 1), CANDIDATE),
            np.empty(MAX_VIEWS),
            np.empty(MAX_PATTERNS + 1, np.uint8),
            np.zeros(MAX_PATTERNS, np.uint64),
            np.empty(MAX_PATTERNS, np.int8),
            np.zeros(1),
        )


def _aligned_nodes(count: int) -> Array:
    memory = np.empty(count * NODE.itemsize + CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % CACHE_LINE :][: count * NODE.itemsize].view(NODE)

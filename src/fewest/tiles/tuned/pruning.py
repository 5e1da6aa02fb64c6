"""An automaton that refuses a path of the blank when an earlier path has the same effect (Taylor and Korf, 1993).

Earlier means shorter, or as long and first in the order of directions. Every part of the earliest path to a board is
the earliest for its own effect, so that path survives, and with it a shortest solution.
"""

from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from fewest.tiles.board import Shape
from fewest.tiles.tuned.grid import NO_CELL, neighbours
from fewest.tiles.tuned.kernels.records import NEW_CELL_SHIFT, OLD_CELL_SHIFT, PRUNED, STATE_SHIFT, Array

NONE = NO_CELL  # no path and no state, as well
TILE_BITS, TILES_PER_WORD, WORDS = 5, 12, 3


def automaton(grid: Shape, depth: int, poll: Callable[[], object]) -> Array:
    """`[state, direction]` is a move, for paths of up to `depth`. State `c` starts with the blank on cell `c`."""
    beside = np.array(neighbours(grid))
    following, cells = _merge_equivalent(*_states(beside, depth, poll), poll)
    moves = following << STATE_SHIFT | beside[cells] << NEW_CELL_SHIFT | cells[:, None] << OLD_CELL_SHIFT | np.arange(4)
    return np.where(following == NONE, PRUNED, moves).astype(np.uint32)


def _earliest_paths(beside: Array, depth: int, poll: Callable[[], object]) -> tuple[Array, Array, Array, list[int]]:
    """The tree of earliest paths from every cell, in layers.

    Returns each path's children by direction, its tail (itself without the first move), its last cell, and where each
    layer starts. A path is tried only if its tail is itself an earliest path.
    """
    starts = np.arange(len(beside))
    ends, tails, layers = [starts], [np.full(len(starts), NONE)], [0, len(starts)]
    children: list[Array] = []
    boards = np.zeros((len(starts), WORDS), np.int64)
    for cell in starts:
        boards[:, cell // TILES_PER_WORD] |= cell << cell % TILES_PER_WORD * TILE_BITS
    boards[:, -1] |= starts << TILE_BITS  # keeps the trees of different cells apart
    earlier = boards[:0]
    for _ in range(depth):
        poll()
        next_tails = children[-1][tails[-1] - layers[-3]] if children else beside
        parents, directions = np.nonzero(next_tails != NONE)
        cells = beside[ends[-1][parents], directions]
        candidates = _swapped(boards[parents], ends[-1][parents], cells)
        kept = np.concatenate([_unseen(earlier, candidates, start, poll) for start in range(len(beside))])
        children.append(np.full((len(boards), 4), NONE))
        children[-1][parents[kept], directions[kept]] = layers[-1] + np.arange(kept.sum())
        ends.append(cells[kept])
        tails.append(next_tails[parents, directions][kept])
        layers.append(layers[-1] + len(ends[-1]))
        earlier, boards = boards, candidates[kept]
    return np.concatenate(children), np.concatenate(tails), np.concatenate(ends), layers


def _swapped(boards: Array, first: Array, second: Array) -> Array:
    rows = np.arange(len(boards))
    fields = [(cells // TILES_PER_WORD, cells % TILES_PER_WORD * TILE_BITS) for cells in (first, second)]
    one, other = (boards[rows, word] >> shift & (1 << TILE_BITS) - 1 for word, shift in fields)
    for word, shift in fields:
        boards[rows, word] ^= (one ^ other) << shift
    return boards


def _unseen(earlier: Array, candidates: Array, start: int, poll: Callable[[], object]) -> Array:
    """Which candidates in one cell's tree are new. A board can only repeat one of its own layer, or of two before."""
    poll()
    bounds = [start << TILE_BITS, start + 1 << TILE_BITS]
    old, new = (
        boards[slice(*(bisect_left(boards[:, -1], bound) for bound in bounds))] for boards in (earlier, candidates)
    )
    return _classes(np.concatenate([old, new]))[1][len(old) :]


def _classes(rows: Array) -> tuple[Array, Array]:
    """A number for each row that equal rows share, and whether it is the first of them."""
    order = np.lexsort(rows.T)
    differs = np.r_[True, np.diff(rows[order], axis=0).any(axis=1)][: len(rows)]
    classes, first = np.empty_like(order), np.empty_like(differs)
    classes[order], first[order] = np.cumsum(differs) - 1, differs
    return classes, first


def _states(beside: Array, depth: int, poll: Callable[[], object]) -> tuple[Array, Array]:
    """Each state's successors and cell. A state is the longest ending of the path that a refused path starts with."""
    children, tails, ends, layers = _earliest_paths(beside, depth, poll)
    inner = np.arange(len(beside), len(children))
    needed = np.zeros(len(ends) + 1, bool)  # the extra one answers for NONE
    needed[: len(beside)] = True
    needed[inner] = ((children[inner] == NONE) & (children[tails[inner]] != NONE)).any(axis=1)
    spans = [slice(*span) for span in pairwise(layers)]
    for span in reversed(spans[:-1]):
        needed[span] |= needed[children[span]].any(axis=1)
    state_of = np.r_[np.cumsum(needed[:-1]) - 1, NONE]
    for span in spans[1:]:
        state_of[span] = np.where(needed[span], state_of[span], state_of[tails[span]])
    paths = np.flatnonzero(needed)
    return state_of[children[paths]], ends[paths]


def _merge_equivalent(following: Array, cells: Array, poll: Callable[[], object]) -> tuple[Array, Array]:
    """Moore's minimisation, which keeps the automaton in cache. The starting states keep their numbers."""
    classes, count = cells, 0
    while count <= classes.max():
        poll()
        count = classes.max() + 1
        classes, first = _classes(np.c_[classes, np.r_[classes, NONE][following]])
    kept = np.flatnonzero(first)
    number = np.empty(count, np.int64)
    number[classes[kept]] = np.arange(count)
    return np.r_[number[classes], NONE][following[kept]], cells[kept]

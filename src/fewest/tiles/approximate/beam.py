"""Beam search whose cost per state does not depend on the size of the board.

No board is ever copied. The paths to the beam's states form a tree, kept as a *tour*: the steps of a walk round it.
Each layer walks one board along the tour, and writes the next tour on the way. Moves that all paths share are made for
good. States are ranked by their *strain*, which is 0 only at the goal and is no lower bound.
"""

from random import Random
from typing import NamedTuple

import numpy as np

from fewest.engine.intrinsics import multiply_high
from fewest.engine.jit import inline, kernel
from fewest.tiles.approximate.field import BLANK, Array, Field, blank_of, opposite, slide, undo
from fewest.tiles.approximate.strain import Strain, is_placed, pull_change, strain_change

BACK, LEAF = 4, 5  # in a tour, beside the four directions
PATIENCE = 30  # the layers that may pass without a new least strain
BINS = 1024
TOUR_PER_STATE, TOUR_SPARE = 128, 1 << 14
MAX_DEPTH = 1 << 12  # of the tree
SEEN_PER_STATE = 16

# A `key` is a hash of the board that is 0 at the goal. `parent` counts the leaves of the tour.
NODE = np.dtype(
    [("key", np.uint64), ("strain", np.int64), ("parent", np.int32), ("focus", np.int16), ("direction", np.int16)]
)
STATUS_FIELDS = "nodes tour_start tour_end first_move layers stale_layers least_strain best_from best_length"
STATUS = np.dtype([(name, np.int64) for name in STATUS_FIELDS.split()])
BYTES_PER_STATE = 5 * NODE.itemsize + 2 * TOUR_PER_STATE + 4 * SEEN_PER_STATE


class Beam(NamedTuple):
    width: int
    status: Array  # one record
    nodes: Array  # the beam, in the order of the tour
    children: Array
    tours: Array  # two, which take turns
    best: Array  # the cells on the way to the least strain so far, after the first `best_from` moves
    seen: Array  # the keys of recent states; a newer one may take the place of an older
    counts: Array
    tile_keys: Array
    cell_keys: Array


def beam_for(field: Field, width: int) -> Beam:
    tour_size = TOUR_PER_STATE * width + TOUR_SPARE
    keys = np.frombuffer(Random(width).randbytes(16 * len(field.tiles)), np.uint64).reshape(2, -1)
    return Beam(
        width,
        np.zeros(1, STATUS),
        np.empty(width, NODE),
        np.empty(4 * width, NODE),
        np.empty((2, tour_size), np.uint8),
        np.empty(MAX_DEPTH, np.int16),
        np.zeros(SEEN_PER_STATE * width + 1024, np.uint32),
        np.empty(BINS, np.int32),
        *keys,
    )


def begin(field: Field, beam: Beam, focus: int = BLANK) -> None:
    """Set the beam to search from the field as it stands: for the goal, or under a pull for the end of the edge."""
    key = beam.cell_keys[0]  # under a pull, keys need only differ from each other
    if focus == BLANK:
        cells = np.flatnonzero(field.tiles)
        tiles = field.tiles[cells]
        key = np.sum(beam.tile_keys[tiles] * (beam.cell_keys[cells] - beam.cell_keys[tiles]))
    beam.status[:] = 0
    beam.status["tour_end"] = 1
    beam.status["first_move"] = beam.status["best_from"] = field.moves_made[0]
    beam.tours[0, 0] = LEAF
    beam.nodes[0] = (key, 0, 0, focus, BACK)
    beam.seen[:] = 0


@kernel
def advance(field: Field, strain: Strain, beam: Beam, work: int, max_moves: int) -> bool:
    """Search about `work` states. At the goal, or if the strain stops falling, move to the best board and say so."""
    status = beam.status[0]
    if status.layers == 0:
        _keep_best(beam, _list_children(field, strain, beam, 0, 0))
    while work > 0:
        work -= status.nodes + 1
        child_count, at_goal = _grow(field, strain, beam)
        _keep_best(beam, child_count)
        depth = status.layers - (field.moves_made[0] - status.first_move)
        is_full = status.tour_end + 3 * beam.width > beam.tours.shape[1] or depth + 1 >= MAX_DEPTH
        is_stuck = status.nodes == 0 or status.stale_layers > PATIENCE
        if at_goal or is_full or is_stuck or field.moves_made[0] >= max_moves:
            while field.moves_made[0] > status.best_from:
                undo(field)
            for move in range(status.best_length):
                slide(field, beam.best[move])
            return True
    return False


@inline
def _grow(field: Field, strain: Strain, beam: Beam) -> tuple[int, bool]:
    """Hang the beam's nodes on the tour, drop the branches that got none, and list the nodes' children."""
    status, root = beam.status[0], field.moves_made[0]
    old, new = beam.tours[status.layers % 2], beam.tours[1 - status.layers % 2]
    length = leaf = next_node = child_count = 0
    fork = lowest = len(field.path)  # the move after which paths part, and the lowest reached since the first node
    at_goal = False
    status.layers += 1
    status.stale_layers += 1
    for token in old[status.tour_start : status.tour_end]:
        if token < BACK:
            slide(field, blank_of(field) + field.steps[token])
            new[length] = token
            length += 1
        elif token == BACK:
            undo(field)
            if new[length - 1] < BACK:
                length -= 1
            else:
                new[length] = BACK
                length += 1
                lowest = min(lowest, field.moves_made[0])
        else:
            while next_node < status.nodes and beam.nodes[next_node].parent == leaf:
                node = beam.nodes[next_node]
                fork = lowest = min(lowest, field.moves_made[0])
                slide(field, blank_of(field) + field.steps[node.direction])
                new[length], new[length + 1], new[length + 2] = node.direction, LEAF, BACK
                length += 3
                if node.strain < status.least_strain:
                    _note_best(field, beam, root, node.strain)
                    at_goal = node.focus == strain.edge.corner if strain.pull else node.key == 0
                child_count = _list_children(field, strain, beam, next_node, child_count)
                undo(field)
                next_node += 1
            leaf += 1
    shared = fork - root if next_node else 0
    for token in new[:shared]:
        slide(field, blank_of(field) + field.steps[token])
    status.tour_start, status.tour_end = shared, length - shared
    return child_count, at_goal


@inline
def _note_best(field: Field, beam: Beam, root: int, strain: int) -> None:
    status = beam.status[0]
    status.least_strain, status.stale_layers = strain, 0
    status.best_from, status.best_length = root, field.moves_made[0] - root
    for move in range(status.best_length):
        beam.best[move] = field.path[root + 1 + move]


@inline
def _list_children(field: Field, strain: Strain, beam: Beam, parent: int, count: int) -> int:
    node, blank = beam.nodes[parent], blank_of(field)
    for direction in range(4):
        cell = blank + field.steps[direction]
        if field.locked[cell] or direction == opposite(node.direction):
            continue
        if strain.pull and is_placed(field, strain.edge, node.focus, cell):
            continue
        key = node.key + beam.tile_keys[field.tiles[cell]] * (beam.cell_keys[blank] - beam.cell_keys[cell])
        slot, mark = multiply_high(key, np.uint64(len(beam.seen))), np.uint32(key) | np.uint32(1)
        if beam.seen[slot] != mark:
            beam.seen[slot] = mark
            child = beam.children[count]
            pull, child.focus = pull_change(field, strain, node.focus, cell, blank) if strain.pull else (0, BLANK)
            child.key, child.parent, child.direction = key, parent, direction
            child.strain = node.strain + strain_change(field, strain, cell, blank) + pull
            count += 1
    return count


@inline
def _keep_best(beam: Beam, count: int) -> None:
    """The children of least strain become the beam, in their order. A histogram finds where to draw the line."""
    children, counts = beam.children[:count], beam.counts[: min(BINS, 4 * count)]
    least, most = 1 << 62, -1 << 62
    for child in children:
        least, most = min(least, child.strain), max(most, child.strain)
    scale = (len(counts) - 1) / max(1, most - least)
    for at in range(len(counts)):
        counts[at] = 0
    for child in children:
        counts[int((child.strain - least) * scale)] += 1
    last_bin, room = 0, beam.width
    while last_bin < len(counts) and counts[last_bin] <= room:
        room -= counts[last_bin]
        last_bin += 1
    kept = 0
    for child in children:
        its_bin = int((child.strain - least) * scale)
        if its_bin < last_bin or (its_bin == last_bin and room > 0):
            room -= its_bin == last_bin
            beam.nodes[kept] = child
            kept += 1
    beam.status[0].nodes = kept

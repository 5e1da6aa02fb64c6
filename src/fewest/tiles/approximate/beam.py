"""Beam search whose cost per state does not depend on the size of the board.

No board is ever copied. The paths to the beam's states form a tree, kept as a *tour*: the steps of a walk round it.
Each layer walks one board along the tour, and writes the next tour on the way. Moves that all paths share are made for
good. States are ranked by their *energy*, which is 0 only at the goal and is no lower bound.
"""

from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from fewest.engine.primitives import multiply_high
from fewest.tiles.approximate.energy import Energy, energy_change, is_placed, pull_change, straying
from fewest.tiles.approximate.field import BLANK, Array, Field, as_cell, blank_of, opposite, slide, undo, unsigned
from fewest.tiles.compiling import SHORTENING

BACK, LEAF = 4, 5  # in a tour, beside the four directions
LAYERS_PER_NOTE = 32  # of the best state, on a route
BINS = 1024
TOUR_PER_STATE, TOUR_SPARE = 128, 1 << 14
MAX_DEPTH = 1 << 12  # of the tree
SEEN_PER_STATE = 16

# A `score` ranks a child: its energy, with what only the blank's cell adds.
# A `key` is a hash of the board that is 0 at the goal. `parent` counts the leaves of the tour.
NODE = np.dtype(
    [
        ("key", np.uint64),
        ("energy", np.int64),
        ("score", np.int64),
        ("parent", np.int32),
        ("focus", np.int16),
        ("direction", np.int16),
        ("blank", np.uint16),
    ],
    align=True,
)
STATUS_FIELDS = "nodes tour_start tour_end first_move layers stale_layers least_energy best_from best_length"
STATUS = np.dtype([(name, np.int64) for name in STATUS_FIELDS.split()])
BYTES_PER_STATE = 5 * NODE.itemsize + 2 * TOUR_PER_STATE + 4 * SEEN_PER_STATE


class Beam(NamedTuple):
    width: int
    status: Array  # one record
    nodes: Array  # the beam, in the order of the tour
    children: Array
    tours: Array  # two, which take turns
    best: Array  # the cells on the way to the least energy so far, after the first `best_from` moves
    seen: Array  # the keys of recent states; a newer one may take the place of an older
    counts: Array
    least_at: Array  # the least score among the children whose blank is in each cell
    tile_keys: Array
    cell_keys: Array
    patience: int = -1  # the layers that may pass without a new least energy
    diversity: float = 0.0  # how far a child is ranked among those with the same blank, from 0 to 1


def beam_for(field: Field, width: int) -> Beam:
    tour_size = TOUR_PER_STATE * width + TOUR_SPARE
    return Beam(
        width,
        np.zeros(1, STATUS),
        np.empty(width + 1, NODE),
        np.empty(4 * width, NODE),
        np.empty((2, tour_size), np.uint8),
        np.empty(MAX_DEPTH, np.int16),
        np.zeros(SEEN_PER_STATE * width + 1024, np.uint32),
        np.empty(BINS, np.int32),
        np.empty(len(field.tiles), np.int64),
        *_keys(len(field.tiles)),
    )


@lru_cache(maxsize=2)
def _keys(cells: int) -> Array:
    return np.frombuffer(Random(0).randbytes(16 * cells), np.uint64).reshape(2, -1)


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
    beam.nodes[0] = (key, 0, 0, 0, focus, BACK, 0)
    beam.seen[:] = 0


@SHORTENING.kernel
def advance(field: Field, energy: Energy, beam: Beam, work: int, max_moves: int) -> bool:
    """Search about `work` states. At the goal, or if the energy stops falling, move to the best board and say so."""
    status = beam.status[0]
    if status.layers == 0:
        _keep_best(beam, _list_children(field, energy, beam, 0, 0))
    while work > 0:
        work -= status.nodes + 1
        child_count, at_goal = _grow(field, energy, beam)
        _keep_best(beam, child_count)
        depth = status.layers - (field.moves_made[0] - status.first_move)
        is_full = status.tour_end + 3 * beam.width > beam.tours.shape[1] or depth + 1 >= MAX_DEPTH
        is_stuck = status.nodes == 0 or (status.layers >= len(energy.route) and status.stale_layers > beam.patience)
        if at_goal or is_full or is_stuck or field.moves_made[0] >= max_moves:
            while field.moves_made[0] > status.best_from:
                undo(field)
            for move in range(status.best_length):
                slide(field, beam.best[move])
            return True
    return False


def _grow(field: Field, energy: Energy, beam: Beam) -> tuple[int, bool]:
    """Hang the beam's nodes on the tour, drop the branches that got none, and list the nodes' children."""
    status, root = beam.status[0], field.moves_made[0]
    old, new = beam.tours[status.layers % 2], beam.tours[1 - status.layers % 2]
    length = leaf = next_node = child_count = 0
    fork = lowest = len(field.path)  # the move after which paths part, and the lowest reached since the first node
    at_goal = False
    status.layers += 1
    status.stale_layers += 1
    if status.layers <= len(energy.route):  # a route is followed even uphill
        is_noted = (len(energy.route) - status.layers) % LAYERS_PER_NOTE == 0
        status.least_energy = 1 << 62 if is_noted else -1 << 62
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
                is_goal = node.focus == energy.edge.corner if energy.pull else node.key == 0
                if not at_goal and (is_goal or node.energy < status.least_energy):
                    _note_best(field, beam, root, node.energy)
                    at_goal = is_goal
                child_count = _list_children(field, energy, beam, next_node, child_count)
                undo(field)
                next_node += 1
            leaf += 1
    shared = fork - root if next_node else 0
    for token in new[:shared]:
        slide(field, blank_of(field) + field.steps[token])
    status.tour_start, status.tour_end = shared, length - shared
    return child_count, at_goal


def _note_best(field: Field, beam: Beam, root: int, energy: int) -> None:
    status = beam.status[0]
    status.least_energy, status.stale_layers = energy, 0
    status.best_from, status.best_length = root, field.moves_made[0] - root
    for move in range(status.best_length):
        beam.best[move] = field.path[root + 1 + move]


def _list_children(field: Field, energy: Energy, beam: Beam, parent: int, count: int) -> int:
    node, blank = beam.nodes[parent], blank_of(field)
    for direction in range(4):
        cell = as_cell(blank + field.steps[direction])
        if field.locked[cell] or direction == opposite(node.direction):
            continue
        if energy.pull and is_placed(field, energy.edge, node.focus, cell):
            continue
        key = node.key + beam.tile_keys[unsigned(field.tiles[cell])] * (beam.cell_keys[blank] - beam.cell_keys[cell])
        slot, mark = unsigned(multiply_high(key, len(beam.seen))), np.uint32(key) | np.uint32(1)
        if beam.seen[slot] != mark:
            beam.seen[slot] = mark
            child = beam.children[unsigned(count)]
            pull, child.focus = pull_change(field, energy, node.focus, cell, blank) if energy.pull else (0, BLANK)
            child.key, child.parent, child.direction = key, parent, direction
            child.energy = node.energy + energy_change(field, energy, cell, blank) + pull
            child.blank, child.score = cell, child.energy + straying(field, energy, cell, beam.status[0].layers)
            count += 1
    return count


def _keep_best(beam: Beam, count: int) -> None:
    """The children of least energy become the beam, in their order. A histogram finds where to draw the line."""
    children, counts = beam.children[:count], beam.counts[: min(BINS, 4 * count)]
    if beam.diversity:
        _favour_rare_blanks(beam, children)
    least, most = 1 << 62, -1 << 62
    for child in children:
        least, most = min(least, child.score), max(most, child.score)
    scale = (len(counts) - 1) / max(1, most - least)
    for at in range(len(counts)):
        counts[at] = 0
    for child in children:
        child.score = int((child.score - least) * scale)
        counts[unsigned(child.score)] += 1
    last_bin, room = 0, beam.width
    while last_bin < len(counts) and counts[last_bin] <= room:
        room -= counts[last_bin]
        last_bin += 1
    kept = 0
    for child in children:
        beam.nodes[unsigned(kept)] = child
        is_last = (child.score == last_bin) & (room > 0)
        room -= is_last
        kept += is_last | (child.score < last_bin)
    beam.status[0].nodes = kept


def _favour_rare_blanks(beam: Beam, children: Array) -> None:
    """Measure each child partly against those with the same blank, or the beam would crowd into one spot."""
    for child in children:
        beam.least_at[child.blank] = 1 << 62
    for child in children:
        beam.least_at[child.blank] = min(beam.least_at[child.blank], child.score)
    for child in children:
        child.score -= int(beam.diversity * beam.least_at[child.blank])

"""How far from solved a board looks to the beam.

Strain grows faster than a tile's distance from home, so the beam leaves no stragglers that are dear to fetch later.
That alone solves a small board. On a large one the blank soon exhausts its surroundings, and needs a *pull*: a reward
for approaching the *focus*, the first tile that an edge lacks, and for bringing it home.
"""

from typing import NamedTuple

import numpy as np

from fewest.engine.jit import inline
from fewest.tiles.approximate.field import Array, Field, distance, lanes_crossed
from fewest.tiles.approximate.peeling import Edge

UNIT = 1024  # the strain of a tile that is next to its home
STRAIGHTNESS = 0.6  # how far a distance is measured as the crow flies: diagonal travel takes the blank fewer moves
CONFLICT = 3.5
MOVES_PER_STEP = 3  # of the blank, to take the focus one cell


class Strain(NamedTuple):
    by_offset: Array  # of one tile, by `cell - tile + len(field.tiles)`
    conflict: int  # of two tiles that stand in their home row or column in the wrong order
    pull: int  # for each move that the edge still needs; 0 for none
    edge: Edge


def strain_for(field: Field, power: float) -> Strain:
    down, across = np.divmod(np.arange(-len(field.tiles), len(field.tiles)) + field.cols, field.stride)
    down, across = np.abs(down), np.abs(across - field.cols)
    length = (1 - STRAIGHTNESS) * (down + across) + STRAIGHTNESS * np.hypot(down, across)
    return Strain((UNIT * length**power).astype(np.int64), int(UNIT * CONFLICT), 0, Edge(0, 0, 0, 0, 0))


def pulling(strain: Strain, edge: Edge, power: float) -> Strain:
    """The pull is just strong enough to outweigh what one move can do to a tile that is far from home."""
    return strain._replace(pull=int(UNIT * power * edge.reach ** (power - 1)), edge=edge)


@inline
def strain_change(field: Field, strain: Strain, cell: int, blank: int) -> int:
    """When the tile in `cell` slides into the blank."""
    tile = field.tiles[cell]
    origin = len(field.tiles) - tile
    change = strain.by_offset[origin + blank] - strain.by_offset[origin + cell]
    lane_of, place_of, along, length = lanes_crossed(field, cell, blank)
    enters_home_lane, leaves_home_lane = lane_of[tile] == lane_of[blank], lane_of[tile] == lane_of[cell]
    if enters_home_lane or leaves_home_lane:
        wall = tile - place_of[tile] * along
        conflicts = 0
        for place in range(1, length + 1):
            other = field.tiles[wall + place * along]
            is_reversed = (place - place_of[cell]) * (place_of[other] - place_of[tile]) < 0
            conflicts += (lane_of[other] == lane_of[tile]) & is_reversed
        change += strain.conflict * (conflicts if enters_home_lane else -conflicts)
    return change


@inline
def is_placed(field: Field, edge: Edge, focus: int, cell: int) -> bool:
    """Whether the cell is on the edge before the focus."""
    by_way_of_cell = distance(field, edge.first, cell) + distance(field, cell, focus)
    return cell != focus and by_way_of_cell == distance(field, edge.first, focus)


@inline
def pull_change(field: Field, strain: Strain, focus: int, cell: int, blank: int) -> tuple[int, int]:
    """When the tile in `cell` slides into the blank: the change, and the focus afterwards."""
    edge, tile = strain.edge, field.tiles[cell]
    before = _moves_needed(field, edge, focus, field.where[focus], blank)
    if tile == focus == blank:
        focus += edge.along
        while focus != edge.corner and field.tiles[focus] == focus:
            focus += edge.along
    after = _moves_needed(field, edge, focus, blank if tile == focus else field.where[focus], cell)
    return strain.pull * (after - before), focus


@inline
def _moves_needed(field: Field, edge: Edge, focus: int, focus_cell: int, blank: int) -> int:
    """Roughly, to fill the edge up to its corner. Each later tile counts as more than the focus can."""
    if focus == edge.corner:
        return 0
    later = distance(field, focus, edge.corner) * (MOVES_PER_STEP + 2) * (field.rows + field.cols)
    return later + MOVES_PER_STEP * distance(field, focus_cell, focus) + distance(field, blank, focus_cell)

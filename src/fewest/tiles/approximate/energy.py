"""How far from solved a board looks to the beam.

Energy grows faster than a tile's distance from home, so the beam leaves no stragglers that are dear to fetch later.
That alone solves a small board. On a large one the blank soon exhausts its surroundings, and must be led on: either
along a *route*, or by a *pull* to the *focus*, the first tile that an edge lacks.
"""

from typing import NamedTuple

import numpy as np

from fewest.tiles.approximate.field import Array, Field, as_cell, distance, lanes_crossed, signed, unsigned
from fewest.tiles.approximate.peeling import Edge

NO_EDGE, NO_ROUTE, LEVEL = Edge(0, 0, 0, 0, 0), np.empty(0, np.int16), np.empty(0, np.int64)
UNIT = 1024  # the energy of a tile that is next to its home
MOVES_PER_STEP = 3  # of the blank, to take the focus one cell


class Energy(NamedTuple):
    by_offset: Array  # of one tile, by `cell - tile + len(field.tiles)`
    conflict: int = 0  # of two tiles that stand in their home row or column in the wrong order
    border: int = 0  # between a tile that is home and one that is not, which keeps the unsolved part in one piece
    pull: int = 0  # for each move that the edge still needs
    edge: Edge = NO_EDGE
    route: Array = NO_ROUTE  # a cell for each move
    levelling: Array = LEVEL  # by the blank's cell, while it follows the route
    straying: int = 0  # for the square of the blank's distance from the route


def tile_energies(field: Field, power: float, straightness: float) -> Array:
    """`straightness` is how far distance is measured as the crow flies: diagonal travel takes the blank fewer moves."""
    down, across = np.divmod(np.arange(-len(field.tiles), len(field.tiles)) + field.cols, field.stride)
    down, across = np.abs(down), np.abs(across - field.cols)
    length = (1 - straightness) * (down + across) + straightness * np.hypot(down, across)
    return (UNIT * length**power).astype(np.int64)


def energy_change(field: Field, energy: Energy, cell: int, blank: int) -> int:
    """When the tile in `cell` slides into the blank."""
    tile = field.tiles[cell]
    origin = len(field.tiles) - tile
    change = energy.by_offset[unsigned(origin + blank)] - energy.by_offset[unsigned(origin + cell)]
    if energy.conflict:
        change += energy.conflict * _conflict_change(field, tile, cell, blank)
    if tile in (cell, blank):
        borders = 0
        for step in field.steps:
            beside = as_cell(tile + step)
            borders += -1 if field.locked[beside] | ((field.tiles[beside] == beside) & (beside != cell)) else 1
        change += energy.border * (borders if tile == blank else -borders)
    return change


def _conflict_change(field: Field, tile: int, cell: int, blank: int) -> int:
    lane_of, place_of, along, length = lanes_crossed(field, cell, blank)
    lane, home, here = lane_of[unsigned(tile)], place_of[unsigned(tile)], place_of[cell]
    sign, conflicts = signed(lane == lane_of[blank]) - signed(lane == lane_of[cell]), 0
    if sign:
        for place in range(1, length + 1):
            other = unsigned(field.tiles[unsigned(tile + (place - home) * along)])
            conflicts += (lane_of[other] == lane) & ((place - here) * (place_of[other] - home) < 0)
    return sign * conflicts


def straying(field: Field, energy: Energy, blank: int, moves: int) -> int:
    if moves >= len(energy.route):
        return 0
    guide = as_cell(energy.route[moves])
    down, across = field.row_of[blank] - field.row_of[guide], field.col_of[blank] - field.col_of[guide]
    return energy.levelling[blank] + energy.straying * (down * down + across * across)


def is_placed(field: Field, edge: Edge, focus: int, cell: int) -> bool:
    """Whether the cell is on the edge before the focus."""
    by_way_of_cell = distance(field, edge.first, cell) + distance(field, cell, focus)
    return cell != focus and by_way_of_cell == distance(field, edge.first, focus)


def pull_change(field: Field, energy: Energy, focus: int, cell: int, blank: int) -> tuple[int, int]:
    """When the tile in `cell` slides into the blank: the change, and the focus afterwards."""
    edge, tile = energy.edge, field.tiles[cell]
    before = _moves_needed(field, edge, focus, field.where[focus], blank)
    if tile == focus == blank:
        focus += edge.along
        while focus != edge.corner and field.tiles[focus] == focus:
            focus += edge.along
    after = _moves_needed(field, edge, focus, blank if tile == focus else field.where[focus], cell)
    return energy.pull * (after - before), focus


def _moves_needed(field: Field, edge: Edge, focus: int, focus_cell: int, blank: int) -> int:
    """Roughly, to fill the edge up to its corner. Each later tile counts as more than the focus can."""
    if focus == edge.corner:
        return 0
    later = distance(field, focus, edge.corner) * (MOVES_PER_STEP + 2) * (field.rows + field.cols)
    return later + MOVES_PER_STEP * distance(field, focus_cell, focus) + distance(field, blank, focus_cell)

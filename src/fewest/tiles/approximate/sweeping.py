"""Sorting a large board roughly, by sweeping the blank over it again and again.

On each sweep the beam keeps near a winding route, and moves whichever tiles there gain the most. Tiles are fetched by
no trip of their own, so about four moves in five bring one nearer home.
"""

import numpy as np

from fewest.tiles.approximate.energy import UNIT, Energy, tile_energies
from fewest.tiles.approximate.field import Array, Field, blank_point, inner_cells, manhattan

POWER = 2.4  # high, as a tile that is left far from home is dear to fetch afterwards
LANE_WIDTH, MOVES_PER_CELL = 4, 3
STRAYING = 0.07  # for a squared distance, as a share of what a step does to a typical tile
MARGIN = 0.3  # of the tiles' mean distance, at most
GOLDEN_RATIO = 0.618  # its multiples spread evenly


def sweep_energy(field: Field, number: int) -> Energy:
    """Few tiles need to cross the rim of the board while they are far from home, so most sweeps leave a margin."""
    cells, by_offset = inner_cells(field), tile_energies(field, POWER, straightness=1)
    mean_distance = manhattan(field) / cells.size
    margins = [
        int(number * GOLDEN_RATIO % 1 * MARGIN * mean_distance * side / max(cells.shape)) for side in cells.shape
    ]
    area = cells[margins[0] : field.rows - margins[0], margins[1] : field.cols - margins[1]]
    row, col = blank_point(field)
    area = area[:: 1 if 2 * row < field.rows else -1, :: 1 if 2 * col < field.cols else -1]
    step = POWER * (mean_distance / 1.3) ** (POWER - 1)  # a straight line is shorter by about so much
    return Energy(
        by_offset,
        route=_route(area.T if number % 2 else area, more_lanes=number // 2 % 2),
        levelling=_levelling(field, by_offset),
        straying=int(UNIT * STRAYING * step),
    )


def _route(area: Array, more_lanes: int) -> Array:
    """To and fro along the rows. The number of lanes varies, so that they do not always miss the same cells."""
    lanes = np.linspace(1, len(area) - 2, round(len(area) / LANE_WIDTH) + more_lanes).round().astype(int)
    area, stretches = area[:, 1:-1], []
    for lane, following in zip(lanes, [*lanes[1:], lanes[-1]], strict=True):
        stretches += [area[lane], area[lane:following, -1]]
        area = area[:, ::-1]
    return np.repeat(np.concatenate(stretches), MOVES_PER_CELL).astype(np.int16)


def _levelling(field: Field, by_offset: Array) -> Array:
    """Tiles at the rim mostly belong further in, so the blank gains by going outward, and loses as much coming back.

    A beam cannot see that far, and would be trapped in a corner. This cancels the mean slope of each row and column.
    """
    cells, levelling = inner_cells(field), np.zeros(len(field.tiles), np.int64)
    tiles = field.tiles[cells]
    offsets = cells - np.where(tiles, tiles, cells) + len(field.tiles)
    for lines, step, across in ((offsets, field.stride, 1), (offsets.T, 1, 0)):
        forth = (by_offset[lines[1:] - step] - by_offset[lines[1:]]).mean(axis=1)
        back = (by_offset[lines[:-1] + step] - by_offset[lines[:-1]]).mean(axis=1)
        levelling[cells] += np.expand_dims(np.r_[0, np.cumsum(back - forth) / 2], across).astype(np.int64)
    return levelling

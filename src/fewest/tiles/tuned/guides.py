"""A plan's patterns and views, in the form in which the search reads them."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from fewest.tiles.board import Shape
from fewest.tiles.tuned.grid import links, neighbours
from fewest.tiles.tuned.kernels.records import (
    GROUP,
    MAX_VIEWS,
    OWNER,
    PATTERN,
    SCORE_PER_MOVE,
    TRACKS,
    VIEW,
    Array,
    Guide,
)
from fewest.tiles.tuned.orders import regroup, turn_changes
from fewest.tiles.tuned.partitions import Tiles
from fewest.tiles.tuned.plans import Kind, Plan, Table, table_for

SPREAD_MOVES = 0.15  # by so much a view's estimate counts for less, for each unit of its patterns' spread
LIKENESS_MOVES = 8  # and by so much, if it is just like the one that was chosen
NEVER = 1 << 20

Parts = Mapping[Table, Mapping[str, Array]]  # the arrays of each table, named as the fields of `PATTERN`


def guide_for(plan: Plan, parts: Parts, pruning: Array) -> Guide:
    """It holds only the addresses of the parts, so the caller must keep those alive."""
    grid = plan.kind.grid
    numbers = {tiles: number for number, tiles in enumerate(dict.fromkeys(sum(plan.views, ())))}
    patterns = np.zeros(len(numbers), PATTERN)
    for tiles, number in numbers.items():
        _describe(patterns[number], plan.kind, tiles, parts)
    views, owners = np.zeros(len(plan.views), VIEW), np.zeros((grid.cells, MAX_VIEWS), OWNER)
    views["size"] = list(map(len, plan.views))
    members = [(view, place, numbers[tiles]) for view, own in enumerate(plan.views) for place, tiles in enumerate(own)]
    view, place, number = np.array(members).T
    views["patterns"][view, place] = number
    holds = np.array([[tile in tiles for tiles in numbers] for tile in range(grid.cells)])
    tile, member = np.nonzero(holds[:, number])
    owners["pattern"][tile, view[member]], owners["place"][tile, view[member]] = number[member], place[member]
    return Guide(
        patterns,
        views,
        owners.ravel(),
        holders=np.nonzero(holds)[1].astype(np.uint8),
        first_holders=np.r_[0, holds.sum(axis=1).cumsum()],
        penalties=_penalties(plan.kind, owners["pattern"][:, : len(views)]),
        pruning=pruning,
        turn_changes=turn_changes(),
        links=len(links(grid)),
        cells=grid.cells,
        dark_cells=sum(sum(divmod(cell, grid.cols)) % 2 << cell for cell in range(grid.cells)),
        blank=plan.kind.blank,
    )


def _describe(pattern: Array, kind: Kind, tiles: Tiles, parts: Parts) -> None:
    table, frame = table_for(kind, tiles)
    for field, array in parts[table].items():
        pattern[field] = array.ctypes.data
    pattern["tile_count"], pattern["groups"] = len(tiles), regroup(len(tiles)).shape[1]
    pattern["row_bytes"] = len(parts[table]["bits"]) // (pattern["groups"] * GROUP)
    pattern["frame"][: len(frame)] = frame
    pattern["tiles"][: len(tiles)] = sorted(tiles, key=frame.__getitem__)
    pattern["link_of_step"][: 4 * len(frame)] = _links_of_steps(kind.grid, frame)


@cache
def _links_of_steps(grid: Shape, frame: tuple[int, ...]) -> list[int]:
    numbers = {frozenset(link): number for number, link in enumerate(links(grid.upright))}
    steps = [{frame[cell], frame[other]} for cell, beside in enumerate(neighbours(grid)) for other in beside]
    return [numbers.get(frozenset(step), 0) for step in steps]


def _penalties(kind: Kind, owners: Array) -> Array:
    """Compact patterns keep more of their estimate further down. Views are alike as far as they share borders."""
    count = owners.shape[1]
    penalties = np.zeros((count + 1, count), np.int32)
    if count > TRACKS:
        one, other = np.array([link for link in links(kind.grid) if kind.blank not in link]).T
        borders = owners[one] != owners[other]
        shared = (borders[:, :, None] & borders[:, None, :]).sum(axis=0)
        lengths = np.sqrt(shared.diagonal())
        penalties[:count] = shared / np.outer(lengths, lengths) * LIKENESS_MOVES * SCORE_PER_MOVE
        points = np.array(np.divmod(tiles := np.delete(np.arange(kind.grid.cells), kind.blank), kind.grid.cols)).T
        together = owners[tiles, None] == owners[None, tiles]
        squares = ((points[:, None] - points) ** 2).sum(axis=2, keepdims=True)
        spreads = (together * squares / together.sum(axis=1, keepdims=True)).sum(axis=(0, 1)) / 2
        penalties += (spreads * SPREAD_MOVES * SCORE_PER_MOVE).astype(np.int32)
    np.fill_diagonal(penalties, NEVER)
    return penalties

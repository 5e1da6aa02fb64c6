"""A plan's patterns and views, in the form in which the search reads them."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from fewest.tiles.board import Shape
from fewest.tiles.tuned.grid import links, neighbours
from fewest.tiles.tuned.kernels.records import GROUP, MAX_SLOTS, MAX_TRACKS, PATTERN, VIEW, Array, Guide
from fewest.tiles.tuned.orders import regroup, turn_changes
from fewest.tiles.tuned.partitions import Tiles
from fewest.tiles.tuned.plans import Kind, Table, TablePlan, table_for

Parts = Mapping[Table, Mapping[str, Array]]  # the arrays of each table, named as the fields of `PATTERN`


def guide_for(plan: TablePlan, parts: Parts, pruning: Array) -> Guide:
    """It holds only the addresses of the parts, so the caller must keep those alive."""
    grid = plan.kind.grid
    numbers = {tiles: number for number, tiles in enumerate(dict.fromkeys(sum(plan.views, ())))}
    patterns = np.zeros(len(numbers), PATTERN)
    for tiles, number in numbers.items():
        _describe(patterns[number], plan.kind, tiles, parts)
    views, owners = np.zeros(len(plan.views), VIEW), np.zeros((len(plan.views), grid.cells), np.uint8)
    views["size"] = list(map(len, plan.views))
    members = [(view, place, numbers[tiles]) for view, own in enumerate(plan.views) for place, tiles in enumerate(own)]
    view, place, number = np.array(members).T
    views["patterns"][view, place] = number
    holds = np.array([[tile in tiles for tiles in numbers] for tile in range(grid.cells)])
    tile, member = np.nonzero(holds[:, number])
    owners[view[member], tile] = number[member]
    return Guide(
        patterns,
        views,
        owners,
        pruning=pruning,
        turn_changes=turn_changes(),
        tracks=min(len(views), MAX_TRACKS, MAX_SLOTS // max(map(len, plan.views))),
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

"""A plan's tables: from memory, from the cache, or freshly built. Numba is imported only to build."""

from collections.abc import Callable
from functools import partial
from threading import Lock
from types import ModuleType
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from fewest.parallel.threads import ThreadPool
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.tuned import store
from fewest.tiles.tuned.grid import Grid, links, neighbours
from fewest.tiles.tuned.kernels.records import GROUP, MAX_CELLS, PATTERN, Array, Guide
from fewest.tiles.tuned.orders import regroup, turn_changes
from fewest.tiles.tuned.partitions import Tiles
from fewest.tiles.tuned.plans import Kind, Plan, Table, table_for

KINDS_KEPT = 4
LOCK_POLL_SECONDS = 0.02


class Tables(NamedTuple):
    plan: Plan
    guide: Guide
    arrays: list[Array]  # keeps alive what the guide's addresses point to


_recent: dict[tuple[object, Kind], Tables] = {}  # by cache folder and kind, the latest last
_arrays: WeakValueDictionary[object, Array] = WeakValueDictionary()  # by path, so that plans share them
_loading = Lock()


def in_memory(kind: Kind) -> Tables | None:
    return _recent.get((store.folder(), kind))


def serves(puzzle: Puzzle) -> bool:
    return in_memory(Kind(Grid(puzzle.rows, puzzle.cols), puzzle.goal.index(0))) is not None


def forget() -> None:
    _recent.clear()
    _arrays.clear()


def read_ahead(plan: Plan) -> list[Array | None]:
    """Read the large files of a plan, which `load` then finds in memory while the caller holds on to them."""
    names = {name for table in plan.tables for name in (table.name, f"{table.grid}-edges-{len(table.cells)}")}
    return list(map(_stored, names))


def is_cached(plan: Plan) -> bool:
    return not missing(plan)


def missing(plan: Plan) -> list[Table]:
    return [table for table in plan.tables if not store.has(table.name)]


def load(plan: Plan, pool: ThreadPool) -> Tables:
    while not _loading.acquire(timeout=LOCK_POLL_SECONDS):
        pool.on_progress(None)
    try:
        tables = in_memory(plan.kind)
        if not tables or tables.plan != plan:
            tables = _Loader(plan, pool).tables()
            _recent.pop((store.folder(), plan.kind), None)
            _recent[store.folder(), plan.kind] = tables
        for key in list(_recent)[:-KINDS_KEPT]:
            del _recent[key]
        return tables
    finally:
        _loading.release()


class _Loader:
    def __init__(self, plan: Plan, pool: ThreadPool) -> None:
        self.plan, self.grid, self.pool = plan, plan.kind.grid, pool
        self.held: list[Array] = []
        self.parts: dict[Table, dict[str, Array]] = {}

    def tables(self) -> Tables:
        from fewest.tiles.tuned.pruning import automaton

        plan, grid = self.plan, self.grid
        work, done = sum(table.entries for table in plan.tables), 0.0
        for table in sorted(plan.tables):
            self.parts[table] = self._parts(table, self.pool.part(done / work, table.entries / work))
            done += table.entries
        build = partial(automaton, grid, plan.pruning_depth, partial(self.pool.on_progress, None))
        pruning = self._fetch(f"{grid}-pruning-{plan.pruning_depth}", np.uint32, build)
        owners = np.zeros((len(plan.views), MAX_CELLS), np.uint8)
        patterns = np.zeros(sum(map(len, plan.views)), PATTERN)
        members = [(view, tiles) for view, partition in enumerate(plan.views) for tiles in partition]
        for number, (view, tiles) in enumerate(members):
            owners[view, list(tiles)] = number
            self._describe(patterns[number], view, tiles)
        dark_cells = sum(sum(divmod(cell, grid.cols)) % 2 << cell for cell in range(grid.cells))
        guide = Guide(
            patterns, owners, pruning, turn_changes(), len(links(grid)), grid.cells, dark_cells, plan.kind.blank
        )
        return Tables(plan, guide, self.held + [array for parts in self.parts.values() for array in parts.values()])

    def _describe(self, pattern: Array, view: int, tiles: Tiles) -> None:
        table, frame = table_for(self.plan.kind, tiles)
        for field, array in self.parts[table].items():
            pattern[field] = array.ctypes.data
        pattern["in_view"], pattern["tile_count"], pattern["groups"] = view, len(tiles), regroup(len(tiles)).shape[1]
        pattern["row_bytes"] = len(self.parts[table]["bits"]) // (pattern["groups"] * GROUP)
        pattern["frame"][: len(frame)] = frame
        pattern["tiles"][: len(tiles)] = sorted(tiles, key=frame.__getitem__)
        numbers = {frozenset(link): number for number, link in enumerate(links(table.grid))}
        steps = [{frame[cell], frame[other]} for cell, beside in enumerate(neighbours(self.grid)) for other in beside]
        pattern["link_of_step"][: len(steps)] = [numbers.get(frozenset(step), 0) for step in steps]

    def _parts(self, table: Table, pool: ThreadPool) -> dict[str, Array]:
        """The arrays of a table, named as the fields of `PATTERN` that point to them."""
        grid, size = table.grid, len(table.cells)
        shapes = self._fetch(f"{grid}-shapes-{size}", np.int64, lambda: _building().build_shapes(grid, size))
        first_shapes = np.flatnonzero(np.diff(shapes >> 32, prepend=0)).astype(np.int32)
        edges = self._fetch(
            f"{grid}-edges-{size}", np.int32, lambda: _building().build_edges(grid, shapes, first_shapes, pool)
        )
        bits = self._fetch(table.name, np.uint8, lambda: _building().build_bits(table, shapes, edges, pool))
        return {"shapes": shapes, "first_shapes": first_shapes, "edges": edges, "bits": bits, "regroup": regroup(size)}

    def _fetch(self, name: str, dtype: type, build: Callable[[], Array]) -> Array:
        poll = partial(self.pool.on_progress, None)
        poll()
        if (data := _stored(name)) is None:
            with store.locked(poll):
                if (data := _stored(name)) is None:  # another process may have built it meanwhile
                    data = build().reshape(-1).view(np.uint8)
                    store.write(name, data.data, poll)
                    _arrays[store.path_of(name)] = data
        self.held.append(data)
        return data.view(dtype)


def _stored(name: str) -> Array | None:
    data = _arrays.get(store.path_of(name))
    if data is None and (data := store.read(name, partial(np.empty, dtype=np.uint8))) is not None:
        _arrays[store.path_of(name)] = data
    return data


def _building() -> ModuleType:
    from fewest.tiles.tuned import building

    return building

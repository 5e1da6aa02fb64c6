"""A plan's tables: from memory, from the cache, or freshly built."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from fewest.diskcache import TABLES
from fewest.forks import ForkSafeLock
from fewest.parallel.threads import ThreadPool
from fewest.tiles.tuned.building import build_bits, build_edges, build_shapes
from fewest.tiles.tuned.guides import guide_for
from fewest.tiles.tuned.kernels.records import Array, Guide
from fewest.tiles.tuned.orders import first_shapes_of, regroup
from fewest.tiles.tuned.plans import Kind, Table, TablePlan
from fewest.tiles.tuned.pruning import automaton

KINDS_KEPT = 4
LOCK_POLL_SECONDS = 0.02


class Tables(NamedTuple):
    plan: TablePlan
    guide: Guide
    arrays: list[Array]  # keeps alive what the guide's addresses point to
    others: dict[int, "Tables"]  # by the goal's blank

    def towards(self, blank: int) -> "Tables":
        """For a search backward, to a start that has its blank there. A collection has the tables for that already."""
        if blank not in self.others:
            self.others.setdefault(blank, _Loader(self.plan.towards(blank), ThreadPool()).tables())
        return self.others[blank]


_recent: dict[tuple[object, Kind], Tables] = {}  # by cache folder and kind, the latest last
_arrays: WeakValueDictionary[object, Array] = WeakValueDictionary()  # so that plans share them
_loading = ForkSafeLock()


def in_memory(kind: Kind) -> Tables | None:
    return _recent.get((TABLES.folder(), kind))


def forget() -> None:
    _recent.clear()
    _arrays.clear()


def is_cached(plan: TablePlan) -> bool:
    return not missing(plan)


def missing(plan: TablePlan) -> list[Table]:
    return [table for table in plan.tables if not TABLES.has(table.name)]


def load(plan: TablePlan, pool: ThreadPool) -> Tables:
    while not _loading.acquire(timeout=LOCK_POLL_SECONDS):
        pool.on_progress(None)
    try:
        tables = in_memory(plan.kind)
        if not tables or tables.plan != plan:
            tables = _Loader(plan, pool).tables()
            _recent.pop((TABLES.folder(), plan.kind), None)
            _recent[TABLES.folder(), plan.kind] = tables
        for key in list(_recent)[:-KINDS_KEPT]:
            del _recent[key]
        return tables
    finally:
        _loading.release()


class _Loader:
    def __init__(self, plan: TablePlan, pool: ThreadPool) -> None:
        self.plan, self.grid, self.pool = plan, plan.kind.grid, pool
        self.held: list[Array] = []
        self.parts: dict[Table, dict[str, Array]] = {}

    def tables(self) -> Tables:
        plan, grid = self.plan, self.grid
        work, done = sum(table.entries for table in plan.tables), 0.0
        for table in sorted(plan.tables):
            self.parts[table] = self._parts(table, self.pool.part(done / work, table.entries / work))
            done += table.entries
        build = partial(automaton, grid, plan.pruning_depth, partial(self.pool.on_progress, None))
        pruning = self._fetch(f"{grid}-pruning-{plan.pruning_depth}", np.uint32, build)
        arrays = self.held + [array for parts in self.parts.values() for array in parts.values()]
        return Tables(plan, guide_for(plan, self.parts, pruning), arrays, {})

    def _parts(self, table: Table, pool: ThreadPool) -> dict[str, Array]:
        """The arrays of a table, named as the fields of `PATTERN` that point to them."""
        grid, size = table.grid, len(table.cells)
        shapes = self._fetch(f"{grid}-shapes-{size}", np.int64, lambda: build_shapes(grid, size))
        if (first_shapes := _arrays.get((grid, size))) is None:
            first_shapes = _arrays[grid, size] = first_shapes_of(shapes)
        edges = self._fetch(f"{grid}-edges-{size}", np.int32, lambda: build_edges(grid, shapes, first_shapes, pool))
        bits = self._fetch(table.name, np.uint8, lambda: build_bits(table, shapes, edges, pool))
        return {"shapes": shapes, "first_shapes": first_shapes, "edges": edges, "bits": bits, "regroup": regroup(size)}

    def _fetch(self, name: str, dtype: type, build: Callable[[], Array]) -> Array:
        poll = partial(self.pool.on_progress, None)
        poll()
        if (data := _stored(name)) is None:
            with TABLES.locked(poll):
                if (data := _stored(name)) is None:  # another process may have built it meanwhile
                    data = build().reshape(-1).view(np.uint8)
                    TABLES.write(name, data.data, poll)
                    _arrays[TABLES.path_of(name)] = data
        self.held.append(data)
        return data.view(dtype)


def _stored(name: str) -> Array | None:
    if (data := _arrays.get(TABLES.path_of(name))) is not None:
        return data
    if (read := TABLES.read(name, partial(np.empty, dtype=np.uint8))) is not None:
        _arrays[TABLES.path_of(name)] = read
    return read

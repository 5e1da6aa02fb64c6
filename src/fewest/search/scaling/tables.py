"""Gives each thread of a split search a table that lasts from task to task.

The full table of iterative deepening holds the top of the tree, where knowing a cheaper way spares the most. A thread
fills its own by beginning the search again, which is quicker than a copy through Python's values. So all tables hold
the same states under the same numbers, and between tasks they pool what they know of them.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from dataclasses import replace
from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from fewest.algorithms.report import PAUSED, Report
from fewest.algorithms.snapshot import Snapshot, set_nearest
from fewest.compiler.errors import FallBack
from fewest.engine.snapshot import fill_stack
from fewest.limits.watch import INTERRUPTED, SLICE_SECONDS, LimitReached, Watch
from fewest.problem import Cost
from fewest.search.driver import Driver, Run
from fewest.search.scaling import snapshots


class Tables:
    def __init__(self, run: Run) -> None:
        self._plan, self._own = run.plan, threading.local()
        self._pool = _Pool(run)
        self.is_closed = False

    def search(self, paths: Snapshot, seconds: float, most_expansions: float) -> tuple[Snapshot, Run] | None:
        """What is left of the paths. None if this thread has no compiled table, or compiled code has given up."""
        own = vars(self._own)
        try:
            if "table" not in own:
                own["table"] = None
                own["table"] = _Table(_Filler(self).run(self._plan), self._pool)
            return own["table"] and own["table"].search(paths, seconds, most_expansions)
        except (FallBack, LimitReached):
            own["table"] = None
            return None


class _Filler(Driver):
    def __init__(self, tables: Tables) -> None:
        super().__init__(Watch(progress=False), "native")
        self._tables = tables

    def pauses(self, run: Run, reports: Iterator[Report], longest_slice: float = inf) -> Iterator[None]:
        for _ in super().pauses(run, reports, longest_slice):
            if self._tables.is_closed or run.work.stored >= run.plan.settings.table_size:
                raise LimitReached(INTERRUPTED)
            yield


class _Pool:
    """The least known cost of each state in the table, and whether it has been entered at that cost in this iteration.

    A state that has been is done, or is among some task's open paths.
    """

    def __init__(self, run: Run) -> None:
        self._lock, self._size, self._bound = threading.Lock(), run.plan.settings.table_size, run.workspace.bound
        costs, marks = self._columns(run.workspace)
        self._costs, self._marks, self._keys = costs.copy(), marks != 0, self._keys_of(run.workspace).copy()

    def suits(self, workspace: Any) -> bool:
        """A search that began from a checkpoint may have numbered its states otherwise."""
        is_alike = workspace.stored() == self._size and np.array_equal(self._keys, self._keys_of(workspace))
        return is_alike and bool(np.signbit(self._costs).all())  # a state with no cost would pass for the cheapest

    def give(self, workspace: Any, bound: Cost) -> None:
        costs, marks = self._columns(workspace)
        with self._lock:
            if bound != self._bound:
                self._bound, self._marks[:] = bound, False
            costs[:], marks[:] = self._costs, self._marks

    def take(self, workspace: Any) -> None:
        costs, marks = self._columns(workspace)
        with self._lock:
            self._marks &= self._costs >= costs  # they are held negated
            self._marks |= (marks != 0) & (costs >= self._costs)
            np.maximum(self._costs, costs, out=self._costs)

    def _columns(self, workspace: Any) -> tuple[Any, Any]:
        return np.asarray(workspace.costs.cells)[: self._size], np.asarray(workspace.parents.cells)[: self._size]

    def _keys_of(self, workspace: Any) -> Any:
        return np.asarray(workspace.registry.keys)[: self._size * workspace.registry.words]


class _Table:
    def __init__(self, run: Run, pool: _Pool) -> None:
        if run.work.engine != "native" or run.stop_reason not in ("", INTERRUPTED):
            raise FallBack("there is no compiled table")
        self._run, self._size, self._bound = run, min(run.workspace.stored(), run.plan.settings.table_size), None
        self._slice = max(1, int(SLICE_SECONDS / 4 * run.work.expanded / run.work.seconds))
        self._forget()
        self._pool = pool if pool.suits(run.workspace) else None

    def search(self, paths: Snapshot, seconds: float, most_expansions: float) -> tuple[Snapshot, Run]:
        run, end = self._run, perf_counter() + seconds
        self._load(paths)
        while True:
            run.workspace.pause_at = run.workspace.expanded + min(self._slice, 1 + int(min(most_expansions, 1 << 60)))
            run.report = report = next(run.workspace.reports(run.plan.text))
            if report.event != PAUSED or perf_counter() > end or report.expanded > most_expansions:
                break
        work = replace(run.work, expanded=report.expanded, generated=report.generated, setup_seconds=0)
        left = snapshots.open_paths(run)
        self._forget()
        if self._pool:
            self._pool.take(run.workspace)
        return left, replace(run, report=report, work=work)

    def _load(self, paths: Snapshot) -> None:
        workspace: Any = self._run.workspace
        (side,), store = paths.sides, workspace.store
        if self._pool:
            self._pool.give(workspace, side.variables["bound"])
        # Which of two paths comes first decides the cost only where moves are counted, and not priced.
        if (not self._pool and side.variables["bound"] != self._bound) or self._run.plan.settings.counts_moves:
            self._bound = side.variables["bound"]
            np.asarray(workspace.parents.cells)[: self._size] = 0
        for name, value in side.variables.items():
            setattr(workspace, name, value)
        set_nearest(workspace, paths.nearest)
        numbers: dict[int, int] = {}
        for position, (state, parent, g) in enumerate(zip(paths.states, side.parents, side.costs, strict=True)):
            if parent == position or parent in numbers:
                number = store.add(state)
                if g <= workspace.costs.get(number, inf):  # or else a cheaper way is known
                    numbers[position] = number
                    workspace.costs[number], workspace.parents[number] = g, numbers[parent]
        if not store.is_current:
            raise FallBack("the packing has changed")
        entries: list[tuple[int, Cost, int]] = [(numbers[at], g, 0) for at, g, _ in side.stack if at in numbers]
        if entries:
            fill_stack(workspace.stack, entries)

    def _forget(self) -> None:
        """Have the algorithm back out of all that is not in the table."""
        workspace: Any = self._run.workspace
        fill_stack(workspace.stack, [(0, 0, self._size)])
        workspace.is_subtree, workspace.pause_at = True, workspace.expanded + 1
        next(workspace.reports(self._run.plan.text))

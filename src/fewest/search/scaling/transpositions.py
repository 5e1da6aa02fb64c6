"""Gives each thread of a split search a table that lasts from task to task.

The full table of iterative deepening holds the top of the tree, where knowing a cheaper way spares the most. A thread
fills its own by beginning the search again, which is quicker than a copy through Python's values. So all tables hold
the same states under the same numbers, and between tasks they pool what they know of them.
"""

from __future__ import annotations

import threading
from dataclasses import replace
from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from fewest.algorithms.idastar import Deepening
from fewest.algorithms.report import PAUSED
from fewest.compiler.errors import FallBack
from fewest.engine.protocol import Engine
from fewest.engine.snapshot import Snapshot
from fewest.errors import CompileError
from fewest.limits.limiter import INTERRUPTED, SLICE_SECONDS, Limiter, LimitReached
from fewest.problem import Cost
from fewest.search.driver import Driver
from fewest.search.run import Observer, Run
from fewest.search.scaling.open_paths import Outcome, outcome_of, variables_in


class Tables(Observer):
    def __init__(self, engine: Engine[Deepening]) -> None:
        self._plan, self._own = engine.plan, threading.local()
        self._pool = _Pool(engine)
        self.is_closed = False

    def search(self, paths: Snapshot, seconds: float, most_expansions: float) -> Outcome | None:
        """None if this thread has no table, or compiled code has given up."""
        own = vars(self._own)
        try:
            if "table" not in own:
                filled = Driver(Limiter(progress=False), "native", observers=[self]).run(self._plan)
                own["table"] = _Table(filled, self._pool)
            return own["table"] and own["table"].search(paths, seconds, most_expansions)
        except (CompileError, FallBack, LimitReached):
            own["table"] = None
            return None

    def pause(self, run: Run[Any]) -> None:
        """Of a search that fills a table."""
        if self.is_closed or run.work.stored >= run.plan.settings.table_size:
            raise LimitReached(INTERRUPTED)


class _Pool:
    """The least known cost of each state in the table, and whether it has been entered at that cost in this iteration.

    A state that has been is done, or is among some task's open paths.
    """

    def __init__(self, engine: Engine[Deepening]) -> None:
        self._lock, self._size, self._bound = threading.Lock(), engine.plan.settings.table_size, engine.workspace.bound
        costs, marks = self._columns(engine.workspace)
        self._costs, self._marks, self._keys = costs.copy(), marks != 0, self._keys_of(engine.workspace).copy()

    def suits(self, workspace: Any) -> bool:
        """A search that began from a checkpoint may have numbered its states otherwise."""
        is_alike = len(workspace.costs) == self._size and np.array_equal(self._keys, self._keys_of(workspace))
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
    def __init__(self, run: Run[Any], pool: _Pool) -> None:
        if run.work.engine != "native" or run.stop.reason not in ("", INTERRUPTED):
            raise FallBack("there is no compiled table")
        self._run, self._size, self._bound = run, min(run.engine.stored(), run.plan.settings.table_size), None
        self._slice = max(1, int(SLICE_SECONDS / 4 * run.work.expanded / run.work.seconds))
        self._forget()
        self._pool = pool if pool.suits(run.workspace) else None

    def search(self, paths: Snapshot, seconds: float, most_expansions: float) -> Outcome:
        run, end = self._run, perf_counter() + seconds
        self._load(paths)
        while True:
            report = run.engine.advance(min(self._slice, 1 + int(min(most_expansions, 1 << 60))))
            if report.event != PAUSED or perf_counter() > end or report.expanded > most_expansions:
                break
        work = replace(run.work, expanded=report.expanded, generated=report.generated, setup_seconds=0)
        outcome = outcome_of(run.engine, report, work)
        self._forget()
        if self._pool:
            self._pool.take(run.workspace)
        return outcome

    def _load(self, paths: Snapshot) -> None:
        workspace: Any = self._run.workspace
        (side,), store = paths.sides, workspace.store
        if self._pool:
            self._pool.give(workspace, side["bound"])
        # Which of two paths comes first decides the cost only where moves are counted, and not priced.
        if (not self._pool and side["bound"] != self._bound) or self._run.plan.settings.counts_moves:
            self._bound = side["bound"]
            np.asarray(workspace.parents.cells)[: self._size] = 0
        for name, value in variables_in(paths).items():
            setattr(workspace, name, value)
        workspace.nearest_path, workspace.is_nearest_new = paths.nearest, False
        numbers: dict[int, int] = {}
        for position, (state, parent, g) in enumerate(zip(paths.states, side["parents"], side["costs"], strict=True)):
            if parent == position or parent in numbers:
                number = store.add(state)
                if g <= workspace.costs.get(number, inf):  # or else a cheaper way is known
                    numbers[position] = number
                    workspace.costs[number], workspace.parents[number] = g, numbers[parent]
        if not store.is_current:
            raise FallBack("the packing has changed")
        workspace.stack.extend((numbers[at], g, 0) for at, g, _ in side["stack"] if at in numbers)

    def _forget(self) -> None:
        """Have the algorithm back out of all that is not in the table."""
        workspace: Any = self._run.workspace
        workspace.stack.top, workspace.is_subtree = 0, True
        workspace.stack.append((0, 0, self._size))
        self._run.engine.advance(1)

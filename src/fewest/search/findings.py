"""Reads what an algorithm left in its containers, on either engine.

A handle is what the algorithm took for a state: the state itself, or its number in a compiled search.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeAlias

from fewest.problem import Cost, State
from fewest.search.driver import Run

Handle: TypeAlias = Any


class Findings:
    """Valid until the search goes on."""

    def __init__(self, workspace: Any) -> None:
        self._workspace = workspace

    def all_costs(self) -> Any:
        """Indexed by handle."""
        return self._workspace.costs

    def costs_of(self, handles: list[Handle]) -> list[Cost]:
        return [self._workspace.costs[handle] for handle in handles]

    def parents_of(self, handles: list[Handle]) -> list[Handle]:
        return [self._workspace.parents[handle] for handle in handles]

    def queued(self, first: int = 0) -> list[Handle]:
        """The queue from this position on, if nothing has been taken from it."""
        queue = self._workspace.queue
        return [*islice(reversed(queue), max(0, len(queue) - first))][::-1]

    def links(self, handle: Handle) -> Iterator[tuple[Handle, Cost]]:
        """The chain of links that starts at `parents[handle]`."""
        links, position = self._workspace.stack, self._workspace.parents[handle]
        while position:
            other, cost, position = links[position]
            yield other, cost

    def states(self, handles: list[Handle]) -> list[State]:
        return handles


class CompiledFindings(Findings):
    """An array's `data` gives Python's own numbers, and more quickly than the array gives NumPy's."""

    def __init__(self, workspace: Any) -> None:
        self._workspace, stack = workspace, workspace.stack
        self._columns = [array.data for array in (workspace.parents.cells, stack.states, stack.costs, stack.sizes)]

    def all_costs(self) -> Any:
        return self._workspace.costs.values().data

    def costs_of(self, handles: list[Handle]) -> list[Cost]:
        from fewest.engine.columns import INFINITY_BITS

        return (self._workspace.costs.cells[handles] ^ INFINITY_BITS).view(float).tolist()

    def parents_of(self, handles: list[Handle]) -> list[Handle]:
        return (self._workspace.parents.cells[handles] - 1).tolist()

    def queued(self, first: int = 0) -> list[Handle]:
        queue = self._workspace.queue
        return queue.items[first : queue.tail].tolist()

    def links(self, handle: Handle) -> Iterator[tuple[Handle, Cost]]:
        parent_cells, others, costs, previous = self._columns
        position = parent_cells[handle] - 1
        while position:
            yield others[position], costs[position]
            position = previous[position]

    def states(self, handles: list[Handle]) -> list[State]:
        return self._workspace.store.states(handles)


def findings(run: Run) -> Findings:
    return (CompiledFindings if run.work.engine == "native" else Findings)(run.workspace)


def plain(cost: Cost) -> Cost:
    """A whole float as an int, since a compiled search holds every cost as a float."""
    return int(cost) if isinstance(cost, float) and cost.is_integer() else cost

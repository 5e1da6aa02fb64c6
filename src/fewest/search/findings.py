"""Reads what an algorithm left in its containers, on either engine.

A handle is what the algorithm took for a state: the state itself, or its number in a compiled search.
"""

from array import array
from collections.abc import Iterator
from itertools import chain, compress
from operator import not_
from typing import Any, TypeAlias

from fewest.algorithms.workspace import plain
from fewest.problem import Cost, State
from fewest.search.driver import Run

__all__ = ["UNKNOWN", "Findings", "findings", "plain"]

Handle: TypeAlias = Any
UNKNOWN = object()


class Findings:
    """Valid until the search goes on."""

    def __init__(self, workspace: Any) -> None:
        self._workspace = workspace

    def all_costs(self) -> Any:
        """Indexed by handle."""
        return self._workspace.costs

    def costs_of(self, handles: list[Handle]) -> list[Cost]:
        return [*map(self._workspace.costs.__getitem__, handles)]

    def examples_of(self, patterns: list[Handle]) -> list[Handle]:
        return [*map(self._workspace.example_of.__getitem__, patterns)]

    def goals(self) -> list[Handle]:
        return [*self._workspace.goals]

    def finished(self, first: int = 0) -> list[Handle]:
        """The patterns whose cost is final, from this position on."""
        return self._workspace.finished[first:]

    def links(self, handle: Handle) -> Iterator[tuple[Handle, Cost]]:
        """The chain of links into a state."""
        links, position = self._workspace.links, self._workspace.newest_link[handle]
        while position:
            other, cost, position = links[position]
            yield other, cost

    def states(self, handles: list[Handle]) -> list[State]:
        return handles

    def handle(self, state: State) -> Handle:
        """`UNKNOWN` for a state that is not stored."""
        return self._workspace.representative(state) if self._workspace.has(state) else UNKNOWN

    def dead_ends(self) -> Iterator[State]:
        """The states that have no cost to a goal."""
        return (state for state in self._workspace.newest_link if state not in self._workspace.to_goal)


class CompiledFindings(Findings):
    def finished(self, first: int = 0) -> list[Handle]:
        finished = self._workspace.finished
        return finished.items[first : finished.tail].tolist()

    def states(self, handles: list[Handle]) -> list[State]:
        return self._workspace.store.states(handles)

    def handle(self, state: State) -> Handle:
        return number if (number := self._workspace.store.number_of(state)) >= 0 else UNKNOWN

    def dead_ends(self) -> Iterator[State]:
        lacks_parent = map(not_, self._workspace.parents.cells)
        handles = array("q", compress(range(self._workspace.stored()), lacks_parent))
        return chain.from_iterable(self._workspace.store.batches(memoryview(handles)))


def findings(run: Run) -> Findings:
    return (CompiledFindings if run.work.engine == "native" else Findings)(run.workspace)

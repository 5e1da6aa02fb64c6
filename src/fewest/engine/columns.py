"""The dicts of a compiled search: arrays indexed by a state's number, in which 0 means absent."""

from math import inf
from typing import Any

import numpy as np

from fewest.compiler.program import EXACT_COSTS, FallBack
from fewest.engine.growth import enlarged, zeros
from fewest.engine.jit import kernel
from fewest.engine.pointers import bits_of, float_of
from fewest.engine.registry import Registry
from fewest.engine.structs import Ids, Struct, Words, call_python, native

INFINITY_BITS = np.float64(inf).view(np.uint64)


class Parents(Struct):
    """Holds each parent plus 1. Like `Costs`, its length is the registry's, as algorithms record every new state."""

    registry: Registry
    cells: Ids

    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self.registry, self.cells = registry, zeros(0, np.uint32)

    def path(self, state: int, start: int) -> Any:
        """The numbers of the states from `start` to `state`."""
        states = np.empty(_walk_back(self, state, start, np.empty(0, np.int64)), np.int64)
        _walk_back(self, state, start, states)
        return states[::-1]

    @native
    def __len__(self) -> int:
        return self.registry.count

    @native
    def __contains__(self, state: int) -> bool:
        return self.cells[state] != 0

    @native
    def __getitem__(self, state: int) -> int:
        return np.int64(self.cells[state]) - 1  # type: ignore[return-value]

    @native
    def __setitem__(self, state: int, parent: int) -> None:
        self.cells[state] = parent + 1

    @native
    def clear(self) -> None:
        for state in range(self.registry.count):
            self.cells[state] = 0


class Costs(Struct):
    """Holds the bits in which each cost differs from infinity."""

    registry: Registry
    cells: Words

    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self.registry, self.cells = registry, zeros(0, np.uint64)

    def values(self) -> Any:
        return (self.cells[: self.registry.count] ^ INFINITY_BITS).view(np.float64)

    def refuse(self, state: int) -> None:
        raise FallBack("a path costs too much for compiled code to add exactly")

    @native
    def __len__(self) -> int:
        return self.registry.count

    @native
    def __contains__(self, state: int) -> bool:
        return self.cells[state] != 0

    @native
    def __getitem__(self, state: int) -> float:
        return float_of(self.cells[state] ^ INFINITY_BITS)

    @native
    def __setitem__(self, state: int, cost: float) -> None:
        if cost >= EXACT_COSTS:
            call_python(self, "refuse", state)
        self.cells[state] = bits_of(cost) ^ INFINITY_BITS

    @native
    def get(self, state: int, default: float) -> float:
        return self[state] if self.cells[state] else default


def reserve(column: Parents | Costs) -> None:
    """Keep up with the registry."""
    if len(column.cells) < column.registry.limit:
        column.cells = enlarged(column.cells[: column.registry.count], column.registry.reserved())


@kernel
def _walk_back(parents: Parents, state: int, start: int, states: Any) -> int:
    length = 0
    while True:
        if length < len(states):
            states[length] = state
        length += 1
        if state == start:
            return length
        state = parents[state]

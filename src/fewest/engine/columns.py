"""The dicts of a compiled search: arrays indexed by a state's number, in which 0 means absent.

The length of each is the registry's, as algorithms record every new state.
"""

from math import inf

from fewest.compiler.errors import FallBack
from fewest.compiler.ir.runtime import EXACT_COSTS
from fewest.compiler.loading.cost_forms import carry_test
from fewest.engine.arrays import FLOAT, ID, enlarged, zeros
from fewest.engine.primitives import bits_of, call_python, signed
from fewest.engine.registry import Registry, Size
from fewest.engine.structs import Floats, Ids, Struct, Words, native


class NumberColumn(Struct):
    """For numbers of states or of links. It holds each plus 1."""

    size: Size
    cells: Ids

    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self.size, self.cells = registry.size, zeros(registry.reserved(), ID)

    @native
    def __len__(self) -> int:
        return self.size.count

    @native
    def __contains__(self, state: int) -> bool:
        return self.cells[state] != 0

    @native
    def __getitem__(self, state: int) -> int:
        return signed(self.cells[state]) - 1

    @native
    def __setitem__(self, state: int, number: int) -> None:
        self.cells[state] = number + 1

    @native
    def get(self, state: int, default: int) -> int:
        return signed(self.cells[state]) - 1 if self.cells[state] else default

    @native
    def clear(self) -> None:
        for state in range(self.size.count):
            self.cells[state] = 0


class CostColumn(Struct):
    """Holds each cost negated, so that even a cost of 0 has a bit set."""

    size: Size
    cells: Floats
    doubtful: float  # the size from which a cost is checked
    carry_offset: int
    carry_mask: int

    def __init__(self, registry: Registry, cost_form: int = 0) -> None:
        super().__init__()
        self.size, self.cells, self.doubtful = registry.size, zeros(registry.reserved(), FLOAT), EXACT_COSTS
        if cost_form > 1:
            self.doubtful, (self.carry_offset, self.carry_mask) = 0, carry_test(cost_form)

    def refuse(self, state: int) -> int:
        raise FallBack("a path costs too much for compiled code to add exactly; scale the costs down")

    @native
    def __len__(self) -> int:
        return self.size.count

    @native
    def __contains__(self, state: int) -> bool:
        return bits_of(self.cells[state]) != 0

    @native
    def __getitem__(self, state: int) -> float:
        return -self.cells[state]

    @native
    def __setitem__(self, state: int, cost: float) -> None:
        if self.doubtful <= abs(cost) < inf and self.is_inexact(cost):
            call_python(self, "refuse", state)
        self.cells[state] = -(cost + 0.0)

    @native
    def is_inexact(self, cost: float) -> bool:
        return abs(cost) >= EXACT_COSTS or (int(cost) + self.carry_offset) & self.carry_mask != 0

    @native
    def get(self, state: int, default: float) -> float:
        cell = self.cells[state]
        return -cell if bits_of(cell) else default

    @native
    def clear(self) -> None:
        for state in range(self.size.count):
            self.cells[state] = 0.0


def reserve(column: NumberColumn | CostColumn, registry: Registry) -> None:
    """Keep up with the registry."""
    if len(column.cells) < registry.limit:
        column.cells = enlarged(column.cells[: registry.size.count], registry.reserved())


def walk_back(parents: NumberColumn, path: Words, length: int) -> int:
    """`path` holds a last state, and gets the `length` states up to it. Returns the true length, which may be more.

    Python calls this, through `Kernels`. The start is its own parent. A cycle is followed round at least once.
    """
    state, found = path[0], 1
    while True:
        if found <= length:
            path[length - found] = state
        if parents[state] == state or found > len(parents):
            return found
        state, found = parents[state], found + 1

"""Expands states with the user's compiled function, ahead of the algorithm where their order is known."""

import threading
from typing import Any

import numpy as np

from fewest.compiler.assembly import SCRATCH_BYTES
from fewest.engine.intrinsics import prefetch
from fewest.engine.jit import kernel
from fewest.engine.pointers import advance, call_compiled, float_of
from fewest.engine.registry import Registry
from fewest.engine.structs import Ints, Struct, Words, native

GROUP = 16  # states whose children are looked up together, so that their cache misses overlap
MOST_STATES = 1 << 14
_this_thread = threading.local()


class Batch(Struct):
    """The steps from the states `first` to `first + size`. A row is a step's cost and then its child's key."""

    registry: Registry
    function: int
    scratch: Words
    rows: Words
    hashes: Words
    room: int
    ends: Ints  # for each state, the row after its last; ends[0] is 0
    generated: Ints  # for each state, its steps, with those that were dropped
    first: int
    size: int
    status: int  # of the function, on the state after the last
    is_hurried: int  # set by another thread, to cut a fill short

    def __init__(self, registry: Registry, scratch: Any) -> None:
        super().__init__()
        self.registry, self.scratch = registry, scratch
        self.ends, self.generated = np.zeros(MOST_STATES + 1, np.int64), np.empty(MOST_STATES, np.int64)

    def reset(self, function: int, room: int) -> None:
        self.function, self.room, self.size = function, room, 0
        self.rows, self.hashes = np.empty(room * (1 + self.registry.words), np.uint64), np.empty(room, np.uint64)

    @native
    def has_state(self, state: int) -> bool:
        return 0 <= state - self.first < self.size

    @native
    def child(self, row: int) -> Any:
        return advance(self.rows, row * (1 + self.registry.words) + 1)

    @native
    def price(self, row: int) -> float:
        return float_of(self.child(row)[-1])

    @native
    def prefetch_slot(self, row: int) -> None:
        prefetch(self.registry.table, self.registry.home(self.child(row), self.hashes[row]))

    @native
    def start_at(self, state: int) -> None:
        self.first, self.size, self.status = state, 0, 0

    @native
    def add_state(self) -> bool:
        """Expand the next state, unless its function trips."""
        start, key = self.ends[self.size], self.registry.key(self.first + self.size)
        self.status = call_compiled(self.function, key, advance(self.child(start), -1), self.room - start, self.scratch)
        if self.status < 0:
            return False
        for row in range(start, start + self.status):
            self.hashes[row] = self.registry.hash_of(self.child(row))
            self.prefetch_slot(row)
        self.generated[self.size] = self.status
        self.size += 1
        self.ends[self.size] = start + self.status
        return True

    @native
    def prefetch_keys(self, start: int, end: int) -> None:
        registry = self.registry
        if not registry.tag_is_key:
            for row in range(start, end):
                registry.prefetch_key(self.child(row), self.hashes[row])

    @native
    def drop_known(self, since: int) -> None:
        """Breadth-first search ignores a child that it has seen, unless the step's cost is news."""
        registry, kept = self.registry, self.ends[since]
        row = kept
        self.prefetch_keys(row, self.ends[self.size])
        for state in range(since, self.size):
            while row < self.ends[state + 1]:
                if self.price(row) != 1 or not registry.table[registry.slot_of(self.child(row), self.hashes[row])]:
                    registry.copy_key(self.child(kept), self.child(row))
                    self.child(kept)[-1], self.hashes[kept] = self.child(row)[-1], self.hashes[row]
                    kept += 1
                row += 1
            self.ends[state + 1] = kept

    @native
    def fill(self, first: int, end: int) -> None:
        """This only reads the registry, so two threads may each fill a batch."""
        self.start_at(first)
        self.is_hurried = False
        while first + self.size < end and self.status >= 0 and not (self.is_hurried and self.size):
            since = self.size
            while self.size < min(since + GROUP, end - first) and self.add_state():
                pass
            self.drop_known(since)


@kernel
def fill(batch: Batch, first: int, end: int) -> None:
    batch.fill(first, end)


def scratch_memory() -> Any:
    """One block for each thread, kept because a fresh one would fault its pages in again for every search."""
    if not hasattr(_this_thread, "scratch"):
        _this_thread.scratch = np.empty(SCRATCH_BYTES // 8, np.uint64)
    return _this_thread.scratch

"""Keeps a search's packed states in step with its compiled program, which may have to change as it runs."""

from __future__ import annotations

import weakref
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from fewest.compiler.assembly import Cause
from fewest.compiler.codec import decode, encode
from fewest.compiler.program import Program
from fewest.engine.columns import Costs, Parents, reserve
from fewest.engine.registry import Registry
from fewest.limits.watch import Watch
from fewest.problem import State

if TYPE_CHECKING:
    from fewest.engine.workspace import NativeWorkspace

FIRST_ROOM_WORDS = 1 << 17
DECODED_WORDS = 1 << 14  # at a time, which stays in the processor's cache and lets Ctrl-C be heard
RECENT_EXAMPLES = 64


class Store:
    def __init__(self, program: Program, watch: Watch) -> None:
        self.program, self.watch = program, watch
        self.registry = Registry(program.shape.bits, watch)
        self.recompiling_seconds = 0.0
        self._columns: list[Parents | Costs] = []
        self._workspaces: list[weakref.ref[NativeWorkspace]] = []  # a cycle would keep gigabytes until a collection
        self._room = max(16, FIRST_ROOM_WORDS // (1 + self.registry.words))

    def attach(self, workspace: NativeWorkspace, columns: list[Parents | Costs]) -> None:
        self._workspaces.append(weakref.ref(workspace))
        self._columns += columns
        workspace.link(self._room)
        self.grow(2)

    def add(self, state: State) -> int:
        return self.registry.number_of(encode(self.program.shape, state), add=True)

    def number_of(self, state: State) -> int:
        """-1 for a state that has not been seen."""
        key = encode(self.program.shape, state)
        return -1 if key is None else self.registry.number_of(key)

    def states(self, numbers: Any) -> list[State]:
        """For an array or a slice of numbers."""
        keys, step = self.registry.rows()[numbers], 1 + DECODED_WORDS // self.registry.words
        chunks = (decode(self.program.shape, keys[start : start + step]) for start in range(0, len(keys), step))
        return [*chain.from_iterable(chunks)]

    def grow(self, more: int) -> None:
        self.registry.resize(self.registry.count + more, sum(column.cells.itemsize for column in self._columns))
        for column in self._columns:
            reserve(column)
        self.registry.rebuild()

    def repair(self, role: str, status: int, state: int = 0) -> None:
        """Remove the cause of a trip, or raise `FallBack`."""
        began, trip = self.watch.elapsed, self.program.functions[role].trip(status)
        if trip.cause is Cause.NO_ROOM:
            self.watch.check(more_bytes=64 * self._room * (2 + self.registry.words))
            self._room *= 2
        elif trip.cause is Cause.MISFIT:
            count = self.registry.count
            examples = self.states(np.array([state, *range(max(0, count - RECENT_EXAMPLES), count)]))
            self._repack(self.program.widened(role, examples, trip, began))
        else:
            self.program = self.program.with_wider_ints(trip, began)
        for workspace in filter(None, (reference() for reference in self._workspaces)):
            workspace.link(self._room)
        self.recompiling_seconds += self.watch.elapsed - began

    def _repack(self, wider: Program) -> None:
        self.watch.check(more_bytes=self.registry.count * (8 + wider.shape.bits // 8))
        self.registry.adopt(wider.repack(self.registry.rows(), self.program.shape), wider.shape.bits)
        self.program = wider
        self.grow(0)

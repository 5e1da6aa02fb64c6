"""Whose turn it is to write to the outside objects: Python's, or compiled code's, on its copies.

Python gets them back whenever it is given a state, which it might call the functions on. Compiled code then trips at
its next call, and takes them again. That also drops what earlier calls have left in the arena.
"""

from time import perf_counter
from typing import Any

from fewest.compiler.errors import FallBack, Outgrown
from fewest.compiler.ir.runtime import Context
from fewest.compiler.loading.machine import ARENA_BYTES, Link, WorkingMemory

LEAST_SLACK, MOST_SLACK = 4 << 20, 256 << 20  # of the arena, for what calls leave there
SLACK_FACTOR = 8
COPYING_SHARE = 0.05  # of the time, for pauses that could be done without
MOST_ARENA_BYTES = 64 << 30
NEVER = (1 << 63) - 1


class Custody:
    def __init__(self, link: Link, memory: WorkingMemory) -> None:
        self._link, self._memory, self._cells = link, memory, memory.cells
        self._is_pythons, self._cheap_from = True, 0.0
        self._copy()

    def call(self, role: str, *arguments: Any) -> int:
        """While Python has the objects, this is a trial, whose writes are dropped."""
        crowded_at, self._cells[Context.CROWDED_AT] = self._cells[Context.CROWDED_AT], NEVER
        try:
            return self._link.machine.entries[role](*arguments, self._memory.address)
        finally:
            self._cells[Context.CROWDED_AT] = crowded_at

    def take(self) -> None:
        self.give_back()
        began = perf_counter()
        self._copy()
        self._cheap_from = began + (perf_counter() - began) / COPYING_SHARE
        used = self._memory.lasting_bytes
        slack = max(LEAST_SLACK, min(SLACK_FACTOR * used, used + MOST_SLACK))
        self._cells[Context.CROWDED_AT], self._is_pythons = self._cells[Context.LASTING_END] + slack, False

    @property
    def is_cheap_to_give_back(self) -> bool:
        return self._is_pythons or perf_counter() >= self._cheap_from

    def give_back(self) -> None:
        if not self._is_pythons:
            with self._memory.in_another_arena(ARENA_BYTES + SLACK_FACTOR * self._memory.lasting_bytes):
                if self.call("carry_back", None, None, 0) < 0:
                    raise FallBack("what the functions have written could not be given back to Python")
            self._cells[Context.CROWDED_AT], self._is_pythons = 0, True

    def _copy(self) -> None:
        """Into an arena with room for the copies to grow."""
        blueprint, size = self._link.machine.blueprint, self._memory.arena_bytes
        assert blueprint.originals is not None
        while size <= MOST_ARENA_BYTES:
            self._memory.renew(size)
            self._link.objects[blueprint.originals].start_afresh()
            status, self._cells[Context.CROWDED_AT] = self.call("carry_in", None, None, 0), 0
            if status >= 0 and (SLACK_FACTOR + 4) * self._memory.lasting_bytes < size:
                return
            if status < 0 and not self._memory.is_full(status):
                raise Outgrown("an object that the functions write to keeps changing its form", blueprint.policy, [])
            size *= 4
        raise FallBack("the objects that the functions write to are too large to copy")

"""A compiled problem's code, loaded into this process, and the tables that one search links to it."""

import ctypes
import sys
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from mmap import mmap
from typing import Any

from fewest.compiler.ir.linking import Library
from fewest.compiler.ir.runtime import Cause, Context
from fewest.compiler.loading.blueprint import Blueprint
from fewest.compiler.loading.guards import Changed, Guard
from fewest.compiler.loading.outlines import pickled_digest, size_of
from fewest.compiler.pages import zeroed
from fewest.compiler.states.layout import Layout

ARENA_BYTES = 64 << 20  # address space; only the pages that are written take memory
MEMO_BYTES = 256 << 20
FIRST_TABLE_BYTES, ITEM_BYTES = 16 << 20, 32
MOST_SPARE_BYTES = 4 << 20
MOST_TABLE_BYTES = 16 << 30
ENTRY = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p)


class WorkingMemory:
    """A context, and its arenas."""

    def __init__(self, cells: int, arena_bytes: int, memo_bytes: int = 0) -> None:
        self.cells = (ctypes.c_int64 * cells)()
        self.address, self.arena_bytes = ctypes.addressof(self.cells), arena_bytes
        self._arena = zeroed(arena_bytes)
        self.renew(arena_bytes)
        if memo_bytes:
            self._memos = zeroed(memo_bytes)
            self.cells[Context.MEMO_END] = _start_of(self._memos) + memo_bytes

    @property
    def lasting_bytes(self) -> int:
        return self.cells[Context.LASTING_END] - self.cells[Context.BASE]

    def is_full(self, status: int) -> bool:
        """Whether that is why a call has tripped."""
        return status == Cause.LIMIT or self.cells[Context.END] - self.cells[Context.TOP] <= 16

    def renew(self, size: int) -> None:
        """Empty the arena, which is to have this size."""
        if size != self.arena_bytes:
            self._arena, self.arena_bytes = zeroed(size), size
        self._use(self._arena)

    @contextmanager
    def in_another_arena(self, size: int) -> Iterator[None]:
        lasting_end = self.cells[Context.LASTING_END]
        self._use(another := zeroed(size))
        try:
            yield
        finally:
            self._use(self._arena)
            self.cells[Context.LASTING_END] = lasting_end
            another.close()

    def _use(self, arena: mmap) -> None:
        self.cells[Context.BASE] = self.cells[Context.LASTING_END] = start = _start_of(arena)
        self.cells[Context.LIMIT] = start + len(arena)


def _start_of(arena: mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(arena))


class Machine:
    """Searches share it, also at the same time."""

    def __init__(self, object_code: bytes, blueprint: Blueprint) -> None:
        self.blueprint, self.layout = blueprint, Layout(blueprint.fields)  # the widest that a search has needed
        self.is_checked = self.calls_python = False  # the latter, for many of the states
        self.spare_memories: list[WorkingMemory] = []
        self.spare_tables: list[WorkingMemory] = []
        self.object_code, self._library = object_code, Library(object_code)
        self.addresses = {name: self._library.address(name) for name in (*blueprint.entries, "initialize")}
        self.entries = {name: ENTRY(address) for name, address in self.addresses.items()}

    def working_memory(self) -> WorkingMemory:
        try:
            return self.spare_memories.pop()
        except IndexError:
            return WorkingMemory(self.blueprint.context_cells, ARENA_BYTES, MEMO_BYTES * self.blueprint.has_memos)


class Link:
    """One search's own objects, and the tables that are made of them. Raises `Changed` if one does not fit the code."""

    _tables: WorkingMemory | None = None

    def __init__(self, machine: Machine, objects: list[Any], guards: tuple[Guard, ...] = ()) -> None:
        self.guards = guards  # by which the objects were found
        self.machine, self.objects = machine, objects
        self._pointers = array("Q", map(id, objects))
        self._tables = self._make_tables()

    def __del__(self) -> None:
        tables = self._tables
        if tables and not self.machine.spare_tables and _bytes_used(tables) <= MOST_SPARE_BYTES:
            self.machine.spare_tables.append(tables)

    def working_memory(self) -> WorkingMemory:
        """With this search's tables, and with no memo of another's."""
        assert self._tables
        memory = self.machine.working_memory()
        memory.cells[Context.OBJECTS] = self._pointers.buffer_info()[0]
        memory.cells[Context.DEEPEST] = sys.getrecursionlimit() // 2  # a level may take two of its frames
        memory.cells[Context.MEMOS :] = [*self._tables.cells[Context.MEMOS :]]
        memory.cells[Context.MEMO_TOP] = memory.cells[Context.MEMO_END] - MEMO_BYTES * self.machine.blueprint.has_memos
        return memory

    def digests(self) -> list[bytes | None]:
        """Of the objects that the tables were made of."""
        return [pickled_digest(self.objects[number]) for number in self.machine.blueprint.tables]

    def _make_tables(self) -> WorkingMemory:
        blueprint = self.machine.blueprint
        try:
            tables = self.machine.spare_tables.pop()
        except IndexError:
            tables = WorkingMemory(
                blueprint.context_cells, FIRST_TABLE_BYTES + ITEM_BYTES * size_of_tables(blueprint, self.objects)
            )
        while True:
            tables.cells[Context.OBJECTS] = self._pointers.buffer_info()[0]
            if (status := self.machine.entries["initialize"](None, None, 0, tables.address)) >= 0:
                return tables
            if not tables.is_full(status) or tables.arena_bytes > MOST_TABLE_BYTES:
                raise Changed(blueprint.tables.get(tables.cells[Context.MISFIT_FIELD], "a constant"))
            tables = WorkingMemory(blueprint.context_cells, 4 * tables.arena_bytes)


def _bytes_used(memory: WorkingMemory) -> int:
    return memory.cells[Context.TOP] - memory.cells[Context.BASE]


def size_of_tables(blueprint: Blueprint, objects: list[Any]) -> int:
    return sum(size_of(objects[number]) for number in blueprint.tables)

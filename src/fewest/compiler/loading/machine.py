"""A compiled problem, loaded into this process: its code and its tables."""

import ctypes
from mmap import mmap
from typing import Any

from fewest.compiler.errors import FallBack
from fewest.compiler.ir.linking import Library
from fewest.compiler.ir.runtime import CONTEXT_CELLS, Cause, Context
from fewest.compiler.loading.blueprint import Blueprint
from fewest.compiler.pages import zeroed
from fewest.compiler.states.layout import Layout

ARENA_BYTES = 64 << 20  # address space; only the pages that are written take memory
MEMO_BYTES = 256 << 20
FIRST_TABLE_BYTES = 16 << 20
MOST_TABLE_BYTES = 16 << 30
ENTRY = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p)


class WorkingMemory:
    """A context, and its arenas."""

    def __init__(self, objects: Any, arena_bytes: int, memo_bytes: int = 0) -> None:
        self.cells = (ctypes.c_int64 * CONTEXT_CELLS)()
        self.address = ctypes.addressof(self.cells)
        self.cells[Context.OBJECTS] = ctypes.addressof(objects)
        self._arenas: list[mmap] = []
        self._reserve(Context.BASE, Context.LIMIT, arena_bytes)
        if memo_bytes:
            self._reserve(Context.MEMO_TOP, Context.MEMO_END, memo_bytes)

    def _reserve(self, start: Context, end: Context, size: int) -> None:
        self._arenas.append(arena := zeroed(size))
        self.cells[start] = ctypes.addressof(ctypes.c_char.from_buffer(arena))
        self.cells[end] = self.cells[start] + size


class Machine:
    """Searches share it, also at the same time."""

    def __init__(self, object_code: bytes, blueprint: Blueprint) -> None:
        self.blueprint, self.layout = blueprint, Layout(blueprint.fields)  # the widest that a search has needed
        self.is_checked = self.calls_python = False  # the latter, for many of the states
        self.spare_memories: list[WorkingMemory] = []
        self._library = Library(object_code)
        self.addresses = {name: self._library.address(name) for name in (*blueprint.entries, "initialize")}
        self.entries = {name: ENTRY(address) for name, address in self.addresses.items()}
        self._objects = (ctypes.py_object * len(blueprint.objects))(*blueprint.objects)
        self._tables = self._make_tables()

    def working_memory(self) -> WorkingMemory:
        try:
            return self.spare_memories.pop()
        except IndexError:
            return WorkingMemory(self._objects, ARENA_BYTES, MEMO_BYTES * self.blueprint.has_memos)

    def _make_tables(self) -> WorkingMemory:
        size = FIRST_TABLE_BYTES
        while size <= MOST_TABLE_BYTES:
            tables = WorkingMemory(self._objects, size)
            if (status := self.entries["initialize"](None, None, 0, tables.address)) >= 0:
                return tables
            if status != Cause.LIMIT and tables.cells[Context.END] - tables.cells[Context.TOP] > 16:
                break
            size *= 4
        raise FallBack("a constant could not be converted for compiled code")

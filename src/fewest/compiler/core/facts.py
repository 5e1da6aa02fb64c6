"""What a translation assumes. A fact starts hopeful and only grows more general, so revising comes to an end."""

from __future__ import annotations

from typing import Any, TypeAlias

Key: TypeAlias = Any  # anything hashable, classes among them


class Reader:
    """Translated code, which is stale once a fact that it read is revised."""

    def __init__(self) -> None:
        self.is_stale = True
        self.callers: set[Reader] = set()

    def invalidate(self) -> None:
        self.is_stale = True
        callers, self.callers = self.callers, set()
        for caller in callers:
            caller.invalidate()


class Fact:
    def __init__(self, value: Any) -> None:
        self.value = value
        self.readers: set[Reader] = set()

    def read(self, reader: Reader) -> Any:
        self.readers.add(reader)
        return self.value

    def revise(self, value: Any) -> None:
        if value != self.value:
            self.value = value
            readers, self.readers = self.readers, set()
            for reader in readers:
                reader.invalidate()


class Point:
    """A program point: one operation, reached through one chain of inlined calls. It outlasts a translation."""

    __slots__ = ("notes",)

    def __init__(self) -> None:
        self.notes: dict[Key, Any] = {}

    def child(self, key: Key) -> Point:
        if key not in self.notes:
            self.notes[key] = Point()
        return self.notes[key]

    def fact(self, key: Key, initial: Any) -> Fact:
        if key not in self.notes:
            self.notes[key] = Fact(initial)
        return self.notes[key]


class Restart(Exception):
    """What has been emitted for this reader rests on a fact that no longer holds, and cannot be finished."""

    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = reader

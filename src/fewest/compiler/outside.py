"""The facts that a translation reads from outside the function. Its machine code is reused only while they hold."""

import hashlib
import io
import pickle
from collections import deque
from collections.abc import Callable
from enum import Enum
from types import BuiltinFunctionType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from fewest.compiler.patience import Patience
from fewest.compiler.records import (
    MAPPINGS,
    OPERATORS,
    ORDERINGS,
    field_names,
    is_atom,
    items_of,
    special_methods,
)

HEAP_TYPE = 1 << 9  # the flag of classes that are defined in Python
MISSING = object()
TABLE_SECONDS_PER_BYTE = 3e-7  # to lay data out for machine code, roughly


class Snapshot(NamedTuple):
    digest: bytes  # of the data
    objects: list[Any]  # all within it that is not data, and so is compared by identity
    size: int  # of the built-in data, in bytes

    def matches(self, other: "Snapshot") -> bool:
        return self.digest == other.digest and [*map(id, self.objects)] == [*map(id, other.objects)]


class Outside:
    def __init__(self) -> None:
        self._facts: dict[Any, tuple[Callable[[], Any], Any, Snapshot]] = {}
        self._overloads: dict[int, tuple[Any, set[str]]] = {}
        self.patience = Patience()

    def read(self, owner: object, name: str, reader: Callable[[], Any]) -> Any:
        """`reader()`, remembered as the fact called `name` about `owner`."""
        key = id(owner), name
        if key not in self._facts:
            value = reader()
            taken = snapshot(value)
            self.patience.expect(taken.size * TABLE_SECONDS_PER_BYTE)
            self._facts[key] = reader, (owner, value), taken
        return self._facts[key][1][1]

    def unchanged(self) -> bool:
        return all(snapshot(reader()).matches(before) for reader, _, before in self._facts.values())

    def is_inert(self, obj: Any, *, only_equality: bool = False) -> bool:
        """Whether built-in operations on `obj`, or only `==` and `hash`, run none of the user's code."""
        if type(obj) in (int, bool, float, str):
            return True
        if id(obj) not in self._overloads:
            distinct = {id(part): part for part in snapshot(obj).objects}.values()
            self._overloads[id(obj)] = obj, {name for part in distinct for name in _overloads(part)}
        return self._overloads[id(obj)][1] <= (OPERATORS | ORDERINGS if only_equality else set())


def snapshot(value: Any) -> Snapshot:
    pickler = _DataPickler(data := io.BytesIO())
    pickler.dump(value)
    return Snapshot(hashlib.sha256(data.getbuffer()).digest(), pickler.objects, data.tell())


class _DataPickler(pickle.Pickler):
    """Walks nested data at the speed of C. The hook sees only what is not a built-in container or scalar."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.objects: list[Any] = []

    def reducer_override(self, obj: Any) -> Any:
        cls = type(obj)
        if obj is tuple:
            return NotImplemented
        if (cls is np.ndarray and not obj.dtype.hasobject) or isinstance(obj, np.generic):
            return tuple, ((obj.dtype.str, obj.shape, hashlib.sha256(obj.tobytes()).digest()),)
        if cls in (range, slice):
            return tuple, ((cls.__name__, obj.start, obj.stop, obj.step),)
        if cls in (deque, *MAPPINGS) or field_names(cls) is not None:
            self.objects.append(_RECORD_MARKS.setdefault(cls, _Instance(cls)))
            return tuple, ([*items_of(obj)],)
        self.objects.append(obj)
        return tuple, ()


class _Instance(NamedTuple):
    """Stands for any instance of a class whose contents are data."""

    cls: type


_RECORD_MARKS: dict[type, _Instance] = {}


def _overloads(obj: Any) -> set[str]:
    """The special methods through which a built-in could run unknown code on this object."""
    if isinstance(obj, _Instance):
        return set() if obj.cls in (deque, *MAPPINGS) else special_methods(obj.cls)
    if isinstance(obj, (Enum, type, FunctionType, BuiltinFunctionType)):
        return special_methods(type(obj))
    defined_in_python = all(base.__flags__ & HEAP_TYPE for base in type(obj).__mro__[:-1])
    return set() if defined_in_python and is_atom(type(obj)) and not hasattr(obj, "__iter__") else {"__eq__"}

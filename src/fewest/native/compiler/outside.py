"""Every fact that a translation reads from outside the function, so that its machine code is reused only while they hold."""

import hashlib
import pickle
from collections import deque
from collections.abc import Callable
from enum import Enum
from types import BuiltinFunctionType, FunctionType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from fewest.native.compiler.records import MAPPINGS, field_names, is_atom, items_of, special_methods

HEAP_TYPE = 1 << 9  # the flag of classes that are defined in Python
MISSING = object()


class Snapshot(NamedTuple):
    digest: bytes  # of the data
    objects: list[Any]  # all within it that is not data, and so is compared by identity

    def matches(self, other: "Snapshot") -> bool:
        return self.digest == other.digest and [*map(id, self.objects)] == [*map(id, other.objects)]


class Outside:
    def __init__(self) -> None:
        self._facts: dict[Any, tuple[Callable[[], Any], Any, Snapshot]] = {}
        self._inert: dict[int, tuple[Any, bool]] = {}

    def read(self, owner: object, name: str, reader: Callable[[], Any]) -> Any:
        """`reader()`, remembered as the fact called `name` about `owner`."""
        key = id(owner), name
        if key not in self._facts:
            value = reader()
            self._facts[key] = reader, (owner, value), snapshot(value)
        return self._facts[key][1][1]

    def unchanged(self) -> bool:
        return all(snapshot(reader()).matches(before) for reader, _, before in self._facts.values())

    def is_inert(self, obj: Any) -> bool:
        """Whether built-in operations on `obj` run none of the user's code and change nothing."""
        if type(obj) in (int, bool, float, str):
            return True
        if id(obj) not in self._inert:
            self._inert[id(obj)] = obj, all(map(_is_inert_object, snapshot(obj).objects))
        return self._inert[id(obj)][1]


def snapshot(value: Any) -> Snapshot:
    digest = hashlib.blake2b()
    pickler = _DataPickler(SimpleNamespace(write=digest.update), pickle.HIGHEST_PROTOCOL)
    pickler.objects = []
    pickler.dump(value)
    return Snapshot(digest.digest(), pickler.objects)


class _DataPickler(pickle.Pickler):
    """Walks nested data at the speed of C. The hook sees only what is not a built-in container or scalar."""

    objects: list[Any]

    def reducer_override(self, obj: Any) -> Any:
        cls = type(obj)
        if obj is tuple:
            return NotImplemented
        if cls is np.ndarray and not obj.dtype.hasobject or isinstance(obj, np.generic):
            return tuple, ((obj.dtype.str, obj.shape, obj.tobytes()),)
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


def _is_inert_object(obj: Any) -> bool:
    if isinstance(obj, _Instance):
        return obj.cls in (deque, *MAPPINGS) or not special_methods(obj.cls)
    if isinstance(obj, Enum):
        return not special_methods(type(obj))
    if isinstance(obj, (type, FunctionType, BuiltinFunctionType)):
        return not special_methods(type(obj))
    defined_in_python = all(base.__flags__ & HEAP_TYPE for base in type(obj).__mro__[:-1])
    return defined_in_python and is_atom(type(obj)) and not hasattr(obj, "__iter__")

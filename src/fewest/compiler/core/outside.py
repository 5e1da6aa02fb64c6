"""The one door through which a translation reads anything that is not the compiler's own.

It assumes of each object that comes in just its outline. The items of a container count only once they are pinned,
which `Const.obj` does. Otherwise the container is data, which is converted anew for each search.
"""

from collections import deque
from collections.abc import Callable, MappingView
from contextvars import ContextVar
from math import inf
from types import BuiltinFunctionType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NamedTuple

from fewest.compiler.errors import TooLarge
from fewest.compiler.loading.outlines import CONTAINERS, contents, exactly, is_atom, is_importable, is_library, size_of
from fewest.compiler.loading.readers import outcome
from fewest.compiler.loading.support import MISSING, Singleton

OWN_CODE = "fewest.compiler."
CHANGEABLE = (list, dict, set, deque, bytearray)
VIEWS = (MappingView, MappingProxyType, memoryview)
LARGEST_PINNED = 4096
TIMELESS_MODULES = ("builtins", "_operator", "math", "itertools")


class Read(NamedTuple):
    name: str
    reader: Any
    operands: tuple[Any, ...]
    result: Any


class Writes:
    """What the functions are known to write to. A translation that finds more is begun again, to read it as data."""

    def __init__(self) -> None:
        self.variables: set[tuple[Any, str]] = set()  # by the id of the owner, or the class of an instance, and name
        self.containers: dict[int, Any] = {}

    def __len__(self) -> int:
        return len(self.variables) + len(self.containers)

    def add_container(self, obj: Any) -> None:
        if isinstance(obj, tuple):
            for item in tuple.__iter__(obj):
                self.add_container(item)
        elif isinstance(obj, CHANGEABLE):
            self.containers[id(obj)] = obj

    def has_variables_in(self, cls: type) -> bool:
        return any(owner is cls for owner, _ in self.variables)

    def reaches(self, obj: Any) -> bool:
        """Whether it is one of the containers, or a tuple that holds one."""
        if self.containers and isinstance(obj, tuple):
            return any(map(self.reaches, tuple.__iter__(obj)))
        return id(obj) in self.containers


class Outside:
    def __init__(self, writes: Writes, most_size: float = inf) -> None:
        self.writes = writes
        self._most_size, self._sizes = most_size, dict[int, int]()
        self._small_tables: list[Any] = []
        self.reads: list[Read] = []
        self.met: dict[int, Any] = {}  # by id, as are the next; a copy would not do for these
        self.classes: dict[type, None] = {}  # the user's, of the objects in states and tables
        self.names: dict[int, str] = {}
        self.pinned: dict[int, Any] = {}
        self._shown: set[int] = set()
        self._pinned_deeply: set[int] = set()
        self._results: dict[Any, Read] = {}

    def read(self, name: str, reader: Any, *operands: Any, accepts: Callable[[Any], bool] | None = None) -> Any:
        """`reader(*operands)`, or a `Raised`. It is the same object each time, or `MISSING` if it is not accepted."""
        key = id(reader), *(exactly(each) if is_atom(each) else id(each) for each in operands)
        if key not in self._results:
            result = outcome(reader, *operands)
            is_accepted = accepts is None or accepts(result)
            self._results[key] = made = Read(name, reader, operands, result if is_accepted else MISSING)
            if is_accepted and not (_is_timeless(reader) and all(map(_is_timeless, operands))):
                self.reads.append(made)
                self.meet(result, name)
        return self._results[key].result

    def meet(self, obj: Any, name: str) -> None:
        """Note an outside object, such as one that was seen in a state."""
        if not is_atom(obj):
            self.met[id(obj)] = obj
            self.names.setdefault(id(obj), name)

    def meet_class(self, cls: type) -> None:
        if not (is_library(cls) or is_own(cls) or issubclass(cls, Singleton)):
            self.classes[cls] = None

    def spend(self, table: Any) -> None:
        """Before looking at each item. Raises `TooLarge`."""
        self._sizes[id(table)] = size_of(table)
        if self._sizes[id(table)] <= LARGEST_PINNED:
            self._small_tables.append(table)
        if (size := sum(self._sizes.values())) > self._most_size:
            raise TooLarge(size)

    def pin_small_tables(self) -> None:
        """Where no code is made, nothing else would check their types."""
        for table in self._small_tables:
            if id(table) in self.met:
                self.pin(table)

    def name_of(self, *objects: Any) -> str:
        """What the user calls the first of these that has a name."""
        return next((self.names[id(obj)] for obj in objects if id(obj) in self.names), "a constant")

    def pin(self, obj: Any, *, deeply: bool = True) -> None:
        """The code may now rest on the items of a container, and `deeply` on those of the containers in it."""
        if id(obj) in self._pinned_deeply or not issubclass(type(obj), CONTAINERS) or is_atom(obj):
            return
        self.pinned[id(obj)] = obj
        if deeply:
            self._pinned_deeply.add(id(obj))
        for part in contents(obj):
            if id(obj) in self.met and isinstance(part, (*CHANGEABLE, tuple)):
                self.meet(part, self.names[id(obj)])
            if deeply:
                self.pin(part)

    def show(self, *objects: Any) -> None:
        """Python looks into these, to any depth, and would not see what the code writes to its copies."""
        self._shown.update(map(id, objects))

    def shown(self) -> list[Any]:
        """With the views, through which another object is read."""

        def is_view(cls: type) -> bool:
            return issubclass(cls, VIEWS) or cls.__name__ == "ndarray"

        return [obj for obj in self.met.values() if id(obj) in self._shown or is_view(type(obj))]

    def constants(self) -> list[Any]:
        """The containers that could change, of which the code assumes that they do not."""
        operands = (each for read in self.reads for each in read.operands)
        assumed = {id(obj): obj for obj in (*self.pinned.values(), *operands) if id(obj) in self.met}
        return [obj for obj in assumed.values() if isinstance(obj, CHANGEABLE)]


def is_own(obj: Any) -> bool:
    """Whether it is a module, function or class of the compiler's."""
    if type(obj) is ModuleType:
        return obj.__name__.startswith(OWN_CODE)
    if type(obj) is FunctionType:
        return obj.__globals__.get("__name__", "").startswith(OWN_CODE)
    return isinstance(obj, type) and obj.__module__.startswith(OWN_CODE)


def is_built_in(obj: Any) -> bool:
    """Whether it is a function, class or method of Python's that depends on nothing but its arguments."""
    owner = obj.__objclass__ if type(obj).__module__ == "builtins" and hasattr(type(obj), "__objclass__") else obj
    is_named = type(owner) in (type, BuiltinFunctionType)
    return is_named and owner.__module__ in TIMELESS_MODULES and is_importable(owner)


def _is_timeless(obj: Any) -> bool:
    return is_atom(obj) or is_built_in(obj) or is_own(obj)


CURRENT: ContextVar[Outside] = ContextVar("the door of the translation in progress")

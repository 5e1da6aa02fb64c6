"""A digest of all that some functions can reach: their code, the globals that it names, and those objects' classes.

It covers more than a translation reads, so it also holds for what Python is asked to do. Line numbers are left out.
"""

import builtins
import marshal
import sys
from _pickle import Pickler  # the `pickle` module takes longer to import than most problems take to digest
from collections import deque
from collections.abc import Iterator, Mapping
from copyreg import dispatch_table
from functools import cache, lru_cache, partial
from importlib.util import source_hash
from math import inf
from opcode import opmap
from time import perf_counter
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any, NamedTuple

from fewest.compiler.loading.support import MISSING, SLOT, attribute_names, lookup, own_attribute

LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy", "networkx"}  # whose code goes by name and version
CONTAINERS = (list, dict, set, frozenset, tuple)
SCALARS = (int, str, bool, float, complex, bytes, type(None))
BUILT_IN_BASES = (dict, list, tuple, set, frozenset, deque, str, bytes, int, float, complex)
UNREAD: tuple[str, ...] = ("__dict__", "__weakref__", "__doc__", "__firstlineno__", "_abc_impl", "__slotnames__")
UNREAD += ("__annotat", "__classdictcell__")  # annotations, and what works them out from Python 3.14 on
HEAP_TYPE = 1 << 9  # the flag of classes that are defined in Python
IMPORT_NAME = opmap["IMPORT_NAME"]
FEW = 1024


class Fingerprint(NamedTuple):
    digest: str
    objects: list[Any]  # in the order in which they were met. Equal digests give like objects in like places.
    size: int  # of the data, in bytes


class TooSlow(Exception):
    pass


def fingerprint(roots: Any, most_seconds: float = inf, shapes: Mapping[Any, Any] = {}) -> Fingerprint:
    """Raises `TooSlow`. Of `Parameters`, only the shapes count."""
    walker = _Walker(sink := _Sink(perf_counter() + most_seconds), shapes)
    walker.dump(roots)
    return Fingerprint(sink.digest.hex(), walker.objects, sink.size)


def made_of(state: Any) -> list[Any]:
    """What code for such states rests on, beside the numbers and text in them: classes, and objects that they share."""
    found: dict[int, Any] = {}
    waiting, seen = [state], set()
    while waiting:
        cls = type(part := waiting.pop())
        if cls in SCALARS or id(part) in seen:
            continue
        seen.add(id(part))
        is_record = cls.__module__ != "builtins" and isinstance(lookup(cls, "__eq__"), FunctionType)
        is_member = type(cls).__module__ == "enum"
        if cls not in (tuple, frozenset):
            root = cls if is_record or is_member or isinstance(part, (tuple, frozenset, *SCALARS)) else part
            found[id(root)] = root
        if isinstance(part, (tuple, frozenset)) and not is_member:
            waiting += [item for item in part if type(item) not in SCALARS]
        if is_record:
            waiting += [own_attribute(part, name) for name in attribute_names(part)]
    return sorted(found.values(), key=lambda root: getattr(root, "__qualname__", "") if isinstance(root, type) else "")


class _Sink:
    def __init__(self, deadline: float) -> None:
        self.digest, self.size, self._deadline = b"", 0, deadline

    def write(self, chunk: Any) -> None:
        data = bytes(chunk)
        self.digest = source_hash(self.digest + data) + source_hash(data + self.digest)
        self.size += len(data)
        if perf_counter() > self._deadline:
            raise TooSlow


class _Walker(Pickler):
    """Pickling walks plain data at the speed of C. Only other objects come to the hook, which lists their parts."""

    def __init__(self, sink: _Sink, shapes: Mapping[Any, Any]) -> None:
        super().__init__(sink, 5)
        self._shapes = shapes
        self.objects: list[Any] = []
        self._waiting: list[Any] = []

    def dump(self, roots: Any) -> None:
        """Parts are queued and not nested, so that a long chain of objects cannot exhaust the stack."""
        self._waiting = [roots]
        while self._waiting:
            batch, self._waiting = self._waiting, []
            super().dump(batch)

    def reducer_override(self, obj: Any) -> Any:
        if obj is list:
            return NotImplemented
        if type(obj) is complex:
            return list, (("complex", obj.real, obj.imag),)
        if isinstance(obj, tuple) and not type(obj).__dictoffset__:  # such values have no identity to keep
            return list, ((type(obj), *tuple.__iter__(obj)),)
        self.objects.append(obj)
        parts = _of_function(obj, self._shapes) if type(obj) is FunctionType else _parts(obj)
        self._waiting.append([*map(self._steady, parts)])
        return list, ()

    def _steady(self, part: Any, depth: int = 0) -> Any:
        """The order of a set of strings differs from one process to the next."""
        cls = type(part)
        if cls not in CONTAINERS:
            return part
        self.objects.append(part)
        if type(next(iter(part), None)) is complex and {*map(type, part)} == {complex}:  # spares a hook for each
            return cls.__name__, marshal.dumps([*part], 2), [*part.values()] if cls is dict else None
        first = next(iter(part.values() if cls is dict else part), None)
        if cls in (set, frozenset):
            is_text = type(first) is str and {*map(type, part)} == {str}
            return (cls.__name__, sorted(part)) if is_text else part
        if (
            depth
            or type(first) not in (set, frozenset)
            or (len(part) > FEW and type(next(iter(first or ()), 0)) is not str)
        ):
            return part
        items = part.values() if cls is dict else part
        return cls.__name__, [*part] if cls is dict else None, [self._steady(item, 1) for item in items]


def _parts(obj: Any) -> Iterator[Any]:
    cls = type(obj)
    if isinstance(obj, ModuleType):
        yield from (obj.__name__, _version(obj.__name__)) if _is_library(obj.__name__) else _named(vars(obj), "__")
    elif isinstance(obj, type):
        yield from (obj.__module__, obj.__qualname__, _version(obj.__module__))
        if obj.__flags__ & HEAP_TYPE and not _is_importable(obj):
            yield from (cls, obj.__bases__, *_named(vars(obj), UNREAD))
    elif cls in (MethodType, BuiltinFunctionType, MethodWrapperType):
        yield from (obj.__func__ if cls is MethodType else obj.__name__, obj.__self__)
    elif cls.__module__ == "builtins" and hasattr(obj, "__objclass__"):
        yield from (obj.__name__, obj.__objclass__)
    elif cls is MappingProxyType:
        yield (*obj.items(),)
    elif cls is partial:
        yield from (obj.func, *obj.args, *_named(obj.keywords, ()))
    else:
        yield cls
        yield from _of_instance(obj, cls)


def _of_function(function: FunctionType, shapes: Mapping[Any, Any]) -> Iterator[Any]:
    module = function.__globals__.get("__name__") or ""
    yield from (function.__qualname__, function.__kwdefaults__)
    for position, default in enumerate(function.__defaults__ or ()):
        yield ("parameter", shapes[source]) if (source := (id(function), position)) in shapes else default
    for cell in function.__closure__ or ():
        try:
            yield ("parameter", shapes[id(cell)]) if id(cell) in shapes else cell.cell_contents
        except ValueError:
            yield "an empty cell"
    if _is_library(module) and function.__code__.co_filename != "<string>":
        yield from (module, _version(module))
        return
    text, names, imports = _of_code(function.__code__)
    yield from (text, *_named(vars(function), ()))
    reached = {name: function.__globals__[name] for name in names if name in function.__globals__}
    yield from _named(reached, ())
    imported = [sys.modules[name] for name in names if name in sys.modules] if imports else []
    for each in (builtins, *reached.values(), *imported):
        if isinstance(each, ModuleType) and _is_library(each.__name__):
            yield from _named(_settings(each, names), ())
    yield from (each for each in imported if isinstance(each, ModuleType) and not _is_library(each.__name__))


def _settings(library: ModuleType, names: tuple[str, ...]) -> dict[str, Any]:
    """What its version does not tell, such as `sys.argv`, or a function of the user's that was put there."""

    def is_setting(value: Any) -> bool:
        if type(value) is FunctionType:
            return not _is_library(value.__module__ or "")
        return not callable(value) and value is not sys.modules

    return {name: vars(library)[name] for name in names if name in vars(library) and is_setting(vars(library)[name])}


@lru_cache(maxsize=1024)
def _of_code(code: CodeType) -> tuple[str, tuple[str, ...], bool]:
    """Its text, the names that it and its inner functions use, and whether they import anything."""
    constants, names, imports = [], [*code.co_names], IMPORT_NAME in code.co_code[::2]
    variables = code.co_varnames + code.co_cellvars + code.co_freevars
    names += [top for name in names if (top := name.partition(".")[0]) != name and top in variables]  # `import a.b`
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            constant, inner, imports_too = _of_code(constant)
            names, imports = [*names, *inner], imports or imports_too
        constants.append(sorted(map(_shown, constant)) if type(constant) is frozenset else _shown(constant))
    signature = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags, code.co_varnames
    body = code.co_code, code.co_exceptiontable, code.co_names, code.co_freevars, code.co_cellvars, constants
    return repr((signature, body)), (*dict.fromkeys(names),), imports


def _shown(constant: Any) -> str:
    return hex(constant) if type(constant) is int else repr(constant)


def _of_instance(obj: Any, cls: Any) -> Iterator[Any]:
    if cls.__dictoffset__ and lookup(cls, "__dict__") is not MISSING:  # a `TypeVar` hides its own
        yield from _named(object.__getattribute__(obj, "__dict__"), ())
    for base in cls.__mro__:
        if base in BUILT_IN_BASES:
            yield _contents(obj, base)
        for name, slot in _slots(base):
            try:
                yield from (name, slot.__get__(obj))
            except AttributeError:
                yield "an empty slot"
    native = next(base for base in cls.__mro__ if not base.__flags__ & HEAP_TYPE or _is_native(base))
    if native is object or issubclass(native, (property, staticmethod, classmethod)) or hasattr(native, "cache_info"):
        return
    if hasattr(native, "__next__"):
        yield id(obj)  # reading one is refused
    elif native.__name__ == "ndarray":
        yield from (obj.dtype.str, obj.shape, obj.strides, (*obj.flat,) if obj.dtype.hasobject else obj.tobytes())
    elif native not in BUILT_IN_BASES or native is deque:
        yield from _reduced(obj, native)


def _contents(obj: Any, base: Any) -> tuple[Any, ...]:
    if hasattr(base, "__getnewargs__"):
        return base.__getnewargs__(obj)
    return (*(dict.items(obj) if base is dict else base.__iter__(obj)),)


def _reduced(obj: Any, native: Any) -> Iterator[Any]:
    """An object that keeps its state to itself matches no other, not even in another process."""
    try:
        recipe: Any = dispatch_table[native](obj) if native in dispatch_table else native.__reduce_ex__(obj, 4)
        yield from [recipe] if isinstance(recipe, str) else ((*p,) if hasattr(p, "__next__") else p for p in recipe[1:])
    except Exception:
        yield from ((*obj,),) if hasattr(obj, "mapping") else (id(obj), _PROCESS)


_PROCESS = perf_counter()


def _is_native(cls: type) -> bool:
    return type(vars(cls).get("__new__")) is BuiltinFunctionType


@lru_cache(maxsize=1024)
def _slots(cls: type) -> list[tuple[str, Any]]:
    return [(name, slot) for name, slot in vars(cls).items() if type(slot) is SLOT and not name.startswith("__weak")]


def _named(attributes: Any, unread: str | tuple[str, ...]) -> Iterator[Any]:
    for name, value in [*attributes.items()]:
        if not (isinstance(name, str) and name.startswith(unread)):
            yield from (name, value)


def _is_importable(cls: type) -> bool:
    return _is_library(cls.__module__) and getattr(sys.modules.get(cls.__module__), cls.__qualname__, None) is cls


@cache
def _is_library(module: str) -> bool:
    """A script of the user's may have the name of a standard module."""
    top = sys.modules.get(module.partition(".")[0])
    file = getattr(top, "__file__", None)
    is_installed = not file or file.startswith((sys.base_prefix, sys.prefix)) or "-packages" in file
    return module.partition(".")[0] in LIBRARIES and is_installed


def _version(module: str) -> Any:
    top = module.partition(".")[0]
    names = getattr(sys.modules.get(top), "__dict__", {})  # asking some packages for their version makes them warn
    return None if top in sys.stdlib_module_names else str(names.get("__version__", ""))

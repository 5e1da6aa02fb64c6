"""What a translation may assume of an object that it has met, without reading anything more.

An outline is a flat tuple. Its atoms are compared by value, and each other object in it has an outline in turn.
"""

import io
import marshal
import sys
from _pickle import Pickler  # the `pickle` module takes longer to import than most guards take to check
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache, partial
from importlib.util import source_hash
from itertools import chain, islice
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, MethodWrapperType, ModuleType, NoneType
from typing import Any

from fewest.compiler.loading.support import Singleton, lookup

LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy", "networkx"}  # whose classes go by name and version
NUMBERS = frozenset((int, bool, float, complex, NoneType))
NUMBER_IN: dict[type, Any] = {int: int.__index__, float: float.__float__, complex: complex.__complex__}
CONTAINERS = (dict, list, tuple, set, frozenset, deque, str, bytes, bytearray)
LONGEST_ATOM = 48
UNREAD: tuple[str, ...] = ("__dict__", "__weakref__", "__doc__", "__firstlineno__", "_abc_impl", "__slotnames__")
UNREAD += ("__annotat", "__classdictcell__", "__orig_bases__", "__parameters__", "__static_attributes__")
HEAP_TYPE = 1 << 9  # the flag of classes that are defined in Python
OBJECT_SIZE = 16  # converting an instance takes about as long as converting so many numbers


def is_atom(obj: Any) -> bool:
    """Whether it is small, never changes, and holds no other kind of object."""
    cls = type(obj)
    if cls is not tuple:
        return cls in NUMBERS or ((cls is str or cls is bytes) and len(obj) <= LONGEST_ATOM)
    parts, size = [obj], 0
    for part in parts:
        cls = type(part)
        size += len(part) if cls is tuple or cls is str or cls is bytes else 0 if cls in NUMBERS else LONGEST_ATOM + 1
        if size > LONGEST_ATOM:
            return False
        if cls is tuple:
            parts += part
    return True


def size_of(obj: Any, depth: int = 0) -> int:
    """Roughly how many numbers a table holds, judged by its first few items."""
    if type(obj) in NUMBERS:
        return 1
    base = base_of(obj)
    if base is None or depth > 6:
        return OBJECT_SIZE
    count = base.__len__(obj)
    if base in (str, bytes, bytearray):
        return count if count > 8 else 1
    first = [*islice(dict.items(obj) if base is dict else base.__iter__(obj), 3)]
    return count * sum(size_of(item, depth + 1) for item in first) // len(first) if count else 1


def base_of(obj: Any) -> Any:
    """The built-in container that it is, or None."""
    cls = type(obj)
    return cls if cls in CONTAINERS else next((base for base in CONTAINERS if issubclass(cls, base)), None)


def contents(container: Any) -> tuple[Any, ...]:
    """The outline of the items. The order of a set is left out, as it differs from one process to the next."""
    base = base_of(container)
    if base in (str, bytes, bytearray):
        return (_digest(str.encode(container, errors="surrogatepass") if base is str else bytes(container)),)
    if base is dict:
        return (*chain.from_iterable((OrderedDict if isinstance(container, OrderedDict) else dict).items(container)),)
    items = (*base.__iter__(container),)
    if base not in (set, frozenset):
        return items
    return *sorted(filter(is_atom, items), key=exactly), *(item for item in items if not is_atom(item))


def exactly(atoms: Any) -> bytes:
    """Unlike `==`, it tells 1 from 1.0 and True."""
    return marshal.dumps(atoms, 2)  # later versions also record which objects are shared


def outline(obj: Any) -> tuple[Any, ...]:
    cls = type(obj)
    if cls in CONTAINERS and cls is not deque:
        return (cls.__name__,)
    if cls is FunctionType:
        names = obj.__name__, obj.__module__, obj.__globals__.get("__name__")
        defaults = len(obj.__defaults__ or ()), *(obj.__kwdefaults__ or ())
        return code_digest(obj.__code__), _digest(repr((names, defaults)).encode())
    if issubclass(cls, type):
        return (*_of_class(obj),)
    if issubclass(cls, Singleton):
        return cls.__name__, getattr(obj, "error", None)
    return cls if cls.__flags__ & HEAP_TYPE else _name_of(cls), *_of_instance(obj, cls)


def _of_class(cls: Any) -> Iterator[Any]:
    """Its bases and its behaviour. Plain data in it are read as variables are."""
    yield _name_of(cls)
    if not cls.__flags__ & HEAP_TYPE:
        return
    if is_importable(cls):
        yield from (each for each in vars(cls).values() if type(each) is FunctionType and not is_library(each))
        return
    members = {name: each for name, each in vars(cls).items() if not name.startswith(UNREAD)}
    behaviour = {name: each for name, each in members.items() if _is_behaviour(name, each)}
    declared = _of_dataclass(cls) if "__dataclass_fields__" in members else None
    yield _digest(repr(([*members], [*behaviour], declared)).encode())
    yield from (type(cls), *cls.__bases__)
    for each in behaviour.values():
        yield from contents(each) if type(each) in (tuple, frozenset) else (each,)  # such as `__match_args__`


def _is_behaviour(name: str, member: Any) -> bool:
    if name.startswith("__") or name == "_fields":
        return not name.startswith("__dataclass_")
    return hasattr(type(member), "__get__")


def _of_dataclass(cls: Any) -> Any:
    missing = sys.modules["dataclasses"].MISSING
    return cls.__dataclass_params__, [
        (
            name,
            each._field_type.name,
            each.init,
            each.compare,
            each.hash,
            each.default is missing,
            each.default_factory is missing,
        )
        for name, each in cls.__dataclass_fields__.items()
    ]


def _of_instance(obj: Any, cls: Any) -> tuple[Any, ...]:
    if issubclass(cls, ModuleType):
        return (obj.__name__, _version(obj.__name__)) if is_library(obj) else ()
    if cls is MethodType:
        return obj.__func__, obj.__self__
    if cls in (BuiltinFunctionType, MethodWrapperType):
        owner = obj.__self__
        return obj.__name__, _name_of(obj) if isinstance(owner, ModuleType) else owner
    if cls is partial:
        return obj.func, len(obj.args), *obj.keywords
    if cls in (staticmethod, classmethod):
        return (obj.__func__,)
    if issubclass(cls, property):
        return obj.fget, obj.fset
    if issubclass(cls, cached_property):
        return obj.func, obj.attrname
    if issubclass(cls, (defaultdict, deque)):
        return (obj.maxlen if issubclass(cls, deque) else obj.default_factory,)
    if issubclass(cls, CONTAINERS):
        return (bool(getattr(obj, "__dict__", None)),)
    if not is_library(cls):
        return (*(value(obj) for base, value in NUMBER_IN.items() if issubclass(cls, base)),)
    if cls.__name__ == "_lru_cache_wrapper":
        return obj.__wrapped__, *obj.cache_parameters().values()
    if cls.__name__ == "ndarray":
        return obj.dtype.str, obj.shape, obj.strides
    if cls.__name__ == "_tuplegetter":
        return obj.__reduce__()[1][:1]
    if callable(obj) or hasattr(cls, "__objclass__"):
        return _name_of(obj), getattr(obj, "__objclass__", None)
    is_value = cls is slice or (lookup(cls, "__hash__") and lookup(cls, "__eq__") is not object.__eq__)
    return (pickled_digest(obj),) if is_value and cls is not memoryview else ()


class _Digester(Pickler):
    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, type) or is_library(type(obj)):
            return NotImplemented if is_library(obj) else (str, (_name_of(obj),))
        return tuple, (contents(obj) if base_of(obj) else (id(obj),),)


def pickled_digest(obj: Any) -> bytes | None:
    """Of the plain data in it, at the speed of C. Instances of the user's classes go by identity."""
    digester = _Digester(data := io.BytesIO(), 5)
    digester.fast = True  # equal parts count alike, whether or not they are shared
    try:
        digester.dump(obj)
    except Exception:  # it keeps its state to itself, so only Python can look into it
        return None
    return _digest(data.getvalue())


@lru_cache(maxsize=1024)
def _of_code(code: CodeType, qualified_name: str) -> bytes:
    signature = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags, code.co_varnames
    body = code.co_code, code.co_exceptiontable, code.co_names, code.co_freevars, code.co_cellvars
    constants = _of_constant(code.co_consts)
    return _digest(exactly((qualified_name, code.co_filename == "<string>", signature, body, constants)))


def _of_constant(constant: Any) -> Any:
    """From Python 3.14 on, slices are constants too, also within the tuple of an index."""
    if type(constant) is tuple:
        return (*map(_of_constant, constant),)
    if type(constant) is slice:
        return [constant.start, constant.stop, constant.step]
    return code_digest(constant) if type(constant) is CodeType else constant


def code_digest(code: CodeType) -> bytes:
    """Line numbers are left out."""
    return _of_code(code, code.co_qualname)


def _digest(data: bytes) -> bytes:
    return source_hash(data) + source_hash(data + b"\0")


def _name_of(obj: Any) -> bytes:
    module = module_of(obj)
    return _digest(
        f"{module} {getattr(obj, '__qualname__', None) or getattr(obj, '__name__', '')} {_version(module)}".encode()
    )


def module_of(obj: Any) -> str:
    if isinstance(obj, ModuleType):
        return obj.__name__
    if type(obj) is FunctionType:
        return obj.__globals__.get("__name__") or ""
    is_named = isinstance(obj, type) or (callable(obj) and is_library(type(obj)))
    module = getattr(obj, "__module__", None) if is_named else None
    return next((each for each in (module, type(obj).__module__) if each and type(each) is str), "")


def is_importable(obj: Any) -> bool:
    """Whether it is a library's class or function, and can be found by its name."""
    return is_library(obj) and named(module_of(obj), getattr(obj, "__qualname__", "")) is obj


def named(module: str, qualified_name: str) -> Any:
    found: Any = sys.modules.get(module)
    for name in qualified_name.split("."):
        found = getattr(found, "__dict__", {}).get(name)
    return found


def is_library(obj: Any) -> bool:
    """Whether a library defines it, or its class."""
    return _is_library(module_of(obj).partition(".")[0])


@cache
def _is_library(package: str) -> bool:
    """A script of the user's may have the name of a standard module."""
    file = getattr(sys.modules.get(package), "__file__", None)
    is_installed = not file or file.startswith((sys.base_prefix, sys.prefix)) or "-packages" in file
    return package in LIBRARIES and is_installed


def _version(module: str) -> str:
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names or not _is_library(package):
        return ""
    return str(vars(sys.modules[package]).get("__version__"))

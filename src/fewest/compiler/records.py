"""Which of the user's classes behave so plainly that the translation can stand in for them."""

import dataclasses
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from enum import Enum, Flag, StrEnum
from functools import lru_cache
from types import FunctionType, MappingProxyType
from typing import Any, TypeVar

T = TypeVar("T")
ARITHMETIC = ("add", "sub", "mul", "floordiv", "mod", "neg", "and", "or", "xor")
HARMLESS = {f"__{name}__" for name in ("repr", "str", "format", "init", "post_init", "call", "class_getitem")}
OPERATORS = {f"__{name}__" for name in ARITHMETIC}
ORDERINGS = {"__lt__", "__le__", "__gt__", "__ge__"}
MAPPINGS = (dict, defaultdict, OrderedDict, Counter, MappingProxyType)
SETS = (set, frozenset)
CONTAINERS = (tuple, list, str, deque, *SETS, *MAPPINGS)
GENERATORS_OF_METHODS = ("collections", "dataclasses", "enum", "typing")


def _remembered(fact: Callable[[type], T]) -> Callable[[type], T]:
    return lru_cache(maxsize=256)(fact)


@_remembered
def special_methods(cls: type) -> set[str]:
    """The special methods that were written by hand in Python, other than those that cannot change a result."""
    return {
        name
        for base in cls.__mro__
        for name, member in vars(base).items()
        if name.startswith("__") and name not in HARMLESS and is_handwritten(member)
    }


def is_handwritten(member: Any) -> bool:
    function = getattr(member, "__func__", member)
    if not isinstance(function, FunctionType):
        return False
    module, code = str(function.__globals__.get("__name__")), function.__code__
    is_generated = code.co_filename == "<string>" and (
        code.co_qualname.startswith("__create_fn__") or module.startswith("namedtuple_")
    )
    return not is_generated and module not in GENERATORS_OF_METHODS


@_remembered
def field_names(cls: type) -> tuple[str, ...] | None:
    """The fields of a named tuple or a frozen dataclass that is built and compared by exactly those; else None."""
    if issubclass(cls, tuple):
        names = getattr(cls, "_fields", None)
    elif dataclasses.is_dataclass(cls) and "__dataclass_params__" in vars(cls):
        fields, options = dataclasses.fields(cls), vars(cls)["__dataclass_params__"]
        plain = options.frozen and options.eq and all(field.init and field.compare for field in fields)
        names = tuple(field.name for field in fields) if plain and not _sets_attributes(cls) else None
    else:
        return None
    if names is None or special_methods(cls) - OPERATORS - ORDERINGS or is_handwritten(cls.__init__):
        return None
    return names


def _sets_attributes(cls: type) -> bool:
    """Whether `__post_init__` goes round the freezing, so that an instance may hold more than its fields."""
    code = getattr(getattr(cls, "__post_init__", None), "__code__", None)
    return code is not None and not {"__setattr__", "__dict__", "vars"}.isdisjoint(code.co_names)


def is_atom(cls: type) -> bool:
    """Whether an instance equals only itself, and no operator runs the user's code on it."""
    if issubclass(cls, Enum):
        return not issubclass(cls, (Flag, int, str, float, tuple)) and not special_methods(cls)
    return cls is type(None) or (cls.__eq__ is object.__eq__ and not special_methods(cls))


def base_class(cls: type) -> type | None:
    """The built-in container that a class behaves as."""
    if cls in CONTAINERS:
        return dict if cls in MAPPINGS else cls
    if issubclass(cls, StrEnum) and not special_methods(cls):
        return str
    return tuple if issubclass(cls, tuple) and field_names(cls) is not None else None


def items_of(obj: Any) -> Any:
    """The items of a container or a record, as `Fixed` and `Span` hold them."""
    if isinstance(obj, str):
        return [*map(ord, obj)]
    if isinstance(obj, MAPPINGS):
        return [*obj.items()]
    if isinstance(obj, (tuple, list)):
        return obj
    return [*obj] if isinstance(obj, CONTAINERS) else [getattr(obj, name) for name in field_names(type(obj)) or ()]


def assemble(cls: type, items: Any) -> Any:
    """The inverse of `items_of`. It runs none of the user's code."""
    if cls is str:
        return "".join(map(chr, items))
    if issubclass(cls, tuple):
        return tuple.__new__(cls, items)
    if cls in CONTAINERS:
        return cls(items)
    record: Any = object.__new__(cls)
    for name, item in zip(field_names(cls) or (), items, strict=True):
        object.__setattr__(record, name, item)
    return record

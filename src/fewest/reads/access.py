"""What an attribute or a key leads to, found without running any of the user's code."""

import os
from collections import Counter, OrderedDict, defaultdict, deque
from enum import EnumType
from functools import cached_property
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from fewest.reads.libraries import is_library, is_library_class, is_sink, is_written_in_python

CONTAINERS = (dict, list, set, deque, defaultdict, Counter, OrderedDict)
ABSENT = NotImplemented  # stands for what has no value yet
UNKNOWABLE = (letter for letter in "")  # a generator has no digest


class Outside(NamedTuple):
    """A value that a function takes from outside, and the expression that leads to it."""

    name: str
    value: Any
    owner: "Outside | None" = None  # of an attribute
    is_ordered: bool = True  # false where only keys are looked up in it
    is_picked_from: bool = False  # whether it is seen to matter which of its items comes first


def lookup(kind: type, name: str) -> Any:
    return next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), ABSENT)


def is_record(kind: type) -> bool:
    """Whether an instance is no more than its attributes, and no library code is at work on them."""
    return all(
        _is_plain_base(base) or (is_written_in_python(base) and not is_library_class(base)) for base in kind.__mro__
    )


def _is_plain_base(base: type) -> bool:
    return base in (object, SimpleNamespace) or (base.__module__, base.__name__) in {
        ("abc", "ABC"),
        ("argparse", "Namespace"),
        ("argparse", "_AttributeHolder"),
        ("typing", "Generic"),
        ("typing", "Protocol"),
    }


def own_attributes(instance: Any) -> dict[str, Any]:
    state: Any = object.__getstate__(instance)
    return (state[0] or {}) | state[1] if type(state) is tuple else state or {}


def attribute(owner: Outside, name: str) -> Outside | None:
    """None if only running code could tell. For a property, it is the `property` itself."""
    found = _attribute(owner.value, name)
    return None if found is UNKNOWABLE else Outside(f"{owner.name}.{name}", found, owner)


def _attribute(value: Any, name: str) -> Any:
    kind = type(value)
    if kind is ModuleType:
        return getattr(value, name, ABSENT) if is_library(value.__name__) else vars(value).get(name, UNKNOWABLE)
    if is_sink(value):
        return value
    if kind in CONTAINERS or value is os.environ:
        return getattr(value, name, ABSENT) if callable(lookup(kind, name)) else UNKNOWABLE
    if name == "base" and kind.__module__ == "numpy":  # the rest of the array that it is a view of
        return getattr(value, name, ABSENT)
    if kind is FunctionType:
        return value.__doc__ if name == "__doc__" else vars(value).get(name, UNKNOWABLE)
    if issubclass(kind, type):
        return _of_class(value, name)
    member = lookup(kind, name)
    if issubclass(kind, tuple) and type(member).__name__ == "_tuplegetter":
        return member.__get__(value)
    return _of_record(value, name, member) if is_record(kind) else UNKNOWABLE


def _of_class(kind: Any, name: str) -> Any:
    if isinstance(kind, EnumType) and name in kind.__members__:
        return kind[name]
    if is_library_class(kind):
        return getattr(kind, name, ABSENT)
    member = lookup(kind, name)
    return UNKNOWABLE if member is ABSENT or name.startswith("__") else _bound(member, None, kind)


def _of_record(instance: Any, name: str, member: Any) -> Any:
    kind = type(instance)
    if type(lookup(kind, "__getattribute__")) is FunctionType or (name.startswith("__") and name != "__call__"):
        return UNKNOWABLE
    if type(member) in (property, cached_property):
        return member
    if type(member) is not MemberDescriptorType and hasattr(type(member), "__set__"):
        return UNKNOWABLE
    if name in (own := own_attributes(instance)):
        return own[name]
    if member is ABSENT or type(member) is MemberDescriptorType:
        return ABSENT if lookup(kind, "__getattr__") is ABSENT else UNKNOWABLE
    return _bound(member, instance, kind)


def _bound(member: Any, instance: Any, kind: type) -> Any:
    if type(member) is FunctionType or is_cached(member):
        return member if instance is None else MethodType(member, instance)
    if type(member) in (classmethod, staticmethod):
        return member.__get__(instance, kind)
    return UNKNOWABLE if hasattr(type(member), "__get__") else member


def is_cached(function: Any) -> bool:
    return type(function).__name__ == "_lru_cache_wrapper"


def item(container: Outside, key: Any) -> Outside | None:
    """For a constant key. None if the container has no such simple answer."""
    value, name = container.value, f"{container.name}[{key!r}]"
    if type(key) not in (str, int):
        return None
    if type(value) is dict or (value is os.environ and type(key) is str):
        return Outside(name, value.get(key, ABSENT))
    if type(value) in (list, tuple) and type(key) is int and -len(value) <= key < len(value):
        return Outside(name, value[key])
    return None

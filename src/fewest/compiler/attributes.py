"""Attributes and methods."""

import inspect
import operator
import types
from collections import deque
from collections.abc import Callable
from enum import Enum
from typing import Any

import numpy as np

from fewest.compiler.builder import Builder
from fewest.compiler.comparisons import contains
from fewest.compiler.flow import over_unions
from fewest.compiler.folding import fold
from fewest.compiler.iteration import leave_out
from fewest.compiler.numbers import negate
from fewest.compiler.operators import subscript
from fewest.compiler.outside import MISSING
from fewest.compiler.prelude import containers, text
from fewest.compiler.records import SETS, field_names, special_methods
from fewest.compiler.refusal import SideEffect, TextNeeded
from fewest.compiler.sequences import base_of
from fewest.compiler.storage import lift
from fewest.compiler.values import Array, Callee, Const, Fixed, Int, Opaque, Range, Value, cannot, class_of

Methods = dict[str, Callable[..., Any]]


def _from(module: types.ModuleType, names: str, **renamed: Callable[..., Any]) -> Methods:
    return {name: getattr(module, name) for name in names.split()} | renamed


_SEQUENCE = _from(containers, "index count")
_GROWING = _SEQUENCE | _from(containers, "append extend insert pop remove clear reverse copy")
_SET = _from(containers, "union intersection difference symmetric_difference issubset issuperset isdisjoint copy")
METHODS: dict[type | None, Methods] = {
    tuple: _SEQUENCE,
    list: _GROWING | _from(containers, "sort"),
    deque: _GROWING | _from(containers, "appendleft popleft rotate"),
    frozenset: _SET,
    set: _SET | _from(containers, "add discard remove clear update difference_update"),
    dict: _from(
        containers, "get keys values items setdefault clear copy", pop=containers.pop_key, update=containers.merge
    ),
    str: _from(text, "find rfind index count replace startswith endswith join upper lower")
    | _from(text, "isdigit isspace isalpha isupper islower strip lstrip rstrip ljust rjust zfill"),
}
READ_ONLY = {*_SEQUENCE, *_SET, "get"}
TEXT_MAKERS = {"capitalize", "center", "format", "join", "ljust", "lower", "lstrip", "removeprefix", "removesuffix"}
TEXT_MAKERS |= {"replace", "rjust", "rstrip", "strip", "swapcase", "title", "translate", "upper", "zfill"}
PLAIN_DESCRIPTORS = (types.MemberDescriptorType, types.GetSetDescriptorType)


@over_unions
def attribute(b: Builder, value: Value, name: str) -> Value:
    cls = class_of(value)
    if (names := field_names(cls)) is not None:
        record = lift(b, value)
        assert isinstance(record, Fixed)
        if name in names:
            return record.items[names.index(name)]
        if name == "_replace":
            return Callee(lambda arguments, changes: replaced(b, record, **changes))
        if not hasattr(tuple, name) or not issubclass(cls, tuple):
            return _class_attribute(b, value, cls, name)
    if isinstance(value, Const) and (isinstance(value.obj, Enum) or not (base_of(value) or lift(b, value) != value)):
        return _object_attribute(b, value, name)
    match lift(b, value) if base_of(value) is None else value:
        case Range() as steps if name in ("start", "stop", "step"):
            return getattr(steps, name)
        case Array(shape=shape) if name in ("shape", "ndim", "size"):
            return Const({"shape": shape, "ndim": len(shape), "size": int(np.prod(shape))}[name])
        case Int(register, classes) if name == "value" and all(issubclass(cls, Enum) for cls in classes):
            return Int(register)
        case Int() as number if name in ("bit_count", "bit_length") and number.types <= {int, bool}:
            return Callee(lambda arguments, keywords: _count_bits(b, number, name))
        case Int(register) if name == "item":
            return Callee(lambda arguments, keywords: Int(register, frozenset({int, bool})))
    if base_of(value):
        return Callee(lambda arguments, keywords: _call_method(b, value, name, arguments, keywords))
    raise cannot(f"the attribute `{name}` of", value)


def replaced(b: Builder, value: Value, /, **changes: Value) -> Value:
    """`_replace` and `dataclasses.replace`."""
    cls, record = class_of(value), lift(b, value)
    if (names := field_names(cls)) is None or not isinstance(record, Fixed):
        raise cannot("replacing a field of", value)
    return b.call(Const(cls), [], dict(zip(names, record.items, strict=True)) | changes)


def _call_method(b: Builder, value: Value, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    base = base_of(value)
    if name in ("__getitem__", "__contains__"):
        return (subscript if name == "__getitem__" else contains)(b, value, *arguments)
    if base in (str, tuple) or name in READ_ONLY:
        method = getattr(class_of(value), name, None)
        if method and (folded := fold(b, method, [value, *arguments], keywords, makes_new=name != "get")):
            return folded
    if isinstance(value, Opaque) and name not in TEXT_MAKERS and isinstance(value.error, TextNeeded):
        raise value.error
    if name == "join" and value == Const(""):
        return b.run(text.concatenate, *arguments)
    if name in METHODS[base] and not isinstance(value, Opaque) and not (base in SETS and keywords):
        return b.run(METHODS[base][name], value, *arguments, **keywords)
    error = cannot(f"the method `{name}` of", value)
    if base is str:
        leave_out(b, [*arguments, *keywords.values()], error)
        return Opaque(error.at(b.place.location), is_text=name in TEXT_MAKERS)
    raise SideEffect(error.what, "see the table of what compiles")


def _count_bits(b: Builder, number: Int, name: str) -> Value:
    magnitude = f"{b.int} {negate(b, operator.abs, number).reg}"  # type: ignore[attr-defined]
    if name == "bit_count":
        return Int(b.call_external(b.int, f"llvm.ctpop.{b.int}", magnitude))
    zeros = b.call_external(b.int, f"llvm.ctlz.{b.int}", magnitude, "i1 false")
    return Int(b.emit(f"sub {b.int} {b.int_bits}, {zeros}"))


def _object_attribute(b: Builder, value: Const, name: str) -> Value:
    obj = value.obj
    if isinstance(obj, types.ModuleType) or (isinstance(obj, Enum) and name in ("name", "value")):
        return _found(b.outside.read(obj, name, lambda: getattr(obj, name, MISSING)), name)
    if isinstance(obj, type):
        if issubclass(obj, Enum) and name in obj.__members__:
            return Const(obj[name])
        return _class_attribute(b, None, obj, name)
    if "__getattribute__" in special_methods(type(obj)):
        raise SideEffect(f"{type(obj).__name__} defines __getattribute__")
    member = b.outside.read(type(obj), name, lambda: inspect.getattr_static(type(obj), name, MISSING))
    if isinstance(member, PLAIN_DESCRIPTORS):
        return _found(b.outside.read(obj, name, lambda: getattr(obj, name, MISSING)), name)
    own = b.outside.read(obj, name, lambda: getattr(obj, "__dict__", {}).get(name, MISSING))
    if own is MISSING or hasattr(type(member), "__set__"):
        return _class_attribute(b, value, type(obj), name)
    return Const(own)


def _class_attribute(b: Builder, instance: Value | None, cls: type, name: str) -> Value:
    member = b.outside.read(cls, name, lambda: inspect.getattr_static(cls, name, MISSING))
    if type(member) is staticmethod:
        return Const(member.__func__)
    if type(member) is classmethod:
        return bound(b, Const(member.__func__), Const(cls))
    if instance is None and not isinstance(member, types.FunctionType) and cls.__module__ in ("builtins", "itertools"):
        return _found(getattr(cls, name, MISSING), name)
    if instance is None or not hasattr(type(member), "__get__"):
        return _found(member, name)
    if type(member) is property:
        return b.call(Const(member.fget), [instance], {})
    if isinstance(member, types.FunctionType):
        return bound(b, Const(member), instance)
    raise SideEffect(f"`{name}` of {cls.__name__} does not compile", "use a plain method, property or attribute")


def bound(b: Builder, function: Value, /, *first: Value, **preset: Value) -> Callee:
    """A bound method or a `functools.partial`."""
    return Callee(lambda arguments, keywords: b.call(function, [*first, *arguments], preset | keywords))


def _found(obj: Any, name: str) -> Value:
    if obj is MISSING:
        raise SideEffect(f"the attribute `{name}` is not there before the search starts")
    return Const(obj)

"""What the translation knows about a value, and the registers that hold the rest.

A *kind* is a value with blank registers: it says how such values are laid out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from fewest.compiler.place import Place
from fewest.compiler.refusal import Unsupported

MOST_FIXED_ITEMS = 32  # longer sequences live in memory and are handled by loops
UNBOUND = object()  # the value of a local variable before it is set


class Value:
    pass


@dataclass(frozen=True, eq=False)
class Const(Value):
    """A Python object that is known while translating."""

    obj: Any

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Const) or type(self.obj) is not type(other.obj):
            return False
        return self.obj is other.obj or (type(self.obj) in (int, str) and self.obj == other.obj)

    def __hash__(self) -> int:
        return hash(type(self.obj))


@dataclass(frozen=True)
class Int(Value):
    """An integer or a bool. `types` are those that it may have in Python, where NumPy's wrap at their own limits."""

    reg: str = ""
    types: frozenset[type] = frozenset({int})


@dataclass(frozen=True)
class Float(Value):
    """A float, never NaN."""

    reg: str = ""
    types: frozenset[type] = frozenset({float})


@dataclass(frozen=True)
class Pointer(Value):
    reg: str = ""


@dataclass(frozen=True)
class Fixed(Value):
    """A short sequence or a record, held in registers. A string's items are code points, and a dict's are pairs."""

    cls: type
    items: tuple[Value, ...]
    sites: frozenset[Place] = frozenset()  # where a list, set or dict that has never been changed was made


@dataclass(frozen=True)
class Span(Value):
    """Like `Fixed`, but in memory."""

    cls: type
    start: Pointer
    length: Int
    item: Value  # a kind
    size: int | None = None  # the length, if known
    sites: frozenset[Place] = frozenset()


@dataclass(frozen=True)
class Mutable(Value):
    """A local list, set or dict that is changed after it is made. The kind of its items is `site.item`."""

    cls: type
    header: Pointer
    site: Place
    size: int | None


@dataclass(frozen=True)
class Range(Value):
    start: Value
    stop: Value
    step: Value


@dataclass(frozen=True)
class Array(Value):
    """A constant NumPy array, or a row of one."""

    start: Pointer
    shape: tuple[int, ...]
    dtype: Any


@dataclass(frozen=True)
class Union(Value):
    """One of several kinds: `options[tag]`."""

    tag: Int
    options: tuple[Value, ...]


@dataclass(frozen=True)
class Opaque(Value):
    """A value that is not computed, such as a move's label. Needing it raises `error`."""

    error: Unsupported = field(compare=False)
    is_text: bool = False


Consumer: TypeAlias = Callable[[Value], None]


@dataclass(eq=False)
class Stream(Value):
    """An iterator. `run(consume, any_order)` emits its loop, calling `consume` to emit the handling of an item."""

    run: Callable[[Consumer, bool], None]
    loops: tuple[object, ...]  # that it was made in; in any other, it would be read more than once
    used: bool = False


@dataclass(eq=False)
class Callee(Value):
    """A function that exists only in the translation: a closure, a bound method or a partial."""

    call: Callable[[list[Value], dict[str, Value]], Value]


Leaf: TypeAlias = Int | Float | Pointer
NEVER = Union(Int(), ())  # the kind of an empty sequence's items
NONE = Const(None)
BOOL = frozenset({bool})


def leaves(value: Value) -> Iterator[Leaf]:
    """The registers of a value, in the order in which they are stored."""
    if isinstance(value, Leaf):
        yield value
    else:
        for part in _parts(value):
            yield from leaves(part)


def filled(kind: Value, register: Callable[[Leaf], str]) -> Value:
    """The value of that kind with `register(leaf)` in each leaf."""
    match kind:
        case Int() | Float():
            return type(kind)(register(kind), kind.types)
        case Pointer():
            return Pointer(register(kind))
    parts: list[Any] = [filled(part, register) for part in _parts(kind)]
    match kind:
        case Fixed():
            return Fixed(kind.cls, tuple(parts), kind.sites)
        case Span():
            return replace(kind, start=parts[0], length=parts[1])
        case Mutable():
            return replace(kind, header=parts[0])
        case Array():
            return replace(kind, start=parts[0])
        case Range():
            return Range(*parts)
        case Union():
            return Union(parts[0], tuple(parts[1:]))
    return kind


def _parts(value: Value) -> tuple[Value, ...]:
    match value:
        case Fixed():
            return value.items
        case Span():
            return value.start, value.length
        case Mutable():
            return (value.header,)
        case Array():
            return (value.start,)
        case Range():
            return value.start, value.stop, value.step
        case Union():
            return value.tag, *value.options
    return ()


def pair(*items: Value) -> Fixed:
    return Fixed(tuple, items)


def class_of(value: Value) -> type:
    """The Python class, as far as it decides which operations apply."""
    match value:
        case Const(obj):
            return type(obj)
        case Fixed() | Span() | Mutable():
            return value.cls
        case Opaque(is_text=True):
            return str
    return {Int: int, Float: float, Range: range}.get(type(value), object)


def cannot(action: str, *operands: Value) -> Unsupported:
    """The error for an operation that is not supported, or for the earlier one that left an operand uncomputed."""
    for operand in operands:
        if isinstance(operand, Opaque):
            return operand.error
    names = {Stream: "iterator", Callee: "function", Array: "ndarray", Union: "values of mixed types"}
    classes = " and ".join(names.get(type(operand)) or class_of(operand).__name__ for operand in operands)
    return Unsupported(
        f"{action} {classes} does not compile", "use ints, floats, strings, tuples, lists, sets or dicts"
    )

"""The most exact kind that covers several values."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from enum import Flag
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np

from fewest.compiler.place import OUTSIDE, Place
from fewest.compiler.records import base_class, field_names, items_of, special_methods
from fewest.compiler.refusal import Unsupported
from fewest.compiler.values import (
    NEVER,
    Array,
    Callee,
    Const,
    Fixed,
    Float,
    Int,
    Mutable,
    Opaque,
    Pointer,
    Range,
    Span,
    Stream,
    Union,
    Value,
    filled,
)

MOST_OPTIONS = 64
MOST_INLINE_ITEMS = 4  # in a constant table, longer rows are reached through a pointer and so never copied


def is_integer(cls: type) -> bool:
    if cls in (int, bool):
        return True
    return issubclass(cls, (int, np.integer, np.bool_)) and not issubclass(cls, Flag) and not special_methods(cls)


def is_float(cls: type) -> bool:
    return cls in (float, np.float64)


def family(kind: Value) -> Any:
    """Kinds of one family merge into one; those of different families make a `Union`."""
    match kind:
        case Const(obj):
            return id(obj)
        case Fixed() | Span():
            return kind.cls
        case Mutable():
            return kind.site, kind.cls
        case Array():
            return kind.shape, kind.dtype
    return type(kind)


def family_of_object(obj: Any) -> Hashable:
    return _family_of_class(type(obj)) or id(obj)


def _family_of_class(cls: type) -> type | None:
    if is_integer(cls):
        return Int
    if is_float(cls):
        return Float
    if cls is range:
        return Range
    if field_names(cls) is not None:
        return cls
    return base_class(cls)


def kind_of(value: Value) -> Value:
    match value:
        case Const(obj):
            return kind_of_objects([obj])
        case Fixed():
            return Fixed(value.cls, tuple(map(kind_of, value.items)), value.sites)
        case Range():
            return Range(Int(), Int(), Int())
        case Stream() | Callee():
            return Opaque(Unsupported("a function or iterator is chosen or stored at run time", "use it directly"))
    return filled(value, lambda leaf: "")


def kind_of_objects(objects: Sequence[Any]) -> Value:
    """The kind of the items of a constant table, found a column at a time."""
    classes = frozenset(map(type, objects))
    families = {cls: _family_of_class(cls) for cls in classes}
    groups: dict[Hashable, Sequence[Any]] = dict.fromkeys(families.values(), objects)
    if len(groups) > 1 or None in groups:
        lists: dict[Hashable, list[Any]] = {}
        for obj in objects:
            lists.setdefault(families[type(obj)] or id(obj), []).append(obj)
        groups = {**lists}
    return _union([_kind_of_group(key, group) for key, group in groups.items()])


def _kind_of_group(key: Hashable, objects: Sequence[Any]) -> Value:
    if key is Int or key is Float:
        return (Int if key is Int else Float)("", frozenset(map(type, objects)))
    if key is Range:
        return Range(Int(), Int(), Int())
    if not isinstance(key, type):
        return Const(objects[0])
    sites = sites_of_constant(key)
    if key is str:
        lengths = {*map(len, objects)}
        return Fixed(str, (Int(),)) if lengths == {1} else _span(str, Int(), lengths, sites)
    rows = [*map(items_of, objects)]
    lengths = {*map(len, rows)}
    if len(lengths) == 1 and (field_names(key) is not None or (key is tuple and len(rows[0]) <= MOST_INLINE_ITEMS)):
        return Fixed(key, tuple(map(kind_of_objects, zip(*rows, strict=True))))
    return _span(key, kind_of_objects([*chain.from_iterable(rows)]), lengths, sites)


def sites_of_constant(cls: type) -> frozenset[Place]:
    return frozenset() if issubclass(cls, (tuple, str, frozenset)) or base_class(cls) is None else frozenset({OUTSIDE})


def _span(cls: type, item: Value, lengths: set[Any], sites: frozenset[Place]) -> Span:
    return Span(cls, Pointer(), Int(), item, next(iter(lengths)) if len(lengths) == 1 else None, sites)


def join(left: Value, right: Value) -> Value:
    """The kind that covers two kinds. It equals `left` if that already does."""
    if left == right:
        return left
    options: dict[Hashable, Value] = {}
    for option in (*options_of(left), *options_of(right)):
        key = family(option)
        options[key] = _merge(options[key], option) if key in options else option
    return _union([*options.values()])


def common_kind(values: Iterable[Value]) -> Value:
    return reduce(join, [NEVER, *map(kind_of, values)])


def options_of(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, Union) else (value,)


def item_kind(kind: Value) -> Value:
    match kind:
        case Fixed():
            return Int() if kind.cls is str else common_kind(kind.items)
        case Span():
            return kind.item
    assert isinstance(kind, Mutable)
    return kind.site.item or NEVER


def _union(options: list[Value]) -> Value:
    if len(options) > MOST_OPTIONS:
        advice = "use numbers, strings, tuples or frozen dataclasses"
        return Opaque(Unsupported(f"a value may be any of more than {MOST_OPTIONS} objects", advice))
    return options[0] if len(options) == 1 else Union(Int(), tuple(options))


def _merge(left: Value, right: Value) -> Value:
    match left, right:
        case Int(_, ours) | Float(_, ours), Int(_, theirs) | Float(_, theirs):
            return Int("", ours | theirs) if isinstance(left, Int) else Float("", ours | theirs)
        case Fixed(), Fixed() if len(left.items) == len(right.items):
            return Fixed(left.cls, tuple(map(join, left.items, right.items)), left.sites | right.sites)
        case Fixed() | Span(), Fixed() | Span():
            sizes = {len(kind.items) if isinstance(kind, Fixed) else kind.size for kind in (left, right)}
            return _span(left.cls, join(item_kind(left), item_kind(right)), sizes, left.sites | right.sites)
        case Mutable(), Mutable() if left.size != right.size:
            return replace(left, size=None)
        case Opaque(), Opaque():
            return Opaque(left.error, left.is_text and right.is_text)
    return left

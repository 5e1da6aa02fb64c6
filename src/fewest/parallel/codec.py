"""Users' states as JSON, in columns: the first items of many tuples, then their second items, and so on.

A column is a list that starts with the name of its kind. Reading one imports at most NumPy, and calls no constructor of
the user's: a class is looked up only among those that this codec has been shown.
"""

import sys
import zlib
from array import array
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum, Flag
from fractions import Fraction
from itertools import chain, compress, islice, repeat, starmap
from operator import attrgetter, itemgetter
from typing import Any, TypeAlias

from fewest.measures import Duration, Exact, Lexical
from fewest.reads.access import own_attributes
from fewest.reads.libraries import is_written_in_python

Column: TypeAlias = list[Any]
COLLECTIONS = {kind.__name__: kind for kind in (tuple, frozenset, list, set)}
# Each with the way to plain data, and back.
CONVERTED: dict[type, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    bytes: (lambda value: value.decode("latin-1"), lambda text: text.encode("latin-1")),
    bytearray: (bytes, bytearray),
    deque: (lambda value: ((*value,), value.maxlen), lambda parts: deque(*parts)),
    array: (lambda value: (value.typecode, value.tolist()), lambda parts: array(*parts)),
    Fraction: (Fraction.as_integer_ratio, lambda ratio: Fraction(*ratio)),
    complex: (attrgetter("real", "imag"), lambda parts: complex(*parts)),
    dict: (lambda value: (*value.items(),), dict),
    Decimal: (str, Decimal),
    timedelta: (attrgetter("days", "seconds", "microseconds"), lambda parts: timedelta(*parts)),
    Exact: (str, Exact),
    Duration: (Duration.as_given, Duration.of),
    Lexical: (tuple, Lexical),
    date: (date.toordinal, date.fromordinal),
    datetime: (datetime.isoformat, datetime.fromisoformat),
}
CONVERTED_BY_NAME = {kind.__name__.lower(): back for kind, (_, back) in CONVERTED.items()}


class Unstorable(Exception):
    """Its argument is the name of a class whose instances cannot be written as data."""


class UnknownClass(Exception):
    """A column names a class that the codec has not been shown."""


class Codec:
    def __init__(self, likely: Mapping[str, type] = {}) -> None:
        self.classes: dict[str, Any] = {}  # that `encode` has met
        self.likely = likely

    def class_named(self, name: str) -> Any:
        if (kind := self.classes.get(name) or self.likely.get(name)) is None:
            raise UnknownClass(name)
        return kind

    def encode(self, values: Sequence[Any]) -> Column:
        kinds = [*dict.fromkeys(map(type, values))]
        if len(kinds) == 1:
            return self._encode_alike(kinds[0], values)
        tags = [*map(kinds.index, map(type, values))]
        groups = ([*compress(values, map(tag.__eq__, tags))] for tag in range(len(kinds)))
        return ["mixed", _integers(tags), *map(self._encode_alike, kinds, groups)]

    def _encode_alike(self, kind: Any, values: Sequence[Any]) -> Column:
        if kind is int:
            return _integers(values)
        if kind is bool:
            return ["bool", _integers(values)]
        if kind is float:
            return _packed(array("d", values))
        if kind is type(None):
            return ["none", len(values)]
        if kind is str:
            numbers = {text: number for number, text in enumerate(dict.fromkeys(values))}
            return ["str", [*numbers], _integers([*map(numbers.__getitem__, values)])]
        if kind in CONVERTED and not (kind is datetime and any(value.tzinfo or value.fold for value in values)):
            return [kind.__name__.lower(), self.encode([*map(CONVERTED[kind][0], values)])]
        if kind in COLLECTIONS.values():
            lengths = [*map(len, values)]
            if kind is tuple and 0 < min(lengths) == max(lengths) <= len(values):
                return ["rows", *(self.encode([*map(itemgetter(item), values)]) for item in range(lengths[0]))]
            return [kind.__name__, _integers(lengths), self.encode([*chain.from_iterable(values)])]
        if kind.__module__ == "numpy" and all(map(_is_plain_array, values)):
            parts = ((value.dtype.str, value.shape, value.tobytes(), kind.__name__ != "ndarray") for value in values)
            return ["numpy", self.encode([*parts])]
        if self.classes.setdefault(kind.__qualname__, kind) is not kind:
            raise Unstorable(kind.__qualname__)
        try:
            return ["instances", kind.__qualname__, self.encode([*_contents(kind, values)])]
        except RecursionError:  # it leads back to itself, or along a long chain
            raise Unstorable(kind.__qualname__) from None

    def decode(self, column: Column) -> list[Any]:
        match column:
            case ["array", item, text]:
                return _swapped(array(item, zlib.decompress(b64decode(text)))).tolist()
            case ["hex", digits]:
                return [*map(int, digits, repeat(16))]
            case ["bool", numbers]:
                return [*map(bool, self.decode(numbers))]
            case ["none", count]:
                return [None] * count
            case ["str", texts, numbers]:
                return [*map(texts.__getitem__, self.decode(numbers))]
            case [name, plain] if name in CONVERTED_BY_NAME:
                return [*map(CONVERTED_BY_NAME[name], self.decode(plain))]
            case ["numpy", parts]:
                return [*starmap(_numpy_array, self.decode(parts))]
            case ["rows", *columns]:
                return [*zip(*map(self.decode, columns), strict=True)]
            case ["mixed", tags, *columns]:
                groups = [iter(self.decode(group)) for group in columns]
                return [next(groups[tag]) for tag in self.decode(tags)]
            case ["instances", name, contents]:
                return [*_instances(self.class_named(name), self.decode(contents))]
        name, lengths, flat = column
        return [*map(COLLECTIONS[name], map(islice, repeat(iter(self.decode(flat))), self.decode(lengths)))]


def _is_plain_array(value: Any) -> bool:
    """Or one of NumPy's scalars. Its bytes must be all that there is to it."""
    numpy = sys.modules["numpy"]
    return (type(value) is numpy.ndarray or isinstance(value, numpy.generic)) and value.dtype.kind in "biufcSU"


def _numpy_array(dtype: str, shape: tuple[int, ...], data: bytes, is_scalar: bool) -> Any:
    import numpy as np

    whole = np.ndarray(shape, dtype, bytearray(data))
    return whole[()] if is_scalar else whole


def _contents(kind: Any, values: Sequence[Any]) -> Iterable[Any]:
    if issubclass(kind, Enum):
        return (value.value if issubclass(kind, Flag) else value.name for value in values)
    built_in = [base for base in kind.__mro__ if not is_written_in_python(base)]
    if built_in[0] is tuple and not any(getattr(value, "__dict__", None) for value in values):
        return map(tuple, values)
    if built_in[0] is object and kind.__eq__ is not object.__eq__:  # or else a copy would be another object
        return ((*own_attributes(value).items(),) for value in values)
    raise Unstorable(kind.__qualname__)


def _instances(kind: Any, contents: list[Any]) -> Iterable[Any]:
    if issubclass(kind, Enum):
        return map(kind if issubclass(kind, Flag) else kind.__members__.__getitem__, contents)
    return map(tuple.__new__ if issubclass(kind, tuple) else _with_attributes, repeat(kind), contents)


def _with_attributes(kind: Any, attributes: Iterable[tuple[str, Any]]) -> Any:
    instance = object.__new__(kind)
    for name, value in attributes:
        object.__setattr__(instance, name, value)
    return instance


def _integers(values: Sequence[int]) -> Column:
    bits = 1 + max(max(values, default=0), -1 - min(values, default=0)).bit_length()
    item = next((item for item in "bhiq" if bits <= 8 * array(item).itemsize), None)
    return _packed(array(item, values)) if item else ["hex", [*map(hex, values)]]


def _packed(items: "array[Any]") -> Column:
    return ["array", items.typecode, b64encode(zlib.compress(_swapped(items), 1)).decode()]


def _swapped(items: "array[Any]") -> "array[Any]":
    """Files are little-endian."""
    if sys.byteorder == "big":
        items.byteswap()
    return items

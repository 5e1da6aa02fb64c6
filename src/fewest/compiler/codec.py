"""Packs and unpacks states in Python. `packing` does the same in machine code."""

from enum import Enum
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fewest.compiler.records import assemble, items_of
from fewest.compiler.shapes import Atom, Choice, Letter, Number, Record, Row, Shape, words

Keys = NDArray[np.uint64]  # [state, word]
CHUNK_BITS = 32
REALS: Any = (Real, np.bool_)


class _Misfit(Exception):
    pass


def encode(shape: Shape, state: Any) -> Keys | None:
    """The words of the packed state that equals `state`, or None if there is none."""
    try:
        return np.frombuffer(_packed(shape, state).to_bytes(8 * words(shape), "little"), "<u8").copy()
    except _Misfit:
        return None


def _packed(shape: Shape, value: Any) -> int:
    match shape:
        case Number(low, high) if isinstance(value, REALS) and low <= value <= high and value == int(value):
            return int(value) - low
        case Letter(alphabet) if value in alphabet:
            return alphabet.index(value)
        case Atom(obj) if value is obj:
            return 0
        case Record(cls, parts) if _may_equal(value, cls) and len(items := items_of(value)) == len(parts):
            return _joined([*map(_packed, parts, items)], parts)
        case Row(cls, length, item) if _may_equal(value, cls):
            codes = [_packed(item, part) for part in items_of(value)]
            codes = sorted(codes) if cls is frozenset else codes
            return _joined([_packed(length, len(codes)), *codes], (length, *[item] * len(codes)))
        case Choice(options):
            for tag, option in enumerate(options):
                try:
                    return tag | _packed(option, value) << shape.tag_bits
                except _Misfit:
                    continue
    raise _Misfit


def _may_equal(value: Any, cls: type) -> bool:
    if issubclass(cls, tuple):
        return isinstance(value, tuple)
    return isinstance(value, cls) if cls in (str, frozenset) else type(value) is cls


def _joined(codes: list[int], shapes: tuple[Shape, ...]) -> int:
    packed = 0
    for code, shape in zip(reversed(codes), reversed(shapes), strict=True):
        packed = packed << shape.bits | code
    return packed


def decode(shape: Shape, keys: Keys, offset: int = 0) -> list[Any]:
    """The states for these keys, a column at a time."""
    match shape:
        case Number(low, _, types):
            numbers = _field(keys, offset, shape.bits)
            values = (numbers + low if abs(low) < 1 << CHUNK_BITS else numbers.astype(object) + low).tolist()
            (cls, *others) = types
            if others or not (cls is bool or issubclass(cls, Enum)):
                return values
            members: dict[Any, Any] = {member: member for member in ((False, True) if cls is bool else cls)}
            return [*map(members.get, values, values)]  # a row's padding may be no member
        case Letter(alphabet):
            return np.array(alphabet)[_field(keys, offset, shape.bits)].tolist()
        case Atom(obj):
            return [obj] * len(keys)
        case Record(cls, parts):
            rows = _rows(parts, keys, offset)
            return rows if cls is tuple else [*map(partial(assemble, cls), rows)]
        case Row(cls, length, item):
            items, width = decode(item, _row_items(keys, offset + length.bits, item, length.high)), length.high
            sizes = enumerate(decode(length, keys, offset))
            return [assemble(cls, items[row * width : row * width + size]) for row, size in sizes]
    tags, states = _field(keys, offset, shape.tag_bits), [None] * len(keys)
    for tag, option in enumerate(shape.options):
        chosen = np.flatnonzero(tags == tag)
        for row, state in zip(chosen.tolist(), decode(option, keys[chosen], offset + shape.tag_bits), strict=True):
            states[row] = state
    return states


def _rows(parts: tuple[Shape, ...], keys: Keys, offset: int) -> list[tuple[Any, ...]]:
    columns = []
    for part in parts:
        columns.append(decode(part, keys, offset))
        offset += part.bits
    return [*zip(*columns, strict=True)] if parts else [()] * len(keys)


def _row_items(keys: Keys, offset: int, item: Shape, count: int) -> Keys:
    """Each of a row's items as a key of its own, so that a row of any length is one column. High bits are left over."""
    positions = offset + item.bits * np.arange(count)[:, None] + 64 * np.arange(words(item))
    word, shift = np.divmod(positions.ravel(), 64)
    padded, shift = np.pad(keys, [(0, 0), (0, words(item) + 1)]), shift.astype(np.uint64)
    items = padded[:, word] >> shift | padded[:, word + 1] << np.uint64(1) << np.uint64(63) - shift
    return items.reshape(-1, words(item))


def _field(keys: Keys, offset: int, bits: int) -> NDArray[Any]:
    if bits == 0:
        return np.zeros(len(keys), np.int64)
    if bits > CHUNK_BITS:
        rest = _field(keys, offset + CHUNK_BITS, bits - CHUNK_BITS).astype(object)
        return _field(keys, offset, CHUNK_BITS).astype(object) | rest << CHUNK_BITS
    word, shift = divmod(offset, 64)
    values = keys[:, word] >> np.uint64(shift)
    if shift + bits > 64:
        values |= keys[:, word + 1] << np.uint64(64 - shift)
    return (values & np.uint64((1 << bits) - 1)).astype(np.int64)

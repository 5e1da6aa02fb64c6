"""Reads, slices and joins sequences."""

import operator
from collections import deque
from dataclasses import replace
from functools import partial, reduce
from math import prod

import numpy as np

from fewest.compiler.assembly import Cause
from fewest.compiler.builder import Builder
from fewest.compiler.flow import over_unions
from fewest.compiler.kinds import item_kind, join
from fewest.compiler.mutables import current, fresh
from fewest.compiler.numbers import calculate, integer
from fewest.compiler.place import made_at_run_time
from fewest.compiler.prelude import containers, numeric
from fewest.compiler.records import base_class
from fewest.compiler.storage import copy_items, for_indexing, in_memory, item_address, lift, load, stride
from fewest.compiler.values import (
    MOST_FIXED_ITEMS,
    Array,
    Const,
    Fixed,
    Float,
    Int,
    Mutable,
    Pointer,
    Range,
    Span,
    Value,
    cannot,
    class_of,
)

ORDERED = (tuple, list, str, deque)
CHANGEABLE = (list, set, dict, deque)


def base_of(value: Value) -> type | None:
    """The built-in container that `value` behaves as, if any."""
    return base_class(class_of(value))


def view(b: Builder, value: Value) -> Fixed | Span:
    """A container's items, to be read before it can change."""
    container = lift(b, value)
    if isinstance(container, Mutable):
        return current(b, container)
    if isinstance(container, (Fixed, Span)) and base_of(container):
        return container
    raise cannot("taking the items of", value)


def snapshot(b: Builder, value: Value) -> Fixed | Span:
    """A container's items, safe from later changes."""
    items = view(b, value)
    if isinstance(items, Fixed) or not isinstance(value, Mutable):
        return items
    return in_registers(b, items) or in_memory(b, items, copy=True)


def in_registers(b: Builder, items: Fixed | Span) -> Fixed | None:
    if isinstance(items, Fixed):
        return items
    if items.size is None or items.size > MOST_FIXED_ITEMS:
        return None
    return Fixed(items.cls, tuple(stored_item(b, items, Const(index)) for index in range(items.size)))


def rebuild(b: Builder, items: Fixed | Span, cls: type) -> Value:
    """A new container of these items, which nothing else may change."""
    return fresh(b, items, cls) if cls in CHANGEABLE else replace(items, cls=cls, sites=made_at_run_time(cls))


@over_unions
def length(b: Builder, value: Value) -> Value:
    if isinstance(value, Const) and (base_of(value) or type(value.obj) is range):
        return Const(len(value.obj))
    match lift(b, value):
        case Range(start, stop, step):
            return b.run(numeric.range_length, start, stop, step)
        case Array(shape=shape):
            return Const(shape[0])
    items = view(b, value)
    if isinstance(items, Fixed):
        return Const(len(items.items))
    return items.length if items.size is None else Const(items.size)


def stored_item(b: Builder, items: Fixed | Span, index: Value) -> Value:
    """The item, code point or pair at an index that is known to be in range."""
    if isinstance(items, Fixed):
        if isinstance(index, Const):
            return items.items[index.obj]
        items = for_indexing(b, items)
    return load(b, item_address(b, items.start, integer(b, index).reg, items.item), items.item)


def element(b: Builder, value: Value, index: Value) -> Value:
    """What iteration gives at an index that is known to be in range."""
    if isinstance(value, Const) and isinstance(index, Const) and type(value.obj) in (tuple, list, str, range):
        return Const(value.obj[index.obj])
    match lift(b, value):
        case Range(start, _, step):
            return calculate(
                b, operator.add, start, index if step == Const(1) else calculate(b, operator.mul, index, step)
            )
        case Array() as array:
            return _array_item(b, array, integer(b, index))
    items = view(b, value)
    item = stored_item(b, items, index)
    if items.cls is str:
        return Const(chr(item.obj)) if isinstance(item, Const) else Fixed(str, (item,))
    return stored_item(b, view(b, item), Const(0)) if items.cls is dict else item


def _array_item(b: Builder, array: Array, index: Int) -> Value:
    row_shape, dtype = array.shape[1:], array.dtype
    address = b.offset(array.start.reg, b.word(index.reg), prod(row_shape) * dtype.itemsize)
    if row_shape:
        return Array(Pointer(address), row_shape, dtype)
    if dtype == np.float64:
        number = b.emit(f"load double, ptr {address}")
        b.guard(b.emit(f"fcmp ord double {number}, 0.0"), Cause.UNCOMMON)
        return Float(number, frozenset({dtype.type}))
    bits = 8 * dtype.itemsize
    number = b.resize(b.emit(f"load i{bits}, ptr {address}"), bits, b.int_bits, signed=dtype.kind == "i")
    if dtype == np.uint64:
        b.guard(b.emit(f"icmp sge {b.int} {number}, 0"), Cause.OVERFLOW)
    return Int(number, frozenset({dtype.type}))


def plain_index(b: Builder, index: Value) -> Value:
    number = integer(b, index)
    return Const(int(index.obj)) if isinstance(index, Const) else Int(number.reg)


def checked_index(b: Builder, container: Value, index: Value) -> Value:
    """An index in `range(len(container))`."""
    index, size = plain_index(b, index), length(b, container)
    if isinstance(index, Const) and isinstance(size, Const):
        return Const(index.obj % size.obj) if -size.obj <= index.obj < size.obj else b.trip(Cause.RAISES)
    number, count = integer(b, index).reg, integer(b, size).reg
    negative, wrapped = b.emit(f"icmp slt {b.int} {number}, 0"), b.emit(f"add {b.int} {number}, {count}")
    number = b.emit(f"select i1 {negative}, {b.int} {wrapped}, {b.int} {number}")
    b.guard(b.emit(f"icmp ult {b.int} {number}, {count}"), Cause.RAISES)
    return Int(number)


@over_unions
def sliced(b: Builder, value: Value, *bounds: Value) -> Value:
    """`value[start:stop:step]`."""
    cls = base_of(value)
    if cls not in (tuple, list, str):
        raise cannot("slicing", value)
    bounds = tuple(bound if bound == Const(None) else plain_index(b, bound) for bound in bounds)
    items, indices = view(b, value), b.run(containers.slice_range, length(b, value), *bounds)
    if isinstance(indices, Const) and len(indices.obj) <= MOST_FIXED_ITEMS:
        return rebuild(b, Fixed(cls, tuple(stored_item(b, items, Const(index)) for index in indices.obj)), cls)
    steps, count = lift(b, indices), length(b, indices)
    source = for_indexing(b, items) if isinstance(items, Fixed) else items
    part = Span(cls, source.start, integer(b, count), source.item, count.obj if isinstance(count, Const) else None)
    assert isinstance(steps, Range)
    if steps.step == Const(1):
        part = replace(part, start=item_address(b, source.start, integer(b, steps.start).reg, part.item))
        is_lasting = isinstance(items, Span) and not isinstance(value, Mutable)
        return rebuild(b, part if is_lasting else in_memory(b, part, copy=True), cls)
    part = replace(part, start=Pointer(b.allocate(part.length.reg, stride(b, part.item))))

    def copy_item(index: str) -> None:
        item = Fixed(cls, (stored_item(b, source, element(b, steps, Int(index))),))
        copy_items(b, item_address(b, part.start, index, part.item), item, part.item)

    b.repeat(part.length.reg, copy_item)
    return rebuild(b, part, cls)


def concatenated(b: Builder, cls: type, values: list[Value]) -> Value:
    views = [view(b, value) for value in values]
    sizes = [length(b, items) for items in views]
    total = reduce(partial(calculate, b, operator.add), sizes or [Const(0)])
    if isinstance(total, Const) and total.obj <= MOST_FIXED_ITEMS:
        parts = [in_registers(b, items) for items in views]
        return rebuild(b, Fixed(cls, tuple(item for part in parts if part for item in part.items)), cls)
    whole = _allocated(b, cls, total, reduce(join, map(item_kind, views)))
    done: Value = Const(0)
    for items, size in zip(views, sizes, strict=True):
        copy_items(b, item_address(b, whole.start, integer(b, done).reg, whole.item), items, whole.item)
        done = calculate(b, operator.add, done, size)
    return rebuild(b, whole, cls)


def repeated(b: Builder, value: Value, times: Value) -> Value:
    cls, items, times = base_of(value), view(b, value), length(b, Range(Const(0), plain_index(b, times), Const(1)))
    assert cls
    if isinstance(times, Const) and times.obj <= MOST_FIXED_ITEMS:
        return concatenated(b, cls, [items] * times.obj)
    size = length(b, items)
    whole = _allocated(b, cls, calculate(b, operator.mul, size, times), item_kind(items))

    def copy_all(index: str) -> None:
        offset = integer(b, calculate(b, operator.mul, Int(index), size))
        copy_items(b, item_address(b, whole.start, offset.reg, whole.item), items, whole.item)

    b.repeat(integer(b, times).reg, copy_all)
    return rebuild(b, whole, cls)


def _allocated(b: Builder, cls: type, size: Value, kind: Value) -> Span:
    count = integer(b, size)
    start = Pointer(b.allocate(count.reg, stride(b, kind)))
    return Span(cls, start, count, kind, size.obj if isinstance(size, Const) else None)

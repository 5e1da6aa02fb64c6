"""Reading and writing the items of an array: by integers and slices, which give views, and by arrays, which copy."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import implements, inlined, primitive
from fewest.compiler.core.values import Value, const
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading.libraries import assigned
from fewest.compiler.prelude.ndarrays.making import as_array, is_position, nesting, on_array
from fewest.compiler.types import objects
from fewest.compiler.types.containers import writable
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.numeric.scalars import INTEGERS, is_scalar
from fewest.compiler.types.protocols import never_caught
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.arrays import (
    Array,
    axes_of,
    broadcast,
    built,
    cells,
    flat,
    form_of,
    indexed,
    is_array,
    paired,
    read,
    scalar_of,
    shape_of,
    write,
)
from fewest.compiler.types.sequences.lists import wrapped_position
from fewest.compiler.types.sequences.shuffled import collect
from fewest.compiler.types.sequences.spans import at
from fewest.compiler.types.sequences.tuples import TupleType, items_of, tuple_of

ALL = slice(None)


def _keys(b: Builder, array: Value, key: Value) -> list[Value] | None:
    """Integers, slices and arrays of integers. With an array, slices must come last, or else pick the rows."""
    if key.cls is tuple and not isinstance(b.lift(key).type, TupleType):
        return _one_for_each_axis(b, array, key)
    given, keys = items_of(b.lift(key)) if key.cls is tuple else [key], []
    for each in given:
        if each.cls is slice or is_position(b, each):
            keys.append(each)
        elif (chosen := as_array(b, each)) and form_of(chosen).scalar in INTEGERS:
            keys.append(chosen)
        elif chosen and form_of(chosen).scalar is np.bool_ and len(given) == 1:
            keys += items_of(b.run(_masked, array, chosen))
        else:
            return None
    are_slices = [each.cls is slice for each in keys]
    if any(map(is_array, keys)) and are_slices not in (sorted(are_slices), [True, False]):
        return None
    return keys if 0 < len(keys) <= form_of(array).ndim else None


def _one_for_each_axis(b: Builder, array: Value, key: Value) -> list[Value] | None:
    """From a tuple whose length is known only at run time."""
    if nesting(b, key.type) not in [(1, {cls}) for cls in (int, *INTEGERS)]:
        return None
    ndim = form_of(array).ndim
    b.guard(b.emit(f"icmp eq i64 {spans.length(b, spans.sequence(b, key))}, {ndim}"), Cause.UNSUPPORTED)
    return [at(b, key, const(axis)) for axis in range(ndim)]


@inlined
def _masked(array: Array, mask: Array) -> Any:
    unsupported_unless(mask.shape == array.shape[: mask.ndim])
    return np.nonzero(mask)


def _picked(b: Builder, array: Value, keys: list[Value]) -> tuple[Value, Value]:
    """The shape of what the keys pick, and its cells."""
    if not any(map(is_array, keys)):
        part = indexed(b, array, tuple_of(keys))
        return shape_of(b, part), cells(b, part)
    if keys[0].cls is slice:
        rows, columns = indexed(b, array, tuple_of(keys[:1])), keys[1]
        height, _, *others = items_of(shape_of(b, rows))
        return tuple_of([height, *items_of(shape_of(b, columns)), *others]), b.run(_cells_across, rows, columns)
    leading = [key for key in keys if key.cls is not slice]
    for key, (size, _) in zip(leading, axes_of(array), strict=False):
        if not is_array(key):
            wrapped_position(b, size, key)  # it must be in range, even if nothing is picked
    count = len(leading)
    rest = indexed(b, array, tuple_of([*[const(ALL)] * count, *keys[count:]]))
    shape, places = paired(b, leading, lambda b, place: tuple_of(place))
    return tuple_of(items_of(shape) + items_of(shape_of(b, rest))[count:]), b.run(cells_at, rest, places)


def cells_at(array: Array, places: Any) -> Iterator[Any]:
    for place in places:
        yield from cells(indexed(array, place))


def _cells_across(rows: Array, columns: Array) -> Iterator[Any]:
    unsupported_unless(len(rows) > 0)  # the columns would go unchecked
    for row in rows:
        yield from cells_at(row, ((column,) for column in flat(columns)))


@on_array(np.ndarray.__getitem__)
@primitive
def _item(b: Builder, array: Value, key: Value) -> Value | None:
    if not (keys := _keys(b, array, key)):
        return None
    if any(map(is_array, keys)):
        return b.run(copy_of_cells, array, *_picked(b, array, keys))
    return read(b, indexed(b, array, tuple_of(keys)))


@inlined
def copy_of_cells(array: Array, shape: Any, places: Any) -> Array:
    return built(scalar_of(array), shape, (read(cell) for (cell,) in places))


@implements(np.ndarray.__setitem__)
@primitive
def _set_item(b: Builder, array: Value, key: Value, value: Value) -> Value:
    writable(b, array)
    keys = _keys(b, array, key)
    source = keys and (value if is_scalar(b, value) else as_array(b, value, form_of(array).scalar))
    if not keys or not source:
        changed = objects.call(b, const(assigned), [array, key, value])
        return overwrite_all(b, array, objects.unbox(b, changed, array.type))
    is_one_cell = len(keys) == form_of(array).ndim and all(is_position(b, each) for each in keys)
    if is_array(source):
        _require_plain_overlap(b, array, keys, source)
    elif is_one_cell:
        return write(b, indexed(b, array, tuple_of(keys)), source)
    return never_caught(b, const(_scatter), *_picked(b, array, keys), source)


def overwrite_all(b: Builder, array: Value, value: Value) -> Value:
    return _set_item(b, array, const(ALL), value)


def _require_plain_overlap(b: Builder, array: Value, keys: list[Value], source: Value) -> None:
    """From a row to a column of the same array, NumPy may read an item that it has just overwritten."""
    is_plain = b.emit(f"icmp ne ptr {array.reg}, {source.reg}")
    if not any(map(is_array, keys)):
        target = indexed(b, array, tuple_of(keys))
        if form_of(target).ndim != 1:
            return
        strides = ", ".join(axes_of(each)[-1].stride for each in (target, source))
        are_opposed = b.emit(f"icmp slt i64 {b.emit(f'xor i64 {strides}')}, 0")
        are_equal = b.emit(f"icmp eq i64 {strides}")
        is_plain = b.any_of(is_plain, are_opposed, are_equal)
    b.guard(is_plain, Cause.UNSUPPORTED)


@inlined
def _scatter(shape: Any, places: Any, source: Any) -> None:
    """All is read first, as the source and the indexes may be views of what is written."""
    items = collect(flat(broadcast(source, shape))) if isinstance(source, np.ndarray) else None
    for position, (cell,) in enumerate(collect(places)):
        write(cell, source if items is None else at(items, position))


@implements(np.ndarray.fill)
@primitive
def _fill(b: Builder, array: Value, item: Value) -> Value | None:
    return overwrite_all(b, array, item) if is_scalar(b, item) else None

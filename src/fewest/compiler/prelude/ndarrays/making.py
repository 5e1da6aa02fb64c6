"""Arrays from Python's values, Python's values from arrays, and what an array says of itself."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import implements, implements_for, inlined, primitive
from fewest.compiler.core.unions import held, options_of
from fewest.compiler.core.values import NONE, Unsupported, Value, const, is_const
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.types.numeric.floats import signs_of_zeros
from fewest.compiler.types.numeric.integers import is_integer
from fewest.compiler.types.numeric.numbers import PLAIN, unsupported_unless
from fewest.compiler.types.numeric.scalars import SCALARS, as_plain, is_scalar
from fewest.compiler.types.protocols import freeze
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.arrays import (
    MOST_AXES,
    Array,
    ArrayType,
    axes_of,
    built,
    copy_of,
    flat,
    form_of,
    in_rows,
    is_array,
    like,
    memory,
    scalar_of,
    shape_of,
)
from fewest.compiler.types.sequences.shuffled import collect
from fewest.compiler.types.sequences.spans import SequenceType
from fewest.compiler.types.sequences.tuples import TupleType, items_of, tuple_of


def as_array(b: Builder, value: Value, scalar: Any = None) -> Value | None:
    """`np.asarray`, of an array or of nested lists and tuples. Only those are converted to `scalar`."""
    if is_array(value):
        array = b.lift(value)
        return array if isinstance(array.type, ArrayType) else None
    ndim, classes = nesting(b, value.type)
    if not (0 < ndim <= MOST_AXES and classes and classes <= {*PLAIN, *SCALARS}):
        return None
    widest = np.result_type(*classes).type
    if not scalar and widest not in SCALARS:
        return None
    deciding = [cls for cls in sorted(classes, key=repr) if np.dtype(cls).type is widest]
    shape = b.run(_nested_shape, value, const(ndim))
    if not scalar and len(deciding) < len(classes):
        b.run(_require_any, value, shape, tuple_of([*map(const, deciding)]))
    return in_rows(b, built(b, const(scalar or widest), shape, b.run(_nested_items, value, shape)))


def nesting(b: Builder, type_: Any) -> tuple[int, set[Any]]:
    """How deep its numbers lie, and their classes."""
    type_ = held(b, type_)
    if isinstance(type_, ArrayType):
        return type_.ndim, {type_.scalar}
    if isinstance(type_, SequenceType) and type_.cls in (list, tuple):
        ndim, classes = nesting(b, type_.span_type(b).item)
        return ndim + 1, classes
    return 0, {option.cls for option in options_of(type_)}


@inlined
def _nested_shape(nested: Any, ndim: int) -> Any:
    unsupported_unless(len(nested) > 0)
    return (len(nested), *_nested_shape(nested[0], ndim - 1)) if ndim > 1 else (len(nested),)


def _nested_items(nested: Any, shape: Any) -> Iterator[Any]:
    unsupported_unless(len(nested) == shape[0])
    for part in nested:
        if len(shape) > 1:
            yield from _nested_items(part, shape[1:])
        else:
            yield part


@inlined
def _require_any(nested: Any, shape: Any, classes: Any) -> None:
    """Among numbers of several classes, those that are there decide the array's."""
    unsupported_unless(any(isinstance(item, classes) for item in _nested_items(nested, shape)))


def _with_array_first(b: Builder, source: Value, *others: Value) -> list[Value] | None:
    return [array, *others] if (array := as_array(b, source)) else None


on_array = partial(implements_for, _with_array_first)


def scalar_class(dtype: Value) -> Any:
    """None unless arrays of it are held natively."""
    try:
        found = np.dtype(dtype.obj) if is_const(dtype) else None
    except TypeError:
        return None
    return found.type if found is not None and found.isnative and found.type in SCALARS else None


def is_position(b: Builder, value: Value) -> bool:
    """Whether it is an integer of any class, or of one among several. NumPy takes a bool for a mask."""
    options = [held(b, option) for option in options_of(value.type)]
    return all(option.cls is not bool and is_integer(Value(option)) for option in options)


def as_shape(b: Builder, shape: Value) -> Value | None:
    lifted = b.lift(shape)
    sizes = items_of(lifted) if isinstance(lifted.type, TupleType) else [shape]
    is_valid = 0 < len(sizes) <= MOST_AXES and all(is_position(b, size) for size in sizes)
    return tuple_of(sizes) if is_valid else None


@implements(np.asarray)
@primitive
def _as_array(b: Builder, source: Value, dtype: Value = NONE) -> Value | None:
    if dtype == NONE:
        return as_array(b, source)
    scalar = scalar_class(dtype)
    array = scalar and as_array(b, source, scalar)
    if not array or form_of(array).scalar is scalar:
        return array
    is_another_name = np.dtype(scalar) == np.dtype(form_of(array).scalar)  # then NumPy gives a view
    return None if is_another_name else _converted(b, array, dtype)


@implements(np.array)
@primitive
def _new_array(b: Builder, source: Value, dtype: Value = NONE) -> Value | None:
    if not is_array(source):
        return _as_array(b, source, dtype)
    array = as_array(b, source)
    return array and (copy_of(b, array) if dtype == NONE else _converted(b, array, dtype))


@on_array(np.ndarray.astype)
@primitive
def _converted(b: Builder, array: Value, dtype: Value) -> Value | None:
    scalar = scalar_class(dtype)
    return scalar and like(b, built(b, const(scalar), shape_of(b, array), flat(b, array)), array)


@implements(np.frombuffer)
@primitive
def _from_bytes(b: Builder, buffer: Value, dtype: Value = NONE) -> Value | None:
    """It is read-only, as bytes are. Bools are left out, since a copy would have to keep any byte but 0 and 1."""
    scalar = scalar_class(dtype)
    if buffer.cls is not bytes or scalar in (None, np.bool_):
        return None
    form, data = ArrayType(scalar, 1), built(b, const(np.uint8), tuple_of([b.run(len, buffer)]), buffer)
    ((size, _),) = axes_of(data)
    b.guard(b.emit(f"icmp eq i64 {b.emit(f'urem i64 {size}, {form.itemsize}')}, 0"), Cause.RAISES)
    freeze(b, data)
    return Value(form, (*data.regs[:2], b.emit(f"udiv i64 {size}, {form.itemsize}"), str(form.itemsize)))


@implements(np.full)
@primitive
def _full(b: Builder, shape: Value, fill_value: Value, dtype: Value = NONE) -> Value | None:
    if not is_scalar(b, fill_value):
        return None
    sizes, scalar = as_shape(b, shape), scalar_class(const(fill_value.cls) if dtype == NONE else dtype)
    return sizes and scalar and in_rows(b, b.run(_filled, const(scalar), sizes, fill_value))


def _filled(scalar: Any, shape: Any, item: Any) -> Array:
    return built(scalar, shape, (item for _ in range(math.prod(shape))))


implements(np.zeros)(primitive(lambda b, shape, dtype=NONE: _full(b, shape, const(0.0), dtype)))
implements(np.ones)(primitive(lambda b, shape, dtype=NONE: _full(b, shape, const(1.0), dtype)))
on_array(np.zeros_like)(lambda array: like(_filled(scalar_of(array), array.shape, 0), array))
on_array(np.copy, np.ndarray.__copy__)(copy_of)
on_array(np.ndarray.copy)(lambda array: in_rows(copy_of(array)))
on_array(np.ndarray.shape, np.shape)(shape_of)
on_array(np.ndarray.ndim)(lambda array: len(array.shape))
on_array(np.ndarray.size, np.size)(lambda array: math.prod(array.shape))
on_array(np.ndarray.dtype)(lambda array: np.dtype(scalar_of(array)))
on_array(np.ndarray.__len__)(lambda array: array.shape[0])


@implements(np.shares_memory, np.may_share_memory, np.ndarray.base, np.ndarray.flags, np.ndarray.strides)
@primitive
def _ask_about_memory(b: Builder, *arrays: Value, **keywords: Value) -> Value:
    """NumPy would answer for a copy."""
    raise Unsupported("asking where an array lies in memory does not compile", "compare its items")


@implements(np.concatenate)
@primitive
def _concatenate(b: Builder, pieces: Value) -> Value | None:
    """Of rows of one class."""
    ndim, classes = nesting(b, pieces.type)
    if is_array(pieces) or ndim != 2 or len(classes) != 1:
        return None
    scalar = scalar_class(const(classes.pop()))
    return scalar and b.run(_joined, const(scalar), pieces)


def _joined(scalar: Any, pieces: Any) -> Array:
    unsupported_unless(len(pieces) > 0)
    for piece in pieces:
        unsupported_unless(isinstance(piece, np.ndarray) or len(piece) > 0)  # NumPy takes an empty list for floats
    items = collect(item for piece in pieces for item in piece)
    return built(scalar, (len(items),), items)


@on_array(np.ndarray.item)
def _only_item(array: Array) -> Any:
    unsupported_unless(array.size == 1)
    return as_plain(next(flat(array)))


on_array(np.ndarray.__bool__)(lambda array: bool(_only_item(array)))


@on_array(np.ndarray.tolist)
def _as_lists(array: Array) -> Any:
    return [_as_lists(row) if array.ndim > 1 else as_plain(row) for row in array]


@on_array(np.ndarray.tobytes)
@primitive
def _as_bytes(b: Builder, array: Value) -> Value:
    if form_of(array).scalar is np.float64:
        signs_of_zeros(b.unit).revise(True)
    data, size = memory(b, array)
    start = spans.allocate(b, spans.BYTE, size)

    def widen(position: str) -> None:
        byte = b.resize(b.emit(f"load i8, ptr {b.offset(data, position)}"), 8, 64, signed=False)
        spans.store(b, spans.BYTE, start, position, Value(spans.BYTE, (byte,)))

    b.repeat(size, widen)
    return spans.SpanType(bytes, spans.BYTE).value(start, size)

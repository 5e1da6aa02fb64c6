"""NumPy's functions and methods on arrays and scalars. Any other use of them calls NumPy."""

import math
import operator
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import Any

import numpy as np

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import implements, inlined, primitive
from fewest.compiler.core.unions import held as held_type
from fewest.compiler.core.unions import options_of
from fewest.compiler.core.values import NONE, Consumer, Value, const, is_const
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading.libraries import assigned
from fewest.compiler.types import objects
from fewest.compiler.types.containers import writable
from fewest.compiler.types.iterators import iterator
from fewest.compiler.types.numeric.floats import signs_of_zeros
from fewest.compiler.types.numeric.integers import integer, is_integer
from fewest.compiler.types.numeric.numbers import PLAIN, unsupported_unless
from fewest.compiler.types.numeric.scalars import COMPARISONS, INTEGERS, SCALARS, as_plain, is_scalar, resolved
from fewest.compiler.types.protocols import iterate, never_caught, python
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.arrays import (
    MOST_AXES,
    ArrayType,
    axes_of,
    broadcast,
    built,
    cells,
    copy_of,
    flat,
    held,
    in_rows,
    indexed,
    memory,
    read,
    reshaped,
    scalar_of,
    shape_of,
    swapped,
    write,
)
from fewest.compiler.types.sequences.spans import SequenceType, at, collect
from fewest.compiler.types.sequences.tuples import TupleType, items_of, tuple_of

Array = Any
ALL = slice(None)
COUNT = type(np.count_nonzero([]))  # it depends on NumPy's version
SMALL_WHOLE = 2.0**20  # some thousands of such numbers, or of their squares, add up exactly in any order
OPERATORS: dict[str, Any] = {
    "add": np.add, "sub": np.subtract, "mul": np.multiply, "truediv": np.true_divide, "floordiv": np.floor_divide,
    "mod": np.remainder, "and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor,
}  # fmt: skip
UNARY: dict[str, Any] = {"neg": np.negative, "abs": np.absolute, "invert": np.invert}


# Making arrays


def as_array(b: Builder, value: Value, scalar: Any = None) -> Value | None:
    """`np.asarray`, of an array or of nested lists and tuples."""
    if value.cls is np.ndarray:
        array = b.lift(value)
        return array if isinstance(array.type, ArrayType) else None
    ndim, classes = _nesting(b, value.type)
    if not (0 < ndim <= MOST_AXES and classes and classes <= {*PLAIN, *SCALARS}):
        return None
    widest = np.result_type(*classes).type
    if not scalar and widest not in SCALARS:
        return None
    deciding = (*(cls for cls in sorted(classes, key=repr) if np.dtype(cls).type is widest),)
    shape = b.run(_nested_shape, value, const(ndim))
    if not scalar and len(deciding) < len(classes):
        b.run(_require_any, value, shape, tuple_of([*map(const, deciding)]))
    return in_rows(b, built(b, const(scalar or widest), shape, b.run(_nested_items, value, shape)))


def _nesting(b: Builder, type_: Any) -> tuple[int, set[Any]]:
    """How deep its numbers lie, and their classes."""
    type_ = held_type(b, type_)
    if isinstance(type_, ArrayType):
        return type_.ndim, {type_.scalar}
    if not type_.absorbs and type_.cls in (list, tuple) and isinstance(type_, SequenceType):
        ndim, classes = _nesting(b, type_.span_type(b).item)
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


def _scalar_class(dtype: Value) -> Any:
    found = np.dtype(dtype.obj) if is_const(dtype) else None
    return found.type if found is not None and found.isnative and found.type in SCALARS else None


def _new_array(*, copies: bool) -> Any:
    def emit(b: Builder, source: Value, dtype: Value = NONE) -> Value | None:
        scalar = None if dtype == NONE else _scalar_class(dtype)
        if (dtype != NONE and not scalar) or not (array := as_array(b, source, scalar)):
            return None
        if scalar not in (None, held(array).scalar):
            return built(b, const(scalar), shape_of(b, array), flat(b, array))
        return copy_of(b, array) if copies and source.cls is np.ndarray else array

    return primitive(emit)


implements(np.array)(_new_array(copies=True))
implements(np.ndarray.astype)(_new_array(copies=True))
implements(np.asarray)(_new_array(copies=False))


def _as_shape(b: Builder, shape: Value) -> Value | None:
    sizes = items_of(b.lift(shape)) if isinstance(b.lift(shape).type, TupleType) else [shape]
    return tuple_of(sizes) if 0 < len(sizes) <= MOST_AXES and all(_is_position(b, size) for size in sizes) else None


def _is_position(b: Builder, value: Value) -> bool:
    return value.cls is not bool and is_integer(b.lift(value))


@implements(np.full)
@primitive
def _full(b: Builder, shape: Value, fill_value: Value, dtype: Value = NONE) -> Value | None:
    sizes = is_scalar(b, fill_value) and _as_shape(b, shape)
    scalar = sizes and _scalar_class(const(fill_value.cls) if dtype == NONE else dtype)
    return b.run(_filled, const(scalar), sizes, fill_value) if sizes and scalar else None


def _filled(scalar: Any, shape: Any, item: Any) -> Array:
    return in_rows(built(scalar, shape, (item for _ in range(math.prod(shape)))))


implements(np.zeros)(primitive(lambda b, shape, dtype=NONE: _full(b, shape, const(0.0), dtype)))
implements(np.ones)(primitive(lambda b, shape, dtype=NONE: _full(b, shape, const(1.0), dtype)))


def on_array(*targets: Any) -> Callable[[Any], Any]:
    """As `implements`, where the first argument is made an array."""

    def register(function: Any) -> Any:
        def emit(b: Builder, source: Value, /, *args: Value, **keywords: Value) -> Value | None:
            array = as_array(b, source)
            return array and b.unit.call_natively(b, function, [array, *args], keywords)

        for target in targets:
            implements(target)(primitive(emit))
        return function

    return register


on_array(np.copy, np.ndarray.__copy__)(copy_of)
on_array(np.ndarray.copy)(lambda array: in_rows(copy_of(array)))
on_array(np.zeros_like)(lambda array: built(scalar_of(array), array.shape, (0 for _ in range(array.size))))
on_array(np.ndarray.shape, np.shape)(shape_of)
on_array(np.ndarray.ndim)(lambda array: len(array.shape))
on_array(np.ndarray.size, np.size)(lambda array: math.prod(array.shape))
on_array(np.ndarray.dtype)(lambda array: np.dtype(scalar_of(array)))
on_array(np.ndarray.__len__)(lambda array: array.shape[0])


# Items and views


def _keys(b: Builder, array: Value, key: Value) -> list[Value] | None:
    """Integers, slices and arrays of integers. With an array, slices must come last, or else pick the rows."""
    given = items_of(b.lift(key)) if key.cls is tuple and isinstance(b.lift(key).type, TupleType) else [key]
    if given == [key] and key.cls is tuple:  # of a length that is known only at run time
        if _nesting(b, key.type) not in [(1, {cls}) for cls in (int, *INTEGERS)]:
            return None
        b.guard(b.emit(f"icmp eq i64 {spans.length(b, spans.sequence(b, key))}, {held(array).ndim}"), Cause.UNSUPPORTED)
        return [at(b, key, const(axis)) for axis in range(held(array).ndim)]
    keys = []
    for each in given:
        if each.cls is slice or _is_position(b, each):
            keys.append(each)
        elif (chosen := as_array(b, each)) and held(chosen).scalar in INTEGERS:
            keys.append(chosen)
        elif chosen and held(chosen).scalar is np.bool_ and len(given) == 1:
            keys += items_of(b.run(_masked, array, chosen))
        else:
            return None
    are_slices = [each.cls is slice for each in keys]
    is_in_order = are_slices in (sorted(are_slices), [True, False]) or not any(each.cls is np.ndarray for each in keys)
    return keys if 0 < len(keys) <= held(array).ndim and is_in_order else None


@inlined
def _masked(array: Array, mask: Array) -> Any:
    unsupported_unless(mask.shape == array.shape[: mask.ndim])
    return _nonzero(mask)


def _picked(b: Builder, array: Value, keys: list[Value]) -> tuple[Value, Value]:
    """The shape of what the keys pick, and its cells."""
    if not any(key.cls is np.ndarray for key in keys):
        part = indexed(b, array, tuple_of(keys))
        return shape_of(b, part), cells(b, part)
    if keys[0].cls is slice:
        rows, columns = indexed(b, array, tuple_of(keys[:1])), keys[1]
        first, _, *others = items_of(shape_of(b, rows))
        return tuple_of([first, *items_of(shape_of(b, columns)), *others]), b.run(_cells_across, rows, columns)
    count = sum(key.cls is not slice for key in keys)
    rest = indexed(b, array, tuple_of([*[const(ALL)] * count, *keys[count:]]))
    shape, places = _paired(b, keys[:count], lambda b, place: tuple_of(place))
    return tuple_of(items_of(shape) + items_of(shape_of(b, rest))[count:]), b.run(_cells_at, rest, places)


def _cells_at(array: Array, places: Any) -> Iterator[Any]:
    for place in places:
        yield from cells(indexed(array, place))


def _cells_across(rows: Array, columns: Array) -> Iterator[Any]:
    unsupported_unless(len(rows) > 0)  # the columns would go unchecked
    for row in rows:
        yield from _cells_at(row, ((column,) for column in flat(columns)))


@on_array(np.ndarray.__getitem__)
@primitive
def _item(b: Builder, array: Value, key: Value) -> Value | None:
    if not (keys := _keys(b, array, key)):
        return None
    if any(each.cls is np.ndarray for each in keys):
        return b.run(_gathered, array, *_picked(b, array, keys))
    return read(b, indexed(b, array, tuple_of(keys)))


@inlined
def _gathered(array: Array, shape: Any, places: Any) -> Array:
    return built(scalar_of(array), shape, (read(cell) for (cell,) in places))


@implements(np.ndarray.__setitem__)
@primitive
def _set_item(b: Builder, array: Value, key: Value, value: Value) -> Value:
    writable(b, array)
    keys = _keys(b, array, key)
    source = keys and (value if is_scalar(b, value) else as_array(b, value, held(array).scalar))
    if not keys or not source:
        changed = objects.call(b, const(assigned), [array, key, value])
        return _set_item(b, array, const(ALL), objects.unbox(b, changed, array.type))
    if len(keys) == held(array).ndim and all(_is_position(b, each) for each in keys) and is_scalar(b, source):
        return write(b, indexed(b, array, tuple_of(keys)), source)
    if source.cls is np.ndarray:
        _require_plain_overlap(b, array, keys, source)
    return never_caught(b, const(_scatter), *_picked(b, array, keys), source)


def _require_plain_overlap(b: Builder, array: Value, keys: list[Value], source: Value) -> None:
    """From a row to a column of the same array, NumPy may read an item that it has just overwritten."""
    is_plain = b.emit(f"icmp ne ptr {array.reg}, {source.reg}")
    if not any(key.cls is np.ndarray for key in keys):
        target = indexed(b, array, tuple_of(keys))
        if held(target).ndim != 1:
            return
        strides = ", ".join(axes_of(each)[-1][1] for each in (target, source))
        are_opposed = b.emit(f"icmp slt i64 {b.emit(f'xor i64 {strides}')}, 0")
        is_plain = b.emit(f"or i1 {is_plain}, {b.emit(f'or i1 {are_opposed}, ' + b.emit(f'icmp eq i64 {strides}'))}")
    b.guard(is_plain, Cause.UNSUPPORTED)


@inlined
def _scatter(shape: Any, places: Any, source: Any) -> None:
    """All is read first, as the source and the indexes may be views of what is written."""
    items = collect(flat(broadcast(source, shape))) if isinstance(source, np.ndarray) else None
    for position, (cell,) in enumerate(collect(places)):
        write(cell, source if items is None else at(items, position))


implements(np.ndarray.fill)(
    primitive(lambda b, array, item: _set_item(b, array, const(ALL), item) if is_scalar(b, item) else None)
)
on_array(np.ndarray.T, np.ndarray.transpose, np.transpose)(lambda array: _transposed(array))
on_array(np.ndarray.ravel, np.ravel)(lambda array: reshaped(array, (array.size,)))
on_array(np.ndarray.flatten)(lambda array: built(scalar_of(array), (array.size,), flat(array)))
on_array(np.flipud)(lambda array: array[::-1])
on_array(np.fliplr)(lambda array: array[:, ::-1])


@inlined
def _transposed(array: Array) -> Array:
    return swapped(swapped(array, 1, 2) if array.ndim == 4 else array, 0, -1)


@on_array(np.ndarray.reshape, np.reshape)
@primitive
def _reshape(b: Builder, array: Value, *sizes: Value) -> Value | None:
    if not (shape := _as_shape(b, sizes[0] if len(sizes) == 1 else tuple_of(sizes))):
        return None
    given = items_of(shape)
    if given.count(const(-1)) == 1:
        known = b.run(math.prod, tuple_of([size for size in given if size != const(-1)]))
        rest = never_caught(b, const(operator.floordiv), b.run(np.size, array), known)
        shape = tuple_of([rest if size == const(-1) else size for size in given])
    return b.run(_checked_reshape, array, shape)


@inlined
def _checked_reshape(array: Array, shape: Any) -> Array:
    unsupported_unless(bool(min(shape) >= 0 and math.prod(shape) == array.size))
    return reshaped(array, shape)


@primitive
def _is_axis(b: Builder, axis: Value) -> Value:
    return const(_is_position(b, axis))


@inlined
def _along(array: Array, axis: int) -> Array:
    """With this axis and the first changed round."""
    unsupported_unless(-array.ndim <= axis < array.ndim)
    axis = axis % array.ndim
    if array.ndim > 3 and axis == 3:
        return swapped(array, 0, 3)
    if array.ndim > 2 and axis == 2:
        return swapped(array, 0, 2)
    return swapped(array, 0, 1) if array.ndim > 1 and axis == 1 else array


@on_array(np.roll)
def _roll(array: Array, shift: Any, axis: Any = None) -> Array:
    if not _is_axis(shift) or not (axis is None or _is_axis(axis)):
        return python(np.roll, array, shift, axis)
    if axis is None and array.ndim > 1:
        return _roll(array.flatten(), shift).reshape(array.shape)
    rows = array if axis is None else _along(array, axis)
    size = len(rows)
    cut = -int(shift) % max(size, 1)
    places = ((row + cut - size * (row + cut >= size),) for row in range(size))
    rolled = _gathered(rows, rows.shape, _cells_at(rows, places))
    return rolled if axis is None else _along(rolled, axis)


@on_array(np.flip)
def _flip(array: Array, axis: Any = None) -> Array:
    if axis is None and array.ndim <= 2:
        return array[::-1] if array.ndim == 1 else array[::-1, ::-1]
    return _along(_along(array, axis)[::-1], axis) if _is_axis(axis) else python(np.flip, array, axis)


@on_array(np.rot90)
def _turn(array: Array, k: int = 1) -> Array:
    if k % 2:
        return swapped(array[:, ::-1] if k % 4 == 1 else array[::-1], 0, 1)
    return array[::-1, ::-1] if k % 4 else array[:, :]


@implements(np.concatenate)
@primitive
def _concatenate(b: Builder, pieces: Value) -> Value | None:
    ndim, classes = _nesting(b, pieces.type) if pieces.cls in (list, tuple) else (0, set())
    if ndim != 2 or len(classes) != 1 or not (scalar := _scalar_class(const(classes.pop()))):
        return None
    return b.run(_joined, const(scalar), pieces)


def _joined(scalar: Any, pieces: Any) -> Array:
    unsupported_unless(len(pieces) > 0 and all(isinstance(piece, np.ndarray) or len(piece) > 0 for piece in pieces))
    items = collect(item for piece in pieces for item in piece)
    return built(scalar, (len(items),), items)


# Ufuncs and operators


def _paired(b: Builder, operands: list[Value], combine: Callable[[Builder, list[Value]], Value]) -> tuple[Value, Value]:
    """The shape that arrays and scalars broadcast to, and what `combine` makes of their items at each place."""
    shapes = [items_of(shape_of(b, each))[::-1] for each in operands if each.cls is np.ndarray]
    axes = range(max(map(len, shapes)) - 1, -1, -1)
    columns = ([shape[axis] for shape in shapes if axis < len(shape)] for axis in axes)
    shape = tuple_of([b.run(_common_size, *sizes) for sizes in columns])

    def run(b: Builder, sources: list[Value], consume: Consumer) -> None:
        def at_place(found: Value) -> None:
            items = (read(b, cell) for cell in items_of(found))
            consume(combine(b, [next(items) if each.cls is np.ndarray else each for each in sources]))

        iterate(b, cells(b, *(each for each in sources if each.cls is np.ndarray)), at_place)

    return shape, iterator(b, [broadcast(b, each, shape) if each.cls is np.ndarray else each for each in operands], run)


@inlined
def _common_size(size: int, *others: int) -> int:
    return _common_size(*others) if others and size == 1 else size


def _operands(b: Builder, values: tuple[Value, ...]) -> list[Value] | None:
    found = [value if is_scalar(b, value) else as_array(b, value) for value in values]
    return None if None in found else [*filter(None, found)]


def _class_of(operand: Value) -> Any:
    return held(operand).scalar if operand.cls is np.ndarray else operand.cls


def _apply(b: Builder, ufunc: Any, *values: Value) -> Value | None:
    if ufunc in COMPARISONS:  # to which an IntEnum's class makes no difference
        values = tuple(integer(b, each) if issubclass(each.cls, IntEnum) else each for each in values)
    operands = _operands(b, values)
    if not operands or not (found := resolved(ufunc, [*map(_class_of, operands)])):
        return None
    scalar, emit = found
    if not any(each.cls is np.ndarray for each in operands):
        return emit(b, operands)
    return built(b, const(scalar), *_paired(b, operands, emit))


def _ufunc(ufunc: Any) -> Any:
    return primitive(lambda b, *values: _apply(b, ufunc, *values))


def _operator(ufunc: Any, order: int = 1) -> Any:
    def emit(b: Builder, own: Value, *others: Value) -> Value | None:
        repeats_a_list = own.cls is not np.ndarray and any(each.cls in (list, tuple) for each in others)
        return None if repeats_a_list else _apply(b, ufunc, *(own, *others)[::order])

    return primitive(emit)


def _in_place(ufunc: Any) -> Any:
    def emit(b: Builder, array: Value, other: Value) -> Value | None:
        result = _apply(b, ufunc, array, other)
        if not result or result.type != array.type:
            return None
        _set_item(b, array, const(ALL), result)
        return array

    return primitive(emit)


for _each in vars(np).values():
    if isinstance(_each, np.ufunc) and _each.nout == 1 and not _each.signature:
        implements(_each)(_ufunc(_each))
for _cls in (np.ndarray, *SCALARS):
    for _name, _each in (OPERATORS | UNARY | {op.__name__: each for each, op in COMPARISONS.items()}).items():
        implements(getattr(_cls, f"__{_name}__"))(_operator(_each))
    for _name, _each in OPERATORS.items():
        implements(getattr(_cls, f"__r{_name}__"))(_operator(_each, -1))
for _name, _each in OPERATORS.items():
    implements(getattr(np.ndarray, f"__i{_name}__"))(_in_place(_each))


@on_array(np.ndarray.__pow__)
@primitive
def _power(b: Builder, array: Value, exponent: Value) -> Value | None:
    return _apply(b, np.square, array) if exponent == const(2) and held(array).scalar is not np.bool_ else None


@implements(np.where)
@primitive
def _where(b: Builder, test: Value, *choices: Value) -> Value | None:
    if not choices:
        return b.run_natively(np.nonzero, test)
    operands = _operands(b, (test, *choices))
    if not operands or len(operands) != 3 or operands[0].cls is not np.ndarray:
        return None
    scalar = _scalar_class(const(np.where(True, *(_class_of(each)(0) for each in operands[1:])).dtype.type))
    return scalar and built(b, const(scalar), *_paired(b, operands, lambda b, items: b.run(_either, *items)))


def _either(test: Any, one: Any, other: Any) -> Any:
    return one if test else other


# Searching and summing up


def reduction(*targets: Any) -> Callable[[Any], Any]:
    """Of a whole array, or of each row or column of a matrix. Floats are left to NumPy there, whose order differs."""

    def register(function: Any) -> Any:
        def emit(b: Builder, array: Value, axis: Value = NONE) -> Value | None:
            if axis == NONE:
                return b.run(function, array)
            is_simple = held(array).ndim == 2 and held(array).scalar is not np.float64 and _is_position(b, axis)
            return b.run(_of_each_line, const(targets[0]), array, axis) if is_simple else None

        on_array(*targets)(primitive(emit))
        return function

    return register


def _of_each_line(function: Any, matrix: Array, axis: int) -> Array:
    lines = _along(matrix, axis).T
    unsupported_unless(lines.size > 0)
    results = collect(function(line) for line in lines)
    return built(type(np.array([at(results, 0)])[0]), (len(lines),), results)


@on_array(np.argwhere)
def _places_of_nonzero(array: Array) -> Array:
    numbers = collect(number for number, item in enumerate(flat(array)) if item)
    return built(np.intp, (len(numbers), array.ndim), (n for number in numbers for n in _place(number, array.shape)))


@inlined
def _place(number: int, shape: Any) -> Any:
    return (*_place(number // shape[-1], shape[:-1]), number % shape[-1]) if len(shape) > 1 else (number,)


@on_array(np.nonzero, np.ndarray.nonzero)
@inlined
def _nonzero(array: Array) -> Any:
    return _columns(_places_of_nonzero(array), array.ndim)


@inlined
def _columns(array: Array, count: int) -> Any:
    return (*_columns(array, count - 1), array[:, count - 1]) if count else ()


@implements(np.array_equal)
@primitive
def _are_equal(b: Builder, one: Value, other: Value) -> Value | None:
    arrays = [as_array(b, one), as_array(b, other)]
    return b.run(_have_equal_items, *filter(None, arrays)) if all(arrays) else None


def _have_equal_items(one: Array, other: Array) -> bool:
    if one.ndim != other.ndim or one.shape != other.shape:
        return False
    return all(read(ours) == read(theirs) for ours, theirs in cells(one, other))


@on_array(np.ndarray.__bool__)
def _truth(array: Array) -> bool:
    return bool(_only_item(array))


@on_array(np.ndarray.item)
def _only_item(array: Array) -> Any:
    unsupported_unless(array.size == 1)
    return as_plain(next(flat(array)))


on_array(np.ndarray.__contains__)(lambda array, item: bool(np.any(array == item)))
reduction(np.any, np.ndarray.any)(lambda array: np.bool_(any(flat(array))))
reduction(np.all, np.ndarray.all)(lambda array: np.bool_(all(flat(array))))
reduction(np.argmin, np.ndarray.argmin)(lambda array: np.intp(min(enumerate(flat(array)), key=lambda x: x[1])[0]))
reduction(np.argmax, np.ndarray.argmax)(lambda array: np.intp(max(enumerate(flat(array)), key=lambda x: x[1])[0]))
reduction(np.min, np.amin, np.ndarray.min)(lambda array: _unless_zero(np.min, array, min(flat(array))))
reduction(np.max, np.amax, np.ndarray.max)(lambda array: _unless_zero(np.max, array, max(flat(array))))
reduction(np.count_nonzero)(lambda array: COUNT(sum(1 for item in flat(array) if item)))


@inlined
def _unless_zero(function: Any, array: Array, extreme: Any) -> Any:
    """Which of 0.0 and -0.0 comes out depends on the processor."""
    return _in_numpy(function, array) if scalar_of(array) is np.float64 and not extreme else extreme


@primitive
def _in_numpy(b: Builder, function: Value, *arrays: Value) -> Value:
    """A float whose last bit hangs on the order in which NumPy works."""
    signs_of_zeros(b.unit).revise(True)
    return objects.unbox(b, objects.call(b, function, arrays), held(arrays[0]).parts(b)[0])


@inlined
def _adds_exactly(array: Array) -> bool:
    return array.size <= 4096 and all(abs(item) < SMALL_WHOLE and item == int(item) for item in flat(array))


@reduction(np.sum, np.ndarray.sum)
def _sum(array: Array) -> Any:
    is_real = scalar_of(array) is np.float64
    if is_real and not (array.size <= 2 or _adds_exactly(array)):
        return _in_numpy(np.sum, array)
    total = type(np.sum(scalar_of(array)(0)))(0)
    for item in flat(array):
        total += item
    return total


@on_array(np.linalg.norm)
def _norm(array: Array) -> Any:
    reals = np.asarray(array, np.float64)
    if not _adds_exactly(reals):
        return _in_numpy(np.linalg.norm, reals)
    total = 0.0
    for item in flat(reals):
        total += float(item * item)
    return np.float64(math.sqrt(total))


@on_array(np.ndarray.tolist)
def _as_lists(array: Array) -> Any:
    return [_as_lists(row) if array.ndim > 1 else as_plain(row) for row in array]


@on_array(np.ndarray.tobytes)
@primitive
def _as_bytes(b: Builder, array: Value) -> Value:
    if held(array).scalar is np.float64:
        signs_of_zeros(b.unit).revise(True)
    data, size = memory(b, array)
    start = spans.allocate(b, spans.BYTE, size)

    def widen(position: str) -> None:
        byte = b.resize(b.emit(f"load i8, ptr {b.offset(data, position)}"), 8, 64, signed=False)
        spans.store(b, spans.BYTE, start, position, Value(spans.BYTE, (byte,)))

    b.repeat(size, widen)
    return spans.SpanType(bytes, spans.BYTE).value(start, size)

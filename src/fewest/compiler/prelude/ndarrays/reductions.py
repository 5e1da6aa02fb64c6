"""Searching an array, and summing it up."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import implements, inlined, primitive
from fewest.compiler.core.values import NONE, Value, const
from fewest.compiler.prelude.ndarrays.making import as_array, is_position, on_array
from fewest.compiler.prelude.ndarrays.reshaping import along
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.numeric.scalars import scalar_type
from fewest.compiler.types.sequences.arrays import Array, adds_exactly, built, cells, flat, form_of, read, scalar_of
from fewest.compiler.types.sequences.shuffled import collect
from fewest.compiler.types.sequences.spans import at

COUNT = type(np.count_nonzero([]))  # it depends on NumPy's version


def reduction(*targets: Any) -> Callable[[Any], Any]:
    """Of a whole array, or of each row or column of a matrix. Floats are left to NumPy there, whose order differs."""

    def register(function: Any) -> Any:
        def emit(b: Builder, array: Value, axis: Value = NONE) -> Value | None:
            if axis == NONE:
                return b.run(function, array)
            is_simple = form_of(array).ndim == 2 and form_of(array).scalar is not np.float64 and is_position(b, axis)
            return b.run(_of_each_line, const(targets[0]), array, axis) if is_simple else None

        on_array(*targets)(primitive(emit))
        return function

    return register


def _of_each_line(function: Any, matrix: Array, axis: int) -> Array:
    lines = along(matrix, axis).T
    unsupported_unless(lines.size > 0)
    results = collect(function(line) for line in lines)
    scalar = scalar_of(np.array([at(results, 0)]))
    return built(scalar, (len(lines),), results)


@on_array(np.argwhere)
def _places_of_nonzero(array: Array) -> Array:
    numbers = collect(number for number, item in enumerate(flat(array)) if item)
    return built(np.intp, (len(numbers), array.ndim), (n for number in numbers for n in _place(number, array.shape)))


@inlined
def _place(number: int, shape: Any) -> Any:
    return (*_place(number // shape[-1], shape[:-1]), number % shape[-1]) if len(shape) > 1 else (number,)


@on_array(np.ndenumerate)
@inlined
def _enumerated(array: Array) -> Any:
    return ((_place(number, array.shape), item) for number, item in enumerate(flat(array)))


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
    ours, theirs = as_array(b, one), as_array(b, other)
    return ours and theirs and b.run(_have_equal_items, ours, theirs)


def _have_equal_items(one: Array, other: Array) -> bool:
    if one.ndim != other.ndim or one.shape != other.shape:
        return False
    return all(read(ours) == read(theirs) for ours, theirs in cells(one, other))


@inlined
def _position_of(extreme: Any, array: Array) -> Any:
    position, _ = extreme(enumerate(flat(array)), key=lambda numbered: numbered[1])
    return np.intp(position)


on_array(np.ndarray.__contains__)(lambda array, item: bool(np.any(array == item)))
reduction(np.any, np.ndarray.any)(lambda array: np.bool_(any(flat(array))))
reduction(np.all, np.ndarray.all)(lambda array: np.bool_(all(flat(array))))
reduction(np.argmin, np.ndarray.argmin)(lambda array: _position_of(min, array))
reduction(np.argmax, np.ndarray.argmax)(lambda array: _position_of(max, array))
reduction(np.min, np.amin, np.ndarray.min)(lambda array: _unless_zero(np.min, array, min(flat(array))))
reduction(np.max, np.amax, np.ndarray.max)(lambda array: _unless_zero(np.max, array, max(flat(array))))
reduction(np.count_nonzero)(lambda array: COUNT(sum(1 for item in flat(array) if item)))


@inlined
def _unless_zero(function: Any, array: Array, extreme: Any) -> Any:
    """Which of 0.0 and -0.0 comes out depends on the processor."""
    return _in_numpy(function, array) if scalar_of(array) is np.float64 and not extreme else extreme


@primitive
def _in_numpy(b: Builder, function: Value, array: Value) -> Value:
    """A float whose last bit hangs on the order in which NumPy works."""
    return objects.unbox(b, b.unit.call_out(b, function.obj, [array]).reg, scalar_type(np.float64))


@reduction(np.sum, np.ndarray.sum)
def _sum(array: Array) -> Any:
    if scalar_of(array) is np.float64 and array.size > 2 and not adds_exactly(array):
        return _in_numpy(np.sum, array)
    total = np.sum(scalar_of(array)(0))  # a zero of the class that NumPy sums in
    for item in flat(array):
        total += item
    return total


@on_array(np.linalg.norm)
def _norm(array: Array) -> Any:
    reals = np.asarray(array, np.float64)
    if not adds_exactly(reals):
        return _in_numpy(np.linalg.norm, reals)
    total = 0.0
    for item in flat(reals):
        total += float(item * item)
    return np.float64(math.sqrt(total))

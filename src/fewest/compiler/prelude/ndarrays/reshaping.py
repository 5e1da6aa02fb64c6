"""The same items in another shape or order: reshaping, transposing, flipping, turning and rolling."""

import math
import operator
from typing import Any

import numpy as np

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import inlined, primitive
from fewest.compiler.core.values import Value, const
from fewest.compiler.prelude.ndarrays.indexing import cells_at, copy_of_cells
from fewest.compiler.prelude.ndarrays.making import as_shape, is_position, on_array
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.protocols import never_caught, python
from fewest.compiler.types.sequences.arrays import Array, built, flat, reshaped, scalar_of, swapped
from fewest.compiler.types.sequences.tuples import items_of, tuple_of

THE_REST = const(-1)

on_array(np.ndarray.ravel, np.ravel)(lambda array: reshaped(array, (array.size,)))
on_array(np.ndarray.flatten)(lambda array: built(scalar_of(array), (array.size,), flat(array)))
on_array(np.flipud)(lambda array: array[::-1])
on_array(np.fliplr)(lambda array: array[:, ::-1])


@on_array(np.ndarray.T, np.ndarray.transpose, np.transpose)
@inlined
def _transposed(array: Array) -> Array:
    return swapped(swapped(array, 1, 2) if array.ndim == 4 else array, 0, -1)


@on_array(np.reshape)
@primitive
def _reshape(b: Builder, array: Value, given: Value) -> Value | None:
    if not (shape := as_shape(b, given)):
        return None
    sizes = items_of(shape)
    if sizes.count(THE_REST) == 1:
        known = b.run(math.prod, tuple_of([size for size in sizes if size != THE_REST]))
        rest = never_caught(b, const(operator.floordiv), b.run(np.size, array), known)
        shape = tuple_of([rest if size == THE_REST else size for size in sizes])
    return b.run(_checked_reshape, array, shape)


@on_array(np.ndarray.reshape)
@primitive
def _reshape_by_sizes(b: Builder, array: Value, *sizes: Value) -> Value | None:
    return _reshape(b, array, sizes[0] if len(sizes) == 1 else tuple_of(sizes))


@inlined
def _checked_reshape(array: Array, shape: Any) -> Array:
    unsupported_unless(bool(min(shape) >= 0 and math.prod(shape) == array.size))
    return reshaped(array, shape)


@primitive
def _is_whole(b: Builder, number: Value) -> Value:
    return const(is_position(b, number))


@inlined
def along(array: Array, axis: int) -> Array:
    """With this axis and the first changed round."""
    unsupported_unless(bool(-array.ndim <= axis < array.ndim))
    axis = axis % array.ndim
    if array.ndim > 3 and axis == 3:
        return swapped(array, 0, 3)
    if array.ndim > 2 and axis == 2:
        return swapped(array, 0, 2)
    return swapped(array, 0, 1) if array.ndim > 1 and axis == 1 else array


@on_array(np.roll)
def _roll(array: Array, shift: Any, axis: Any = None) -> Array:
    if not _is_whole(shift) or not (axis is None or _is_whole(axis)):
        return python(np.roll, array, shift, axis)
    if axis is None and array.ndim > 1:
        return _roll(array.flatten(), shift).reshape(array.shape)
    rows = array if axis is None else along(array, axis)
    size = len(rows)
    cut = -int(shift) % max(size, 1)
    places = ((row + cut - size * (row + cut >= size),) for row in range(size))
    rolled = copy_of_cells(rows, rows.shape, cells_at(rows, places))
    return rolled if axis is None else along(rolled, axis)


@on_array(np.flip)
def _flip(array: Array, axis: Any = None) -> Array:
    if axis is None and array.ndim <= 2:
        return array[::-1] if array.ndim == 1 else array[::-1, ::-1]
    return along(along(array, axis)[::-1], axis) if _is_whole(axis) else python(np.flip, array, axis)


@on_array(np.rot90)
def _turn(array: Array, k: int = 1) -> Array:
    if array.ndim == 1 or not _is_whole(k):
        return python(np.rot90, array, k)
    if k % 2:
        return swapped(array[:, ::-1] if k % 4 == 1 else array[::-1], 0, 1)
    return array[::-1, ::-1] if k % 4 else array[:, :]

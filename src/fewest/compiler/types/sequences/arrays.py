"""Constant NumPy arrays, read by index. All else that is done with arrays calls NumPy."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import describes, implements, primitive
from fewest.compiler.core.values import POINTER, Puller, Type, Value, const, is_const
from fewest.compiler.ir.function import CONSTANT
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.types import objects
from fewest.compiler.types.choices import ChoiceType, each_member
from fewest.compiler.types.numeric.floats import FloatType
from fewest.compiler.types.numeric.integers import BoolType, IntType, describe_integers, integer, is_integer, small
from fewest.compiler.types.protocols import counting_puller
from fewest.compiler.types.sequences.lists import wrapped_position
from fewest.compiler.types.sequences.tuples import CompositeType, TupleType, items_of, tuple_of
from fewest.compiler.types.survey import Survey

MOST_ARRAYS = 8  # that one value may be


class RowType(CompositeType):
    """The array, which is a constant, and the indexes into its first axes."""

    @property
    def family(self) -> Any:
        return self.items[0], len(self.items)

    def count(self, b: Builder, value: Value) -> Value:
        array, *indexes = items_of(value)
        return const(array.obj.shape[len(indexes)])

    def puller(self, b: Builder, value: Value) -> Puller:
        size = str(self.count(b, value).obj)
        return counting_puller(b, lambda: size, lambda position: _indexed(b, [*items_of(value), small(position)]))

    def box(self, b: Builder, value: Value) -> str:
        array, *indexes = items_of(value)
        return objects.call(b, const(np.ndarray.__getitem__), [array, tuple_of(indexes)])


def as_row(value: Value) -> Value | None:
    if isinstance(value.type, RowType):
        return value
    if is_const(value) and value.cls is np.ndarray and value.obj.ndim and _is_readable(value.obj.dtype):
        return RowType.of(np.ndarray, [value])
    return None


def _is_readable(dtype: Any) -> bool:
    return dtype.isnative and (dtype.kind in "iub" or dtype == np.float64)


def _indexed(b: Builder, parts: list[Value]) -> Value:
    array, indexes = parts[0].obj, parts[1:]
    if len(indexes) < array.ndim:
        return RowType.of(np.ndarray, parts)

    def find_data(b: Builder) -> Value:
        address = objects.as_i64(b, objects.call(b, const(_address), [parts[0]]))
        return Value(POINTER, (b.emit(f"inttoptr i64 {address} to ptr"),))

    pointer = b.unit.precomputed(b, (_address, parts[0].type), find_data).reg
    for position, stride in zip(indexes, array.strides, strict=True):
        pointer = b.offset(pointer, b.emit(f"mul i64 {position.reg}, {stride}"))
    cls, bits = array.dtype.type, 8 * array.itemsize
    register = b.emit(f"load {'double' if array.dtype.kind == 'f' else f'i{bits}'}, ptr {pointer}, align 1, {CONSTANT}")
    if array.dtype.kind == "b":
        return Value(BoolType(cls), (b.emit(f"icmp ne i8 {register}, 0"),))
    if array.dtype.kind == "f":
        b.guard(b.emit(f"fcmp ord double {register}, 0.0"), Cause.UNSUPPORTED)
        return Value(FloatType(cls), (register,))
    if array.dtype == np.uint64:
        b.guard(b.emit(f"icmp sge i64 {register}, 0"), Cause.UNSUPPORTED)
    return Value(IntType(min(bits, 63), cls), (b.resize(register, bits, 64, signed=array.dtype.kind == "i"),))


def _address(array: Any) -> int:
    return array.ctypes.data


@implements(np.ndarray.__getitem__)
@primitive
def _item(b: Builder, array: Value, key: Value) -> Value | None:
    if isinstance(array.type, ChoiceType) and len(array.type.domain) <= MOST_ARRAYS:
        return each_member(b, array, lambda member: b.run(np.ndarray.__getitem__, member, key))
    key = b.lift(key) if key.cls is tuple else key
    keys = items_of(key) if isinstance(key.type, TupleType) else [key]
    row = as_row(array)
    if not row or not all(is_integer(b.lift(each)) and each.cls is not bool for each in keys):
        return None
    parts = items_of(row)
    sizes = parts[0].obj.shape[len(parts) - 1 :]
    if not 0 < len(keys) <= len(sizes):
        return None
    positions = [wrapped_position(b, str(size), integer(b, each)) for each, size in zip(keys, sizes, strict=False)]
    return _indexed(b, [*parts, *positions])


@implements(np.ndarray.__len__)
@primitive
def _length(b: Builder, array: Value) -> Value | None:
    row = as_row(array)
    return row and row.type.count(b, row)


@describes(np.integer)
def _describe_integers(survey: Survey, numbers: Sequence[Any]) -> Type | None:
    return describe_integers(survey, numbers) if int(max(numbers)) < 1 << 63 else None


@describes(np.bool_)
def _describe_bools(survey: Survey, truths: Sequence[Any]) -> Type:
    return BoolType(np.bool_)


for _cls in {np.dtype(code).type for code in np.typecodes["AllInteger"]}:
    implements(_cls.__index__, _cls.__int__)(primitive(integer))
implements(np.bool_.__int__)(primitive(lambda b, truth: integer(b, Value(BoolType(), b.lift(truth).regs))))

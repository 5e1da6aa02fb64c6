"""NumPy's scalars, and its ufuncs on them. They trip where NumPy would wrap round or warn."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import dispatch
from fewest.compiler.core.registry import describes, implements, primitive
from fewest.compiler.core.values import Type, Value, const
from fewest.compiler.loading.libraries import inner_loop
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.floats import FLOAT, FloatType, as_float, require_finite, signs_of_zeros
from fewest.compiler.types.numeric.integers import INT, BoolType, IntType, describe_integers, integer
from fewest.compiler.types.numeric.numbers import PLAIN, fit_scalar
from fewest.compiler.types.protocols import never_caught, truth
from fewest.compiler.types.sequences.tuples import TupleType
from fewest.compiler.types.survey import Survey

INTEGERS = tuple(np.dtype(code).type for code in "bBhHiIlLqQ")
SCALARS: tuple[Any, ...] = (np.bool_, *INTEGERS, np.float64)
COMPARISONS: dict[Any, Any] = {
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
}
# What each ufunc is on Python's own numbers. The others on floats are left to NumPy's C.
ON_ALL: dict[Any, Any] = COMPARISONS | {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.true_divide: operator.truediv,
    np.negative: operator.neg,
    np.absolute: abs,
    np.square: lambda x: x * x,
    np.logical_and: lambda x, y: bool(x) & bool(y),
    np.logical_or: lambda x, y: bool(x) | bool(y),
    np.logical_not: operator.not_,
}
ON_INTEGERS: dict[Any, Any] = {
    np.floor_divide: operator.floordiv,
    np.remainder: operator.mod,
    np.power: operator.pow,
    np.bitwise_and: operator.and_,
    np.bitwise_or: operator.or_,
    np.bitwise_xor: operator.xor,
    np.invert: lambda x: not x if type(x) is bool else ~x,
    np.minimum: min,
    np.maximum: max,
    np.sign: lambda x: (x > 0) - (x < 0),
}


def scalar_type(cls: Any) -> Type:
    if cls in INTEGERS:
        return IntType(min(8 * np.dtype(cls).itemsize, 63), cls)
    return BoolType(cls) if cls is np.bool_ else FloatType(cls)


def is_scalar(b: Builder, value: Value) -> bool:
    return value.cls in (*PLAIN, *SCALARS) and isinstance(b.lift(value).type, (BoolType, IntType, FloatType))


@primitive
def as_plain(b: Builder, scalar: Value) -> Value:
    """The bool, int or float that it stands for."""
    scalar = b.lift(scalar)
    if isinstance(scalar.type, IntType):
        return integer(b, scalar)
    return Value(BoolType() if isinstance(scalar.type, BoolType) else FLOAT, scalar.regs)


def cast(b: Builder, value: Value, cls: Any) -> Value:
    def convert(scalar: Value) -> Value:
        number = as_plain(b, scalar)
        if cls in INTEGERS:
            return fit_scalar(b, b.run(int, number), cls)
        return Value(scalar_type(cls), (truth(b, number) if cls is np.bool_ else as_float(b, number)).regs)

    return dispatch(b, value, convert)


def resolved(ufunc: Any, classes: Sequence[Any]) -> tuple[Any, Callable[[Builder, list[Value]], Value]] | None:
    """The class of the result for operands of these classes, and what emits it. None to leave it to NumPy."""
    given = [cls if cls in (int, float) else np.dtype(cls) for cls in classes]  # Python's own adapt to the others
    if all(cls in (int, float) for cls in classes):
        given = [*map(np.dtype, classes)]
    try:
        *inputs, output = (each.type for each in ufunc.resolve_dtypes((*given, None)))
    except (TypeError, ValueError):
        return None
    if not all(cls in SCALARS for cls in (*inputs, output)):
        return None
    function = ON_ALL.get(ufunc) or (np.float64 not in inputs and ON_INTEGERS.get(ufunc))
    signature = "d" * len(inputs) + "->d"
    if not function and not ({*inputs, output} == {np.float64} and signature in ufunc.types):
        return None

    def emit(b: Builder, operands: list[Value]) -> Value:
        numbers = [as_plain(b, cast(b, *each)) for each in zip(operands, inputs, strict=True)]
        result = never_caught(b, const(function), *numbers) if function else _in_c(b, ufunc, signature, numbers)
        return cast(b, result, output)

    return output, emit


def _in_c(b: Builder, ufunc: Any, signature: str, numbers: list[Value]) -> Value:
    """NumPy's own inner loop, for one item. On some processors it rounds otherwise than the C library."""

    def find(b: Builder) -> Value:
        addresses = objects.call(b, const(inner_loop), [const(ufunc), const(signature)])
        return objects.unbox(b, addresses, TupleType(tuple, (INT, INT)))

    signs_of_zeros(b.unit).revise(True)
    loop, data = (b.emit(f"inttoptr i64 {each} to ptr") for each in b.unit.precomputed(b, const(ufunc).type, find).regs)
    cells = [b.slot("double", register) for register in (*(number.reg for number in numbers), "0.0")]
    pointers, steps = b.slot("[3 x ptr]"), b.slot("[3 x i64]", "zeroinitializer")
    for position, cell in enumerate(cells):
        b.do(f"store ptr {cell}, ptr {b.offset(pointers, position, 8)}")
    b.do(f"call void {loop}(ptr {pointers}, ptr {b.slot('i64', '1')}, ptr {steps}, ptr {data})")
    require_finite(b, result := b.emit(f"load double, ptr {cells[-1]}"))
    return Value(FLOAT, (result,))


@describes(np.integer)
def _describe_integers(survey: Survey, numbers: Sequence[Any]) -> Type | None:
    return describe_integers(survey, numbers) if int(max(numbers)) < 1 << 63 else None


@describes(np.bool_)
def _describe_bools(survey: Survey, truths: Sequence[Any]) -> Type:
    return BoolType(np.bool_)


def _converted(function: Any, b: Builder, scalar: Value) -> Value | None:
    if not is_scalar(b, scalar):
        return None
    return cast(b, scalar, function) if function in SCALARS else b.run(function, as_plain(b, scalar))


def _as(function: Any) -> Any:
    return primitive(lambda b, scalar: _converted(function, b, scalar))


for _cls in SCALARS:
    implements(_cls)(_as(_cls))
    implements(_cls.__int__)(_as(int))
    implements(_cls.__bool__)(_as(bool))
    implements(_cls.item)(_as(as_plain))
implements(*(cls.__index__ for cls in INTEGERS))(primitive(integer))
implements(*(cls.__str__ for cls in INTEGERS))(_as(str))
implements(np.float64.__round__)(_as(round))

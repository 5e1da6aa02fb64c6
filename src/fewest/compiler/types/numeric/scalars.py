"""NumPy's scalars, and its ufuncs on them. They trip where NumPy would wrap round or warn."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import dispatch
from fewest.compiler.core.registry import describes, implements, primitive
from fewest.compiler.core.values import Type, Value, const
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading.libraries import inner_loop
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.floats import FLOAT, FloatType, as_float, require_finite, signs_of_zeros
from fewest.compiler.types.numeric.integers import INT, BoolType, IntType, describe_integers, index, integer
from fewest.compiler.types.numeric.numbers import PLAIN
from fewest.compiler.types.protocols import never_caught, truth
from fewest.compiler.types.sequences.tuples import TupleType
from fewest.compiler.types.survey import Survey

INTEGERS = tuple(np.dtype(code).type for code in "bBhHiIlLqQ")
SCALARS: tuple[Any, ...] = (np.bool_, *INTEGERS, np.float64)
NUMBERS = frozenset((*PLAIN, *SCALARS))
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
    np.floor_divide: operator.floordiv,
    np.remainder: operator.mod,
    np.negative: operator.neg,
    np.absolute: abs,
    np.square: lambda x: x * x,
    np.logical_and: lambda x, y: bool(x) & bool(y),
    np.logical_or: lambda x, y: bool(x) | bool(y),
    np.logical_not: operator.not_,
}
ON_INTEGERS: dict[Any, Any] = {
    np.power: operator.pow,
    np.left_shift: operator.lshift,
    np.right_shift: operator.rshift,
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
    return value.cls in NUMBERS and isinstance(b.lift(value).type, (BoolType, IntType, FloatType))


@primitive
def as_plain(b: Builder, scalar: Value) -> Value:
    """The bool, int or float that it stands for."""
    scalar = b.lift(scalar)
    if isinstance(scalar.type, IntType):
        return integer(b, scalar)
    return Value(BoolType() if isinstance(scalar.type, BoolType) else FLOAT, scalar.regs)


def cast(b: Builder, value: Value, cls: Any) -> Value:
    def convert(scalar: Value) -> Value:
        if scalar.cls is cls:
            return b.lift(scalar)
        number = as_plain(b, scalar)
        if cls in INTEGERS:
            return _fitted(b, b.run(int, number) if number.cls is float else number, cls)
        return Value(scalar_type(cls), (truth(b, number) if cls is np.bool_ else as_float(b, number)).regs)

    return dispatch(b, value, convert)


def _fitted(b: Builder, number: Value, cls: Any) -> Value:
    limits = np.iinfo(cls)
    low, high, register = limits.min, min(limits.max, (1 << 63) - 1), index(b, number)
    b.guard(b.emit(f"icmp ule i64 {b.emit(f'sub i64 {register}, {low}')}, {high - low}"), Cause.UNSUPPORTED)
    return Value(IntType(high.bit_length(), cls), (register,))


class Loop(NamedTuple):
    """One of a ufunc's inner loops: the classes that it works in, and the same on Python's numbers if that is known."""

    ufunc: Any
    inputs: list[Any]
    output: Any
    function: Callable[..., Any] | None

    def emit(self, b: Builder, operands: list[Value]) -> Value:
        compares_integers = self.ufunc in COMPARISONS and np.float64 not in self.inputs  # exactly, in any range
        if not compares_integers:
            operands = [cast(b, operand, cls) for operand, cls in zip(operands, self.inputs, strict=True)]
        numbers = [as_plain(b, operand) for operand in operands]
        result = never_caught(b, const(self.function), *numbers) if self.function else _in_c(b, self.ufunc, numbers)
        return cast(b, result, self.output)


def resolved(ufunc: Any, classes: Sequence[Any]) -> Loop | None:
    """The loop that NumPy chooses for operands of these classes. None to leave the call to NumPy."""
    is_weak = [cls in (int, float) for cls in classes]  # Python's own adapt to the others, if there are any
    given = [cls if weak and not all(is_weak) else np.dtype(cls) for cls, weak in zip(classes, is_weak, strict=True)]
    try:
        *inputs, output = (each.type for each in ufunc.resolve_dtypes((*given, None)))
    except (TypeError, ValueError):
        return None
    if not all(cls in SCALARS for cls in (*inputs, output)):
        return None
    function = ON_ALL.get(ufunc) if np.float64 in inputs else ON_ALL.get(ufunc) or ON_INTEGERS.get(ufunc)
    is_in_c = {*inputs, output} == {np.float64} and _on_doubles(ufunc) in ufunc.types
    return Loop(ufunc, inputs, output, function) if function or is_in_c else None


def _on_doubles(ufunc: Any) -> str:
    return "d" * ufunc.nin + "->d"


def _in_c(b: Builder, ufunc: Any, numbers: list[Value]) -> Value:
    """NumPy's own inner loop, for one item. On some processors it rounds otherwise than the C library."""

    def find(b: Builder) -> Value:
        addresses = objects.call(b, const(inner_loop), [const(ufunc), const(_on_doubles(ufunc))])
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
    """A subclass is more than its number: a `timedelta64` has a unit."""
    fits = type(numbers[0]) in INTEGERS and int(max(numbers)) < 1 << 63
    return describe_integers(survey, numbers) if fits else None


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

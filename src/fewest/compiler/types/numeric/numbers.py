"""Operators on real numbers of mixed classes."""

import operator
from functools import cache
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import implements, primitive
from fewest.compiler.core.values import Const, Value, const, is_const, plain
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.types.numeric import floats, integers
from fewest.compiler.types.numeric.floats import FloatType, real
from fewest.compiler.types.numeric.integers import BOOL, BoolType, IntType, Operator, boolean, integer, is_integer

PLAIN = (int, bool, float)
ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor")
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


def is_number(b: Builder, value: Value) -> bool:
    """Whether it is one of Python's or NumPy's own."""
    if value.cls in PLAIN:
        return not is_const(value) or b.unit.is_known(b.unit.type_of(b, value.handle))
    if isinstance(value.type, Const):
        return value.cls.__module__ == "numpy" and is_number(b, b.lift(value))
    return isinstance(value.type, (IntType, FloatType))


def arithmetic(b: Builder, op: Operator, left: Value, right: Value) -> Value | None:
    """On two numbers. None to leave it to Python."""
    if left.cls not in PLAIN or right.cls not in PLAIN:
        return _on_scalars(b, op, b.lift(left), b.lift(right))
    if left.cls is right.cls is bool and op in integers.BITWISE:
        return boolean(b.emit(f"{integers.BITWISE[op]} i1 {b.lift(left).reg}, {b.lift(right).reg}"))
    if float in (left.cls, right.cls) or op is operator.truediv:
        x, y = real(b, left), real(b, right)
        return floats.calculate(b, op, x, y) if x and y else None
    if op is not operator.pow:
        return integers.calculate(b, op, integer(b, left), integer(b, right))
    if is_const(right) and right.obj < 0:
        return arithmetic(b, op, floats.as_float(b, left), right)
    if is_const(right) and right.obj == 2:
        return arithmetic(b, operator.mul, integer(b, left), integer(b, left))
    if is_const(left) and left.obj == 2:
        b.guard(b.emit(f"icmp sge i64 {integers.index(b, right)}, 0"), Cause.UNSUPPORTED)
        return arithmetic(b, operator.lshift, const(1), right)
    return b.run(_power, integer(b, left), integer(b, right))


def _power(base: int, exponent: int) -> int:
    unsupported_unless(exponent >= 0)
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


@primitive
def unsupported_unless(b: Builder, test: Value) -> Value:
    """Leaves a rare case to Python."""
    b.guard(b.lift(test).reg, Cause.UNSUPPORTED)
    return const(None)


def _on_scalars(b: Builder, op: Operator, left: Value, right: Value) -> Value | None:
    """NumPy's scalars, which trip where they would wrap round."""
    cls = _result_class(op, left.cls, right.cls)
    operands = [integer(b, each) if is_integer(each) else floats.as_float(b, each) for each in (left, right)]
    kind = getattr(cls, "__name__", "")
    if not (kind.startswith(("int", "uint", "long")) or kind in ("bool", "float64")):
        return None
    if kind != "bool" and kind != "float64":
        for operand in operands:
            fit_scalar(b, operand, cls)
    frame, b.frame = b.frame, b.frame._replace(handlers=())  # NumPy warns where Python raises
    result = arithmetic(b, op, *operands)
    b.frame = frame
    if result is None:
        return None
    if result.type == BOOL or kind == "float64":
        return Value(BoolType(cls) if kind == "bool" else FloatType(cls), result.regs)
    return fit_scalar(b, result, cls)


def fit_scalar(b: Builder, number: Value, cls: Any) -> Value:
    import numpy as np

    low, high = np.iinfo(cls).min, min(np.iinfo(cls).max, (1 << 63) - 1)
    register = integers.index(b, number)
    b.guard(b.emit(f"icmp ule i64 {b.emit(f'sub i64 {register}, {low}')}, {high - low}"), Cause.UNSUPPORTED)
    return Value(IntType(high.bit_length(), cls), (register,))


@cache
def _result_class(op: Operator, left: Any, right: Any) -> Any:
    try:
        return type(op(left(1), right(1)))
    except TypeError:
        return None


def _register(cls: type, name: str, *, is_reflected: bool) -> None:
    """For subclasses, such as IntEnum. Plain numbers take a shorter way."""
    op = getattr(operator, f"__{name}__")

    def emit(b: Builder, own: Value, other: Value) -> Value | None:
        if not issubclass(other.cls, (int, cls)):
            return const(NotImplemented)
        operands = [plain(b, own), plain(b, other)]
        if not all(is_number(b, operand) for operand in operands):
            return None
        return arithmetic(b, op, *(operands[::-1] if is_reflected else operands))

    if target := getattr(cls, f"__{'r' * is_reflected}{name}__", None):
        implements(target)(primitive(emit))


for _cls in (int, float):
    for _name in ARITHMETIC + COMPARISONS:
        _register(_cls, _name, is_reflected=False)
    for _name in ARITHMETIC:
        _register(_cls, _name, is_reflected=True)

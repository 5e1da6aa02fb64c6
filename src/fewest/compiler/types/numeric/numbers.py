"""Operators on Python's own real numbers, of mixed classes."""

import operator

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import implements, primitive
from fewest.compiler.core.values import Value, const, is_const, plain
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.types.numeric import floats, integers
from fewest.compiler.types.numeric.floats import real
from fewest.compiler.types.numeric.integers import Operator, boolean, integer

PLAIN = (int, bool, float)
ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor")
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


def is_number(b: Builder, value: Value) -> bool:
    """Whether it is one of Python's own, and fits registers."""
    return value.cls in PLAIN and (not is_const(value) or b.unit.is_known(b.unit.type_of(b, value.handle)))


def arithmetic(b: Builder, op: Operator, left: Value, right: Value) -> Value | None:
    """On two numbers. None to leave it to Python."""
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

"""Floats. They are never NaN: what would make one trips."""

import math
import operator
from collections.abc import Sequence
from typing import Any

from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.facts import Fact
from fewest.compiler.core.registry import describes, implements, primitive
from fewest.compiler.core.unions import select
from fewest.compiler.core.unit import Unit
from fewest.compiler.core.values import NONE, Type, Value, const, plain
from fewest.compiler.ir.function import float_literal
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.integers import IntType, Operator, boolean, integer, is_integer, within
from fewest.compiler.types.survey import Survey

EXACT_BITS = 53
PREDICATES = {
    operator.eq: "oeq",
    operator.ne: "one",
    operator.lt: "olt",
    operator.le: "ole",
    operator.gt: "ogt",
    operator.ge: "oge",
}
INSTRUCTIONS = {operator.add: "fadd", operator.sub: "fsub", operator.mul: "fmul", operator.truediv: "fdiv"}
C_FUNCTIONS = ("sqrt", "exp", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "fmod", "pow")
ARITIES = {"atan2": 2, "fmod": 2, "pow": 2, "hypot": 2, "copysign": 2, "fma": 3}


class FloatType(Type):
    leaves = ("double",)

    def __init__(self, cls: type = float) -> None:
        super().__init__(cls)
        self.cls = cls

    def literal(self, b: Builder, obj: Any) -> Value:
        return Value(self, (float_literal(obj),))

    def box(self, b: Builder, value: Value) -> str:
        boxed = objects.new(b, "PyFloat_FromDouble", f"double {value.reg}")
        return boxed if self.cls is float else objects.call(b, const(self.cls), [objects.wrap(boxed)])

    def unbox(self, b: Builder, pointer: str) -> Value:
        return _checked(b, objects.api(b, "double", "PyFloat_AsDouble", f"ptr {pointer}"), self)

    def is_canonical(self, b: Builder) -> bool:
        return not b.read(signs_of_zeros(b.unit))

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        """A small whole number takes few bits. -0.0 packs as 0.0, unless the functions could tell."""
        whole = b.external("i32", "llvm.fptosi.sat.i32.f64", f"double {value.reg}")
        both = b.emit(f"sitofp i32 {whole} to double"), value.reg
        if self.is_canonical(b):
            is_other = b.emit(f"fcmp one double {', '.join(both)}")
        else:
            is_other = b.emit(f"icmp ne i64 {', '.join(b.emit(f'bitcast double {each} to i64') for each in both)}")
        bits.put(tag := b.resize(is_other, 1, 64, signed=False))

        def as_whole() -> Value:
            bits.part(int).put(b.resize(whole, 32, 64), most_bits=40)
            return NONE

        def as_bits() -> Value:
            bits.part(float).put_wide(b.emit(f"bitcast double {value.reg} to i64"), 64, used_bits=64)
            return NONE

        select(b, tag, [as_whole, as_bits], NONE.type)

    def unpack(self, b: Builder, bits: Reader) -> Value:
        def as_whole() -> Value:
            return Value(self, (b.emit(f"sitofp i64 {bits.part(int).take()} to double"),))

        def as_bits() -> Value:
            return Value(self, (b.emit(f"bitcast i64 {bits.part(float).take_wide(64)} to double"),))

        return select(b, bits.take(), [as_whole, as_bits], self)

    def hash(self, b: Builder, value: Value) -> str:
        """A float beyond 2**63 would have to hash as a wide integer does."""
        size = intrinsic(b, "fabs", value.reg)
        is_small, is_infinite = (
            b.emit(f"fcmp {predicate} double {size}, {float_literal(bound)}")
            for predicate, bound in (("olt", 2.0**63), ("oeq", math.inf))
        )
        b.guard(b.any_of(is_small, is_infinite), Cause.UNSUPPORTED)
        whole = b.external("i64", "llvm.fptosi.sat.i64.f64", f"double {value.reg}")
        is_whole = b.emit(f"fcmp oeq double {b.emit(f'sitofp i64 {whole} to double')}, {value.reg}")
        return b.emit(f"select i1 {is_whole}, i64 {whole}, i64 {b.emit(f'bitcast double {value.reg} to i64')}")


FLOAT = FloatType()


def signs_of_zeros(unit: Unit) -> Fact:
    """Whether anything may tell -0.0 from 0.0. Arithmetic only passes the sign on to another zero."""
    return unit.point.fact(signs_of_zeros, False)


@describes(float)
def describe_floats(survey: Survey, numbers: Sequence[Any]) -> Type | None:
    cls = type(numbers[0])
    if any(map(math.isnan, numbers)):
        return objects.SHARED_OBJECT
    return FloatType(cls) if cls is float or cls.__module__ == "numpy" else None


def real(b: Builder, value: Value) -> str | None:
    """An integer or a float as a double, which must be exact. None for any other value."""
    if not is_integer(value):
        value = plain(b, value) if issubclass(value.cls, float) else value
        return value.reg if isinstance(value.type, FloatType) else None
    return b.emit(f"sitofp i64 {within(b, integer(b, value), EXACT_BITS, Cause.UNSUPPORTED).reg} to double")


def calculate(b: Builder, op: Operator, x: str, y: str) -> Value | None:
    if op in PREDICATES:
        return boolean(b.emit(f"fcmp {PREDICATES[op]} double {x}, {y}"))
    if op is operator.truediv:
        b.check(b.emit(f"fcmp one double {y}, 0.0"), ZeroDivisionError)
    if op in INSTRUCTIONS:
        return _checked(b, b.emit(f"{INSTRUCTIONS[op]} double {x}, {y}"))
    if op is operator.pow:
        return _c_function(b, "pow", x, y)
    if op in (operator.floordiv, operator.mod):
        return b.run(_divmod, Value(FLOAT, (x,)), Value(FLOAT, (y,)), const(op is operator.mod))
    return None


def intrinsic(b: Builder, name: str, *registers: str) -> str:
    return b.external("double", f"llvm.{name}.f64", *(f"double {register}" for register in registers))


def _checked(b: Builder, register: str, type_: Type = FLOAT) -> Value:
    b.guard(b.emit(f"fcmp ord double {register}, 0.0"), Cause.UNSUPPORTED)
    return Value(type_, (register,))


def _c_function(b: Builder, name: str, *registers: str) -> Value:
    """The very function that Python calls. Python raises, or has its own rule, wherever infinity is involved."""
    result = b.external("double", name, *(f"double {each}" for each in registers), attributes="nobuiltin")
    for register in (*registers, result):
        require_finite(b, register)
    return Value(FLOAT, (result,))


def require_finite(b: Builder, register: str) -> None:
    b.guard(b.emit(f"fcmp olt double {intrinsic(b, 'fabs', register)}, {float_literal(math.inf)}"), Cause.RAISES)


def _function_of_reals(name: str, *, is_intrinsic: bool = False, reads_signs: bool = False) -> Any:
    def emit(b: Builder, *args: Value) -> Value | None:
        registers = [register for arg in args if (register := real(b, arg))]
        if not len(registers) == len(args) == ARITIES.get(name, 1):
            return None
        if reads_signs:
            signs_of_zeros(b.unit).revise(True)
        return Value(FLOAT, (intrinsic(b, name, *registers),)) if is_intrinsic else _c_function(b, name, *registers)

    return primitive(emit)


def _rounding(name: str) -> Any:
    def emit(b: Builder, number: Value) -> Value:
        rounded = intrinsic(b, name, plain(b, number).reg)
        is_small = b.emit(f"fcmp olt double {intrinsic(b, 'fabs', rounded)}, {float_literal(2.0**62)}")
        b.guard(is_small, Cause.RAISES)
        return Value(IntType(62), (b.emit(f"fptosi double {rounded} to i64"),))

    return primitive(emit)


for _name in C_FUNCTIONS:
    implements(getattr(math, _name))(_function_of_reals(_name, reads_signs=_name == "atan2"))
implements(math.fabs, float.__abs__)(_function_of_reals("fabs", is_intrinsic=True))
implements(math.copysign)(_function_of_reals("copysign", is_intrinsic=True, reads_signs=True))
implements(float.__floor__)(_rounding("floor"))
implements(float.__ceil__)(_rounding("ceil"))
implements(float.__trunc__, float.__int__)(_rounding("trunc"))
implements(float.__round__)(_rounding("rint"))  # ties go to even, and unlike `roundeven` every C library has it
natural_log, c_hypot = _function_of_reals("log"), _function_of_reals("hypot")
_signed = _function_of_reals("copysign", is_intrinsic=True)
fused = _function_of_reals("fma", is_intrinsic=True)


@implements(float.__float__, float.__pos__, int.__float__)
@primitive
def as_float(b: Builder, number: Value) -> Value | None:
    return Value(FLOAT, (register,)) if (register := real(b, number)) else None


@implements(float.__neg__)
@primitive
def _negative(b: Builder, number: Value) -> Value:
    return Value(FLOAT, (b.emit(f"fneg double {plain(b, number).reg}"),))


@implements(float.__bool__)
def _is_nonzero(number: float) -> bool:
    return as_float(number) != 0


@implements(float.is_integer)
def _is_whole(number: float) -> bool:
    return math.floor(as_float(number)) == as_float(number)


def _divmod(left: float, right: float, wants_remainder: bool) -> float:
    if right == 0:
        raise ZeroDivisionError
    remainder = math.fmod(left, right)
    quotient = (left - remainder) / right
    if remainder == 0:
        remainder = _signed(0.0, right)
    elif (remainder < 0) != (right < 0):
        remainder += right
        quotient -= 1
    if wants_remainder:
        return remainder
    if quotient == 0:
        return _signed(0.0, left / right)
    whole = float(math.floor(quotient))
    return whole + 1 if quotient - whole > 0.5 else whole

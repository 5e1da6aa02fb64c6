"""Arithmetic that gives Python's result or trips."""

import operator
from collections.abc import Callable
from functools import cache
from math import inf
from typing import Any, TypeAlias

import numpy as np

from fewest.compiler.assembly import Cause, float_literal
from fewest.compiler.builder import Builder
from fewest.compiler.flow import branch
from fewest.compiler.kinds import is_float, is_integer
from fewest.compiler.prelude import numeric
from fewest.compiler.refusal import Unsupported
from fewest.compiler.storage import lift
from fewest.compiler.values import BOOL, Const, Float, Int, Value, cannot

Operator: TypeAlias = Callable[..., Any]
Number: TypeAlias = Int | Float
EXACT_IN_FLOAT = 1 << 53
CHECKED = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
BITWISE = {operator.and_: "and", operator.or_: "or", operator.xor: "xor"}
COMPARISONS = {
    operator.eq: ("eq", "oeq"),
    operator.ne: ("ne", "one"),
    operator.lt: ("slt", "olt"),
    operator.le: ("sle", "ole"),
    operator.gt: ("sgt", "ogt"),
    operator.ge: ("sge", "oge"),
}


def integer(b: Builder, value: Value) -> Int:
    number = lift(b, value)
    if not isinstance(number, Int) or np.bool_ in number.types:
        raise cannot("using as an integer a", value)
    return number


def calculate(b: Builder, op: Operator, left: Value, right: Value) -> Value:
    """An operator on two numbers."""
    match left, right:
        case Const(int(first)), Const(int(second)) if op in CHECKED or op in COMPARISONS:
            return Const(op(first, second))
    x, y = lift(b, left), lift(b, right)
    if not (isinstance(x, Number) and isinstance(y, Number)):
        raise cannot(f"`{op.__name__.strip('_')}` on", left, right)
    types = result_types(op, x.types, y.types)
    whole = isinstance(x, Int) and isinstance(y, Int)
    if op in COMPARISONS:
        if whole:
            return boolean(b, b.emit(f"icmp {COMPARISONS[op][0]} {b.int} {x.reg}, {y.reg}"), types)
        return boolean(b, b.emit(f"fcmp {COMPARISONS[op][1]} double {as_float(b, x)}, {as_float(b, y)}"), types)
    if whole and op is not operator.truediv:
        if not all(map(is_integer, types)):
            raise Unsupported("NumPy turns these integers into a float", "convert them with int()")
        for operand in (x, y):
            within_types(b, operand.reg, types)
        return within_types(b, _integer_result(b, op, Int(x.reg), Int(y.reg)), types)
    if not all(map(is_float, types)):
        raise Unsupported("NumPy rounds this result to fewer bits", "convert the operands with float()")
    return Float(_float_result(b, op, as_float(b, x), as_float(b, y)), types)


def negate(b: Builder, op: Operator, number: Number) -> Value:
    """`-`, `+`, `~` and `abs`."""
    types = result_types(op, number.types)
    if op is operator.pos:
        return type(number)(number.reg, types)
    if isinstance(number, Float):
        absolute = op is operator.abs
        return Float(intrinsic(b, "fabs", number.reg) if absolute else b.emit(f"fneg double {number.reg}"), types)
    if op is operator.invert:
        return within_types(b, b.emit(f"xor {b.int} {number.reg}, -1"), types)
    result = _integer_result(b, operator.sub, Int("0"), Int(number.reg))
    if op is operator.abs:
        result = b.call_external(b.int, f"llvm.smax.{b.int}", f"{b.int} {number.reg}", f"{b.int} {result}")
    return within_types(b, result, types)


@cache
def result_types(op: Operator, *operand_types: frozenset[Any]) -> frozenset[type]:
    """Ask Python and NumPy which classes the result may have."""
    combinations: list[tuple[Any, ...]] = [()]
    for types in operand_types:
        samples = [
            1 if issubclass(cls, int) and (cls is not bool or len(operand_types) == 1) else cls(1) for cls in types
        ]
        combinations = [(*chosen, sample) for chosen in combinations for sample in samples]
    try:
        with np.errstate(all="ignore"):
            return frozenset(type(op(*operands)) for operands in combinations)
    except TypeError as error:
        raise Unsupported(str(error)) from None


def within_types(b: Builder, register: str, types: frozenset[type]) -> Int:
    """Trip where NumPy would wrap round."""
    for cls in types:
        if issubclass(cls, np.generic):
            low, high = (0, 1) if cls is np.bool_ else (np.iinfo(cls).min, np.iinfo(cls).max)  # type: ignore[type-var]
            guard_between(b, register, low, min(high, (1 << b.int_bits - 1) - 1), Cause.UNCOMMON)
    return Int(register, types)


def guard_between(b: Builder, register: str, low: int, high: int, cause: Cause) -> None:
    b.guard(b.emit(f"icmp ule {b.int} {b.emit(f'sub {b.int} {register}, {low}')}, {high - low}"), cause)


def boolean(b: Builder, bit: str, types: frozenset[type] = BOOL) -> Int:
    return Int(b.emit(f"zext i1 {bit} to {b.int}"), types)


def as_float(b: Builder, number: Number) -> str:
    if isinstance(number, Float):
        return number.reg
    guard_between(b, number.reg, -EXACT_IN_FLOAT, EXACT_IN_FLOAT, Cause.INEXACT)
    return b.emit(f"sitofp i64 {b.word(number.reg)} to double")


def whole_part(b: Builder, register: str) -> Int:
    small = b.emit(f"fcmp olt double {intrinsic(b, 'fabs', register)}, {float_literal(2.0**62)}")
    b.guard(small, Cause.INEXACT)
    return Int(b.resize(b.emit(f"fptosi double {register} to i64"), 64, b.int_bits))


def intrinsic(b: Builder, name: str, *registers: str) -> str:
    return b.call_external("double", f"llvm.{name}.f64", *(f"double {register}" for register in registers))


def c_function(b: Builder, name: str, *registers: str) -> str:
    """The same C function that Python calls. Python raises, or has its own rule, wherever infinity is involved."""
    result = b.call_external("double", name, *(f"double {register}" for register in registers))
    for register in (*registers, result):
        b.guard(b.emit(f"fcmp olt double {intrinsic(b, 'fabs', register)}, {float_literal(inf)}"), Cause.RAISES)
    return result


def _float_result(b: Builder, op: Operator, x: str, y: str) -> str:
    if op is operator.pow:
        return c_function(b, "pow", x, y)
    if op in (operator.floordiv, operator.mod):
        both: Any = b.run(numeric.float_divmod, Float(x), Float(y))
        return both.items[op is operator.mod].reg
    if op is operator.truediv:
        b.guard(b.emit(f"fcmp one double {y}, 0.0"), Cause.RAISES)
    result = b.emit(f"f{CHECKED.get(op, 'div')} double {x}, {y}")
    b.guard(b.emit(f"fcmp ord double {result}, 0.0"), Cause.UNCOMMON)
    return result


def _integer_result(b: Builder, op: Operator, x: Int, y: Int) -> str:
    t = b.int
    if op in BITWISE:
        return b.emit(f"{BITWISE[op]} {t} {x.reg}, {y.reg}")
    if op in CHECKED:
        both = b.call_external(f"{{{t}, i1}}", f"llvm.s{CHECKED[op]}.with.overflow.{t}", f"{t} {x.reg}", f"{t} {y.reg}")
        b.guard(b.emit(f"xor i1 {b.emit(f'extractvalue {{{t}, i1}} {both}, 1')}, true"), Cause.OVERFLOW)
        return b.emit(f"extractvalue {{{t}, i1}} {both}, 0")
    if op in (operator.lshift, operator.rshift):
        return _shift(b, op, x.reg, y.reg)
    if op is operator.pow:
        return integer(b, b.run(numeric.power, x, Const(int(y.reg)) if y.reg.isdigit() else y)).reg
    return _divide(b, op, x.reg, y.reg)


def _shift(b: Builder, op: Operator, x: str, y: str) -> str:
    t = b.int
    b.guard(b.emit(f"icmp sge {t} {y}, 0"), Cause.RAISES)
    if op is operator.rshift:
        capped = b.call_external(t, f"llvm.smin.{t}", f"{t} {y}", f"{t} {b.int_bits - 1}")
        return b.emit(f"ashr {t} {x}, {capped}")
    b.guard(b.emit(f"icmp slt {t} {y}, {b.int_bits}"), Cause.OVERFLOW)
    result = b.emit(f"shl {t} {x}, {y}")
    b.guard(b.emit(f"icmp eq {t} {b.emit(f'ashr {t} {result}, {y}')}, {x}"), Cause.OVERFLOW)
    return result


def _divide(b: Builder, op: Operator, x: str, y: str) -> str:
    """The machine rounds towards zero and Python rounds down. They agree on small operands that are not negative."""
    t, instruction = b.int, "div" if op is operator.floordiv else "rem"
    if y.isdigit() and int(y).bit_count() == 1:
        shift, mask = int(y).bit_length() - 1, int(y) - 1
        return b.emit(f"ashr {t} {x}, {shift}" if op is operator.floordiv else f"and {t} {x}, {mask}")
    b.guard(b.emit(f"icmp ne {t} {y}, 0"), Cause.RAISES)

    def small() -> Value:
        return Int(b.resize(b.emit(f"u{instruction} i64 {b.word(x)}, {b.word(y)}"), 64, b.int_bits))

    def general() -> Value:
        b.guard(b.emit(f"icmp ne {t} {x}, {-(1 << b.int_bits - 1)}"), Cause.OVERFLOW)
        quotient = b.divide(x, y)
        remainder = b.emit(f"sub {t} {x}, {b.emit(f'mul {t} {quotient}, {y}')}")
        signs_differ = b.emit(f"icmp slt {t} {b.emit(f'xor {t} {remainder}, {y}')}, 0")
        rounded_up = b.emit(f"and i1 {signs_differ}, {b.emit(f'icmp ne {t} {remainder}, 0')}")
        result, correction = (quotient, "-1") if op is operator.floordiv else (remainder, y)
        return Int(b.emit(f"add {t} {result}, {b.emit(f'select i1 {rounded_up}, {t} {correction}, {t} 0')}"))

    is_small = b.emit(f"icmp ule {t} {b.emit(f'or {t} {x}, {y}')}, {(1 << 63) - 1}")
    return integer(b, branch(b, boolean(b, is_small), small, general)).reg

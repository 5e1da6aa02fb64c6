"""Integers and bools. Arithmetic gives Python's result or trips."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import dispatch
from fewest.compiler.core.registry import describes, implements, primitive
from fewest.compiler.core.values import Type, Value, const, is_const, plain
from fewest.compiler.ir.runtime import SMALL_BITS, Cause
from fewest.compiler.loading.support import from_bytes, lookup, to_bytes
from fewest.compiler.types import objects
from fewest.compiler.types.survey import Survey

Operator: TypeAlias = Callable[..., Any]
WIDTHS = (64, 192, 512)  # 128 would need division routines that not every platform has

MIXER = 0x9E3779B97F4A7C15 - (1 << 64)
PREDICATES = {
    operator.eq: "eq",
    operator.ne: "ne",
    operator.lt: "slt",
    operator.le: "sle",
    operator.gt: "sgt",
    operator.ge: "sge",
}
CHECKED = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
BITWISE = {operator.and_: "and", operator.or_: "or", operator.xor: "xor"}


class IntType(Type):
    """An integer from -2**bits to below 2**bits. Arithmetic that cannot leave its registers needs no check."""

    def __init__(self, bits: int = 63, cls: type = int) -> None:
        super().__init__(bits, cls)
        self.bits, self.cls = bits, cls
        self.width = next(width for width in WIDTHS if bits < width)
        self.leaves = (f"i{self.width}",)

    def general(self, b: Builder) -> Type:
        return IntType(self.width - 1, self.cls)

    def join(self, b: Builder, other: Any) -> Type:
        return self if self.bits >= other.bits else other

    def accepts(self, other: Type) -> bool:
        return (
            isinstance(other, IntType)
            and self.bits >= other.bits
            and self.leaves == other.leaves
            and self.cls is other.cls
        )

    def convert(self, b: Builder, value: Value) -> Value:
        return Value(self, (_narrowed(b, value, self.bits, Cause.FORM),))

    def covering(self, b: Builder, child: Any) -> Type:
        return self

    def literal(self, b: Builder, obj: Any) -> Value:
        return Value(self, (str(operator.index(obj)),))

    def box(self, b: Builder, value: Value) -> str:
        if self.width == 64:
            boxed = objects.new(b, "PyLong_FromLongLong", f"i64 {value.reg}")
        else:
            memory = b.slot(self.leaves[0], value.reg)
            data = objects.new(b, "PyBytes_FromStringAndSize", f"ptr {memory}", f"i64 {self.width // 8}")
            boxed = objects.call(b, const(from_bytes), [objects.wrap(data)])
        return boxed if self.cls is int else objects.call(b, const(self.cls), [objects.wrap(boxed)])

    def new_reference(self, b: Builder, value: Value) -> str | None:
        if self.width != 64 or self.cls is not int:
            return None
        boxed = objects.api(b, "ptr", "PyLong_FromLongLong", f"i64 {value.reg}")
        b.guard(b.emit(f"icmp ne ptr {boxed}, null"), Cause.RAISES)
        return boxed

    def unbox(self, b: Builder, pointer: str) -> Value:
        if self.width == 64:
            return self.convert(b, Value(INT, (objects.as_i64(b, pointer),)))
        data = objects.call(b, const(to_bytes), [objects.wrap(pointer), const(self.width // 8)])
        memory = objects.api(b, "ptr", "PyBytes_AsString", f"ptr {data}")
        return Value(self, (b.emit(f"load {self.leaves[0]}, ptr {memory}, align 1"),))

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        if self.is_one_field(b):
            bits.put(value.reg)
        else:
            bits.put_wide(value.reg, self.width)

    def unpack(self, b: Builder, bits: Reader) -> Value:
        if self.is_one_field(b):
            return Value(IntType(SMALL_BITS, self.cls), (bits.take(),))
        return Value(self, (bits.take_wide(self.width),))

    def hash(self, b: Builder, value: Value) -> str:
        """Its signed 64-bit digits, each scaled. All but the last are 0 for a small number in wide registers."""
        width, total = self.width + 64, b.resize(value.reg, self.width, 64)
        rest, digit = b.resize(value.reg, self.width, width), total
        for place in range(1, self.width // 64):
            rest = b.emit(f"ashr i{width} {b.emit(f'sub i{width} {rest}, {b.resize(digit, 64, width)}')}, 64")
            digit = b.resize(rest, width, 64)
            total = b.emit(f"add i64 {total}, {b.emit(f'mul i64 {digit}, {pow(MIXER, place, 1 << 63)}')}")
        return total

    def is_one_field(self, b: Builder) -> bool:
        return self.width == 64 and b.unit.policy.small_state_ints


class BoolType(Type):
    leaves = ("i1",)

    def __init__(self, cls: type = bool) -> None:
        super().__init__(cls)
        self.cls = cls

    def literal(self, b: Builder, obj: Any) -> Value:
        return Value(self, ("true" if obj else "false",))

    def box(self, b: Builder, value: Value) -> str:
        yes, no = (b.unit.pointer_to(b, self.cls(truth)) for truth in (True, False))
        return b.emit(f"select i1 {value.reg}, ptr {yes}, ptr {no}")

    def unbox(self, b: Builder, pointer: str) -> Value:
        return Value(self, (b.emit(f"icmp eq ptr {pointer}, {b.unit.pointer_to(b, self.cls(True))}"),))

    def is_one_field(self, b: Builder) -> bool:
        return True

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        bits.put(self.hash(b, value))

    def unpack(self, b: Builder, bits: Reader) -> Value:
        return Value(self, (b.resize(bits.take(), 64, 1),))

    def hash(self, b: Builder, value: Value) -> str:
        return b.resize(value.reg, 1, 64, signed=False)

    def identity(self, b: Builder, value: Value, other: Value) -> Value:
        return boolean(b.emit(f"icmp eq i1 {b.lift(value).reg}, {b.lift(other).reg}"))


INT, SMALL, BOOL = IntType(), IntType(SMALL_BITS), BoolType()


@describes(int)
def describe_integers(survey: Survey, numbers: Sequence[Any]) -> Type | None:
    cls = type(numbers[0])
    if cls is bool:
        return BOOL
    if issubclass(cls, int) and cls is not int:
        return None
    bits = max(int(max(numbers)).bit_length(), int(min(numbers)).bit_length())
    if bits >= WIDTHS[-1]:
        return objects.SHARED_OBJECT
    bits = max(bits, SMALL_BITS) if survey.of_table else bits
    return IntType(bits, cls).general(survey.b) if survey.of_states else IntType(bits, cls)


def boolean(bit: str) -> Value:
    return Value(BOOL, (bit,))


def small(register: str) -> Value:
    """A length or a position."""
    return Value(SMALL, (register,))


def negation(b: Builder, test: Value) -> Value:
    return const(not test.obj) if is_const(test) else boolean(b.negated(test.reg))


def is_integer(value: Value) -> bool:
    return issubclass(value.cls, int) or isinstance(value.type, IntType)


def integer(b: Builder, value: Value) -> Value:
    """`operator.index`, in registers."""
    if type(value.type) is IntType:
        return value if value.cls is int else Value(IntType(value.type.bits), value.regs)
    if value.type == BOOL:
        return Value(IntType(1), (BOOL.hash(b, value),))
    if is_const(value) and issubclass(value.cls, int):
        return _lifted(b, int.__index__(value.obj))
    return dispatch(b, value, lambda option: _other_integer(b, option))


def _lifted(b: Builder, number: int) -> Value:
    if number.bit_length() >= WIDTHS[-1]:
        b.trip(Cause.OVERFLOW)
    return Value(IntType(number.bit_length()), (str(int(number)),))


def _other_integer(b: Builder, value: Value) -> Value:
    if objects.is_object(value):
        return INT.unbox(b, objects.call(b, const(operator.index), [value]))
    if is_const(value) and issubclass(value.cls, int):
        return integer(b, value)
    if is_integer(value) or isinstance(b.lift(value).type, IntType):
        return integer(b, plain(b, value))
    if callable(own := lookup(value.cls, "__index__")):
        return integer(b, b.run(own, value))
    return b.throw(TypeError)


def index(b: Builder, value: Value) -> str:
    """An integer as 64 bits."""
    return _narrowed(b, integer(b, value), 63, Cause.LIMIT)


def bits_of(value: Value) -> int:
    return value.type.bits  # type: ignore[attr-defined]


def _narrowed(b: Builder, value: Value, bits: int, cause: Cause) -> str:
    source, width = value.type.leaves[0], IntType(bits_of(value)).width
    if bits_of(value) > bits:
        raised = b.emit(f"add {source} {value.reg}, {1 << bits}")
        b.guard(b.emit(f"icmp ult {source} {raised}, {2 << bits}") if bits < width - 1 else "true", cause)
    return b.resize(value.reg, width, IntType(bits).width)


def within(b: Builder, value: Value, bits: int, cause: Cause) -> Value:
    return Value(IntType(min(bits, bits_of(value))), (_narrowed(b, value, bits, cause),))


def calculate(b: Builder, op: Operator, x: Value, y: Value) -> Value | None:
    """An operator on two values of `integer`."""
    x_bits, y_bits = bits_of(x), bits_of(y)
    known = int(y.reg) if y.reg.isdigit() else None  # a right operand that is a constant, and not negative
    bits = most = max(x_bits, y_bits)
    if op in CHECKED:
        bits = x_bits + y_bits + 1 if op is operator.mul else most + 1
    elif op is operator.lshift:
        bits = x_bits + (WIDTHS[-1] if known is None else known)
    policy = b.unit.policy
    limit = IntType(max(most, policy.int_bits, policy.hash_bits if hash in b.frame.calls else 0)).width - 1
    result = IntType(min(bits, limit))
    width, t = result.width, result.leaves[0]
    left, right = (b.resize(each.reg, IntType(bits_of(each)).width, width) for each in (x, y))
    if op in PREDICATES:
        return boolean(b.emit(f"icmp {PREDICATES[op]} {t} {left}, {right}"))
    if op in BITWISE:
        register = b.emit(f"{BITWISE[op]} {t} {left}, {right}")
        if op is operator.and_ and known is not None:
            return _retyped(b, register, width, y_bits)
    elif op in CHECKED and bits <= limit:
        register = b.emit(f"{CHECKED[op]} nsw {t} {left}, {right}")
    elif op in CHECKED:
        both = b.external(f"{{{t}, i1}}", f"llvm.s{CHECKED[op]}.with.overflow.{t}", f"{t} {left}", f"{t} {right}")
        b.guard(b.negated(b.emit(f"extractvalue {{{t}, i1}} {both}, 1")), Cause.OVERFLOW)
        register = b.emit(f"extractvalue {{{t}, i1}} {both}, 0")
    elif op in (operator.lshift, operator.rshift):
        if known is None:
            b.check(b.emit(f"icmp sge {t} {right}, 0"), ValueError)
        register = _shift(b, op, width, left, right, is_checked=bits > limit)
    elif op in (operator.floordiv, operator.mod):
        register = _divide(b, op, width, left, right, known)
        bits = y_bits if op is operator.mod else x_bits + (not known)
        return _retyped(b, register, width, min(bits, width - 1))
    else:
        return None
    return Value(result, (register,))


def _retyped(b: Builder, register: str, width: int, bits: int) -> Value:
    return Value(result := IntType(bits), (b.resize(register, width, result.width),))


def _shift(b: Builder, op: Operator, width: int, x: str, y: str, *, is_checked: bool) -> str:
    t = f"i{width}"
    if op is operator.rshift:
        return b.emit(f"ashr {t} {x}, {b.external(t, f'llvm.smin.{t}', f'{t} {y}', f'{t} {width - 1}')}")
    if not is_checked:
        return b.emit(f"shl {t} {x}, {y}")
    if x == "1":
        b.guard(b.emit(f"icmp ult {t} {y}, {width - 1}"), Cause.OVERFLOW)
        return b.emit(f"shl {t} 1, {y}")
    b.guard(b.emit(f"icmp ult {t} {y}, {width}"), Cause.OVERFLOW)
    result = b.emit(f"shl {t} {x}, {y}")
    b.guard(b.emit(f"icmp eq {t} {b.emit(f'ashr {t} {result}, {y}')}, {x}"), Cause.OVERFLOW)
    return result


def _divide(b: Builder, op: Operator, width: int, x: str, y: str, known: int | None) -> str:
    """The machine rounds towards zero, and Python rounds down."""
    t, wants_quotient = f"i{width}", op is operator.floordiv
    if known and known.bit_count() == 1:
        return b.emit(f"ashr {t} {x}, {known.bit_length() - 1}" if wants_quotient else f"and {t} {x}, {known - 1}")
    if not known:
        b.check(b.emit(f"icmp ne {t} {y}, 0"), ZeroDivisionError)
        b.guard(b.emit(f"icmp ne {t} {x}, {-(1 << width - 1)}"), Cause.OVERFLOW)
    if width == 64:
        quotient = b.emit(f"sdiv i64 {x}, {y}")
    else:  # inlined, this might be narrowed to 128 bits
        b.declarations.add(f"define {t} @divide.{t}({t} %a, {t} %b) noinline {{\n%q = sdiv {t} %a, %b\nret {t} %q\n}}")
        quotient = b.emit(f"call {t} @divide.{t}({t} {x}, {t} {y})")
    remainder = b.emit(f"sub {t} {x}, {b.emit(f'mul {t} {quotient}, {y}')}")
    rounded_up = b.emit(f"icmp slt {t} {remainder if known else b.emit(f'xor {t} {remainder}, {y}')}, 0")
    if not known:
        rounded_up = b.all_of(rounded_up, b.emit(f"icmp ne {t} {remainder}, 0"))
    result, correction = (quotient, "-1") if wants_quotient else (remainder, y)
    return b.emit(f"add {t} {result}, {b.emit(f'select i1 {rounded_up}, {t} {correction}, {t} 0')}")


@implements(int.__neg__)
def _negative(number: int) -> int:
    return 0 - operator.index(number)


@implements(int.__invert__, bool.__invert__)
def _inverted(number: int) -> int:
    return operator.index(number) ^ -1


@implements(operator.index, int.__index__, int.__pos__, int.__int__, int.__floor__, int.__ceil__, int.__trunc__)
@primitive
def _as_index(b: Builder, number: Value) -> Value:
    return integer(b, number)


@implements(int.__bool__)
def _is_nonzero(number: int) -> bool:
    return operator.index(number) != 0


@implements(int.__abs__)
@primitive
def _absolute(b: Builder, number: Value) -> Value:
    x = integer(b, number)
    t, width = x.type.leaves[0], IntType(bits_of(x)).width
    result = b.external(t, f"llvm.abs.{t}", f"{t} {x.reg}", "i1 false")
    if bits_of(x) == width - 1:
        b.guard(b.emit(f"icmp sge {t} {result}, 0"), Cause.OVERFLOW)
    return Value(IntType(min(bits_of(x) + 1, width - 1)), (result,))


@implements(int.bit_count)
@primitive
def _bit_count(b: Builder, number: Value) -> Value:
    x = _absolute(b, number)
    t = x.type.leaves[0]
    return small(b.resize(b.external(t, f"llvm.ctpop.{t}", f"{t} {x.reg}"), x.type.width, 64))


@implements(int.bit_length)
@primitive
def _bit_length(b: Builder, number: Value) -> Value:
    x = _absolute(b, number)
    t = x.type.leaves[0]
    zeros = b.resize(b.external(t, f"llvm.ctlz.{t}", f"{t} {x.reg}", "i1 false"), x.type.width, 64)
    return small(b.emit(f"sub i64 {x.type.width}, {zeros}"))

"""Python's data model: what truth, operators, hashing and loops mean, by the special methods of the real class."""

import operator
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

from fewest.compiler.core import order
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import branch, dispatch, dispatch_all, loop
from fewest.compiler.core.registry import primitive, union_primitive
from fewest.compiler.core.unions import UnionType, holds
from fewest.compiler.core.values import (
    FALSE,
    NONE,
    NOT_IMPLEMENTED,
    TRUE,
    Consumer,
    Puller,
    Unsupported,
    Value,
    const,
    is_const,
    plain,
)
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading.support import MISSING, lookup
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.integers import (
    BOOL,
    INT,
    MIXER,
    BoolType,
    IntType,
    Operator,
    boolean,
    integer,
    negation,
)
from fewest.compiler.types.numeric.numbers import COMPARISONS, PLAIN, arithmetic, is_number
from fewest.compiler.types.objects import is_object

REFLECTED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
MOST_UNROLLED_WEIGHT = 100


class AnyIterator:
    """Stands for the class of an iterator, which is not kept."""

    __iter__, __next__ = iter, next


def special(b: Builder, value: Value, name: str, *args: Value) -> Value | None:
    """Call a special method, or give None if the class has none."""
    found = lookup(value.cls, name)
    return None if found is MISSING or found is None else b.run(found, value, *args)


def is_python_method(cls: type, name: str) -> bool:
    return isinstance(lookup(cls, name), FunctionType)


def truth(b: Builder, value: Value) -> Value:
    """A bool."""
    kind = type(value.type)
    if kind is BoolType:
        return value if value.type == BOOL else boolean(value.reg)
    if kind is IntType:
        return boolean(b.emit(f"icmp ne {value.type.leaves[0]} {value.reg}, 0"))
    if kind is UnionType:
        return dispatch(b, value, lambda option: truth(b, option))
    if is_const(value) and (value.cls in PLAIN or value.handle is None):
        return const(bool(value.obj))
    if is_object(value):
        answer = objects.api(b, "i32", "PyObject_IsTrue", f"ptr {value.reg}")
        b.guard(b.emit(f"icmp sge i32 {answer}, 0"), Cause.RAISES)
        return boolean(b.emit(f"icmp ne i32 {answer}, 0"))
    if verdict := special(b, value, "__bool__"):
        return dispatch(b, verdict, lambda option: _as_bool(b, option))
    return TRUE if lookup(value.cls, "__len__") is MISSING else truth(b, b.run(len, value))


def _as_bool(b: Builder, verdict: Value) -> Value:
    if is_object(verdict):
        return objects.unbox(b, verdict.reg, BOOL)
    return verdict if verdict.cls is bool else b.throw(TypeError)


def binary(b: Builder, op: Operator, left: Value, right: Value) -> Value:
    if type(left.type) is UnionType or type(right.type) is UnionType:
        return dispatch_all(b, [left, right], lambda operands: binary(b, op, *operands))
    if folded := b.unit.fold(b, op, [left, right]):
        return folded
    if is_number(b, left) and is_number(b, right):
        return arithmetic(b, op, left, right) or b.unit.call_out(b, op, [left, right])
    if is_object(left) or is_object(right):
        return b.unit.call_out(b, op, [left, right])
    name = op.__name__.strip("_")
    attempts = [(lookup(left.cls, f"__{name}__"), left, right)]
    if name in COMPARISONS or left.cls is not right.cls:
        mirror = f"__{REFLECTED.get(name, f'r{name}')}__"
        attempts.append((lookup(right.cls, mirror), right, left))
        is_subclass = left.cls is not right.cls and left.cls in right.cls.__mro__
        goes_first = is_subclass and (name in COMPARISONS or attempts[1][0] is not lookup(left.cls, mirror))
        if goes_first or (name in ("add", "mul") and _is_sequence_method(attempts[0][0])):
            attempts.reverse()
    return _first_that_applies(b, op, left, right, [each for each in attempts if each[0] is not MISSING])


def _is_sequence_method(found: Any) -> bool:
    """Python asks both operands for arithmetic before it joins or repeats a built-in sequence."""
    return hasattr(getattr(found, "__objclass__", None), "__len__")


def _first_that_applies(b: Builder, op: Operator, left: Value, right: Value, attempts: list[Any]) -> Value:
    if not attempts:
        if op not in (operator.eq, operator.ne):
            b.throw(TypeError)
        same = identical(b, left, right)
        return same if op is operator.eq else negation(b, same)
    result = b.run_natively(*attempts[0])
    if result is None:
        return b.unit.call_out(b, op, [left, right])

    def unless_declined(option: Value) -> Value:
        return _first_that_applies(b, op, left, right, attempts[1:]) if option == NOT_IMPLEMENTED else option

    return dispatch(b, result, unless_declined)


def in_place(b: Builder, op: Operator, left: Value, right: Value) -> Value:
    name = f"__i{op.__name__.strip('_')}__"

    def on(target: Value, other: Value) -> Value:
        if is_object(target):
            return b.unit.call_out(b, getattr(operator, name), [target, other])
        result = special(b, target, name, other) or NOT_IMPLEMENTED
        return dispatch(b, result, lambda each: binary(b, op, target, other) if each == NOT_IMPLEMENTED else each)

    return dispatch_all(b, [left, right], lambda operands: on(*operands))


def equal(b: Builder, left: Value, right: Value) -> Value:
    return truth(b, binary(b, operator.eq, left, right))


@union_primitive
def same(b: Builder, left: Value, right: Value) -> Value:
    """Equality as containers test it: an object equals itself, whatever its `__eq__` says."""

    def compare(operands: list[Value]) -> Value:
        one, other = operands
        has_own_equality = one.cls is other.cls and is_python_method(one.cls, "__eq__")
        if (has_own_equality or is_object(one) or is_object(other)) and (test := _surely_same(b, one, other)):
            return branch(b, test, lambda: TRUE, lambda: equal(b, one, other))
        return equal(b, one, other)

    return dispatch_all(b, [left, right], compare)


def _surely_same(b: Builder, one: Value, other: Value) -> Value | None:
    one, other = b.lift(one), b.lift(other)
    if type(one.type) is not type(other.type) or len(one.regs) != 1 or one.type.leaves != other.type.leaves:
        return None
    return boolean(b.emit(f"icmp eq {one.type.leaves[0]} {one.reg}, {other.reg}"))


def identical(b: Builder, left: Value, right: Value) -> Value:
    if type(left.type) is UnionType or type(right.type) is UnionType:
        return dispatch_all(b, [left, right], lambda operands: identical(b, *operands))
    if is_const(left) and is_const(right):
        return const(left.handle is right.handle)
    if is_object(left) or is_object(right):
        if not all(is_object(each) or is_const(each) for each in (left, right)):
            raise Unsupported("`is` on an object from a call to Python does not compile", "use ==")
        return boolean(b.emit(f"icmp eq ptr {objects.box(b, left)}, {objects.box(b, right)}"))
    if left.cls is not right.cls:
        return FALSE
    return (right if is_const(left) else left).type.identity(b, left, right)


def hash_of(b: Builder, value: Value) -> str:
    if type(value.type) is UnionType:
        return dispatch(b, value, lambda option: Value(INT, (hash_of(b, option),))).reg
    found = lookup(value.cls, "__hash__")
    if found is None:
        b.throw(TypeError)
    if value == NONE:
        return "7"
    if isinstance(found, FunctionType) and found.__module__ != "enum":
        return hash_of(b, integer(b, b.outline(hash_of, lambda b, value: b.unit.call_hash(b, found, value), value)))
    value = b.lift(value)
    return value.type.hash(b, value)


def require_pythons_hash(b: Builder) -> None:
    """Once a `__hash__` may meet a hash that Python made, such as a stored one, all must be Python's."""
    if hash in b.frame.calls:
        b.unit.point.fact(hash, False).revise(True)


def may_use_own_hash(b: Builder) -> bool:
    return hash in b.frame.calls and not b.read(b.unit.point.fact(hash, False))


@union_primitive
def hashed(b: Builder, value: Value) -> Value:
    return Value(INT, (hash_of(b, value),))


def mixed(b: Builder, so_far: str, part: str) -> str:
    """One step of the hash of a sequence."""
    rotated = b.external("i64", "llvm.fshl.i64", f"i64 {so_far}", f"i64 {so_far}", "i64 26")
    return b.emit(f"mul i64 {b.emit(f'xor i64 {rotated}, {part}')}, {MIXER}")


def scrambled(b: Builder, hashed: str) -> str:
    """A hash each of whose bits depends on all the others. No two give the same."""
    product = b.emit(f"mul i64 {b.emit(f'add i64 {hashed}, 1')}, {MIXER}")
    return b.emit(f"mul i64 {b.emit(f'xor i64 {product}, ' + b.emit(f'lshr i64 {product}, 32'))}, {MIXER}")


def iterable(b: Builder, value: Value) -> Value:
    """What a loop over the value really runs on. The value is no union."""
    if is_object(value):
        return value
    if is_python_method(value.cls, "__iter__") and not (is_const(value) and issubclass(value.cls, type)):
        made = b.run(lookup(value.cls, "__iter__"), value)
        return dispatch(b, made, lambda each: b.run(by_next, each) if is_python_method(each.cls, "__next__") else each)
    if lookup(value.cls, "__iter__") is MISSING:
        if is_python_method(value.cls, "__getitem__"):
            return b.run(_by_position, value)
        if lookup(value.cls, "__getitem__") is MISSING:
            b.throw(TypeError)
    return b.unit.items_of(b, value.handle) if is_const(value) else plain(b, value)


def by_next(source: Any) -> Iterator[Any]:
    while True:
        try:
            item = type(source).__next__(source)
        except StopIteration:
            return
        yield item


def _by_position(source: Any) -> Iterator[Any]:
    position = 0
    while True:
        try:
            item = source[position]
        except (IndexError, StopIteration):
            return
        yield item
        position += 1


def iterate(b: Builder, value: Value, consume: Consumer) -> None:
    """Emit a loop, in which `consume` emits the handling of an item."""

    def over(option: Value) -> None:
        source = iterable(b, option)
        if source.type != option.type:
            iterate(b, source, consume)
            return
        take = order.under(b, source.type.is_shuffled(b, source), consume)
        if not source.type.iterate(b, source, take):
            pull = source.type.puller(b, source)
            if pull is None:
                over(Value(objects.SHARED_OBJECT, (objects.box(b, source),)))
            else:
                loop(b, lambda done: take(pull(done)))

    dispatch(b, value, over)


def _settled(b: Builder, value: Value) -> Value | None:
    """As `iterable`, where that runs none of the user's code."""
    if type(value.type) is UnionType or (not is_object(value) and is_python_method(value.cls, "__iter__")):
        return iterable(b, value) if is_const(value) and issubclass(value.cls, type) else None
    return iterable(b, value)


def puller(b: Builder, value: Value) -> Puller | None:
    """None for a generator, which can only be run with its consumer inlined."""
    source = _settled(b, value)
    if not source:
        return None
    order.mind(b, source.type.is_shuffled(b, source))
    return source.type.puller(b, source)


def count(b: Builder, value: Value) -> Value | None:
    source = _settled(b, value)
    return source.type.count(b, source) if source else None


def counting_puller(b: Builder, size: Callable[[], str], item: Callable[[str], Value]) -> Puller:
    """For the positions below `size()`."""
    slot = b.slot("i64", "0")

    def pull(done: Any) -> Value:
        position = b.emit(f"load i64, ptr {slot}")
        done.jump_unless(b.emit(f"icmp slt i64 {position}, {size()}"))
        b.do(f"store i64 {b.emit(f'add nuw nsw i64 {position}, 1')}, ptr {slot}")
        return item(position)

    return pull


def pays_to_unroll(b: Builder, turns: int) -> bool:
    return turns <= 1 or turns * b.frame.weight <= MOST_UNROLLED_WEIGHT


def freeze(b: Builder, value: Value, *, lasts: bool = False) -> None:
    """Make any later change to a container within it trip. It `lasts` if it is to outlive this call."""

    def deeply(b: Builder, value: Value) -> Value:
        value.type.freeze(b, value, lambda part: freeze(b, part, lasts=lasts))
        if lasts:
            value.type.prepare_to_last(b, value)
        return NONE

    if holds(b, value.type, lambda part: part.is_mutable and (lasts or not issubclass(part.cls, frozenset))):
        b.outline((freeze, lasts), deeply, value, is_cold=lasts)


@union_primitive
def never_caught(b: Builder, function: Value, /, *args: Value, **keywords: Value) -> Value:
    """Makes a call whose exceptions trip, as a handler would see something half done."""
    with b.framed(handlers=()):
        return b.call(function, [*args], keywords)


@primitive
def python(b: Builder, function: Value, /, *args: Value, **keywords: Value) -> Value:
    """Leaves a call to Python, from code of the compiler's own."""
    return b.unit.call_out(b, function.obj, [*args], keywords)

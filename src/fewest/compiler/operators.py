"""Chooses the meaning of an operator from its operands."""

import inspect
import operator
from collections import defaultdict, deque
from collections.abc import Callable
from functools import reduce
from typing import Any

from fewest.compiler.assembly import Cause
from fewest.compiler.builder import Builder
from fewest.compiler.comparisons import contains, equal, identical, negation, ordered, unequal
from fewest.compiler.flow import dispatch, over_unions
from fewest.compiler.folding import fold
from fewest.compiler.mutables import changeable, put
from fewest.compiler.numbers import Number, calculate, integer, negate
from fewest.compiler.prelude import containers
from fewest.compiler.records import SETS, field_names, is_handwritten
from fewest.compiler.refusal import SideEffect
from fewest.compiler.sequences import (
    CHANGEABLE,
    ORDERED,
    base_of,
    checked_index,
    concatenated,
    element,
    repeated,
)
from fewest.compiler.storage import lift
from fewest.compiler.values import Array, Const, Fixed, Opaque, Range, Value, cannot, class_of

Operator = Callable[..., Any]
SAMPLES: dict[type, Any] = {cls: cls() for cls in (str, tuple, list, set, frozenset, type(None))}
SAMPLES |= {int: 1, bool: True, float: 1.0}
SET_OPERATORS: dict[Operator, Operator] = {
    operator.or_: containers.union,
    operator.and_: containers.intersection,
    operator.sub: containers.difference,
    operator.xor: containers.symmetric_difference,
}
IN_PLACE: dict[tuple[type | None, Operator], Operator] = {
    (list, operator.add): containers.extend,
    (deque, operator.add): containers.extend,
    (set, operator.or_): containers.update,
    (set, operator.sub): containers.difference_update,
}


def compare(b: Builder, op: Operator, left: Value, right: Value) -> Value:
    tests: dict[Operator, Callable[[], Value]] = {
        operator.eq: lambda: equal(b, left, right),
        operator.ne: lambda: unequal(b, left, right),
        operator.is_: lambda: identical(b, left, right),
        operator.is_not: lambda: negation(b, identical(b, left, right)),
        is_in: lambda: contains(b, right, left),
        is_not_in: lambda: negation(b, contains(b, right, left)),
    }
    return tests[op]() if op in tests else ordered(b, op, left, right)


def is_in(item: Any, container: Any) -> bool:
    return item in container


def is_not_in(item: Any, container: Any) -> bool:
    return item not in container


@over_unions
def binary(b: Builder, op: Operator, left: Value, right: Value) -> Value:
    if folded := fold(b, op, [left, right], {}, makes_new=True):
        return folded
    if method := _own_operator(b, op, left):
        return b.run(method, left, right)
    bases = base_of(left), base_of(right)
    if op is operator.add and bases[0] in (tuple, list, str) and bases[0] is bases[1]:
        return concatenated(b, bases[0], [left, right])
    if op is operator.mul and bases[0] in (tuple, list, str):
        return repeated(b, left, right)
    if op is operator.mul and bases[1] in (tuple, list, str) and not _own_operator(b, op, right):
        return repeated(b, right, left)
    if op in SET_OPERATORS and bases[0] in SETS and bases[1] in SETS:
        return b.run(SET_OPERATORS[op], left, right)
    if _is_type_error(op, left, right):
        b.trip(Cause.RAISES)
    return calculate(b, op, left, right)


def _is_type_error(op: Operator, *operands: Value) -> bool:
    """Such as `"disc " + 1`, which must raise even where it only makes a label."""
    classes = [cls for operand in operands for cls in getattr(operand, "types", [class_of(operand)])]
    if (
        {*classes} <= {int, bool, float}
        or not {*classes} <= SAMPLES.keys()
        or (op is operator.mod and classes[0] is str)
    ):
        return False
    try:
        op(*(SAMPLES[class_of(operand)] for operand in operands))
    except TypeError:
        return True
    return False


@over_unions
def in_place(b: Builder, op: Operator, left: Value, right: Value) -> Value | None:
    """`left op= right` where that changes `left` itself. The caller checks that it may."""
    base = base_of(left)
    if (base, op) not in IN_PLACE or (base is set and base_of(right) not in SETS):
        raise SideEffect(cannot("changing in place", left, right).what, "write `a = a + b` for `a += b`")
    b.run(IN_PLACE[base, op], left, right)
    return left


def changes_in_place(b: Builder, value: Value) -> bool:
    """Whether `+=` and its kin could change this value rather than make a new one."""
    if isinstance(value, Opaque):
        return not value.is_text
    lifted = lift(b, value)
    return (
        base_of(value) in CHANGEABLE
        or isinstance(lifted, Array)
        or (isinstance(lifted, Const) and lifted.obj is not None)
    )


@over_unions
def unary(b: Builder, op: Operator, operand: Value) -> Value:
    if folded := fold(b, op, [operand], {}, makes_new=True):
        return folded
    if method := _own_operator(b, op, operand):
        return b.run(method, operand)
    if not isinstance(operand, Number):
        raise cannot(f"`{op.__name__}` on", operand)
    return negate(b, op, operand)


def _own_operator(b: Builder, op: Operator, operand: Value) -> Operator | None:
    """A record's hand-written method, such as the `__add__` of a point."""
    cls, name = class_of(operand), f"__{op.__name__.strip('_')}__"
    if not field_names(cls):
        return None
    method = b.outside.read(cls, name, lambda: inspect.getattr_static(cls, name, None))
    return method if is_handwritten(method) else None


@over_unions
def subscript(b: Builder, container: Value, key: Value) -> Value:
    if class_of(container) is not defaultdict and (
        folded := fold(b, operator.getitem, [container, key], {}, makes_new=False)
    ):
        return folded
    if base_of(container) is dict:
        return b.run(containers.look_up, container, key)
    lifted = lift(b, container) if base_of(container) is None else container
    if isinstance(lifted, Array) and base_of(key) is tuple and isinstance(indices := lift(b, key), Fixed):
        return reduce(lambda row, index: subscript(b, row, integer(b, index)), indices.items, container)
    if base_of(container) not in ORDERED and not isinstance(lifted, (Range, Array)):
        raise cannot("indexing", container)
    if isinstance(lifted, Array) and bool in getattr(lift(b, key), "types", ()):
        raise cannot("using a bool as the index of an", lifted)
    return element(b, lifted, checked_index(b, lifted, key))


def assign_item(b: Builder, container: Value, key: Value, item: Value) -> None:
    def assign(target: Value) -> None:
        if base_of(target) is dict:
            b.run(containers.put, changeable(b, target, resize=True), key, item)
        elif base_of(target) in (set, tuple, str):
            raise cannot("assigning to an item of a", target)
        else:
            items = changeable(b, target)
            dispatch(b, key, lambda index: put(b, items, checked_index(b, items, index), item))

    dispatch(b, container, assign)

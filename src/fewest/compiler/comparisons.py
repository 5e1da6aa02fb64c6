"""Truth, equality, order, identity and membership."""

import operator
from collections.abc import Callable
from enum import Enum
from functools import reduce
from typing import Any

import numpy as np

from fewest.compiler.builder import Builder
from fewest.compiler.flow import nonzero, over_unions
from fewest.compiler.folding import fold
from fewest.compiler.kinds import family
from fewest.compiler.lookups import locate, raw
from fewest.compiler.numbers import Number, boolean, calculate
from fewest.compiler.prelude import containers, text
from fewest.compiler.records import SETS, field_names, is_atom, is_handwritten
from fewest.compiler.sequences import ORDERED, base_of, length
from fewest.compiler.storage import lift
from fewest.compiler.values import (
    BOOL,
    Callee,
    Const,
    Fixed,
    Float,
    Int,
    Mutable,
    Range,
    Span,
    Stream,
    Value,
    cannot,
    class_of,
)

FALSE: Value = Const(False)
TRUE: Value = Const(True)


@over_unions
def truth(b: Builder, value: Value) -> Value:
    """`bool(value)`."""
    if isinstance(value, Const) and b.outside.is_inert(value.obj):
        return fold(b, bool, [value], {}, makes_new=False) or TRUE
    if isinstance(value, Int):
        return value if value.types == BOOL else boolean(b, nonzero(b, value))
    if isinstance(value, Float):
        return boolean(b, b.emit(f"fcmp one double {value.reg}, 0.0"))
    if base_of(value) or isinstance(value, Range):
        return truth(b, length(b, value))
    if isinstance(value, (Fixed, Callee)):
        return TRUE
    raise cannot("testing the truth of", value)


def negation(b: Builder, value: Value) -> Value:
    test = truth(b, value)
    return Const(not test.obj) if isinstance(test, Const) else Int(b.emit(f"xor {b.int} {test.reg}, 1"), BOOL)  # type: ignore[attr-defined]


@over_unions
def equal(b: Builder, left: Value, right: Value) -> Value:
    if folded := fold(b, operator.eq, [left, right], {}, makes_new=False):
        return folded
    x, y = lift(b, left), lift(b, right)
    if isinstance(x, Number) and isinstance(y, Number):
        return calculate(b, operator.eq, x, y)
    groups = _equality_group(x), _equality_group(y)
    is_numpy = any(issubclass(cls, np.generic) for value in (x, y) for cls in getattr(value, "types", ()))
    if None in groups or groups == (dict, dict) or (is_numpy and {tuple, list} & {*groups}):
        raise cannot("comparing", left, right)
    if groups[0] != groups[1] or isinstance(x, Const):
        return Const(groups[0] == groups[1])
    if groups[0] is set:
        return b.run(containers.sets_in_order, Const(operator.eq), left, right)
    if isinstance(x, Fixed) and isinstance(y, Fixed):
        if len(x.items) != len(y.items):
            return FALSE
        tests = [truth(b, equal(b, *both)) for both in zip(x.items, y.items, strict=True)]
        return FALSE if FALSE in tests else reduce(lambda p, q: calculate(b, operator.and_, p, q), tests, TRUE)
    return b.run(containers.same_items, raw(b, left), raw(b, right))


def _equality_group(value: Value) -> Any:
    """Values can be equal only within a group. None if that is not known."""
    if isinstance(value, Number):
        return Int
    if isinstance(value, (Fixed, Span, Mutable)):
        return set if base_of(value) in SETS else base_of(value) or value.cls
    return family(value) if isinstance(value, Const) and is_atom(type(value.obj)) else None


def unequal(b: Builder, left: Value, right: Value) -> Value:
    same = equal(b, left, right)
    return calculate(b, operator.eq, same, FALSE) if isinstance(same, Int) else negation(b, same)


@over_unions
def ordered(b: Builder, op: Callable[..., Any], left: Value, right: Value) -> Value:
    """`<`, `<=`, `>` or `>=`."""
    if folded := fold(b, op, [left, right], {}, makes_new=False):
        return folded
    classes = class_of(left), class_of(right)
    methods = [getattr(cls, f"__{name}__") for cls in classes for name in ("lt", "le", "gt", "ge")]
    if any(map(is_handwritten, methods)):
        raise cannot("ordering", left, right)
    if base_of(left) in SETS and base_of(right) in SETS:
        return b.run(containers.sets_in_order, Const(op), left, right)
    if base_of(left) in ORDERED and base_of(left) is base_of(right):
        return b.run(containers.in_order, Const(op), raw(b, left), raw(b, right))
    if classes[0] is classes[1] and field_names(classes[0]) and classes[0].__dataclass_params__.order:  # type: ignore[attr-defined]
        return ordered(b, op, *(Fixed(tuple, lift(b, record).items) for record in (left, right)))  # type: ignore[attr-defined]
    return calculate(b, op, left, right)


@over_unions
def identical(b: Builder, left: Value, right: Value) -> Value:
    """`is`, where one side is None, a bool, an enum's member or another object that is only ever itself."""
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Const) and (isinstance(one.obj, (bool, Enum, type)) or is_atom(type(one.obj))):
            if isinstance(other, Const):
                return Const(one.obj is other.obj)
            if isinstance(other, Int) and type(one.obj) in other.types:
                if len(other.types) == 1:
                    return equal(b, one, other)
            elif isinstance(one.obj, str) and class_of(other) is str:
                break  # a string enum's member, which is not told from its value
            elif class_of(other) is not object or isinstance(other, (Stream, Callee)):
                return FALSE
    raise cannot("`is` between", left, right)


@over_unions
def contains(b: Builder, container: Value, item: Value) -> Value:
    if folded := fold(b, operator.contains, [container, item], {}, makes_new=False):
        return folded
    base = base_of(container)
    if class_of(container) is range and class_of(item) is int:
        return b.run(containers.in_range, container, item)
    if base in (dict, *SETS):
        position = locate(b, container, item)
    elif base is str:
        position = b.run(text.find, container, item)
    elif base or isinstance(container, Stream):
        position = b.run(containers.position, container, item)
    else:
        raise cannot("`in` on", container)
    return calculate(b, operator.ge, position, Const(0))

"""The built-ins that make numbers and containers, or ask what a value is."""

import collections
import dataclasses
import operator
from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from functools import partial

from fewest.compiler import lookups
from fewest.compiler.assembly import Cause
from fewest.compiler.attributes import attribute
from fewest.compiler.builder import Builder
from fewest.compiler.flow import over_unions, require
from fewest.compiler.folding import constant
from fewest.compiler.iteration import in_any_order, items_in_order
from fewest.compiler.numbers import Number, as_float, c_function, calculate, intrinsic, whole_part
from fewest.compiler.prelude import containers, numeric, text
from fewest.compiler.records import CONTAINERS, SETS, field_names
from fewest.compiler.refusal import SideEffect, TextNeeded, Unsupported
from fewest.compiler.sequences import base_of, element, plain_index, rebuild, snapshot
from fewest.compiler.storage import lift
from fewest.compiler.values import (
    Const,
    Fixed,
    Float,
    Int,
    Mutable,
    Opaque,
    Range,
    Stream,
    Value,
    cannot,
    class_of,
    pair,
)

EMPTY = pair()


def _number(b: Builder, value: Value) -> Number:
    number = lift(b, value)
    if not isinstance(number, Number):
        raise cannot("using as a number a", value)
    return number


@over_unions
def rounded(b: Builder, rounding: str, value: Value) -> Value:
    number = _number(b, value)
    return Int(number.reg) if isinstance(number, Int) else whole_part(b, intrinsic(b, rounding, number.reg))


@over_unions
def to_int(b: Builder, value: Value) -> Value:
    return b.run(text.to_int, value) if base_of(value) is str else rounded(b, "trunc", value)


@over_unions
def to_text(b: Builder, value: Value, digits: Callable[[int], str] = text.from_int) -> Value:
    if class_of(value) is str and digits is text.from_int:
        return value
    number = lift(b, value)
    if not isinstance(number, Int) or number.types != {int}:
        raise cannot("making a string of", value)
    if b.place.location in b.lines_needing_text or isinstance(value, Const):
        return b.run(digits, value)
    return Opaque(TextNeeded("").at(b.place.location), is_text=True)


@over_unions
def float_function(b: Builder, name: str, *values: Value) -> Value:
    registers = [as_float(b, _number(b, value)) for value in values]
    if name == "float":
        return Float(registers[0])
    if name == "sqrt":
        require(b, calculate(b, operator.ge, Float(registers[0]), Const(0.0)))
    is_instruction = name in ("sqrt", "fabs", "copysign", "fma")
    return Float(intrinsic(b, name, *registers) if is_instruction else c_function(b, name, *registers))


def logarithm(b: Builder, value: Value, *base: Value) -> Value:
    return b.run(numeric.log, value, *base) if base else float_function(b, "log", value)


@over_unions
def make_range(b: Builder, *bounds: Value) -> Value:
    start, stop, step, *_ = [plain_index(b, bound) for bound in (Const(0),) * (len(bounds) == 1) + bounds] + [Const(1)]
    require(b, calculate(b, operator.ne, step, Const(0)))
    return Range(start, stop, step)


def make_sequence(cls: type, b: Builder, source: Value = EMPTY) -> Value:
    return rebuild(b, items_in_order(b, source), cls)


@over_unions
def make_set(b: Builder, cls: type, source: Value = EMPTY) -> Value:
    if base_of(source) not in SETS:
        is_single = isinstance(source, Fixed) and source.cls is tuple and len(source.items) == 1
        if is_single and lookups.is_unhashable(source):
            b.trip(Cause.RAISES)
        source = source if is_single else in_any_order(b, source, partial(b.run, containers.distinct))[0]
    elif cls is frozenset and isinstance(source, Const):
        return Const(b.tables.derived(source.obj, frozenset, lambda: frozenset(source.obj)))
    return rebuild(b, snapshot(b, source), cls)


def make_dict(b: Builder, entries: Value) -> Value:
    """With distinct constant keys, such as names, the dict needs no searching and can stay in registers."""
    if isinstance(entries, Fixed) and all(isinstance(entry, Fixed) for entry in entries.items):
        keys = [element(b, entry, Const(0)) for entry in entries.items]
        if all(isinstance(key, Const) and type(key.obj) in (int, str) for key in keys) and len({*keys}) == len(keys):
            return rebuild(b, entries, dict)
    return b.run(containers.dict_of, entries)


def named_attribute(b: Builder, owner: Value, name: Value) -> Value:
    if not isinstance(name, Const):
        raise SideEffect("getattr compiles only with a constant name")
    return attribute(b, owner, name.obj)


def dataclass_fields(b: Builder, record: Value) -> Value:
    is_class = isinstance(record, Const) and isinstance(record.obj, type)
    return Const(dataclasses.fields(constant(record) if is_class else class_of(record)))


def _classes(value: Value) -> frozenset[type]:
    if class_of(value) is object and not isinstance(value, Const):
        raise cannot("the type of", value)
    return getattr(value, "types", frozenset({class_of(value)}))


@over_unions
def type_of(b: Builder, value: Value) -> Value:
    cls, *others = _classes(value)
    if others:
        raise Unsupported("the type of this number is known only at run time")
    return Const(cls)


@over_unions
def is_instance(b: Builder, value: Value, wanted: Value) -> Value:
    classes = constant(wanted)
    options = classes if isinstance(classes, tuple) else (classes,)
    if isinstance(value, Stream) and all(cls in CONTAINERS for cls in options):
        return Const(False)
    answers = {issubclass(cls, options) for cls in _classes(value)}
    may_be_member = class_of(value) is str and any(isinstance(cls, type) and issubclass(cls, Enum) for cls in options)
    if len(answers) > 1 or may_be_member:
        raise Unsupported("the type of this value is known only at run time")
    return Const(answers.pop())


@over_unions
def recast(b: Builder, items: Value, cls: Const) -> Value:
    keeps_identity = isinstance(items, Mutable) and cls.obj in (list, set, dict, collections.deque)
    if keeps_identity or (cls.obj in (set, dict) and not isinstance(items, Const)):
        return replace(items, cls=cls.obj)  # type: ignore[type-var]
    return rebuild(b, snapshot(b, items), cls.obj)


@over_unions
def fields_of(b: Builder, value: Value) -> Value:
    if base_of(value) is tuple:
        return value
    return pair(*lift(b, value).items) if field_names(class_of(value)) else EMPTY  # type: ignore[attr-defined]

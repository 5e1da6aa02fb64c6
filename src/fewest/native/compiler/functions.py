"""The allow-list of library functions, with the translation of each."""

import collections
import dataclasses
import functools
import itertools
import math
import operator
import sys
from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from functools import partial
from typing import Any

from fewest.native.compiler import lookups, mutables
from fewest.native.compiler.assembly import Cause
from fewest.native.compiler.attributes import attribute, bound, replaced
from fewest.native.compiler.builder import Builder
from fewest.native.compiler.comparisons import FALSE, contains, negation, truth
from fewest.native.compiler.flow import over_unions, require
from fewest.native.compiler.folding import constant
from fewest.native.compiler.iteration import in_any_order, items_in_order
from fewest.native.compiler.kinds import item_kind, kind_of, options_of
from fewest.native.compiler.numbers import Number, as_float, c_function, calculate, intrinsic, whole_part
from fewest.native.compiler.operators import binary, compare, subscript, unary
from fewest.native.compiler.prelude import containers, iterables, numeric, primitives, text
from fewest.native.compiler.records import CONTAINERS, SETS, field_names
from fewest.native.compiler.refusal import Restart, SideEffect, Unsupported
from fewest.native.compiler.sequences import ORDERED, base_of, element, length, plain_index, rebuild, snapshot
from fewest.native.compiler.storage import lift
from fewest.native.compiler.values import (
    NONE,
    Const,
    Fixed,
    Float,
    Int,
    Mutable,
    Range,
    Stream,
    Union,
    Value,
    cannot,
    class_of,
    pair,
)

Translation = Callable[..., Value | None]  # takes the builder, then the call's arguments
EMPTY = pair()


def _inlined(definition: Callable[..., Any]) -> Translation:
    return lambda b, /, *arguments, **keywords: b.run(definition, *arguments, **keywords)


def _applied(apply: Callable[..., Value], op: object) -> Translation:
    return lambda b, *operands: apply(b, op, *operands)


def _number(b: Builder, value: Value) -> Number:
    number = lift(b, value)
    if not isinstance(number, Number):
        raise cannot("using as a number a", value)
    return number


@over_unions
def _rounded(b: Builder, rounding: str, value: Value) -> Value:
    number = _number(b, value)
    return Int(number.reg) if isinstance(number, Int) else whole_part(b, intrinsic(b, rounding, number.reg))


@over_unions
def _int(b: Builder, value: Value) -> Value:
    return b.run(text.to_int, value) if base_of(value) is str else _rounded(b, "trunc", value)


@over_unions
def to_text(b: Builder, value: Value) -> Value:
    if class_of(value) is str:
        return value
    if isinstance(value, Int) and value.types == {int}:
        return b.run(text.from_int, value)
    raise cannot("making a string of", value)


@over_unions
def _float_function(b: Builder, name: str, *values: Value) -> Value:
    registers = [as_float(b, _number(b, value)) for value in values]
    if name == "float":
        return Float(registers[0])
    if name == "sqrt":
        require(b, calculate(b, operator.ge, Float(registers[0]), Const(0.0)))
    is_instruction = name in ("sqrt", "fabs", "copysign", "fma")
    return Float(intrinsic(b, name, *registers) if is_instruction else c_function(b, name, *registers))


def _log(b: Builder, value: Value, *base: Value) -> Value:
    return b.run(numeric.log, value, *base) if base else _float_function(b, "log", value)


@over_unions
def _range(b: Builder, *bounds: Value) -> Value:
    start, stop, step, *_ = [plain_index(b, bound) for bound in (Const(0),) * (len(bounds) == 1) + bounds] + [Const(1)]
    require(b, calculate(b, operator.ne, step, Const(0)))
    return Range(start, stop, step)


def _sequence(cls: type, b: Builder, source: Value = EMPTY) -> Value:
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


def _getattr(b: Builder, owner: Value, name: Value) -> Value:
    if not isinstance(name, Const):
        raise SideEffect("getattr compiles only with a constant name")
    return attribute(b, owner, name.obj)


def _dataclass_fields(b: Builder, record: Value) -> Value:
    is_class = isinstance(record, Const) and isinstance(record.obj, type)
    return Const(dataclasses.fields(constant(record) if is_class else class_of(record)))


def _reduction(
    b: Builder, in_order: Callable[..., Any], of_set: Callable[..., Any], source: Value, *more: Value
) -> Value:
    result, is_set = in_any_order(
        b, source, lambda items: b.run(of_set if b.place.unordered else in_order, items, *more)
    )
    if is_set and not b.place.unordered:
        b.place.unordered = True
        raise Restart
    return result


def _sum(b: Builder, source: Value, start: Value = Const(0)) -> Value:  # noqa: B008
    definition = numeric.compensated_sum if sys.version_info >= (3, 12) else iterables.sum_
    total = _reduction(b, definition, iterables.sum_, source, start)
    if b.place.unordered and any(class_of(option) is not int for option in options_of(total)):
        raise Unsupported("this sum depends on the order of a set, which only Python knows", "sum over sorted(...)")
    return total


def _ranked(b: Builder, definition: Callable[..., Any], *arguments: Value, **options: Value) -> Value:
    """Without a key, items that tie are equal, so their order does not matter."""
    *first, source = arguments
    rank = partial(b.run, definition, *first, **options)
    return in_any_order(b, source, rank)[0] if options.get("key", NONE) == NONE else rank(source)


def _extreme(is_better: Callable[..., Any], b: Builder, *values: Value, **options: Value) -> Value:
    return _ranked(b, iterables.extreme, Const(is_better), values[0] if len(values) == 1 else pair(*values), **options)


def _zip(b: Builder, *sources: Value, strict: Value = FALSE) -> Value:
    """The first iterator drives the loop. Any other is read at once, so it must not depend on when that is."""
    lazy = next((number for number, source in enumerate(sources) if isinstance(source, Stream)), 0)
    before = b.effects.mark()
    others = [*sources[:lazy], *sources[lazy + 1 :]]
    others = [source if _is_sequence(source) else items_in_order(b, source) for source in others]
    if any(isinstance(source, Stream) for source in sources[lazy + 1 :]) and (
        before.any_read() or before.any_changed()
    ):
        raise SideEffect("zip can read only one of these iterators lazily", "make tuples of the others")
    return b.run(iterables.zip_, pair(*others[:lazy]), sources[lazy], pair(*others[lazy:]), strict)


def _rankable(b: Builder, value: Value) -> Value:
    """Sets are only partly ordered, so the outcome of sorting them depends on the sort."""
    kinds = [kind_of(value)]
    for kind in kinds:
        if base_of(kind) in SETS:
            raise Unsupported("sorting sets does not compile", "sort by a key, such as len")
        kinds += kind.options if isinstance(kind, Union) else [item_kind(kind)] if base_of(kind) else []
    return value


def _only_for(accepts: Callable[[Value], bool], definition: Callable[..., Any]) -> Translation:
    @over_unions
    def translation(b: Builder, source: Value, *more: Value) -> Value:
        if not accepts(source):
            raise cannot(f"{definition.__name__.strip('_')}() on", source)
        return b.run(definition, source, *more)

    return translation


def _classes(value: Value) -> frozenset[type]:
    if class_of(value) is object and not isinstance(value, Const):
        raise cannot("the type of", value)
    return getattr(value, "types", frozenset({class_of(value)}))


@over_unions
def _type(b: Builder, value: Value) -> Value:
    cls, *others = _classes(value)
    if others:
        raise Unsupported("the type of this number is known only at run time")
    return Const(cls)


@over_unions
def _isinstance(b: Builder, value: Value, wanted: Value) -> Value:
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
def _recast(b: Builder, items: Value, cls: Const) -> Value:
    keeps_identity = isinstance(items, Mutable) and cls.obj in (list, set, dict, collections.deque)
    if keeps_identity or (cls.obj in (set, dict) and not isinstance(items, Const)):
        return replace(items, cls=cls.obj)  # type: ignore[type-var]
    return rebuild(b, snapshot(b, items), cls.obj)


@over_unions
def _fields(b: Builder, value: Value) -> Value:
    if base_of(value) is tuple:
        return value
    return pair(*lift(b, value).items) if field_names(class_of(value)) else EMPTY  # type: ignore[attr-defined]


def _is_sequence(value: Value) -> bool:
    return base_of(value) in ORDERED or class_of(value) is range


ARITHMETIC = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and_", "or_", "xor"]
C_FUNCTIONS = [
    "sqrt",
    "fabs",
    "copysign",
    "fmod",
    "pow",
    "exp",
    "log2",
    "log10",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "atan2",
]
ITERTOOLS = [
    "chain",
    "count",
    "repeat",
    "takewhile",
    "accumulate",
    "pairwise",
    "starmap",
    "product",
    "permutations",
    "combinations",
]

# These change nothing, so Python may compute them from constants, and an unneeded one may be left out.
PURE: dict[Any, Translation] = {
    len: length,
    bool: truth,
    int: _int,
    str: to_text,
    float: _applied(_float_function, "float"),
    range: _range,
    tuple: partial(_sequence, tuple),
    list: partial(_sequence, list),
    collections.deque: partial(_sequence, collections.deque),
    set: _applied(make_set, set),
    frozenset: _applied(make_set, frozenset),
    dict: _inlined(containers.dict_of),
    abs: _applied(unary, operator.abs),
    round: _applied(_rounded, "roundeven"),
    divmod: _inlined(numeric.divmod_),
    pow: _inlined(numeric.pow_),
    ord: _inlined(text.ord_),
    chr: _inlined(text.chr_),
    sum: _sum,
    any: lambda b, source: _reduction(b, iterables.any_, iterables.any_of_set, source),
    all: lambda b, source: _reduction(b, iterables.all_, iterables.all_of_set, source),
    min: partial(_extreme, operator.lt),
    max: partial(_extreme, operator.gt),
    sorted: lambda b, source, **options: _ranked(b, iterables.sorted_, source, **options),
    reversed: _only_for(_is_sequence, iterables.reversed_),
    enumerate: _inlined(iterables.enumerate_),
    zip: _zip,
    map: _inlined(iterables.map_),
    filter: _inlined(iterables.filter_),
    iter: _inlined(iterables.iter_),
    type: _type,
    isinstance: _isinstance,
    math.log: _log,
    math.factorial: _inlined(numeric.perm),
    math.prod: _inlined(iterables.prod),
    functools.reduce: _inlined(iterables.reduce),
    itertools.chain.from_iterable: _inlined(iterables.flatten),
    itertools.combinations_with_replacement: _inlined(iterables.combinations_with_replacement),
    operator.not_: negation,
    operator.getitem: subscript,
    operator.contains: contains,
    **{getattr(itertools, name): _inlined(getattr(iterables, name)) for name in ITERTOOLS},
    **{getattr(math, name): _applied(_float_function, name) for name in C_FUNCTIONS},
    **{getattr(math, name): _applied(_rounded, name) for name in ("floor", "ceil", "trunc")},
    **{
        getattr(math, name): _inlined(getattr(numeric, name))
        for name in ["gcd", "lcm", "isqrt", "comb", "perm", "hypot", "dist", "isinf", "isfinite"]
    },
    **{op: _applied(binary, op) for op in (getattr(operator, name) for name in ARITHMETIC)},
    **{op: _applied(unary, op) for op in (operator.neg, operator.pos, operator.invert, operator.abs)},
    **{
        op: _applied(compare, op)
        for op in (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
    },
}
RETURN_AN_OLD_OBJECT = {min, max, sum, operator.getitem, math.prod}
LABEL_MAKERS = {repr, ascii, format, bin, oct, hex}  # left out, unless their arguments are constants

OTHERS: dict[Any, Translation] = {
    next: _only_for(lambda source: isinstance(source, Stream), iterables.next_),
    functools.partial: bound,
    getattr: _getattr,
    dataclasses.fields: _dataclass_fields,
    dataclasses.replace: replaced,
    primitives.raw: lookups.raw,
    primitives.recast: _recast,
    primitives.push: mutables.push,
    primitives.shrink: mutables.shrink,
    primitives.locate: lookups.locate,
    primitives.value_at: lookups.value_at,
    primitives.fields: _fields,
    primitives.rankable: _rankable,
    primitives.fused: _applied(_float_function, "fma"),
}

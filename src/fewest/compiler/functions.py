"""The allow-list of library functions, with the translation of each."""

import collections
import dataclasses
import functools
import itertools
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from fewest.compiler import lookups, mutables
from fewest.compiler.attributes import bound, replaced
from fewest.compiler.builder import Builder
from fewest.compiler.comparisons import contains, negation, truth
from fewest.compiler.conversions import (
    dataclass_fields,
    fields_of,
    float_function,
    is_instance,
    logarithm,
    make_range,
    make_sequence,
    make_set,
    named_attribute,
    recast,
    rounded,
    to_int,
    to_text,
    type_of,
)
from fewest.compiler.flow import over_unions
from fewest.compiler.operators import binary, compare, subscript, unary
from fewest.compiler.prelude import containers, iterables, numeric, primitives, text
from fewest.compiler.reductions import extreme, is_sequence, rankable, ranked, reduction, total_of, zipped
from fewest.compiler.sequences import length
from fewest.compiler.values import (
    Stream,
    Value,
    cannot,
)

Translation = Callable[..., Value | None]  # takes the builder, then the call's arguments


def _inlined(definition: Callable[..., Any]) -> Translation:
    return lambda b, /, *arguments, **keywords: b.run(definition, *arguments, **keywords)


def _applied(apply: Callable[..., Value], op: object) -> Translation:
    return lambda b, *operands: apply(b, op, *operands)


def _only_for(accepts: Callable[[Value], bool], definition: Callable[..., Any]) -> Translation:
    @over_unions
    def translation(b: Builder, source: Value, *more: Value) -> Value:
        if not accepts(source):
            raise cannot(f"{definition.__name__.strip('_')}() on", source)
        return b.run(definition, source, *more)

    return translation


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
    "cycle",
    "islice",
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
    int: to_int,
    str: lambda b, value: to_text(b, value),
    bin: lambda b, value: to_text(b, value, text.binary),
    float: _applied(float_function, "float"),
    range: make_range,
    tuple: partial(make_sequence, tuple),
    list: partial(make_sequence, list),
    collections.deque: partial(make_sequence, collections.deque),
    set: _applied(make_set, set),
    frozenset: _applied(make_set, frozenset),
    dict: _inlined(containers.dict_of),
    abs: _applied(unary, operator.abs),
    round: _applied(rounded, "roundeven"),
    divmod: _inlined(numeric.divmod_),
    pow: _inlined(numeric.pow_),
    ord: _inlined(text.ord_),
    chr: _inlined(text.chr_),
    sum: total_of,
    any: lambda b, source: reduction(b, iterables.any_, iterables.any_of_set, source),
    all: lambda b, source: reduction(b, iterables.all_, iterables.all_of_set, source),
    min: partial(extreme, operator.lt),
    max: partial(extreme, operator.gt),
    sorted: lambda b, source, **options: ranked(b, iterables.sorted_, source, **options),
    reversed: _only_for(is_sequence, iterables.reversed_),
    enumerate: _inlined(iterables.enumerate_),
    zip: zipped,
    map: _inlined(iterables.map_),
    filter: _inlined(iterables.filter_),
    iter: _inlined(iterables.iter_),
    type: type_of,
    isinstance: is_instance,
    math.log: logarithm,
    math.factorial: _inlined(numeric.perm),
    math.prod: _inlined(iterables.prod),
    functools.reduce: _inlined(iterables.reduce),
    itertools.chain.from_iterable: _inlined(iterables.flatten),
    itertools.combinations_with_replacement: _inlined(iterables.combinations_with_replacement),
    operator.not_: negation,
    operator.getitem: subscript,
    operator.contains: contains,
    **{getattr(itertools, name): _inlined(getattr(iterables, name)) for name in ITERTOOLS},
    **{getattr(math, name): _applied(float_function, name) for name in C_FUNCTIONS},
    **{getattr(math, name): _applied(rounded, name) for name in ("floor", "ceil", "trunc")},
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
LABEL_MAKERS = {repr, ascii, format, oct, hex}  # left out, unless their arguments are constants

OTHERS: dict[Any, Translation] = {
    next: _only_for(lambda source: isinstance(source, Stream), iterables.next_),
    functools.partial: bound,
    getattr: named_attribute,
    dataclasses.fields: dataclass_fields,
    dataclasses.replace: replaced,
    primitives.raw: lookups.raw,
    primitives.recast: recast,
    primitives.push: mutables.push,
    primitives.shrink: mutables.shrink,
    primitives.locate: lookups.locate,
    primitives.value_at: lookups.value_at,
    primitives.fields: fields_of,
    primitives.rankable: rankable,
    primitives.fused: _applied(float_function, "fma"),
}

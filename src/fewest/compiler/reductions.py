"""The built-ins that consume iterables, where order or laziness needs care."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from fewest.compiler.builder import Builder
from fewest.compiler.comparisons import FALSE
from fewest.compiler.iteration import in_any_order, items_in_order
from fewest.compiler.kinds import item_kind, kind_of, options_of
from fewest.compiler.prelude import iterables, numeric
from fewest.compiler.records import SETS
from fewest.compiler.refusal import Restart, SideEffect, Unsupported
from fewest.compiler.sequences import ORDERED, base_of
from fewest.compiler.values import (
    NONE,
    Const,
    Stream,
    Union,
    Value,
    class_of,
    pair,
)


def reduction(
    b: Builder, in_order: Callable[..., Any], of_set: Callable[..., Any], source: Value, *more: Value
) -> Value:
    result, is_set = in_any_order(
        b, source, lambda items: b.run(of_set if b.place.unordered else in_order, items, *more)
    )
    if is_set and not b.place.unordered:
        b.place.unordered = True
        raise Restart
    return result


def total_of(b: Builder, source: Value, start: Value = Const(0)) -> Value:  # noqa: B008
    definition = numeric.compensated_sum if sys.version_info >= (3, 12) else iterables.sum_
    total = reduction(b, definition, iterables.sum_, source, start)
    if b.place.unordered and any(class_of(option) is not int for option in options_of(total)):
        raise Unsupported("this sum depends on the order of a set, which only Python knows", "sum over sorted(...)")
    return total


def ranked(b: Builder, definition: Callable[..., Any], *arguments: Value, **options: Value) -> Value:
    """Without a key, items that tie are equal, so their order does not matter."""
    *first, source = arguments
    rank = partial(b.run, definition, *first, **options)
    return in_any_order(b, source, rank)[0] if options.get("key", NONE) == NONE else rank(source)


def extreme(is_better: Callable[..., Any], b: Builder, *values: Value, **options: Value) -> Value:
    return ranked(b, iterables.extreme, Const(is_better), values[0] if len(values) == 1 else pair(*values), **options)


def zipped(b: Builder, *sources: Value, strict: Value = FALSE) -> Value:
    """The first iterator drives the loop. Any other is read at once, so it must not depend on when that is."""
    lazy = next((number for number, source in enumerate(sources) if isinstance(source, Stream)), 0)
    before = b.effects.mark()
    others = [*sources[:lazy], *sources[lazy + 1 :]]
    others = [source if is_sequence(source) else items_in_order(b, source) for source in others]
    if any(isinstance(source, Stream) for source in sources[lazy + 1 :]) and (
        before.any_read() or before.any_changed()
    ):
        raise SideEffect("zip can read only one of these iterators lazily", "make tuples of the others")
    return b.run(iterables.zip_, pair(*others[:lazy]), sources[lazy], pair(*others[lazy:]), strict)


def rankable(b: Builder, value: Value) -> Value:
    """Sets are only partly ordered, so the outcome of sorting them depends on the sort."""
    kinds = [kind_of(value)]
    for kind in kinds:
        if base_of(kind) in SETS:
            raise Unsupported("sorting sets does not compile", "sort by a key, such as len")
        kinds += kind.options if isinstance(kind, Union) else [item_kind(kind)] if base_of(kind) else []
    return value


def is_sequence(value: Value) -> bool:
    return base_of(value) in ORDERED or class_of(value) is range

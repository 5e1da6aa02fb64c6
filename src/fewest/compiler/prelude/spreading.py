"""Calls with `*items` or `**mapping` whose size is known only at run time."""

import itertools
import math
import operator
from collections.abc import Callable, Iterator
from functools import partial, reduce
from types import FunctionType
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import cases
from fewest.compiler.core.registry import inlined, primitive
from fewest.compiler.core.values import NEVER, Keywords, Unsupported, Value, const, is_const
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.prelude.combinatorics import flattened, product_of
from fewest.compiler.prelude.numeric import length_of
from fewest.compiler.prelude.sequences import still_there
from fewest.compiler.types.choices import ChoiceType
from fewest.compiler.types.functions import PartialType
from fewest.compiler.types.hashed.dicts import DictType
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.tuples import items_of

MOST_SPREAD = 6
MOST_NAMES = 16


def call(b: Builder, callee: Value, args: Value, keywords: Keywords) -> Value:
    """`args` is a span."""
    function, first = callee, []
    if isinstance(callee.type, PartialType) and not callee.type.names:
        function, *first = items_of(callee)
    if is_const(function) and callable(getattr(function.obj, "__hash__", None)) and function.obj in FROM_ROWS:
        return b.run(FROM_ROWS[function.obj], *first, args, **keywords)

    def with_size(size: int) -> Value:
        return b.call(callee, [spans.item_at(b, args, str(position)) for position in range(size)], keywords)

    size, known = spans.length(b, args), _arity(function)
    sizes = (
        [int(size)]
        if size.isdigit()
        else range(MOST_SPREAD + 1)
        if known is None
        else [known - len(first) - len(keywords)]
    )
    paths: dict[int, Callable[[], Value]] = {-1: lambda: b.trip(Cause.UNSUPPORTED)}
    return cases(b, size, paths | {each: partial(with_size, each) for each in sizes if each >= 0})


def _arity(function: Value) -> int | None:
    """How many arguments it takes, if that is one number."""
    target = function.obj if is_const(function) else None
    if isinstance(target, type) and hasattr(target, "_fields") and not target._field_defaults:  # type: ignore[attr-defined]
        return len(target._fields)
    if isinstance(target, FunctionType) and not target.__defaults__ and not target.__code__.co_flags & 4:
        return target.__code__.co_argcount
    return None


def with_mapping(b: Builder, mapping: Value, go_on: Callable[[list[tuple[str, Value]]], Value]) -> Value:
    """For a dict whose keys are among a few names. The call is translated for the likely sets of them."""
    keys: Any = mapping.type.key_type(b) if isinstance(mapping.type, DictType) and mapping.cls is dict else None
    if keys is not NEVER and not (isinstance(keys, ChoiceType) and keys.cls is str and len(keys.domain) <= MOST_NAMES):
        raise Unsupported("`**` on this dict does not compile", "pass the values by name")
    names = [*keys.members.values()] if isinstance(keys, ChoiceType) else []
    sizes = range(len(names) + 1) if len(names) <= 3 else (0, 1, len(names))
    present = const(0)
    for bit, name in enumerate(names):
        is_there = b.run(operator.contains, mapping, const(name))
        present = b.run(operator.or_, present, b.run(operator.lshift, is_there, const(bit)))

    def with_names(chosen: tuple[str, ...]) -> Value:
        return go_on([(name, b.run(operator.getitem, mapping, const(name))) for name in chosen])

    paths: dict[int, Callable[[], Value]] = {-1: lambda: b.trip(Cause.UNSUPPORTED)}
    for chosen in itertools.chain.from_iterable(itertools.combinations(names, size) for size in sizes):
        paths[sum(1 << names.index(name) for name in chosen)] = partial(with_names, chosen)
    return cases(b, b.lift(present).reg, paths)


def _transposed(rows: Any, strict: bool = False) -> Iterator[Any]:
    unsupported_unless(all(isinstance(row, (tuple, str, list)) for row in rows))
    width = min((len(row) for row in rows), default=0)
    unsupported_unless(not strict or all(len(row) == width for row in rows))
    for column in range(width):
        yield tuple(still_there(row, column) for row in rows)
    unsupported_unless(min((len(row) for row in rows), default=0) == width)


@inlined
def _product(pools: Any) -> Any:
    return product_of(tuple(tuple(pool) for pool in pools))


@inlined
def _least(items: Any, **keywords: Any) -> Any:
    unsupported_unless(len(items) > 1)
    return min(items, **keywords)


@inlined
def _greatest(items: Any, **keywords: Any) -> Any:
    unsupported_unless(len(items) > 1)
    return max(items, **keywords)


@inlined
def _union(first: Any, others: Any = None) -> Any:
    return first[0].union(flattened(first[1:])) if others is None else first.union(flattened(others))


@inlined
def _difference(first: Any, others: Any = None) -> Any:
    return first[0].difference(flattened(first[1:])) if others is None else first.difference(flattened(others))


@inlined
def _intersection(first: Any, others: Any = None) -> Any:
    result = (first[0] if others is None else first).union()
    for other in first[1:] if others is None else others:
        result = result.intersection(other)
    return result


def _folded(function: Any, start: int) -> Any:
    return primitive(lambda b, numbers: b.run(reduce, const(function), numbers, const(start)))


FROM_ROWS: dict[Any, Any] = {
    zip: _transposed,
    itertools.product: _product,
    itertools.chain: flattened,
    min: _least,
    max: _greatest,
    math.hypot: length_of,
    math.gcd: _folded(math.gcd, 0),
    math.lcm: _folded(math.lcm, 1),
    **dict.fromkeys((set.union, frozenset.union), _union),
    **dict.fromkeys((set.difference, frozenset.difference), _difference),
    **dict.fromkeys((set.intersection, frozenset.intersection), _intersection),
}

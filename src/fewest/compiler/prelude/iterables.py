"""The built-ins that loop: `sum`, `min`, `sorted`, `map` and their kin."""

import functools
import math
import operator
import sys
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import branch
from fewest.compiler.core.registry import implements, inlined, outlined, union_primitive
from fewest.compiler.core.unions import holds
from fewest.compiler.core.values import NONE, Type, Value, const, is_const
from fewest.compiler.loading.support import MISSING, lookup
from fewest.compiler.prelude.numeric import adds_exactly, compensated_sum, is_rational
from fewest.compiler.types.numeric.integers import IntType, bits_of, integer
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.objects import Unknown
from fewest.compiler.types.protocols import binary, is_python_method, same, truth
from fewest.compiler.types.sequences.lists import list_of
from fewest.compiler.types.sequences.shuffled import (
    any_order,
    collect,
    gathered,
    is_shuffled,
    loose,
    mind_order_if,
    shuffled_if,
    with_order,
)
from fewest.compiler.types.sequences.spans import at, blank, item_type, put
from fewest.compiler.types.sequences.tuples import tuple_of

RUN = 12  # items that are sorted by insertion, before runs are merged
COMMUTING = (operator.and_, operator.xor, math.gcd, math.lcm, set.union, frozenset.union)
MOST_COMPARED_IN_PAIRS = 1024


@inlined
def _sum(items: Any, start: Any = 0) -> Any:
    if isinstance(start, (str, bytes)):
        raise TypeError
    total = start
    for item, is_out_of_turn in with_order(items):
        if is_out_of_turn:
            mind_order_if(not adds_exactly(total, item))
        total = total + item
    return total


implements(sum)(compensated_sum if sys.version_info >= (3, 12) else _sum)


@implements(math.prod)
@inlined
def _product(items: Any, *, start: Any = 1) -> Any:
    for item, is_out_of_turn in with_order(items):
        mind_order_if(is_out_of_turn and not (is_rational(start) and is_rational(item)))
        start = start * item
    return start


@implements(any)
@inlined
def _any(items: Any) -> bool:
    for item in any_order(items):  # noqa: SIM110
        if item:
            return True
    return False


@implements(all)
@inlined
def _all(items: Any) -> bool:
    for item in any_order(items):  # noqa: SIM110
        if not item:
            return False
    return True


def _extreme(beats: Any, instruction: str) -> Any:
    def emit(b: Builder, *args: Value, key: Value = NONE, default: Value = const(MISSING)) -> Value | None:  # noqa: B008
        if len(args) == 1:
            return b.run(_best if key == NONE else _best_by, const(beats), args[0], key, default)
        if not args or default != const(MISSING):
            return None
        if key != NONE:
            return b.run(_best_by, const(beats), tuple_of(args), key, default)
        best = args[0]
        for other in args[1:]:
            best = _better(b, beats, instruction, best, other)
        return best

    return union_primitive(emit)


def _better(b: Builder, beats: Any, instruction: str, best: Value, other: Value) -> Value:
    if all(isinstance(b.lift(each).type, IntType) and each.cls is int for each in (best, other)):
        x, y = integer(b, best), integer(b, other)
        if x.type.leaves == y.type.leaves == ("i64",) and not (is_const(best) and is_const(other)):
            register = b.external("i64", f"llvm.{instruction}.i64", f"i64 {x.reg}", f"i64 {y.reg}")
            return Value(IntType(max(bits_of(x), bits_of(y))), (register,))
    return branch(b, truth(b, binary(b, beats, other, best)), lambda: other, lambda: best)


implements(min)(_extreme(operator.lt, "smin"))
implements(max)(_extreme(operator.gt, "smax"))


@inlined
def _best(beats: Any, items: Any, key: None, default: Any) -> Any:
    best = MISSING
    for item, is_out_of_turn in with_order(items):
        if best is MISSING or beats(item, best):
            best = item
        elif _may_tie(item):
            mind_order_if(is_out_of_turn and not beats(best, item) and not same(item, best))
    return _or_else(best, default)


@inlined
def _best_by(beats: Any, items: Any, key: Any, default: Any) -> Any:
    """Python takes the first of equals."""
    best, is_tied = MISSING, False
    for item, is_out_of_turn in with_order(items):
        rank = key(item)
        if best is MISSING or beats(rank, best[0]):
            best, is_tied = (rank, item), False
        elif is_out_of_turn and not beats(best[0], rank) and not same(item, best[1]):
            is_tied = True
    mind_order_if(is_tied)
    return _or_else(MISSING, default) if best is MISSING else best[1]


@union_primitive
def _may_tie(b: Builder, item: Value) -> Value:
    """With an item that differs from it."""
    return const(holds(b, item.type, _may_be_partly_ordered))


@inlined
def _or_else(found: Any, default: Any) -> Any:
    if found is not MISSING:
        return found
    if default is MISSING:
        raise ValueError
    return default


@implements(functools.reduce)
@inlined
def _reduce(function: Any, items: Any, so_far: Any = MISSING) -> Any:
    for item in any_order(items) if _commutes(function) else items:
        so_far = item if so_far is MISSING else function(so_far, item)
    if so_far is MISSING:
        raise TypeError
    return so_far


@union_primitive
def _commutes(b: Builder, function: Value) -> Value:
    return const(is_const(function) and any(function.handle is each for each in COMMUTING))


@implements(map)
@inlined
def _map(function: Any, first: Any, *others: Any) -> Any:
    if others:
        return (function(*row) for row in zip(first, *others))  # noqa: B905
    return (function(item) for item in first)


@implements(filter)
@inlined
def _filter(test: Any, items: Any) -> Any:
    return (item for item in items if (item if test is None else test(item)))


@implements(sorted)
@inlined
def _sorted(source: Any, /, *, key: Any = None, reverse: bool = False) -> Any:
    items = gathered(source)
    if key is None:
        ordered = _in_order(loose(items), False, reverse)
        is_tied = _may_tie(ordered) and is_shuffled(items) and _has_ties(ordered, False, reverse)
    else:
        ranked = _in_order(collect((key(item), item) for item in loose(items)), True, reverse)
        ordered = collect(entry[1] for entry in ranked)
        is_tied = is_shuffled(items) and _has_ties(ranked, True, reverse)
    return list_of(list, shuffled_if(is_tied, ordered))


def _has_ties(ordered: Any, is_ranked: bool, reverse: bool) -> bool:
    pairs = ((at(ordered, position - 1), at(ordered, position)) for position in range(1, len(ordered)))
    return any(not _precedes(one, other, is_ranked, reverse) and not same(one, other) for one, other in pairs)


@inlined
def _precedes(one: Any, other: Any, is_ranked: bool, reverse: bool) -> bool:
    if is_ranked:
        one, other = one[0], other[0]
    return bool(other < one if reverse else one < other)


@union_primitive
def _in_order(b: Builder, items: Value, is_ranked: Value, reverse: Value) -> Value:
    item, ordered = item_type(items), b.run(_stably_sorted, items, is_ranked, reverse)
    compared = item.parts(b)[:1] if is_ranked.obj else [item]
    if any(holds(b, each, _may_be_partly_ordered) for each in compared):
        b.run(_require_weak_order, ordered, is_ranked, reverse)
    return ordered


def _may_be_partly_ordered(part: Type) -> bool:
    if part.absorbs:
        return False
    methods = [lookup(part.cls, name) for name in ("__lt__", "__gt__") if is_python_method(part.cls, name)]
    is_by_hand = any(each.__code__.co_filename != "<string>" and each.__module__ != "fractions" for each in methods)
    return is_by_hand or issubclass(part.cls, (set, frozenset, Unknown))


@outlined
def _require_weak_order(items: Any, is_ranked: bool, reverse: bool) -> None:
    """Unless the items fall into runs of ties, their order hangs on the very comparisons that Python makes."""
    unsupported_unless(len(items) <= MOST_COMPARED_IN_PAIRS)
    this_run = 0
    for position in range(1, len(items)):
        item = at(items, position)
        if _precedes(at(items, position - 1), item, is_ranked, reverse):
            this_run = position
        for earlier in range(position):
            unsupported_unless(_precedes(at(items, earlier), item, is_ranked, reverse) == (earlier < this_run))
            unsupported_unless(not _precedes(item, at(items, earlier), is_ranked, reverse))


@outlined
def _stably_sorted(items: Any, is_ranked: bool, reverse: bool) -> Any:
    """A merge sort, which may reuse the span that it is given."""
    size = len(items)
    for position in range(1, size):
        item, first = at(items, position), position - position % RUN
        while position > first and _precedes(item, at(items, position - 1), is_ranked, reverse):
            put(items, position, at(items, position - 1))
            position -= 1
        put(items, position, item)
    return items if size <= RUN else _merged_runs(items, is_ranked, reverse)


@outlined
def _merged_runs(items: Any, is_ranked: bool, reverse: bool) -> Any:
    size, width = len(items), RUN
    merged = blank(items, len(items))
    while width < size:
        left = middle = right = end = 0
        for position in range(size):
            if position == end:
                left, middle, end = position, min(position + width, size), min(position + 2 * width, size)
                right = middle
            takes_right = left == middle or (
                right < end and _precedes(at(items, right), at(items, left), is_ranked, reverse)
            )
            put(merged, position, at(items, right if takes_right else left))
            left, right = left + (not takes_right), right + takes_right
        items, merged, width = merged, items, 2 * width
    return items

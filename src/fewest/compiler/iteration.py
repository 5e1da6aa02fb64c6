"""Loops over iterables, and gathers what a loop produces."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import replace
from inspect import isfunction

from fewest.compiler.assembly import Cause
from fewest.compiler.builder import Builder
from fewest.compiler.flow import Junction, branch, dispatch, loop, over_unions, require
from fewest.compiler.mutables import current, fresh, push
from fewest.compiler.numbers import calculate
from fewest.compiler.place import OUTSIDE
from fewest.compiler.records import SETS
from fewest.compiler.refusal import Restart, SideEffect, Unsupported
from fewest.compiler.sequences import base_of, element, in_registers, length, snapshot
from fewest.compiler.storage import in_memory
from fewest.compiler.values import (
    MOST_FIXED_ITEMS,
    NONE,
    Callee,
    Const,
    Consumer,
    Fixed,
    Mutable,
    Span,
    Stream,
    Union,
    Value,
    pair,
)

SET_ORDER = "this depends on the order of a set, which only Python knows", "loop over sorted(...)"


def iterate(b: Builder, source: Value, consume: Consumer, any_order: bool = False) -> None:
    """Emit a loop over `source`. `any_order` says that the outcome does not depend on the order of the items."""
    if isinstance(source, Union):
        dispatch(b, source, lambda option: iterate(b, option, consume, any_order))
    elif isinstance(source, Stream):
        if source.used or b.loops != source.loops[: len(b.loops)]:
            raise SideEffect("an iterator is read more than once", "make a list or tuple of it")
        source.used = True
        source.run(consume, any_order)
    else:
        _iterate_by_index(b, _ordered(b, source, any_order), consume)


def _ordered(b: Builder, source: Value, any_order: bool) -> Value:
    if isinstance(source, Const) and isinstance(source.obj, type) and hasattr(source.obj, "__members__"):
        return Const(b.tables.derived(source.obj, "members", lambda: tuple(source.obj)))
    is_constant = isinstance(source, Const) or (isinstance(source, (Fixed, Span)) and source.sites <= {OUTSIDE})
    if base_of(source) in SETS and not is_constant:
        if not any_order:
            raise Unsupported(*SET_ORDER)
        b.sets_iterated += 1
    return source


def _iterate_by_index(b: Builder, source: Value, consume: Consumer) -> None:
    size = length(b, source)
    if isinstance(size, Const) and (size.obj <= min(b.copies_left, MOST_FIXED_ITEMS) or _must_unroll(source)):
        copies_left, b.copies_left = b.copies_left, max(1, b.copies_left // max(1, size.obj))
        try:
            for index in range(size.obj):
                consume(element(b, source, Const(index)))
        finally:
            b.copies_left = copies_left
        return
    counter, done = b.temporary(f"<index at depth {len(b.loops)}>", Const(0)), Junction(b)

    def turn() -> None:
        index, size_now = b.variables[counter], length(b, source) if isinstance(source, Mutable) else size
        if isinstance(source, Mutable) and source.cls is not list:
            require(b, calculate(b, operator.eq, size_now, size))
        branch(b, calculate(b, operator.ge, index, size_now), done.jump)
        b.variables[counter] = calculate(b, operator.add, index, Const(1))
        consume(element(b, source, index))

    loop(b, turn)
    done.close()
    del b.variables[counter]


def _must_unroll(source: Value) -> bool:
    """Functions and iterators exist only in the translation, so they cannot be read from memory."""
    return isinstance(source, Fixed) and any(isinstance(item, (Stream, Callee)) for item in source.items)


def in_any_order(b: Builder, source: Value, reduce: Callable[[Stream], Value]) -> tuple[Value, bool]:
    """Apply a reduction that does not mind the order of its items. Also says whether they came from a set."""
    sets_outside, b.sets_iterated, before = b.sets_iterated, 0, b.effects.mark()
    try:
        result = reduce(Stream(lambda consume, _: iterate(b, source, consume, any_order=True), b.loops))
        if b.sets_iterated and before.any_changed():
            raise SideEffect(*SET_ORDER)
        return result, b.sets_iterated > 0
    finally:
        b.sets_iterated = sets_outside


def leave_out(b: Builder, arguments: Iterable[Value], error: Unsupported) -> None:
    """A call that only makes a label is not made, which must not skip any effect of its arguments."""
    for argument in arguments:
        before = b.effects.mark()
        if isinstance(argument, Stream):
            in_any_order(b, argument, lambda items: iterate(b, items, lambda item: None) or NONE)  # type: ignore[func-returns-value]
        is_function = isinstance(argument, Callee) or (isinstance(argument, Const) and isfunction(argument.obj))
        if is_function or before.any_changed():
            raise SideEffect(error.what, error.advice).at(error.location)


def gather(b: Builder, produce: Callable[[Consumer], None]) -> Fixed | Span:
    """The items that `produce` passes to its consumer: in registers if their number is fixed, else in memory."""
    site = b.place.at(gather)
    if site.irregular:
        site.mutated = site.resized = True
        gathered = fresh(b, pair(), list, site)
        produce(lambda item: push(b, gathered, item))
        assert isinstance(gathered, Mutable)
        return current(b, gathered)
    items: list[Value] = []
    counter, loops = b.temporary("<gathered>", Const(0)), b.loops

    def check_regular() -> None:
        if b.variables.get(counter) != Const(len(items)) or b.loops != loops:
            site.irregular = True
            raise Restart

    def keep(item: Value) -> None:
        check_regular()
        items.append(item)
        b.variables[counter] = Const(len(items))

    produce(keep)
    check_regular()
    del b.variables[counter]
    return pair(*items) if len(items) <= MOST_FIXED_ITEMS else in_memory(b, pair(*items))


@over_unions
def items_in_order(b: Builder, source: Value) -> Fixed | Span:
    """What `tuple(source)` holds."""
    if base_of(source) in (tuple, list):
        return replace(snapshot(b, source), cls=tuple, sites=frozenset())
    return replace(gather(b, lambda consume: iterate(b, source, consume)), cls=tuple)


@over_unions
def unpacked(b: Builder, source: Value, count: int | None = None) -> Fixed:
    """Exactly `count` items; without `count`, however many there are, which must be known."""
    copies_left, b.copies_left = b.copies_left, b.copies_left if count else max(b.copies_left, MOST_FIXED_ITEMS)
    try:
        items = items_in_order(b, source)
    finally:
        b.copies_left = copies_left
    if count is not None:
        require(b, calculate(b, operator.eq, length(b, items), Const(count)), Cause.RAISES)
        return pair(*(element(b, items, Const(index)) for index in range(count)))
    if fixed := in_registers(b, items):
        return fixed
    raise Unsupported("`*` gives a varying number of arguments", "pass one iterable, or use a loop")

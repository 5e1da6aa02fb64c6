"""Lists and bytearrays."""

import operator
from collections.abc import Sequence
from itertools import chain
from typing import Any

from fewest.compiler.core import order
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.cells import Cell
from fewest.compiler.core.registry import describes, implements, inlined, method, primitive, union_primitive
from fewest.compiler.core.values import NONE, Type, Value, const, is_const
from fewest.compiler.loading.support import MISSING
from fewest.compiler.types.containers import (
    ContainerType,
    container,
    header,
    overwrite,
    push,
    shuffle_if,
    splice,
    writable,
)
from fewest.compiler.types.numeric.integers import INT, index, small
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.protocols import never_caught
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.shuffled import (
    collect,
    gathered,
    is_shuffled,
    loose,
    mind_order_if,
    shuffled_if,
    with_order,
)
from fewest.compiler.types.sequences.spans import at, copied, span
from fewest.compiler.types.survey import Survey

LISTS = (list, bytearray)


class ListType(ContainerType):
    def __init__(self, cls: type, cell: Cell) -> None:
        super().__init__(cls, cell)
        self.base = bytearray if issubclass(cls, bytearray) else list


@describes(*LISTS)
def _describe(survey: Survey, lists: Sequence[Any]) -> Type:
    cls = type(lists[0])
    return ListType(cls, Cell(INT if issubclass(cls, bytearray) else survey.of([*chain.from_iterable(lists)])))


@primitive
def list_of(b: Builder, cls: Value, items: Value) -> Value:
    """A list or bytearray that takes over a span that was just made."""
    return ListType(cls.obj, Cell.here(b)).holding(b, items)


@implements(list.__new__, bytearray.__new__)
@union_primitive
def _new(b: Builder, cls: Value, /, *args: Value, **keywords: Value) -> Value:
    return ListType(cls.obj, Cell.here(b)).new(b)


@primitive
def take_over(b: Builder, target: Value, items: Value) -> Value:
    """Replace all items by a span that was just made."""
    target, held = container(b, target)
    held.take_over(b, target, items)
    return NONE


@implements(list.__init__)
def _fill(self: Any, source: Any = ()) -> None:
    writable(self)
    header(self).size = 0
    take_over(self, gathered(source))


@implements(bytearray.__init__)
@inlined
def _fill_with_bytes(self: Any, source: Any = ()) -> None:
    writable(self)
    take_over(self, copied(bytes(source)))


@inlined
def _admitted(self: Any, item: Any) -> Any:
    if not isinstance(self, bytearray):
        return item
    if not 0 <= operator.index(item) < 256:
        raise ValueError
    return operator.index(item)


@inlined
def _all_admitted(self: Any, source: Any) -> Any:
    if not isinstance(self, bytearray):
        return gathered(source)
    unsupported_unless(not isinstance(source, int))
    return copied(bytes(source))


@primitive
def checked_position(b: Builder, items: Value, position: Value) -> Value:
    """Counted from the start, or else an `IndexError`."""
    order.mind(b, items.type.is_shuffled(b, items))
    return wrapped_position(b, spans.length(b, spans.sequence(b, items)), position)


def wrapped_position(b: Builder, size: str, position: Value) -> Value:
    if is_const(position) and type(position.obj) is int and size.isdigit():
        if not -int(size) <= position.obj < int(size):
            b.throw(IndexError)
        return small(str(position.obj % int(size)))
    number = index(b, position)
    if number.lstrip("-").isdigit():
        return _checked(b, size, number if number.isdigit() else b.emit(f"add i64 {number}, {size}"))
    # Most positions count from the start, and those take one test.
    start = b.block
    after, b.block = b.fork(b.emit(f"icmp ult i64 {number}, {size}"))
    start.end += ", !prof !0"
    wrapped = _checked(b, size, b.emit(f"add i64 {number}, {size}"))
    sources = [f"[{number}, {start.name}]", f"[{wrapped.reg}, {b.block.name}]"]
    b.jump(after)
    b.block = after
    return small(b.phi("i64", sources))


def _checked(b: Builder, size: str, number: str) -> Value:
    b.check(b.emit(f"icmp ult i64 {number}, {size}"), IndexError)
    return small(number)


@method("append", *LISTS)
@inlined
def _append(self: Any, item: Any) -> None:
    writable(self)
    push(self, _admitted(self, item))


@method("extend", *LISTS)
@inlined
def _extend(self: Any, source: Any) -> None:
    writable(self)
    if is_row(source):
        splice(
            self, header(self).size, header(self).size, span(loose(source)) if isinstance(self, list) else bytes(source)
        )
        shuffle_if(is_shuffled(source), self)
    else:
        for item, is_out_of_turn in with_order(source):
            push(self, _admitted(self, item))
            shuffle_if(is_out_of_turn, self)


@union_primitive
def is_row(b: Builder, value: Value) -> Value:
    return const(spans.is_row(b, value))


@method("__iadd__", *LISTS)
@inlined
def _add_to(self: Any, source: Any) -> Any:
    unsupported_unless(isinstance(self, list) or isinstance(source, (bytes, bytearray)))
    unsupported_unless(not hasattr(source, "__radd__"))  # Python asks that first, as of a NumPy array
    _extend(self, source)
    return self


@method("__imul__", *LISTS)
@inlined
def _repeat(self: Any, times: int) -> Any:
    writable(self)
    take_over(self, span(self) * operator.index(times))
    return self


@method("insert", *LISTS)
def _insert(self: Any, position: int, item: Any) -> None:
    writable(self)
    start, _, _ = slice(operator.index(position), None).indices(header(self).size)
    splice(self, start, start, (_admitted(self, item),))


@method("pop", *LISTS)
@inlined
def _pop(self: Any, position: Any = MISSING) -> Any:
    writable(self)
    found = checked_position(self, -1 if position is MISSING else position)
    item = at(self, found)
    if position is MISSING:
        header(self).size = found
    else:
        splice(self, found, found + 1, ())
    return item


@method("remove", *LISTS)
@inlined
def _remove(self: Any, item: Any) -> None:
    _pop(self, tuple.index(span(self), item))


@method("clear", *LISTS)
def _clear(self: Any) -> None:
    writable(self)
    header(self).size = header(self).is_shuffled = 0


@method("reverse", *LISTS)
def _reverse(self: Any) -> None:
    writable(self)
    take_over(self, span(self)[::-1])


@method("copy", *LISTS)
def _copy(self: Any) -> Any:
    return list_of(list if isinstance(self, list) else bytearray, shuffled_if(is_shuffled(self), copied(loose(self))))


@method("__setitem__", *LISTS)
@inlined
def _set_item(self: Any, key: Any, item: Any) -> None:
    writable(self)
    if isinstance(key, slice):
        mind_order_if(is_shuffled(self))
        _set_slice(self, key, _all_admitted(self, item))
    else:
        overwrite(self, checked_position(self, key), _admitted(self, item))


@inlined
def _set_slice(self: Any, key: Any, items: Any) -> None:
    start, stop, step = key.indices(header(self).size)
    if step == 1:
        splice(self, start, max(start, stop), items)
        return
    if len(range(start, stop, step)) != len(items):
        raise ValueError
    for position in range(len(items)):
        overwrite(self, start + position * step, at(items, position))


@method("__delitem__", *LISTS)
@inlined
def _delete(self: Any, key: Any) -> None:
    if isinstance(key, slice):
        writable(self)
        mind_order_if(is_shuffled(self))
        start, stop, step = key.indices(header(self).size)
        if step == 1:
            splice(self, start, max(start, stop), ())
        else:
            gone = range(start, stop, step)
            take_over(self, collect(item for position, item in enumerate(span(self)) if position not in gone))
    else:
        _pop(self, key)


@implements(list.sort)
@inlined
def _sort(self: Any, *, key: Any = None, reverse: bool = False) -> None:
    writable(self)
    items = shuffled_if(is_shuffled(self), span(loose(self)))
    header(self).size = header(self).capacity = 0  # as Python shows it to the key
    ordered = never_caught(sorted, items, key=key, reverse=reverse)
    if header(self).capacity:
        raise ValueError
    take_over(self, shuffled_if(is_shuffled(ordered), span(loose(ordered))))

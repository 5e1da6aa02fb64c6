"""Deques: a row of items that may have room in front of it."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.cells import Cell
from fewest.compiler.core.registry import describes, implements, inlined, primitive, union_primitive
from fewest.compiler.core.values import Type, Value, const
from fewest.compiler.types import objects
from fewest.compiler.types.containers import (
    ContainerType,
    field,
    header,
    overwrite,
    push,
    set_field,
    skip,
    splice,
    writable,
)
from fewest.compiler.types.numeric.integers import INT
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.sequences.lists import checked_position, take_over
from fewest.compiler.types.sequences.shuffled import gathered
from fewest.compiler.types.sequences.spans import at, copied, part, span
from fewest.compiler.types.survey import Survey


class DequeType(ContainerType):
    """Its header has `maxlen` plus 1, or 0 for none."""

    base, header_cells, minds_changes_in_loops = deque, 9, True

    def box(self, b: Builder, value: Value) -> str:
        limit = Value(INT, (field(b, value, "maxlen"),))
        return objects.call(b, const(_boxed), [const(self.cls), self.span(b, value), limit])

    def unbox(self, b: Builder, pointer: str) -> Value:
        value = super().unbox(b, pointer)
        set_field(b, value, "maxlen", objects.as_i64(b, objects.call(b, const(_limit), [objects.wrap(pointer)])))
        return value

    def pack(self, b: Builder, value: Value, bits: Any) -> None:
        bits.part("maxlen").put(field(b, value, "maxlen"))
        super().pack(b, value, bits)

    def unpack(self, b: Builder, bits: Any) -> Value:
        limit = bits.part("maxlen").take()
        set_field(b, value := super().unpack(b, bits), "maxlen", limit)
        return value

    def rebuilt(self, b: Builder, value: Value, change: Callable[[Value], Value]) -> Value:
        set_field(b, copy := super().rebuilt(b, value, change), "maxlen", field(b, value, "maxlen"))
        return copy


def _boxed(cls: Any, items: Any, limit: int) -> Any:
    deque.__init__(made := deque.__new__(cls), items, limit - 1 if limit else None)
    return made


def _limit(queue: Any) -> int:
    return 0 if queue.maxlen is None else queue.maxlen + 1


@describes(deque)
def _describe(survey: Survey, queues: Sequence[Any]) -> Type:
    return DequeType(type(queues[0]), Cell(survey.of([*chain.from_iterable(queues)])))


@implements(deque.__new__)
@union_primitive
def _new(b: Builder, cls: Value, /, *args: Value, **keywords: Value) -> Value:
    return DequeType(cls.obj, Cell.here(b)).new(b)


@implements(deque.__init__)
@inlined
def _fill(self: Any, iterable: Any = (), maxlen: int | None = None) -> None:
    unsupported_unless(not header(self).version)  # Python would fill it again item by item
    _clear(self)
    take_over(self, gathered(iterable))
    header(self).maxlen = header(self).front = 0
    if maxlen is not None:
        if maxlen < 0:
            raise ValueError
        header(self).maxlen = maxlen + 1
        skip(self, max(0, header(self).size - maxlen))


@implements(deque.maxlen)
def _maxlen(self: Any) -> int | None:
    return header(self).maxlen - 1 if header(self).maxlen else None


@inlined
def _changing(self: Any) -> None:
    writable(self)
    header(self).version += 1


@implements(deque.append)
@inlined
def _append(self: Any, item: Any) -> None:
    _changing(self)
    push(self, item)
    header(self).front = 0  # the items may have moved
    if header(self).size == header(self).maxlen:
        skip(self, 1)


@implements(deque.appendleft)
def _append_left(self: Any, item: Any) -> None:
    _changing(self)
    head = header(self)
    if not head.front:
        room = head.size + 1 if head.size > 32 else 1  # a short one is moved each time
        splice(self, 0, 0, (item,) * room)
        skip(self, room)
        head.front = room
    skip(self, -1)
    overwrite(self, 0, item)
    head.front -= 1
    if head.size == head.maxlen:
        head.size -= 1


@implements(deque.pop)
@inlined
def _pop(self: Any) -> Any:
    _changing(self)
    header(self).size = last = checked_position(self, -1)
    return at(self, last)


@implements(deque.popleft)
@inlined
def _pop_left(self: Any) -> Any:
    _changing(self)
    item = at(self, checked_position(self, 0))
    skip(self, 1)
    header(self).front += 1
    return item


@implements(deque.extend)
@inlined
def _extend(self: Any, source: Any) -> None:
    for item in tuple(source) if isinstance(source, deque) else source:
        _append(self, item)


@implements(deque.extendleft)
@inlined
def _extend_left(self: Any, source: Any) -> None:
    for item in tuple(source) if isinstance(source, deque) else source:
        _append_left(self, item)


@implements(deque.clear)
def _clear(self: Any) -> None:
    _changing(self)
    header(self).size = 0


@implements(deque.rotate)
def _rotate(self: Any, count: int = 1) -> None:
    size = header(self).size
    if size > 1:
        _changing(self)
        cut = -count % size
        _replace(self, part(self, cut, size) + part(self, 0, cut))


@implements(deque.reverse)
def _reverse(self: Any) -> None:
    _changing(self)
    _replace(self, span(self)[::-1])


@inlined
def _replace(self: Any, items: Any) -> None:
    take_over(self, items)
    header(self).front = 0


@implements(deque.insert)
@inlined
def _insert(self: Any, position: int, item: Any) -> None:
    _changing(self)
    if header(self).size + 1 == header(self).maxlen:
        raise IndexError
    list.insert(self, position, item)
    header(self).front = 0


@implements(deque.remove)
@inlined
def _remove(self: Any, item: Any) -> None:
    _delete(self, tuple.index(span(self), item))


@implements(deque.__delitem__)
@inlined
def _delete(self: Any, position: int) -> None:
    _changing(self)
    found = checked_position(self, position)
    splice(self, found, found + 1, ())


@implements(deque.__getitem__)
@inlined
def _item(self: Any, position: int) -> Any:
    return at(self, checked_position(self, position))


@implements(deque.__setitem__)
@inlined
def _set_item(self: Any, position: int, item: Any) -> None:
    writable(self)
    overwrite(self, checked_position(self, position), item)


@implements(deque.copy, deque.__copy__)
@primitive
def _copy(b: Builder, queue: Value) -> Value | None:
    return b.run(deque, copied(b, queue), b.run(_maxlen, queue)) if queue.cls is deque else None


@implements(deque.__reversed__)
@inlined
def _backwards(self: Any) -> Any:
    last = header(self).size - 1
    return (at(self, last - turn) for turn, _ in enumerate(self))

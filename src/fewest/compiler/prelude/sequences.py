"""What tuples, lists, strings, bytes and deques all do."""

import operator
from collections import deque
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import branch
from fewest.compiler.core.registry import implements, inlined, method, outlined, primitive, union_primitive
from fewest.compiler.core.values import FALSE, NOT_IMPLEMENTED, TRUE, Value, const, is_const
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading.support import MISSING
from fewest.compiler.prelude.operators import joined, unpacked
from fewest.compiler.types.choices import compare_numbers
from fewest.compiler.types.constants import is_table
from fewest.compiler.types.iterators import detached
from fewest.compiler.types.numeric.integers import PREDICATES, boolean, index, integer, is_integer, negation, small
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.protocols import binary, is_python_method, same, special
from fewest.compiler.types.sequences import shuffled, spans
from fewest.compiler.types.sequences.characters import CHAR, code_of
from fewest.compiler.types.sequences.lists import checked_position, list_of, wrapped_position
from fewest.compiler.types.sequences.ranges import plain_bounds
from fewest.compiler.types.sequences.shuffled import ShuffledType, gathered, loose
from fewest.compiler.types.sequences.spans import as_class, at, blank, put, span
from fewest.compiler.types.sequences.tuples import TupleType, items_of, tuple_of

INDEXED = (tuple, list, str, bytes, bytearray)
OF_ANY_ITEMS = (tuple, list, deque)


def base_of(value: Value) -> Any:
    return next((base for base in (*INDEXED, deque) if issubclass(value.cls, base)), None)


def _as_base(b: Builder, base: Any, items: Value, *, is_new: bool = True) -> Value:
    if base not in (list, bytearray):
        return as_class(b, const(base), items)
    return list_of(b, const(base), items if is_new else spans.copied(b, items))


@method("__len__", *INDEXED, deque)
@primitive
def _length(b: Builder, items: Value) -> Value:
    size = spans.length(b, spans.sequence(b, items))
    return const(int(size)) if size.isdigit() else small(size)


@method("__getitem__", *INDEXED)
@primitive
def _item(b: Builder, items: Value, key: Value) -> Value:
    if key.cls is not slice and is_const(items) and items.cls is bytes and is_table(b, items.handle):
        return _byte_in_place(b, items.handle, key)
    if key.cls is not slice:
        row = spans.sequence(b, items)
        return spans.item_at(b, row, checked_position(b, row, key).reg)
    base, row = base_of(items), spans.sequence(b, items)
    if is_const(bounds := _constant_slice(key)) and isinstance(row.type, TupleType) and base is tuple:
        return tuple_of(items_of(row)[bounds.obj]) if bounds.obj.step != 0 else b.throw(ValueError)
    size = _length(b, row)
    if not (ends := plain_bounds(b, key, size)):
        return _as_base(b, base, b.run(_every, span(b, row), *unpacked(b, b.run(slice.indices, key, size), 3, None)))
    return _as_base(b, base, spans.part(b, row, ends[0], b.run(max, *ends)), is_new=False)


def _byte_in_place(b: Builder, table: bytes, position: Value) -> Value:
    """A span would be a copy, with a word for each byte."""
    argument = f"ptr {b.unit.pointer_to(b, table)}"
    checked = wrapped_position(b, b.external("i64", "PyBytes_Size", argument), position)
    (byte,) = b.load(("i8",), b.offset(b.external("ptr", "PyBytes_AsString", argument), checked.reg))
    return Value(spans.BYTE, (b.resize(byte, 8, 64, signed=False),))


def _constant_slice(key: Value) -> Value:
    parts = [] if is_const(key) else items_of(key)
    is_known = parts and all(is_const(part) and (part.obj is None or part.cls is int) for part in parts)
    return const(slice(*(part.obj for part in parts))) if is_known else key


@outlined
def _every(items: Any, start: int, stop: int, step: int) -> Any:
    chosen = blank(items, len(range(start, stop, step)))
    for position in range(len(chosen)):
        put(chosen, position, at(items, start + position * step))
    return chosen


@method("__add__", *INDEXED)
@primitive
def _add(b: Builder, left: Value, right: Value) -> Value | None:
    base = base_of(left)
    if base_of(right) is not base:
        return None if base in (bytes, bytearray) else NOT_IMPLEMENTED
    if base in (list, bytearray):
        return list_of(b, const(base), shuffled.joined(b, [left, right]))
    return joined(b, [left, right])


@method("__mul__", *INDEXED)
@method("__rmul__", *INDEXED)
@primitive
def _multiply(b: Builder, items: Value, times: Value) -> Value:
    if not is_integer(b.lift(times)):
        return NOT_IMPLEMENTED
    return _as_base(b, base_of(items), b.run(_repeated, span(b, items), times))


@inlined
def _repeated(items: Any, times: int) -> Any:
    result = blank(items, len(items) * max(operator.index(times), 0))
    for turn in range(times if len(items) else 0):
        for position in range(len(items)):
            put(result, turn * len(items) + position, at(items, position))
    return result


def _comparison(op: Any) -> Any:
    def emit(b: Builder, left: Value, right: Value) -> Value | None:
        if (base := base_of(left)) is not base_of(right):
            return None if {base, base_of(right)} == {bytes, bytearray} else NOT_IMPLEMENTED
        if op not in (operator.eq, operator.ne):
            return _ordered(b, op, spans.sequence(b, left), spans.sequence(b, right))
        is_equal = _equal(b, left, right)
        return is_equal if op is operator.eq else negation(b, is_equal)

    return primitive(emit)


def _equal(b: Builder, left: Value, right: Value) -> Value:
    if left.cls is right.cls is str and (result := compare_numbers(b, left, right)):
        return result
    left, right = spans.sequence(b, left), spans.sequence(b, right)
    sizes = [row.type.size for row in (left, right)]  # type: ignore[attr-defined]
    if None not in sizes and sizes[0] != sizes[1]:
        return FALSE
    if left.type == right.type == CHAR:
        return boolean(b.emit(f"icmp eq i32 {left.reg}, {right.reg}"))
    size = next((row.type.size for row in (left, right) if isinstance(row.type, TupleType) or row.type == CHAR), None)  # type: ignore[attr-defined]
    if size is None:
        return b.run(_equal_items, span(b, left), span(b, right))

    def from_position(position: int) -> Value:
        if position == size:
            return TRUE
        is_same = same(b, spans.item_at(b, left, str(position)), spans.item_at(b, right, str(position)))
        return (
            is_same if position == size - 1 else branch(b, is_same, lambda: from_position(position + 1), lambda: FALSE)
        )

    return branch(
        b, binary(b, operator.eq, _length(b, left), _length(b, right)), lambda: from_position(0), lambda: FALSE
    )


@outlined
def _equal_items(left: Any, right: Any) -> bool:
    if len(left) != len(right):
        return False
    for position in range(len(left)):  # noqa: SIM110
        if not same(at(left, position), at(right, position)):
            return False
    return True


def _ordered(b: Builder, op: Any, left: Value, right: Value) -> Value:
    if left.type == right.type == CHAR:
        return binary(b, op, code_of(b, left), code_of(b, right))
    if not (isinstance(left.type, TupleType) and isinstance(right.type, TupleType)):
        return b.run(_ordered_items, const(op), span(b, left), span(b, right))
    pairs = [*zip(items_of(left), items_of(right), strict=False)]

    def from_position(position: int) -> Value:
        if position == len(pairs):
            return const(op(len(items_of(left)), len(items_of(right))))
        pair = pairs[position]
        return branch(b, same(b, *pair), lambda: from_position(position + 1), lambda: binary(b, op, *pair))

    return from_position(0)


@outlined
def _ordered_items(op: Any, left: Any, right: Any) -> Any:
    for position in range(min(len(left), len(right))):
        if not same(at(left, position), at(right, position)):
            return op(at(left, position), at(right, position))
    return op(len(left), len(right))


for _op in PREDICATES:
    method(f"__{_op.__name__}__", *INDEXED, deque)(_comparison(_op))


@method("__contains__", *OF_ANY_ITEMS)
@inlined
def _contains(self: Any, wanted: Any) -> bool:
    for item in _items(self):  # noqa: SIM110
        if same(item, wanted):
            return True
    return False


@primitive
def _items(b: Builder, items: Value) -> Value:
    """In any order, as a tuple, whatever `__iter__` a subclass has."""
    if is_const(items) and items.cls in (tuple, list):
        return items
    row = loose(b, items)
    return tuple_of(items_of(row)) if isinstance(row.type, TupleType) else as_class(b, const(tuple), row)


@method("index", *OF_ANY_ITEMS)
@inlined
def _index(self: Any, wanted: Any, start: Any = MISSING, stop: Any = MISSING) -> int:
    items = span(self)
    first, last = 0, len(items)
    if start is not MISSING:
        first, last, _ = slice(operator.index(start), last if stop is MISSING else operator.index(stop)).indices(last)
    for position in range(first, last):
        if same(at(items, position), wanted):
            return position
    raise ValueError


@method("count", *OF_ANY_ITEMS)
def _count(self: Any, wanted: Any) -> int:
    found = 0
    for item in _items(self):
        found += same(item, wanted)
    return found


def _for_bytes(name: str) -> None:
    """With an integer. Searching for a run of bytes is left to Python."""

    def emit(b: Builder, items: Value, wanted: Value) -> Value | None:
        if not is_integer(wanted):
            return None
        b.check(b.emit(f"icmp ult i64 {index(b, wanted)}, 256"), ValueError)
        return b.run(getattr(tuple, name), as_class(b, const(tuple), items), wanted)

    method(name, bytes, bytearray)(primitive(emit))


for _name in ("index", "count", "__contains__"):
    _for_bytes(_name)


@implements(tuple.__new__)
@union_primitive
def _new_tuple(b: Builder, cls: Value, source: Value = const(())) -> Value:  # noqa: B008
    if not spans.is_row(b, source):
        row = gathered(b, source)
    elif isinstance((row := spans.sequence(b, source)).type, TupleType):
        return TupleType.of(cls.obj, items_of(row))
    elif row.type.is_mutable:
        row = gathered(b, row)
    return row if isinstance(row.type, ShuffledType) and cls.obj is tuple else as_class(b, cls, row)


@implements(bytes)
@primitive
def _new_bytes(b: Builder, source: Value) -> Value | None:
    if issubclass(source.cls, (bytes, bytearray)) and source.cls.__module__ == "builtins":
        return source if source.cls is bytes else _bytes_of(b, spans.copied(b, source))
    if source.cls is int:
        return b.run(_zeros, source)
    if source.cls in (tuple, list, range) or not source.type.is_storable:
        return _bytes_of(b, b.run(_checked_bytes, source))
    return None


def _bytes_of(b: Builder, items: Value) -> Value:
    """They are known to be from 0 to 255."""
    return spans.SpanType(bytes, spans.BYTE).value(items.reg, spans.length(b, items))


def _zeros(size: int) -> bytes:
    unsupported_unless(size >= 0)
    return b"\0" * size


@inlined
def _checked_bytes(source: Any) -> Any:
    return span([_checked_byte(item) for item in source])


@primitive
def _checked_byte(b: Builder, item: Value) -> Value:
    b.check(b.emit(f"icmp ult i64 {(number := index(b, item))}, 256"), ValueError)
    return Value(spans.BYTE, (number,))


@implements(reversed)
@inlined
def _reversed(items: Any) -> Any:
    if hasattr(type(items), "__reversed__"):
        return type(items).__reversed__(items)
    if not hasattr(type(items), "__getitem__"):
        raise TypeError
    backwards = (items[position] for position in range(len(items) - 1, -1, -1))
    return detached(backwards) if type(items) is tuple or type(items) is str else backwards


@implements(list.__reversed__)
@inlined
def _backwards(self: Any) -> Any:
    return (still_there(self, position) for position in range(len(span(self)) - 1, -1, -1))


@inlined
def still_there(items: Any, position: int) -> Any:
    unsupported_unless(position < len(span(items)))
    return at(items, position)


@implements(len)
@primitive
def _len(b: Builder, value: Value) -> Value:
    size = special(b, value, "__len__") or b.throw(TypeError)
    if not is_python_method(value.cls, "__len__"):
        return size
    b.guard(b.emit(f"icmp sge i64 {index(b, size)}, 0"), Cause.RAISES)
    return integer(b, size)

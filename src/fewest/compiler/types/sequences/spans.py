"""Tuples, strings and bytes in memory: a pointer and a length."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from fewest.compiler.core import order
from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import describes, primitive, union_primitive
from fewest.compiler.core.unions import UnionType, convert, covering, join
from fewest.compiler.core.values import (
    NEVER,
    NONE,
    POINTER,
    Consumer,
    Puller,
    Type,
    Value,
    const,
    is_const,
    plain,
)
from fewest.compiler.ir.runtime import SMALL_BITS, Cause
from fewest.compiler.loading.support import lookup
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.integers import INT, IntType, index, small
from fewest.compiler.types.protocols import counting_puller, hash_of, mixed, pays_to_unroll
from fewest.compiler.types.survey import Survey

BYTE = IntType(8)
FIRST_CAPACITY = 8
SEED = "81985529216486895"


class SequenceType(Type):
    """Any way to hold a sequence. Each can be seen as a span."""

    size: int | None = None  # its length, if that is known
    is_tree = False
    is_marked = False  # with whether it is shuffled

    def span_type(self, b: Builder) -> "SpanType":
        raise NotImplementedError

    def span(self, b: Builder, value: Value) -> Value:
        order.mind(b, self.is_shuffled(b, value))
        return self.loose_span(b, value)

    def loose_span(self, b: Builder, value: Value) -> Value:
        """In whatever order the items lie. A type that is never shuffled has `span` instead."""
        raise NotImplementedError

    def length(self, b: Builder, value: Value) -> str:
        return str(self.size)

    def item_at(self, b: Builder, value: Value, position: str) -> Value:
        """With no check of the position."""
        whole = self.span(b, value)
        return load(b, item_type(whole), whole.reg, position)

    def write(self, b: Builder, value: Value, item: Type, target: str) -> None:
        """Copy the items to memory, as items of this type."""
        whole = self.span(b, value)
        source, size = item_type(whole), length(b, whole)
        if item.accepts(source):
            b.move(target, whole.reg, b.emit(f"mul nuw i64 {size}, {item.stride}"))
        elif source is not NEVER:
            b.repeat(size, lambda position: store(b, item, target, position, load(b, source, whole.reg, position)))

    def join(self, b: Builder, other: Any) -> Type:
        if not isinstance(other, SequenceType) or other.is_tree or other.is_marked:
            return other.join(b, self)
        ours, theirs = self.span_type(b), other.span_type(b)
        return SpanType(self.cls, join(b, ours.item, theirs.item), ours.size if ours.size == theirs.size else None)

    def count(self, b: Builder, value: Value) -> Value:
        return small(self.length(b, value)) if self.size is None else const(self.size)

    def iterate(self, b: Builder, value: Value, consume: Consumer) -> bool:
        if self.size is None or not pays_to_unroll(b, self.size):
            return False
        for position in range(self.size):
            consume(self.item_at(b, value, str(position)))
        return True

    def puller(self, b: Builder, value: Value) -> Puller:
        whole = self.span(b, value)
        return counting_puller(b, lambda: length(b, whole), lambda position: item_at(b, whole, position))

    def hash(self, b: Builder, value: Value) -> str:
        return b.outline(_hash, _hash, self.span(b, value)).reg

    def each_part(self, b: Builder, value: Value, each: Consumer) -> None:
        whole = self.span(b, value)
        b.repeat(length(b, whole), lambda position: each(item_at(b, whole, position)))


class SpanType(SequenceType):
    def __init__(self, cls: type, item: Type, size: int | None = None) -> None:
        super().__init__(cls, item, size, parts=[item])
        self.cls, self.item, self.size = cls, item, size
        self.leaves = ("ptr", "i64") if size is None else ("ptr",)

    def value(self, start: str, size: str) -> Value:
        return Value(self, (start, size)[: len(self.leaves)])

    def parts(self, b: Builder) -> Sequence[Type]:
        return (self.item,)

    def span_type(self, b: Builder) -> "SpanType":
        return self

    def span(self, b: Builder, value: Value) -> Value:
        return value

    def length(self, b: Builder, value: Value) -> str:
        return value.regs[1] if self.size is None else str(self.size)

    def general(self, b: Builder) -> Type:
        return SpanType(self.cls, self.item.general(b), self.size) if self.cls is not bytes else self

    def accepts(self, other: Type) -> bool:
        if not isinstance(other, SpanType) or (self.cls, self.size) != (other.cls, other.size):
            return False
        return other.item is NEVER or self.item.accepts(other.item)

    def convert(self, b: Builder, value: Value) -> Value:
        value = plain(b, value)
        source: Any = value.type
        size = source.length(b, value)
        if self.size is not None:
            b.expect(b.emit(f"icmp eq i64 {size}, {self.size}"))
        if isinstance(source, SpanType) and (source.item is NEVER or self.item.accepts(source.item)):
            return self.value(value.reg, size)
        start = allocate(b, self.item, size)
        source.write(b, value, self.item, start)
        return self.value(start, size)

    def covering(self, b: Builder, child: Any) -> Type:
        if not isinstance(child, SequenceType):
            return self
        theirs = child.span_type(b)
        size = self.size if theirs.size in (None, self.size) and self.size else None
        return SpanType(self.cls, covering(b, self.item, theirs.item), size)

    def box(self, b: Builder, value: Value) -> str:
        size = self.length(b, value)
        if self.cls is str:
            return objects.new(b, "PyUnicode_FromKindAndData", "i32 4", f"ptr {value.reg}", f"i64 {size}")
        if self.cls is bytes:
            boxed = objects.new(b, "PyBytes_FromStringAndSize", "ptr null", f"i64 {size}")
            data = b.external("ptr", "PyBytes_AsString", f"ptr {boxed}")
            b.repeat(size, lambda n: b.store(("i8",), [b.resize(item_at(b, value, n).reg, 64, 8)], b.offset(data, n)))
            return boxed
        boxed = objects.new(b, "PyTuple_New", f"i64 {size}")
        b.repeat(size, lambda position: objects.fill_tuple(b, boxed, position, item_at(b, value, position)))
        return as_subclass(b, self.cls, boxed)

    def unbox(self, b: Builder, pointer: str) -> Value:
        function = {str: "PyUnicode_GetLength", bytes: "PyBytes_Size"}.get(self.cls, "PyTuple_Size")
        size = objects.api(b, "i64", function, f"ptr {pointer}")
        if self.size is not None:
            b.expect(b.emit(f"icmp eq i64 {size}, {self.size}"))
        start = allocate(b, self.item, size)

        def item(position: str) -> Value:
            if self.cls is not bytes:
                return objects.unbox(b, objects.tuple_item(b, pointer, position), self.item)
            (byte,) = b.load(("i8",), b.offset(b.external("ptr", "PyBytes_AsString", f"ptr {pointer}"), position))
            return Value(BYTE, (b.resize(byte, 8, 64, signed=False),))

        if self.cls is str:
            b.external("ptr", "PyUnicode_AsUCS4", f"ptr {pointer}", f"ptr {start}", f"i64 {size}", "i32 0")
        else:
            b.repeat(size, lambda position: store(b, self.item, start, position, item(position)))
        return self.value(start, size)

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        size = self.length(b, value)
        if self.size is None:
            bits.put(size)

        def put(position: str, items: Writer) -> None:
            self.item.pack(b, item_at(b, value, position), items)

        if self.item is not NEVER:
            bits.put_row(size, put, is_one_field=self.item.is_one_field(b))

    def unpack(self, b: Builder, bits: Reader) -> Value:
        size = bits.take() if self.size is None else str(self.size)
        start, found = allocate(b, self.item, size), [self.item]

        def take(position: str, items: Reader) -> None:
            item = self.item.unpack(b, items)
            if self.item.accepts(item.type):
                found.append(item.type)  # it may know that its integers are small
            store(b, self.item, start, position, item)

        if self.item is not NEVER:
            bits.take_row(size, take, is_one_field=self.item.is_one_field(b))
        return SpanType(self.cls, self.item if self.cls is bytes else found[-1], self.size).value(start, size)

    def rebuilt(self, b: Builder, value: Value, change: Callable[[Value], Value]) -> Value:
        size = self.length(b, value)
        start = allocate(b, self.item, size)
        b.repeat(size, lambda position: store(b, self.item, start, position, change(item_at(b, value, position))))
        return self.value(start, size)


def describe_rows(survey: Survey, cls: type, rows: Sequence[Any], item: Type | None = None) -> SpanType:
    sizes = {*map(len, rows)}
    item = item or survey.of([*chain.from_iterable(rows)])
    return SpanType(cls, item, sizes.pop() if len(sizes) == 1 and not survey.varies else None)


@describes(bytes)
def _describe_bytes(survey: Survey, rows: Sequence[Any]) -> Type | None:
    return describe_rows(survey, bytes, rows, BYTE) if type(rows[0]) is bytes else None


def as_subclass(b: Builder, cls: type, boxed_tuple: str) -> str:
    if cls is tuple:
        return boxed_tuple
    return objects.call(b, const(tuple.__new__), [const(cls), objects.wrap(boxed_tuple)])


def _hash(b: Builder, whole: Value) -> Value:
    slot = b.slot("i64", SEED)

    def add(position: str) -> None:
        item = item_at(b, whole, position)
        part = b.resize(item.reg, 32, 64) if whole.cls is str else hash_of(b, item)
        b.do(f"store i64 {mixed(b, b.emit(f'load i64, ptr {slot}'), part)}, ptr {slot}")

    b.repeat(length(b, whole), add)
    return Value(INT, (b.emit(f"load i64, ptr {slot}"),))


def sequence(b: Builder, value: Value) -> Value:
    """A value whose type is a `SequenceType`. A constant list is seen as a tuple, which has a known length."""
    if is_const(value) and issubclass(value.cls, list):
        return b.unit.items_of(b, value.handle)
    value = plain(b, value)
    if not isinstance(value.type, SequenceType):
        raise value.type.lacks("reading the items of")
    return value


@primitive
def span(b: Builder, value: Value) -> Value:
    """The items of a sequence, not copied, and without a subclass's methods. For a list, those that it has now."""
    held: Any = (value := sequence(b, value)).type
    whole: Any = held.span(b, value)
    if issubclass(whole.cls, tuple):
        return Value(SpanType(tuple, whole.type.item, whole.type.size), whole.regs)
    return whole


def length(b: Builder, value: Value) -> str:
    return value.type.length(b, value)  # type: ignore[attr-defined]


def item_at(b: Builder, value: Value, position: str) -> Value:
    return value.type.item_at(b, value, position)  # type: ignore[attr-defined]


def item_type(whole: Value) -> Type:
    return whole.type.item  # type: ignore[attr-defined]


def allocate(b: Builder, item: Type, size: str) -> str:
    return b.allocate(int(size) * item.stride if size.isdigit() else b.emit(f"mul nuw i64 {size}, {item.stride}"))


def load(b: Builder, item: Type, start: str, position: str) -> Value:
    if item is NEVER:
        b.trip(Cause.UNSUPPORTED)
    return Value(item, b.load(item.leaves, b.offset(start, position, item.stride)))


def store(b: Builder, item: Type, start: str, position: str, value: Value) -> None:
    b.store(item.leaves, convert(b, value, item).regs, b.offset(start, position, item.stride))


def concatenate(b: Builder, cls: type, pieces: Sequence[Value]) -> Value:
    """A span in new memory."""
    pieces = [sequence(b, piece) for piece in pieces]
    types: list[Any] = [piece.type for piece in pieces]
    item: Type = NEVER
    ends = ["0"]
    for piece, each in zip(pieces, types, strict=True):
        item, size = join(b, item, each.span_type(b).item), length(b, piece)
        is_known = ends[-1].isdigit() and size.isdigit()
        ends.append(str(int(ends[-1]) + int(size)) if is_known else b.emit(f"add nuw i64 {ends[-1]}, {size}"))
    start = allocate(b, item, ends[-1])
    for piece, each, position in zip(pieces, types, ends, strict=False):
        each.write(b, piece, item, b.offset(start, position, item.stride))
    return SpanType(cls, item, int(ends[-1]) if ends[-1].isdigit() else None).value(start, ends[-1])


def _enlarge(b: Builder, start: Value, used_bytes: Value, size_bytes: Value) -> Value:
    larger = b.allocate(size_bytes.reg)
    b.move(larger, start.reg, used_bytes.reg)
    return Value(POINTER, (larger,))


def enlarged(b: Builder, start: str, size: str, stride: str | int, least: str = "0") -> tuple[str, str]:
    """A copy of `size` items with room for twice as many or more, and that capacity."""
    capacity = b.emit(f"add nuw i64 {b.emit(f'add nuw i64 {size}, {size}')}, {FIRST_CAPACITY}")
    if least != "0":
        capacity = b.external("i64", "llvm.umax.i64", f"i64 {capacity}", f"i64 {least}")
    used, wanted = (small(b.emit(f"mul nuw i64 {each}, {stride}")) for each in (size, capacity))
    return b.outline(_enlarge, _enlarge, Value(POINTER, (start,)), used, wanted).reg, capacity


@primitive
def as_class(b: Builder, cls: Value, value: Value) -> Value:
    """The same items, as a tuple, string or bytes."""
    whole = span(b, value)
    return Value(SpanType(cls.obj, item_type(whole), whole.type.size), whole.regs)


@primitive
def at(b: Builder, items: Value, position: Value) -> Value:
    """An item, with no check of the position."""
    return item_at(b, sequence(b, items), index(b, position))


@union_primitive
def put(b: Builder, whole: Value, position: Value, item: Value) -> Value:
    """Overwrite an item of a span that was just made."""
    store(b, item_type(whole), whole.reg, index(b, position), item)
    return NONE


@primitive
def blank(b: Builder, like: Value, size: Value) -> Value:
    """A span whose items are yet to be put."""
    whole, wanted = span(b, like), index(b, size)
    b.guard(b.emit(f"icmp ult i64 {wanted}, {1 << SMALL_BITS}"), Cause.LIMIT)
    result = SpanType(whole.cls, item_type(whole), size.obj if is_const(size) else None)
    return result.value(allocate(b, result.item, wanted), wanted)


@primitive
def copied(b: Builder, items: Value) -> Value:
    return concatenate(b, span(b, items).cls, [items])


@primitive
def part(b: Builder, items: Value, start: Value, stop: Value) -> Value:
    """The items from `start` to `stop`, not copied, with no checks."""
    whole, first = span(b, items), index(b, start)
    result = SpanType(whole.cls, item_type(whole), stop.obj - start.obj if is_const(start) and is_const(stop) else None)
    return result.value(b.offset(whole.reg, first, result.item.stride), b.emit(f"sub i64 {index(b, stop)}, {first}"))


def is_row(b: Builder, value: Value) -> bool:
    """Whether a loop over it gives just the items that lie in its memory."""
    if isinstance(value.type, UnionType) or objects.is_object(value):
        return False
    loops_as = getattr(lookup(value.cls, "__iter__"), "__objclass__", None)
    return loops_as in (tuple, list, str, bytes, bytearray) and not objects.is_object(b.lift(value))

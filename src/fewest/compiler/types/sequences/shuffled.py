"""Collecting the items of an iterable, which may be in the order of a set, and taking them in any order."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from fewest.compiler.core import order
from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.cells import STORED_FUNCTION
from fewest.compiler.core.facts import Restart
from fewest.compiler.core.flow import dispatch
from fewest.compiler.core.order import Bit, Careless
from fewest.compiler.core.registry import primitive, union_primitive
from fewest.compiler.core.unions import join
from fewest.compiler.core.values import FALSE, NEVER, NONE, Consumer, Puller, Type, Unsupported, Value, const, is_const
from fewest.compiler.ir.runtime import SMALL_BITS, Cause
from fewest.compiler.types.numeric.integers import boolean, index
from fewest.compiler.types.protocols import AnyIterator, count, iterate
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.spans import SequenceType, SpanType
from fewest.compiler.types.sequences.tuples import tuple_of


class ShuffledType(SequenceType):
    """A span, and whether it is shuffled."""

    cls, is_marked = tuple, True

    def __init__(self, row: SpanType) -> None:
        super().__init__(row, parts=[row])
        self.row, self.size, self.leaves = row, row.size, (*row.leaves, "i1")

    def parts(self, b: Builder) -> Sequence[Type]:
        return self.row.parts(b)

    def general(self, b: Builder) -> Type:
        return ShuffledType(SpanType(tuple, self.row.item.general(b), self.size))

    def join(self, b: Builder, other: Any) -> Type:
        row = self.row.join(b, other.span_type(b) if isinstance(other, SequenceType) else other)
        return ShuffledType(row) if isinstance(row, SpanType) else row

    def accepts(self, other: Type) -> bool:
        return isinstance(other, ShuffledType) and self.row.accepts(other.row)

    def convert(self, b: Builder, value: Value) -> Value:
        return marked(self.row.convert(b, loose(b, value)), value.type.is_shuffled(b, value) or "false")

    def is_shuffled(self, b: Builder, value: Value) -> str:
        return value.regs[-1]

    def span_type(self, b: Builder) -> SpanType:
        return self.row

    def loose_span(self, b: Builder, value: Value) -> Value:
        return Value(self.row, value.regs[:-1])

    def length(self, b: Builder, value: Value) -> str:
        return self.row.length(b, self.loose_span(b, value))

    def iterate(self, b: Builder, value: Value, consume: Consumer) -> bool:
        return False

    def puller(self, b: Builder, value: Value) -> Puller:
        return self.row.puller(b, self.loose_span(b, value))

    def each_part(self, b: Builder, value: Value, each: Consumer) -> None:
        self.row.each_part(b, self.loose_span(b, value), each)

    def rebuilt(self, b: Builder, value: Value, change: Any) -> Value:
        return marked(self.row.rebuilt(b, self.loose_span(b, value), change), value.regs[-1])

    def box(self, b: Builder, value: Value) -> str:
        return self.row.box(b, self.span(b, value))

    def unbox(self, b: Builder, pointer: str) -> Value:
        return marked(self.row.unbox(b, pointer), "false")

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        self.row.pack(b, self.span(b, value), bits)

    def unpack(self, b: Builder, bits: Reader) -> Value:
        return self.convert(b, self.row.unpack(b, bits))


class AnyOrderType(Type):
    """An iterable whose consumer does not mind the order. With `tells`, each item is paired with whether to."""

    cls, is_storable, is_mergeable = AnyIterator, False, False

    def __init__(self, source: Type, *, tells: bool) -> None:
        super().__init__(source, tells)
        self._source, self._tells, self.leaves = source, tells, source.leaves

    @property
    def family(self) -> Hashable:
        return self

    def iterate(self, b: Builder, value: Value, consume: Consumer) -> bool:
        def take(item: Value, is_shuffled: Bit) -> None:
            consume(tuple_of([item, as_bool(is_shuffled)]) if self._tells else item)

        iterate(b, Value(self._source, value.regs), Careless(take))
        return True

    def count(self, b: Builder, value: Value) -> Value | None:
        return count(b, Value(self._source, value.regs))


@union_primitive
def any_order(b: Builder, source: Value) -> Value:
    return Value(AnyOrderType(source.type, tells=False), source.regs)


@union_primitive
def with_order(b: Builder, source: Value) -> Value:
    """Each item, and whether it is shuffled."""
    return Value(AnyOrderType(source.type, tells=True), source.regs)


def as_bool(bit: Bit) -> Value:
    return boolean(bit) if bit else FALSE


def as_bit(truth: Value) -> Bit:
    return ("true" if truth.obj else None) if is_const(truth) else truth.reg


@primitive
def mind_order_if(b: Builder, truth: Value) -> Value:
    order.mind(b, as_bit(truth))
    return NONE


@primitive
def is_shuffled(b: Builder, items: Value) -> Value:
    return as_bool(items.type.is_shuffled(b, items))


@primitive
def may_be_shuffled(b: Builder, items: Value) -> Value:
    return const(items.type.is_shuffled(b, items) is not None)


@primitive
def loose(b: Builder, items: Value) -> Value:
    """The items of a sequence, in whatever order they lie."""
    row: Any = spans.sequence(b, items)
    return row.type.loose_span(b, row) if row.type.is_shuffled(b, row) else row


def marked(row: Value, bit: Bit) -> Value:
    assert isinstance(row.type, SpanType)
    return Value(ShuffledType(row.type), (*row.regs, bit)) if bit else row


@primitive
def shuffled_if(b: Builder, truth: Value, items: Value) -> Value:
    return marked(spans.span(b, items), bit) if (bit := as_bit(truth)) else items


def joined(b: Builder, pieces: Sequence[Value]) -> Value:
    """A tuple in new memory, which is shuffled if any of the pieces is."""
    bit: Bit = None
    for piece in pieces:
        bit = order.either(b, bit, piece.type.is_shuffled(b, piece))
    return marked(spans.concatenate(b, tuple, [loose(b, piece) for piece in pieces]), bit)


@union_primitive
def collect(b: Builder, source: Value) -> Value:
    """The items of any iterable, as a tuple in new memory."""
    return _collected(b, source, partial(order.mind, b))


def row_of(b: Builder, source: Value) -> Value:
    """The items of any iterable, which are collected only if they do not lie in a row already."""
    return spans.sequence(b, source) if spans.is_row(b, source) else collect(b, source)


def _collected(b: Builder, source: Value, if_shuffled: Callable[[str], None]) -> Value:
    known, expected = b.point(collect).fact(collect, NEVER), count(b, source)
    is_exact = expected is not None and is_const(expected)
    stride, set_stride = b.emit_later()
    capacity = str(spans.FIRST_CAPACITY) if expected is None else index(b, expected)
    b.guard(b.emit(f"icmp ult i64 {capacity}, {1 << SMALL_BITS}"), Cause.LIMIT)
    first = b.allocate(b.emit(f"mul nuw i64 {capacity}, {stride}"))
    start, size, room = b.slot("ptr", first), b.slot("i64", "0"), b.slot("i64", capacity)
    stored: list[Type] = []

    def add(value: Value) -> None:
        if not value.type.is_storable:
            raise Unsupported(f"{STORED_FUNCTION.what} does not compile", STORED_FUNCTION.advice)
        item = known.value = join(b, known.value, value.type)
        if stored and not item.accepts(stored[-1]):
            raise Restart(b.function)
        stored.append(item)
        position = b.emit(f"load i64, ptr {size}")

        def grow() -> None:
            larger, capacity = spans.enlarged(b, b.emit(f"load ptr, ptr {start}"), position, item.stride)
            b.do(f"store ptr {larger}, ptr {start}")
            b.do(f"store i64 {capacity}, ptr {room}")

        if not is_exact:
            b.when(b.emit(f"icmp eq i64 {position}, {b.emit(f'load i64, ptr {room}')}"), grow)
        spans.store(b, item, b.emit(f"load ptr, ptr {start}"), position, value)
        b.do(f"store i64 {b.emit(f'add nuw i64 {position}, 1')}, ptr {size}")

    def add_lifted(value: Value, is_shuffled: Bit) -> None:
        if is_shuffled:
            if_shuffled(is_shuffled)
        if not value.type.is_storable:
            value = dispatch(b, value, lambda each: each.type.stored(b, each))
        add(b.lift(value))
        set_stride(known.value.stride)

    with b.framed(weight=b.frame.weight + 25):
        iterate(b, source, Careless(add_lifted))
    whole = SpanType(tuple, known.value if stored else NEVER, expected.obj if expected and is_exact else None)
    return whole.value(b.emit(f"load ptr, ptr {start}"), b.emit(f"load i64, ptr {size}"))


@union_primitive
def gathered(b: Builder, source: Value) -> Value:
    """The items of any iterable in new memory. Shuffled ones stay so."""
    if spans.is_row(b, source):
        return joined(b, [source])
    slot, bits = b.slot("i1", "false"), []

    def note(bit: str) -> None:
        bits.append(bit)
        b.do(f"store i1 {order.either(b, bit, b.emit(f'load i1, ptr {slot}'))}, ptr {slot}")

    row = _collected(b, source, note)
    return marked(row, b.emit(f"load i1, ptr {slot}") if bits else None)

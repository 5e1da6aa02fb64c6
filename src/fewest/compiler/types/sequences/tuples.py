"""Short tuples and named tuples, in registers."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from types import NoneType
from typing import Any, Self

from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import cases
from fewest.compiler.core.registry import describes
from fewest.compiler.core.unions import common, convert, covering, held, join, options_of
from fewest.compiler.core.values import Consumer, Puller, Type, Value, const, leaves_of, plain, regs_of, split
from fewest.compiler.types import objects
from fewest.compiler.types.protocols import counting_puller, hash_of, mixed
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.spans import SequenceType, SpanType
from fewest.compiler.types.sequences.trees import describe_trees
from fewest.compiler.types.survey import Survey

MOST_ALIKE_ITEMS = 6  # a longer tuple of like items is a row, to be looped over
MOST_ITEMS = 32


class CompositeType(Type):
    """A fixed number of parts that never change, side by side."""

    def __init__(self, cls: type, items: tuple[Type, ...]) -> None:
        super().__init__(cls, items, parts=items)
        self.cls, self.items, self.leaves = cls, items, leaves_of(items)

    @classmethod
    def of(cls, python_class: type, values: Sequence[Value]) -> Value:
        return Value(cls(python_class, tuple(value.type for value in values)), regs_of(values))

    def like(self, items: Sequence[Type]) -> Self:
        return type(self)(self.cls, tuple(items))

    def holding(self, values: Sequence[Value]) -> Value:
        return Value(self.like([value.type for value in values]), regs_of(values))

    def parts(self, b: Builder) -> Sequence[Type]:
        return self.items

    def general(self, b: Builder) -> Type:
        return self.like([item.general(b) for item in self.items])

    def join(self, b: Builder, other: Any) -> Type:
        return self.like([join(b, *both) for both in zip(self.items, other.items, strict=True)])

    def accepts(self, other: Any) -> bool:
        if type(other) is not type(self) or self.family != other.family or len(self.items) != len(other.items):
            return False
        return all(ours.accepts(theirs) for ours, theirs in zip(self.items, other.items, strict=True))

    def convert(self, b: Builder, value: Value) -> Value:
        return Value(self, regs_of([convert(b, *both) for both in zip(items_of(value), self.items, strict=True)]))

    def covering(self, b: Builder, child: Any) -> Type:
        return self.like([covering(b, *both) for both in zip(self.items, child.items, strict=True)])

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        for position, item in enumerate(items_of(value)):
            item.type.pack(b, item, bits.part(position))

    def unpack(self, b: Builder, bits: Reader) -> Value:
        return self.holding([item.unpack(b, bits.part(position)) for position, item in enumerate(self.items)])

    def rebuilt(self, b: Builder, value: Value, change: Callable[[Value], Value]) -> Value:
        return self.holding([*map(change, items_of(value))])

    def each_part(self, b: Builder, value: Value, each: Consumer) -> None:
        for item in items_of(value):
            each(item)


class TupleType(CompositeType, SequenceType):
    def __init__(self, cls: type, items: tuple[Type, ...]) -> None:
        super().__init__(cls, items)
        self.size = len(items)

    def span_type(self, b: Builder) -> SpanType:
        return SpanType(self.cls, common(b, [held(b, item) for item in self.items]), self.size)

    def span(self, b: Builder, value: Value) -> Value:
        if not self.is_storable:
            raise self.lacks("a function or iterator at a varying position of", "choose with `if`")
        return self.span_type(b).convert(b, value)

    def item_at(self, b: Builder, value: Value, position: str) -> Value:
        if position.isdigit() and int(position) < len(self.items):
            return items_of(value)[int(position)]
        if not self.is_storable:
            return cases(b, position, {n: partial(items_of(value).__getitem__, n) for n in range(len(self.items))})
        return super().item_at(b, value, position)

    def puller(self, b: Builder, value: Value) -> Puller:
        if self.is_storable:
            return super().puller(b, value)
        return counting_puller(b, lambda: str(self.size), partial(self.item_at, b, value))

    def write(self, b: Builder, value: Value, item: Type, target: str) -> None:
        for position, each in enumerate(items_of(value)):
            spans.store(b, item, target, str(position), each)

    def join(self, b: Builder, other: Any) -> Type:
        return (CompositeType if self._matches(other) else SequenceType).join(self, b, other)

    def convert(self, b: Builder, value: Value) -> Value:
        if not self._matches((value := plain(b, value)).type):
            b.expect(b.emit(f"icmp eq i64 {spans.length(b, value)}, {self.size}"))
            value = tuple_of([spans.item_at(b, value, str(position)) for position in range(len(self.items))])
        return super().convert(b, value)

    def covering(self, b: Builder, child: Any) -> Type:
        if self._matches(child):
            return super().covering(b, child)
        if not isinstance(child, SpanType) or child.size not in (None, self.size) or not self.items:
            return self.span_type(b).covering(b, child)
        families = {option.family for option in options_of(child.item)}
        return self.like([covering(b, item, child.item) if _shares(item, families) else item for item in self.items])

    def literal(self, b: Builder, obj: Any) -> Value | None:
        if self.depth > 2:
            return None
        return Value(self, regs_of([convert(b, const(each), item) for each, item in zip(obj, self.items, strict=True)]))

    def box(self, b: Builder, value: Value) -> str:
        boxed = objects.new(b, "PyTuple_New", f"i64 {self.size}")
        for position, item in enumerate(items_of(value)):
            objects.fill_tuple(b, boxed, position, item)
        return spans.as_subclass(b, self.cls, boxed)

    def unbox(self, b: Builder, pointer: str) -> Value:
        b.expect(b.emit(f"icmp eq i64 {objects.tuple_size(b, pointer)}, {self.size}"))
        items = [objects.unbox(b, objects.tuple_item(b, pointer, n), item) for n, item in enumerate(self.items)]
        return Value(self, regs_of(items))

    def hash(self, b: Builder, value: Value) -> str:
        so_far = spans.SEED
        for item in items_of(value):
            so_far = mixed(b, so_far, hash_of(b, item))
        return so_far

    def iterate(self, b: Builder, value: Value, consume: Consumer) -> bool:
        if self.is_storable and len({item.family for item in self.items}) <= 1:
            return SequenceType.iterate(self, b, value, consume)
        for item in items_of(value):
            consume(item)
        return True

    def _matches(self, other: Type) -> bool:
        return isinstance(other, TupleType) and other.size == self.size


def _shares(item: Type, families: set[Any]) -> bool:
    return any(option.family in families for option in options_of(item))


def tuple_of(values: Sequence[Value]) -> Value:
    return TupleType.of(tuple, values)


def items_of(value: Value) -> list[Value]:
    return split(value.type.items, value.regs)  # type: ignore[attr-defined]


@describes(tuple)
def describe_tuples(survey: Survey, rows: Sequence[Any]) -> Type:
    if tree := describe_trees(survey, rows):
        return tree
    cls = type(rows[0])
    size, *other_sizes = {*map(len if cls is tuple else tuple.__len__, rows)}  # a subclass may have its own
    if (size <= MOST_ITEMS or hasattr(cls, "_fields")) and not other_sizes:
        items = [*chain.from_iterable(rows)]  # `zip` would make an iterator for each row of a large table
        columns = [items[position::size] for position in range(size)]
        if hasattr(cls, "_fields") or _is_record(columns):
            return TupleType(cls, tuple(map(survey.of, columns)))
    return spans.describe_rows(survey, cls, rows)


def _is_record(columns: list[Any]) -> bool:
    """Whether each position has a meaning of its own."""
    classes = [found for column in columns if (found := {*map(type, column)} - {NoneType})]
    if len(columns) <= 2 or any(one.isdisjoint(other) for one in classes for other in classes):
        return True
    if not any(issubclass(cls, (tuple, frozenset, list, set, dict)) for each in classes for cls in each):
        return len(columns) <= MOST_ALIKE_ITEMS
    shapes = {_shape(next((item for item in column if item), None)) for column in columns} - {None}
    return len(shapes) > 1


def _shape(example: Any) -> Any:
    """Tells `(x, y)` from `((x, y), ...)`."""
    if isinstance(example, tuple):
        return type(example), _shape(next(iter(example), None))
    return example and type(example)

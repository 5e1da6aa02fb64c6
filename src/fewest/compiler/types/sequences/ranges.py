"""Ranges and slices."""

import operator
from collections.abc import Sequence
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import Junction
from fewest.compiler.core.registry import describes, implements, inlined, method, primitive, union_primitive
from fewest.compiler.core.values import NONE, Consumer, Puller, Type, Value, const, is_const
from fewest.compiler.ir.runtime import SMALL_BITS, Cause, Context
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.integers import IntType, bits_of, index, integer, small, within
from fewest.compiler.types.protocols import pays_to_unroll
from fewest.compiler.types.sequences.tuples import CompositeType, items_of
from fewest.compiler.types.survey import Survey

PARTS = ("start", "stop", "step")
MOST_BITS = 62  # so that stepping past the end cannot overflow


class TripleType(CompositeType):
    """A start, a stop and a step."""

    def literal(self, b: Builder, obj: Any) -> Value:
        return self.convert(b, self.holding([const(getattr(obj, name)) for name in PARTS]))

    def box(self, b: Builder, value: Value) -> str:
        if self.cls is slice:
            return objects.new(b, "PySlice_New", *(f"ptr {objects.box(b, part)}" for part in items_of(value)))
        return objects.call(b, const(self.cls), items_of(value))

    def unbox(self, b: Builder, pointer: str) -> Value:
        parts = (objects.call(b, const(getattr), [objects.wrap(pointer), const(name)]) for name in PARTS)
        return self.holding([objects.unbox(b, part, item) for part, item in zip(parts, self.items, strict=True)])

    def is_canonical(self, b: Builder) -> bool:
        return False


class RangeType(TripleType):
    def known(self) -> range | None:
        parts = [Value(item) for item in self.items]
        is_known = all(is_const(part) and part.obj.bit_length() <= MOST_BITS for part in parts)
        return range(*(part.obj for part in parts)) if is_known else None

    def count(self, b: Builder, value: Value) -> Value:
        known = self.known()
        return b.run(_length, value) if known is None else const(len(known))

    def iterate(self, b: Builder, value: Value, consume: Consumer) -> bool:
        known = self.known()
        if known is None or not pays_to_unroll(b, len(known)):
            return False
        for number in known:
            consume(const(number))
        return True

    def puller(self, b: Builder, value: Value) -> Puller:
        start, stop, step = (within(b, integer(b, part), MOST_BITS, Cause.LIMIT) for part in items_of(value))
        slot, item = b.slot("i64", start.reg), IntType(max(bits_of(start), bits_of(stop)))

        def pull(done: Junction) -> Value:
            number = b.emit(f"load i64, ptr {slot}")
            below, above = (b.emit(f"icmp {predicate} i64 {number}, {stop.reg}") for predicate in ("slt", "sgt"))
            done.jump_unless(b.emit(f"select i1 {b.emit(f'icmp sgt i64 {step.reg}, 0')}, i1 {below}, i1 {above}"))
            b.do(f"store i64 {b.emit(f'add nsw i64 {number}, {step.reg}')}, ptr {slot}")
            if item.bits > SMALL_BITS + 2:
                b.spend(Context.TURNS, 1)
            return Value(item, (number,))

        return pull


@describes(range, slice)
def _describe(survey: Survey, triples: Sequence[Any]) -> Type:
    cls = type(triples[0])
    items = (survey.of([getattr(triple, name) for triple in triples]) for name in PARTS)
    return (RangeType if cls is range else TripleType)(cls, (*items,))


def spread(value: Value) -> Value:
    """A constant range or slice, as its three constants."""
    if not is_const(value):
        return value
    return (RangeType if value.cls is range else TripleType).of(
        value.cls, [const(getattr(value.obj, n)) for n in PARTS]
    )


def _three(bounds: Sequence[Value], start: Value, step: Value) -> list[Value]:
    return [start, bounds[0], step] if len(bounds) == 1 else [*bounds, step][:3]


@implements(range)
@primitive
def _new_range(b: Builder, *bounds: Value) -> Value | None:
    if not 1 <= len(bounds) <= 3:
        return None
    parts = [
        part if is_const(part) and part.cls is int else integer(b, part) for part in _three(bounds, const(0), const(1))
    ]
    b.check(b.emit(f"icmp ne i64 {index(b, parts[2])}, 0"), ValueError)
    return RangeType.of(range, parts)


@implements(slice)
@union_primitive
def new_slice(b: Builder, *bounds: Value) -> Value | None:
    return TripleType.of(slice, _three(bounds, NONE, NONE)) if 1 <= len(bounds) <= 3 else None


for _position, _name in enumerate(PARTS):
    implements(getattr(range, _name), getattr(slice, _name))(
        primitive(lambda b, triple, position=_position: items_of(spread(triple))[position])
    )


@implements(range.__len__)
@inlined
def _length(self: range) -> int:
    if self.step > 0:
        return max(0, (self.stop - self.start + self.step - 1) // self.step)
    return max(0, (self.start - self.stop - self.step - 1) // -self.step)


@method("__bool__", range)
def _has_items(self: range) -> bool:
    return _length(self) > 0


@implements(range.__contains__)
@inlined
def _contains(self: range, number: Any) -> bool:
    if type(number) not in (int, bool):
        return any(item == number for item in self)
    is_inside = self.start <= number < self.stop if self.step > 0 else self.stop < number <= self.start
    return is_inside and (number - self.start) % self.step == 0


@implements(range.__getitem__)
@inlined
def _item(self: range, key: Any) -> Any:
    if isinstance(key, slice):
        start, stop, step = key.indices(_length(self))
        return range(self.start + start * self.step, self.start + stop * self.step, step * self.step)
    position = operator.index(key) + (_length(self) if key < 0 else 0)
    if not 0 <= position < _length(self):
        raise IndexError
    return self.start + position * self.step


@implements(range.__reversed__)
@inlined
def _reversed(self: range) -> Any:
    return iter(range(self.start + (_length(self) - 1) * self.step, self.start - self.step, -self.step))


@primitive
def _clamped(b: Builder, bound: Value, size: Value, low: Value) -> Value:
    """Counted from the end if negative, and then kept from `low` to `size + low`."""
    if is_const(bound) and is_const(size) and bound.cls is int:
        return const(max(low.obj, min(bound.obj + size.obj * (bound.obj < 0), size.obj + low.obj)))
    number, length = index(b, bound), index(b, size)
    capped = b.external("i64", "llvm.smin.i64", f"i64 {number}", f"i64 {b.emit(f'add i64 {length}, {low.obj}')}")
    if number.isdigit():
        return small(capped)
    wrapped = b.external("i64", "llvm.smax.i64", f"i64 {b.emit(f'add i64 {number}, {length}')}", f"i64 {low.obj}")
    return small(b.emit(f"select i1 {b.emit(f'icmp slt i64 {number}, 0')}, i64 {wrapped}, i64 {capped}"))


@primitive
def _bound(b: Builder, given: Value, default: Value, size: Value, low: Value) -> Value:
    return default if given == NONE else _clamped(b, given, size, low)


@implements(slice.indices)
@inlined
def _indices(self: slice, size: int) -> tuple[int, int, int]:
    step = 1 if self.step is None else operator.index(self.step)
    if step > 0:
        return _bound(self.start, 0, size, 0), _bound(self.stop, size, size, 0), step
    if step == 0:
        raise ValueError
    return _bound(self.start, size - 1, size, -1), _bound(self.stop, -1, size, -1), step


def plain_bounds(b: Builder, key: Value, size: Value) -> list[Value] | None:
    """The start and stop of a slice that has no step. It spares translating `indices` for the commonest case."""
    start, stop, step = items_of(spread(key))
    if step != NONE:
        return None
    return [b.run(_bound, start, const(0), size, const(0)), b.run(_bound, stop, size, size, const(0))]

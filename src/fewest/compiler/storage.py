"""Moves values between constants, registers and memory, and from one kind to a more general one."""

from dataclasses import replace
from typing import Any

import numpy as np

from fewest.compiler.assembly import Cause, address_literal, float_literal
from fewest.compiler.builder import Builder
from fewest.compiler.kinds import family, family_of_object, is_float, is_integer, item_kind, sites_of_constant
from fewest.compiler.records import items_of
from fewest.compiler.refusal import Unsupported
from fewest.compiler.values import (
    MOST_FIXED_ITEMS,
    NEVER,
    Array,
    Const,
    Fixed,
    Float,
    Int,
    Leaf,
    Mutable,
    Opaque,
    Pointer,
    Range,
    Span,
    Union,
    Value,
    filled,
    leaves,
)


def lift(b: Builder, value: Value) -> Value:
    """A constant in the form that run-time values of its class have. Anything else is returned as it is."""
    if not isinstance(value, Const):
        return value
    obj, cls = value.obj, type(value.obj)
    if is_integer(cls):
        return Int(b.literal(int(obj)), frozenset({cls}))
    if is_float(cls):
        if obj != obj:
            raise Unsupported("a constant is NaN", "use None or math.inf")
        return Float(float_literal(obj), frozenset({cls}))
    if cls is range:
        return Range(Const(obj.start), Const(obj.stop), Const(obj.step))
    if cls is np.ndarray and obj.ndim and obj.dtype.isnative and (is_integer(obj.dtype.type) or obj.dtype == float):
        address = b.tables.derived(obj, "array", lambda: b.tables.keep(obj.copy()))
        return Array(Pointer(address_literal(address)), obj.shape, obj.dtype)
    holder = family_of_object(obj)
    if not isinstance(holder, type):
        return value
    items = b.tables.derived(obj, "items", lambda: items_of(obj))
    if len(items) <= MOST_FIXED_ITEMS or holder not in (tuple, list, str, set, frozenset, dict):
        return Fixed(holder, tuple(map(Const, items)), sites_of_constant(holder))
    return table(b, obj, holder)


def table(b: Builder, obj: Any, cls: type, item: Value | None = None) -> Span:
    """A constant container, in memory."""
    item = item or b.tables.item_kind(obj)
    start = Pointer(address_literal(b.tables.address_of_items(obj, item)))
    return Span(cls, start, Int(str(len(obj))), item, len(obj), sites_of_constant(cls))


def convert(b: Builder, value: Value, kind: Value) -> Value:
    """`value` as a `kind`, which must cover it."""
    if isinstance(kind, (Const, Opaque)):
        return kind
    if isinstance(kind, Union):
        return _to_union(b, value, kind)
    if isinstance(value, Const) and isinstance(kind, Span):
        value = table(b, value.obj, kind.cls, kind.item)
    match lift(b, value), kind:
        case Int(register) | Float(register) | Pointer(register), Int() | Float() | Pointer():
            return replace(kind, reg=register)
        case Fixed() as fixed, Fixed():
            return replace(kind, items=tuple(convert(b, *both) for both in zip(fixed.items, kind.items, strict=True)))
        case Span() as span, Fixed():  # a constant that is too long to be lifted into registers
            return convert(b, Fixed(span.cls, tuple(map(Const, items_of(value.obj)))), kind)  # type: ignore[attr-defined]
        case Fixed() | Span() as sequence, Span():
            stored = in_memory(b, sequence, kind.item)
            return replace(kind, start=stored.start, length=stored.length)
        case Range() as steps, Range():
            return Range(*(convert(b, part, Int()) for part in (steps.start, steps.stop, steps.step)))
        case Mutable() as container, Mutable():
            return replace(container, size=kind.size)
        case Array() as array, Array():
            return array
    return b.trip(Cause.UNCOMMON)  # only an item of an empty sequence, which no run reaches


def _to_union(b: Builder, value: Value, kind: Union) -> Value:
    numbers = {family(option): number for number, option in enumerate(kind.options)}
    options = [zero(option) for option in kind.options]
    source = value if isinstance(value, Union) else Union(Int("0"), (value,))
    tag = "0"
    for old_number, option in enumerate(source.options):
        key = family_of_object(option.obj) if isinstance(option, Const) else family(option)
        number = numbers.get(key, numbers.get(Opaque))
        if number is None:
            b.trip(Cause.UNCOMMON)
        options[number] = convert(b, option, kind.options[number])
        chosen = b.emit(f"icmp eq {b.int} {source.tag.reg}, {old_number}") if old_number else None
        tag = b.emit(f"select i1 {chosen}, {b.int} {number}, {b.int} {tag}") if chosen else str(number)
    return Union(Int(tag), tuple(options))


def zero(kind: Value) -> Value:
    return filled(kind, lambda leaf: {Int: "0", Float: "0.0", Pointer: "null"}[type(leaf)])


def stride(b: Builder, kind: Value) -> int:
    return b.cell_bytes * sum(1 for _ in leaves(kind))


def item_address(b: Builder, start: Pointer, index: str, kind: Value) -> Pointer:
    return Pointer(b.offset(start.reg, b.word(index), stride(b, kind)))


def load(b: Builder, address: Pointer, kind: Value) -> Value:
    if kind == NEVER:
        b.trip(Cause.RAISES)
    cells = iter(range(1 << 30))

    def load_leaf(leaf: Leaf) -> str:
        return b.emit(f"load {b.type_name(leaf)}, ptr {_cell(b, address, next(cells))}, align 8")

    return filled(kind, load_leaf)


def store(b: Builder, address: Pointer, value: Value, kind: Value) -> None:
    for cell, leaf in enumerate(leaves(convert(b, value, kind))):
        b.do(f"store {b.type_name(leaf)} {leaf.reg}, ptr {_cell(b, address, cell)}, align 8")


def _cell(b: Builder, address: Pointer, number: int) -> str:
    return b.offset(address.reg, str(number), b.cell_bytes) if number else address.reg


def copy_items(b: Builder, target: Pointer, source: Fixed | Span, kind: Value) -> None:
    if isinstance(source, Fixed):
        for index, item in enumerate(source.items):
            store(b, item_address(b, target, str(index), kind), item, kind)
        return

    def copy_item(index: str) -> None:
        item = load(b, item_address(b, source.start, index, source.item), source.item)
        store(b, item_address(b, target, index, kind), item, kind)

    b.repeat(source.length.reg, copy_item)


def in_memory(b: Builder, sequence: Fixed | Span, kind: Value | None = None, *, copy: bool = False) -> Span:
    """The sequence in memory that lasts for the whole call, with items of `kind`."""
    kind = kind or item_kind(sequence)
    if isinstance(sequence, Span) and not copy and _same_layout(sequence.item, kind):
        return replace(sequence, item=kind)
    size = len(sequence.items) if isinstance(sequence, Fixed) else sequence.size
    length = Int(str(size)) if isinstance(sequence, Fixed) else sequence.length
    start = Pointer(b.allocate(length.reg, stride(b, kind)))
    copy_items(b, start, sequence, kind)
    return Span(sequence.cls, start, length, kind, size, sequence.sites)


def for_indexing(b: Builder, sequence: Fixed) -> Span:
    """Like `in_memory`, for one read. Numbers are stored once, where they are made, and not at each read in a loop."""
    kind = item_kind(sequence)
    if all(isinstance(item, Const) for item in sequence.items):
        objects = b.tables.derived(None, sequence.items, lambda: tuple(item.obj for item in sequence.items))  # type: ignore[attr-defined]
        return table(b, objects, sequence.cls, kind)
    if not all(isinstance(leaf, (Int, Float)) for leaf in leaves(kind)) or not _is_rigid(kind):
        return in_memory(b, sequence, kind)
    if sequence.items not in b.spills:
        b.spills[sequence.items] = start = b.stack_memory(len(sequence.items) * stride(b, kind))
        with b.inside(b.first_block_with([leaf.reg for leaf in leaves(sequence)])):
            copy_items(b, Pointer(start), sequence, kind)
    return Span(sequence.cls, Pointer(b.spills[sequence.items]), Int(str(len(sequence.items))), kind)


def _is_rigid(kind: Value) -> bool:
    return isinstance(kind, (Int, Float)) or (isinstance(kind, Fixed) and all(map(_is_rigid, kind.items)))


def _same_layout(left: Value, right: Value) -> bool:
    match left, right:
        case (Int(), Int()) | (Float(), Float()):
            return True
        case Fixed(), Fixed():
            return len(left.items) == len(right.items) and all(map(_same_layout, left.items, right.items))
        case Span(), Span():
            return _same_layout(left.item, right.item)
    return left in (right, NEVER)

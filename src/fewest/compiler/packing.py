"""Packs and unpacks states in machine code. `codec` does the same in Python."""

import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fewest.compiler import kinds, shapes
from fewest.compiler.assembly import Cause, address_literal
from fewest.compiler.builder import Builder
from fewest.compiler.flow import branch, dispatch, require
from fewest.compiler.iteration import gather, iterate
from fewest.compiler.numbers import calculate, guard_between, integer
from fewest.compiler.place import made_at_run_time
from fewest.compiler.sequences import length, stored_item, view
from fewest.compiler.shapes import Atom, Choice, Letter, Number, Record, Row, Shape
from fewest.compiler.storage import item_address, lift, store, stride, zero
from fewest.compiler.values import (
    NEVER,
    Const,
    Fixed,
    Int,
    Opaque,
    Pointer,
    Span,
    Union,
    Value,
    class_of,
    leaves,
    pair,
)

MOST_UNROLLED_WORDS = 8
CHUNK_BITS = 63  # so that a piece is never negative


class Position(NamedTuple):
    """A bit within a key: `bits` further on than the register `base`, if there is one."""

    bits: int = 0
    base: str = ""

    def after(self, bits: int) -> "Position":
        return Position(self.bits + bits, self.base)


class Key:
    """A packed state on the stack, where LLVM keeps its words in registers if all positions are constant."""

    def __init__(self, b: Builder, words: int, source: str | None = None) -> None:
        self._b, self._words = b, words
        self._memory = b.stack_memory(8 * (words + 1))  # a field at a varying position touches the word after it
        self._each_word(words + 1, lambda word: b.do(f"store i64 0, ptr {b.offset(self._memory, word, 8)}"))
        if source:
            self._copy(self._memory, source)

    def save(self, target: str) -> None:
        self._copy(target, self._memory)

    def read(self, at: Position, bits: int) -> str:
        b, value = self._b, "0"
        for done in range(0, bits, 64):
            size = min(64, bits - done)
            low, high, shift = self._words_at(at.after(done), size)
            chunk = b.emit(f"load i64, ptr {low}")
            upper = b.emit(f"load i64, ptr {high}") if high else "0"
            chunk = (
                b.call_external("i64", "llvm.fshr.i64", f"i64 {upper}", f"i64 {chunk}", f"i64 {shift}")
                if high
                else b.emit(f"lshr i64 {chunk}, {shift}")
            )
            chunk = b.resize(b.emit(f"and i64 {chunk}, {(1 << size) - 1}"), 64, b.int_bits, signed=False)
            value = b.emit(f"or {b.int} {value}, {b.emit(f'shl {b.int} {chunk}, {done}')}") if done else chunk
        return value

    def write(self, at: Position, bits: int, value: str) -> None:
        """`value` must fit in `bits`."""
        b = self._b
        for done in range(0, bits, 64):
            chunk = b.word(b.emit(f"lshr {b.int} {value}, {done}") if done else value)
            low, high, shift = self._words_at(at.after(done), min(64, bits - done))
            self._merge(low, b.emit(f"shl i64 {chunk}, {shift}"))
            if high:
                self._merge(high, b.call_external("i64", "llvm.fshl.i64", "i64 0", f"i64 {chunk}", f"i64 {shift}"))

    def item_position(self, first: Position, index: str, bits: int) -> Position:
        b = self._b
        return Position(first.bits, b.emit(f"add i64 {b.emit(f'mul i64 {b.word(index)}, {bits}')}, {first.base or 0}"))

    def _words_at(self, at: Position, bits: int) -> tuple[str, str | None, str]:
        """The address of a field's word, that of the next if the field may reach into it, and the field's shift."""
        b = self._b
        if at.base:
            position = b.emit(f"add i64 {at.base}, {at.bits}")
            word, shift = b.emit(f"lshr i64 {position}, 6"), b.emit(f"and i64 {position}, 63")
        else:
            word, shift = map(str, divmod(at.bits, 64))
        low = b.offset(self._memory, word, 8)
        return low, b.offset(low, "1", 8) if at.base or int(shift) + bits > 64 else None, shift

    def _merge(self, address: str, bits: str) -> None:
        b = self._b
        b.do(f"store i64 {b.emit(f'or i64 {bits}, ' + b.emit(f'load i64, ptr {address}'))}, ptr {address}")

    def _copy(self, target: str, source: str) -> None:
        b = self._b

        def copy_word(word: str) -> None:
            b.do(f"store i64 {b.emit(f'load i64, ptr {b.offset(source, word, 8)}')}, ptr {b.offset(target, word, 8)}")

        self._each_word(self._words, copy_word)

    def _each_word(self, count: int, handle: Callable[[str], None]) -> None:
        if count > MOST_UNROLLED_WORDS:
            self._b.repeat(str(count), lambda index: handle(self._b.word(index)))
        else:
            for word in range(count):
                handle(str(word))


def unpack(b: Builder, key: Key, shape: Shape, at: Position = Position()) -> Value:  # noqa: B008
    match shape:
        case Number(low, high, types):
            b.literal(high), b.literal(high - low)  # the translation needs integers this wide
            code = key.read(at, shape.bits)
            return Int(b.emit(f"add nsw {b.int} {code}, {b.literal(low)}") if low else code, frozenset(types))
        case Letter(alphabet):
            return _look_up(
                b, b.tables.derived(alphabet, "letters", lambda: np.array(alphabet)), key.read(at, shape.bits)
            )
        case Atom(obj):
            return Const(obj)
        case Record(cls, parts):
            return Fixed(cls, tuple(unpack(b, key, part, position) for part, position in _laid_out(parts, at)))
        case Row(cls, size, item):
            count, kind = integer(b, unpack(b, key, size, at)), _kind(item)
            start = Pointer(b.allocate(str(size.high), stride(b, kind)))

            def unpack_item(index: str) -> None:
                position = key.item_position(at.after(size.bits), index, item.bits)
                store(b, item_address(b, start, index, kind), unpack(b, key, item, position), kind)

            b.repeat(count.reg, unpack_item)
            return Span(cls, start, count, kind, _size(size), made_at_run_time(cls))
    tag, inner = Int(key.read(at, shape.tag_bits)), at.after(shape.tag_bits)
    if not shape.options:
        b.trip(Cause.MISFIT)

    def option(number: int) -> Value:
        if number == len(shape.options) - 1:
            return unpack(b, key, shape.options[number], inner)
        chosen = calculate(b, operator.eq, tag, Const(number))
        return branch(b, chosen, lambda: unpack(b, key, shape.options[number], inner), lambda: option(number + 1))

    only_atoms = all(isinstance(one, Atom) for one in shape.options)
    return Union(tag, zero(_kind(shape)).options) if only_atoms else option(0)  # type: ignore[attr-defined]


def _size(length: Number) -> int | None:
    return None if length.bits else length.low


def _kind(shape: Shape) -> Value:
    match shape:
        case Number(types=types):
            return Int("", frozenset(types))
        case Letter():
            return Int()
        case Atom(obj):
            return Const(obj)
        case Record(cls, parts):
            return Fixed(cls, tuple(map(_kind, parts)))
        case Row(cls, size, item):
            return Span(cls, Pointer(), Int(), _kind(item), _size(size), made_at_run_time(cls))
    return Union(Int(), tuple(map(_kind, shape.options))) if shape.options else NEVER


def pack(b: Builder, key: Key, shape: Shape, value: Value, at: Position = Position()) -> None:  # noqa: B008
    """Trips with `MISFIT` if the value does not have the shape."""

    def pack_option(option: Value) -> None:
        if isinstance(option, Opaque):
            raise option.error
        wanted = kinds.family_of_object(option.obj) if isinstance(option, Const) else kinds.family(option)
        options = shape.options if isinstance(shape, Choice) else (shape,)
        tag = next((tag for tag, one in enumerate(options) if shapes.family(one) == wanted), None)
        if tag is None:
            b.trip(Cause.MISFIT)
        tag_bits = shape.tag_bits if isinstance(shape, Choice) else 0
        key.write(at, tag_bits, str(tag))
        _pack_family(b, key, options[tag], option, at.after(tag_bits))

    dispatch(b, value, pack_option)


def _pack_family(b: Builder, key: Key, shape: Shape, value: Value, at: Position) -> None:
    match shape:
        case Number(low, high, types):
            number = lift(b, value)
            assert isinstance(number, Int)
            if not b.revised:
                types |= number.types
            code = b.emit(f"sub {b.int} {number.reg}, {b.literal(low)}") if low else number.reg
            b.guard(b.emit(f"icmp ule {b.int} {code}, {b.literal(high - low)}"), Cause.MISFIT)
            key.write(at, shape.bits, code)
        case Letter(alphabet):
            letter = integer(b, value).reg
            guard_between(b, letter, 0, alphabet[-1], Cause.MISFIT)
            code = _look_up(b, b.tables.derived(alphabet, "codes", lambda: _codes(alphabet)), letter).reg
            guard_between(b, code, 0, len(alphabet) - 1, Cause.MISFIT)
            key.write(at, shape.bits, code)
        case Record(_, parts):
            items = lift(b, value) if class_of(value) not in (tuple, str) else view(b, value)
            assert isinstance(items, (Fixed, Span))
            count = Const(len(items.items)) if isinstance(items, Fixed) else length(b, items)
            require(b, calculate(b, operator.eq, count, Const(len(parts))), Cause.MISFIT)
            for index, (part, position) in enumerate(_laid_out(parts, at)):
                pack(b, key, part, stored_item(b, items, Const(index)), position)
        case Row(cls, size, item):
            items, count = view(b, value), length(b, value)
            pack(b, key, size, count, at)
            if cls is frozenset:  # equal sets must pack alike, whatever the order of their items
                items = _sorted_codes(b, item, items)

            def pack_item(index: str) -> None:
                position = key.item_position(at.after(size.bits), index, item.bits)
                entry = stored_item(b, items, Int(index))
                if cls is frozenset:
                    for (start, bits), chunk in zip(_chunks(item), leaves(entry), strict=True):
                        key.write(position.after(start), bits, chunk.reg)
                else:
                    pack(b, key, item, entry, position)

            b.repeat(integer(b, count).reg, pack_item)


def _sorted_codes(b: Builder, shape: Shape, members: Value) -> Fixed | Span:
    def code(member: Value) -> Value:
        pack(b, key := Key(b, shapes.words(shape)), shape, member)
        return pair(*(Int(key.read(Position(start), bits)) for start, bits in _chunks(shape)))

    with b.at(b.place.at(_sorted_codes)):
        codes = gather(b, lambda keep: iterate(b, members, lambda member: keep(code(member)), any_order=True))
        return view(b, b.run(sorted, codes))


def _chunks(shape: Shape) -> list[tuple[int, int]]:
    """The start and size of each piece of a packed value, the highest first, so that they sort as the whole does."""
    return [(start, min(CHUNK_BITS, shape.bits - start)) for start in reversed(range(0, shape.bits, CHUNK_BITS))]


def _laid_out(parts: tuple[Shape, ...], at: Position) -> list[tuple[Shape, Position]]:
    positions = [at]
    for part in parts:
        positions.append(positions[-1].after(part.bits))
    return [*zip(parts, positions, strict=False)]


def _codes(alphabet: tuple[int, ...]) -> np.ndarray:
    codes = np.full(alphabet[-1] + 1, -1)
    codes[[*alphabet]] = range(len(alphabet))
    return codes


def _look_up(b: Builder, table: np.ndarray, index: str) -> Int:
    start = address_literal(b.tables.derived(table, "array", lambda: b.tables.keep(table.astype(np.int32))))
    return Int(b.resize(b.emit(f"load i32, ptr {b.offset(start, b.word(index), 4)}"), 32, b.int_bits))

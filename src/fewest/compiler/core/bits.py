"""Writes and reads a state as a stream of bit fields.

The range of each field is data in the context's layout, so that widening one needs no new code.
"""

from collections.abc import Callable, Hashable
from copy import copy
from typing import Self

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.unions import holds_itself
from fewest.compiler.core.values import NONE, POINTER, Type, Value
from fewest.compiler.ir.function import CONSTANT, CONTEXT
from fewest.compiler.ir.runtime import FIELD_CELLS, LENGTH, LETTERS, LIMB_BITS, SMALL_BITS, Cause, Context, Field, Head

GROUP = 4
ITEMS = "items"  # the part that a row repeats

# A cursor is the word being filled or emptied, the bits in it, where the next word goes, and where the key ends.
CURSOR = "{i64, i64, ptr, ptr}"
PUT = f"""
define internal void @put(ptr %cursor, i64 %code, i64 %bits) alwaysinline {{
  %fill.at = getelementptr i64, ptr %cursor, i64 1
  %word = load i64, ptr %cursor
  %fill = load i64, ptr %fill.at
  %shifted = shl i64 %code, %fill
  %both = or i64 %word, %shifted
  %filled = add i64 %fill, %bits
  store i64 %both, ptr %cursor
  store i64 %filled, ptr %fill.at
  %is.full = icmp uge i64 %filled, 64
  br i1 %is.full, label %spill, label %done
spill:
  %next.at = getelementptr i64, ptr %cursor, i64 2
  %end.at = getelementptr i64, ptr %cursor, i64 3
  %next = load ptr, ptr %next.at
  %end = load ptr, ptr %end.at
  %after = getelementptr i64, ptr %next, i64 1
  store ptr %after, ptr %next.at
  %taken = sub i64 64, %fill
  %rest = lshr i64 %code, %taken
  %left = sub i64 %filled, 64
  store i64 %rest, ptr %cursor
  store i64 %left, ptr %fill.at
  %has.room = icmp ult ptr %next, %end
  br i1 %has.room, label %write, label %done
write:
  store i64 %both, ptr %next, {CONTEXT}
  br label %done
done:
  ret void
}}"""
TAKE = """
define internal i64 @take(ptr %cursor, i64 %bits, i64 %mask) alwaysinline {
  %fill.at = getelementptr i64, ptr %cursor, i64 1
  %word = load i64, ptr %cursor
  %fill = load i64, ptr %fill.at
  %left = sub i64 %fill, %bits
  %is.short = icmp slt i64 %left, 0
  br i1 %is.short, label %refill, label %enough
enough:
  %rest = lshr i64 %word, %bits
  store i64 %rest, ptr %cursor
  store i64 %left, ptr %fill.at
  %code = and i64 %word, %mask
  ret i64 %code
refill:
  %next.at = getelementptr i64, ptr %cursor, i64 2
  %next = load ptr, ptr %next.at
  %after = getelementptr i64, ptr %next, i64 1
  store ptr %after, ptr %next.at
  %fresh = load i64, ptr %next
  %high = shl i64 %fresh, %fill
  %both = or i64 %word, %high
  %taken = sub i64 0, %left
  %fresh.rest = lshr i64 %fresh, %taken
  %fresh.left = add i64 %left, 64
  store i64 %fresh.rest, ptr %cursor
  store i64 %fresh.left, ptr %fill.at
  %joined = and i64 %both, %mask
  ret i64 %joined
}"""


class _Stream:
    def __init__(self, b: Builder, layout: str, cursor: str, *, is_canonical: bool = True) -> None:
        self._b, self._layout, self._cursor = b, layout, cursor
        self._group: list[str] | None = None  # the codes of the items that are put or taken together
        self._path: tuple[Hashable, ...] = ()
        self.is_canonical = is_canonical  # whether equal values must pack alike

    def part(self, name: Hashable) -> Self:
        """The same stream, for the fields of one part of a value."""
        part = copy(self)
        part._path = (*self._path, name)
        return part

    def descend(self, type_: Type, body: Callable[..., Value | None], *values: Value) -> Value:
        """`body(builder, stream, *values)`. The levels of a type that holds itself share a function and fields."""
        if not holds_itself(self._b, type_):
            return body(self._b, self, *values) or NONE

        def anew(b: Builder, layout: Value, cursor: Value, *values: Value) -> Value:
            b.declarations |= {PUT, TAKE}
            stream = type(self)(b, layout.reg, cursor.reg, is_canonical=self.is_canonical)
            return body(b, stream.part(type_).part(ITEMS), *values) or NONE

        pointers = (Value(POINTER, (each,)) for each in (self._layout, self._cursor))
        return self._b.outline((type(self), type_, self.is_canonical), anew, *pointers, *values)

    def _in_groups(self, size: str, bits: str, body: Callable[[str, Callable[[str], None]], None]) -> str:
        """A loop over whole groups of items, if they fit a field. Gives the position at which it stops."""
        b = self._b
        is_narrow = b.emit(f"icmp ule i64 {bits}, {LIMB_BITS // GROUP}")
        end = b.emit(f"select i1 {is_narrow}, i64 {b.emit(f'and i64 {size}, {-GROUP}')}, i64 0")
        slot, header, after = b.slot("i64", "0"), b.new_block(), b.new_block()

        def leave_unless(bit: str) -> None:
            going_on, b.block = b.fork(bit)
            b.jump(after)
            b.block = going_on

        b.jump(header)
        b.block = header
        start = b.emit(f"load i64, ptr {slot}")
        leave_unless(b.emit(f"icmp ult i64 {start}, {end}"))
        body(start, leave_unless)
        b.do(f"store i64 {b.emit(f'add nuw i64 {start}, {GROUP}')}, ptr {slot}")
        b.jump(header)
        b.block = after
        return start

    def _head(self, cell: Head, leaf: str = "i64") -> str:
        return self._b.load((leaf,), self._b.offset(self._layout, cell.value, 8), CONSTANT)[0]

    def _field(self, field: Field | None = None) -> tuple[int, str, str, str]:
        """Its number, least value, bits and mask."""
        b = self._b
        number = b.unit.field(self._path, field)
        low, bits, mask = b.load(("i64",) * 3, b.offset(self._layout, len(Head) + FIELD_CELLS * number, 8), CONSTANT)
        return number, low, bits, mask


def _cursor(b: Builder, start: str, end: str) -> str:
    cursor = b.slot(CURSOR, "zeroinitializer")
    for cell, pointer in ((2, start), (3, end)):
        b.do(f"store ptr {pointer}, ptr {b.offset(cursor, cell, 8)}")
    return cursor


class Writer(_Stream):
    @classmethod
    def open(cls, b: Builder, layout: str, start: str, end: str, *, is_canonical: bool) -> Self:
        b.declarations.add(PUT)
        return cls(b, layout, _cursor(b, start, end), is_canonical=is_canonical)

    def put(self, register: str, least_bits: int = 0, most_bits: int = SMALL_BITS) -> None:
        b, (number, low, bits, mask) = self._b, self._field(Field(ITEMS in self._path, least_bits, most_bits))
        code = b.emit(f"sub i64 {register}, {low}")
        if self._group is not None:
            self._group.append(code)
            return
        self._require(b.emit(f"icmp ule i64 {code}, {mask}"), number, register)
        b.do(f"call void @put(ptr {self._cursor}, i64 {code}, i64 {bits})")

    def put_row(self, size: str, put_item: Callable[[str, Self], None], *, is_one_field: bool) -> None:
        """Narrow items are put a group at a time. What is left over, or does not fit, goes item by item."""
        b, items, first = self._b, self.part(ITEMS), "0"
        if is_one_field:
            _, _, bits, mask = items._field()

            def put_group(start: str, leave_unless: Callable[[str], None]) -> None:
                grouping, whole, seen = copy(items), "0", "0"
                codes = grouping._group = []
                for offset in range(GROUP):
                    put_item(b.emit(f"add nuw i64 {start}, {offset}"), grouping)
                for code in reversed(codes):
                    whole, seen = (
                        b.emit(f"or i64 {b.emit(f'shl i64 {whole}, {bits}')}, {code}"),
                        b.emit(f"or i64 {seen}, {code}"),
                    )
                leave_unless(b.emit(f"icmp ule i64 {seen}, {mask}"))
                b.do(f"call void @put(ptr {self._cursor}, i64 {whole}, i64 {b.emit(f'mul i64 {bits}, {GROUP}')})")

            first = self._in_groups(size, bits, put_group)
        b.repeat(size, lambda position: put_item(position, items), first)

    def put_wide(self, register: str, width: int, *, used_bits: int = 0) -> None:
        """An integer of any width. With `used_bits`, it is known to use just so many."""
        b = self._b
        for start in range(0, used_bits or width, LIMB_BITS):
            limb = b.resize(b.emit(f"lshr i{width} {register}, {start}"), width, 64)
            least_bits = max(0, min(LIMB_BITS, used_bits - start))
            self.part(start).put(b.emit(f"and i64 {limb}, {(1 << LIMB_BITS) - 1}"), least_bits, LIMB_BITS)

    def put_letter(self, letter: str) -> None:
        """By its place in the alphabet of the states. One that is not in it yet trips, as a misfit of `LETTERS`."""
        b = self._b
        wide = b.resize(letter, 32, 64, signed=False)
        (place,) = b.load(("i32",), b.offset(self._head(Head.PLACES, "ptr"), wide, 4), CONSTANT)
        self._require(b.emit(f"icmp ne i32 {place}, 0"), LETTERS, wide)
        self.put(b.resize(b.emit(f"sub i32 {place}, 1"), 32, 64, signed=False))

    def close(self, key: str) -> None:
        """Fill the key with zeros. A state that is too long trips, as a misfit of `LENGTH`."""
        b = self._b
        cells = enumerate(("i64", "i64", "ptr", "ptr"))
        word, fill, following, end = (b.emit(f"load {leaf}, ptr {b.offset(self._cursor, n, 8)}") for n, leaf in cells)
        first, last, limit = (b.emit(f"ptrtoint ptr {pointer} to i64") for pointer in (key, following, end))
        written = b.emit(f"sub i64 {last}, {first}")
        total = b.emit(f"add i64 {b.emit(f'shl i64 {written}, 3')}, {fill}")
        self._require(b.emit(f"icmp ule i64 {total}, {self._head(Head.BITS)}"), LENGTH, total)
        spare = b.emit(f"ashr i64 {b.emit(f'sub i64 {limit}, {last}')}, 3")

        def pad(index: str) -> None:
            content = b.emit(f"select i1 {b.emit(f'icmp eq i64 {index}, 0')}, i64 {word}, i64 0")
            b.store(("i64",), [content], b.offset(following, index, 8), CONTEXT)

        b.repeat(spare, pad)

    def _require(self, fits: str, number: int, register: str) -> None:
        b = self._b
        passed, failed = b.fork(fits)
        b.block.end += ", !prof !0"
        b.block = failed
        b.write_context(Context.MISFIT_FIELD, str(number))
        b.write_context(Context.MISFIT_VALUE, register)
        b.attempt(lambda: b.trip(Cause.RANGE))
        b.block = passed


class Reader(_Stream):
    @classmethod
    def open(cls, b: Builder, layout: str, start: str) -> Self:
        b.declarations.add(TAKE)
        return cls(b, layout, _cursor(b, start, "null"))

    def take(self) -> str:
        b, (_, low, bits, mask) = self._b, self._field()
        if self._group is not None:
            return b.emit(f"add i64 {self._group.pop(0)}, {low}")
        return b.emit(f"add i64 {b.emit(f'call i64 @take(ptr {self._cursor}, i64 {bits}, i64 {mask})')}, {low}")

    def take_row(self, size: str, take_item: Callable[[str, Self], None], *, is_one_field: bool) -> None:
        b, items, first = self._b, self.part(ITEMS), "0"
        if is_one_field:
            _, _, bits, mask = items._field()

            def take_group(start: str, leave_unless: Callable[[str], None]) -> None:
                grouping, all_bits = copy(items), b.emit(f"mul i64 {bits}, {GROUP}")
                whole = b.emit(f"call i64 @take(ptr {self._cursor}, i64 {all_bits}, i64 -1)")
                shifts = (b.emit(f"mul i64 {bits}, {offset}") for offset in range(GROUP))
                grouping._group = [
                    b.emit(f"and i64 {b.emit(f'lshr i64 {whole}, {shift}')}, {mask}") for shift in shifts
                ]
                for offset in range(GROUP):
                    take_item(b.emit(f"add nuw i64 {start}, {offset}"), grouping)

            first = self._in_groups(size, bits, take_group)
        b.repeat(size, lambda position: take_item(position, items), first)

    def take_letter(self) -> str:
        return self._b.load(("i32",), self._b.offset(self._head(Head.ALPHABET, "ptr"), self.take(), 4), CONSTANT)[0]

    def take_wide(self, width: int, *, used_bits: int = 0) -> str:
        b, whole = self._b, "0"
        for start in range(0, used_bits or width, LIMB_BITS):
            limb = b.resize(self.part(start).take(), 64, width, signed=False)
            whole = b.emit(f"or i{width} {whole}, {b.emit(f'shl i{width} {limb}, {start}')}")
        return whole

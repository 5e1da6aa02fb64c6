"""Frozensets of names, characters or small integers: an integer with a bit for each possible item."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from fewest.compiler.core import order
from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.cells import Cell
from fewest.compiler.core.flow import Junction, loop
from fewest.compiler.core.registry import describes
from fewest.compiler.core.unions import convert, held, join
from fewest.compiler.core.values import NEVER, Puller, Type, Value, const, is_const, plain
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.types import objects
from fewest.compiler.types.choices import ChoiceType
from fewest.compiler.types.hashed.sets import SetType, unordered_hash
from fewest.compiler.types.numeric.integers import SMALL, IntType, boolean, index, small
from fewest.compiler.types.protocols import iterate
from fewest.compiler.types.sequences.characters import CHAR
from fewest.compiler.types.sequences.shuffled import any_order, gathered, loose
from fewest.compiler.types.sequences.spans import SpanType
from fewest.compiler.types.survey import Survey

MOST_BITS = 4096
MOST_INTEGER = 255
ASCII = 128


class BitSetType(Type):
    cls = frozenset

    def __init__(self, item: Type, width: int) -> None:
        super().__init__(item, width)
        self.item, self.width, self.leaves = item, width, (f"i{width}",)

    def parts(self, b: Builder) -> Sequence[Type]:
        return (self.item,)

    def join(self, b: Builder, other: Any) -> Type:
        if not isinstance(other, BitSetType):
            if isinstance(other, SetType):
                other.cell.admit(b, self.item)
                return other
            return other.join(b, self)
        return self.with_room_for(b, other.item, other.width) or self._hashed(b, other.item)

    def with_room_for(self, b: Builder, item: Type, width: int = 0) -> "BitSetType | None":
        """None if such items cannot be told by a bit."""
        return bit_set_of(b, join(b, self.item, held(b, item)), max(self.width, width))

    def _hashed(self, b: Builder, item: Type) -> Type:
        hashed: Type = b.unit.remember(
            (BitSetType, self, item), lambda: SetType(frozenset, Cell(join(b, self.item, item)))
        )
        return hashed

    def accepts(self, other: Type) -> bool:
        if not isinstance(other, BitSetType) or self.width != other.width:
            return False
        return other.item is NEVER or self.item.accepts(other.item)

    def convert(self, b: Builder, value: Value) -> Value:
        source = value.type
        if isinstance(source, BitSetType) and self.is_numbered_like(source) and source.width <= self.width:
            return Value(self, (b.resize(value.reg, source.width, self.width, signed=False),))
        return self.with_items(b, Value(self, ("0",)), value, Cause.FORM)

    def covering(self, b: Builder, child: Any) -> Type:
        item = child.item if isinstance(child, BitSetType) else child.item(b)
        if self.item is not NEVER and item.family != self.item.family:
            return self
        return self.with_room_for(b, item, getattr(child, "width", 0)) or self._hashed(b, item)

    def is_numbered_like(self, other: "BitSetType") -> bool:
        kinds = {(type(each.item), each.item.cls) for each in (self, other) if each.item is not NEVER}
        return len(kinds) <= 1

    def literal(self, b: Builder, obj: Any) -> Value:
        number = self.item.numbering.add if isinstance(self.item, ChoiceType) else int
        return Value(self, (str(sum(1 << number(item) for item in obj)),))

    def place(self, b: Builder, item: Value) -> str | None:
        """The bit that an equal item would have, which may lie outside the set. None if that cannot be told."""
        if isinstance(self.item, ChoiceType) and item.cls is self.item.cls:
            if is_const(item):
                return str(self.item.numbering.find(item.obj))
            return item.reg if isinstance(item.type, ChoiceType) else None
        if isinstance(self.item, IntType) and item.cls in (int, bool):
            return index(b, item)
        if self.item == CHAR and item.cls is str and (letter := plain(b, item)).type == CHAR:
            return b.resize(letter.reg, 32, 64, signed=False)
        return None

    def bit(self, b: Builder, place: str) -> tuple[str, str]:
        """Whether the place is in range, and a set of just that item or else none."""
        t, is_inside = self.leaves[0], b.emit(f"icmp ult i64 {place}, {self.width}")
        shifted = b.emit(f"shl {t} 1, {b.resize(place, 64, self.width, signed=False)}")
        return is_inside, b.emit(f"select i1 {is_inside}, {t} {shifted}, {t} 0")

    def has(self, b: Builder, value: Value, place: str) -> Value:
        t, (_, bit) = self.leaves[0], self.bit(b, place)
        shared = b.emit(f"and {t} {value.reg}, {bit}")
        return boolean(b.emit(f"icmp ne {t} {shared}, 0"))

    def with_items(self, b: Builder, value: Value, items: Value, cause: Cause) -> Value:
        t, slot = self.leaves[0], b.slot(self.leaves[0], value.reg)

        def add(item: Value) -> None:
            place = self.place(b, convert(b, item, self.item.general(b) if self.item.cls is int else self.item))
            assert place
            is_inside, bit = self.bit(b, place)
            b.guard(is_inside, cause)
            b.do(f"store {t} {b.emit(f'or {t} {bit}, ' + b.emit(f'load {t}, ptr {slot}'))}, ptr {slot}")

        iterate(b, any_order(b, items), add)
        return Value(self, (b.emit(f"load {t}, ptr {slot}"),))

    def count(self, b: Builder, value: Value) -> Value:
        t = self.leaves[0]
        return small(b.resize(b.external(t, f"llvm.ctpop.{t}", f"{t} {value.reg}"), self.width, 64))

    def is_shuffled(self, b: Builder, value: Value) -> str:
        return order.of_set(b, self.count(b, value).reg)

    def puller(self, b: Builder, value: Value) -> Puller:
        """A word at a time."""
        words, first_bit = b.slot(self.leaves[0], value.reg), b.slot("i64", "0")
        left = b.slot("i64", b.resize(value.reg, self.width, 64))

        def next_word(found: Junction, done: Junction) -> None:
            found.jump_unless(b.emit(f"icmp eq i64 {b.emit(f'load i64, ptr {left}')}, 0"))
            bit = b.emit(f"add nuw i64 {b.emit(f'load i64, ptr {first_bit}')}, 64")
            done.jump_unless(b.emit(f"icmp ult i64 {bit}, {self.width}"))
            word = b.emit(f"load i64, ptr {b.offset(words, b.emit(f'lshr i64 {bit}, 3'))}")
            b.do(f"store i64 {bit}, ptr {first_bit}")
            b.do(f"store i64 {word}, ptr {left}")

        def pull(done: Junction) -> Value:
            if self.width == 64:
                done.jump_unless(b.emit(f"icmp ne i64 {b.emit(f'load i64, ptr {left}')}, 0"))
            else:
                with b.framed(changing=()):
                    loop(b, lambda found: next_word(found, done))
            if self.item is NEVER:
                b.trip(Cause.UNSUPPORTED)
            word = b.emit(f"load i64, ptr {left}")
            b.do(f"store i64 {b.emit(f'and i64 {word}, ' + b.emit(f'sub i64 {word}, 1'))}, ptr {left}")
            offset = b.external("i64", "llvm.cttz.i64", f"i64 {word}", "i1 true")
            place = b.emit(f"add nuw i64 {offset}, {b.emit(f'load i64, ptr {first_bit}')}")
            return Value(self.item, (b.resize(place, 64, 32 if self.item == CHAR else 64),))

        return pull

    def box(self, b: Builder, value: Value) -> str:
        return objects.call(b, const(frozenset), [loose(b, gathered(b, value))])

    def unbox(self, b: Builder, pointer: str) -> Value:
        items = SpanType(tuple, self.item).unbox(b, objects.new(b, "PySequence_Tuple", f"ptr {pointer}"))
        return self.with_items(b, Value(self, ("0",)), items, Cause.FORM)

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        if isinstance(self.item, ChoiceType):
            shifted = b.emit(f"lshr {self.leaves[0]} {value.reg}, {self.item.numbers.start}")
            bits.put_wide(shifted, self.width, used_bits=len(self.item.numbers))
        else:
            bits.put_wide(value.reg, self.width)

    def unpack(self, b: Builder, bits: Reader) -> Value:
        if not isinstance(self.item, ChoiceType):
            return Value(self, (bits.take_wide(self.width),))
        shifted = bits.take_wide(self.width, used_bits=len(self.item.numbers))
        return Value(self, (b.emit(f"shl {self.leaves[0]} {shifted}, {self.item.numbers.start}"),))

    def hash(self, b: Builder, value: Value) -> str:
        return b.outline(unordered_hash, unordered_hash, value).reg


def is_set(type_: Type) -> bool:
    return isinstance(type_, (SetType, BitSetType))


def bit_set_of(b: Builder, item: Type, width: int = 0) -> BitSetType | None:
    if isinstance(item, ChoiceType) and item.equals_by_number and not issubclass(item.cls, (int, float, tuple)):
        width = max(width, item.numbers.stop)
    elif item == CHAR and b.unit.policy.int_bit_sets:
        width = ASCII
    elif isinstance(item, IntType) and item.cls is int and item.width == 64 and b.unit.policy.int_bit_sets:
        item, width = SMALL, width or 64
    elif item is not NEVER:
        return None
    return BitSetType(item, -(-max(width, 1) // 64) * 64) if width <= MOST_BITS else None


def combined(b: Builder, name: str, ours: Value, other: Value) -> Value | None:
    """A union, an intersection or a difference, with a set or a row. None unless its items have bits."""
    if not (pair := _alike(b, ours, other) or _with_bits_for(b, ours, other)):
        return None
    t, (x, y) = pair[0].type.leaves[0], (each.reg for each in pair)
    if name == "difference":
        y = b.emit(f"xor {t} {y}, -1")
    instruction = {"union": "or", "symmetric_difference": "xor"}.get(name, "and")
    return Value(pair[0].type, (b.emit(f"{instruction} {t} {x}, {y}"),))


def related(b: Builder, name: str, left: Value, right: Value) -> Value | None:
    """Whether two sets are "equal", or as `issubset` or `isdisjoint` asks. None unless both are bit sets."""
    if not (pair := _alike(b, left, right)):
        return None
    t, (x, y) = pair[0].type.leaves[0], (each.reg for each in pair)
    if name == "equal":
        return boolean(b.emit(f"icmp eq {t} {x}, {y}"))
    shared = b.emit(f"and {t} {x}, {y}")
    return boolean(b.emit(f"icmp eq {t} {shared}, {x if name == 'issubset' else 0}"))


def _alike(b: Builder, left: Value, right: Value) -> tuple[Value, Value] | None:
    """Both as bits of one width, if they can be."""
    ours, theirs = left.type, right.type
    if not (isinstance(ours, BitSetType) and isinstance(theirs, BitSetType) and ours.is_numbered_like(theirs)):
        return None
    both = ours.with_room_for(b, theirs.item, theirs.width)
    return (convert(b, left, both), convert(b, right, both)) if both else None


def _with_bits_for(b: Builder, ours: Value, items: Value) -> tuple[Value, Value] | None:
    own: Any = ours.type
    source: Any = items.type
    item = source.item if isinstance(source, BitSetType) else source.span_type(b).item
    if item is not NEVER and own.item is not NEVER and item.family != own.item.family:
        return None
    if not (both := own.with_room_for(b, item)):
        return None
    return convert(b, ours, both), both.with_items(b, Value(both, ("0",)), items, Cause.SPARSE)


@describes(set, frozenset)
def _describe(survey: Survey, sets: Sequence[Any]) -> Type:
    cls, members = type(sets[0]), [*chain.from_iterable(sets)]
    item = survey.of(members)
    is_sparse = isinstance(item, IntType) and not 0 <= min(members) <= max(members) <= MOST_INTEGER
    if cls is frozenset and not is_sparse and not survey.wants_contents and item != CHAR:
        width = 2 * max(members) + 1 if isinstance(item, IntType) else 0  # with room for those not yet seen
        if bit_set := bit_set_of(survey.b, item, width):
            return bit_set
    return SetType(cls, Cell(item))

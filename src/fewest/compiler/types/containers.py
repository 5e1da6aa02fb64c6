"""What lists, deques, sets and dicts share: a header in the arena, and items that lie in a row."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from fewest.compiler.core import journal, order
from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.cells import Cell
from fewest.compiler.core.flow import branch
from fewest.compiler.core.registry import primitive, union_primitive
from fewest.compiler.core.unions import convert, select
from fewest.compiler.core.values import NONE, POINTER, Consumer, Puller, Type, Value, const, is_const, plain
from fewest.compiler.ir.function import HEADER
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading.copies import Originals
from fewest.compiler.loading.support import filled, is_unchanging
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.integers import INT, SMALL, boolean, index, small
from fewest.compiler.types.protocols import counting_puller
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.shuffled import ShuffledType, as_bit, gathered, loose
from fewest.compiler.types.sequences.spans import SequenceType, SpanType

CELLS = ("frozen", "data", "size", "capacity", "origin", "is_shuffled", "version", "index", "slots", "used")
FIELDS = {name: cell for cell, name in enumerate(CELLS)}  # "origin" is the address of the object that it is a copy of
FIELDS |= {"front": FIELDS["index"], "maxlen": FIELDS["slots"]}  # of a deque, which has no index
LASTING = "2"  # in place of 1 for "frozen": a copy of a constant, or of a cached result
OUTLIVES = "this changes an object that outlives the call", "change a copy, or return the new value"


class ReferenceType(Type):
    """A pointer to memory whose first cell says whether it is frozen: a constant, part of a state, or cached."""

    leaves, is_mutable = POINTER.leaves, True

    def freeze(self, b: Builder, value: Value, each: Consumer) -> None:
        def mark() -> None:
            set_field(b, value, "frozen", "1")
            self.each_part(b, value, each)

        b.when(is_changeable(b, value), mark)

    def prepare_to_last(self, b: Builder, value: Value) -> None:
        set_field(b, value, "frozen", LASTING)

    def carried_in(self, b: Builder, pointer: str, convert: Callable[[], Value]) -> Value:
        if is_unchanging(self.cls):
            return convert()
        numbers = b.unit.remember(ReferenceType, dict)
        kind = self.cls, self.cell.leader if isinstance(self, ContainerType) else None
        type_number = numbers.setdefault(kind, len(numbers))
        given = [const(objects.originals(b)), objects.wrap(pointer), const(type_number)]
        address = objects.as_i64(b, objects.call(b, const(Originals.address_of), given))

        def copy() -> Value:
            value = convert()
            is_constant = objects.as_i64(b, objects.call(b, const(Originals.note), [*given, _address(b, value)]))
            b.when(b.emit(f"icmp ne i64 {is_constant}, 0"), lambda: self.prepare_to_last(b, value))
            return value

        known = Value(self, (b.emit(f"inttoptr i64 {address} to ptr"),))
        has_copy = b.resize(b.emit(f"icmp ne i64 {address}, 0"), 1, 64, signed=False)
        return select(b, has_copy, [copy, lambda: known], self)

    def carried_back(self, b: Builder, value: Value, made: str) -> str:
        if is_unchanging(self.cls):
            return made
        given = [const(objects.originals(b)), _address(b, value), objects.wrap(made)]
        return objects.call(b, const(Originals.updated), given)

    def identity(self, b: Builder, value: Value, other: Value) -> Value:
        """A frozen one is a copy, and two copies may be of one object."""
        made = [each for each in (value, other) if isinstance(each.type, ReferenceType)]
        is_same = b.emit(f"icmp eq ptr {value.reg}, {other.reg}") if len(made) == 2 else "false"
        b.guard(b.any_of(is_same, *(is_changeable(b, each) for each in made)), Cause.UNSUPPORTED)
        return boolean(is_same)


def is_changeable(b: Builder, value: Value) -> str:
    return b.emit(f"icmp eq i64 {field(b, value, 'frozen')}, 0")


def is_lasting(b: Builder, value: Value) -> str:
    return b.emit(f"icmp eq i64 {field(b, value, 'frozen')}, {LASTING}")


def _address(b: Builder, value: Value) -> Value:
    return Value(INT, (b.emit(f"ptrtoint ptr {value.reg} to i64"),))


class ContainerType(ReferenceType, SequenceType):
    base: Any  # the built-in class
    header_cells = 6
    minds_changes_in_loops = False

    def __init__(self, cls: type, cell: Cell) -> None:
        super().__init__(cls, cell.leader)
        self.cls, self.cell = cls, cell

    def like(self, cls: type, cell: Cell) -> Self:
        return type(self)(cls, cell)

    def item(self, b: Builder) -> Type:
        return self.cell.read(b)

    def parts(self, b: Builder) -> Sequence[Type]:
        return (self.item(b),)

    def join(self, b: Builder, other: Any) -> Type:
        if not isinstance(other, ContainerType):
            return other.join(b, self)
        return self if self.accepts(other) else self.like(self.cls, self.cell.unify(b, other.cell))

    def accepts(self, other: Any) -> bool:
        return type(other) is type(self) and self.cls is other.cls and self.cell.leader is other.cell.leader

    def convert(self, b: Builder, value: Value) -> Value:
        if isinstance(value.type, ContainerType):
            self.cell.unify(b, value.type.cell)
            return Value(self, value.regs)
        copy = self.holding(b, loose(b, gathered(b, value)))
        self.freeze(b, copy, lambda item: None)
        return copy

    def covering(self, b: Builder, child: Any) -> Type:
        return self

    def identity(self, b: Builder, value: Value, other: Value) -> Value:
        """Copies of constants know their originals."""
        ours, theirs = origins = [_origin(b, each) for each in (value, other)]
        are_known = b.all_of(*(b.emit(f"icmp ne i64 {each}, 0") for each in origins))
        is_same = boolean(b.emit(f"icmp eq i64 {ours}, {theirs}"))
        return branch(b, boolean(are_known), lambda: is_same, lambda: ReferenceType.identity(self, b, value, other))

    def new(self, b: Builder, start: str = "null", size: str = "0") -> Value:
        value = Value(self, (b.allocate(8 * self.header_cells),))
        cells = ["0", start, size, size, *["0"] * (self.header_cells - 4)]
        b.store(("i64", "ptr", *["i64"] * (self.header_cells - 2)), cells, value.reg, HEADER)
        return value

    def holding(self, b: Builder, items: Value) -> Value:
        """A new container that takes over a span that was just made."""
        made = self.new(b)
        self.take_over(b, made, items)
        return made

    def take_over(self, b: Builder, value: Value, items: Value) -> None:
        """Replace all its items by a span that was just made."""
        is_shuffled = items.type.is_shuffled(b, items)
        row = loose(b, items) if isinstance(items.type, ShuffledType) else items
        start, size = SpanType(row.cls, self.cell.admit(b, spans.item_type(row))).convert(b, row).regs
        for name, register in (("data", start), ("size", size), ("capacity", size), ("is_shuffled", "0")):
            set_field(b, value, name, register)
        self.shuffle(b, value, is_shuffled)

    def is_shuffled(self, b: Builder, value: Value) -> str | None:
        if b.read(self.cell.leader.is_shuffled):
            return b.emit(f"icmp ne i64 {field(b, value, 'is_shuffled')}, 0")
        return None

    def shuffle(self, b: Builder, value: Value, bit: str | None) -> None:
        """Note that it has been filled in the order of a set, if the bit is set."""
        if bit and self.base in (list, dict):
            self.cell.leader.is_shuffled.revise(True)
            b.when(bit, lambda: set_field(b, value, "is_shuffled", "1"))
        else:
            order.mind(b, bit)

    def span_type(self, b: Builder) -> SpanType:
        return SpanType(tuple, self.item(b))

    def span(self, b: Builder, value: Value) -> Value:
        self._mind_positions(b, value)
        return self.loose_span(b, value)

    def _mind_positions(self, b: Builder, value: Value) -> None:
        """Those in a hash table are seen only by the compiler's own code."""
        if self.base is list:
            order.mind(b, self.is_shuffled(b, value))

    def loose_span(self, b: Builder, value: Value) -> Value:
        return self.span_type(b).value(field(b, value, "data"), field(b, value, "size"))

    def length(self, b: Builder, value: Value) -> str:
        return field(b, value, "size")

    def item_at(self, b: Builder, value: Value, position: str) -> Value:
        self._mind_positions(b, value)
        return spans.load(b, self.item(b), field(b, value, "data"), position)

    def puller(self, b: Builder, value: Value) -> Puller:
        version = self.version(b, value)

        def size() -> str:
            if version:
                b.guard(b.emit(f"icmp eq i64 {field(b, value, 'version')}, {version}"), Cause.RAISES)
            return self.length(b, value)

        return counting_puller(b, size, lambda n: spans.load(b, self.item(b), field(b, value, "data"), n))

    def each_part(self, b: Builder, value: Value, each: Consumer) -> None:
        self.span_type(b).each_part(b, self.loose_span(b, value), each)

    def box(self, b: Builder, value: Value) -> str:
        return objects.call(b, const(filled), [const(self.base), const(self.cls), self.span(b, value)])

    def unbox(self, b: Builder, pointer: str) -> Value:
        items = objects.new(b, "PySequence_Tuple", f"ptr {self.entries(b, pointer)}")
        value = self.new(b, *self.span_type(b).unbox(b, items).regs)
        set_field(b, value, "origin", b.emit(f"ptrtoint ptr {pointer} to i64"))
        return value

    def carried_back(self, b: Builder, value: Value, made: str) -> str:
        """A constant that has been stored somewhere is given back as itself."""
        origin = _origin(b, value)
        is_constant = b.emit(f"icmp ne i64 {origin}, 0")
        constant = b.emit(f"inttoptr i64 {origin} to ptr")
        return b.emit(f"select i1 {is_constant}, ptr {constant}, ptr {super().carried_back(b, value, made)}")

    def entries(self, b: Builder, pointer: str) -> str:
        """What to loop over, in Python, for the items that it holds."""
        return pointer

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        order.mind(b, self.is_shuffled(b, value))
        bits.descend(self, lambda b, bits, value: self.span_type(b).pack(b, self.span(b, value), bits), value)

    def unpack(self, b: Builder, bits: Reader) -> Value:
        return bits.descend(self, lambda b, bits: self.new(b, *self.span_type(b).unpack(b, bits).regs))

    def rebuilt(self, b: Builder, value: Value, change: Callable[[Value], Value]) -> Value:
        self.cell.leader.is_made = True
        copy = self.new(b, *self.span_type(b).rebuilt(b, self.loose_span(b, value), change).regs)
        set_field(b, copy, "is_shuffled", field(b, value, "is_shuffled"))
        return copy

    def version(self, b: Builder, value: Value) -> str | None:
        return field(b, value, "version") if self.minds_changes_in_loops else None

    def hash(self, b: Builder, value: Value) -> str:
        raise self.lacks("hashing")


class HeaderType(Type):
    """Shows the cells of a container's header as attributes, to the compiler's own Python."""

    cls, leaves = type("header", (), {}), POINTER.leaves

    def __init__(self, *, may_last: bool) -> None:
        super().__init__(may_last)
        self.may_last = may_last

    def attribute(self, b: Builder, value: Value, name: str, otherwise: Callable[[], Value]) -> Value:
        return Value(INT if name == "maxlen" else SMALL, (field(b, value, name),))

    def set_attribute(self, b: Builder, value: Value, name: str, item: Value) -> None:
        set_field(b, value, name, index(b, item))


def field(b: Builder, value: Value, name: str) -> str:
    leaf = "ptr" if name in ("data", "index") else "i64"
    return b.load((leaf,), b.offset(value.reg, FIELDS[name], 8), HEADER)[0]


def _origin(b: Builder, value: Value) -> str:
    """0 if it is not known."""
    if not isinstance(value.type, ContainerType):
        return b.emit(f"ptrtoint ptr {objects.box(b, value)} to i64") if is_const(value) else "0"
    return b.emit(f"select i1 {is_lasting(b, value)}, i64 {field(b, value, 'origin')}, i64 0")


def set_field(b: Builder, value: Value, name: str, register: str) -> None:
    cell, is_pointer = b.offset(value.reg, FIELDS[name], 8), name in ("data", "index")
    if _may_last(b, value):
        journal.before_write(b, cell, 8, has_pointers=is_pointer)
    b.store(("ptr" if is_pointer else "i64",), [register], cell, HEADER)


def _may_last(b: Builder, value: Value) -> bool:
    if isinstance(value.type, HeaderType):
        return value.type.may_last
    return b.unit.has_effects and (not isinstance(value.type, ContainerType) or b.read(value.type.cell.leader.lasts))


def _store(b: Builder, target: Value, stored: Type, position: str, item: Value) -> None:
    data, item = field(b, target, "data"), convert(b, item, stored)
    if _may_last(b, target):
        place = b.offset(data, position, stored.stride)
        journal.before_write(b, place, stored.stride, has_pointers="ptr" in stored.leaves)
    spans.store(b, stored, data, position, item)


def container(b: Builder, value: Value) -> tuple[Value, Any]:
    """The value in registers, and its `ContainerType`."""
    value = plain(b, value)
    if not isinstance(value.type, ContainerType):
        raise value.type.lacks("this use of")
    return value, value.type


@primitive
def header(b: Builder, value: Value) -> Value:
    value = container(b, value)[0]
    return Value(HeaderType(may_last=_may_last(b, value)), value.regs)


@primitive
def writable(b: Builder, value: Value) -> Value:
    """Comes before each change that the user's code makes."""
    b.mutations += 1
    is_outside = is_const(value) and id(value.handle) in b.unit.outside.met and not b.unit.is_trial
    if is_outside and isinstance(b.unit.type_of(b, value.handle), ContainerType):
        b.unit.outside.writes.add_container(value.handle)
        b.trip(Cause.EFFECT)  # the translation will begin again
    if not isinstance(value.type, ReferenceType):
        b.refuse(*OUTLIVES)
        b.trip(Cause.EFFECT)
    if isinstance(value.type, ContainerType):
        value.type.cell.leader.is_written = True
    b.guard(is_changeable(b, value), Cause.EFFECT)
    is_allowed = b.emit(f"icmp uge ptr {value.reg}, {b.floor()}")
    if b.unit.has_effects and issubclass(value.cls, dict):  # a memo gives the same in any order
        is_allowed = b.any_of(is_allowed, journal.lasts(b, value.reg))
    b.guard(is_allowed, Cause.ORDER)
    return NONE


@primitive
def shuffle_if(b: Builder, truth: Value, target: Value) -> Value:
    target, held = container(b, target)
    held.shuffle(b, target, as_bit(truth))
    return NONE


@union_primitive
def overwrite(b: Builder, target: Value, position: Value, item: Value) -> Value:
    """With no check of the position."""
    target, held = container(b, target)
    _store(b, target, held.cell.admit(b, item.type), index(b, position), item)
    return NONE


@union_primitive
def push(b: Builder, target: Value, item: Value) -> Value:
    """Add an item at the end."""
    target, held = container(b, target)
    stored, size = held.cell.admit(b, item.type), field(b, target, "size")
    b.when(b.emit(f"icmp eq i64 {size}, {field(b, target, 'capacity')}"), lambda: _grow(b, target, stored, "0"))
    _store(b, target, stored, size, item)
    set_field(b, target, "size", b.emit(f"add nuw i64 {size}, 1"))
    return NONE


@primitive
def splice(b: Builder, target: Value, start: Value, stop: Value, items: Value) -> Value:
    """Replace the items from `start` to `stop` by those of a span that lies elsewhere."""
    target, held = container(b, target)
    items = spans.sequence(b, items)
    source: Any = items.type
    stored = held.cell.admit(b, source.span_type(b).item)
    held.item(b)  # moving the items depends on their size
    first, last, added, size = index(b, start), index(b, stop), spans.length(b, items), field(b, target, "size")
    resumed, tail = b.emit(f"add i64 {first}, {added}"), b.emit(f"sub i64 {size}, {last}")
    total = b.emit(f"add i64 {resumed}, {tail}")
    b.when(b.emit(f"icmp ugt i64 {total}, {field(b, target, 'capacity')}"), lambda: _grow(b, target, stored, total))
    data, stride = field(b, target, "data"), stored.stride
    moved = b.emit(f"mul i64 {tail}, {stride}")
    if _may_last(b, target):
        replaced = b.emit(f"mul i64 {b.emit(f'sub i64 {total}, {first}')}, {stride}")
        journal.before_write(b, b.offset(data, first, stride), replaced, has_pointers="ptr" in stored.leaves)
    b.move(b.offset(data, resumed, stride), b.offset(data, last, stride), moved, may_overlap=True)
    source.write(b, items, stored, b.offset(data, first, stride))
    set_field(b, target, "size", total)
    return NONE


@primitive
def skip(b: Builder, target: Value, count: Value) -> Value:
    """Drop so many items from the front, or with a negative count take back that much room."""
    target, held = container(b, target)
    number = index(b, count)
    set_field(b, target, "data", b.offset(field(b, target, "data"), number, held.item(b).stride))
    for name in ("size", "capacity"):
        set_field(b, target, name, b.emit(f"sub i64 {field(b, target, name)}, {number}"))
    return NONE


def _grow(b: Builder, target: Value, item: Type, least: str) -> None:
    b.outline(_regrow, _regrow, Value(POINTER, target.regs), small(str(item.stride)), small(least))


def _regrow(b: Builder, target: Value, stride: Value, least: Value) -> Value:
    start, capacity = spans.enlarged(b, field(b, target, "data"), field(b, target, "size"), stride.reg, least.reg)
    set_field(b, target, "data", start)
    set_field(b, target, "capacity", capacity)
    return NONE

"""Instances of the user's classes, dataclasses among them. All instances of one class share one layout."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import partial
from itertools import chain
from typing import Any

from fewest.compiler.core import journal
from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.facts import Fact
from fewest.compiler.core.flow import branch
from fewest.compiler.core.registry import describes, implements, union_primitive
from fewest.compiler.core.unions import convert, holds, join
from fewest.compiler.core.unit import Unit
from fewest.compiler.core.values import MOST_NESTING, NEVER, NONE, Const, Consumer, Type, Value, const, is_const
from fewest.compiler.ir.function import HEADER
from fewest.compiler.ir.runtime import MOST_DEPTH, Cause, Context
from fewest.compiler.loading.support import MISSING, SLOT, attributes_of, is_in_order, lookup, slot_names
from fewest.compiler.types import objects
from fewest.compiler.types.choices import ChoiceType, choice_of, reachable_nodes
from fewest.compiler.types.containers import ReferenceType, is_changeable, is_lasting, set_field, writable
from fewest.compiler.types.numeric.integers import BOOL, boolean
from fewest.compiler.types.sequences.lists import ListType
from fewest.compiler.types.survey import Survey

HEAP_TYPE = 1 << 9  # the flag of classes that are defined in Python
MOST_ATTRIBUTES = 60
MOST_CHOICES = 256
FEWEST_SHARING = 8  # instances; an object that more than these all hold is taken for a constant
HOLLOW, OF_STATE = 1 << 61, 1 << 62  # in the cell of the attributes' bits
SMALL_VALUES = (int, float, complex, str, bytes, tuple, frozenset, range, Enum)


class InstanceType(ReferenceType):
    """A cell that says whether it is frozen, one with a bit for each attribute that is set, and the attributes.

    A node that links to its parent is packed without the chain of its ancestors. The first that is left out is
    `HOLLOW`, and a look into that trips.
    """

    def __init__(self, cls: type, attributes: Fact) -> None:
        super().__init__(cls)
        self.cls, self._attributes = cls, attributes

    def attributes(self, b: Builder) -> dict[str, Type]:
        return b.read(self._attributes)

    def admit(self, b: Builder, name: str, item: Type) -> None:
        """An attribute that is always one shared object, such as the board that states point to, stays a constant."""
        is_shared = isinstance(item, Const) and not issubclass(item.cls, SMALL_VALUES)
        known = self._attributes.value
        if not item.is_storable or len(known) > MOST_ATTRIBUTES:
            raise self.lacks("this attribute of", "keep no iterator or inner function in it")
        wider = join(b, known.get(name, NEVER), item if is_shared else item.general(b))
        self._attributes.revise(self._attributes.value | {name: wider})

    def parts(self, b: Builder) -> Sequence[Type]:
        return [*self.attributes(b).values()]

    def join(self, b: Builder, other: Any) -> Type:
        return other.join(b, self)

    def convert(self, b: Builder, value: Value) -> Value:
        assert isinstance(value.type, ChoiceType)
        return value.type.contents(b, value)

    def covering(self, b: Builder, child: Any) -> Type:
        return self

    def is_canonical(self, b: Builder) -> bool:
        """Only a dataclass's own `==` is known to compare just what is packed."""
        own = getattr(lookup(self.cls, "__eq__"), "__code__", None)
        if "__dataclass_fields__" not in vars(self.cls) or "__eq__" not in vars(self.cls) or not own:
            return False
        compared = {each.name for each in dataclasses.fields(self.cls) if each.compare}
        return own.co_filename == "<string>" and compared == {*self.attributes(b)}

    def thaw_links(self, b: Builder, value: Value) -> None:
        """A node may note its children in a list of its own."""
        for slot in self.slots(b, value):
            if isinstance(slot.type, ListType) and holds(b, slot.type, self.accepts):
                notes_on_states(b).revise(True)
                slot.if_set(lambda _, links: set_field(b, links, "frozen", "0"))

    def is_cut(self, b: Builder) -> bool:
        """Whether it links to others of its class that do not count for its identity, as the parts of a tree do."""
        links = {name for name, item in self.attributes(b).items() if holds(b, item, self.accepts)}
        compared = getattr(getattr(lookup(self.cls, "__eq__"), "__code__", None), "co_names", ())
        return bool(links) and links.isdisjoint(compared) and b.unit.policy.kept_links < MOST_DEPTH

    def new(self, b: Builder) -> Value:
        value = Value(self, (b.allocate(16 + sum(-(-item.stride // 8) * 8 for item in self.parts(b))),))
        b.store(("i64", "i64"), ["0", "0"], value.reg, HEADER)
        return value

    def attribute(self, b: Builder, value: Value, name: str, otherwise: Callable[[], Value]) -> Value:
        def unset() -> Value:
            self.require_whole(b, value)
            return otherwise()

        for each in self.slots(b, value):
            if each.name == name:
                return branch(b, boolean(each.is_set()), each.load, unset)
        return otherwise()

    def require_whole(self, b: Builder, value: Value) -> None:
        if self.is_cut(b):
            b.guard(_lacks(b, value, HOLLOW), Cause.FORGOTTEN)

    def set_attribute(self, b: Builder, value: Value, name: str, item: Value) -> None:
        if not self.cls.__dictoffset__ and type(lookup(self.cls, name)) is not SLOT:
            b.throw(AttributeError)
        self.admit(b, name, item.type)
        if _is_in_initializer(b) or self.is_canonical(b):
            writable(b, value)
        else:
            notes_on_states(b).revise(True)
            b.when(_lacks(b, value, OF_STATE), lambda: writable(b, value))
        slot = next(each for each in self.slots(b, value) if each.name == name)
        if b.read(order_shows(b, self.cls)):
            b.guard(slot.keeps_order(), Cause.UNSUPPORTED)
        slot.store(item)

    def box(self, b: Builder, value: Value) -> str:
        boxed = objects.wrap(objects.call(b, const(object.__new__), [const(self.cls)]))
        for each in self.slots(b, value):
            each.if_set(lambda name, item: objects.call(b, const(object.__setattr__), [boxed, const(name), item]))
        return boxed.reg

    def unbox(self, b: Builder, pointer: str) -> Value:
        value, count = self.new(b), b.slot("i64", "0")
        if slot_names(self.cls) or not self.cls.__dictoffset__:
            source = objects.call(b, const(attributes_of), [objects.wrap(pointer)])
        else:
            source = objects.new(b, "PyObject_GenericGetDict", f"ptr {pointer}", "ptr null")
        if b.read(order_shows(b, self.cls)):
            names = b.unit.remember((InstanceType, *self.attributes(b)), lambda: (*self.attributes(b),))
            b.expect(BOOL.unbox(b, objects.call(b, const(is_in_order), [objects.wrap(source), const(names)])).reg)

        def take(slot: _Slot, found: str) -> None:
            slot.store(objects.unbox(b, found, slot.type))
            so_far = b.emit(f"load i64, ptr {count}")
            b.do(f"store i64 {b.emit(f'add i64 {so_far}, 1')}, ptr {count}")

        def take_all() -> None:
            for slot in self.slots(b, value):
                name = objects.box(b, const(slot.name))
                found = objects.api(b, "ptr", "PyDict_GetItem", f"ptr {source}", f"ptr {name}")
                b.when(b.emit(f"icmp ne ptr {found}, null"), partial(take, slot, found))
            size = objects.api(b, "i64", "PyDict_Size", f"ptr {source}")
            b.expect(b.emit(f"icmp eq i64 {size}, {b.emit(f'load i64, ptr {count}')}"))

        _set_mask(b, value, b.emit(f"select i1 {self._is_kept(b)}, i64 0, i64 {HOLLOW}"))
        self._if_kept(b, take_all)
        return value

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        bits.descend(self, self._pack, value)

    def _pack(self, b: Builder, bits: Writer, value: Value) -> None:
        def put_all() -> None:
            for slot in self.slots(b, value):
                slot.if_set(lambda name, item: item.type.pack(b, item, bits.part(name)))

        is_kept = b.all_of(self._is_kept(b), _lacks(b, value, HOLLOW))
        attribute_bits = b.emit(f"and i64 {_mask(b, value)}, {HOLLOW - 1}")
        bits.put(mask := b.emit(f"select i1 {is_kept}, i64 {attribute_bits}, i64 0"))
        b.when(b.emit(f"icmp ne i64 {mask}, 0"), lambda: self._if_kept(b, put_all))

    def unpack(self, b: Builder, bits: Reader) -> Value:
        return bits.descend(self, self._unpack)

    def _unpack(self, b: Builder, bits: Reader) -> Value:
        value, mask = self.new(b), bits.take()
        is_hollow = b.emit(f"icmp eq i64 {mask}, 0") if self.is_cut(b) else "false"
        _set_mask(b, value, b.emit(f"select i1 {is_hollow}, i64 {HOLLOW}, i64 {b.emit(f'or i64 {mask}, {OF_STATE}')}"))
        for each in self.slots(b, value):
            b.when(each.is_set(), lambda: each.store(each.type.unpack(b, bits.part(each.name))))  # noqa: B023
        return value

    def _is_kept(self, b: Builder) -> str:
        if not self.is_cut(b):
            return "true"
        return b.emit(f"icmp sle i64 {b.read_context(Context.LINKS)}, {b.unit.policy.kept_links}")

    def _if_kept(self, b: Builder, body: Callable[[], None]) -> None:
        def within() -> None:
            links = b.read_context(Context.LINKS)
            b.write_context(Context.LINKS, b.emit(f"add i64 {links}, {int(self.is_cut(b))}"))
            body()
            b.write_context(Context.LINKS, links)

        b.when(self._is_kept(b), within)

    def rebuilt(self, b: Builder, value: Value, change: Callable[[Value], Value]) -> Value:
        copy = self.new(b)
        _set_mask(b, copy, b.emit(f"and i64 {_mask(b, value)}, {HOLLOW}"))
        for source, target in zip(self.slots(b, value), self.slots(b, copy), strict=True):
            source.if_set(lambda _, item: target.store(change(item)))  # noqa: B023
        return copy

    def freeze(self, b: Builder, value: Value, each: Consumer) -> None:
        """Once more than the state holds on to it, it takes no notes."""
        is_shared = b.negated(is_changeable(b, value))
        b.when(is_shared, lambda: _set_mask(b, value, b.emit(f"and i64 {_mask(b, value)}, {~OF_STATE}")))
        super().freeze(b, value, each)

    def each_part(self, b: Builder, value: Value, each: Consumer) -> None:
        for slot in self.slots(b, value):
            slot.if_set(lambda _, item: each(item))

    def identity(self, b: Builder, value: Value, other: Value) -> Value:
        """Two parts of a state are two objects, as long as no state holds an object twice."""
        if self.cls not in made_by_moves(b.unit) or not value.type == other.type == self or self.is_cut(b):
            return super().identity(b, value, other)
        sharing_shows(b).revise(True)
        is_same = boolean(b.emit(f"icmp eq ptr {value.reg}, {other.reg}"))
        is_a_copy = boolean(b.any_of(is_lasting(b, value), is_lasting(b, other)))
        return branch(b, is_a_copy, lambda: ReferenceType.identity(self, b, value, other), lambda: is_same)

    def hash(self, b: Builder, value: Value) -> str:
        """By identity, which a frozen copy has lost."""
        if self.cls in made_by_moves(b.unit):
            return "0"
        b.guard(is_changeable(b, value), Cause.UNSUPPORTED)
        return b.emit(f"ptrtoint ptr {value.reg} to i64")

    def slots(self, b: Builder, value: Value) -> Iterator["_Slot"]:
        offset = 16
        for bit, (name, item) in enumerate(self.attributes(b).items()):
            yield _Slot(b, value, name, item, 1 << bit, offset)
            offset += -(-item.stride // 8) * 8


class _Slot:
    """One attribute of one instance."""

    def __init__(self, b: Builder, owner: Value, name: str, item: Type, bit: int, offset: int) -> None:
        self._b, self._owner, self.name, self.type, self._bit, self._offset = b, owner, name, item, bit, offset

    def is_set(self) -> str:
        return self._b.negated(_lacks(self._b, self._owner, self._bit))

    def keeps_order(self) -> str:
        """Whether Python too would have it after all those that are set, if it is not one of them."""
        is_last = _lacks(self._b, self._owner, HOLLOW - self._bit)
        return self._b.any_of(is_last, self.is_set())

    def if_set(self, handle: Callable[[str, Value], object]) -> None:
        self._b.when(self.is_set(), lambda: handle(self.name, self.load()))

    def load(self) -> Value:
        return Value(self.type, self._b.load(self.type.leaves, self._b.offset(self._owner.reg, self._offset)))

    def store(self, item: Value) -> None:
        b, owner = self._b, self._owner
        item, place = convert(b, item, self.type), b.offset(owner.reg, self._offset)
        journal.before_write(b, place, self.type.stride, has_pointers="ptr" in self.type.leaves)
        b.store(self.type.leaves, item.regs, place)
        _set_mask(b, owner, b.emit(f"or i64 {_mask(b, owner)}, {self._bit}"))


def _is_in_initializer(b: Builder) -> bool:
    routine = getattr(b.frame.calls[-1], "routine", None) if b.frame.calls else None
    return routine is not None and routine.name == "__init__"


def _mask(b: Builder, value: Value) -> str:
    return b.load(("i64",), b.offset(value.reg, 8), HEADER)[0]


def _set_mask(b: Builder, value: Value, mask: str) -> None:
    journal.before_write(b, b.offset(value.reg, 8), 8, has_pointers=False)
    b.store(("i64",), [mask], b.offset(value.reg, 8), HEADER)


def _lacks(b: Builder, value: Value, bit: int) -> str:
    return b.emit(f"icmp eq i64 {b.emit(f'and i64 {_mask(b, value)}, {bit}')}, 0")


def notes_on_states(b: Builder) -> Fact:
    """Whether an attribute of a state may be set, as when an estimate is kept there. Its identity must not change."""
    return b.unit.point.fact(notes_on_states, False)


def order_shows(b: Builder, cls: type) -> Fact:
    """Whether it matters in which order an instance's attributes were set. Then it must be that of the layout."""
    return b.unit.point.fact((order_shows, cls), False)


def sharing_shows(b: Builder) -> Fact:
    """Whether it matters if a state holds one object twice, as it does to a deep copy and to `is`."""
    return b.unit.point.fact(sharing_shows, False)


def made_by_moves(unit: Unit) -> set[type]:
    """The classes without `__eq__` whose instances in states are new, not nodes of a graph that is there already."""
    return unit.remember(made_by_moves, set)


def is_plain_class(cls: type) -> bool:
    """Whether its instances are nothing but their attributes."""
    is_python = all(base.__flags__ & HEAP_TYPE and "__module__" in vars(base) for base in cls.__mro__[:-1])
    has_own_memory = any(type(vars(base).get("__new__")) is type(len) for base in cls.__mro__[:-1])
    return is_python and not has_own_memory and not issubclass(cls, Enum) and lookup(cls, "__del__") is MISSING


def instance_type(b: Builder, cls: type) -> InstanceType:
    return InstanceType(cls, b.unit.point.fact((InstanceType, cls), {}))


@describes(object)
def _describe(survey: Survey, instances: Sequence[Any]) -> Type:
    b, cls = survey.b, type(instances[0])
    has_equality = lookup(cls, "__eq__") is not object.__eq__ and not issubclass(cls, Enum)
    is_frozen = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    if survey.of_states and not has_equality and is_plain_class(cls) and cls in b.unit.classes_made_anew():
        made_by_moves(b.unit).add(cls)
    is_in_states = survey.of_states and (has_equality or cls in made_by_moves(b.unit))
    is_value = is_in_states or (has_equality and is_frozen and len(instances) > MOST_CHOICES)
    if not is_value and not survey.wants_contents:
        if survey.of_states and len(distinct := {id(obj): obj for obj in instances}) > MOST_CHOICES:
            instances = reachable_nodes([*distinct.values()], cls)  # the search has met only some of a graph
        return choice_of(b, instances)
    if not is_plain_class(cls):
        return objects.SHARED_OBJECT if survey.of_states else choice_of(b, instances)
    described, waiting = instance_type(b, cls), b.unit.remember(_describe, dict)
    if cls in waiting:  # they lie within others of their class
        waiting[cls] += instances
        return described
    seen, level = {*map(id, instances)}, instances
    try:
        for _ in range(MOST_NESTING):
            waiting[cls] = []
            _admit_attributes(survey, described, level)
            if not (inner := {id(obj): obj for obj in waiting[cls] if id(obj) not in seen}):
                break
            seen.update(inner)
            level = [*instances[: FEWEST_SHARING + 1], *inner.values()]
    finally:
        del waiting[cls]
    return described


def _admit_attributes(survey: Survey, described: InstanceType, instances: Sequence[Any]) -> None:
    rows = [*map(attributes_of, instances)]
    for name in dict.fromkeys(chain.from_iterable(rows)):
        column = [row[name] for row in rows if name in row]
        first, is_small = column[0], isinstance(column[0], SMALL_VALUES)
        is_in_all = len(column) > FEWEST_SHARING and all(found is first for found in column)
        may_vary = (survey.of_table and is_small) or type(first) is described.cls  # as data does, or a link
        is_shared = is_in_all and not may_vary
        if is_shared and not is_small:
            survey.b.unit.outside.meet(first, name)
        described.admit(survey.b, name, Const(first) if is_shared else survey.of(column))


@implements(object.__new__)
@union_primitive
def _new(b: Builder, cls: Value, /, *args: Value, **keywords: Value) -> Value | None:
    if not is_const(cls) or not is_plain_class(cls.obj) or getattr(cls.obj, "__abstractmethods__", None):
        return None
    return instance_type(b, cls.obj).new(b)


@implements(object.__init__)
@union_primitive
def _initialize(b: Builder, instance: Value, /, *args: Value, **keywords: Value) -> Value:
    cls = instance.cls
    if (args or keywords) and (cls.__init__ is not object.__init__ or cls.__new__ is object.__new__):
        b.throw(TypeError)
    return NONE

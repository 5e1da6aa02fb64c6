"""Instances of the user's classes, dataclasses among them. All instances of one class share one layout."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from typing import Any

from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.facts import Fact
from fewest.compiler.core.flow import branch
from fewest.compiler.core.registry import describes, implements, union_primitive
from fewest.compiler.core.unions import convert, join
from fewest.compiler.core.values import NEVER, NONE, Const, Consumer, Type, Value, const, is_const
from fewest.compiler.ir.function import HEADER
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading.support import MISSING, SLOT, attribute_names, has_only, lookup, own_attribute
from fewest.compiler.types import objects
from fewest.compiler.types.choices import ChoiceType, choice_of
from fewest.compiler.types.containers import ReferenceType, field, writable
from fewest.compiler.types.numeric.integers import boolean
from fewest.compiler.types.survey import Survey

HEAP_TYPE = 1 << 9  # the flag of classes that are defined in Python
MOST_ATTRIBUTES = 60
MOST_CHOICES = 256
SMALL_VALUES = (int, float, complex, str, bytes, tuple, frozenset, range, Enum)


class InstanceType(ReferenceType):
    """A cell that says whether it is frozen, one with a bit for each attribute that is set, and the attributes."""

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
            raise self.lacks("this attribute of")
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

    def new(self, b: Builder) -> Value:
        value = Value(self, (b.allocate(16 + sum(-(-item.stride // 8) * 8 for item in self.parts(b))),))
        b.store(("i64", "i64"), ["0", "0"], value.reg, HEADER)
        return value

    def attribute(self, b: Builder, value: Value, name: str, otherwise: Callable[[], Value]) -> Value:
        for each in self._slots(b, value):
            if each.name == name:
                return branch(b, boolean(each.is_set()), each.load, otherwise)
        return otherwise()

    def set_attribute(self, b: Builder, value: Value, name: str, item: Value) -> None:
        if not self.cls.__dictoffset__ and type(lookup(self.cls, name)) is not SLOT:
            b.throw(AttributeError)
        writable(b, value)
        self.admit(b, name, item.type)
        next(each for each in self._slots(b, value) if each.name == name).store(item)

    def box(self, b: Builder, value: Value) -> str:
        boxed = objects.wrap(objects.call(b, const(object.__new__), [const(self.cls)]))
        for each in self._slots(b, value):
            each.if_set(lambda name, item: objects.call(b, const(object.__setattr__), [boxed, const(name), item]))
        return boxed.reg

    def unbox(self, b: Builder, pointer: str) -> Value:
        value, source = self.new(b), objects.wrap(pointer)
        names = b.unit.remember((InstanceType, *self.attributes(b)), lambda: frozenset(self.attributes(b)))
        b.expect(
            b.emit(f"icmp ne i64 {objects.as_i64(b, objects.call(b, const(has_only), [source, const(names)]))}, 0")
        )
        for each in self._slots(b, value):
            found = objects.call(b, const(own_attribute), [source, const(each.name)])
            is_set = b.emit(f"icmp ne ptr {found}, {b.unit.pointer_to(b, MISSING)}")
            b.when(is_set, lambda: each.store(objects.unbox(b, found, each.type)))  # noqa: B023
        return value

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        bits.put(_mask(b, value))
        for each in self._slots(b, value):
            each.if_set(lambda name, item: item.type.pack(b, item, bits.part(name)))

    def unpack(self, b: Builder, bits: Reader) -> Value:
        value = self.new(b)
        b.store(("i64",), [bits.take()], b.offset(value.reg, 8), HEADER)
        for each in self._slots(b, value):
            b.when(each.is_set(), lambda: each.store(each.type.unpack(b, bits.part(each.name))))  # noqa: B023
        return value

    def rebuilt(self, b: Builder, value: Value, change: Callable[[Value], Value]) -> Value:
        copy = self.new(b)
        for source, target in zip(self._slots(b, value), self._slots(b, copy), strict=True):
            source.if_set(lambda _, item: target.store(change(item)))  # noqa: B023
        return copy

    def each_part(self, b: Builder, value: Value, each: Consumer) -> None:
        for slot in self._slots(b, value):
            slot.if_set(lambda _, item: each(item))

    def hash(self, b: Builder, value: Value) -> str:
        """By identity, which a frozen copy has lost."""
        b.guard(b.emit(f"icmp eq i64 {field(b, value, 'frozen')}, 0"), Cause.UNSUPPORTED)
        return b.emit(f"ptrtoint ptr {value.reg} to i64")

    def _slots(self, b: Builder, value: Value) -> Iterator["_Slot"]:
        offset = 16
        for bit, (name, item) in enumerate(self.attributes(b).items()):
            yield _Slot(b, value, name, item, 1 << bit, offset)
            offset += -(-item.stride // 8) * 8


class _Slot:
    """One attribute of one instance."""

    def __init__(self, b: Builder, owner: Value, name: str, item: Type, bit: int, offset: int) -> None:
        self._b, self._owner, self.name, self.type, self._bit, self._offset = b, owner, name, item, bit, offset

    def is_set(self) -> str:
        b = self._b
        return b.emit(f"icmp ne i64 {b.emit(f'and i64 {_mask(b, self._owner)}, {self._bit}')}, 0")

    def if_set(self, handle: Callable[[str, Value], object]) -> None:
        self._b.when(self.is_set(), lambda: handle(self.name, self.load()))

    def load(self) -> Value:
        return Value(self.type, self._b.load(self.type.leaves, self._b.offset(self._owner.reg, self._offset)))

    def store(self, item: Value) -> None:
        b, owner = self._b, self._owner
        b.store(self.type.leaves, convert(b, item, self.type).regs, b.offset(owner.reg, self._offset))
        b.store(("i64",), [b.emit(f"or i64 {_mask(b, owner)}, {self._bit}")], b.offset(owner.reg, 8), HEADER)


def _mask(b: Builder, value: Value) -> str:
    return b.load(("i64",), b.offset(value.reg, 8), HEADER)[0]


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
    is_value = has_equality and (survey.of_states or (is_frozen and len(instances) > MOST_CHOICES))
    if not is_value and not survey.wants_contents:
        return choice_of(b, instances)
    if not is_plain_class(cls):
        return objects.SHARED_OBJECT if survey.of_states else choice_of(b, instances)
    described = instance_type(b, cls)
    for name in dict.fromkeys(name for obj in instances for name in attribute_names(obj)):
        column = [found for obj in instances if (found := own_attribute(obj, name)) is not MISSING]
        is_shared = len(column) > 8 and all(found is column[0] for found in column)
        is_shared = is_shared and not (survey.of_table and isinstance(column[0], SMALL_VALUES))
        if is_shared and not isinstance(column[0], SMALL_VALUES):
            b.unit.outside.meet(column[0], name)
        described.admit(b, name, Const(column[0]) if is_shared else survey.of(column))
    return described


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

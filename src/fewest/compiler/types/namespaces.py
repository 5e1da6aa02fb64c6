"""The `__dict__` of an instance that is made at run time. It is a view, and a dict is made only where one is needed."""

from functools import partial
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import Junction, branch
from fewest.compiler.core.registry import implements, inlined, primitive
from fewest.compiler.core.values import FALSE, NONE, TRUE, Consumer, Puller, Value, const
from fewest.compiler.loading.support import SLOT, lookup
from fewest.compiler.types import objects
from fewest.compiler.types.choices import each_member
from fewest.compiler.types.functions import freeze_shallowly
from fewest.compiler.types.hashed.dicts import ITEMS, VALUES, ViewType
from fewest.compiler.types.instances import InstanceType, order_shows
from fewest.compiler.types.numeric.integers import boolean
from fewest.compiler.types.protocols import same
from fewest.compiler.types.sequences.tuples import CompositeType, items_of, tuple_of


class Namespace(dict[str, Any]):
    """Stands for its class, to give it these methods."""

    @inlined
    def __eq__(self, other: Any) -> Any:
        return _have_same_attributes(self, other) if _are_alike(self, other) else dict.__eq__(_as_dict(self), other)

    @inlined
    def __ne__(self, other: Any) -> Any:
        return not self == other

    @inlined
    def __setitem__(self, name: str, value: Any) -> None:
        _set(self, name, value)

    @inlined
    def update(self, other: Any = (), /, **named: Any) -> None:
        if _are_alike(self, other):
            _copy_attributes(self, other)
        else:
            for name, value in dict(other).items():
                self[name] = value
        for name, value in named.items():
            self[name] = value

    @inlined
    def values(self) -> Any:
        return _view(VALUES, self)

    @inlined
    def items(self) -> Any:
        return _view(ITEMS, self)


class NamespaceType(CompositeType):
    def plain(self, b: Builder, value: Value) -> Value:
        order_shows(b, items_of(value)[0].cls).revise(True)
        made = b.run(dict)
        for slot in _slots(b, value):
            slot.if_set(lambda name, item: b.run(dict.__setitem__, made, const(name), item))
        freeze_shallowly(b, made)
        return made

    def box(self, b: Builder, value: Value) -> str:
        return objects.box(b, self.plain(b, value))


class _AttributesType(ViewType):
    """The values or items of a namespace. A loop reads each attribute when it comes to it, as Python does."""

    def iterate(self, b: Builder, value: Value, consume: Consumer) -> bool:
        def take(slot: Any) -> None:
            consume(slot.load() if self.cls is VALUES else tuple_of([const(slot.name), slot.load()]))

        (namespace,) = items_of(value)
        order_shows(b, items_of(namespace)[0].cls).revise(True)
        for slot in _slots(b, namespace):
            branch(b, boolean(slot.is_set()), partial(take, slot))
        return True

    def puller(self, b: Builder, value: Value) -> Puller:
        """Beside another iterable it goes by a copy, so the instance must stay as it is."""
        (namespace,) = items_of(value)
        copy = ViewType.of(self.cls, [_as_dict(b, namespace)])
        freeze_shallowly(b, items_of(namespace)[0])
        return ViewType.puller(self, b, copy)


@primitive
def _view(b: Builder, cls: Value, namespace: Value) -> Value:
    return _AttributesType.of(cls.obj, [namespace])


@implements(vars)
@primitive
def namespace_of(b: Builder, owner: Value) -> Value | None:
    if not isinstance(owner.type, InstanceType) or not owner.cls.__dictoffset__:
        return None
    owner.type.require_whole(b, owner)
    return NamespaceType.of(Namespace, [owner])


def _slots(b: Builder, namespace: Value) -> list[Any]:
    (owner,) = items_of(namespace)
    assert isinstance(owner.type, InstanceType)
    return [slot for slot in owner.type.slots(b, owner) if type(lookup(owner.cls, slot.name)) is not SLOT]


@primitive
def _are_alike(b: Builder, one: Value, other: Value) -> Value:
    return const(one.type == other.type)


@primitive
def _as_dict(b: Builder, namespace: Value) -> Value:
    return namespace.type.plain(b, namespace)


@primitive
def _set(b: Builder, namespace: Value, name: Value, item: Value) -> Value:
    (owner,) = items_of(namespace)
    return each_member(b, name, lambda each: owner.type.set_attribute(b, owner, each.obj, item))


@primitive
def _copy_attributes(b: Builder, target: Value, source: Value) -> Value:
    for slot in _slots(b, source):
        slot.if_set(lambda name, item: _set(b, target, const(name), item))
    return NONE


@primitive
def _have_same_attributes(b: Builder, one: Value, other: Value) -> Value:
    verdict = Junction(b)

    def compare(ours: Any, theirs: Any) -> None:
        verdict.jump_unless(b.emit(f"icmp eq i1 {ours.is_set()}, {theirs.is_set()}"), FALSE)
        is_same = branch(b, boolean(ours.is_set()), lambda: same(b, ours.load(), theirs.load()), lambda: TRUE)
        verdict.jump_unless(b.lift(is_same).reg, FALSE)

    def compare_all() -> Value:
        for pair in zip(_slots(b, one), _slots(b, other), strict=True):
            compare(*pair)
        return TRUE

    verdict.follow(compare_all)
    return verdict.close()

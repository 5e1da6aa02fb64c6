"""Dicts, their views, and `defaultdict`. `Counter` and other subclasses are translated from their own source."""

import collections
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, Self

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.cells import Cell
from fewest.compiler.core.registry import describes, implements, inlined, method, primitive, union_primitive
from fewest.compiler.core.values import NEVER, NONE, Const, Puller, Type, Unsupported, Unusable, Value, const, is_const
from fewest.compiler.loading import readers
from fewest.compiler.loading.support import MISSING
from fewest.compiler.types import objects
from fewest.compiler.types.containers import ContainerType, container, header, overwrite, shuffle_if, writable
from fewest.compiler.types.hashed import tables
from fewest.compiler.types.hashed.tables import TableType, find, held_table, insert, key_at
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.protocols import freeze, same
from fewest.compiler.types.sequences.shuffled import any_order, is_shuffled, mind_order_if, with_order
from fewest.compiler.types.sequences.spans import at, copied
from fewest.compiler.types.sequences.tuples import CompositeType, TupleType, items_of
from fewest.compiler.types.survey import Survey

VIEWS: tuple[Any, ...] = type({}.keys()), type({}.values()), type({}.items())
KEYS, VALUES, ITEMS = VIEWS


class DictType(TableType):
    """Its entries are pairs. `factory` is the type of a `defaultdict`'s function, which needs no registers."""

    base = dict

    def __init__(self, cls: type, cell: Cell, factory: Type = NONE.type) -> None:
        Type.__init__(self, cls, cell.leader, factory)
        self.cls, self.cell, self.factory = cls, cell, factory

    def like(self, cls: type, cell: Cell) -> Self:
        return type(self)(cls, cell, self.factory)

    def join(self, b: Builder, other: Any) -> Type:
        if getattr(other, "factory", self.factory) != self.factory:
            return Unusable("mixing defaultdicts with different factories")
        return super().join(b, other)

    def accepts(self, other: Any) -> bool:
        return super().accepts(other) and self.factory == other.factory

    def item(self, b: Builder) -> Type:
        if isinstance(entry := super().item(b), Unusable):
            raise Unsupported(f"{entry.what} does not compile", entry.advice)
        return entry

    def key_type(self, b: Builder) -> Type:
        entry: Any = self.item(b)
        return entry if entry is NEVER else entry.items[0]

    def key_at(self, b: Builder, value: Value, position: str) -> Value:
        return items_of(self.item_at(b, value, position))[0]

    def puller(self, b: Builder, value: Value) -> Puller:
        return _puller(b, keys_seen(b, value), KEYS)

    def box(self, b: Builder, value: Value) -> str:
        boxed = super().box(b, value)
        if self.factory != NONE.type:
            objects.call(b, const(setattr), [objects.wrap(boxed), const("default_factory"), Value(self.factory)])
        return boxed

    def entries(self, b: Builder, pointer: str) -> str:
        return objects.new(b, "PyDict_Items", f"ptr {pointer}")


class ViewType(CompositeType):
    def puller(self, b: Builder, value: Value) -> Puller:
        return _puller(b, items_of(value)[0], self.cls)

    def count(self, b: Builder, value: Value) -> Value | None:
        (viewed,) = items_of(value)
        return viewed.type.count(b, viewed)

    def is_shuffled(self, b: Builder, value: Value) -> str | None:
        (viewed,) = items_of(value)
        return viewed.type.is_shuffled(b, viewed)

    def version(self, b: Builder, value: Value) -> str | None:
        (viewed,) = items_of(value)
        return viewed.type.version(b, viewed)

    def box(self, b: Builder, value: Value) -> str:
        return objects.call(b, const(getattr(dict, self.cls.__name__.removeprefix("dict_"))), items_of(value))


def _puller(b: Builder, table: Value, view: type) -> Puller:
    pull = ContainerType.puller(container(b, table)[1], b, table)
    return pull if view is ITEMS else lambda done: items_of(pull(done))[view is VALUES]


@describes(dict)
def _describe(survey: Survey, dicts: Sequence[Any]) -> Type | None:
    cls = type(dicts[0])
    factories = {Const(each.default_factory) for each in dicts} if issubclass(cls, defaultdict) else {NONE.type}
    if len(factories) > 1 or issubclass(cls, OrderedDict):
        return None
    columns: tuple[Any, ...] = dict.keys, dict.values
    keys, values = (survey.of([*chain.from_iterable(map(column, dicts))]) for column in columns)
    return DictType(cls, Cell(NEVER if keys is NEVER else TupleType(tuple, (keys, values))), factories.pop())


@implements(dict.__new__)
@union_primitive
def _new(b: Builder, cls: Value, /, *args: Value, **keywords: Value) -> Value | None:
    if issubclass(cls.obj, OrderedDict):
        return None
    factory = args[0] if issubclass(cls.obj, defaultdict) and args else NONE
    if factory.regs or (issubclass(cls.obj, defaultdict) and cls.obj.__init__ is not defaultdict.__init__):
        return None
    return DictType(cls.obj, Cell.here(b), factory.type).new(b)


@primitive
def _with_entries(b: Builder, like: Value, cls: Value, entries: Value) -> Value:
    held = container(b, like)[1]
    kind = DictType(dict, Cell.here(b)) if cls.obj is dict else held.like(cls.obj, Cell.here(b))
    kind.shuffle(b, made := kind.holding(b, entries), like.type.is_shuffled(b, like))
    return made


@implements(dict.__init__, dict.update)
@inlined
def _update(self: Any, source: Any = (), /, **keywords: Any) -> None:
    writable(self)
    if isinstance(source, dict) and type(source).__iter__ is dict.__iter__:
        for key, value in any_order(dict.items(source)):
            _store(self, key, value)
        shuffle_if(is_shuffled(source), self)
    elif hasattr(source, "keys"):
        for key in source.keys():  # noqa: SIM118
            _store(self, key, source[key])
    else:
        for (key, value), is_out_of_turn in with_order(source):
            if is_out_of_turn:  # of two values for one key, the later would win
                mind_order_if(not same(dict.get(self, key, value), value))
            _store(self, key, value)
            shuffle_if(is_out_of_turn, self)
    for key, value in keywords.items():
        _store(self, key, value)


@implements(defaultdict.__init__)
@inlined
def _fill_with_default(self: Any, factory: Any = None, source: Any = (), /, **keywords: Any) -> None:
    unsupported_unless(factory is None or callable(factory))
    _update(self, source, **keywords)


@inlined
def _store(self: Any, key: Any, value: Any) -> None:
    position = find(self, key)
    if position < 0:
        insert(self, (key, value))
    else:
        overwrite(self, position, (key_at(self, position), value))


@implements(dict.__setitem__)
@inlined
def _set_item(self: Any, key: Any, value: Any) -> None:
    writable(self)
    _store(self, key, value)


@implements(dict.__getitem__)
@inlined
def _item(self: Any, key: Any) -> Any:
    position = find(self, key)
    if position >= 0:
        return at(self, position)[1]
    if hasattr(type(self), "__missing__"):
        return type(self).__missing__(self, key)
    raise KeyError


@implements(defaultdict.__missing__)
@inlined
def _missing(self: Any, key: Any) -> Any:
    if _factory(self) is None:
        raise KeyError
    value = _factory(self)()
    if header(self).frozen:
        return _unrecorded(value)
    if type(self) is defaultdict:  # the user's own write would make a copy of a constant that is only read
        _store(held_table(self), key, value)
    else:
        held_table(self)[key] = value
    return value


@primitive
def _unrecorded(b: Builder, value: Value) -> Value:
    """Python would add it to a constant. That makes no difference unless the code looks at a `defaultdict`'s keys."""
    unsupported_unless(b, const(not b.read(b.unit.point.fact(defaultdict, False))))
    freeze(b, value)
    return value


@primitive
def keys_seen(b: Builder, table: Value) -> Value:
    if issubclass(table.cls, defaultdict):
        b.unit.point.fact(defaultdict, False).revise(True)
    return table


@method("default_factory", defaultdict)
@primitive
def _factory(b: Builder, table: Value) -> Value:
    return Value(container(b, table)[1].factory)


@implements(dict.get)
@inlined
def _get(self: Any, key: Any, default: Any = None) -> Any:
    position = find(keys_seen(self), key)
    return at(self, position)[1] if position >= 0 else default


@implements(dict.__contains__)
@inlined
def _contains(self: Any, key: Any) -> bool:
    return find(keys_seen(self), key) >= 0


@implements(dict.__len__)
@inlined
def _length(self: Any) -> int:
    return header(keys_seen(self)).size


@implements(dict.setdefault)
@inlined
def _set_default(self: Any, key: Any, default: Any = None) -> Any:
    position = find(self, key)
    if position >= 0:
        return at(self, position)[1]
    writable(self)
    insert(self, (key, default))
    return default


@implements(dict.pop)
@inlined
def _pop(self: Any, key: Any, default: Any = MISSING) -> Any:
    position = find(self, key)
    if position < 0:
        if default is MISSING:
            raise KeyError
        return default
    writable(self)
    value = at(self, position)[1]
    tables.remove(self, position, True)
    return value


@implements(dict.__delitem__)
@inlined
def _delete(self: Any, key: Any) -> None:
    _pop(self, key)


@implements(dict.popitem)
@inlined
def _pop_last(self: Any) -> Any:
    writable(self)
    if not header(self).size:
        raise KeyError
    mind_order_if(is_shuffled(self))
    entry = at(self, header(self).size - 1)
    tables.remove(self, header(self).size - 1, True)
    return entry


@implements(dict.clear)
def _clear(self: Any) -> None:
    writable(self)
    tables.clear(self)


@implements(dict.copy)
@inlined
def _copy(self: Any) -> Any:
    return _with_entries(self, dict, copied(held_table(keys_seen(self))))


@implements(defaultdict.copy, defaultdict.__copy__)
@inlined
def _copy_with_default(self: Any) -> Any:
    unsupported_unless(type(self) is defaultdict)
    return _with_entries(self, defaultdict, copied(held_table(keys_seen(self))))


@implements(dict.__reversed__)
@inlined
def _keys_backwards(self: Any) -> Any:
    mind_order_if(is_shuffled(self))
    version = header(keys_seen(self)).version
    return (_unchanged_key(self, position, version) for position in range(header(self).size - 1, -1, -1))


@inlined
def _unchanged_key(self: Any, position: int, version: int) -> Any:
    unsupported_unless(header(self).version == version)
    return key_at(self, position)


@implements(dict.fromkeys)
@inlined
def _from_keys(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}  # noqa: C420


@implements(dict.__or__)
@inlined
def _merged(self: Any, other: Any) -> Any:
    if not isinstance(other, dict):
        return NotImplemented
    merged = _copy(self)
    _update(merged, other)
    return merged


@implements(dict.__ior__)
@inlined
def _merge(self: Any, other: Any) -> Any:
    _update(self, other)
    return self


@implements(dict.__eq__)
def _equal(self: Any, other: Any) -> Any:
    if not isinstance(other, dict):
        return NotImplemented
    if _length(self) != _length(other):
        return False
    for key, value in any_order(dict.items(self)):
        position = find(other, key)
        if position < 0 or not same(value, at(other, position)[1]):
            return False
    return True


@implements(dict.__ne__)
def _unequal(self: Any, other: Any) -> Any:
    return not _equal(self, other) if isinstance(other, dict) else NotImplemented


@implements(collections._count_elements)  # type: ignore[attr-defined]
@inlined
def _count(counts: Any, items: Any) -> None:
    for item, is_out_of_turn in with_order(items):
        counts[item] = counts.get(item, 0) + 1
        shuffle_if(is_out_of_turn, counts)


def _viewer(view: type) -> Callable[..., Value]:
    return primitive(lambda b, table: ViewType.of(view, [container(b, keys_seen(b, table))[0]]))


implements(dict.keys)(_viewer(KEYS))
implements(dict.values)(_viewer(VALUES))
implements(dict.items)(_viewer(ITEMS))


@primitive
def _viewed(b: Builder, view: Value) -> Value | None:
    if is_const(view):
        return const(b.unit.outside.read(b.unit.outside.name_of(view.handle), readers.viewed, view.handle))
    return items_of(view)[0]


@method("__len__", *VIEWS)
def _view_length(view: Any) -> int:
    return header(_viewed(view)).size


@method("__contains__", KEYS)
def _has_key(view: Any, key: Any) -> bool:
    return find(_viewed(view), key) >= 0


@method("__contains__", ITEMS)
def _has_item(view: Any, item: Any) -> bool:
    return any(same(entry, item) for entry in view)

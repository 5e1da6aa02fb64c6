"""The methods of sets and frozensets. Each tries bit sets first, and otherwise works on a hash table."""

import operator
from collections.abc import Callable
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.cells import Cell
from fewest.compiler.core.registry import implements, inlined, method, primitive, union_primitive
from fewest.compiler.core.values import NOT_IMPLEMENTED, Value, const, is_const, plain
from fewest.compiler.loading import readers
from fewest.compiler.prelude.operators import search
from fewest.compiler.types.constants import is_table
from fewest.compiler.types.containers import header, push, writable
from fewest.compiler.types.hashed import bitsets, tables
from fewest.compiler.types.hashed.bitsets import MOST_BITS, BitSetType
from fewest.compiler.types.hashed.dicts import KEYS
from fewest.compiler.types.hashed.sets import SetType
from fewest.compiler.types.hashed.tables import find, insert
from fewest.compiler.types.iterators import may_be_read_on
from fewest.compiler.types.numeric.integers import boolean
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.protocols import binary
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.lists import take_over
from fewest.compiler.types.sequences.shuffled import any_order, gathered, is_shuffled, loose, mind_order_if
from fewest.compiler.types.sequences.spans import at, span
from fewest.compiler.types.sequences.tuples import tuple_of

SETS = (set, frozenset)
MOST_SEARCHED = 4  # items of a constant that are compared one by one


@primitive
def members(b: Builder, value: Value) -> Value:
    """Any set in registers, without the methods of its subclass. One that is a constant may be held as bits."""
    if is_const(value):
        is_as_good = value.cls in SETS and is_table(b, value.handle) and not _may_be_bits(b, value)
        return b.lift(value if is_as_good else _as(b, frozenset, value))
    value = plain(b, value)
    if isinstance(value.type, SetType):
        return Value(value.type.like(value.type.base, value.type.cell), value.regs)
    return value


def _may_be_bits(b: Builder, constant: Value) -> bool:
    has_simple_items = type(next(iter(constant.handle))) in (int, str)
    return has_simple_items and not b.unit.policy.varies and len(constant.handle) <= MOST_BITS


def _as(b: Builder, cls: type, constant: Value) -> Value:
    """A set or frozenset with the same items."""
    outside = b.unit.outside
    return const(outside.read(outside.name_of(constant.handle), readers.set_as, cls, constant.handle))


def base_of(value: Value) -> Any:
    return frozenset if issubclass(value.cls, frozenset) else set


@primitive
def _empty_like(b: Builder, like: Value) -> Value:
    return SetType(base_of(like), Cell.here(b)).new(b)


@primitive
def _with_members(b: Builder, cls: Value, source: Value) -> Value:
    """A new hash table with the items of a set."""
    items = members(b, source)
    row = spans.copied(b, items) if isinstance(items.type, SetType) else loose(b, gathered(b, items))
    return SetType(cls.obj, Cell.here(b)).holding(b, row)


@primitive
def _copy(b: Builder, source: Value) -> Value:
    return _with_members(b, const(base_of(source)), source)


@implements(set.__new__)
@union_primitive
def _new(b: Builder, cls: Value, /, *args: Value, **keywords: Value) -> Value:
    return SetType(cls.obj, Cell.here(b)).new(b)


@implements(frozenset.__new__)
@inlined
def _new_frozen(cls: Any, source: Any = ()) -> Any:
    if isinstance(source, frozenset) and type(source) is frozenset is cls:
        return source
    if isinstance(source, SETS):
        return _with_members(cls, source)
    made = _new(cls)
    _add_all(made, source)
    return made


@implements(set.__init__)
@inlined
def _fill(self: Any, source: Any = ()) -> None:
    writable(self)
    tables.clear(self)
    if isinstance(source, SETS):
        take_over(self, span(_copy(source)))
    else:
        _add_all(self, source)


@inlined
def _each(source: Any) -> Any:
    return any_order(members(source) if isinstance(source, SETS) else source)


@inlined
def _add_all(table: Any, source: Any) -> None:
    for item in _each(source):
        _include(table, item)


def _include(table: Any, item: Any) -> None:
    if find(table, item) < 0:
        insert(table, item)


def _exclude(table: Any, item: Any) -> bool:
    position = find(table, item)
    if position >= 0:
        tables.remove(table, position, False)
    return position >= 0


@inlined
def _as_set(source: Any) -> Any:
    return source if isinstance(source, SETS) else frozenset(source)


@method("__contains__", *SETS)
@primitive
def has(b: Builder, table: Value, item: Value) -> Value | None:
    if item.cls is set:
        item = b.run(frozenset, item)
    held = members(b, table)
    if isinstance(held.type, BitSetType):
        if place := held.type.place(b, item):
            return held.type.has(b, held, place)
        if not is_const(table) or len(table.handle) <= MOST_SEARCHED:
            tables.require_hashable(b, item)
            return b.run(search, _few(b, table) or held, item)
        held = b.lift(_as(b, set, table))
    return b.run(_is_found, held, item)


def _few(b: Builder, table: Value) -> Value | None:
    return b.unit.items_of(b, table.handle) if is_const(table) else None


@inlined
def _is_found(table: Any, item: Any) -> bool:
    return find(table, item) >= 0


@method("__len__", *SETS)
@primitive
def size_of(b: Builder, table: Value) -> Value:
    held = members(b, table)
    return held.type.count(b, held)


def _combined(b: Builder, name: str, left: Value, right: Value) -> Value | None:
    """None unless the result is a bit set."""
    if base_of(left) is not frozenset or not isinstance((ours := members(b, left)).type, BitSetType):
        return None
    if issubclass(right.cls, SETS):
        return bitsets.combined(b, name, ours, members(b, right))
    return bitsets.combined(b, name, ours, spans.sequence(b, right)) if spans.is_row(b, right) else None


def _related(b: Builder, name: str, left: Value, right: Value) -> Value | None:
    if b.subset_tests is not None and name == "issubset" and is_const(left) and isinstance(right.type, BitSetType):
        b.subset_tests[outcome := boolean(b.emit("freeze i1 undef"))] = left.obj, right
        return outcome
    return bitsets.related(b, name, members(b, left), members(b, right)) if issubclass(right.cls, SETS) else None


def _trying_bits(name: str, bitwise: Callable[..., Value | None], general: Any) -> Any:
    return primitive(lambda b, left, right: bitwise(b, name, left, right) or b.run(general, left, right))


# Hash tables


def _union(self: Any, other: Any) -> Any:
    result = _copy(self)
    _add_all(result, other)
    return result


def _difference(self: Any, other: Any) -> Any:
    if isinstance(other, SETS) and size_of(other) > 2:
        result = _empty_like(self)
        for item in _each(self):
            if not has(other, item):
                push(result, item)
        return result
    result = _copy(self)
    for item in _each(other):
        _drop(result, item)
    return result


def _drop(table: Any, item: Any) -> None:
    """From a new table. One search of it costs less than an index would."""
    if header(table).size < 32 and not header(table).slots:
        position = tables.scan(table, tables.as_key(table, item))
        if position >= 0:
            tables.remove(table, position, True)
    else:
        _exclude(table, item)


def _intersection(self: Any, other: Any) -> Any:
    """Of two equal items, Python keeps the one from the smaller set."""
    unsupported_unless(not may_be_read_on(other))  # Python may stop early
    result = _empty_like(self)
    if isinstance(other, SETS) and size_of(other) > size_of(self):
        for item in _each(self):
            if has(other, item):
                push(result, item)
    else:
        for item in _each(other):
            if has(self, item):
                _include(result, item)
    return result


def _symmetric_difference(self: Any, other: Any) -> Any:
    result = _copy(self)
    _toggle_all(result, _as_set(other))
    return result


def _toggle_all(table: Any, other: Any) -> None:
    for item in _each(other):
        if not _exclude(table, item):
            insert(table, item)


def _is_subset(self: Any, other: Any) -> bool:
    if size_of(self) > size_of(other):
        return False
    for item in _each(self):  # noqa: SIM110
        if not has(other, item):
            return False
    return True


def _is_equal(self: Any, other: Any) -> bool:
    return size_of(self) == size_of(other) and _is_subset(self, other)


def _is_disjoint(self: Any, other: Any) -> bool:
    if isinstance(other, SETS) and size_of(other) > size_of(self):
        return not any(has(other, item) for item in members(self))
    return not any(has(self, item) for item in (members(other) if isinstance(other, SETS) else other))


union = _trying_bits("union", _combined, _union)
difference = _trying_bits("difference", _combined, _difference)
intersection = _trying_bits("intersection", _combined, _intersection)
symmetric_difference = _trying_bits("symmetric_difference", _combined, _symmetric_difference)
is_subset = _trying_bits("issubset", _related, _is_subset)
is_equal = _trying_bits("equal", _related, _is_equal)
method("isdisjoint", *SETS)(_trying_bits("isdisjoint", _related, _is_disjoint))
method("symmetric_difference", *SETS)(symmetric_difference)
method("copy", *SETS)(_copy)


def _folding(operation: Any) -> Any:
    def emit(b: Builder, first: Value, *others: Value) -> Value:
        result = first if others else _copy(b, first)
        for other in others:
            result = b.run(operation, result, other)
        return result

    return primitive(emit)


for _name, _operation in (("union", union), ("difference", difference), ("intersection", intersection)):
    method(_name, *SETS)(_folding(_operation))


@method("issubset", *SETS)
@inlined
def _is_within(self: Any, other: Any) -> bool:
    return is_subset(self, _as_set(other))


@method("issuperset", *SETS)
@inlined
def _covers(self: Any, other: Any) -> bool:
    unsupported_unless(not may_be_read_on(other))  # Python may stop early
    return is_subset(_as_set(other), self)


def _update_by(operation: Any) -> Any:
    return primitive(lambda b, table, *others: b.run(_apply, const(operation), table, tuple_of(others)))


@inlined
def _apply(operation: Any, self: Any, others: Any) -> None:
    writable(self)
    for other in others:
        operation(self, other)


@inlined
def _remove_all(self: Any, other: Any) -> None:
    for item in _each(_copy(other) if isinstance(other, set) else other):
        _exclude(self, item)


def _keep_only(self: Any, other: Any) -> None:
    kept = _intersection(self, other)
    tables.clear(self)
    take_over(self, span(kept))


def _toggle_copy(self: Any, other: Any) -> None:
    _toggle_all(self, frozenset(other))


UPDATES = {
    ("update", "__ior__"): _add_all,
    ("difference_update", "__isub__"): _remove_all,
    ("intersection_update", "__iand__"): _keep_only,
    ("symmetric_difference_update", "__ixor__"): _toggle_copy,
}


def _between_sets(emit: Callable[[Builder, Value, Value], Value]) -> Any:
    """An operator, which takes only sets."""
    return primitive(lambda b, left, right: emit(b, left, right) if issubclass(right.cls, SETS) else NOT_IMPLEMENTED)


def _in_place(operation: Any) -> Any:
    return _between_sets(lambda b, table, other: (_update_by(operation)(b, table, other), table)[1])


for (_name, _operator), _operation in UPDATES.items():
    method(_name, set)(_update_by(_operation))
    method(_operator, set)(_in_place(_operation))


def _is_smaller(left: Any, right: Any) -> bool:
    return size_of(left) < size_of(right) and is_subset(left, right)


def _is_unequal(left: Any, right: Any) -> bool:
    return not is_equal(left, right)


def _operator_of(operation: Any, *, is_reflected: bool) -> Any:
    return _between_sets(lambda b, *operands: b.run(operation, *(operands[::-1] if is_reflected else operands)))


OPERATORS = {
    ("or", "ror"): union,
    ("sub", "rsub"): difference,
    ("and", "rand"): intersection,
    ("xor", "rxor"): symmetric_difference,
    ("le", "ge"): is_subset,
    ("lt", "gt"): _is_smaller,
    ("eq",): is_equal,
    ("ne",): _is_unequal,
}
for _names, _operation in OPERATORS.items():
    for _position, _name in enumerate(_names):
        method(f"__{_name}__", *SETS)(_operator_of(_operation, is_reflected=_position == 1))


def _of_keys(op: Any, *, is_reflected: bool) -> Any:
    """The keys of a dict are a set too."""

    def emit(b: Builder, keys: Value, other: Value) -> Value | None:
        if not issubclass(other.cls, (*SETS, KEYS)):
            return None
        operands = [b.run(set, keys), b.run(set, other)]
        return binary(b, op, *(operands[::-1] if is_reflected else operands))

    return primitive(emit)


for _name in ("or", "sub", "and", "xor", "le", "ge", "lt", "gt", "eq", "ne", "ror", "rsub", "rand", "rxor"):
    _op = getattr(operator, f"__{_name.removeprefix('r')}__")
    method(f"__{_name}__", KEYS)(_of_keys(_op, is_reflected=_name.startswith("r")))


@implements(set.add)
@inlined
def _add(self: Any, item: Any) -> None:
    writable(self)
    _include(self, item)


@implements(set.discard)
@inlined
def _discard(self: Any, item: Any) -> None:
    writable(self)
    _exclude(self, frozenset(item) if type(item) is set else item)


@implements(set.remove)
@inlined
def _remove(self: Any, item: Any) -> None:
    writable(self)
    if not _exclude(self, frozenset(item) if type(item) is set else item):
        raise KeyError


@implements(set.pop)
@inlined
def _pop(self: Any) -> Any:
    writable(self)
    last = header(self).size - 1
    if last < 0:
        raise KeyError
    mind_order_if(is_shuffled(self))
    item = at(self, last)
    tables.remove(self, last, False)
    return item


@implements(set.clear)
def _clear(self: Any) -> None:
    writable(self)
    tables.clear(self)

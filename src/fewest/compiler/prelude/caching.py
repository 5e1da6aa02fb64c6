"""`functools.cache` and `lru_cache`: a table for each thread, in an arena that lasts."""

from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.cells import Cell
from fewest.compiler.core.flow import branch, dispatch
from fewest.compiler.core.registry import inlined, primitive, union_primitive
from fewest.compiler.core.unions import convert, holds
from fewest.compiler.core.values import NONE, Keywords, Unsupported, Value, const
from fewest.compiler.ir.runtime import MOST_MEMOS, Context
from fewest.compiler.loading.readers import has_current_cache
from fewest.compiler.types import objects
from fewest.compiler.types.containers import header
from fewest.compiler.types.hashed import tables
from fewest.compiler.types.hashed.dicts import DictType
from fewest.compiler.types.numeric.integers import boolean
from fewest.compiler.types.protocols import freeze, require_pythons_hash
from fewest.compiler.types.sequences.spans import at
from fewest.compiler.types.sequences.tuples import tuple_of

SPARE_BYTES = 1 << 26  # of the arena; with less left, nothing more is remembered


def call_cached(b: Builder, cached: Any, args: list[Value], keywords: Keywords) -> Value:
    require_pythons_hash(b)
    name = b.unit.outside.name_of(cached)
    if not b.unit.outside.read(name, has_current_cache, cached):  # compiled code begins with an empty table
        raise Unsupported(f"the cache of {name} holds what it would not give now", "call its cache_clear()")
    numbers = b.unit.remember(call_cached, dict)
    number = numbers.setdefault((cached, *keywords), len(numbers))
    given, is_kept = [*args, *keywords.values()], cached.cache_parameters()["maxsize"] != 0
    for value in given if is_kept else ():
        tables.require_hashable(b, value)
    if number >= MOST_MEMOS or not is_kept or not all(value.type.is_storable for value in given):
        return b.run(cached.__wrapped__, *args, **keywords)
    is_typed = cached.cache_parameters()["typed"] or len(given) == 1  # Python tells a lone 1 from True and 1.0
    classes = [_class_mark(b, (number, position), value) for position, value in enumerate(given) if is_typed]
    return b.run(_recall, const(number), const(cached.__wrapped__), tuple_of([*given, *classes]), *args, **keywords)


def _class_mark(b: Builder, parameter: tuple[int, int], value: Value) -> Value:
    """The first class that a parameter is seen with goes unmarked, so that one class costs nothing."""

    def mark(option: Value) -> Value:
        is_first = option.cls is b.unit.remember((_class_mark, parameter), lambda: option.cls)
        return NONE if is_first else const(option.cls)

    return dispatch(b, value, mark)


@inlined
def _recall(number: int, function: Any, key: Any, /, *args: Any, **keywords: Any) -> Any:
    if _exists(number) and (position := tables.find(_table(number), key)) >= 0:
        return at(_table(number), position)[1]
    result = function(*args, **keywords)
    _remember(number, key, result)
    return result


@primitive
def _exists(b: Builder, number: Value) -> Value:
    return boolean(b.emit(f"icmp ne ptr {b.read_context(Context.MEMOS + number.obj, 'ptr')}, null"))


def _type(b: Builder, number: Value) -> DictType:
    return DictType(dict, b.unit.remember((_type, number.obj), Cell))


@primitive
def _table(b: Builder, number: Value) -> Value:
    return Value(_type(b, number), (b.read_context(Context.MEMOS + number.obj, "ptr"),))


@union_primitive
def _remember(b: Builder, number: Value, key: Value, result: Value) -> Value:
    """Every caller shares a cached result, so changing it is an effect."""
    freeze(b, result)
    entry = tuple_of([key, result])
    if objects.holds_object(b, entry.type) or not entry.type.is_storable:  # these end with the call
        return NONE
    top, end = (b.read_context(cell, "ptr") for cell in (Context.MEMO_TOP, Context.MEMO_END))
    has_room = boolean(b.emit(f"icmp ult ptr {b.offset(top, SPARE_BYTES)}, {end}"))
    return branch(b, has_room, lambda: b.outline(_remember, _store, number, entry))


def _store(b: Builder, number: Value, entry: Value) -> Value:
    """A trip on the way loses the table, and never leaves half of one."""
    cell, held = Context.MEMOS + number.obj, _type(b, number)
    entry = convert(b, entry, held.cell.admit(b, entry.type))
    exists, old = _exists(b, number), _table(b, number)
    scratch = [b.read_context(each, "ptr") for each in (Context.TOP, Context.END)]
    b.write_context(cell, "null", "ptr")
    _use_arena(b, *(b.read_context(each, "ptr") for each in (Context.MEMO_TOP, Context.MEMO_END)))
    table = branch(b, exists, lambda: old, lambda: held.new(b))
    freeze(b, lasting := _cloned(b, entry), lasts=True)
    b.run(_enter, table, lasting)
    b.write_context(Context.MEMO_TOP, b.read_context(Context.TOP, "ptr"), "ptr")
    _use_arena(b, *scratch)
    b.write_context(cell, table.reg, "ptr")
    return NONE


def _use_arena(b: Builder, top: str, end: str) -> None:
    b.write_context(Context.TOP, top, "ptr")
    b.write_context(Context.END, end, "ptr")


def _enter(table: Any, entry: Any) -> None:
    """The index must be made now, in the arena that lasts."""
    tables.insert(table, entry)
    if not header(table).slots:
        tables.index_if_large(table)


def _cloned(b: Builder, value: Value) -> Value:
    if not holds(b, value.type, lambda part: "ptr" in part.leaves):
        return value
    return b.outline(_cloned, lambda b, value: value.type.rebuilt(b, value, lambda part: _cloned(b, part)), value)

"""The hash table under sets and dicts: entries in a row, in the order of their arrival, and an index into them.

A small table has no index, and a larger one gets it at its first look-up. A slot is 0, `DELETED`, or a position plus 1.
"""

from types import FunctionType
from typing import Any

from fewest.compiler.core import journal
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import inlined, outlined, primitive, union_primitive
from fewest.compiler.core.unions import convert, holds
from fewest.compiler.core.values import NEVER, NONE, Type, Value, const
from fewest.compiler.loading.support import lookup
from fewest.compiler.types import objects
from fewest.compiler.types.containers import ContainerType, container, field, header, overwrite, push, set_field, splice
from fewest.compiler.types.numeric.integers import INT, MIXER, index, small
from fewest.compiler.types.protocols import hash_of, same
from fewest.compiler.types.sequences.spans import at

MOST_UNINDEXED = 6
DELETED = -1


class TableType(ContainerType):
    header_cells, minds_changes_in_loops = 10, True

    def key_type(self, b: Builder) -> Type:
        return self.item(b)

    def key_at(self, b: Builder, value: Value, position: str) -> Value:
        return self.item_at(b, value, position)

    def prepare_to_last(self, b: Builder, value: Value) -> None:
        super().prepare_to_last(b, value)
        b.run(index_if_large, value)


@primitive
def key_at(b: Builder, table: Value, position: Value) -> Value:
    table, held = container(b, table)
    return held.key_at(b, table, index(b, position))


@union_primitive
def key_hash(b: Builder, table: Value, key: Value) -> Value:
    """Where some keys are objects that only Python can look into, it hashes them all."""
    if objects.holds_object(b, container(b, table)[1].key_type(b)):
        return Value(INT, (objects.as_i64(b, objects.call(b, const(hash), [key])),))
    return Value(INT, (hash_of(b, key),))


def require_hashable(b: Builder, key: Value) -> None:
    """A table without an index would not notice."""
    if holds(b, key.type, lambda part: not part.absorbs and lookup(part.cls, "__hash__") is None):
        hash_of(b, key)


@union_primitive
def as_key(b: Builder, table: Value, key: Value) -> Value:
    keys = container(b, table)[1].key_type(b)
    require_hashable(b, key)
    if objects.holds_object(b, key.type) and keys is not NEVER and not objects.holds_object(b, keys):
        return convert(b, key, keys.general(b))
    return b.lift(key)


@union_primitive
def _has_own_equality(b: Builder, table: Value, key: Value) -> Value:
    """If so, Python would not ask it of two keys whose hashes differ."""

    def is_own(part: Type) -> bool:
        found = None if part.absorbs else lookup(part.cls, "__eq__")
        return isinstance(found, FunctionType) and found.__code__.co_filename != "<string>"

    return const(any(holds(b, each, is_own) for each in (container(b, table)[1].key_type(b), key.type)))


@primitive
def _home(b: Builder, table: Value, hashed: Value) -> Value:
    high = b.emit(f"lshr i64 {b.emit(f'mul i64 {index(b, hashed)}, {MIXER}')}, 32")
    return small(b.emit(f"lshr i64 {b.emit(f'mul i64 {high}, ' + field(b, container(b, table)[0], 'slots'))}, 32"))


@primitive
def _slot(b: Builder, table: Value, slot: Value) -> Value:
    (content,) = b.load(("i32",), b.offset(field(b, container(b, table)[0], "index"), index(b, slot), 4))
    return small(b.resize(content, 32, 64))


@primitive
def _set_slot(b: Builder, table: Value, slot: Value, content: Value) -> Value:
    journal.before_write(b, cell := b.offset(field(b, table, "index"), index(b, slot), 4), 4, has_pointers=False)
    b.store(("i32",), [b.resize(index(b, content), 64, 32)], cell)
    return NONE


@primitive
def _new_index(b: Builder, table: Value, slots: Value) -> Value:
    size = b.emit(f"shl i64 {index(b, slots)}, 2")
    start = b.allocate(size)
    b.external("void", "llvm.memset.p0.i64", f"ptr {start}", "i8 0", f"i64 {size}", "i1 false")
    set_field(b, table, "index", start)
    set_field(b, table, "slots", index(b, slots))
    return NONE


@inlined
def _is_match(table: Any, position: int, key: Any) -> bool:
    if _has_own_equality(table, key) and key_hash(table, key_at(table, position)) != key_hash(table, key):
        return False
    return same(key_at(table, position), key)


@inlined
def find(table: Any, key: Any) -> int:
    """The position of the key's entry, or -1."""
    return _find(held_table(table), as_key(table, key))


@primitive
def held_table(b: Builder, table: Value) -> Value:
    return container(b, table)[0]


@inlined
def scan(table: Any, key: Any) -> int:
    for position in range(header(table).size):
        if _is_match(table, position, key):
            return position
    return -1


@outlined
def _find(table: Any, key: Any) -> int:
    head = header(table)
    if not head.slots:
        if head.size <= MOST_UNINDEXED:
            return scan(table, key)
        _build_index(table)
    slot = _home(table, key_hash(table, key))
    while content := _slot(table, slot):
        if content != DELETED and _is_match(table, content - 1, key):
            return content - 1
        slot = (slot + 1) & (head.slots - 1)
    return -1


@inlined
def index_if_large(table: Any) -> None:
    if header(table).size > MOST_UNINDEXED:
        _build_index(table)


@outlined
def _build_index(table: Any) -> None:
    size = header(table).size
    _new_index(table, 2 << size.bit_length() + (size < 256))
    header(table).used = size
    for position in range(size):
        _set_slot(table, _slot_with(table, position, 0), position + 1)


@outlined
def _slot_with(table: Any, position: int, content: int) -> int:
    """The first slot with this content, on the way that the key at this position takes."""
    slot = _home(table, key_hash(table, key_at(table, position)))
    while _slot(table, slot) != content:
        slot = (slot + 1) & (header(table).slots - 1)
    return slot


@inlined
def insert(table: Any, entry: Any) -> None:
    """Add an entry whose key is not there."""
    push(table, entry)
    header(table).version += 1
    if header(table).slots:
        _index_last(table)


@outlined
def _index_last(table: Any) -> None:
    head = header(table)
    head.used += 1
    if 2 * head.used > head.slots:
        head.slots = 0
    else:
        _set_slot(table, _slot_with(table, head.size - 1, 0), head.size)


@outlined
def remove(table: Any, position: int, keeps_order: bool) -> None:
    head = header(table)
    last = head.size - 1
    head.version += 1
    if keeps_order and position != last:
        splice(table, position, position + 1, ())
        head.slots = 0
        return
    if head.slots:
        _set_slot(table, _slot_with(table, position, position + 1), DELETED)
        if position != last:
            _set_slot(table, _slot_with(table, last, last + 1), position + 1)
    overwrite(table, position, at(table, last))
    head.size = last


@inlined
def clear(table: Any) -> None:
    header(table).size = header(table).slots = 0
    header(table).version += 1

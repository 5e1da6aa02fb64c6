"""Sets and frozensets of any items, as hash tables."""

from typing import Any

from fewest.compiler.core import order
from fewest.compiler.core.bits import Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.cells import Cell
from fewest.compiler.core.registry import outlined, union_primitive
from fewest.compiler.core.values import NEVER, Value
from fewest.compiler.types.hashed.tables import TableType
from fewest.compiler.types.numeric.integers import INT
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.protocols import hash_of, iterate, scrambled
from fewest.compiler.types.sequences.shuffled import any_order
from fewest.compiler.types.sequences.spans import at, blank, put


class SetType(TableType):
    def __init__(self, cls: type, cell: Cell) -> None:
        super().__init__(cls, cell)
        self.base = frozenset if issubclass(cls, frozenset) else set

    def is_shuffled(self, b: Builder, value: Value) -> str:
        return order.of_set(b, self.length(b, value))

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        """In the order of the items' hashes, so that equal sets pack alike."""
        items = self.span(b, value)
        if self.item(b) is not NEVER and bits.is_canonical:
            items = b.run(_in_hash_order, items)
        items.type.pack(b, items, bits)

    def hash(self, b: Builder, value: Value) -> str:
        return b.outline(unordered_hash, unordered_hash, self.span(b, value)).reg


@union_primitive
def _rank(b: Builder, item: Value) -> Value:
    return Value(INT, (hash_of(b, item),))


@outlined
def _in_hash_order(items: Any) -> Any:
    """A Shell sort. A child's items are mostly its parent's, and so nearly in order."""
    size = len(items)
    ordered, ranks = blank(items, size), blank((_rank(0),), size)
    for position in range(size):
        put(ordered, position, at(items, position))
        put(ranks, position, _rank(at(items, position)))
    gap = 1 if size < 64 else size // 3 | 1
    while gap:
        for position in range(gap, size):
            item, rank = at(ordered, position), at(ranks, position)
            while position >= gap and at(ranks, position - gap) >= rank:
                unsupported_unless(at(ranks, position - gap) != rank)
                put(ordered, position, at(ordered, position - gap))
                put(ranks, position, at(ranks, position - gap))
                position -= gap
            put(ordered, position, item)
            put(ranks, position, rank)
        gap = gap // 3 | 1 if gap > 1 else 0
    return ordered


def unordered_hash(b: Builder, items: Value) -> Value:
    slot = b.slot("i64", "1")

    def add(item: Value) -> None:
        part = scrambled(b, hash_of(b, item))
        b.do(f"store i64 {b.emit(f'add i64 {part}, ' + b.emit(f'load i64, ptr {slot}'))}, ptr {slot}")

    iterate(b, any_order(b, items), add)
    return Value(INT, (b.emit(f"load i64, ptr {slot}"),))

"""How outside objects get into registers: small ones as literals, and tables as data that each search links."""

from collections import deque
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.values import Const, Type, Value
from fewest.compiler.loading.outlines import base_of, size_of
from fewest.compiler.types.choices import constant, table
from fewest.compiler.types.objects import ObjectType
from fewest.compiler.types.sequences.spans import SpanType
from fewest.compiler.types.sequences.tuples import tuple_of
from fewest.compiler.types.survey import Survey

SMALLEST_TABLE, SMALLEST_VARYING_TABLE = 256, 48
MOST_ITEMS_AS_CONSTANTS = 4
LINKED_AS_THEY_ARE = (tuple, list, set, frozenset, dict, deque)


def is_table(b: Builder, obj: Any) -> bool:
    """Whether the code is to hold for any other of its type and shape."""
    smallest = SMALLEST_VARYING_TABLE if b.unit.policy.varies else SMALLEST_TABLE
    return base_of(obj) is not None and size_of(obj) > smallest


def _survey(b: Builder, obj: Any) -> Survey:
    b.unit.outside.spend(obj)
    return Survey(b, of_table=is_table(b, obj))


def type_of(b: Builder, obj: Any) -> Type:
    return b.unit.remember((Type, Const(obj)), lambda: _survey(b, obj).of([obj]))


def lifted(b: Builder, obj: Any) -> Value:
    held = type_of(b, obj)
    if isinstance(held, ObjectType):
        return Value(held, (b.unit.pointer_to(b, obj),))
    is_data = is_table(b, obj) and bool(held.parts(b))
    if is_data or not (literal := held.literal(b, obj)):
        return constant(b, obj, held)
    if held.parts(b) or type(obj) is str:
        b.unit.outside.pin(obj)
    return literal


def items_of(b: Builder, container: Any) -> Value:
    outside = b.unit.outside
    if not isinstance(container, LINKED_AS_THEY_ARE):
        container = outside.read(outside.name_of(container), tuple, container)
    if _pays_to_spell_out(b, container):
        outside.pin(container, deeply=False)
        return tuple_of([b.unit.outside_value(b, item) for item in container])
    item = b.unit.remember((Survey, Const(container)), lambda: _survey(b, container).of_items([*container]))
    if b.unit.policy.varies and is_table(b, container):
        return constant(b, container, SpanType(tuple, item), as_tuple=True)
    return table(b, container, item)


def _pays_to_spell_out(b: Builder, container: Any) -> bool:
    """A set of several items never does: its order is that of this process."""
    count = len(container)
    if count <= 1:
        return not is_table(b, container) or not b.unit.policy.varies
    is_few = count <= MOST_ITEMS_AS_CONSTANTS and 0 < b.frame.weight * count <= 100
    return is_few and not isinstance(container, (set, frozenset))

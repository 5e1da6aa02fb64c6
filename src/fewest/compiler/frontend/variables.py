"""The variables outside the call: globals, cells, defaults, and the attributes of outside objects."""

from enum import Enum, EnumType
from functools import partial
from types import FunctionType, SimpleNamespace
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.outside import is_own
from fewest.compiler.core.values import Type, Value, const
from fewest.compiler.ir.runtime import SMALL_BITS
from fewest.compiler.loading import readers
from fewest.compiler.loading.outlines import is_library, module_of
from fewest.compiler.loading.support import MISSING, Raised
from fewest.compiler.types.choices import constant
from fewest.compiler.types.numeric.floats import FLOAT
from fewest.compiler.types.numeric.integers import SMALL
from fewest.compiler.types.sequences.tuples import MOST_ALIKE_ITEMS, TupleType, items_of


def load(b: Builder, name: str, reader: Any, owner: Any, key: Any) -> Value | None:
    """None if it is not set."""
    if is_own(owner) and not isinstance(owner, type):
        return const(reader(owner, key))
    if type(owner) is FunctionType and is_library(owner) and reader is readers.global_name:
        reader, owner = readers.library_global, module_of(owner)
    elif _may_vary(owner) and (data := as_data(b, name, reader, owner, key)):
        return data
    found = b.unit.outside.read(name, reader, owner, key)
    if isinstance(found, Raised):
        b.throw(found.error)
    return None if found is MISSING else const(found)


def _may_vary(owner: Any) -> bool:
    """Whether its numbers are likely to be a problem's own."""
    if isinstance(owner, (partial, SimpleNamespace)):
        return True
    return not (is_library(owner) or isinstance(owner, (Enum, EnumType)) or module_of(owner).startswith("fewest."))


def as_data(b: Builder, name: str, reader: Any, *operands: Any) -> Value | None:
    """Where searches vary, a few numbers such as a maze's width or a target's coordinates are linked like a table."""
    if not b.unit.policy.varies:
        return None
    listed = b.unit.outside.read(name, readers.in_list, reader, *operands, accepts=_holds_numbers)
    if listed is MISSING:
        return None
    held = _type_of_numbers((*listed,), -1)
    assert held
    return items_of(constant(b, listed, held, as_tuple=True))[0]


def _holds_numbers(listed: Any) -> bool:
    return type(listed) is list and _type_of_numbers(listed[0]) is not None


def _type_of_numbers(obj: Any, depth: int = 0) -> Type | None:
    if type(obj) is int:
        return SMALL if obj.bit_length() < SMALL_BITS else None
    if type(obj) is tuple and 0 < len(obj) <= MOST_ALIKE_ITEMS and depth < 2:
        items: list[Any] = [_type_of_numbers(item, depth + 1) for item in obj]
        return TupleType(tuple, (*items,)) if all(items) else None
    return FLOAT if type(obj) is float and obj == obj else None

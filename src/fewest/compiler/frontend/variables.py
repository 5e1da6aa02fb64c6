"""The variables outside the call: globals, cells, defaults, and the attributes of outside objects."""

import ast
from collections.abc import Callable
from enum import Enum, EnumType
from functools import partial
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import dispatch
from fewest.compiler.core.outside import is_own
from fewest.compiler.core.unions import options_of
from fewest.compiler.core.values import UNBOUND, Type, Unsupported, Value, const
from fewest.compiler.ir.runtime import SMALL_BITS, Cause
from fewest.compiler.loading import readers
from fewest.compiler.loading.outlines import is_library, module_of
from fewest.compiler.loading.support import MISSING, Raised, own_attribute
from fewest.compiler.types.choices import constant
from fewest.compiler.types.containers import OUTLIVES
from fewest.compiler.types.numeric.floats import FLOAT
from fewest.compiler.types.numeric.integers import SMALL
from fewest.compiler.types.sequences.tuples import MOST_ALIKE_ITEMS, TupleType, items_of
from fewest.compiler.types.written import column_of, outside_value

NOT_THERE = const(MISSING)
NAMESPACES = ("SimpleNamespace", "Namespace")  # the libraries' objects that are nothing but their attributes


def load(b: Builder, name: str, reader: Any, owner: Any, key: Any, unset: Callable[[], Value]) -> Value:
    """The owner may also be a choice of instances, if their attribute is written to."""
    if is_own(owner) and not isinstance(owner, type):
        return const(reader(owner, key))
    if b.unit.outside.writes.variables and (holder := _written_holder(b, reader, owner, key)):
        column = column_of(b, _key(holder, key), key)
        value = column.load(b, column.position_of(b, holder))
        otherwise = unset if reader in (own_attribute, readers.cell) else lambda: b.trip(Cause.UNSUPPORTED)
        may_be_unset = NOT_THERE.type in options_of(value.type)
        return dispatch(b, value, lambda each: otherwise() if each == NOT_THERE else each) if may_be_unset else value
    if type(owner) is FunctionType and is_library(owner) and reader is readers.global_name:
        reader, owner = readers.library_global, module_of(owner)
    elif _may_vary(owner) and (data := as_data(b, name, reader, owner, key)):
        return data
    found = b.unit.outside.read(name, reader, owner, key)
    if isinstance(found, Raised):
        b.throw(found.error)
    return unset() if found is MISSING else outside_value(b, found)


def store(b: Builder, reader: Any, owner: Any, name: str, item: Value) -> None:
    """The owner may be a choice of instances."""
    example = owner.type.padded()[0] if type(owner) is Value else owner  # type: ignore[attr-defined]
    if b.unit.is_trial or (is_library(example) and type(example).__name__ not in NAMESPACES):
        b.refuse(*OUTLIVES)
        return
    if item == const(UNBOUND):
        raise Unsupported(f"deleting {name} does not compile", "set it to None")
    if not isinstance(b.node, ast.AugAssign):  # else it is a counter
        b.guard(b.emit(f"icmp eq ptr {b.floor()}, null"), Cause.ORDER)
    holder = _holder(b, reader, owner, name)
    b.unit.outside.writes.variables.add(_key(holder, name))
    column = column_of(b, _key(holder, name), name)
    column.store(b, column.position_of(b, holder), item)


def _holder(b: Builder, reader: Any, owner: Any, name: str) -> Value:
    """The namespace, cell, class or instance that holds the variable."""
    if isinstance(owner, Value):
        return owner
    if reader in (readers.global_name, readers.cell) or isinstance(owner, ModuleType):
        return const(b.unit.outside.read(name, readers.holder, owner, name if reader is readers.cell else ""))
    return const(owner)


def _key(holder: Value, name: str) -> tuple[Any, str]:
    """All the instances of a class share a column."""
    is_alone = holder.cls in (dict, CellType) or issubclass(holder.cls, type)
    return id(holder.handle) if is_alone else holder.cls, name


def _written_holder(b: Builder, reader: Any, owner: Any, name: Any) -> Value | None:
    written = b.unit.outside.writes.variables
    if reader in (readers.default, readers.fixed_argument) or all(name != each for _, each in written):
        return None
    if reader is readers.attribute and isinstance(owner, type):
        owner = next((base for base in owner.__mro__ if name in vars(base) or (id(base), name) in written), owner)
    return holder if _key(holder := _holder(b, reader, owner, name), name) in written else None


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

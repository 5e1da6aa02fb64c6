"""`copy`, `dataclasses.replace`, and a named tuple's `_replace`."""

import copy
import dataclasses
from collections import deque, namedtuple
from enum import Enum

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import dispatch
from fewest.compiler.core.registry import implements, primitive, union_primitive
from fewest.compiler.core.unions import UnionType, holds
from fewest.compiler.core.values import NONE, Const, Type, Unsupported, Value, const, is_const
from fewest.compiler.loading.support import has_shared_parts, is_unchanging, lookup
from fewest.compiler.types.choices import ChoiceType
from fewest.compiler.types.containers import ReferenceType, is_lasting
from fewest.compiler.types.hashed.bitsets import BitSetType
from fewest.compiler.types.instances import is_plain_class, sharing_shows
from fewest.compiler.types.numeric.integers import INT
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.objects import ObjectType
from fewest.compiler.types.protocols import is_python_method, special
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.tuples import TupleType

HOOKS = ("__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__")
FILLERS = ("__new__", "__init__", "__setitem__", "append", "extend")  # by which Python fills a container's copy
COPY_AS_THEMSELVES = (str, Enum, type, type(None), type(len), type(lambda: 0))
PAIR = namedtuple("PAIR", "first second")


def _has_hooks(cls: type) -> bool:
    names = (*HOOKS, *FILLERS) if issubclass(cls, (list, dict, set, deque)) else HOOKS
    hooks = (lookup(cls, name) for name in names if is_python_method(cls, name))
    return any(hook.__module__ not in ("collections", "enum", "dataclasses", "fractions") for hook in hooks)


def _is_left_to_numpy(part: Type) -> bool:
    return isinstance(part, (Const, ChoiceType)) and part.cls.__module__ == "numpy"


def _with_contents(b: Builder, value: Value) -> Value:
    """A constant instance is held by its number, and must be laid out to be copied."""
    value = b.lift(value)
    if isinstance(value.type, ChoiceType) and not issubclass(value.cls, COPY_AS_THEMSELVES):
        if not is_plain_class(value.cls):
            raise value.type.lacks("copying")
        return value.type.contents(b, value)
    return value


@implements(copy.copy)
@primitive
def _copy(b: Builder, x: Value) -> Value | None:
    if is_python_method(x.cls, "__copy__"):
        return special(b, x, "__copy__")
    if _has_hooks(x.cls) or _is_left_to_numpy(b.lift(x).type):
        return None
    x = _with_contents(b, x)
    return x.type.rebuilt(b, x, lambda part: part) if x.type.is_mutable else x


@implements(copy.deepcopy)
@primitive
def _deep_copy(b: Builder, x: Value) -> Value | None:
    def is_beyond_us(part: Type) -> bool:
        return isinstance(part, ObjectType) or _has_hooks(part.cls) or _is_left_to_numpy(part)

    is_native = not holds(b, b.lift(x).type, is_beyond_us)
    if not is_const(x):
        sharing_shows(b).revise(True)
        require_no_sharing(b, x, within_constants=is_native)
    elif b.unit.outside.read(b.unit.outside.name_of(x.handle), has_shared_parts, x.handle):
        return None
    return _deeply(b, x) if is_native else None


def _deeply(b: Builder, value: Value) -> Value:
    value = _with_contents(b, value)
    if not holds(b, value.type, _is_copied):
        return value
    if isinstance(value.type, BitSetType):
        raise Unsupported("a deep copy of a set of constant objects does not compile", "use copy.copy")
    return b.outline(_deeply, lambda b, value: value.type.rebuilt(b, value, lambda part: _deeply(b, part)), value)


def require_no_sharing(b: Builder, value: Value, *, within_constants: bool, skipped: Type | None = None) -> None:
    """A deep copy keeps an object that stands twice as one. Ours would not, nor would packing, so that trips."""

    def look_into(b: Builder, value: Value, seen: Value) -> Value:
        if isinstance(value.type, ReferenceType) and not is_unchanging(value.cls):
            own = b.emit(f"ptrtoint ptr {value.reg} to i64")
            address = b.emit(f"select i1 {is_lasting(b, value)}, i64 0, i64 {own}")  # any two such may have been one
            b.run(_note, seen, Value(INT, (address,)))
        value.type.each_part(b, value, lambda part: None if part.type == skipped else visit(b, part, seen))
        return NONE

    def visit(b: Builder, value: Value, seen: Value) -> None:
        value = _with_contents(b, value) if within_constants else value
        if holds(b, value.type, _is_copied):
            b.outline((require_no_sharing, within_constants, skipped), look_into, value, seen)

    visit(b, value, b.run(list))


def _is_copied(part: Type) -> bool:
    if isinstance(part, (Const, ChoiceType)):
        return not issubclass(part.cls, (*COPY_AS_THEMSELVES, int, float, tuple, bytes))
    return part.is_mutable and part.cls is not frozenset


def _note(seen: list[int], address: int) -> None:
    """Objects mostly lie in the order in which they are met, and then the newest address is the highest."""
    if seen and address <= seen[-1]:
        unsupported_unless(address not in seen)
        seen.append(seen[-1])
        seen[-2] = address
    else:
        seen.append(address)


@implements(PAIR._replace.__code__)
@union_primitive
def _replace_items(b: Builder, record: Value, /, **changes: Value) -> Value | None:
    names = record.cls._fields
    if not changes.keys() <= {*names} or lookup(record.cls, "_make").__func__.__code__ is not PAIR._make.__code__:
        return None
    items = [changes.get(name) or spans.at(b, record, const(position)) for position, name in enumerate(names)]
    return TupleType.of(record.cls, items)


@implements(dataclasses.replace)
@union_primitive
def _replace_fields(b: Builder, record: Value, /, **changes: Value) -> Value | None:
    if isinstance(record.type, UnionType):
        return dispatch(b, record, lambda option: b.run(dataclasses.replace, option, **changes))
    if not dataclasses.is_dataclass(record.cls):
        return None
    fields = dataclasses.fields(record.cls)
    has_init_variables = len(fields) < len(record.cls.__dataclass_fields__)
    if has_init_variables or any(not each.init and each.name in changes for each in fields):
        return None
    names = [each.name for each in fields if each.init and each.name not in changes]
    kept = {name: b.run(getattr, record, const(name)) for name in names}
    return b.run(record.cls, **kept, **changes)


@implements(dataclasses.fields)
@primitive
def _fields(b: Builder, record: Value) -> Value | None:
    return b.unit.fold(b, dataclasses.fields, [const(record.cls)]) if not issubclass(record.cls, type) else None

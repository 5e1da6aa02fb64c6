"""The built-ins that ask about classes."""

from collections.abc import Iterator
from enum import EnumType
from types import UnionType
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.outside import is_own
from fewest.compiler.core.registry import implements, inlined, primitive
from fewest.compiler.core.values import Unsupported, Value, const
from fewest.compiler.loading import readers
from fewest.compiler.loading.support import MISSING, lookup
from fewest.compiler.types.choices import each_member
from fewest.compiler.types.instances import is_plain_class
from fewest.compiler.types.namespaces import Namespace
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.protocols import AnyIterator, is_python_method
from fewest.compiler.types.sequences.tuples import TupleType

UNKNOWN_CLASS = "the class of an iterator is not known", "make it a list first"


@implements(type)
@primitive
def _type(b: Builder, value: Value) -> Value:
    if value.cls is AnyIterator:
        raise Unsupported(*UNKNOWN_CLASS)
    return const(dict if value.cls is Namespace else value.cls)


@implements(object.__getattribute__)
@primitive
def _get_plainly(b: Builder, owner: Value, name: Value) -> Value | None:
    has_fallback = lookup(owner.cls, "__getattr__") is not MISSING
    is_as_getattr = is_plain_class(owner.cls) and owner.cls is not object and not has_fallback
    return b.run(getattr, owner, name) if is_as_getattr else None


@implements(isinstance)
@primitive
def _is_instance(b: Builder, value: Value, classes: Value) -> Value | None:
    if isinstance(classes.type, TupleType):
        return b.run(_is_any, value, classes)
    has_own_class = lookup(value.cls, "__class__") is not vars(object)["__class__"]
    if has_own_class or is_python_method(value.cls, "__getattribute__"):
        return None

    def answer(wanted: Value) -> Value | None:
        for cls in _flattened(wanted.obj):
            is_usual = not is_python_method(type(cls), "__instancecheck__") or type(cls).__module__ in ("abc", "typing")
            if value.cls is AnyIterator and cls is not Iterator and isinstance(cls, type) and issubclass(cls, Iterator):
                raise Unsupported(*UNKNOWN_CLASS)
            if not isinstance(cls, type) or not is_usual or getattr(cls, "_is_protocol", False):
                return b.unit.call_out(b, isinstance, [value, wanted])
        if is_own(value.cls):
            return const(issubclass(value.cls, wanted.obj))
        return const(b.unit.outside.read(value.cls.__name__, issubclass, value.cls, wanted.obj) is True)

    return each_member(b, classes, answer)


def _flattened(classes: Any) -> Iterator[Any]:
    if isinstance(classes, (tuple, UnionType)):
        for each in classes if isinstance(classes, tuple) else classes.__args__:
            yield from _flattened(each)
    else:
        yield classes


def _is_any(value: Any, classes: Any) -> bool:
    return any(isinstance(value, cls) for cls in classes)


@implements(callable)
@primitive
def _is_callable(b: Builder, value: Value) -> Value:
    return const(lookup(value.cls, "__call__") is not MISSING)


@inlined
def member_with_value(cls: Any, value: Any) -> Any:
    member = value if type(value) is cls else _members_by_value(cls).get(value)
    if member is None:
        unsupported_unless(_has_no_others(cls))
        raise ValueError
    return member


@primitive
def _members_by_value(b: Builder, cls: Value) -> Value:
    return const(b.unit.outside.read(cls.obj.__name__, readers.members_by_value, cls.obj))


@primitive
def _has_no_others(b: Builder, cls: Value) -> Value:
    return const(b.unit.outside.read(cls.obj.__name__, readers.has_only_named_members, cls.obj))


@implements(EnumType.__getitem__)
@inlined
def _member_named(cls: Any, name: str) -> Any:
    return cls._member_map_[name]

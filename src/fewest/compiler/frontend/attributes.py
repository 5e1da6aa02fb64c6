"""Attributes, found on the real class as Python would find them."""

import functools
from collections import namedtuple
from collections.abc import Callable
from types import (
    ClassMethodDescriptorType,
    DynamicClassAttribute,
    FunctionType,
    GeneratorType,
    GetSetDescriptorType,
    MethodDescriptorType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import dispatch
from fewest.compiler.core.registry import IMPLEMENTATIONS, implements, primitive, union_primitive
from fewest.compiler.core.unions import UnionType
from fewest.compiler.core.values import NONE, Const, Unsupported, Value, const, is_const
from fewest.compiler.frontend.calling.callouts import attribute_of_object, call_out
from fewest.compiler.loading import readers
from fewest.compiler.loading.support import MISSING, SLOT, lookup, own_attribute
from fewest.compiler.types.choices import ChoiceType, each_member, tabulate
from fewest.compiler.types.containers import HeaderType
from fewest.compiler.types.functions import bound
from fewest.compiler.types.instances import InstanceType
from fewest.compiler.types.iterators import is_iterator
from fewest.compiler.types.namespaces import namespace_of
from fewest.compiler.types.objects import is_object
from fewest.compiler.types.protocols import freeze, is_python_method, never_caught, require_pythons_hash
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.tuples import CompositeType, items_of, tuple_of

CACHED_FUNCTION = type(functools.cache(len))
METHODS = (FunctionType, MethodDescriptorType, WrapperDescriptorType, CACHED_FUNCTION)
TUPLE_FIELD = type(namedtuple("Pair", "first").first)  # type: ignore[attr-defined]
COMPUTED = (GetSetDescriptorType, SLOT, DynamicClassAttribute, functools.cached_property)
Fallback = Callable[[], Value]


class SuperType(CompositeType):
    """The class after which to look, and the instance."""


def get_attribute(b: Builder, value: Value, name: str, missing: Fallback | None = None) -> Value:
    kind = type(value.type)
    if kind is UnionType:
        return dispatch(b, value, lambda option: get_attribute(b, option, name, missing))
    absent = missing or (lambda: b.throw(AttributeError))
    if kind is HeaderType:
        return value.type.attribute(b, value, name, absent)
    if is_object(value):
        return attribute_of_object(b, value, const(name))
    cls = value.cls
    if name in ("__doc__", "__annotations__") and not missing:  # no guard covers these
        return call_out(b, getattr, [value, const(name)], {})
    if kind is SuperType:
        after, owner = items_of(value)
        return _of_super(b, after, owner, name, absent)
    if issubclass(cls, (type, ModuleType)):
        return each_member(b, value, lambda member: _of_class(b, member.obj, name, absent))
    if is_python_method(cls, "__getattribute__") or not (value.type.is_storable or name in vars(cls)):
        raise value.type.lacks(f"reading {name} of")
    if name == "__class__":
        return const(cls)
    found = lookup(cls, name)
    if type(found) is functools.cached_property:
        require_pythons_hash(b)
        if kind in (Const, ChoiceType):
            return _computed(b, value, name)

    def from_class() -> Value:
        if type(found) is property and (missing or is_python_method(cls, "__getattr__")):
            return never_caught(b, const(found.fget), value)  # an AttributeError would lead to the fallback
        if found is not MISSING and not is_slot:
            return _bind(b, cls.__mro__, value, name)
        if is_python_method(cls, "__getattr__"):
            if missing:
                raise Unsupported(
                    "a default for an attribute of a class with __getattr__ does not compile",
                    "catch the AttributeError",
                )
            return b.run(lookup(cls, "__getattr__"), value, const(name))
        return absent()

    is_slot = type(found) is SLOT and found not in IMPLEMENTATIONS and kind in (InstanceType, Const, ChoiceType)
    if is_slot or (cls.__dictoffset__ and not (hasattr(type(found), "__set__") and hasattr(type(found), "__get__"))):
        return value.type.attribute(b, value, name, from_class)
    return from_class()


def _of_class(b: Builder, owner: Any, name: str, absent: Fallback) -> Value:
    """Or of a module."""
    return b.unit.variable(b, name, readers.attribute, owner, name, absent)


def _of_super(b: Builder, after: Value, owner: Value, name: str, absent: Fallback) -> Value:
    is_class = issubclass(owner.cls, type)
    order = (owner.obj if is_class else owner.cls).__mro__
    if after.obj not in order:
        b.throw(TypeError)
    later = order[order.index(after.obj) + 1 :]
    found = next((vars(base)[name] for base in later if name in vars(base)), MISSING)
    if found is MISSING:
        return absent()
    if is_class and hasattr(found, "__get__"):
        return const(b.unit.remember((_of_super, Const(found), owner.type), lambda: found.__get__(None, owner.obj)))
    return _bind(b, later, owner, name)


def _bind(b: Builder, classes: tuple[type, ...], owner: Value, name: str) -> Value:
    """The member of the first class that has one of this name."""
    holder = next(cls for cls in classes if name in vars(cls))
    found = vars(holder)[name]
    kind = type(found)
    if kind in METHODS:
        return bound(const(found), owner)
    if kind is property:
        return b.run(found.fget, owner)
    if kind in (classmethod, staticmethod, ClassMethodDescriptorType):
        return const(b.unit.remember((_bind, Const(found), owner.cls), lambda: found.__get__(None, owner.cls)))
    if kind is TUPLE_FIELD:
        position = found.__reduce__()[1][0]
        return (
            b.run(tuple.__getitem__, owner, const(position)) if is_const(owner) else spans.at(b, owner, const(position))
        )
    if not hasattr(kind, "__get__"):
        return b.unit.variable(b, name, readers.class_member, holder, name)
    if isinstance(found, COMPUTED) and isinstance(owner.type, (Const, ChoiceType)):
        return _computed(b, owner, name)
    if kind is functools.cached_property:
        result = b.run(found.func, owner)
        freeze(b, tuple_of([owner, result]))  # it is worked out at each use, which is the same while neither changes
        return result
    if kind in (GetSetDescriptorType, SLOT):
        if found in IMPLEMENTATIONS:
            return b.run(IMPLEMENTATIONS[found], owner)
        if name == "__dict__":
            if namespace := namespace_of(b, owner):
                return namespace
            raise owner.type.lacks("__dict__ of", "name the attributes")
        return call_out(b, getattr, [owner, const(name)], {})
    if is_python_method(kind, "__get__"):
        return b.run(lookup(kind, "__get__"), const(found), owner, const(owner.cls))
    raise Unsupported(f"an attribute that is a {kind.__name__} does not compile", "use a property")


def _computed(b: Builder, owner: Value, name: str) -> Value:
    """A built-in's attribute, an enum's name or value, or a cached property: Python works it out once."""
    found = tabulate(b, getattr, [owner, const(name)])
    assert found
    return found


def set_attribute(b: Builder, target: Value, name: str, item: Value) -> None:
    def set_one(owner: Value) -> None:
        if is_object(owner):
            raise Unsupported(
                "setting an attribute of an object from a call to Python does not compile", "make a new one"
            )
        if isinstance(owner.type, HeaderType) or not is_python_method(owner.cls, "__setattr__"):
            _set_plainly(b, owner, const(name), item)
        elif lookup(owner.cls, "__setattr__").__code__.co_filename == "<string>":  # a frozen dataclass's
            raise owner.type.lacks("setting an attribute of", "use dataclasses.replace")
        else:
            b.run(lookup(owner.cls, "__setattr__"), owner, const(name), item)

    dispatch(b, target, set_one)


@implements(object.__setattr__, type.__setattr__)
@union_primitive
def _set_plainly(b: Builder, owner: Value, name: Value, item: Value) -> Value:
    if not is_const(name):
        return each_member(b, name, lambda each: _set_plainly(b, owner, each, item))
    found = lookup(owner.cls, name.obj)
    if not isinstance(owner.type, HeaderType):
        require_pythons_hash(b)
    if type(found) is property:
        b.run(found.fset, owner, item) if found.fset else b.throw(AttributeError)
    elif hasattr(type(found), "__set__") and type(found) is not SLOT:
        raise owner.type.lacks(f"setting {name.obj} of", "use a property, or `update` for a __dict__")
    elif owner == NONE:
        b.throw(AttributeError)
    elif is_const(owner):
        b.unit.set_variable(b, own_attribute, owner.handle, name.obj, item)
    else:
        owner.type.set_attribute(b, owner, name.obj, item)
    return NONE


@implements(getattr)
@union_primitive
def _getattr(b: Builder, owner: Value, name: Value, default: Value | None = None) -> Value | None:
    if is_object(owner) and default:
        return None
    missing = default and (lambda: default)
    return each_member(b, name, lambda each: get_attribute(b, owner, _text(b, each), missing))


@implements(setattr)
@union_primitive
def _setattr(b: Builder, owner: Value, name: Value, item: Value) -> Value:
    return each_member(b, name, lambda each: set_attribute(b, owner, _text(b, each), item))


def _text(b: Builder, name: Value) -> str:
    return str.__str__(name.obj) if isinstance(name.obj, str) else b.throw(TypeError)


@implements(hasattr)
@primitive
def _hasattr(b: Builder, owner: Value, name: Value) -> Value:
    def has(each: Value) -> Value:
        if not owner.type.is_storable:
            if is_iterator(owner) and hasattr(GeneratorType, each.obj) and not hasattr(owner.cls, each.obj):
                raise Unsupported("the class of an iterator is not known", "make it a list first")
            return const(hasattr(owner.cls, each.obj))
        found = get_attribute(b, owner, _text(b, each), lambda: const(MISSING))
        return dispatch(b, found, lambda option: const(option != const(MISSING)))

    return each_member(b, name, has)


@implements(super)
@primitive
def new_super(b: Builder, after: Value, owner: Value) -> Value | None:
    return SuperType.of(super, [after, owner]) if is_const(after) and not is_object(owner) else None

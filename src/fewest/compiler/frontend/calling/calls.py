"""What a call means: a constant, a translation of a built-in, a function's own source, or a call to Python."""

import functools
from enum import Enum
from inspect import CO_VARARGS, CO_VARKEYWORDS
from types import BuiltinFunctionType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import dispatch, dispatch_all
from fewest.compiler.core.outside import is_own
from fewest.compiler.core.registry import IMPLEMENTATIONS, Primitive
from fewest.compiler.core.unions import UnionType
from fewest.compiler.core.values import Const, Keywords, Unsupported, Value, const
from fewest.compiler.frontend.attributes import CACHED_FUNCTION
from fewest.compiler.frontend.calling import callouts, functions, purity
from fewest.compiler.frontend.calling.folding import fold
from fewest.compiler.loading import readers
from fewest.compiler.loading.support import MISSING, lookup
from fewest.compiler.prelude.caching import call_cached
from fewest.compiler.prelude.reflection import member_with_value
from fewest.compiler.types.objects import ObjectType, is_object

TAKE_OBJECTS = (zip, enumerate, iter, getattr, range, slice, functools.partial, list, set, dict)
DISPATCHING = functools.singledispatch(len).__code__  # type: ignore[attr-defined]


def call(b: Builder, callee: Value, args: list[Value], keywords: Keywords) -> Value:
    kind = type(callee.type)
    if kind is Const:
        function, args, keywords = _unwrapped(b, callee.handle, args, keywords)
        if result := call_natively(b, function, args, keywords):
            return result
        if type(function) is Primitive:
            raise args[0].type.lacks("this use of")
        return callouts.call_out(b, function, args, keywords)
    if kind is UnionType:
        return dispatch(b, callee, lambda option: call(b, option, args, keywords))
    if is_object(callee):
        return callouts.call_object(b, callee, args, keywords)
    if result := callee.type.call(b, callee, args, keywords):
        return result
    own = lookup(callee.cls, "__call__")
    return b.throw(TypeError) if own is MISSING else call(b, const(own), [callee, *args], keywords)


def _unwrapped(b: Builder, function: Any, args: list[Value], keywords: Keywords) -> tuple[Any, list[Value], Keywords]:
    """The plain function within a bound method, a partial or a callable object."""
    kind = type(function)
    if kind is MethodType:
        return _unwrapped(b, function.__func__, [b.unit.outside_value(b, function.__self__), *args], keywords)
    if kind is functools.partial:
        fixed: Any = functools.partial(b.unit.variable, b, "an argument of a partial", readers.fixed_argument, function)
        named = {name: fixed(name) for name in function.keywords}
        return _unwrapped(b, function.func, [*map(fixed, range(len(function.args))), *args], named | keywords)
    if kind in (BuiltinFunctionType, MethodWrapperType):
        owner = function.__self__
        if owner is not None and not isinstance(owner, (ModuleType, type)):
            found = (vars(base).get(function.__name__) for base in type(owner).__mro__)
            unbound = next((each for each in found if hasattr(each, "__objclass__")), None)
            return (
                (unbound, [b.unit.outside_value(b, owner), *args], keywords) if unbound else (function, args, keywords)
            )
    elif not isinstance(function, type) and kind is not FunctionType and kind is not Primitive:
        own = lookup(kind, "__call__")
        if (isinstance(own, FunctionType) and not purity.is_library(kind)) or own in IMPLEMENTATIONS:
            return own, [const(function), *args], keywords
    return function, args, keywords


def call_natively(b: Builder, function: Any, args: list[Value], keywords: Keywords) -> Value | None:
    kind = type(function)
    if kind is Primitive:
        return _call_primitive(b, function, args, keywords)
    if kind is FunctionType and is_own(function):
        return functions.call_function(b, function, args, keywords)
    if kind is CACHED_FUNCTION:
        return call_cached(b, function, args, keywords)
    if not callable(function):
        b.throw(TypeError)
    if kind is FunctionType and function.__code__ is DISPATCHING and args:
        return dispatch(b, args[0], lambda first: _call_registered(b, function, [first, *args[1:]], keywords))
    key = function.__code__ if kind is FunctionType and function.__code__ in IMPLEMENTATIONS else function
    implementation = IMPLEMENTATIONS.get(key) if lookup(kind, "__hash__") else None
    if kind is FunctionType and not implementation and purity.is_translated(function):
        return functions.call_function(b, function, args, keywords)
    if folded := fold(b, function, args, keywords):
        return folded
    position = next((n for n, arg in enumerate(args) if _may_be_object(arg)), None)
    if position is not None and purity.is_pure(function):
        before, after = args[:position], args[position + 1 :]
        return dispatch(b, args[position], lambda each: call(b, const(function), [*before, each, *after], keywords))
    if any(map(is_object, args)) and purity.is_pure(function) and not _takes_objects(function, args):
        return None
    if implementation:
        return call_natively(b, implementation, args, keywords)
    return _construct(b, function, args, keywords) if isinstance(function, type) else None


def _call_registered(b: Builder, generic: Any, args: list[Value], keywords: Keywords) -> Value:
    if is_object(args[0]):
        raise Unsupported(f"{generic.__name__} of what a library has made does not compile", "use isinstance")
    chosen = b.unit.outside.read(generic.__name__, readers.registered, generic, args[0].cls)
    return call(b, const(chosen), args, keywords)


def _may_be_object(value: Value) -> bool:
    """No translation of a built-in may take such an option for an instance of a class that it knows."""
    return type(value.type) is UnionType and any(type(option) is ObjectType for option in value.type.options)


def _takes_objects(function: Any, args: list[Value]) -> bool:
    """Otherwise, a call with an object that only Python can look into is better left to Python."""
    if hasattr(function, "__objclass__"):
        is_container = issubclass(args[0].cls, (list, dict, set, frozenset)) or args[0].type.is_mutable
        return not is_object(args[0]) and (is_container or function.__name__ in ("__getitem__", "__init__"))
    is_users_class = isinstance(function, type) and not purity.is_library(function)
    is_constructor = getattr(function, "__name__", "") == "__new__"
    return function in TAKE_OBJECTS or is_users_class or is_constructor or not all(arg.type.is_storable for arg in args)


def _call_primitive(b: Builder, function: Primitive, args: list[Value], keywords: Keywords) -> Value | None:
    if not _accepts(function.emit, 1 + len(args), keywords):
        return None
    if function.takes_unions or not any(type(arg.type) is UnionType for arg in args):
        return function.emit(b, *args, **keywords)

    def emit(options: list[Value]) -> Value:
        result = function.emit(b, *options, **keywords)
        target = next((target for target, each in IMPLEMENTATIONS.items() if each is function), None)
        if not result and not target:
            raise options[0].type.lacks("this use of")
        return result or callouts.call_out(b, target, options, keywords)

    return dispatch_all(b, args, emit)


def _accepts(emit: Any, count: int, keywords: Keywords) -> bool:
    code = emit.__code__
    names = code.co_varnames[min(count, code.co_argcount) : code.co_argcount + code.co_kwonlyargcount]
    required = code.co_varnames[count : code.co_argcount - len(emit.__defaults__ or ())]
    return (
        (count <= code.co_argcount or bool(code.co_flags & CO_VARARGS))
        and (bool(code.co_flags & CO_VARKEYWORDS) or all(name in names for name in keywords))
        and all(name in keywords for name in required)
    )


def _construct(b: Builder, cls: Any, args: list[Value], keywords: Keywords) -> Value | None:
    if not purity.is_translated(cls) and cls.__new__ not in IMPLEMENTATIONS:
        return None
    if issubclass(cls, Enum):
        return call_natively(b, member_with_value, [const(cls), *args], keywords)
    if lookup(type(cls), "__call__") is not vars(type)["__call__"]:
        return b.unit.call_natively(b, lookup(type(cls), "__call__"), [const(cls), *args], keywords)
    if purity.is_library(cls) and not purity.is_translated(cls) and cls.__new__ is object.__new__:
        return None
    made = call_natively(b, cls.__new__, [const(cls), *args], keywords)

    def initialize(option: Value) -> Value:
        if is_object(option) and isinstance(lookup(cls, "__init__"), FunctionType):
            raise Unsupported(f"making a {cls.__name__} does not compile", "do all the work in __new__")
        if not is_object(option) and issubclass(option.cls, cls):
            b.call(const(lookup(option.cls, "__init__")), [option, *args], keywords)
        return option

    if made is None and not purity.is_library(cls):
        raise Unsupported(
            f"making a {cls.__name__} does not compile", "use a dataclass, a named tuple or a plain class"
        )
    return made and dispatch(b, made, initialize)

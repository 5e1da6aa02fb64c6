"""Translates a call, whatever is called."""

import ast
import dataclasses
import functools
import inspect
import operator
import sys
import types
from enum import Enum
from typing import Any

from fewest.compiler.attributes import attribute, bound
from fewest.compiler.builder import Builder
from fewest.compiler.desugar import routine
from fewest.compiler.flow import dispatch, if_needed
from fewest.compiler.folding import constant, fold
from fewest.compiler.functions import LABEL_MAKERS, OTHERS, PURE, RETURN_AN_OLD_OBJECT
from fewest.compiler.iteration import leave_out
from fewest.compiler.operators import subscript
from fewest.compiler.prelude.primitives import Primitive
from fewest.compiler.records import field_names, is_handwritten, special_methods
from fewest.compiler.refusal import SideEffect, Unsupported
from fewest.compiler.scopes import default_names
from fewest.compiler.source import definition
from fewest.compiler.statements import inliner
from fewest.compiler.values import NONE, Callee, Const, Fixed, Opaque, Stream, Union, Value, cannot, pair

Keywords = dict[str, Value]
LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy"}
LISTED_TYPES = (type, types.BuiltinFunctionType, types.FunctionType, Primitive)


def call(b: Builder, callee: Value, arguments: list[Value], keywords: Keywords) -> Value:
    match callee:
        case Union():
            return dispatch(b, callee, lambda option: call(b, option, arguments, keywords))
        case Callee():
            return callee.call(arguments, keywords)
        case Const(obj) if isinstance(obj, LISTED_TYPES) and (obj in PURE or obj in LABEL_MAKERS):
            return _call_pure(b, obj, arguments, keywords)
        case Const(obj) if isinstance(obj, LISTED_TYPES) and obj in OTHERS:
            return OTHERS[obj](b, *arguments, **keywords) or NONE
        case Const(obj) if obj is operator.itemgetter or obj is operator.attrgetter:
            return Const(obj(*map(constant, arguments)))
        case Const(type() as cls):
            return _construct(b, cls, arguments, keywords)
        case Const(obj):
            return _unwrapped(b, obj).call(arguments, keywords)
    error = cannot("calling a", callee)
    raise SideEffect(error.what, error.advice).at(error.location)


def _call_pure(b: Builder, function: Any, arguments: list[Value], keywords: Keywords) -> Value:
    if folded := fold(b, function, arguments, keywords, makes_new=function not in RETURN_AN_OLD_OBJECT):
        return folded

    def translate() -> Value:
        try:
            return PURE[function](b, *arguments, **keywords) or NONE
        except (KeyError, TypeError) as error:  # not listed, or not with this number of arguments
            raise cannot(f"{function.__name__}() on", *arguments) from error

    operands, is_text = [*arguments, *keywords.values()], function in (str, bin, *LABEL_MAKERS)
    has_iterators = any(isinstance(operand, Stream) for operand in operands)
    result = if_needed(b, translate, is_text=is_text, has_iterators=has_iterators)
    if isinstance(result, Opaque) and (b.place.failure or not has_iterators):
        leave_out(b, operands, result.error)
    return result


def _unwrapped(b: Builder, obj: Any) -> Callee:
    """The meaning of calling an object that existed before the search."""
    if isinstance(obj, types.FunctionType) and str(obj.__globals__.get("__name__")).split(".")[0] not in LIBRARIES:
        return _inlined(b, obj)
    if isinstance(obj, types.MethodType):
        return bound(b, Const(obj.__func__), _watched(b, obj.__self__))
    if type(obj) is functools.partial:
        first, preset = b.outside.read(obj, "arguments", lambda: (obj.args, obj.keywords))
        return bound(b, Const(obj.func), *map(Const, first), **{name: Const(value) for name, value in preset.items()})
    if type(obj) in (operator.itemgetter, operator.attrgetter):
        return Callee(lambda arguments, keywords: _picked(b, obj, *arguments))
    if isinstance(obj, (types.MethodDescriptorType, types.WrapperDescriptorType)):
        return Callee(
            lambda arguments, keywords: call(b, attribute(b, arguments[0], obj.__name__), arguments[1:], keywords)
        )
    owner = getattr(obj, "__self__", None)
    if (
        isinstance(obj, (types.BuiltinMethodType, types.MethodWrapperType))
        and type(owner).__module__ in ("builtins", "collections")
        and not isinstance(owner, (types.ModuleType, type, type(None)))
    ):
        container = _watched(b, owner)
        return Callee(lambda arguments, keywords: call(b, attribute(b, container, obj.__name__), arguments, keywords))
    if is_handwritten(inspect.getattr_static(type(obj), "__call__", None)):
        return Callee(
            lambda arguments, keywords: call(b, attribute(b, _watched(b, obj), "__call__"), arguments, keywords)
        )
    advice = "remove its cache decorator" if hasattr(obj, "cache_info") else "write it in plain Python, or leave it out"
    raise SideEffect(f"calling {getattr(obj, '__qualname__', type(obj).__name__)} does not compile", advice)


def _watched(b: Builder, obj: Any) -> Const:
    """An object that was not reached through a name, and whose contents may yet change between searches."""
    return Const(b.outside.read(obj, "<itself>", lambda: obj))


def _inlined(b: Builder, function: types.FunctionType) -> Callee:
    _, positional, named = b.outside.read(
        function,
        "<definition>",
        lambda: (function.__code__, function.__defaults__ or (), function.__kwdefaults__ or {}),
    )
    text = routine(definition(function))
    defaults = dict(zip(default_names(text.arguments, len(positional)), positional, strict=True)) | named
    return Callee(inliner(b, text, {name: Const(obj) for name, obj in defaults.items()}, function, None))


def _picked(b: Builder, getter: Any, source: Value) -> Value:
    is_item = type(getter) is operator.itemgetter
    picks = [
        subscript(b, source, Const(key)) if is_item else attribute(b, source, key) for key in getter.__reduce__()[1]
    ]
    return picks[0] if len(picks) == 1 else pair(*picks)


def _construct(b: Builder, cls: type, arguments: list[Value], keywords: Keywords) -> Value:
    if issubclass(cls, Enum) and len(arguments) == 1:
        members = b.tables.derived(cls, "by value", lambda: {member.value: member for member in cls})
        return if_needed(b, lambda: subscript(b, Const(members), arguments[0]))
    names = field_names(cls)
    if names is None:
        is_library = cls.__module__.split(".")[0] in LIBRARIES
        advice = "see the table of what compiles" if is_library else "use a NamedTuple or a frozen dataclass"
        error = Unsupported(f"calling {cls.__name__} does not compile", advice)
        if _only_stores_arguments(cls):
            return Opaque(error.at(b.place.location))
        raise SideEffect(error.what, error.advice)
    given = dict(zip(names, arguments, strict=False))
    values = _defaults(b, cls) | given | keywords
    by_name_only = (
        {field.name for field in dataclasses.fields(cls) if field.kw_only} if dataclasses.is_dataclass(cls) else set()
    )
    if len(arguments) > len(names) or values.keys() != {*names} or given.keys() & {*keywords, *by_name_only}:
        raise Unsupported(f"making a {cls.__name__} from these arguments does not compile", "give each field")
    record = Fixed(cls, tuple(values[name] for name in names))
    if hasattr(cls, "__post_init__") and not issubclass(cls, tuple):
        call(b, attribute(b, record, "__post_init__"), [], {})
    return record


def _defaults(b: Builder, cls: Any) -> Keywords:
    def read() -> dict[str, Any]:
        if issubclass(cls, tuple):
            return cls._field_defaults
        return {
            field.name: field.default for field in dataclasses.fields(cls) if field.default is not dataclasses.MISSING
        }

    return {name: Const(obj) for name, obj in b.outside.read(cls, "<defaults>", read).items()}


def _only_stores_arguments(cls: Any) -> bool:
    """Whether making an instance surely has no other effect, so that one that is only a label can be left out."""
    if cls.__module__ in ("fractions", "decimal") or cls in (bytes, complex, slice, object):
        return True
    if cls.__new__ is not object.__new__ or type(cls) is not type or {"__setattr__", "__del__"} & special_methods(cls):
        return False
    initializer = inspect.getattr_static(cls, "__init__")
    if not is_handwritten(initializer):
        return not hasattr(cls, "__post_init__")
    text = routine(definition(initializer))
    nodes = [node for statement in text.body for node in ast.walk(statement)]
    plain = (ast.Assign, ast.Expr, ast.Constant, ast.Tuple, ast.Name, ast.Attribute, ast.expr_context)
    owners = {ast.unparse(node.value) for node in nodes if isinstance(node, ast.Attribute)}
    return all(isinstance(node, plain) for node in nodes) and owners <= {text.arguments.args[0].arg}

"""The user's functions that a library may call back: those that it is given, and the special methods of its copies.

Each is translated on trial, with arguments that outlive the call, so that any change to anything shows.
"""

import sys
from collections.abc import Iterator
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from fewest.compiler.core.builder import Builder, Frame
from fewest.compiler.core.outside import is_own
from fewest.compiler.core.unions import holds
from fewest.compiler.core.unit import Specialization, reachable
from fewest.compiler.core.values import NONE, Const, Type, Unsupported, Value
from fewest.compiler.frontend.calling import purity
from fewest.compiler.loading.support import lookup
from fewest.compiler.types.choices import ChoiceType
from fewest.compiler.types.iterators import is_iterator
from fewest.compiler.types.objects import SHARED_OBJECT
from fewest.compiler.types.protocols import iterate

# These change a new object, a memo, or a hash that is kept for later.
MAY_WRITE = ("__new__", "__post_init__", "__setstate__", "__deepcopy__", "__hash__", "__init_subclass__")


def require_harmless(b: Builder, value: Value) -> None:
    """Python gets a copy of the value, and a change to that would be lost."""
    found: list[Any] = []

    def note(part: Type) -> bool:
        found.extend(_callbacks(part))
        return False

    holds(b, value.type, note)
    for function in filter(_is_users, found):
        for each in _trial(b, function):
            b.function.effects |= each.effects
            if each.gaps:
                raise Unsupported(
                    f"Python may call {function.__qualname__}, which may change what it is given", "write a loop"
                )


def _callbacks(part: Type) -> Iterator[Any]:
    if isinstance(part, (Const, ChoiceType)):
        if callable(lookup(part.cls, "__call__")):
            yield from map(_function_in, [part.handle] if isinstance(part, Const) else part.members.values())
    elif not part.absorbs:
        for name in dir(part.cls):
            is_changer = purity.is_changer(name.strip("_")) and name not in ("__call__", "__next__", "__add__")
            if name.startswith("__") and name.endswith("__") and name not in MAY_WRITE and not is_changer:
                yield lookup(part.cls, name)


def _function_in(obj: Any) -> Any:
    if isinstance(obj, (MethodType, partial)):
        return _function_in(obj.func if isinstance(obj, partial) else obj.__func__)
    return obj if isinstance(obj, FunctionType) else getattr(obj, "__wrapped__", lookup(type(obj), "__call__"))


def _is_users(function: Any) -> bool:
    if not isinstance(function, FunctionType) or is_own(function) or function.__code__.co_filename == "<string>":
        return False
    package = function.__globals__.get("__name__", "").partition(".")[0]
    return package not in sys.stdlib_module_names and package not in purity.PURE_PACKAGES


def _trial(b: Builder, function: FunctionType) -> list[Specialization]:
    """In a unit of its own, whose facts do not slow the real code."""
    code, unknown = function.__code__, Value(SHARED_OBJECT, ("null",))
    keywords = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]

    def body(b: Builder) -> Value:
        result = b.run(function, *[unknown] * code.co_argcount, **dict.fromkeys(keywords, unknown))
        if is_iterator(result):
            iterate(b, result, lambda item: None)
        return NONE

    unit = b.unit.for_trials()
    trial = unit.specialization((_trial, function), body, [])
    if trial.is_active:
        return []
    unit.settle(trial, Frame(unit.point, b.frame.line))
    return [*reachable([trial])]

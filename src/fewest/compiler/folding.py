"""Lets Python itself compute whatever depends only on constants."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from fewest.compiler.assembly import Cause
from fewest.compiler.builder import Builder
from fewest.compiler.iteration import iterate
from fewest.compiler.records import assemble, field_names
from fewest.compiler.sequences import CHANGEABLE, rebuild, view
from fewest.compiler.values import Const, Fixed, Stream, Value

MOST_FOLDED_ITEMS = 100_000


class NotConstant(Exception):
    pass


def constant(value: Value, outermost: bool = True) -> Any:
    """The Python object for a value. A local list is copied, so one within another value would lose its identity."""
    if isinstance(value, Const):
        return value.obj
    if isinstance(value, Fixed) and (
        value.cls in (tuple, str) or field_names(value.cls) or (value.cls is list and outermost)
    ):
        return assemble(value.cls, [constant(item, outermost=False) for item in value.items])
    raise NotConstant


def fold(
    b: Builder, function: Callable[..., Any], arguments: list[Value], keywords: dict[str, Value], *, makes_new: bool
) -> Value | None:
    """The result of a pure built-in on constants, or None. `makes_new` says that a list it gives is a new one."""
    try:
        objects, named = [*map(constant, arguments)], {name: constant(value) for name, value in keywords.items()}
    except NotConstant:
        return None
    if not all(b.outside.is_inert(obj) and not callable(obj) for obj in (*objects, *named.values())):
        return None
    if any(isinstance(obj, range) and obj[MOST_FOLDED_ITEMS:] for obj in objects):
        return None  # it might take for ever, in code that never runs
    try:
        result = function(*objects, **named)
        items = tuple(islice(result, MOST_FOLDED_ITEMS + 1)) if isinstance(result, Iterator) else None
    except Exception:
        b.trip(Cause.RAISES)
    if items is not None:
        if len(items) > MOST_FOLDED_ITEMS:
            return None
        return Stream(lambda consume, any_order: iterate(b, Const(items), consume), b.loops)
    if makes_new and type(result) in CHANGEABLE and getattr(result, "maxlen", None) is None:
        return rebuild(b, view(b, Const(result)), type(result))
    return Const(result)

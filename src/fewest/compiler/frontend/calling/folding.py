"""Has Python make a call while translating, where the arguments are constants or choices among constants."""

import itertools
import operator
from collections.abc import Iterator, MappingView
from enum import Enum
from types import FunctionType, MappingProxyType, MethodType, NoneType
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.values import Const, Keywords, Value, const
from fewest.compiler.frontend import variables
from fewest.compiler.frontend.calling import purity
from fewest.compiler.loading import readers
from fewest.compiler.loading.support import MISSING, Raised, Singleton, lookup
from fewest.compiler.types.choices import ChoiceType, show, tabulate
from fewest.compiler.types.constants import is_table
from fewest.compiler.types.hashed.dicts import keys_seen

UNCHANGING = (int, float, complex, str, bytes, NoneType, range, slice, frozenset, Enum, type, Singleton)
READ_ONLY = (MappingView, MappingProxyType, type(NotImplemented), operator.itemgetter, operator.attrgetter)
ITERATORS = (zip, enumerate, reversed, itertools.product, itertools.permutations, itertools.combinations)
GROWING = ("pow", "lshift", "mul", "rmul", "factorial", "comb", "perm", "bytes", "product", "permutations")
SHALLOW = (*purity.ACCESSORS, "bool", "callable", "hasattr", "isinstance", "len", "type")  # these look into no part
MOST_ITEMS = 4096
LARGE = 1 << 16
SHORT_TEXTS = ("upper", "lower", "str")


def fold(b: Builder, function: Any, args: list[Value], keywords: Keywords) -> Value | None:
    choices = 0
    for arg in args:
        if type(arg.type) is ChoiceType:
            choices += 1
        elif type(arg.type) is not Const:
            return None
    if not all(type(each.type) is Const for each in keywords.values()) or not _is_foldable(function, args, keywords):
        return None
    name = purity.name_of(function)
    if _may_read_written_attributes(b, name, args):
        return None
    if name not in ("getitem", "type", "isinstance"):
        for arg in args:
            keys_seen(b, arg)
    if not choices:
        return _folded(b, function, args, keywords)
    if keywords or choices > 2 or _is_slice(args):
        return None
    result = tabulate(b, function, args, lambda results: _are_closed(name, results))
    if result and name not in SHALLOW:
        show(b, *args)
    return result


def _may_read_written_attributes(b: Builder, name: str, args: list[Value]) -> bool:
    writes = b.unit.outside.writes
    if name in ("getattr", "getattribute", "hasattr"):
        return bool(writes.variables)
    return name not in SHALLOW and any(writes.has_variables_in(arg.cls) for arg in args)


def _folded(b: Builder, function: Any, args: list[Value], keywords: Keywords) -> Value | None:
    outside, given = b.unit.outside, [arg.handle for arg in (*args, *keywords.values())]
    name, call = outside.name_of(*given, function), (function, (*keywords,), *given)
    if b.unit.policy.varies and any(is_table(b, each) for each in given):
        if purity.name_of(function) == "getitem" and isinstance(given[0], (list, tuple, str)):
            return None  # its items vary as it does
        if data := variables.as_data(b, name, readers.called, *call):
            return data
    if function in ITERATORS:
        result = outside.read(name, readers.first_items, MOST_ITEMS + 1, *call, accepts=_is_whole)
    else:
        is_old = purity.name_of(function) in purity.ACCESSORS and not _is_slice(args)
        result = outside.read(name, readers.called, *call, accepts=None if is_old else _is_answer)
    if result is MISSING:
        return None
    if purity.name_of(function) not in SHALLOW:
        show(b, *args, *keywords.values())
    if isinstance(result, Raised):
        b.throw(result.error)
    return b.run(iter, const(result)) if function in ITERATORS else b.unit.outside_value(b, result)


def _is_answer(result: Any) -> bool:
    """What gives None may have been called for its effect."""
    return result is not None and _lasts(result)


def _is_whole(items: Any) -> bool:
    return isinstance(items, Raised) or len(items) <= MOST_ITEMS


def _is_foldable(function: Any, args: list[Value], keywords: Keywords) -> bool:
    if (
        not purity.is_pure(function)
        or purity.changed(function, args, keywords)
        or function in (hash, iter, super, object.__new__)
    ):
        return False
    name = purity.name_of(function)
    for arg in (*args, *keywords.values()):
        cls = arg.cls
        if cls in (int, range) and type(arg.type) is Const:
            if (name in GROWING and cls is int and abs(arg.obj) > LARGE) or (cls is range and _is_long(arg.obj)):
                return name == "mul" and all(each.cls in (int, float) for each in args)
        elif issubclass(cls, Iterator) or (name not in purity.ACCESSORS and _runs_code(arg)):
            return False
    return not (name == "getitem" and lookup(args[0].cls, "__missing__") is not MISSING)


def _is_long(numbers: range) -> bool:
    return bool(numbers[LARGE:])


def _runs_code(arg: Value) -> bool:
    """Whether a built-in might call the user's own code through it, which is to be translated and not run."""
    cls = arg.cls
    if cls.__module__ == "builtins":
        return cls in (FunctionType, MethodType) or (callable(lookup(cls, "__call__")) and cls is not type)
    return not purity.is_library(cls) and not issubclass(cls, (Enum, tuple, type))


def _is_slice(args: list[Value]) -> bool:
    return any(arg.cls is slice for arg in args)


def _lasts(result: Any) -> bool:
    """Whether one such object can serve for every call."""
    if isinstance(result, tuple):
        return all(map(_lasts, tuple.__iter__(result)))
    module = type(result).__module__
    is_scalar = module in ("re", "fractions", "decimal", "dataclasses", "datetime") or (
        module == "numpy" and not hasattr(result, "__len__")
    )
    return isinstance(result, (*UNCHANGING, *READ_ONLY)) or (is_scalar and not isinstance(result, Iterator))


def _are_closed(name: str, results: list[Any]) -> bool:
    """New names could be fed back in, and the choices would never stop growing."""
    if name in purity.ACCESSORS:
        return True
    return all(
        _lasts(each) and (name in SHORT_TEXTS or not isinstance(each, (str, tuple, frozenset))) for each in results
    )

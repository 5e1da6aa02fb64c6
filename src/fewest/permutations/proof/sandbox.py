"""All that a twin can reach. Every outside value comes in through `enter`."""

import itertools
import operator
from collections import deque
from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from functools import cached_property, partial, reduce
from types import BuiltinMethodType, FunctionType, MethodType
from typing import Any, cast

from fewest.compiler.frontend.source import definition
from fewest.permutations.proof.rewriting import global_names, twin_code
from fewest.permutations.proof.stand_ins import (
    ATOMS,
    Item,
    Opaque,
    OutsideDict,
    OutsideList,
    Text,
    Unproved,
    View,
    is_plain,
    joined,
    plain,
    refuse,
)
from fewest.reads.access import ABSENT, Outside, attribute
from fewest.reads.libraries import is_sink

MOST_VALUES = 100_000  # that are copied in; a puzzle's tables are far smaller

# These learn of their arguments only through the methods that a stand-in refuses.
CONTAINERS = (tuple, list, dict, deque, range, slice, len, sorted, operator.itemgetter, operator.getitem)
ITERATORS = (iter, next, enumerate, zip, reversed, map, filter, reduce, partial, any, all, sum, min, max)
ITERTOOLS = (itertools.chain, itertools.islice, itertools.product, itertools.combinations, itertools.pairwise)
NUMBERS = (int, bool, abs, divmod, chr, ord, operator.add)
HARMLESS = frozenset(map(id, CONTAINERS + ITERATORS + ITERTOOLS + NUMBERS))
READING = {"index", "count", "copy"}
CHANGING = {"append", "extend", "insert", "pop", "reverse"}
METHODS: dict[Any, set[str]] = {
    tuple: {"index", "count"},
    list: READING | CHANGING,
    OutsideList: READING,
    deque: READING | CHANGING | {"rotate", "appendleft", "extendleft", "popleft"},
    dict: {"get", "copy"},
    OutsideDict: {"get", "copy"},
    Text: {"swapcase"},
    str: {"index", "upper", "lower", "swapcase", "split", "strip", "replace", "startswith", "endswith"},
}


class Foreign(Opaque):
    """Any other outside value. It can be passed on, asked for attributes, and called if it is written in Python."""

    def __init__(self, value: Any, sandbox: "Sandbox") -> None:
        self.value, self._sandbox = value, sandbox

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._twin(*arguments, **keywords)

    def __hash__(self) -> int:  # type: ignore[override]
        """So that members of an `Enum` can be keys. Each has one `Foreign`, which a dict finds by its identity."""
        kind: Any = type(self.value)
        return id(self) if kind.__eq__ is object.__eq__ and kind.__hash__ is Enum.__hash__ else refuse()

    @cached_property
    def _twin(self) -> Callable[..., Any]:
        return self._sandbox.twin(self.value)


class Sandbox:
    """For one proof."""

    def __init__(self) -> None:
        self._entered: dict[int, tuple[Any, Any]] = {}  # with the original, which keeps its id
        self._room = MOST_VALUES
        self._checks = {
            "__attribute__": self._attribute,
            "__is__": _is,
            "__not__": _not,
            "__plain__": plain,
            "__members__": View,
            "__text__": _text,
            "__concatenated__": lambda *parts: joined("", parts),
            "__each__": _each,
            "__builtins__": {},
        }

    def enter(self, value: Any) -> Any:
        self._room -= 1
        if self._room < 0:
            raise Unproved
        if type(value) in ATOMS or type(value) is Fraction or id(value) in HARMLESS:
            return value
        if id(value) not in self._entered:
            self._entered[id(value)] = value, self._copy(value)
        return self._entered[id(value)][1]

    def _copy(self, value: Any) -> Any:
        kind, enter = type(value), self.enter
        if kind is tuple:
            return tuple(map(enter, value))
        if kind is list:
            return OutsideList(map(enter, value))
        if kind is dict:
            return OutsideDict(zip(map(enter, value), map(enter, value.values()), strict=True))
        if kind in (set, frozenset) and len(value) < self._room and all(map(is_plain, value)):
            return View(value)
        return Foreign(value, self)

    def twin(self, function: Any) -> Callable[..., Any]:
        kind, enter = type(function), self.enter
        if kind is FunctionType:
            return self._twin_of_code(function)
        if function is str:
            return _text
        if kind is MethodType:
            return partial(enter(function.__func__), enter(function.__self__))
        if kind is partial:
            return partial(enter(function.func), *enter(function.args), **enter(function.keywords))
        if kind is operator.itemgetter:
            return operator.itemgetter(*plain(function.__reduce__()[1]))
        if kind is BuiltinMethodType and type(function.__self__) in METHODS:
            return self._attribute(enter(function.__self__), function.__name__)
        return self._attribute(enter(function), "__call__")

    def _twin_of_code(self, function: FunctionType) -> FunctionType:
        code, names = twin_code(definition(function, None)), dict(self._checks)
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        scopes = function.__globals__, cast("Any", function).__builtins__
        if any(type(scope) is not dict for scope in scopes):
            raise Unproved
        for name in global_names(code) - names.keys():
            found = [cells[name].cell_contents] if name in cells else [scope[name] for scope in scopes if name in scope]
            if found:
                names[name] = self.enter(found[0])
        twin = FunctionType(code, names, argdefs=self.enter(function.__defaults__))
        twin.__kwdefaults__ = dict(self.enter(function.__kwdefaults__ or {}))
        return twin

    def _attribute(self, owner: Any, name: str) -> Any:
        kind = type(owner)
        if name in METHODS.get(kind, ()) or (owner is itertools.chain and name == "from_iterable"):
            return getattr(owner, name)
        if kind is str and name == "join":
            return partial(joined, owner)
        if kind is str and name == "format" and "." not in owner:
            return lambda *values: owner.format(*plain(values))
        if kind in (dict, OutsideDict) and name in ("keys", "values", "items"):
            return lambda: View(getattr(owner, name)())
        if kind is not Foreign or is_sink(owner.value):
            raise Unproved
        found = attribute(Outside("", owner.value), name)
        if found is None or found.value is ABSENT or type(found.value) in (property, cached_property):
            raise Unproved
        return self.enter(found.value)


def _each(function: Callable[[Any], Any], value: Any) -> Any:
    """The function can reach nothing that changes, so it may be put off."""
    item = value.letters[0] if type(value) is Text and len(value) == 1 else value
    return item.then(function) if type(item) is Item else function(value)


def _not(value: Any) -> Any:
    return value.then(operator.not_) if type(value) is Item else not value


def _text(value: Any) -> Any:
    return value if type(value) is Text else str(plain(value))


def _is(left: Any, right: Any) -> bool:
    """A copy has another identity than its original, so only the constants can be told."""
    has_constant = any(side is None or type(side) is bool for side in (left, right))
    return left is right if has_constant and Item not in (type(left), type(right)) else refuse()

"""Where names are found."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from itertools import pairwise
from types import FunctionType
from typing import Any

from fewest.compiler.core.builder import Builder, Variable
from fewest.compiler.core.facts import Point, Restart
from fewest.compiler.core.flow import Junction, dispatch
from fewest.compiler.core.unions import options_of
from fewest.compiler.core.values import UNBOUND, Consumer, Unsupported, Value, const
from fewest.compiler.frontend.routines import Routine
from fewest.compiler.loading import readers
from fewest.compiler.loading.places import is_users

NOT_SET = const(UNBOUND)
BUILTINS_ALIAS = "__fewest__"  # in generated methods, whose fields may hide the built-ins


class Scope:
    """One call of a function, or one run of a comprehension."""

    def __init__(
        self, point: Point, names: frozenset[str], routine: Routine, function: FunctionType, parent: Scope | None
    ) -> None:
        """`function` is the real one whose text this is in. It has the globals, and the cells of still outer scopes."""
        self.point, self.names, self.routine, self.function, self.parent = point, names, routine, function, parent
        self.is_users: bool = parent.is_users if parent else is_users(function)
        self.returns: Junction
        self.on_yield: Consumer
        self.loops: list[tuple[Callable[[], Any], Callable[[], Any]]] = []  # how to break, and how to continue

    def begin(self, b: Builder, arguments: dict[str, Value]) -> None:
        for name in self.names:
            b.variables.pop((self.point, name), None)
        for name in self.point.notes.get(UNBOUND, ()):
            b.variables[self.point, name] = NOT_SET
        for name, value in arguments.items():
            b.variables[self.point, name] = value
        self._reader = b.function

    def end(self, b: Builder, result: Value) -> Value:
        """A closure or a generator that is returned still needs the variables."""
        if result.type.is_storable:
            for name in self.names:
                b.variables.pop((self.point, name), None)
        return result

    def owner(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = None if name in scope.routine.globals else scope.parent
        return scope

    def variable(self, name: str) -> Variable | None:
        owner = self.owner(name)
        return (owner.point, name) if owner else None

    def load(self, b: Builder, name: str) -> Value:
        owner = self.owner(name)
        if owner is None:
            return self._outside(b, name)
        value = b.variables.get((owner.point, name))
        if value is None:
            owner._expect_unbound(b, name)
            raise Unsupported(f"the variable {name} cannot be followed here", "pass it as an argument")
        if name in owner.point.notes.get(UNBOUND, ()) and NOT_SET.type in options_of(value.type):
            error = UnboundLocalError if owner is self else NameError
            return dispatch(b, value, lambda option: b.throw(error) if option == NOT_SET else option)
        return value

    def store(self, b: Builder, name: str, value: Value) -> None:
        owner = self.owner(name)
        if owner is None:
            reader, key = self._reader_of(name)
            b.unit.set_variable(b, reader, self.function, key, value)
            return
        b.mutations += owner is not self
        b.variables[owner.point, name] = value

    def delete(self, b: Builder, name: str) -> None:
        self.load(b, name)
        if owner := self.owner(name):
            owner._expect_unbound(b, name)
        self.store(b, name, NOT_SET)

    def mangled(self, name: str) -> str:
        if not name.startswith("__") or name.endswith("__"):
            return name
        outer = self.function.__code__.co_qualname.split(".")
        classes = [each for each, inner in pairwise(outer) if "<locals>" not in (each, inner)]
        if not classes:
            return name
        return f"_{classes[-1].lstrip('_')}{name}"

    def _expect_unbound(self, b: Builder, name: str) -> None:
        """Paths that do not set a variable must then carry the fact."""
        known = self.point.notes.setdefault(UNBOUND, {})
        if name not in known:
            known[name] = None
            raise Restart(self._reader)

    def _outside(self, b: Builder, name: str) -> Value:
        if name == BUILTINS_ALIAS:
            return const(builtins)
        reader, key = self._reader_of(name)
        return b.unit.variable(b, name, reader, self.function, key)

    def _reader_of(self, name: str) -> tuple[Any, str]:
        """Of a cell or a global, and the name that it goes by there."""
        is_cell = name in self.function.__code__.co_freevars and name not in self.routine.globals
        return (readers.cell, name) if is_cell else (readers.global_name, self.mangled(name))

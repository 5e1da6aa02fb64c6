"""The variables of one inlined call, and the binding of its arguments."""

from __future__ import annotations

import ast
from pathlib import Path
from types import FunctionType
from typing import Any

from fewest.compiler.assembly import Cause
from fewest.compiler.builder import Builder, Variable
from fewest.compiler.flow import dispatch
from fewest.compiler.kinds import options_of
from fewest.compiler.outside import MISSING
from fewest.compiler.place import Place
from fewest.compiler.refusal import Restart, SideEffect, Unsupported
from fewest.compiler.values import UNBOUND, Const, Value, pair

PRELUDE = "fewest.compiler.prelude"
UNSET = Const(UNBOUND)


class Scope:
    """`function` is the real function whose text this is part of; `parent` is the enclosing scope within that text."""

    def __init__(self, b: Builder, place: Place, names: frozenset[str], function: FunctionType, parent: Scope | None):
        self.b, self.place, self.names, self.function, self.parent = b, place, names, function, parent
        self.is_prelude = str(function.__globals__.get("__name__")).startswith(PRELUDE)
        self.captured = False  # by a closure or a generator, which may outlive the call
        b.effects.born(self)
        for name in place.maybe_unbound:
            self.assign(name, UNSET)

    def place_of(self, node: ast.expr | ast.stmt) -> Place:
        location = "" if self.is_prelude else f"{Path(self.function.__code__.co_filename).name}, line {node.lineno}"
        return self.place.at(node, location)

    def assign(self, name: str, value: Value) -> None:
        if name in self.names:
            self.b.variables[Variable(self, self.place, name)] = value
            if not self.is_prelude:
                self.b.effects.change(self)
        elif self.parent:
            self.parent.assign(name, value)
        else:
            raise SideEffect(f"this changes `{name}`, which outlives the call", "keep it in the state")

    def read(self, name: str) -> Value:
        if name not in self.names:
            return self.parent.read(name) if self.parent else self._read_outside(name)
        if not self.is_prelude:
            self.b.effects.read(self)
        value = self.b.variables.get(Variable(self, self.place, name))
        if value is None:
            if name in self.place.maybe_unbound:
                raise Unsupported(f"a closure that reads `{name}` is called after its maker took another path")
            self.place.maybe_unbound.add(name)
            raise Restart
        if UNSET not in options_of(value):
            return value
        return dispatch(self.b, value, lambda option: self.b.trip(Cause.RAISES) if option == UNSET else option)

    def leave(self) -> None:
        if not self.captured:
            for name in self.names:
                self.b.variables.pop(Variable(self, self.place, name), None)

    def capture(self) -> None:
        self.captured = True
        if self.parent:
            self.parent.capture()

    def bind(
        self, parameters: ast.arguments, defaults: dict[str, Value], given: list[Value], named: dict[str, Value]
    ) -> None:
        positional = [parameter.arg for parameter in (*parameters.posonlyargs, *parameters.args)]
        values = dict(zip(positional, given, strict=False))
        wanted = {*positional, *(parameter.arg for parameter in parameters.kwonlyargs)}
        by_name = {parameter.arg for parameter in (*parameters.args, *parameters.kwonlyargs)} - values.keys()
        values = defaults | values | named
        too_many = len(given) > len(positional) and not parameters.vararg
        if parameters.kwarg or too_many or named.keys() - by_name or wanted - values.keys():
            raise Unsupported("a call with these arguments does not compile", "check them, and avoid **keywords")
        if parameters.vararg:
            values[parameters.vararg.arg] = pair(*given[len(positional) :])
        for name, value in values.items():
            self.assign(name, value)

    def _read_outside(self, name: str) -> Value:
        function: Any = self.function

        def look_up() -> Any:
            if name not in function.__code__.co_freevars:
                return function.__globals__.get(name, function.__builtins__.get(name, MISSING))
            try:
                return (function.__closure__ or ())[function.__code__.co_freevars.index(name)].cell_contents
            except ValueError:  # the cell is empty
                return MISSING

        obj = look_up() if self.is_prelude else self.b.outside.read(function, f"<name {name}>", look_up)
        return self.b.trip(Cause.RAISES) if obj is MISSING else Const(obj)


def default_names(parameters: ast.arguments, count: int) -> list[str]:
    """The names of the last `count` positional parameters."""
    names = [parameter.arg for parameter in (*parameters.posonlyargs, *parameters.args)]
    return names[len(names) - count :]

"""A unit that translates Python."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.outside import Outside
from fewest.compiler.core.unit import Unit
from fewest.compiler.core.values import Keywords, Type, Value, const
from fewest.compiler.frontend import variables
from fewest.compiler.frontend.calling import callouts, calls, folding
from fewest.compiler.frontend.calling.folding import READ_ONLY
from fewest.compiler.frontend.syntax import comprehensions, statements  # noqa: F401
from fewest.compiler.ir.runtime import Policy
from fewest.compiler.prelude import (  # noqa: F401 - each registers its functions
    combinatorics,
    copying,
    hashing,
    heaps,
    iterables,
    numeric,
    reflection,
    sequences,
    sets,
    text,
)
from fewest.compiler.types import constants, objects
from fewest.compiler.types.hashed.dicts import keys_seen
from fewest.compiler.types.objects import ObjectType
from fewest.compiler.types.sequences.ranges import spread
from fewest.compiler.types.sequences.tuples import tuple_of
from fewest.compiler.types.written import outside_value

CONTAINERS: tuple[Any, ...] = (tuple, list, set, frozenset, dict, deque, str, bytes, bytearray, type, *READ_ONLY)
LIBRARIES = (  # whose translations are loaded only if they are
    ("numpy", "ndarray", "prelude.ndarrays"),
    ("fractions", "Fraction", "prelude.rationals"),
    ("datetime", "timedelta", "types.numeric.times"),
    ("json", "JSONDecoder", "prelude.documents"),
    ("logging", "LoggerAdapter", "prelude.logs"),
    ("queue", "SimpleQueue", "prelude.queues"),
)


class PythonUnit(Unit):
    def __init__(self, policy: Policy, outside: Outside) -> None:
        super().__init__(policy, outside)
        for library, mark, support in LIBRARIES:
            if hasattr(sys.modules.get(library), mark):  # a module of that name may be the user's own
                import_module(f"fewest.compiler.{support}")

    def call(self, b: Builder, callee: Value, args: list[Value], keywords: Keywords) -> Value:
        return calls.call(b, callee, args, keywords)

    def call_natively(self, b: Builder, function: Any, args: list[Value], keywords: Keywords) -> Value | None:
        return calls.call_natively(b, function, args, keywords)

    def call_out(self, b: Builder, function: Any, args: list[Value], keywords: Keywords | None = None) -> Value:
        return callouts.call_out(b, function, args, keywords or {})

    def call_hash(self, b: Builder, function: Any, value: Value) -> Value:
        b.frame = b.frame._replace(calls=(*b.frame.calls, hash))
        return b.run(function, value)

    def fold(self, b: Builder, function: Any, args: list[Value]) -> Value | None:
        return folding.fold(b, function, args, {})

    def run_statements(self, b: Builder, scope: Any, body: Any) -> None:
        statements.run_statements(b, scope, body)

    def items_of(self, b: Builder, obj: Any) -> Value:
        if isinstance(obj, range):
            return spread(const(obj))
        if type(obj).__name__ == "ndarray" and self.type_of(b, obj).is_mutable:
            return self.lifted(b, obj)
        if isinstance(obj, Iterator):
            b.refuse("this reads an iterator that outlives the call", "make it a tuple first")
            return tuple_of([])
        if not isinstance(obj, CONTAINERS):
            return self.call_out(b, iter, [const(obj)])
        keys_seen(b, const(obj))
        return constants.items_of(b, obj)

    def variable(
        self, b: Builder, name: str, reader: Any, owner: Any, key: Any, unset: Callable[[], Value] | None = None
    ) -> Value:
        return variables.load(b, name, reader, owner, key, unset or (lambda: b.throw(NameError)))

    def set_variable(self, b: Builder, reader: Any, owner: Any, name: str, item: Value) -> None:
        variables.store(b, reader, owner, name, item)

    def outside_value(self, b: Builder, obj: Any) -> Value:
        return outside_value(b, obj)

    def type_of(self, b: Builder, obj: Any) -> Type:
        return constants.type_of(b, obj)

    def lifted(self, b: Builder, obj: Any) -> Value:
        return constants.lifted(b, obj)

    def for_trials(self) -> Unit:
        if Unit.for_trials not in self.point.notes:
            unit = PythonUnit(self.policy, self.outside)
            unit.needed, unit.has_effects, unit.is_trial = self.needed, False, True
            self.point.notes[Unit.for_trials] = unit.point.notes[Unit.for_trials] = unit
        return self.point.notes[Unit.for_trials]

    def is_known(self, type_: Type) -> bool:
        return not isinstance(type_, ObjectType)

    def cast(self, b: Builder, value: Value, target: Type) -> Value:
        return objects.unbox(b, value.reg, target) if value.cls is objects.Unknown else b.misfit()

"""Finds the type of Python objects: a table of constants, or the states that a search has met."""

from collections.abc import Sequence
from copy import copy
from types import FunctionType
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import DESCRIBERS
from fewest.compiler.core.unions import common
from fewest.compiler.core.values import MOST_NESTING, Const, Type, Unsupported
from fewest.compiler.loading.support import Singleton, lookup

SINGLETONS = (type(None), type(NotImplemented), type(...), Singleton)


class Survey:
    """It looks at a whole column at a time, so that large tables are described at the speed of C."""

    def __init__(
        self, b: Builder, *, of_states: bool = False, of_table: bool = False, of_contents: bool = False
    ) -> None:
        """The type `of_table` leaves room for other tables like it.

        With `of_contents`, the outermost objects are described by what they hold, and never as a choice.
        """
        self.b, self.of_states, self.of_table, self.depth = b, of_states, of_table, 0
        self.varies = of_table and b.unit.policy.varies
        self._of_contents = of_contents

    @property
    def wants_contents(self) -> bool:
        return self._of_contents and self.depth == 1

    def of(self, objects: Sequence[Any]) -> Type:
        if self.depth > MOST_NESTING:
            raise Unsupported(f"a value is nested more than {MOST_NESTING} deep", "keep it in a flat tuple")
        classes = [*dict.fromkeys(map(type, objects))]
        groups = [objects] if len(classes) == 1 else [[obj for obj in objects if type(obj) is cls] for cls in classes]
        inner = self._deeper()
        return common(self.b, map(inner._of_one_class, sorted(groups, key=lambda group: type(group[0]).__name__)))

    def of_items(self, items: Sequence[Any]) -> Type:
        """Of one container."""
        return self._deeper().of(items)

    def _deeper(self) -> "Survey":
        inner = copy(self)
        inner.depth += 1
        return inner

    def _of_one_class(self, objects: Sequence[Any]) -> Type:
        cls = type(objects[0])
        if issubclass(cls, SINGLETONS):
            return Const(objects[0])
        self.b.unit.outside.meet_class(cls)
        if not (cls.__dictoffset__ and any(map(_attributes, objects))) and not _iterates_itself(cls):
            describer = next(DESCRIBERS[base] for base in cls.__mro__ if base in DESCRIBERS)
            if described := describer(self, objects):
                return described
        described = DESCRIBERS[object](self, objects)
        assert described
        return described


def _attributes(obj: Any) -> Any:
    """A built-in's subclass whose instances have attributes is more than its items."""
    return object.__getattribute__(obj, "__dict__")


def _iterates_itself(cls: type) -> bool:
    return isinstance(lookup(cls, "__iter__"), FunctionType)

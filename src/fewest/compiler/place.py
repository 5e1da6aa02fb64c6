"""What the translation has learnt about each point of the inlined program."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fewest.compiler.refusal import Unsupported
    from fewest.compiler.values import Value


class Place:
    """A syntax node, reached through one chain of calls. Each fact starts hopeful and can only grow more general."""

    def __init__(self, location: str = "", depth: int = 0) -> None:
        self.location = location  # the nearest line of the user's own code
        self.depth = depth
        self._within: dict[Hashable, Place] = {}
        self.carried: dict[Hashable, Value] = {}  # a loop: the kinds of the variables that it changes
        self.maybe_unbound: set[str] = set()  # a call: the locals that may be read before they are set
        self.irregular = False  # a comprehension: its length is known only at run time
        self.unordered = False  # a reduction: its items come from a set
        self.failure: Unsupported | None = None  # an operation: it cannot be translated
        self.mutated = False  # a new list, set or dict: it is changed later ...
        self.resized = False  # ... in length too ...
        self.item: Value | None = None  # ... and holds items of this kind

    def at(self, key: Hashable, location: str = "") -> Place:
        if key not in self._within:
            self._within[key] = Place(location or self.location, self.depth + 1)
        return self._within[key]


OUTSIDE = Place()  # the site of every container that existed before the function was called
UNORDERED = Place()  # the site of every frozenset but the constant ones, whose order is known


def made_at_run_time(cls: type) -> frozenset[Place]:
    """The sites of an unchangeable container that is no constant."""
    return frozenset({UNORDERED} if cls is frozenset else ())

"""What earlier searches with the same move function have cost and have compiled."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fewest.compiler.drafts import Draft
    from fewest.compiler.program import Program


@dataclass
class History:
    interpreted_seconds: float = 0.0
    price: float = 0.0  # the seconds that the compiler last asked for
    program: Program | None = None
    drafts: dict[str, Draft] = field(default_factory=dict)


class _ByIdentity:
    """A cache key for any callable. A bound method is made anew on each use, so it goes by its parts."""

    def __init__(self, function: Any) -> None:
        self._function = function  # keeps the ids in use
        owner = getattr(function, "__self__", None)
        self._key = id(function) if owner is None else (id(owner), getattr(function, "__func__", function.__name__))

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and self._key == other._key


def is_same_function(one: Any, other: Any) -> bool:
    return _ByIdentity(one) == _ByIdentity(other)


def history(moves: Any) -> History:
    return _history(_ByIdentity(moves))


@lru_cache(maxsize=16)
def _history(key: _ByIdentity) -> History:
    return History()

"""What earlier searches with the same move function have cost and have compiled."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fewest.native.program import Program


@dataclass
class History:
    interpreted_seconds: float = 0.0
    program: Program | None = None


class _ByIdentity:
    """A cache key for any callable, hashable or not. A bound method is made anew on each use, so it goes by its parts."""

    def __init__(self, function: Any) -> None:
        self._function = function  # keeps the ids in use
        owner = getattr(function, "__self__", None)
        self._key = id(function) if owner is None else (id(owner), id(getattr(function, "__func__", function)))

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and self._key == other._key


def history(moves: Any) -> History:
    return _history(_ByIdentity(moves))


@lru_cache(maxsize=16)
def _history(key: _ByIdentity) -> History:
    return History()

"""A digest of a problem's functions and their data, to tell an edit that no sampled state shows."""

import sys
from collections.abc import Iterable
from gc import get_referents
from typing import Any

from fewest.compiler.loading.fingerprint import TooSlow, fingerprint
from fewest.problem import Problem

MOST_SECONDS = 1.0
SETS, CONTAINERS = {set, frozenset}, {set, frozenset, tuple, list, dict}


def digest_of(problem: Problem) -> list[str] | None:
    """With the version of Python, to which it is tied. None if another process might not get the same."""
    try:
        found = fingerprint([part if callable(part) else None for part in problem[1:]], MOST_SECONDS)
    except (TooSlow, RecursionError):
        return None
    members = _within(part for part in _within(found.objects) if type(part) in SETS)
    is_in_order = {*map(type, members)} <= {*CONTAINERS, int, bool, float}  # other hashes differ between processes
    return [sys.implementation.cache_tag, found.digest] if is_in_order else None


def differ(saved: list[str] | None, current: list[str] | None) -> bool:
    return bool(saved and current and saved[0] == current[0] and saved != current)


def _within(roots: Iterable[Any]) -> list[Any]:
    """These objects, and all that those which are containers hold, at any depth."""
    met, opened = [*roots], set()
    for part in met:  # the list grows as it is read
        if isinstance(part, (*CONTAINERS,)) and id(part) not in opened:
            opened.add(id(part))
            met += (inner for inner in get_referents(part) if not isinstance(inner, type))
    return met

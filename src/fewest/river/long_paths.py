"""Check millions of crossings against the rules at once; replaying them one by one would outlast the search."""

from functools import cache
from itertools import chain

import numpy as np

from fewest.river.model import LEFT, RIGHT, SIDES, Group, Model, State, breaks
from fewest.river.tabulated import change_by

CHUNK = 1 << 16


def loads_along(puzzle: Model, states: list[State]) -> list[Group]:
    """The load of each crossing on a path from the start to a goal. The puzzle has a table of loads."""

    @cache
    def load_behind(*change: int) -> Group | None:
        load = tuple(map(abs, change[:-1]))
        is_crossing = change in (change_by(load, LEFT), change_by(load, RIGHT))
        return load if is_crossing and not puzzle.breach_in_boat(load) else None

    totals = np.array([*puzzle.everyone, RIGHT])[:, np.newaxis]
    legal = states[0] == puzzle.start and puzzle.is_goal(states[-1])
    loads: list[Group] = []
    for first in range(0, len(states) - 1, CHUNK):
        chunk = states[first : first + CHUNK + 1]
        path = np.fromiter(chain.from_iterable(chunk), np.int64).reshape(len(chunk), -1).T  # a row for each kind
        for side, bank in zip(SIDES, (path[:, 1:], totals - path[:, 1:]), strict=True):
            legal &= bank.min() >= 0 and not any(breaks(rule, bank).any() for rule in puzzle.rules_in(side))
        loads += map(load_behind, *np.diff(path).tolist())  # type: ignore[arg-type]
    if not (legal and all(loads)):
        raise AssertionError("the search returned a path that breaks the puzzle's rules")
    return loads

"""Code is never used again once something that it read has changed."""

import builtins
import os
import random
import statistics
import sys
from dataclasses import dataclass
from types import ModuleType

import pytest

import fewest

SETTINGS = ModuleType("settings_of_a_test")


def on(n):
    if n < 3000:
        yield "on", n + 1


def by_attribute(n):
    return n == by_attribute.target


def by_import(n):
    from settings_of_a_test import TARGET

    return n == TARGET


def by_argument(n):
    return n == int(sys.argv[1])


def by_environment(n):
    return n == int(os.environ["TARGET_OF_A_TEST"])


def by_built_in(n):
    return n == TARGET_OF_A_TEST  # noqa: F821


def by_library(n):
    return n == sys.target_of_a_test


def by_docstring(n):
    return n == int(Level.__doc__)


@dataclass(unsafe_hash=True)
class Level:
    target: int


@dataclass(frozen=True)
class Place:
    level: Level
    at: int


CHANGES = {
    by_attribute: lambda patch, target: patch.setattr(by_attribute, "target", target, raising=False),
    by_import: lambda patch, target: patch.setattr(SETTINGS, "TARGET", target, raising=False),
    by_argument: lambda patch, target: patch.setattr(sys, "argv", ["script", str(target)]),
    by_environment: lambda patch, target: patch.setenv("TARGET_OF_A_TEST", str(target)),
    by_built_in: lambda patch, target: patch.setattr(builtins, "TARGET_OF_A_TEST", target, raising=False),
    by_library: lambda patch, target: patch.setattr(sys, "target_of_a_test", target, raising=False),
    by_docstring: lambda patch, target: patch.setattr(Level, "__doc__", str(target)),
}


@pytest.mark.parametrize("goal", CHANGES)
def test_a_target_that_is_read_in_a_roundabout_way(goal, monkeypatch):
    monkeypatch.setitem(sys.modules, SETTINGS.__name__, SETTINGS)
    for target, cost in ((9999, None), (1777, 1777)):
        CHANGES[goal](monkeypatch, target)
        assert fewest.solve(0, on, goal, engine="native").cost == cost


def test_an_object_that_all_states_share():
    def moves(place):
        if place.at < 3000:
            yield "on", Place(place.level, place.at + 1)

    level = Level(0)
    for level.target, cost in ((9999, None), (1777, 1777)):
        result = fewest.solve(Place(level, 0), moves, lambda place: place.at == place.level.target, engine="native")
        assert result.cost == cost


def maze(width, height, seed):
    rng = random.Random(seed)
    rows = ["".join(rng.choices(".#", (5, 1), k=width)) for _ in range(height)]

    def moves(cell):
        for x, y in ((cell[0] + 1, cell[1]), (cell[0], cell[1] + 1), (cell[0] - 1, cell[1])):
            if 0 <= x < width and y < len(rows) and rows[y][x] == ".":
                yield None, (x, y)

    return (0, 0), moves, lambda cell: cell[1] == height - 1


def test_mazes_of_different_sizes_share_their_code():
    results = [fewest.solve(*maze(20 + 9 * n, 90 - 5 * n, n), engine="native") for n in range(8)]
    assert [each.cost for each in results] == [
        fewest.solve(*maze(20 + 9 * n, 90 - 5 * n, n), engine="python").cost for n in range(8)
    ]
    assert results[1].changed in ("width", "height", "rows")
    assert not any(each.changed for each in results[2:])


def test_other_contents_in_a_large_table_need_no_new_code_unless_their_type_differs():
    strides = [1] * 5000

    def moves(n):
        yield "on", n + strides[n]

    outcomes = []
    for strides[:] in ([1] * 5000, [300] * 5000, [True] * 5000):
        result = fewest.solve(0, moves, 3000, engine="native")
        outcomes.append((result.cost, result.changed))
    assert outcomes == [(3000, ""), (10, ""), (3000, "strides")]


def test_python_is_handed_this_searchs_own_objects():
    config = {"weights": [1, 0]}

    def is_goal(n):
        return n > 2000 and statistics.fmean([n, 0], config["weights"]) > 0

    before = fewest.solve(0, on, is_goal, engine="native")
    config["weights"][:], config["weights"] = [0, 1], [1, 0]
    after = fewest.solve(0, on, is_goal, engine="native")
    assert (before.cost, after.cost, after.changed) == (2001, 2001, "")

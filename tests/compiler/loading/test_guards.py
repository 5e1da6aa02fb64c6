"""Code is never used again once something that it read has changed."""

import builtins
import os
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

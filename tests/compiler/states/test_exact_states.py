"""States come out of their packing with their classes, and are found by any equal one."""

import random
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from fractions import Fraction
from typing import NamedTuple

import pytest

import fewest
from support.compiling import exactly


class Gear(IntEnum):
    LOW, HIGH = 0, 1


class Side(StrEnum):
    LEFT, RIGHT = "l", "r"


class Pair(NamedTuple):
    first: int
    second: int


class Counted:
    """Equal by place alone."""

    def __init__(self, place, steps):
        self.place, self.steps = place, steps

    def __eq__(self, other):
        return self.place == other.place

    def __hash__(self):
        return hash(self.place)

    def __repr__(self):
        return f"Counted({self.place}, {self.steps})"


@dataclass(frozen=True)
class Probe:
    at: complex
    charge: float
    log: bytes


STARTS_AND_MOVES = {
    "enums and bools": (
        (0, Gear.LOW, False, Side.LEFT),
        lambda s: [(1, ((s[0] + 1) % 9, Gear(1 - s[1]), not s[2], Side.RIGHT if s[0] % 2 else Side.LEFT))],
    ),
    "equal values of several classes": (
        (0, (0, 0)),
        lambda s: [(1, (not s[0], Pair(*s[1]))), (2, (float(s[0]), (s[1][1], (s[1][0] + 1) % 5))), (3, (1, s[1]))],
    ),
    "own equality": (Counted(0, 0), lambda s: [(n, Counted((s.place + n) % 50, s.steps + 1)) for n in (3, 7)]),
    "complex, floats and bytes": (
        Probe(1 + 2j, 0.1, b"ab"),
        lambda s: [(1, Probe(s.at * 1j, s.charge, s.log[::-1])), (2, Probe(s.at, min(s.charge * 1.5, 9.0), s.log))],
    ),
    "fractions": (Fraction(1), lambda s: [(n, s / n) for n in (2, 3) if s.denominator < 500]),
    "sets of sets": (frozenset(), lambda s: [(n, s ^ {frozenset({n, (n, "a")})}) for n in range(5)]),
}


@pytest.mark.parametrize("name", STARTS_AND_MOVES)
def test_a_space_holds_the_very_states_that_python_finds(name):
    native, python = (fewest.explore(*STARTS_AND_MOVES[name], engine=engine) for engine in ("native", "python"))
    shown = repr if name == "own equality" else exactly
    assert native.engine == "native"
    assert [*map(shown, native)] == [*map(shown, python)]
    assert all(state in native for state in python)


def test_a_state_is_found_by_any_equal_one():
    space = fewest.explore(Pair(0, 0), lambda s: [(1, Pair(s.second, (s.first + 1) % 3))], engine="native")
    assert ((1, 1.0) in space, (1, 7) in space, "elsewhere" in space) == (True, False, False)


@pytest.mark.parametrize("goal", [(2, 2), Pair(2, 2), (2.0, 2), (9, 9)])
def test_a_goal_need_only_equal_a_state(goal):
    def moves(pair):
        yield "on", Pair(pair.second, (pair.first + 1) % 3)

    native, python = (fewest.solve(Pair(0, 0), moves, goal, engine=engine) for engine in ("native", "python"))
    assert (native.engine, native.status, native.cost) == ("native", python.status, python.cost)


def test_a_very_wide_state_needs_no_stack():
    start = tuple(random.Random(n).getrandbits(500) for n in range(14_000))
    result = fewest.solve(start, lambda row: [(1, row[1:] + row[:1])], start[5:] + start[:5], engine="native")
    assert (result.cost, result.engine) == (5, "native")


def test_a_large_string_that_states_share_takes_no_bits():
    def moves(state):
        grid, place = state
        return [(step, (grid, place + step)) for step in (1, 600) if place + step < 90_000 and grid[place] == "."]

    space = fewest.explore(("." * 360_000, 0), moves, engine="native", max_memory=100_000_000)
    assert (len(space), space.engine) == (90_000, "native")

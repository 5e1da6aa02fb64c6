"""Packing loses nothing of a state that its functions could tell."""

import copy
import math
from dataclasses import dataclass
from decimal import Decimal

import pytest

import fewest


def by_copysign(state):
    steps, zero = state
    if steps < 3000:
        yield "on", (steps + 1, -zero if steps == 1777 else zero)


def is_negative(state):
    return state[0] == 1779 and math.copysign(1, state[1]) < 0


@pytest.mark.parametrize(
    ("zero", "goal"),
    [
        (0.0, is_negative),
        (0.0, lambda state: state[0] == 1779 and math.atan2(state[1], -1) < 0),
        (0j, lambda state: state[0] == 1779 and "-" in str(state[1])),
    ],
)
def test_the_sign_of_a_zero(zero, goal):
    assert fewest.solve((0, zero), by_copysign, goal, engine="native").cost == 1779


def test_both_zeros_are_still_one_state():
    def moves(state):
        yield from (("flip", (state[0], -state[1])), ("on", ((state[0] + 1) % 50, math.copysign(0.0, -state[1]))))

    assert len(fewest.explore((0, 0.0), moves, engine="native")) == 50


def test_objects_that_are_equal_and_yet_differ():
    def moves(state):
        steps, price = state
        if steps < 3000:
            yield "on", (steps + 1, price * Decimal("1.0") if steps == 1777 else price)

    def goal(state):
        return state[0] == 1779 and str(state[1]) == "1.0"

    assert fewest.solve((0, Decimal(1)), moves, goal, engine="native").cost == 1779


@dataclass(unsafe_hash=True)
class Counter:
    count: int = 0


def test_an_object_that_stands_twice_in_a_state_that_is_copied_deeply():
    def problem(sharing_at):
        def moves(counters):
            clock, first, second = copy.deepcopy(counters)
            clock.count += 1
            first.count += clock.count == 1778
            if clock.count < 3000:
                yield "on", (clock, first, first if clock.count == sharing_at else second)

        return (Counter(), Counter(), Counter()), moves, lambda counters: counters[2].count

    assert fewest.solve(*problem(-1), engine="native").cost is None
    assert fewest.solve(*problem(1777)).cost == 1778
    with pytest.raises(fewest.CompileError, match="cannot be packed"):
        fewest.solve(*problem(1777), engine="native")

"""Checks, adds and compares costs and estimates."""

from math import isclose
from numbers import Integral, Rational, Real
from typing import Any

from fewest.errors import InputError
from fewest.problem import Cost, Heuristic, State, Step

PRECISION = 10**12  # costs that differ by one part in this many may differ only by rounding


def checked_heuristic(heuristic: Heuristic | None) -> Heuristic:
    """An estimate below 0 counts as 0."""
    if heuristic is None:
        return ().count  # the quickest function that always gives 0

    def estimate(state: State) -> Cost:
        given = heuristic(state)
        if type(given) is int and given >= 0:
            return given
        if (h := plain_number(given)) is None:
            raise InputError(f"the heuristic must give a number, but gave {given!r} for {state!r}")
        return h if h > 0 else 0

    return estimate


def step_cost(step: Step) -> Cost:
    """What a step costs, checked."""
    if len(step) == 2:
        return 1
    if len(step) != 3:
        raise InputError(f"moves must give (move, next_state) or (move, next_state, cost), but gave {step!r}")
    cost = step[2] if type(step[2]) is int else plain_number(step[2])
    if cost is None or cost < 0:
        raise InputError(f"the move {step[0]!r} costs {step[2]!r}, but a cost must be a number that is 0 or more")
    return cost


def plain(cost: Cost) -> Cost:
    """A whole float as an int, since a compiled search holds every cost as a float."""
    return int(cost) if isinstance(cost, float) and cost.is_integer() else cost


def plain_number(value: Any) -> Cost | None:
    """An int, float or Fraction, or None for NaN and all else. NumPy's scalars are unwrapped, as their sums wrap."""
    if type(value) is float:
        return value if value == value else None
    if isinstance(value, Rational):
        return int(value) if isinstance(value, Integral) else value
    if isinstance(value, Real):
        return plain_number(float(value))
    return plain_number(value.item()) if getattr(value, "shape", None) == () else None


def total(costs: list[Cost]) -> Cost:
    """Added in order, as the search adds them; `sum` rounds floats differently from Python 3.12 on."""
    cost = 0
    for addend in costs:
        cost += addend
    return cost


def exceeds(left: Cost, right: Cost) -> bool:
    """Whether `left` is greater, by more than rounding where either is a float."""
    rounded = isinstance(left, float) or isinstance(right, float)
    return left > right and not (rounded and isclose(left, right, rel_tol=1 / PRECISION))


# Algorithms call these. They go by value, since a compiled search holds every cost as a float.


def ties(cost: Cost, least: Cost) -> bool:
    """Whole numbers and Fractions are exact."""
    return cost <= least or ((cost - least) * PRECISION <= least and (is_rounded(cost) or is_rounded(least)))


def is_rounded(cost: Cost) -> bool:
    return isinstance(cost, float) and cost % 1 != 0


def overestimates(h: Cost, cost: Cost) -> bool:
    """An excess below both 1 and one part in `PRECISION` is taken for rounding."""
    return h > cost and (h - cost >= 1 or (h - cost) * PRECISION > cost)

"""Checks, adds and compares costs and estimates."""

from collections.abc import Callable
from math import inf, isclose
from numbers import Integral, Rational, Real
from typing import Any

from fewest.errors import InputError
from fewest.problem import PRECISION as PRECISION
from fewest.problem import Cost, Heuristic, Problem, State, Step


def checked_heuristic(heuristic: Heuristic | None) -> Heuristic:
    """An estimate below 0 counts as 0."""
    if heuristic is None:
        return ().count  # the quickest function that always gives 0

    def estimate(state: State) -> Cost:
        given = heuristic(state)
        if type(given) is int and given >= 0:
            return given
        return h if (h := _estimated(given, state)) > 0 else 0

    return estimate


def _estimated(given: Any, state: State) -> Cost:
    if (h := plain_number(given)) is None:
        raise InputError(f"the heuristic must give a number, but gave {given!r} for {state!r}")
    return h


def estimator(problem: Problem) -> Heuristic:
    """Its heuristic as an algorithm sees it: checked, and for `maximize` negated."""
    if not problem.maximizes or not (heuristic := problem.heuristic):
        return checked_heuristic(problem.heuristic)
    least = 0 if problem.ends_anywhere else -inf

    def estimate(state: State) -> Cost:
        gain = given if type(given := heuristic(state)) is int else _estimated(given, state)
        return -gain if gain > least else -least

    return estimate


def shown(problem: Problem, cost: Cost) -> Cost:
    """A cost as the user gave it, from what an algorithm sees."""
    return as_given(0 - cost if problem.maximizes and cost is not None else cost)


def as_given(cost: Cost) -> Cost:
    """A tuple, `Decimal` or `timedelta`, in place of its twin from `measures.py`."""
    return cost.as_given() if hasattr(cost, "as_given") else cost


def pricing(problem: Problem) -> Callable[[Step], Cost]:
    """What gives the cost of one of its steps, as an algorithm sees it."""
    return step_loss if problem.maximizes else step_cost


def step_cost(step: Step) -> Cost:
    """What a step costs, checked."""
    if len(step) == 2:
        return 1
    cost = step[2] if len(step) == 3 and type(step[2]) is int else _third_item(step)
    if cost is None or cost < 0:
        advice = "" if cost is None else "; `fewest.maximize` takes gains of either sign"
        rule = f"a cost must be a number that is 0 or more{advice}"
        raise InputError(f"the move {step[0]!r} costs {step[2]!r}, but {rule}")
    return cost


def step_loss(step: Step) -> Cost:
    """What a step gains, checked and negated."""
    if len(step) == 2:
        return -1
    gain = step[2] if len(step) == 3 and type(step[2]) is int else _third_item(step)
    if gain is None or gain == inf:
        raise InputError(f"the move {step[0]!r} gains {step[2]!r}, but a gain must be a finite number")
    return -gain


def step_amount(step: Step) -> Cost:
    """What a step costs or gains, checked but for its sign."""
    if len(step) == 2:
        return 1
    amount = step[2] if len(step) == 3 and type(step[2]) is int else _third_item(step)
    return step_cost(step) if amount is None else amount


def _third_item(step: Step) -> Cost | None:
    if len(step) != 3:
        raise InputError(f"moves must give (move, next_state) or (move, next_state, cost), but gave {step!r}")
    return plain_number(step[2])


def plain(cost: Cost) -> Cost:
    """A whole float as an int, since a compiled search holds every cost as a float."""
    return int(cost) if isinstance(cost, float) and cost.is_integer() else cost


def plain_number(value: Any) -> Cost | None:
    """A `Cost`, or None for NaN and all else. NumPy's scalars are unwrapped, as their sums wrap."""
    if type(value) is float:
        return value if value == value else None
    if getattr(value, "shape", None) == () and type(item := value.item()) is not type(value):
        return plain_number(item)
    if isinstance(value, Rational):
        return int(value) if isinstance(value, Integral) else value
    if isinstance(value, Real):
        return plain_number(float(value))
    from fewest.measures import measured

    return measured(value, plain_number)


def total(costs: list[Cost]) -> Cost:
    """Added in order, as the search adds them; `sum` rounds floats differently from Python 3.12 on."""
    cost = 0
    for addend in costs:
        cost += addend
    return cost


def exceeds(left: Cost, right: Cost) -> bool:
    """Whether `left` is greater, by more than rounding where either is a float."""
    if isinstance(left, tuple) and isinstance(right, tuple):
        unequal = ((one, other) for one, other in zip(left, right, strict=True) if differ(one, other))
        return next((one > other for one, other in unequal), False)
    rounded = isinstance(left, float) or isinstance(right, float)
    return left > right and not (rounded and _are_close(left, right))


def differ(cost: Cost, other: Cost) -> bool:
    return exceeds(cost, other) or exceeds(other, cost)


def _are_close(left: Cost, right: Cost) -> bool:
    return inf not in (left, -right) and isclose(left, right, rel_tol=1 / PRECISION)


# Algorithms call these. They go by value, since a compiled search holds every cost as a float.


def ties(cost: Cost, least: Cost) -> bool:
    """Whole numbers and Fractions are exact."""
    return cost <= least or ((cost - least) * PRECISION <= least and (is_rounded(cost) or is_rounded(least)))


def is_rounded(cost: Cost) -> bool:
    return isinstance(cost, float) and cost % 1 != 0


def overestimates(h: Cost, cost: Cost) -> bool:
    """An excess below both 1 and one part in `PRECISION` is taken for rounding."""
    return h > cost and ((h - cost) * PRECISION > cost or h - cost >= 1)

"""How compiled code holds a tuple of ints or a `timedelta` as one whole number, which adds and compares as it would.

A form is 0 for plain numbers, `DURATION`, or the length of the tuples. Each item of a tuple takes an equal share of
the bits. All but the first must keep `SPARE_BITS` of those free, so that the sum of a few never carries.
"""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from math import floor, inf
from typing import Any

from fewest.compiler.errors import FallBack
from fewest.compiler.ir.runtime import EXACT_COST_BITS
from fewest.compiler.loading.support import exact_cost
from fewest.problem import Cost, Moves, State
from fewest.steps import first_steps

DURATION = -1
SPARE_BITS, MOST_ITEMS = 3, 8
MOST_ASKED = 8  # states, for a first step


def form_of(moves: Moves, examples: Iterable[State]) -> int:
    """By the first step. Compiled code trips on a cost of any other form."""
    with suppress(Exception):
        cost = next(step for state in islice(examples, MOST_ASKED) for step in first_steps(moves, state, 1))[2]
        if isinstance(cost, tuple) and len(cost) <= MOST_ITEMS:
            return len(cost)
        return DURATION if "datetime" in sys.modules and isinstance(cost, sys.modules["datetime"].timedelta) else 0
    return 0


def packer(form: int) -> Callable[[Any, int], int]:
    if form != DURATION:
        return _in_shares
    from fewest.compiler.loading.durations import in_microseconds

    return in_microseconds


def packed(cost: Any, form: int, pack: Callable[[Any, int], int]) -> Any:
    """With the form's `packer`. It is also translated."""
    if isinstance(cost, (int, float)) and (cost == 0 or abs(cost) == inf):
        return cost
    return pack(cost, form)


def _in_shares(cost: Any, form: int) -> int:
    if not isinstance(cost, tuple) or len(cost) != form:
        raise ValueError
    bits, whole = EXACT_COST_BITS // form, 0
    for position, item in enumerate(cost):
        if not isinstance(item, int) or (position > 0 and abs(item) >= 1 << bits - SPARE_BITS):
            raise ValueError
        whole = whole * (1 << bits) + item
    return whole


def held(cost: Cost, form: int) -> float:
    """Raises `FallBack`."""
    try:
        return exact_cost(packed(cost, form, packer(form)) if form else cost)
    except ValueError:
        raise FallBack(f"compiled code cannot hold the cost {cost!r}; use tuples of smaller ints") from None


def unpacked(number: float, form: int) -> Cost:
    """It keeps order, so a bound gives a bound."""
    from fewest.measures import Duration, Lexical

    if abs(number) == inf or not number:
        return number or 0
    whole, items = floor(number), []
    if form == DURATION:
        return Duration(microseconds=whole)
    radix = 1 << EXACT_COST_BITS // form
    for _ in range(form - 1):
        whole, item = divmod(whole + radix // 2, radix)
        items.append(item - radix // 2)
    return Lexical([whole, *reversed(items)])


def carry_test(form: int) -> tuple[int, int]:
    """An offset and a mask: `(number + offset) & mask` is 0 just if the items keep their spare bits free."""
    bits = EXACT_COST_BITS // form
    ones = sum(1 << bits * position for position in range(form - 1))
    return ones << bits - SPARE_BITS, ones * ((1 << bits) - (2 << bits - SPARE_BITS))

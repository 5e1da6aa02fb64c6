"""The library, on the greatest total, dominance, other kinds of cost, and counting."""

from datetime import timedelta
from decimal import Decimal
from functools import partial
from math import isqrt

import fewest
from features import MANY, MILLION, Case
from features.problems import town

PRICES = {
    "Tuple": [(1, 0), (1, 1), (2, 0), (1, 2)],
    "`timedelta`": [timedelta(seconds=seconds) for seconds in (30, 45, 60, 90)],
    "`Decimal`": [Decimal(price) for price in ("0.30", "0.45", "0.60", "0.90")],
}


def knapsack(states, random):
    """A state is the next item and the room that is left. About so many can be reached."""
    count = isqrt(states // 5) + 1
    items = [(random.randint(1, 40), random.randint(1, 100)) for _ in range(count)]

    def pack(state):
        position, room = state
        if position < len(items):
            weight, value = items[position]
            yield "leave", (position + 1, room), 0
            if weight <= room:
                yield "take", (position + 1, room - weight), value

    return (0, 7 * count), pack, lambda state: state[0] == count


def maximizing(options, states, random):
    problem = knapsack(states, random)

    def call():
        result = fewest.maximize(*problem, **options)
        return result.optimal and result.expanded

    return call


def counting_paths(states, random):
    problem = knapsack(states, random)
    return lambda: fewest.count_paths(*problem) and states


def pricing(prices, corners, random):
    start, walk, goal, _ = town(corners, random)

    def priced(at):
        return [(way, child, prices[way]) for way, child in walk(at)]

    return lambda: fewest.solve(start, priced, goal).optimal and corners


def improving(corners, random):
    start, walk, goal, distance = town(corners, random)

    def priced(at):
        return [(way, child, 1 + (child[0] * 31 + child[1]) ** 2 % 7) for way, child in walk(at)]

    def call():
        found = []
        result = fewest.solve(start, priced, goal, heuristic=distance, algorithm="anytime", on_solution=found.append)
        return result.optimal and found[-1].cost == result.cost and result.expanded

    return call


CASES = [
    Case("`maximize`", "expansions", MILLION, partial(maximizing, {})),
    Case(
        "`maximize` with `dominance`",
        "expansions",
        MILLION,
        partial(maximizing, {"dominance": lambda state: (state[0], (-state[1],))}),
    ),
    Case("`count_paths`", "states", MILLION, counting_paths, is_linear=False),  # the counts grow longer too
    *(Case(f"{kind} costs", "states", MANY, partial(pricing, prices)) for kind, prices in PRICES.items()),
    Case("`anytime` with `on_solution`", "expansions", MANY, improving),
]

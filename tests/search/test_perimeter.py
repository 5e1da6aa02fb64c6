from math import inf
from random import Random

import pytest

import fewest
from fewest.algorithms.perimeter import PERIMETER
from fewest.problem import Problem
from fewest.search.solving import solve_problem
from support.permuting import distances

SIZE = 40
ARCS = {}


def forward(node):
    return ARCS[node]


def backward(node):
    return ARCS[-1 - node]


@pytest.mark.parametrize("costs", [[1], [1, 2, 5], [0, 1.5, 0.25]])
@pytest.mark.parametrize("words", [1, 1000])
def test_costs_agree_with_a_naive_search_on_one_way_graphs(engine, costs, words):
    for seed in range(3 if engine == "native" else 20):
        random = Random(seed)
        arcs = [(random.randrange(SIZE), random.randrange(SIZE), random.choice(costs)) for _ in range(SIZE * 2)]
        for node in range(SIZE):
            ARCS[node] = [(0, to, cost) for at, to, cost in arcs if at == node]
            ARCS[-1 - node] = [(0, at, cost) for at, to, cost in arcs if to == node]
        true = distances(0, forward)
        for goal in range(1, 9):
            options = {"algorithm": PERIMETER, "engine": engine, "quota": words, "table_size": 1 + seed % 2 * 99}
            result = solve_problem(Problem(0, forward, goal, backward=backward), **options)
            assert (result.cost, result.optimal or result.status == "unsolvable") == (true.get(goal), True)


def walk(at):
    return [(step, (at[0] + step[0], at[1] + step[1])) for step in ((0, 1), (1, 0), (0, -1), (-1, 0))]


def leap(at):
    return [(0, at * 3), (1, at + 1), (2, at - 1)] + [(3, at // 3)] * (at % 3 == 0)


def test_the_table_is_filled_again_when_the_packing_widens(engine):
    options = {"algorithm": PERIMETER, "engine": engine, "quota": 1000}
    result = solve_problem(Problem(1, leap, 3**14 + 5, backward=leap), **options)
    assert (result.cost, result.optimal) == (
        fewest.solve(1, leap, 3**14 + 5, backward=leap, engine="python").cost,
        True,
    )


def test_a_bidirectional_search_that_fills_its_memory_goes_on(monkeypatch):
    def check(limiter, states=0, *more, **options):
        if states > 1000 and not filled:
            filled.append(states)
            raise fewest.limits.limiter.MemoryIsFull("full")

    filled = []
    monkeypatch.setattr("fewest.limits.limiter.Limiter.check", check)
    monkeypatch.setattr("fewest.limits.limiter.Limiter.used_memory", lambda limiter: 10**6)
    result = fewest.solve((0, 0), walk, (20, 25), backward=walk, engine="python", max_cost=inf)
    assert (result.cost, result.optimal, result.algorithm) == (45, True, "perimeter")
    assert result.assumes == "`backward` misses no move"

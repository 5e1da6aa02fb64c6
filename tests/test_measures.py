"""Costs that are tuples, decimals or times, against the sums over every path."""

import pickle
from datetime import timedelta
from decimal import Decimal, localcontext
from functools import cache, reduce
from operator import add

import numpy as np
import pytest

import fewest
from support.graphs import Graph, random_graph

SIZE = 7
KINDS = {
    "pairs": ((0, 0), (0, 3), (1, 0), (1, -2), (2, 5)),
    "triples": ((0, 0, 1), (0, 2, -1), (1, -4, 0), (1, 0, 0)),
    "times": (timedelta(0), timedelta(microseconds=1), timedelta(minutes=3), timedelta(days=40)),
    "fares": (Decimal("0.10"), Decimal("0.20"), Decimal("0.3"), Decimal(0)),
    "mixed": ((0.5, Decimal("0.1")), (0.0, Decimal(2)), (1.5, Decimal(0))),
}
NATIVE = ("pairs", "triples", "times")
CASES = [(kind, "python") for kind in KINDS] + [(kind, "native") for kind in NATIVE]


def plus(one, other):
    return tuple(map(add, one, other)) if isinstance(one, tuple) else one + other


def totals(graph, start, goal, zero):
    paths = [(zero, (start,))]
    while paths:
        total, states = paths.pop()
        if states[-1] == goal:
            yield total
        else:
            onward = (edge for edge in graph.edges if edge[0] == states[-1] and edge[1] not in states)
            paths += [(plus(total, cost), (*states, target)) for _, target, cost in onward]


@cache
def problems(kind):
    first = KINDS[kind][0]
    zero = tuple(0 * item for item in first) if isinstance(first, tuple) else 0 * first
    graphs = [random_graph(seed, KINDS[kind], SIZE, seed * SIZE) for seed in range(25)]
    every = [
        [*totals(graph, state, seed * SIZE + 1, zero)]
        for seed, graph in enumerate(graphs)
        for state in range(seed * SIZE, (seed + 1) * SIZE)
    ]
    estimates = [min(each) if each and state % 3 else zero for state, each in enumerate(every)]
    moves, backward = Graph(edge for graph in graphs for edge in graph.edges).functions()
    return moves, backward, lambda state: estimates[state], every


def is_goal(state):
    return state % SIZE == 1


@pytest.mark.parametrize(("kind", "engine"), CASES)
def test_the_least_total_is_found_and_has_the_users_type(kind, engine):
    moves, backward, heuristic, every = problems(kind)
    runs = [{"algorithm": name, "heuristic": heuristic} for name in ("astar", "idastar", "anytime")] + [{}]
    for start in range(0, len(every), SIZE):
        if not [*moves(start)]:
            continue
        results = [fewest.solve(start, moves, is_goal, engine=engine, **run) for run in runs]
        results.append(fewest.solve(start, moves, start + 1, backward=backward, engine="python"))
        for result in results:
            assert result.cost == min(every[start], default=None)
            assert not result or (result.optimal and result.lower_bound == result.cost)
            assert not result or type(result.cost) is type(KINDS[kind][0])


@pytest.mark.parametrize("kind", KINDS)
def test_the_other_calls_take_them(kind):
    moves, _, heuristic, every = problems(kind)
    for start in range(0, len(every), SIZE):
        assert fewest.check_heuristic(start, moves, is_goal, heuristic).admissible
        if every[start]:
            least = min(every[start])
            assert fewest.solutions(start, moves, is_goal, heuristic=heuristic).count == every[start].count(least)
            assert [result.cost for result in fewest.cheapest(start, moves, is_goal)] == sorted(every[start])
            assert fewest.explore(start, moves).toward(is_goal).cost(start) == least
            assert fewest.solve(start, moves, is_goal, max_cost=least).cost == least
            assert pickle.loads(pickle.dumps(fewest.trace(start, moves, is_goal).result)).cost == least


@pytest.mark.parametrize("cost", [(1, 2), timedelta(minutes=3), Decimal("0.1")])
def test_every_call_gives_costs_of_the_users_own_type(cost):
    def moves(n):
        return [("quick", n + 1, cost), ("slow", n + 1, plus(cost, cost))] if n < 4 else []

    space, found, ranked = fewest.explore(0, moves), fewest.solutions(0, moves, 2), [*fewest.cheapest(0, moves, 2)]
    results = [space.path(2), space.toward(2).path(0), found, *found, *ranked]
    costs = [space.cost(2), space.toward(2).cost(0), *(each for r in results for each in (r.cost, r.lower_bound))]
    assert {*map(type, costs)} == {type(cost)}
    assert fewest.explore(0, moves, max_cost=plus(cost, cost)).layers == [1, 1, 1]


def test_numpys_times_are_times():
    assert fewest.solve(0, lambda n: [("on", n + 1, np.timedelta64(3, "m"))], 2).cost == timedelta(minutes=6)


@pytest.mark.parametrize("engine", ["python", "native"])
def test_gains_may_be_tuples(engine):
    def moves(n):
        return [("one", n + 1, (1, -1)), ("two", n + 2, (2, -1))] if n < 9 else []

    result = fewest.maximize(0, moves, dominance=lambda n: (n, ()), engine=engine)
    assert (result.cost, result.upper_bound) == ((10, -5), (10, -5))


def test_a_large_second_item_does_not_spill_into_the_first():
    def moves(n):
        return [("on", n + 1, (0, 5_000_000))] if n else [("on", 1, (0, 5_000_000)), ("over", 200_000, (1, 0))]

    assert fewest.solve(0, moves, 200_000).cost == (0, 10**12)
    with pytest.raises(fewest.CompileError, match="too much"):
        fewest.solve(0, moves, 200_000, engine="native")


def test_decimals_add_exactly_in_any_context():
    with localcontext(prec=3):
        result = fewest.solve(0, lambda n: [("on", n + 1, Decimal("1000.01"))], 3)
    assert repr(result.cost) == "Decimal('3000.03')"


@pytest.mark.parametrize("costs", [[(1, 2), 3], [(1, 2), (1, 2, 3)], [timedelta(1), 2], [(1, 2), timedelta(1)]])
def test_unlike_costs_are_refused(costs):
    with pytest.raises(fewest.InputError, match="of one kind"):
        fewest.solve(0, lambda n: [("on", n + 1, costs[n])], 2)


@pytest.mark.parametrize("cost", [(-1, 5), (0, -1), (1, "far"), (), Decimal("NaN"), Decimal(-1), timedelta(-1)])
def test_a_cost_below_zero_or_of_no_size_is_refused(cost):
    with pytest.raises(fewest.InputError, match="0 or more"):
        fewest.solve(0, lambda n: [("on", n + 1, cost)], 2)


@pytest.mark.parametrize("kind", ["pairs", "times", "fares"])
@pytest.mark.parametrize("engines", [("python", "python"), ("native", "python"), ("native", "native")])
def test_a_checkpoint_keeps_them(kind, engines, tmp_path):
    cost = KINDS[kind][1]

    def moves(n):
        return [("on", n + 1, cost), ("back", max(0, n - 1), cost)]

    engines = engines if kind in NATIVE else ("python", "python")
    options = {"algorithm": "dijkstra", "dominance": lambda n: (n, (1,)), "checkpoint": tmp_path / "walk"}
    assert fewest.solve(0, moves, 300, max_states=100, engine=engines[0], **options).status == "stopped"
    for _ in range(2):
        assert fewest.solve(0, moves, 300, engine=engines[1], **options).cost == reduce(plus, [cost] * 300)

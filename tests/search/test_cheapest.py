"""`cheapest` and the states of `solutions`, against a naive list of all the simple paths."""

from itertools import islice
from math import comb

import pytest

import fewest
from fewest.search.counting.graph import DIGIT_BITS, STEPS_IN_SLICE
from support.graphs import COST_KINDS, Graph, count_up, family, grid


@pytest.mark.parametrize("informed", [False, True])
@pytest.mark.parametrize("costs", COST_KINDS)
def test_every_simple_path_comes_once_and_in_order(engine, costs, informed, monkeypatch):
    monkeypatch.setattr("fewest.search.ranking.cheapest.FEWEST_MORE", 1)
    graphs = family(costs)
    heuristic = graphs.heuristic if informed else None
    for graph, first, goals in graphs.cases:
        starts = [first, first + 5] if first % 20 else [first]
        problem = fewest.any_of(starts), graphs.moves, graphs.is_goal
        found = [*fewest.cheapest(*problem, heuristic, engine=engine)]
        true = sorted(cost for start in starts for cost, _ in graph.simple_paths(start, goals))
        assert [result.cost for result in found] == true
        assert len({(result.states[0], *result.moves) for result in found}) == len(true)
        for result in found:
            graphs.whole.check_path(result, result.states[0], goals)
            assert len(set(result.states)) == len(result.states)
            assert (result.engine, result.optimal) == (engine, result.cost == true[0])
        best, counted = (
            [*filter(lambda result: result.optimal, found)],
            fewest.solutions(*problem, heuristic=heuristic, engine=engine),
        )
        assert counted.states == {state for result in best for state in result.states}
        assert counted.count == len(best)
        assert sorted(result.moves for result in counted) == sorted(result.moves for result in best)


def test_an_endless_space_is_searched_only_as_far_as_is_read():
    def wander(n):
        yield "on", n + 1
        yield "back", n - 1
        yield "leap", n + 3, 2

    near = Graph((n, step[1], 1 if len(step) == 2 else 2) for n in range(-6, 9) for step in wander(n))
    true = sorted(cost for cost, _ in near.simple_paths(0, [3]))
    assert [result.cost for result in islice(fewest.cheapest(0, wander, 3), 8)] == true[:8]


def test_a_limit_is_a_last_result_that_is_stopped():
    *found, last = fewest.cheapest(1, count_up, 4, max_states=2000)
    assert ([result.cost for result in found], last.status) == ([2, 2, 3, 3], "stopped")


def test_a_blind_alley_does_not_take_exponential_time():
    def moves(at):
        if at == "door":
            return [("in", (0, 0)), ("out", "goal")]
        if isinstance(at, str):
            return [("enter", "door")]
        near = [(at[0] + x, at[1] + y) for x, y in [(0, 1), (1, 0), (0, -1), (-1, 0)]]
        return [("step", to) for to in near if min(to) >= 0 and max(to) < 20] + [("leave", "door")]

    assert [result.moves for result in fewest.cheapest("start", moves, "goal")] == [["enter", "out"]]


def test_counts_of_many_digits_are_exact(engine, monkeypatch):
    monkeypatch.setitem(DIGIT_BITS, "python", 9)
    monkeypatch.setitem(STEPS_IN_SLICE, engine, 100)
    found = fewest.solutions((0, 0), grid(70), (70, 70), engine=engine)
    assert (found.count, len(found.states)) == (comb(140, 70), 71 * 71)


def test_with_a_key_each_solution_is_real(engine):
    problem, key = ((0, 0), grid(3), (3, 3)), lambda at: (min(at), max(at))
    real = sorted(result.states for result in fewest.solutions(*problem))
    assert sorted(result.states for result in fewest.solutions(*problem, key=key, engine=engine)) == real
    assert sorted(result.states for result in fewest.cheapest(*problem, key=key, engine=engine)) == real

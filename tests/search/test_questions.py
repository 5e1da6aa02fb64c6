"""Several starts and goals, cost limits, keys and the nearest state, against naive searches."""

import pickle
from math import inf
from random import Random

import pytest

import fewest
from support.graphs import ALGORITHMS, COST_KINDS, Graph, count_up, family

OPTIMAL = ("auto", "dijkstra", "astar", "idastar", "bidirectional", "anytime")


def outcome(result):
    nearest = result.nearest and result.nearest.states
    return result.status, result.states, result.moves, result.lower_bound, result.expanded, nearest


def on_both_engines(*problem, **options):
    interpreted, compiled = (fewest.solve(*problem, engine=name, **options) for name in ("python", "native"))
    assert (compiled.engine, outcome(compiled)) == ("native", outcome(interpreted))
    return interpreted


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("costs", ["unit", "free", "halves"])
def test_several_starts_and_a_cost_limit(costs, algorithm):
    graphs, random = family(costs), Random(1)
    for graph, first, goals in graphs.cases:
        starts, most = random.sample(range(first, first + 10), 2), random.choice([None, 0, 1, 2, 3.25])
        goal = fewest.any_of(goals) if algorithm == "bidirectional" else graphs.is_goal
        options = {"heuristic": graphs.heuristic, "backward": graphs.backward, "algorithm": algorithm, "max_cost": most}
        result = on_both_engines(fewest.any_of(starts), graphs.moves, goal, **options)
        least, most = min(graph.distances_from(*starts).get(goal, inf) for goal in goals), inf if most is None else most
        if result:
            assert result.states[0] in starts
            graphs.whole.check_path(result, result.states[0], goals)
            assert result.lower_bound <= least <= result.cost <= most
            assert result.optimal or algorithm not in OPTIMAL
        elif result.status == "stopped":
            assert result.lower_bound <= least
            assert least > most or algorithm in ("dfs", "beam")
        else:
            assert least == inf


@pytest.mark.parametrize("algorithm", ["auto", "dijkstra", "iddfs", "dfs"])
def test_a_cost_limit_ends_an_endless_search_but_spares_a_proof(engine, algorithm):
    result = fewest.solve(1, count_up, -1, max_cost=5, algorithm=algorithm, engine=engine)
    assert (result.status, result.reason) == ("stopped", "reached the cost limit of 5")
    chain = Graph.parse("SA 1, AB 1").functions()[0]
    assert fewest.solve("S", chain, "G", max_cost=2, algorithm=algorithm).status == "unsolvable"


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "greedy", "beam", "anytime"])
@pytest.mark.parametrize("costs", COST_KINDS)
def test_nearest_leads_to_the_least_estimate(costs, algorithm, monkeypatch):
    monkeypatch.setattr("fewest.search.options.TABLE_STATES", 3)
    graphs = family(costs)
    for graph, start, _ in graphs.cases[:20]:
        nearest = on_both_engines(start, graphs.moves, -1, heuristic=graphs.heuristic, algorithm=algorithm).nearest
        least = min(map(graphs.heuristic, reached := graph.distances_from(start)))
        graphs.whole.check_path(nearest, start, [state for state in reached if graphs.heuristic(state) == least])


def test_nearest_is_none_with_a_solution_or_without_a_heuristic():
    assert fewest.solve(1, count_up, 4, heuristic=lambda n: 0).nearest is None
    assert fewest.solve(1, count_up, -1, max_states=9).nearest is None
    stopped = fewest.solve(0, lambda n: [("on", n + 2)], 7, heuristic=lambda n: abs(7 - n) // 2, max_states=50)
    assert str(pickle.loads(pickle.dumps(stopped)).nearest).startswith("Came nearest at 6, in 3 moves\n")


def mirrored(graphs):
    """Each state has a twin of the other sign, and odd moves cross over."""
    forward, backward = graphs.moves, graphs.backward

    def moves(state):
        for move, target, cost in forward(abs(state) - 1):
            yield move, (target + 1) * (-1 if (state < 0) != (move % 2 == 1) else 1), cost

    def moves_back(state):
        for move, target, cost in backward(abs(state) - 1):
            yield move, (target + 1) * (-1 if (state < 0) != (move % 2 == 1) else 1), cost

    return moves, moves_back


@pytest.mark.parametrize("algorithm", ["auto", "astar", "idastar", "bidirectional"])
def test_a_key_merges_twins_and_the_path_is_real(algorithm, monkeypatch):
    monkeypatch.setattr("fewest.search.options.TABLE_STATES", 3)
    moves, backward = mirrored(graphs := family("free"))
    options = {"backward": backward if algorithm == "bidirectional" else None, "algorithm": algorithm}
    for graph, start, goals in graphs.cases:
        search = on_both_engines if start < 30 else fewest.solve  # with a key, each goal is compiled
        result = search(start + 1, moves, goals[0] + 1, key=abs, **options)
        assert result.cost == graph.distances_from(start).get(goals[0])
        assert result.stored <= 20
        for state, move, child in zip(result.states, result.moves, result.states[1:], strict=False):
            assert (move, child) in [step[:2] for step in moves(state)]


def test_a_key_that_sorts_nine_dials_leaves_48620_states():
    def turn(dials):
        for at in range(9):
            yield at, (*dials[:at], (dials[at] + 1) % 10, *dials[at + 1 :])

    space = fewest.explore((0,) * 9, turn, key=lambda dials: tuple(sorted(dials)), engine="native")
    assert (len(space), space.engine, space.distance((9, 0, 0, 0, 0, 0, 0, 3, 0))) == (48_620, "native", 12)


def test_several_goals_for_every_call(engine):
    def ring(n):
        yield "on", (n + 1) % 20
        yield "back", (n - 1) % 20

    goals, starts = fewest.any_of([5, 14]), fewest.any_of([0, 11])
    assert fewest.solve(starts, ring, goals, engine=engine).states == [11, 12, 13, 14]
    assert fewest.trace(starts, ring, goals).result.cost == 3
    assert [step.state for step in fewest.trace(starts, ring, goals)][:2] == [0, 11]
    table = fewest.pattern_heuristic(goals, ring, lambda n: n, engine=engine)
    assert [table(n) for n in (0, 5, 11, 14)] == [5, 0, 3, 0]
    assert fewest.check_heuristic(starts, ring, goals, table, engine=engine).consistent
    assert fewest.solve(0, ring, fewest.any_of([]), backward=ring).status == "unsolvable"
    assert fewest.solve(fewest.any_of(range(0, 9000, 3)), count_up, 9001, engine=engine).cost == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"start": fewest.any_of([])}, "at least one start"),
        ({"max_cost": -1}, "max_cost must be"),
        ({"max_cost": "3"}, "max_cost must be"),
        ({"key": abs, "moves": lambda n: [("on", n + 1)] if n < 3 else [4]}, "put a name"),
        ({"key": 3}, "key must be a function"),
        ({"key": lambda n: [n]}, "key must give a hashable"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(fewest.InputError, match=words):
        fewest.solve(**{"start": 1, "moves": count_up, "goal": 5} | options)


@pytest.mark.parametrize("is_two_ended", [False, True])
def test_a_key_with_a_goal_far_beyond_the_first_states(engine, is_two_ended):
    def walk(at):
        x, y = at
        steps = (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)
        return [(way, step) for way, step in enumerate(steps) if min(step) >= 0 and max(step) <= 130]

    backward = walk if is_two_ended else None
    result = fewest.solve((0, 0), walk, (130, 129), key=lambda at: at[::-1], backward=backward, engine=engine)
    assert (result.cost, result.engine, result.states[-1]) == (259, engine, (130, 129))

"""Every algorithm against Bellman and Ford's method, and the two engines against each other."""

from math import inf

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

import fewest
from support.graphs import ALGORITHMS, COST_KINDS, Graph, family

ALWAYS_OPTIMAL = ("auto", "dijkstra", "astar", "idastar", "bidirectional", "anytime")
VARIANTS = [{"algorithm": name} for name in ALGORITHMS] + [
    {"algorithm": "auto", "heuristic": None},
    {"algorithm": "auto", "heuristic": None, "backward": None},
    {"algorithm": "idastar", "heuristic": None},
    {"algorithm": "astar", "weight": 2},
    {"algorithm": "idastar", "weight": 1.5},
    {"algorithm": "anytime", "weight": 2.5},
    {"algorithm": "beam", "beam_width": 1},
]


def describe(options):
    return "-".join(f"{name}={value}" for name, value in options.items()).removeprefix("algorithm=")


def check_answer(result, graph, start, goals, options):
    least = min(graph.distances_from(start).get(goal, inf) for goal in goals)
    algorithm, weight = options["algorithm"], options.get("weight", 1)
    if not result:
        assert (result.moves, result.states, result.cost, result.optimal) == ([], [], None, False)
        if result.status == "stopped":
            assert algorithm == "beam" or "max_states" in options
            assert result.lower_bound <= least
        else:
            assert least == inf
        return
    assert result.lower_bound <= least <= result.cost
    assert result.optimal == (result.lower_bound == result.cost) == (not result.reason)
    if algorithm in ALWAYS_OPTIMAL and "max_states" not in options:
        assert result.optimal or (algorithm != "anytime" and weight > 1 and result.cost <= weight * least)
    if algorithm in ("bfs", "iddfs"):
        fewest_moves = graph.distances_from(start, count_moves=True)
        assert len(result.moves) == min(fewest_moves.get(goal, inf) for goal in goals)


def outcome(result):
    return [getattr(result, name) for name in ("status", "moves", "optimal", "lower_bound", "expanded", "generated")]


@pytest.mark.parametrize("variant", VARIANTS, ids=describe)
@pytest.mark.parametrize("costs", COST_KINDS)
def test_both_engines_give_the_same_right_answer(costs, variant):
    graphs = family(costs)
    for number, (graph, start, goals) in enumerate(graphs.cases):
        options = {"heuristic": graphs.heuristic, "backward": graphs.backward, **variant}
        options["ties"] = "oldest" if number % 2 else "deepest"
        goals = goals[:1] if variant["algorithm"] == "bidirectional" else goals
        goal = graphs.is_goal if len(goals) > 1 else goals[0]
        interpreted = fewest.solve(start, graphs.moves, goal, engine="python", **options)
        compiled = fewest.solve(start, graphs.moves, goal, engine="native", **options)
        check_answer(interpreted, graph, start, goals, options)
        if interpreted:
            graphs.whole.check_path(interpreted, start, goals)
        assert (compiled.engine, outcome(compiled)) == ("native", outcome(interpreted))


@pytest.mark.parametrize("algorithm", ["iddfs", "idastar"])
@pytest.mark.parametrize("table_states", [1, 4])
def test_iterative_deepening_is_right_when_its_table_is_full(engine, algorithm, table_states, monkeypatch):
    monkeypatch.setattr("fewest.search.options.TABLE_STATES", table_states)
    for graphs in map(family, COST_KINDS):
        for graph, start, goals in graphs.cases:
            options = {"algorithm": algorithm, "heuristic": graphs.heuristic, "engine": engine}
            check_answer(fewest.solve(start, graphs.moves, graphs.is_goal, **options), graph, start, goals, options)


STATES = st.integers(0, 6)
COSTS = st.sampled_from([0, 1, 1, 1, 2, 5, 0.25, 2**70])


@hypothesis_settings(max_examples=300)
@given(
    edges=st.lists(st.tuples(STATES, STATES, COSTS.filter(lambda cost: cost != 0.25)), min_size=6, max_size=20)
    | st.lists(st.tuples(STATES, STATES, COSTS.filter(lambda cost: cost < 9)), min_size=6, max_size=20),
    goal=STATES,
    trusted=st.sets(STATES),
    limit=st.just({}) | st.fixed_dictionaries({"max_states": st.integers(0, 7)}),
)
def test_claims_are_honest_on_any_graph_and_at_any_limit(edges, goal, trusted, limit):
    graph = Graph(edges)
    (moves, backward), true = graph.functions(), graph.distances_to(goal)
    for variant in VARIANTS:
        options = {"heuristic": lambda s: true.get(s, 99) * (s in trusted), "backward": backward, **variant, **limit}
        result = fewest.solve(0, moves, goal, engine="python", **options)
        check_answer(result, graph, 0, [goal], options)
        if result:
            graph.check_path(result, 0, [goal])


@pytest.mark.parametrize("costs", ["unit", "whole"])
def test_explore_finds_each_state_at_its_fewest_moves(engine, costs):
    graphs = family(costs)
    for graph, start, _ in graphs.cases:
        true, space = graph.distances_from(start, count_moves=True), fewest.explore(start, graphs.moves, engine=engine)
        depths = [*true.values()]
        assert {state: space.distance(state) for state in space} == true
        assert space.layers == [depths.count(depth) for depth in range(max(depths) + 1)]
        assert set(space.farthest) == {state for state in true if true[state] == max(depths)}
        assert all((state in space) == (state in true) for state in (*range(start, start + 11), "other", -1))
        assert set(space.to_networkx().edges) == {(one, other) for one, other, _ in graph.edges if one in true}

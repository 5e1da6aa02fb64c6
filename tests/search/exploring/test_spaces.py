"""Costs and paths in a space, from the start and toward a goal, against Bellman and Ford's method."""

import pickle
from math import inf

import pytest

import fewest
from support.graphs import COST_KINDS, Graph, count_up, family


@pytest.mark.parametrize("costs", COST_KINDS)
def test_costs_and_paths_from_several_starts(engine, costs):
    graphs = family(costs)
    for graph, start, _ in graphs.cases:
        true = graph.distances_from(start, start + 5)
        space = fewest.explore(fewest.any_of([start, start + 5]), graphs.moves, engine=engine)
        for state in range(start, start + 10):
            path = space.path(state)
            assert space.cost(state) == true.get(state, inf)
            assert (path.status, path.cost) == ("solved" if state in true else "unsolvable", true.get(state))
            if path:
                graphs.whole.check_path(path, start + 5 * (path.states[0] != start), [state])


@pytest.mark.parametrize("costs", COST_KINDS)
def test_toward_gives_costs_hardest_starts_and_dead_ends(engine, costs):
    graphs = family(costs)
    for graph, start, goals in graphs.cases:
        space = fewest.explore(start, graphs.moves, engine=engine)
        toward, known = space.toward(graphs.is_goal), graph.distances_to(*goals)
        true = {state: known[state] for state in space if state in known}
        assert (toward.engine, len(toward)) == (engine, len(space))
        assert {state: toward.cost(state) for state in space} == {state: true.get(state, inf) for state in space}
        assert sorted(toward.farthest) == sorted(state for state in true if true[state] == max(true.values()))
        assert toward.dead_ends == set(toward.dead_ends) == set(space) - set(true)
        assert toward.cost(-1) is None
        for state in space:
            path = toward.path(state)
            assert path.cost == true.get(state)
            if path:
                graphs.whole.check_path(path, state, goals)


@pytest.mark.parametrize("costs", COST_KINDS)
def test_max_cost_keeps_exactly_the_states_within_it(engine, costs):
    graphs = family(costs)
    for graph, start, _ in graphs.cases:
        true, most = graph.distances_from(start), start // 10 % 4 + 1
        space = fewest.explore(start, graphs.moves, max_cost=most, engine=engine)
        within = {state: cost for state, cost in true.items() if cost <= most}
        assert {state: space.path(state).cost for state in space} == within
        assert {state: space.cost(state) for state in true if state in space} == within
        assert (space.complete, len(space), sum(space.layers)) == (within == true, len(within), len(within))
        assert {(one, other) for one, _, other, _ in space.edges()} == {
            (one, other) for one, other, _ in graph.edges if one in within and other in within
        }


@pytest.mark.parametrize("key", [None, abs])
def test_answers_stay_the_same_once_every_state_has_been_asked_about(key):
    def moves(n):
        return [(step, n + step, 1 + abs(n + step) % 3) for step in (-3, -1, 1, 3) if abs(n + step) < 1500]

    def answers(engine):
        space = fewest.explore(0, moves, key=key, engine=engine)
        toward = space.toward(700)
        return [(n in space, space.distance(n), space.cost(n), toward.cost(n)) for n in [*range(-1600, 1600)] * 2]

    assert answers("native") == answers("python")


def test_a_space_that_was_cut_short_claims_nothing_that_it_does_not_know():
    space = fewest.explore(1, count_up, max_states=50)
    assert all(space.cost(state) == space.distance(state) for state in space)
    assert (space.cost(-1), space.path(-1).status) == (None, "stopped")
    with pytest.raises(fewest.InputError, match="needs every state"):
        space.toward(4)
    stopped = fewest.explore(0, around).toward(5, max_states=3)
    with pytest.raises(fewest.InputError, match="limit of 3 states"):
        stopped.cost(0)


def around(n):
    yield "on", (n + 1) % 100, 2
    yield "back", (n - 1) % 100, 2


def either_way(n):
    return min(n, -n % 100)


def test_a_space_within_a_cost_is_resumed_whole(engine, tmp_path):
    options = {"max_cost": 60, "checkpoint": tmp_path / "space", "engine": engine}
    assert "states" in fewest.explore(0, around, max_states=20, **options).reason
    for _ in range(2):
        assert fewest.explore(0, around, **options).layers == [1] + [2] * 30


def test_a_pickled_space_still_has_its_costs_and_its_key():
    space = pickle.loads(pickle.dumps(fewest.explore(0, around, key=either_way)))
    assert (len(space), space.distance(97), space.cost(97), space.toward(50).cost(97)) == (51, 3, 6, 94)
    assert len(space.to_networkx()) == 51


def test_toward_follows_real_moves_from_a_mirror_image(engine):
    toward = fewest.explore(0, around, key=either_way, engine=engine).toward(0)
    assert (toward.path(97).states, toward.farthest) == ([97, 98, 99, 0], [50])


def test_a_goal_that_is_a_collection_is_no_list_of_dead_ends():
    with pytest.raises(fewest.InputError, match="any_of"):
        fewest.explore("S", Graph.parse("SA 1, AG 1").functions()[0]).toward(frozenset("AG"))


def test_later_questions_keep_to_the_limits_of_the_space():
    def moves(at):
        yield "right", (at[0] + 1, at[1]), 1
        yield "down", (at[0], at[1] + 1), 10**9 if at[1] == 3 else 1

    space = fewest.explore((0, 0), moves, max_states=1000)
    assert space.cost((5, 2)) == 7
    with pytest.raises(fewest.InputError, match="states"):
        space.cost((0, 4))

"""`solve` at its memory limit."""

from weakref import WeakSet

import pytest

import fewest
from fewest.layered.crew import Crew
from fewest.limits.limiter import MemoryIsFull
from support.graphs import count_up, sliding
from support.spaces import WIDE_START, Noted, naive_layers, noted_moves, pancakes, random_digraph, wide_moves

GOAL, HARDEST = (1, 2, 3, 4, 5, 6, 7, 8, 0), (8, 6, 7, 2, 5, 4, 3, 0, 1)


def manhattan(board):
    return sum(abs(at // 3 - (tile - 1) // 3) + abs(at % 3 - (tile - 1) % 3) for at, tile in enumerate(board) if tile)


def assert_leads_to(result, start, moves, goal):
    assert (result.states[0], result.states[-1], len(result.states)) == (start, goal, result.cost + 1)
    for state, move, child in zip(result.states, result.moves, result.states[1:], strict=False):
        assert (move, child) in [step[:2] for step in moves(state)]


@pytest.mark.parametrize(
    ("start", "moves"), [(0, random_digraph(1, 9000)), (WIDE_START, wide_moves), (Noted(0, 0), noted_moves)]
)
def test_breadth_first_search_goes_on_in_layers_and_gives_a_shortest_path(start, moves, engine, runs, tmp_path):
    layers = naive_layers(start, moves)
    goal = next(iter(layers[-1]))
    for options in ({}, {"scratch": tmp_path, "max_memory": 50_000}):
        result = fewest.solve(start, moves, goal, engine=engine, **options)
        assert (result.cost, result.optimal, result.algorithm) == (len(layers) - 1, True, "bfs")
        assert_leads_to(result, start, moves, goal)
    assert ("bfs", "layers") in runs


def test_layers_take_a_goal_function_prove_unsolvable_and_heed_max_cost(engine, runs):
    start, moves = pancakes(7)
    assert fewest.solve(start, moves, lambda stack: stack == (0, 2, 6, 4, 1, 5, 3), engine=engine).cost == 8
    impossible = fewest.solve(start, moves, (0,) * 7, engine=engine)
    assert (impossible.status, "5,040 in all" in impossible.reason) == ("unsolvable", True)
    capped = fewest.solve(start, moves, (0, 2, 6, 4, 1, 5, 3), max_cost=7, engine=engine)
    assert (capped.status, capped.lower_bound, "cost limit" in capped.reason) == ("stopped", 8, True)
    assert [*runs] == [("bfs", "table"), ("bfs", "layers")]


def test_a_cost_that_shows_only_in_the_layers_is_not_taken_for_1(engine, runs):
    def moves(n):
        if n < 4000:
            yield "left", 2 * n, 1 if n < 3000 else 9
            yield "right", 2 * n + 1, 1

    result = fewest.solve(1, moves, 7000, algorithm="bfs", engine=engine)
    assert (len(result.moves), result.cost, result.optimal) == (12, 20, False)
    assert fewest.solve(1, moves, 7000, engine=engine).algorithm == "dijkstra"


@pytest.mark.parametrize("has_scratch", [False, True])
def test_astar_goes_on_from_its_bound(has_scratch, engine, runs, tmp_path):
    bounds, options = [], {"scratch": tmp_path} if has_scratch else {}
    result = fewest.solve(
        HARDEST, sliding(3, 3), GOAL, heuristic=manhattan, engine=engine, **options,
        progress=lambda now: len(runs) > 1 and now.lower_bound and bounds.append(now.lower_bound),
    )  # fmt: skip
    assert (result.cost, result.optimal) == (31, True)
    assert_leads_to(result, HARDEST, sliding(3, 3), GOAL)
    assert [*runs][-1] == (("astar", "layers") if has_scratch else ("idastar", "table"))
    assert manhattan(HARDEST) < min(bounds) <= max(bounds) <= 31


def test_astar_in_layers_is_right_with_an_inconsistent_heuristic_and_proves_unsolvable(engine, runs, tmp_path):
    moves = random_digraph(1, 9000)
    layers = naive_layers(0, moves)
    goal = min(layers[-3])

    def heuristic(n):
        return 0 if n == goal else (n % 3) / 2

    options = {"heuristic": heuristic, "engine": engine, "scratch": tmp_path}
    assert fewest.solve(0, moves, goal, **options).cost == len(layers) - 3
    assert fewest.solve(0, moves, -1, **options).status == "unsolvable"
    assert ("astar", "layers") in runs


def test_astar_by_name_stops_at_the_limit(runs):
    assert fewest.solve(HARDEST, sliding(3, 3), GOAL, heuristic=manhattan, algorithm="astar").status == "stopped"


def test_idastar_gives_up_in_an_endless_space_and_names_scratch(runs):
    result = fewest.solve(1, count_up, -1, heuristic=lambda n: 0, engine="native")
    assert (result.status, result.algorithm, "`scratch`" in result.reason) == ("stopped", "idastar", True)


def test_layers_hold_several_times_the_states_before_they_stop_and_name_scratch():
    start, moves = pancakes(12)
    limits = {"engine": "native", "max_memory": 12_000_000}
    result = fewest.solve(start, moves, (0,) * 12, **limits)
    assert (result.status, "12 MB; with a `scratch` folder" in result.reason) == ("stopped", True)
    assert result.stored > 2 * len(fewest.explore(start, moves, **limits))
    assert result.lower_bound >= 6


@pytest.fixture
def room_for(monkeypatch, small_parts, runs):
    """Call it with the number of states that the layers can hold."""
    require, layers = Crew._require, WeakSet()

    def limit(most):
        def limited(crew, size):
            if sum(layer.size for layer in layers) > most and crew.when_full:
                crew.when_full("reached the memory limit")
                if sum(layer.size for layer in layers) > most:
                    raise MemoryIsFull("reached the memory limit")
            require(crew, size)

        monkeypatch.setattr(Crew, "_require", limited)

    def noted(crew, *sizes, new_layer=Crew.new_layer):
        layers.add(layer := new_layer(crew, *sizes))
        return layer

    monkeypatch.setattr(Crew, "new_layer", noted)
    return limit


def ring_moves(at):
    """Directed and deep, with ways back to the start."""
    yield "on", ((at[0] + 1) % 60, (at[1] * 3 + 1) % 101)
    yield "aside", ((at[0] + 1) % 60, (at[1] + 7) % 101)
    yield "back", (at[0] // 2, at[1])


def corridor_moves(at):
    for step in (-1, 1):
        for lane in (at[1], at[1] ^ 1 << at[0] % 6, at[1] ^ 1 << (at[0] + 5) % 6):
            if 0 <= at[0] + step < 100:
                yield step, (at[0] + step, lane)


@pytest.mark.parametrize(
    ("start", "moves", "depth", "most"),
    [((0, 0), corridor_moves, 99, 1700), ((0, 0), ring_moves, 50, 4000), (0, random_digraph(1, 60_000), 13, 12_000)],
    ids=["by forgetting again and again", "where forgotten states come back", "by looking beyond its layers"],
)
def test_breadth_first_search_outlives_its_layers_and_gives_a_shortest_path(
    start, moves, depth, most, engine, room_for
):
    layers = naive_layers(start, moves)
    assert sum(map(len, layers[:depth])) > most
    room_for(most)
    result = fewest.solve(start, moves, goal := max(layers[depth]), engine=engine)
    assert (result.cost, result.optimal) == (depth, True)
    assert_leads_to(result, start, moves, goal)


def test_a_search_that_has_forgotten_states_proves_unsolvable_but_gives_no_count(engine, room_for):
    room_for(1700)
    result = fewest.solve((0, 0), corridor_moves, (-1, 0), engine=engine)
    assert (result.status, "in all" in result.reason) == ("unsolvable", False)


def test_looking_beyond_the_layers_heeds_max_cost_and_ends_in_an_endless_space(engine, room_for):
    def moves(n):
        return [("left", 2 * n), ("right", 2 * n + 1)]

    room_for(14_000)
    assert fewest.solve(1, moves, 20_000, engine=engine).cost == 14
    capped = fewest.solve(1, moves, 20_000, max_cost=13, engine=engine)
    assert (capped.status, capped.lower_bound, "cost limit" in capped.reason) == ("stopped", 14, True)
    endless = fewest.solve(1, moves, 0, engine=engine)
    assert (endless.status, "`scratch`" in endless.reason, endless.lower_bound >= 14) == ("stopped", True, True)

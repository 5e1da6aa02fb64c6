"""The usual slips in a user's functions lead to no false claim."""

import math
from contextlib import nullcontext
from functools import reduce
from random import Random

import pytest

import fewest
from fewest.search.spot_checks.budget import SEARCHES_TO_EARN_TRUST
from support.graphs import Graph, count_up, family, grid, random_graph

HIDING = Graph.parse("SA 1, SB 1, SG 10, AC 1, BG 2, CB 1")
TOO_HIGH = {"S": 3, "A": 8, "B": 50, "C": 0, "G": 0}


def clock(hour):
    yield "on", (hour + 1) % 12


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "anytime"])
def test_an_overestimate_off_the_path_withdraws_the_claim(engine, algorithm):
    moves, _ = HIDING.functions()
    result = fewest.solve("S", moves, "G", heuristic=lambda town: TOO_HIGH[town], algorithm=algorithm, engine=engine)
    assert (result.cost, result.optimal, result.lower_bound, "overestimates" in result.reason) == (10, False, 0, True)


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "anytime", "greedy", "beam"])
def test_on_a_small_graph_no_heuristic_gets_a_dear_path_called_optimal(algorithm):
    for seed in range(300):
        graph, random = random_graph(seed, (0, 1, 2, 7)), Random(seed)
        (moves, _), true = graph.functions(), graph.distances_to(1)
        estimates = {state: true.get(state, 5) + random.choice([0, 0, 0, -2, 3, 50]) for state in range(12)} | {1: 0}
        result = fewest.solve(0, moves, 1, heuristic=estimates.get, algorithm=algorithm)
        assert not result.optimal or result.cost == true[0]


def test_an_overestimate_that_hides_a_tie_spoils_no_count():
    moves, _ = Graph.parse("SA 1, SB 1, AG 1, BG 1").functions()
    with pytest.raises(fewest.InputError, match="gives 9 for 'B'"):
        fewest.solutions("S", moves, "G", heuristic=lambda town: 9 * (town == "B"))


def test_a_gateway_beside_the_start_of_a_long_search_is_tried(engine):
    def moves(at):
        if at == (0, 0):
            yield "gate", (-1, 0)
        if at == (-1, 0):
            yield "tunnel", (80, 80)
        if at[0] >= 0:
            yield "right", (at[0] + 1, at[1])
            yield "up", (at[0], at[1] + 1)

    result = fewest.solve((0, 0), moves, (80, 80), heuristic=lambda at: 999 * (at[0] < 0), engine=engine)
    assert (result.expanded > 10_000, result.optimal, "(-1, 0)" in result.reason) == (True, False, True)


def test_the_printed_result_says_what_optimal_rests_on():
    guided = fewest.solve((0, 0), grid(9), (9, 9), heuristic=lambda at: 18 - sum(at))
    assert repr(guided) == "<Result: Solved in 18 moves (optimal if the heuristic never overestimates)>"
    assert (guided.optimal, guided.reason) == (True, "")
    assert "(optimal)" in str(fewest.solve((0, 0), grid(9), (9, 9), heuristic=sum, algorithm="bfs"))


def test_functions_may_fail_on_states_that_the_search_never_expands():
    roads = {"S": [("near", "G", 2), ("far", "X", 1)]}
    assert fewest.solve("S", roads.__getitem__, "G", heuristic={"S": 2, "G": 0, "X": 9}.__getitem__).optimal


def test_a_long_loop_of_tiny_searches_is_checked_less_unless_a_fault_is_found():
    calls = []

    def counted(at):
        calls[-1] += 1
        return grid(9)(at)

    moves, _ = HIDING.functions()
    for _ in range(SEARCHES_TO_EARN_TRUST + 1):
        calls.append(0)
        fewest.solve((0, 0), counted, (1, 1))
    assert calls[-1] < 10 < calls[0]
    assert not any(fewest.solve("S", moves, "G", heuristic=TOO_HIGH.get).optimal for _ in calls * 2)


def lanes(length):
    def moves(at):
        for step in (-1, 1):
            if 0 <= at[0] + step <= length:
                yield "drive", (at[0] + step, at[1])
        if at[0] in (0, length - 20):
            yield "change lane", (at[0], 1 - at[1])
        if at in ((length - 25, 1), (3, 1)):
            yield "tunnel", (length - 22 - at[0], 1)

    return moves


def test_a_pattern_that_hides_a_shortcut_in_a_small_space_is_refused():
    with pytest.raises(fewest.InputError, match="hides something"):
        fewest.pattern_heuristic((0, 0), lanes(1500), lambda at: at[0])


def test_a_pattern_table_is_held_to_the_moves_that_a_search_generates(engine):
    def one_lane(mile):
        return [("drive", mile + step) for step in (-1, 1) if 0 <= mile + step <= 300]

    table = fewest.pattern_heuristic(0, one_lane, lambda mile: mile)
    result = fewest.solve(
        295, lambda mile: [*one_lane(mile), *[("lift", 293)] * (mile == 297)], 0, heuristic=table, engine=engine
    )
    assert (result.optimal, "between 297 and 293" in result.reason) == (False, True)


def test_on_a_small_graph_no_wrong_backward_leads_to_a_false_claim():
    refused = 0
    for seed in range(300):
        graph = random_graph(seed, (1, 2, 7))
        edges = [
            (one, other, cost) for one, other, cost in graph.edges if Random(seed + 99 * one + other).random() < 0.8
        ]
        moves, backward = graph.functions()[0], Graph(edges).functions()[1] if seed % 2 else graph.functions()[0]
        try:
            result = fewest.solve(0, moves, 1, backward=backward)
        except fewest.InputError:
            refused += 1
        else:
            assert result.cost == graph.distances_from(0).get(1)
    assert refused > 50


def test_a_one_way_move_is_named(engine):
    moves, _ = Graph.parse("SA 1, AS 1, AG 1").functions()
    with pytest.raises(fewest.InputError, match="from 'A' to 'G'"):
        fewest.solve("S", moves, "G", backward=moves, engine=engine)


def test_the_backward_side_running_dry_proves_nothing(engine):
    def moves(n):
        if 0 < n < 3000:
            yield "back", n - 1
        if 0 <= n < 3000:
            yield "on", n + 1 if n < 2999 else -1
        if n in (0, -5):
            yield "aside", -5 - n

    try:
        assert fewest.solve(0, moves, -1, backward=moves, engine=engine).cost == 3000
    except fewest.InputError as error:
        assert "from 2999 to -1" in str(error)


def test_a_wrong_backward_is_caught_in_a_search_with_no_end():
    with pytest.raises(fewest.InputError, match="`backward` does not give"):
        fewest.solve(1, count_up, -1, backward=lambda n: [("down", n - 1)], engine="python")


@pytest.mark.parametrize("goal", [frozenset({5, 7}), range(5, 8), (5, 7), None], ids=repr)
def test_a_goal_that_is_a_collection_or_none_is_told_what_to_write(engine, goal):
    for call in (fewest.solve, fewest.solutions, lambda *problem, **more: fewest.trace(*problem, **more).result):
        with pytest.raises(fewest.InputError, match="a function"):
            call(0, clock, goal, engine=engine)


def test_a_collection_of_goals_is_caught_in_an_endless_space():
    with pytest.raises(fewest.InputError, match="tuple of states"):
        fewest.solve((0, 0), grid(math.inf), ((1, 2), (3, 4)))


@pytest.mark.parametrize(
    "goal", [-1, "nowhere", (), (-1, -1), frozenset(), object()], ids=lambda goal: type(goal).__name__
)
def test_a_sentinel_goal_is_unsolvable(goal):
    assert fewest.solve(0, clock, goal).status == "unsolvable"


def test_a_state_may_be_a_collection_or_none():
    def gather(held):
        return [("take", held | {item}) for item in range(3)]

    assert fewest.solve(frozenset(), gather, frozenset({7})).status == "unsolvable"
    assert fewest.solve(0, lambda n: [("on", n + 1 if n < 9000 else None)], None, engine="python").cost == 9001


@pytest.mark.parametrize(
    ("start", "moves", "goal"),
    [
        ("S", lambda town: {"S": [("A", 2)]}.get(town, []), "G"),
        ("S", {"S": [("A", 2.5)]}.__getitem__, lambda town: town == "G"),
        ((0, 0), lambda at: [((at[0] + 1, at[1]), 1)], (3, 0)),
        (0, lambda node: {0: [(1, 0.5)]}.get(node, []), 1),
    ],
)
def test_pairs_of_state_and_cost_are_told_what_to_write(start, moves, goal):
    with pytest.raises(fewest.InputError, match=r"looks like \(next_state, cost\)"):
        fewest.solve(start, moves, goal)


def test_a_named_start_may_lead_to_numbers():
    assert fewest.solve("start", lambda at: [("on", 0 if at == "start" else at + 1)], lambda at: at == 3).cost == 4


@pytest.mark.parametrize("goal", [9, -1])
@pytest.mark.parametrize("seed", range(10))
def test_moves_that_use_chance_are_refused(seed, goal):
    random = Random(seed)
    with pytest.raises(fewest.InputError, match="same steps each time"):
        fewest.solve(0, lambda n: [("on", (n + random.choice([1, 2])) % 12)], goal)


def test_moves_that_remember_what_they_gave_are_refused():
    seen = set()

    def moves(hour):
        if hour not in seen:
            seen.add(hour)
            yield from clock(hour)

    for call in (lambda: fewest.solve(0, moves, 5), lambda: fewest.explore(1, moves)):
        with pytest.raises(fewest.InputError, match="same steps each time"):
            call()


def test_moves_may_come_in_any_order():
    graphs, random = family("whole"), Random(0)
    for graph, start, goals in graphs.cases:
        result = fewest.solve(start, lambda at: sorted(graphs.moves(at), key=lambda _: random.random()), goals[0])
        assert result.cost == graph.distances_from(start).get(goals[0])


def test_a_start_that_does_not_equal_itself_is_refused():
    with pytest.raises(fewest.InputError, match="does not equal itself"):
        fewest.solve(math.nan, lambda n: [("reset", 0)], 0)


def test_deeply_nested_states_are_solved_or_refused_plainly():
    def nested():
        return reduce(lambda inner, _: (0, inner), range(20_000), ())

    assert fewest.solve(nested(), lambda stack: [("mark", (1, stack[1]))], lambda stack: stack[0]).cost == 1
    try:
        assert nested() == nested()  # from Python 3.14 on, the size of the stack decides
        refusal = nullcontext()
    except RecursionError:
        refusal = pytest.raises(fewest.InputError, match="nested too deeply")
    with refusal:
        assert fewest.solve(nested(), lambda stack: [("again", nested())], 1).status == "unsolvable"

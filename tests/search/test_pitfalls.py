"""Small inputs on which other solvers go wrong."""

from dataclasses import dataclass
from fractions import Fraction
from math import inf, nan

import pytest

import fewest
from support.graphs import ALGORITHMS, Graph, count_up

OPTIMAL = ["auto", "dijkstra", "astar", "idastar", "bidirectional", "anytime"]


def no_estimate(state):
    return 0


def solver(graph, start="S", goal="G", **fixed):
    moves, backward = (Graph.parse(graph) if isinstance(graph, str) else Graph(graph)).functions()
    fixed = {"heuristic": no_estimate, "backward": backward, **fixed}
    return lambda algorithm: fewest.solve(start, moves, goal, algorithm=algorithm, **fixed)


def test_states_are_reopened_under_an_inconsistent_heuristic(engine):
    solve = solver("SA 1, SC 3, AC 1, CG 3", heuristic=lambda state: 4 if state == "A" else 0, engine=engine)
    assert {(result.cost, result.optimal) for result in map(solve, OPTIMAL)} == {(5, True)}


def test_the_fewest_moves_are_not_called_the_cheapest(engine):
    solve = solver("SG 10, SA 1, AG 1", heuristic=None, backward=None, engine=engine)
    assert (solve("auto").cost, solve("auto").optimal) == (2, True)
    assert {(result.cost, result.optimal) for result in map(solve, ["bfs", "iddfs"])} == {(10, False)}


@pytest.mark.parametrize(("culprit", "estimate"), [("G", 1), ("A", 5)])
def test_a_heuristic_caught_overestimating_proves_nothing(engine, culprit, estimate):
    solve = solver("SA 1, AG 1", heuristic=lambda state: estimate if state == culprit else 0, engine=engine)
    for result in map(solve, ["auto", "astar", "idastar", "anytime", "greedy", "beam"]):
        assert (result.cost, result.optimal, repr(culprit) in result.reason) == (2, False, True)


def test_the_start_may_be_the_goal(engine):
    for result in map(solver("SA 1, AS 1", goal="S", engine=engine), ALGORITHMS):
        assert (result.status, result.moves, result.states, result.cost, result.optimal) == (
            "solved",
            [],
            ["S"],
            0,
            True,
        )


@pytest.mark.parametrize("states", [("", (), None, 0), (0, 1j, 2j, ()), (frozenset(), "a", 1.5, "")])
def test_false_and_unorderable_states_work_like_any_other(states):
    start, left, right, goal = states
    solve = solver([(start, left, 1), (start, right, 1), (left, goal, 1), (right, goal, 1)], start, goal)
    assert {(result.cost, result.states[-1]) for result in map(solve, ALGORITHMS)} == {(2, goal)}


def test_a_compiled_goal_may_be_0():
    assert {result.cost for result in map(solver([(2, 1, 1), (1, 0, 1)], 2, 0, engine="native"), ALGORITHMS)} == {2}


@pytest.mark.parametrize("algorithm", ["dfs", "idastar"])
def test_a_long_chain_needs_no_recursion(engine, algorithm):
    options = {"heuristic": lambda n: 100_000 - n, "algorithm": algorithm, "engine": engine}
    assert fewest.solve(0, lambda n: [("on", n + 1)], 100_000, **options).states == [*range(100_001)]


@pytest.mark.parametrize("cost", [0, 1])
def test_every_algorithm_ends_on_a_closed_loop(engine, cost):
    solve = solver(f"AB {cost}, BA {cost}", "A", "Z", engine=engine)
    for algorithm in ALGORITHMS:
        assert solve(algorithm).status == ("stopped" if algorithm == "beam" else "unsolvable")


def test_free_cycles_on_the_way_to_the_goal_do_no_harm(engine):
    solve = solver("SS 0, SA 0, AS 0, AB 0, BA 0, BG 1, GS 0", engine=engine)
    assert {"".join(result.states) for result in map(solve, ALGORITHMS)} == {"SABG"}


@pytest.mark.parametrize("cost", [-1, -0.5, nan, "1", None])
def test_a_bad_cost_is_refused_with_its_move(cost):
    def moves(n):
        yield ("leap", n + 1, cost) if n == 3 else ("walk", n + 1, 1)

    for algorithm in ALGORITHMS:
        options = {"heuristic": no_estimate, "backward": lambda n: [("back", n - 1), ("off", -n)]}
        with pytest.raises(fewest.InputError, match="'leap'"):
            fewest.solve(0, moves, 50, algorithm=algorithm, **options)


@pytest.mark.parametrize("cost", [-1, -0.5])
def test_a_bad_cost_is_refused_when_only_compiled_code_has_come_to_it(cost):
    with pytest.raises(fewest.InputError, match="'on' costs -"):
        fewest.solve(0, lambda n: [("on", n + 1, cost if n == 30_000 else 1)], 40_000, engine="native")


@pytest.mark.parametrize("big", [2**53 - 2, 2**53, 2**64 + 1, 10**30, Fraction(10**20, 3)])
def test_large_costs_are_exact(big):
    solve = solver([("S", "G", big + 3), ("S", "A", big), ("A", "B", 1), ("B", "G", 1)])
    assert {(result.cost, result.optimal) for result in map(solve, OPTIMAL)} == {(big + 2, True)}


@pytest.mark.parametrize("big", [2**52, 2**53 - 2, 2**53, 2**64 + 1])
def test_costs_that_compiled_code_would_round_are_refused_when_it_is_asked_for(big):
    solve = solver([(0, 3, big + 3), (0, 1, big), (1, 2, 1), (2, 3, 1)], 0, 3, engine="native")
    with pytest.raises(fewest.CompileError, match="cost") as refusal:
        solve("dijkstra")
    assert "to ints" not in str(refusal.value)


def test_a_heuristic_may_be_infinite_where_no_goal_can_be_reached(engine):
    solve = solver("SD 1, DE 1, SA 2, AG 2", heuristic=lambda state: inf if state in "DE" else 0, engine=engine)
    assert {(result.cost, result.optimal) for result in map(solve, OPTIMAL)} == {(4, True)}


class Anonymous:
    def __init__(self, number):
        self.number = number


@dataclass
class Changeable:
    number: int


@pytest.mark.parametrize(
    ("start", "moves", "advice"),
    [
        ([0], lambda state: [("on", state)], "use a tuple"),
        ((0,), lambda state: [("on", [1])], "use a tuple"),
        (0, lambda n: [("on", n + 1 if n < 5 else [n])], "use a tuple"),
        (Changeable(0), lambda state: [], "frozen=True"),
        (Anonymous(0), lambda state: [("on", Anonymous(1 - state.number))], "compared by identity"),
        (0, lambda n: [n + 1], "put a name for the move"),
        ((0, 0), lambda at: [(at[0] + 1, at[1])], "bare state"),
        ((0, 0, 0), lambda at: [(at[0] + 1, 1, 1)], "bare state"),
        (0, lambda n: None, "must yield or return"),
        (0, [("on", 1)], "must be a function"),
    ],
)
def test_a_malformed_problem_is_told_what_to_change(engine, start, moves, advice):
    for call in (fewest.solve, fewest.solutions, lambda *problem, **more: fewest.explore(*problem[:2], **more)):
        with pytest.raises(fewest.InputError, match=advice):
            call(start, moves, -1, engine=engine, max_states=10_000)


@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "a*"},
        {"algorithm": "greedy"},
        {"algorithm": "bidirectional"},
        {"engine": "fast"},
        {"ties": "newest"},
        {"weight": 2},
        {"weight": 0.5, "heuristic": no_estimate},
        {"beam_width": 0},
        {"heuristic": 3},
        {"heuristic": lambda n: None},
        {"max_seconds": -1},
        {"max_states": "many"},
        {"max_memory": nan},
        {"progress": "yes"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_a_bad_option_is_an_input_error(options):
    with pytest.raises(fewest.InputError):
        fewest.solve(1, count_up, 10, **options)


def test_an_exception_in_the_users_function_reaches_them_unchanged(engine):
    with pytest.raises(ZeroDivisionError):
        fewest.solve(0, lambda n: [("on", n + 1 + 0 // (30_000 - n))], -1, engine=engine)

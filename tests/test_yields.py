"""Steps in the order that their author gave them."""

import pickle
from itertools import permutations

import pytest

import fewest
from support.graphs import family

GRAPHS = family("whole")
ORDERS = [*permutations(("state", "move", "cost")), *permutations(("state", "cost"))]


def rewritten(moves, words):
    positions = tuple(("move", "state", "cost").index(word) for word in words)
    if len(positions) == 2:
        return lambda state: [(step[positions[0]], step[positions[1]]) for step in moves(state)]
    return lambda state: [(step[positions[0]], step[positions[1]], step[positions[2]]) for step in moves(state)]


def neighbours(at):
    return [(at[0] + 1, at[1]), (at[0], at[1] + 1)] if sum(at) < 6 else []


@pytest.mark.parametrize("words", ORDERS)
def test_every_order_gives_the_least_cost(words):
    moves = rewritten(GRAPHS.moves, words)
    for graph, start, goals in GRAPHS.cases:
        costs = [cost for state, cost in graph.distances_from(start).items() if state in goals]
        result = fewest.solve(start, moves, GRAPHS.is_goal, yields=", ".join(words), engine="python")
        assert result.cost == min(costs, default=None)
        assert "move" in words or result.moves == result.states[1:]


@pytest.mark.parametrize("engine", ["python", "native"])
def test_every_call_takes_bare_states(engine):
    def before(at):
        return [(x, y) for x, y in ((at[0] - 1, at[1]), (at[0], at[1] - 1)) if x >= 0 and y >= 0]

    problem, options = ((0, 0), neighbours, (2, 1)), {"yields": "State", "engine": engine}
    result = fewest.solve(*problem, **options)
    assert (result.moves, result.engine) == ([(1, 0), (2, 0), (2, 1)], engine)
    assert fewest.solve(*problem, backward=before, **options).cost == 3
    assert [each.cost for each in fewest.solve_many([(0, 0), (1, 1)], *problem[1:], **options)] == [3, 1]
    assert fewest.explore(*problem[:2], **options).layers == [1, 2, 3, 4, 5, 6, 7]
    assert fewest.solutions(*problem, **options).count == len([*fewest.cheapest(*problem, **options)]) == 3
    assert fewest.trace(*problem, **options).result.cost == 3
    assert fewest.check_heuristic(*problem, lambda at: 0, **options).admissible


def test_a_result_is_pickled_with_its_order():
    result = pickle.loads(pickle.dumps(fewest.solve((0, 0), neighbours, (1, 1), yields="state")))
    assert fewest.solve(**result.puzzle._asdict()).states == result.states


@pytest.mark.parametrize("yields", ["", "cost", "state, state", "state, weight", ("state",)])
def test_an_unknown_order_is_refused(yields):
    with pytest.raises(fewest.InputError, match="yields must"):
        fewest.solve((0, 0), neighbours, (1, 1), yields=yields)


def test_a_step_that_does_not_fit_the_order_is_shown():
    with pytest.raises(fewest.InputError, match=r"yields is 'state, cost', but a step is \(4, 1, 1\)"):
        fewest.solve(0, lambda n: [(n + 1, 1) if n < 3 else (n + 1, 1, 1)], 9, yields="state, cost")


ROADS = {"S": [("A", "north", 2)], "A": [("B", "east", 1)], "B": [("G", "east", 4)], "G": []}


@pytest.mark.parametrize(
    ("start", "moves", "yields", "meant"),
    [
        ((0, 0), neighbours, None, "state"),
        ((0, 0), neighbours, "state, cost", "state"),
        ((0, 0), lambda at: [(child, "on", 1) for child in neighbours(at)], None, "state, move, cost"),
        ((0, 0), lambda at: [(1.5, child, "on") for child in neighbours(at)], None, "cost, state, move"),
        ("S", ROADS.__getitem__, None, "state, move, cost"),
        ("S", lambda town: ROADS.get(town, []), None, "state, move, cost"),
        (5, lambda n: [(n + 1, 1), (2 * n, 1)], None, "state, cost"),
    ],
)
def test_another_order_that_fits_is_named(start, moves, yields, meant):
    with pytest.raises(fewest.InputError, match=f"yields='{meant}'"):
        fewest.solve(start, moves, lambda state: state in ("G", 40, (3, 3)), yields=yields)


@pytest.mark.parametrize(
    ("start", "moves"),
    [
        (0, lambda n: {0: [(1, 5)], 1: [(2, 0)], 2: [(3, 1)]}.get(n, [])),
        (0, lambda n: [(n + 1, 5)] if n < 9 else []),
        ("S", lambda town: {"S": [("to A", "A")]}.get(town, [])),
        ((1,), lambda items: [(0, items[1:])] if items else []),
        ("outside", lambda at: [("enter", (0, 0))] if at == "outside" else []),
        (8, lambda n: [(2, n / 2)] if n == 8 else []),
        ((), lambda items: [] if items else [((), (1,))]),
    ],
)
def test_a_problem_with_no_solution_is_not_taken_for_a_slip(start, moves):
    assert fewest.solve(start, moves, lambda state: False).status == "unsolvable"

"""What a trace shows of iterative deepening, and the lesson that it saves."""

import json
import re
from itertools import pairwise
from math import inf
from random import Random

import pytest

import fewest
from fewest.algorithms.catalog import ALGORITHMS


def random_tree(seed):
    """The moves and the estimates of a tree whose last node is the goal."""
    random = Random(seed)
    edges = [(random.randrange(node), node, random.randint(1, 4)) for node in range(1, 14)]
    estimates = [random.randint(0, 1) for _ in range(13)] + [0]
    return lambda node: [(child, child, cost) for parent, child, cost in edges if parent == node], estimates


def textbook_steps(moves, estimates, goal):
    """For each expansion of a recursive IDA*, its round, limit and state, and the children that are over the limit."""
    steps, limit = [], estimates[0]

    def visit(node, g, search_round):
        if node == goal:
            return True
        children = [(child, g + cost, g + cost + estimates[child]) for _, child, cost in moves(node)]
        steps.append((search_round, limit, node, {child: f for child, _, f in children if f > limit}))
        return any(visit(child, child_g, search_round) for child, child_g, f in children if f <= limit)

    search_round = 1
    while not visit(0, 0, search_round):
        limit = min(f for step in steps if step[0] == search_round for f in step[3].values())
        search_round += 1
    return steps


@pytest.mark.parametrize("table_size", [1, None])
@pytest.mark.parametrize("seed", range(10))
def test_each_step_has_the_limit_of_its_own_round_and_the_children_over_it(seed, table_size):
    moves, estimates = random_tree(seed)
    steps = fewest.trace(0, moves, 13, heuristic=estimates.__getitem__, algorithm="idastar", table_size=table_size)
    shown = [(step.round, step.bound, step.state, {node.state: node.f for node in step.over}) for step in steps]
    assert shown == textbook_steps(moves, estimates, 13)


def saved(steps, folder, **options):
    steps.save(path := folder / "lesson.html", **options)
    text = re.search(r'id="scene">(.*?)</script>', path.read_text("utf-8"))[1]
    return json.loads(text, parse_constant=pytest.fail)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(8))
def test_a_saved_lesson_lists_only_what_it_draws_and_ends_on_a_path(tmp_path, algorithm, seed):
    random = Random(seed)
    costs = {
        (one, other): random.randint(1, 1 + seed % 2 * 3) for one in range(9) for other in random.sample(range(9), 2)
    }
    problem = {
        "start": fewest.any_of([0, 1, 10]) if seed % 4 > 1 else 0,
        "moves": lambda n: [(to, to + 10, cost) for (at, to), cost in costs.items() if at == n % 10],
        "backward": lambda n: [(n, at + k, cost) for (at, to), cost in costs.items() if to == n % 10 for k in (0, 10)],
        "goal": fewest.any_of([7, 8]) if seed > 3 else 8,
        "key": lambda n: n % 10,
        "heuristic": None if algorithm == "auto" else lambda n: n % 10 < 7,
    }
    steps = fewest.trace(**problem, algorithm=algorithm)
    lesson = saved(steps, tmp_path)
    nodes = lesson["nodes"]
    for number, step in enumerate(lesson["steps"]):
        listed = [nodes[each] for side in (*step["open"], *step["closed"]) for each in side]
        assert all(node["born"] <= number and node["round"] == step["round"] for node in listed)
    assert lesson["ending"].startswith("Solved") == bool(steps.result)
    if steps.result:
        places = [int(nodes[each]["picture"]) % 10 for each in lesson["steps"][-1]["path"]]
        assert sum(costs[pair] for pair in pairwise(dict.fromkeys(places))) == steps.result.cost


def doubling(n):
    return [("add 1", n + 1), ("double", 2 * n, 1 + (n == 3))]


def test_saving_leaves_the_steps_to_be_read_and_shows_those_that_were(tmp_path):
    steps = fewest.trace(1, doubling, 10**6, algorithm="dijkstra")
    assert next(steps).number == 1
    lesson = saved(steps, tmp_path)
    assert (len(lesson["steps"]), lesson["ending"]) == (251, None)
    assert [next(steps).number for _ in range(300)] == [*range(2, 302)]
    assert saved(steps, tmp_path) == lesson


def test_a_search_that_meets_a_cost_is_shown_as_the_algorithm_that_took_over(tmp_path):
    lesson = saved(fewest.trace(1, doubling, 9), tmp_path)
    assert (lesson["title"], {step["round"] for step in lesson["steps"]}) == ("Dijkstra", {1})


def test_odd_searches_are_saved_too(tmp_path):
    assert "Solved in 0 moves" in saved(fewest.trace(1, doubling, 1), tmp_path)["ending"]
    assert len(saved(fewest.trace(0, lambda n: [(k, k) for k in range(2000)], -1), tmp_path)["nodes"]) == 1
    lists = fewest.trace([1], lambda row: [[row[0] + 1]], [3], key=tuple, yields="state")
    assert [node["picture"] for node in saved(lists, tmp_path)["nodes"]] == ["[1]", "[2]", "[3]"]
    hopeless = fewest.trace(1, doubling, 4, heuristic=lambda n: inf if n > 4 else 0)
    assert saved(hopeless, tmp_path)["ending"].startswith("Solved in 2 moves (optimal if")
    with pytest.raises(fewest.InputError, match=r"must end in \.html"):
        hopeless.save(tmp_path / "lesson.svg")


@pytest.mark.parametrize("algorithm", ["astar", "idastar"])
def test_tuple_costs_are_shown_as_they_are_written(tmp_path, algorithm):
    steps = fewest.trace(0, lambda n: [("on", n + 1, (1, 0.5))], 2, heuristic=lambda n: (2 - n, 0), algorithm=algorithm)
    lesson = saved(steps, tmp_path)
    assert [lesson["nodes"][-1][name] for name in "gf"] == ["(2, 1.0)"] * 2
    assert "at a cost of (2, 1.0)" in lesson["ending"]

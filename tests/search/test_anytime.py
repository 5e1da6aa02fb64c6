"""Solutions that come before the proof."""

from functools import cache
from itertools import pairwise
from random import Random

import pytest

import fewest
from support.graphs import COST_KINDS, count_up, family


def jobs(count):
    """Every order of the jobs is a solution, which costs their weighted lateness."""
    random = Random(1)
    lengths, weights = random.choices(range(1, 101), k=count), random.choices(range(1, 11), k=count)
    dues = [int(sum(lengths) * random.uniform(0.1, 0.7)) for _ in range(count)]

    def moves(done):
        clock = sum(lengths[job] for job in range(count) if done >> job & 1)
        for job in range(count):
            if not done >> job & 1:
                yield job, done | 1 << job, weights[job] * max(0, clock + lengths[job] - dues[job])

    return 0, moves, (1 << count) - 1


def cost_of(order, moves):
    done = total = 0
    for job in order:
        _, done, cost = next(step for step in moves(done) if step[0] == job)
        total += cost
    return total


def test_anytime_improves_its_solution_and_ends_in_a_proof(engine):
    (start, moves, goal), found = jobs(12), []

    @cache
    def least(done):
        return min((cost + least(child) for _, child, cost in moves(done)), default=0)

    result = fewest.solve(start, moves, goal, algorithm="anytime", on_solution=found.append, engine=engine)
    assert result.optimal
    assert result.cost == found[-1].cost == least(start)
    assert len(found) > 1
    assert all(earlier.cost > later.cost for earlier, later in pairwise(found))
    assert all(each.lower_bound <= result.cost <= each.cost == cost_of(each.moves, moves) for each in found)


@pytest.mark.parametrize("algorithm", ["anytime", "auto"])
def test_a_limit_leaves_a_solution_where_any_order_is_one(engine, algorithm):
    start, moves, goal = jobs(40)
    result = fewest.solve(start, moves, goal, algorithm=algorithm, max_states=5000, engine=engine)
    assert (result.status, result.optimal, result.reason) == ("solved", False, "reached the limit of 5,000 states")
    assert result.lower_bound < result.cost == cost_of(result.moves, moves)


def test_auto_looks_for_a_solution_before_its_time_is_up(monkeypatch):
    (start, moves, goal), found = jobs(40), []

    def stop_once_found(_):
        if found:
            raise KeyboardInterrupt

    monkeypatch.setattr("fewest.search.strategy.SCOUTING_AFTER", 0)
    with pytest.raises(fewest.Interrupted) as interruption:
        fewest.solve(start, moves, goal, max_seconds=600, on_solution=found.append, progress=stop_once_found)
    assert interruption.value.result.cost == found[-1].cost


def test_a_beam_that_wanders_off_does_not_hold_up_the_rest():
    assert fewest.solve(1, count_up, 1000, heuristic=lambda n: 0, algorithm="anytime", engine="python").cost == 14


def test_a_search_for_one_solution_announces_it_once():
    found = []
    assert [fewest.solve(1, count_up, 10, on_solution=found.append)] == found


def test_maximize_reports_its_best_and_its_bound_as_it_goes():
    found, reports = [], []
    result = fewest.maximize(
        0,
        lambda n: [("on", n + 1, 2)] * (n < 300),
        heuristic=lambda n: 3 * (300 - n),
        on_solution=found.append,
        progress=reports.append,
        engine="python",
    )
    assert result.cost == found[-1].cost == 600 > found[0].cost
    assert all(each.cost <= 600 <= each.upper_bound for each in [*found, *reports[1:]])


def test_the_bound_is_whole_where_every_move_costs_one():
    def flip(stack):
        return [(k, stack[:k][::-1] + stack[k:]) for k in range(2, len(stack) + 1)]

    def some_gaps(stack):
        return sum(abs(a - b) > 1 for a, b in pairwise((*stack, len(stack)))) * 2 // 3

    for seed in range(4):
        stack, options = tuple(Random(seed).sample(range(11), 11)), {"max_states": 1000, "engine": "python"}
        result = fewest.solve(stack, flip, tuple(range(11)), heuristic=some_gaps, algorithm="anytime", **options)
        assert type(result.lower_bound) is int


@pytest.mark.parametrize("costs", COST_KINDS)
def test_beams_prove_only_what_is_true(engine, costs, monkeypatch):
    monkeypatch.setattr("fewest.search.anytime.FIRST_TURN", 1)
    graphs = family(costs)
    for graph, start, goals in graphs.cases:
        least = graph.distances_to(*goals).get(start)
        options = {"algorithm": "anytime", "engine": engine}
        result = fewest.solve(start, graphs.moves, graphs.is_goal, heuristic=graphs.heuristic, **options)
        assert (result.cost, result.optimal) == (least, least is not None)
        assert result.status != "stopped"
        options = {"algorithm": "anytime", "engine": "python", "heuristic": lambda state: 3 * graphs.guess(state)}
        misled = fewest.solve(start, graphs.moves, graphs.is_goal, **options)
        assert misled.cost == least or not misled.optimal

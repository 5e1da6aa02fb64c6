from functools import cache
from itertools import pairwise
from math import comb

import pytest

import fewest
from support.graphs import Graph, count_up, grid, random_graph

SIZE = 6


@cache
def graphs():
    """Every other one has its edges turned to run downwards, and so has no cycle."""
    each = [random_graph(seed, (-1, 0, 2), SIZE, seed * SIZE) for seed in range(80)]
    each[::2] = [Graph((max(a, b), min(a, b), cost) for a, b, cost in graph.edges if a != b) for graph in each[::2]]
    return each, Graph(edge for graph in each for edge in graph.edges).functions()[0]


def is_goal(state):
    return state % SIZE < 2


def walks(graph, start, most_moves):
    if is_goal(start) or not most_moves:
        return int(is_goal(start))
    return sum(walks(graph, target, most_moves - 1) for source, target, _ in graph.edges if source == start)


def test_it_agrees_with_listing_every_walk(engine):
    (each, moves), endless = graphs(), 0
    for seed, graph in enumerate(each):
        start = (seed + 1) * SIZE - 1
        if (count := walks(graph, start, 4)) == walks(graph, start, 8):
            assert fewest.count_paths(start, moves, is_goal, engine=engine) == count
            continue
        with pytest.raises(fewest.InputError, match="cycle") as error:
            fewest.count_paths(start, moves, is_goal, engine=engine)
        cycle = [*map(int, str(error.value).split(": ")[1].split(";")[0].split(" -> "))]
        assert cycle[0] == cycle[-1]
        assert {*pairwise(cycle)} <= {edge[:2] for edge in graph.edges}
        endless += 1
    assert 0 < endless < 40


def test_a_large_count_is_exact(engine):
    assert fewest.count_paths((0, 0), grid(90), (90, 90), engine=engine) == comb(180, 90)


def test_a_limit_is_an_error_and_a_checkpoint_goes_on(engine, tmp_path):
    options = {"engine": engine, "checkpoint": tmp_path / "count"}
    with pytest.raises(fewest.LimitReached, match="limit of 500 states"):
        fewest.count_paths((0, 0), grid(90), (90, 90), max_states=500, **options)
    for _ in range(2):
        assert fewest.count_paths((0, 0), grid(90), (90, 90), **options) == comb(180, 90)


def test_an_endless_space_meets_the_limit():
    with pytest.raises(fewest.LimitReached):
        fewest.count_paths(1, count_up, 10, max_states=1000)


def test_it_takes_a_key_and_any_order_of_items():
    def climb(stair):
        return [[stair[0] + up] for up in (1, 2) if stair[0] + up <= 10]

    assert fewest.count_paths([0], climb, [10], key=tuple, yields="state") == 89

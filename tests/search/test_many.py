from concurrent.futures import ThreadPoolExecutor

import pytest

import fewest
from support.graphs import family


def test_each_start_gets_its_own_least_cost(engine):
    graphs = family("whole")
    starts = (start for _, start, _ in graphs.cases)
    results = fewest.solve_many(starts, graphs.moves, graphs.is_goal, heuristic=graphs.heuristic, engine=engine)
    for result, (graph, start, goals) in zip(results, graphs.cases, strict=True):
        assert (result.cost, result.engine) == (graph.distances_to(*goals).get(start), engine)


def test_the_limits_apply_to_each_start():
    results = fewest.solve_many([99, 0, 98], lambda n: [("on", n + 1)], 100, max_states=10)
    assert [result.cost for result in results] == [1, None, 2]


@pytest.mark.parametrize("workers", [None, 2])
def test_each_starts_solution_is_announced(workers):
    found = []
    results = [*fewest.solve_many([1, 3], lambda n: [("on", n + 1)], 5, on_solution=found.append, workers=workers)]
    assert sorted(result.cost for result in found) == sorted(result.cost for result in results) == [2, 4]


def test_solutions_are_not_announced_from_an_executor():
    with ThreadPoolExecutor() as executor, pytest.raises(fewest.InputError, match="on_solution"):
        fewest.solve_many([1], list, 1, on_solution=print, executor=executor)


def test_one_start_is_not_a_collection():
    with pytest.raises(fewest.InputError, match="collection of states"):
        fewest.solve_many(0, list, 1)

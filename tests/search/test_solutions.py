from fractions import Fraction
from itertools import islice, permutations
from math import comb, perm

import pytest

import fewest
from support.graphs import COST_KINDS, Graph, count_up, family, grid, interrupt_after


def listed(edges, engine, start="S", goal="G"):
    found = fewest.solutions(start, Graph(edges).functions()[0], goal, engine=engine)
    paths = [result.moves for result in found]
    assert found.count == len(paths)
    return paths


@pytest.mark.parametrize("informed", [False, True])
@pytest.mark.parametrize("costs", COST_KINDS)
def test_solutions_are_the_cheapest_simple_paths_of_random_graphs(engine, costs, informed):
    graphs = family(costs)
    heuristic = graphs.heuristic if informed else None
    for graph, start, goals in graphs.cases:
        paths = [cost for cost, _ in graph.simple_paths(start, goals)]
        found = fewest.solutions(start, graphs.moves, graphs.is_goal, heuristic=heuristic, engine=engine)
        assert (found.count, found.cost) == (paths.count(min(paths, default=0)), min(paths, default=None))
        assert (found.status, found.engine) == ("solved" if paths else "unsolvable", engine)
        assert len({tuple(result.moves) for result in found}) == len([*found]) == found.count
        for result in found:
            graphs.whole.check_path(result, start, goals)
            assert (result.cost, result.optimal, len(set(result.states))) == (found.cost, True, len(result.states))


def test_a_count_is_exact_however_large_and_listing_is_lazy(engine):
    found = fewest.solutions((0, 0), grid(120), (120, 120), engine=engine)
    assert (found.count, repr(found)) == (comb(240, 120), "<Solutions: about 10**71 of cost 240>")
    first, second = islice(found, 2)
    assert first.moves == ["right"] * 120 + ["up"] * 120
    assert second.moves == ["right"] * 119 + ["up", "right"] + ["up"] * 119


def test_a_long_chain_needs_no_recursion(engine):
    found = fewest.solutions(0, lambda n: [("walk", n + 1), ("hop", n + 1)], 20_000, engine=engine)
    assert found.count == 2**20_000
    assert "10**6021" in repr(found)


def test_the_start_as_goal_is_one_solution_of_no_moves(engine):
    assert listed([("S", "A", 0), ("A", "S", 0)], engine, goal="S") == [[]]


def test_floats_that_differ_only_by_rounding_tie(engine):
    edges = [("S", "A", 0.1), ("A", "B", 0.2), ("S", "B", 0.3), ("S", "B", 0.3000001), ("B", "G", 0.0)]
    assert listed(edges, engine) == [[0, 1, 4], [2, 4]]


@pytest.mark.parametrize("cost", [10**15, 2**53, 2**70, Fraction(10**15, 3)])
def test_whole_numbers_and_fractions_tie_only_when_equal(cost):
    edges = [("S", "A", cost), ("A", "G", 1), ("S", "G", cost + 1), ("S", "G", cost + 2), ("A", "G", 2)]
    assert listed(edges, "python") == [[0, 1], [2]]


def test_compiled_whole_numbers_tie_only_when_equal():
    assert listed([("S", "A", 10**15), ("A", "G", 1), ("S", "G", 10**15)], "native") == [[2]]


def test_parallel_moves_are_different_solutions_unless_they_are_equal(engine):
    found = fewest.solutions(0, lambda n: [("bus", n + 1), ("tram", n + 1), ("bus", n + 1)], 1, engine=engine)
    assert (found.count, [result.moves for result in found]) == (2, [["bus"], ["tram"]])


def test_a_solution_ends_at_the_first_goal_that_it_meets(engine):
    assert listed([("S", "F", 1), ("F", "G", 0), ("S", "G", 1)], engine, goal=lambda s: s in "FG") == [[0], [2]]


def test_free_cycles_give_each_path_that_repeats_no_state_once(engine):
    moves, _ = Graph((one, other, 0) for one, other in permutations(range(13), 2)).functions()
    assert fewest.solutions(0, moves, 12, engine=engine).count == sum(perm(11, stops) for stops in range(12))


def test_listing_is_not_trapped_by_free_moves_that_lead_nowhere():
    trap = [(one, other, 0) for one, other in permutations(range(14), 2)]
    assert listed([*trap, (0, "G", 1)], "python", start=0) == [[len(trap)]]


@pytest.mark.parametrize("limit", [{"max_states": 0}, {"max_states": 1000}, {"max_seconds": 0}, {"max_memory": 0}])
def test_a_limit_gives_no_count(engine, limit):
    found = fewest.solutions(1, count_up, -1, engine=engine, **limit)
    assert (found.status, found.count, bool(found), [*found]) == ("stopped", None, False, [])


def test_a_limit_after_the_first_goal_gives_no_count(engine):
    found = fewest.solutions(0, lambda n: [("on", n + 1, 0), ("out", -1, 0)], -1, engine=engine, max_states=5000)
    assert (found.status, found.count) == ("stopped", None)


def test_solutions_can_be_listed_when_only_the_counting_was_stopped():
    moves, _ = Graph((one, other, 0) for one, other in permutations(range(40), 2)).functions()
    stages = set()
    found = fewest.solutions(0, moves, 1, engine="python", max_seconds=0.5, progress=lambda p: stages.add(p.stage))
    assert (found.status, found.count, next(iter(found)).cost) == ("stopped", None, 0)
    assert stages == {"searching", "counting"}


def test_ctrl_c_carries_a_stopped_result(engine):
    with pytest.raises(fewest.Interrupted) as caught:
        fewest.solutions(1, count_up, -1, engine=engine, progress=interrupt_after(5000))
    assert caught.value.result.status == "stopped"


def test_a_heuristic_caught_overestimating_gives_no_count(engine):
    with pytest.raises(fewest.InputError, match="overestimates"):
        fewest.solutions(1, count_up, 10, heuristic=lambda n: 1, engine=engine)

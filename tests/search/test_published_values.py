from random import Random

import pytest

import fewest
from support import pocket_cube as cube
from support.graphs import TO_BUCHAREST, romania, sliding

ROADS, _ = romania().functions()


@pytest.mark.parametrize("algorithm", ["auto", "dijkstra", "astar", "idastar", "bidirectional", "anytime"])
def test_arad_to_bucharest_costs_418(engine, algorithm):
    options = {"heuristic": straight_line, "backward": ROADS, "algorithm": algorithm, "engine": engine}
    result = fewest.solve("Arad", ROADS, "Bucharest", **options)
    assert (result.cost, result.optimal) == (418, True)
    assert result.states == ["Arad", "Sibiu", "Rimnicu", "Pitesti", "Bucharest"]


def test_greedy_search_goes_by_fagaras_and_does_not_call_that_optimal(engine):
    result = fewest.solve("Arad", ROADS, "Bucharest", heuristic=straight_line, algorithm="greedy", engine=engine)
    assert (result.cost, result.optimal, result.lower_bound) == (450, False, 366)


def straight_line(city):
    return TO_BUCHAREST[city]


def test_two_8_puzzles_take_31_moves_and_each_has_40_solutions(engine):
    goal, slide = (1, 2, 3, 4, 5, 6, 7, 8, 0), sliding(3, 3)
    space = fewest.explore(goal, slide, engine=engine)
    assert (len(space), len(space.layers) - 1, space.complete) == (181_440, 31, True)
    assert sorted(space.farthest) == [(6, 4, 7, 8, 5, 0, 3, 2, 1), (8, 6, 7, 2, 5, 4, 3, 0, 1)]
    heuristic = fewest.pattern_heuristic(goal, slide, lambda b: tuple([min(tile, 5) for tile in b]), engine=engine)
    counts = [fewest.solutions(b, slide, goal, heuristic=heuristic, engine=engine).count for b in space.farthest]
    assert counts == [40, 40]


def test_pattern_tables_solve_pocket_cubes_in_a_hundredth_of_the_expansions():
    space = fewest.explore(cube.SOLVED, cube.moves, engine="native")
    assert space.layers == [1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644]  # OEIS A079761
    heuristic, generator = cube.make_heuristic(engine="native"), Random(0)
    guided = blind = 0
    for scrambled in [cube.scrambled(generator) for _ in range(20)]:
        result = fewest.solve(scrambled, cube.moves, cube.SOLVED, heuristic=heuristic, engine="native")
        assert (result.cost, result.optimal) == (space.distance(scrambled), True)
        guided += result.expanded
        blind += sum(space.layers[: result.cost])  # the least that it could be, as every cube has the same layers
    assert blind >= 100 * guided

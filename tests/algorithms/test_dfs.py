import pytest

import fewest
from support.graphs import family


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize("kind", ["unit", "whole", "free"])
def test_a_solution_within_the_cost_limit_is_found_whenever_there_is_one(kind, engine):
    graphs = family(kind)
    for graph, start, goals in graphs.cases:
        if costs := [cost for state, cost in graph.distances_from(start).items() if state in goals]:
            given = {"algorithm": "dfs", "engine": engine}
            assert fewest.solve(start, graphs.moves, graphs.is_goal, max_cost=min(costs), **given).cost == min(costs)
            if min(costs):
                short = fewest.solve(start, graphs.moves, graphs.is_goal, max_cost=min(costs) - 0.5, **given)
                assert (short.status, short.lower_bound <= min(costs)) == ("stopped", True)

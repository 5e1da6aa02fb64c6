import random

import pytest

import fewest
from support.compiling import define
from support.programs import random_problem

ALGORITHMS = ["auto", "bfs", "dfs", "astar", "idastar"]


def outcome(names, algorithm, engine):
    """Everything that the engines must agree on, and why the search was not native, if it was not."""
    heuristic = names["heuristic"] if "astar" in algorithm else None
    try:
        result = fewest.solve(
            (0, 1, (2, 0, 1)), names["moves"], names["goal"], heuristic=heuristic, algorithm=algorithm, engine=engine
        )
    except fewest.CompileError:
        raise
    except Exception as error:
        return (type(error), str(error)), ""
    fields = ("status", "moves", "states", "cost", "optimal", "lower_bound", "expanded", "generated", "stored")
    return [getattr(result, field) for field in fields], result.engine_reason


@pytest.mark.parametrize("seed", range(40))
def test_both_engines_agree_on_a_random_program(seed):
    source = random_problem(random.Random(seed))
    names = define(source)
    for algorithm in ALGORITHMS:
        native, why_interpreted = outcome(names, algorithm, "native")
        assert native == outcome(names, algorithm, "python")[0], source
        assert not why_interpreted, source

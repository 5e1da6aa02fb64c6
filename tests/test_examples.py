import runpy
from pathlib import Path

import pytest

import fewest

EXAMPLES = Path(__file__).parents[1] / "examples"


# 116 single steps is the published optimum of Klotski's classic layout.
@pytest.mark.parametrize(("name", "cost"), [("klotski", 116), ("sokoban", 18), ("topspin", 18), ("keys_and_doors", 37)])
def test_an_example_compiles_and_both_engines_solve_it_alike(name, cost):
    problem = runpy.run_path(str(EXAMPLES / f"{name}.py"))["PROBLEM"]
    native, python = (fewest.solve(**problem, engine=engine) for engine in ("native", "python"))
    assert (native.engine, native.optimal) == ("native", True)
    assert (native.moves, native.cost, native.expanded) == (python.moves, cost, python.expanded)

import runpy
from pathlib import Path

import pytest

import fewest
from fewest.cli.command import run

EXAMPLES = Path(__file__).parents[1] / "examples"


# 116 single steps is the published optimum of Klotski's classic layout.
@pytest.mark.parametrize(("name", "cost"), [("klotski", 116), ("sokoban", 18), ("topspin", 18), ("keys_and_doors", 37)])
def test_an_example_compiles_and_both_engines_solve_it_alike(name, cost):
    names = runpy.run_path(str(EXAMPLES / f"{name}.py"))
    problem = {part: names[part] for part in ("start", "moves", "goal", "key", "backward") if part in names}
    native, python = (fewest.solve(**problem, engine=engine) for engine in ("native", "python"))
    assert (native.engine, native.optimal) == ("native", True)
    assert (native.moves, native.cost, native.expanded) == (python.moves, cost, python.expanded)


def test_the_cube_is_solved_with_no_heuristic():
    cube = runpy.run_path(str(EXAMPLES / "cube.py"))
    assert cube["after"]("R U R' U' " * 6) == cube["goal"]
    result = fewest.solve(cube["start"], cube["moves"], cube["goal"])
    assert (result.cost, result.optimal, result.algorithm) == (12, True, "permutations")


def test_an_example_runs_as_a_script_and_as_a_file_to_solve(capsys):
    runpy.run_path(path := str(EXAMPLES / "topspin.py"), run_name="__main__")
    assert run(["solve", path]) == 0
    assert capsys.readouterr().out.count("18 moves") == 2

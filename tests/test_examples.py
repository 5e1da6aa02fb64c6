"""The notebook among them is run by show/test_notebook.py."""

import runpy
from pathlib import Path

import pytest

import fewest

EXAMPLES = Path(__file__).parents[1] / "examples"
# 116 single steps is the published optimum of Klotski's classic layout.
COSTS = {"klotski": 116, "sokoban": 18, "topspin": 18, "keys_and_doors": 37, "cube": 12}


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("*.py")), ids=lambda script: script.stem)
def test_an_example_runs_as_a_script_and_prints_its_optimum(script, capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", [str(script)])
    runpy.run_path(str(script), run_name="__main__")
    headline = capsys.readouterr().out.splitlines()[0]
    assert f"in {COSTS[script.stem]} moves (optimal" in headline or f"cost {COSTS[script.stem]} (optimal" in headline


@pytest.mark.parametrize("name", ["klotski", "sokoban", "topspin", "keys_and_doors"])
def test_an_example_compiles_and_both_engines_solve_it_alike(name):
    names = runpy.run_path(str(EXAMPLES / f"{name}.py"))
    problem = {part: names[part] for part in ("start", "moves", "goal", "key", "backward") if part in names}
    native, python = (fewest.solve(**problem, engine=engine) for engine in ("native", "python"))
    assert (native.engine, native.optimal) == ("native", True)
    assert (native.moves, native.cost, native.expanded) == (python.moves, COSTS[name], python.expanded)


def test_the_cubes_turns_are_those_of_a_real_cube():
    cube = runpy.run_path(str(EXAMPLES / "cube.py"))
    assert cube["after"]("R U R' U' " * 6) == cube["goal"] != cube["after"]("R U R' U' " * 3)

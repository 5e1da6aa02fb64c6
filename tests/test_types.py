"""What a type checker makes of a user's program."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROGRAM = """
from collections.abc import Iterator
from typing import assert_type

import fewest

def moves(n: int) -> Iterator[tuple[str, int]]:
    yield "on", n + 1

def priced(word: str) -> list[tuple[bool, str, float]]:
    return [(True, word + "a", 0.5)]

def near(n: int) -> list[int]:
    return [n + 1]

def roads(town: str) -> list[tuple[str, float]]:
    return [(town + "a", 0.5)]

assert_type(fewest.solve(0, near, 5, yields="state").states, list[int])
assert_type(fewest.solve("", roads, "aa", yields="state, cost"), fewest.Result[str, str])
assert_type(fewest.explore(0, lambda n: [(n + 1, "on", 2)], yields="state, move, cost").farthest, list[int])

result = fewest.solve(0, moves, 5, heuristic=lambda n: 5 - n)
assert_type(result.states, list[int])
assert_type(result.moves, list[str])
assert_type(fewest.solve("", priced, lambda word: len(word) > 2), fewest.Result[str, bool])
assert_type(fewest.explore(0, moves).farthest, list[int])
assert_type(next(iter(fewest.solutions(0, moves, 5))).moves, list[str])
assert_type(next(fewest.trace(0, moves, 5)).state, int)
assert_type(fewest.tiles.solve("1 2/0 3").optimal, bool)
assert_type(fewest.river.solve(3, 3).optimal, bool)

# Strict mode reports each of these comments unless its line is an error.
fewest.solve(0, moves, 5, algorithm="a*")  # type: ignore[arg-type]
fewest.explore(0, moves, engine="fast")  # type: ignore[arg-type]
fewest.river.solve(3, 3, ties="newest")  # type: ignore[arg-type]
fewest.solve("", moves, 5)  # type: ignore[arg-type]
fewest.sovle  # type: ignore[attr-defined]
"""


def check(*arguments):
    """From the root, for the settings and the cache of the project's own check."""
    command = sys.executable, "-m", "mypy", "--follow-imports=silent", *arguments
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout


def test_states_and_moves_keep_their_types(tmp_path):
    (program := tmp_path / "program.py").write_text(PROGRAM)
    assert (report := check(program)).startswith("Success"), report


def test_the_examples_pass_without_needing_annotations(tmp_path):
    (settings := tmp_path / "mypy.ini").write_text("[mypy]\ncheck_untyped_defs = True\n")
    report = check(*ROOT.glob("examples/*.py"), "--config-file", settings, "--cache-dir", tmp_path)
    assert report.startswith("Success"), report

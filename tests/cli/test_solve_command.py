import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

NUMBERS = """
start, goal = 1, 10

def moves(n):
    yield "add 1", n + 1
    yield "double", 2 * n

if __name__ == "__main__":
    raise SystemExit("not to be run")
"""


def test_a_file_is_solved(fewest):
    Path("p.py").write_text("\N{ZERO WIDTH NO-BREAK SPACE}" + NUMBERS, encoding="utf-8", newline="\r\n")
    outcome = fewest("solve p.py")
    assert (outcome[0], outcome.lines[:4]) == (0, ["  1. add 1", "  2. double", "  3. add 1", "  4. double"])
    assert outcome.lines[4].startswith("Solved in 4 moves (optimal); bfs")
    assert "Step 1: 1" in fewest("solve p.py --trace").out


def test_the_optional_names_are_used(fewest):
    Path("p.py").write_text(NUMBERS + "heuristic = lambda n: n != 10\ndraw = lambda n: '#' * n\n")
    assert "(optimal if the heuristic never overestimates); astar" in fewest("solve p.py --save p.svg").out
    assert "#" * 10 in Path("p.svg").read_text(encoding="utf-8")


def test_several_starts_and_a_key_are_followed_in_every_picture(fewest):
    Path("p.py").write_text(
        "import fewest\nstart, goal, key = fewest.any_of([1, -3]), 5, abs\n"
        "moves = lambda n: [('out', n + n // abs(n))] if abs(n) < 6 else []"
    )
    for name in ("p.dot", "p.svg", "p.html"):
        assert "Solved in 2 moves" in fewest(f"solve p.py --save {name}").out
    assert Path("p.dot").read_text(encoding="utf-8").count("->") == 5
    Path("q.py").write_text("import fewest\nstart, goal, moves = fewest.any_of([1, 2]), 5, lambda n: []")
    assert fewest("solve q.py --save q.html")[0] == 3


def test_json_holds_any_move_and_nothing_that_the_file_prints(fewest):
    Path("p.py").write_text("print('hello')\nstart, goal = 0, 1\nmoves = lambda n: [([range(n)], n + 1)]")
    assert json.loads(fewest("solve p.py --json").out)["moves"] == [["range(0, 0)"]]


HOURS = """
from dataclasses import dataclass

@dataclass(frozen=True)
class Clock:
    hour: int

def moves(clock):
    return [("on", Clock((clock.hour + 1) % 9001)), ("double", Clock(2 * clock.hour % 9001))]

start, goal = Clock(1), Clock(5000)
"""


def test_a_checkpoint_keeps_the_answer_for_this_problem_alone(fewest):
    Path("p.py").write_text(HOURS)
    first, again = (fewest("solve p.py --checkpoint p.json --workers 2 --json").records[0] for _ in range(2))
    assert (first["optimal"], again["moves"], again["seconds"]) == (True, first["moves"], 0)
    Path("p.py").write_text(NUMBERS)
    assert "another problem" in fewest("solve p.py --checkpoint p.json").err
    assert "takes no checkpoint" in fewest("solve p.py --checkpoint p.json --trace").err


def test_a_checkpoint_never_replaces_the_problem(fewest):
    Path("p.py").write_text(NUMBERS)
    assert (fewest("solve p.py --checkpoint p.py").status, Path("p.py").read_text()) == (2, NUMBERS)


def test_the_file_travels_to_workers_that_cannot_import_it(fewest, monkeypatch):
    monkeypatch.setattr("fewest.search.scaling.threads.HEAD_START_SECONDS", 1000)
    monkeypatch.setattr(
        "fewest.cluster.connect", lambda _: ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    )
    Path("p.py").write_text(HOURS.replace("5000", "50"))
    (record,) = fewest("solve p.py --algorithm iddfs --cluster here --json").records
    assert (record["cost"], record["optimal"]) == (7, True)


def test_the_exit_status_tells_the_outcome(fewest):
    Path("p.py").write_text("start, goal = 0, 1\nmoves = lambda n: []")
    assert (fewest("solve p.py")[0], fewest("solve p.py --max-seconds 0")[0]) == (3, 4)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("start = (", "SyntaxError"),
        ("open('missing')", "FileNotFoundError"),
        ("start, goal = 1, 5\nmoves = lambda n: [('on', 1 // (n - 1))]", "ZeroDivisionError"),
    ],
)
def test_an_error_in_the_file_shows_only_its_own_traceback(fewest, text, words):
    Path("p.py").write_text(text)
    outcome = fewest("solve p.py")
    assert (outcome[0], words in outcome.err, outcome.err.count('File "'), 'File "p.py"' in outcome.err) == (
        2,
        True,
        1,
        True,
    )


def test_a_missing_name_is_named(fewest):
    Path("p.py").write_text("start = 0")
    outcome = fewest("solve p.py")
    assert (outcome[0], "lacks moves, goal" in outcome.err, "Traceback" in outcome.err) == (2, True, False)


STAIRS = """
start = 0

def moves(n):
    return [("one", n + 1, ONE), ("two", n + 2, TWO)] if n < 4 else []
"""


def test_a_file_may_ask_for_the_most(fewest):
    Path("p.py").write_text(
        STAIRS + "ONE, TWO, maximize = 1, 3, True\ndominance = lambda n: (n, ())\non_solution = print"
    )
    outcome = fewest("solve p.py --save p.html")
    assert "Solved in 3 moves, for a gain of 7 (optimal if a dominated state leads to nothing better)" in outcome.out
    assert "only a plain `fewest solve`" in fewest("compare p.py").err


@pytest.mark.parametrize(
    ("costs", "total", "in_json"),
    [
        ("(1, 1), (2, 1)", "(4, 2)", [4, 2]),
        ("Decimal('1.10'), Decimal('2.10')", "4.20", "4.20"),
        ("timedelta(0, 2), timedelta(0, 3)", "0:00:06", "0:00:06"),
    ],
)
def test_every_kind_of_cost_is_printed(fewest, costs, total, in_json):
    Path("p.py").write_text(f"from datetime import *\nfrom decimal import *\n{STAIRS}\ngoal = 4\nONE, TWO = {costs}")
    assert f"at a cost of {total} (optimal)" in fewest("solve p.py --trace --save p.html").out
    assert json.loads(fewest("solve p.py --json").out)["cost"] == in_json

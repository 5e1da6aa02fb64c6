import json
from pathlib import Path

import pytest

EXAMPLE = "tiles 123456780 --goal 123745806"


def test_a_trace_matches_a_textbook_search_worked_by_hand(fewest):
    outcome = fewest(f"{EXAMPLE} --algorithm astar --heuristic hamming --ties oldest --trace")
    assert outcome.out.split("\n\n")[1].splitlines() == [
        "Step 2: 123/450/786  g=1 h=4 f=5",
        "  moves   6 down",
        "  open    (3) 123/405/786 f=5, 123/456/708 f=6, 120/453/786 f=7",
        "  closed  (2) 123/456/780, 123/450/786",
    ]
    assert outcome.lines[-1] == "Solved in 5 moves (optimal); astar expanded 5 states."


def test_a_long_trace_has_a_step_for_each_expansion_and_short_lines(fewest):
    outcome = fewest("river 40 20 --algorithm bfs --trace --json")
    steps = outcome.err.strip().split("\n\n")
    assert len(steps) == json.loads(outcome.out)["expanded"] > 500
    assert max(map(len, outcome.err.splitlines())) < 160
    assert "moves   ..., " in steps[-1]
    assert f"closed  ({len(steps)}) ..., " in steps[-1]


def test_a_trace_marks_new_rounds_and_the_search_from_the_goal(fewest):
    assert "Round 2" in fewest("river 2 2 --algorithm iddfs --trace").out
    assert "(0,0,right), a partir do objetivo" in fewest("river 2 2 --algorithm bidirectional --trace --lang pt").out


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("river 5 5", 3),
        ("river 2 3", 3),
        ("tiles 123456870", 3),
        ("river 9 4 --max-seconds 0", 4),
        ("tiles 1,2,3,0 1,2,0,3", 2),
        ("tiles 1,2,0,3 --checkpoint progress", 2),
    ],
)
def test_a_trace_keeps_the_exit_statuses(fewest, words, status):
    assert fewest(f"{words} --trace").status == status


@pytest.mark.parametrize("words", ["river 3 3", EXAMPLE, f"{EXAMPLE} --trace"])
def test_saving_draws_the_answer_and_still_prints_it(fewest, words):
    assert fewest(f"{words} --save steps.svg") == fewest(words)
    assert "<svg" in Path("steps.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("tiles input.svg", "1 2/0 3"),
        ("tiles 1,2,3,0 --goal input.svg", "1 2/0 3"),
        ("river input.svg", "format = 1\nboat.seats = 2\ntravellers.a = 1"),
    ],
)
def test_saving_never_replaces_an_input(fewest, words, text):
    Path("input.svg").write_text(text)
    outcome = fewest(f"{words} --save", Path("input.svg").resolve())
    assert (outcome.status, outcome.out, Path("input.svg").read_text()) == (2, "", text)
    assert "also an input" in outcome.err


@pytest.mark.parametrize(
    "words", ["river 3 3 --save a.txt", "river 3 3 --save no/a.svg", "tiles 1230 1203 --save a.svg"]
)
def test_a_save_that_cannot_work_is_refused_before_the_search(fewest, words):
    assert fewest(words)[:2] == (2, "")
    assert not list(Path().iterdir())


def test_an_error_is_in_the_language_that_was_asked_for_and_only_then(fewest):
    assert "não é possível guardar a.png: o nome" in fewest("river farmer --save a.png --lang pt").err
    assert "cannot save a.png: the name" in fewest("river farmer --save a.png").err

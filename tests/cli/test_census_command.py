from pathlib import Path

import pytest

CLOCK = """
start = 0
def moves(hour):
    yield "forward", (hour + 1) % 6
    yield "back", (hour - 1) % 6
backward = moves
"""


def test_a_file_with_no_goal_gets_its_layers_and_its_hardest_states(fewest):
    Path("clock.py").write_text(CLOCK)
    status, out, _ = fewest("solve clock.py --census --scratch .")
    summary = "States: 6. Depth: 3. That holds if `backward` misses no move."
    assert (status, out.splitlines()) == (0, ["  0  1", "  1  2", "  2  2", "  3  1", summary, "The hardest:", "3"])
    (record,) = fewest("solve clock.py --census --json").records
    assert (record["states"], record["layers"], record["farthest"], record["complete"]) == (
        6,
        [1, 2, 2, 1],
        ["3"],
        True,
    )


def test_the_hardest_boards_of_a_size_are_the_published_ones(fewest):
    lines = fewest("tiles --census 3x3").lines
    assert lines[-5:] == [
        " 31       2",
        "States: 181,440. Depth: 31.",
        "The hardest:",
        "6 4 7/8 5 0/3 2 1",
        "8 6 7/2 5 4/3 0 1",
    ]
    assert "Estados: 360. Profundidade: 21." in fewest("tiles --census 2x3 --goal blank-first --lang pt").lines


def test_a_census_that_is_stopped_says_so_and_names_no_hardest(fewest):
    status, out, _ = fewest("tiles --census 4x4 --max-seconds 0.1")
    assert (status, "Stopped: reached the time limit" in out, "hardest" in out) == (4, True, False)


@pytest.mark.parametrize(
    ("words", "fault"),
    [
        ("--census 2x2 2x3", "one size"),
        ("--census 1/2", "rows and the columns"),
        ("--census 2x2 --algorithm dfs", "cannot be used with --algorithm"),
        ("--census 2x2 --scratch missing", "must name a folder"),
        ("1,0 --scratch .", "only with --census"),
    ],
)
def test_what_does_not_go_with_a_census_is_refused(fewest, words, fault):
    status, _, err = fewest(f"tiles {words}")
    assert (status, fault in err) == (2, True)

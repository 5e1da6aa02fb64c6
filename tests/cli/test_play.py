from pathlib import Path

import pytest

from fewest.cli.session import pressed_keys
from fewest.show.languages import LANGUAGES

TILES = "play tiles 123456780 --goal 102453786"


def replies(outcome, prompt="Your move?\n"):
    return [reply.rstrip() for reply in outcome.out.split(prompt)[1:]]


def test_portuguese_play_follows_the_assignments_transcript(fewest):
    outcome = fewest(f"{TILES} --lang pt", stdin="b.\nd.\ne.\nb.\ne.\nd.\n")
    assert outcome.status == 0
    assert outcome.out.startswith("Transformacao desejada:\n 1  2  3      1     2\n")
    assert replies(outcome, "Qual o seu movimento?\n") == [
        " 1  2  3\n 4  5\n 7  8  6",
        " 1  2  3\n 4     5\n 7  8  6",
        " 1  2  3\n 4  5\n 7  8  6",
        " 1  2\n 4  5  3\n 7  8  6",
        "Movimento ilegal",
        " 1     2\n 4  5  3\n 7  8  6\n\nParabens!",
    ]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("\ufeffd\r\n\r\n3 down\r\nRIGHT\r\n", "You took 3 moves, the fewest possible."),
        ("r\nundo\n6\n3\n2", "You took 3 moves, the fewest possible."),
        ("r\nl\nd\nd\nr\n", "You took 5 moves; the best is 3."),
    ],
)
def test_english_play_ends_by_comparing_with_the_fewest(fewest, typed, verdict):
    assert fewest(TILES, stdin=typed).lines[-2:] == ["Solved!", verdict]


def test_hints_follow_the_player_through_moves_and_undo(fewest):
    said = replies(fewest(TILES, stdin="undo\nhint\nd\nhint\nr\nhint\nundo\nhint\nundo\nhint\nwhat\nquit\n"))
    assert [line for line in said if "\n" not in line] == [
        *["Nothing to undo.", "Hint: 6 down", "Hint: 3 down", "Hint: 5 left", "Hint: 3 down", "Hint: 6 down"],
        *["Illegal move", ""],
    ]


def test_quitting_is_no_failure_but_running_out_of_moves_is(fewest):
    assert (fewest("play tiles", stdin="quit\n").status, fewest(TILES, stdin="d\n").status) == (0, 4)


@pytest.mark.parametrize("words", ["tiles 123456870", "river 5 5", "river 2 3"])
def test_an_unsolvable_puzzle_is_refused_at_the_start(fewest, words):
    outcome = fewest(f"play {words}", stdin="hint\n")
    assert (outcome.status, "Unsolvable" in outcome.out, replies(outcome)) == (3, True, [])


@pytest.mark.parametrize(
    "pressed",
    [
        ["\x1b[A", "\x1b[B\x1b[D", "\x1b[15~", "\r", "\x1bOCZ"],
        ["\xe0H", "\xe0P", "\x00K", "\xe0S", "\r", "\xe0M", "z"],
    ],
    ids=["terminal", "windows"],
)
def test_arrow_keys_are_read_as_directions_and_other_special_keys_ignored(monkeypatch, pressed):
    monkeypatch.setattr("click.getchar", iter([*pressed, ""]).__next__)
    assert list(pressed_keys(LANGUAGES["pt"])) == ["c", "b", "e", "d", "z"]


def test_a_crossing_may_be_typed_as_counts_or_names(fewest):
    outcome = fewest("play river 2 2", stdin="(0, 2)\n1 wolf\n2 Sheep.\nsheep\n1 sheep and 1 wolf\n")
    assert (outcome.status, outcome.lines[-1]) == (0, "You took 5 crossings, the fewest possible.")


def test_a_timed_crossing_is_judged_by_its_time(fewest):
    typed = "runner hiker\nrunner\nrunner, child\nrunner\nrunner + elder\n"
    assert fewest("play river torch", stdin=typed).lines[-1] == "You took 5 crossings, in a time of 19; the best is 17."


@pytest.mark.parametrize(
    ("puzzle", "typed", "reason"),
    [
        ("3 3", "1 0", "wolves may not outnumber sheep on the left bank"),
        ("3 3", "0 0", "the boat cannot cross empty"),
        ("3 3", "3 wolves", "the boat seats only 2"),
        ("3 3", "4 0", "they are not all on the left bank"),
        ("3 3", "-1 1", "Name who crosses"),
        ("3 3", "2 goats", "Name who crosses"),
        ("4 2 --boat 3 --safe-boat", "1 2", "wolves may not outnumber sheep in the boat"),
        ("farmer", "goat", "nobody in the boat can row"),
        ("husbands", "mr a and mrs b", "Mrs B may not be with Mr A or Mr C without Mr B in the boat"),
        ("farmer --lang pt", "agricultor e couve", "nao pode haver cabra com lobo sem agricultor na margem esquerda"),
    ],
)
def test_an_illegal_crossing_names_the_rule(fewest, puzzle, typed, reason):
    assert reason in fewest(f"play river {puzzle}", stdin=typed).lines[-2]


@pytest.mark.parametrize(
    ("words", "typed"),
    [
        ("1,2,3/4,5,6/0,7,8 --metric multi", "8"),
        ("1,2,3/4,5,6/0,7,8 --goal ?,?,?/?,?,?/7,?,?", "l"),
        ("A,B,C/0,D,F/G,E,H", "d left\ne\nh left"),
        ("0,1,0/2,2,2 --goal 0,0,1/2,2,2", "1 r"),
    ],
)
def test_the_tile_variants_are_played(fewest, words, typed):
    outcome = fewest(f"play tiles {words}", stdin=typed)
    assert (outcome.status, "Illegal" in outcome.out) == (0, False)
    assert outcome.lines[-1].endswith("the fewest possible.")


def test_a_move_that_could_be_several_is_asked_again(fewest):
    outcome = fewest("play tiles 0,1,0/2,2,2 --goal 1,0,2/2,2,0", stdin="1\n1 left\n2 up from row 2 column 3")
    assert "Which one? 1 left from row 1 column 2, 1 right from row 1 column 2" in outcome.lines
    assert outcome.status == 0


OWN = """
start, goal = 1, 6
draw = lambda n: "#" * n

def moves(n):
    if n < 6:
        yield "Add one", n + 1
        yield "double", 2 * n, 1.5
"""


def test_a_users_own_problem_is_played_by_names_and_numbers(fewest):
    Path("p.py").write_text(OWN)
    outcome = fewest("play p.py", stdin="jump\nadd one\n2\n2\nhint\nundo\nundo\nhint\n1\nhint\nDouble\n")
    assert outcome.lines[:3] == ["#", "  1. Add one", "  2. double (1.5)"]
    assert outcome.out.count("No moves lead from here to the goal.") == 2
    said = [line for line in outcome.lines if line.startswith(("Illegal", "Hint", "You took"))]
    assert said[:3] == ["Illegal move", "Hint: 1. Add one", "Hint: 2. double (1.5)"]
    assert (outcome.status, said[3]) == (0, "You took 3 moves, at a cost of 3.5, the fewest possible.")


def test_a_move_that_is_a_number_is_not_taken_for_a_place_in_the_list(fewest):
    Path("p.py").write_text(
        "start, goal = 4, 0\nmoves = lambda n: [(k, n - k) for k in (3, 1) if k <= n]\nheuristic = bool"
    )
    outcome = fewest("play p.py", stdin="1\n#1\n")
    assert (
        outcome.lines[-1] == "You took 2 moves, the fewest possible. That holds if the heuristic never overestimates."
    )


@pytest.mark.parametrize(
    ("source", "status", "text"),
    [
        (OWN.replace("1, 6", "1, 7"), 3, "Unsolvable"),
        (OWN.replace("2 * n", "n // 0"), 2, "ZeroDivisionError"),
        ("start = 1", 2, "lacks moves, goal"),
        ("start, goal, moves = 0, 1, lambda n: [(k, k) for k in range(20_000)]", 2, "at most 10,000 moves"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_played_says_why(fewest, source, status, text):
    Path("p.py").write_text(source)
    outcome = fewest("play p.py")
    assert outcome.status == status
    assert text in outcome.out + outcome.err
    assert "does not exist" in fewest("play absent.py").err


def test_states_that_are_arrays_are_played_by_hints(fewest):
    Path("p.py").write_text(
        "import numpy as np\nstart, goal, key, yields = np.array([0, 1, 2]), np.array([1, 2, 0]), tuple, 'state'\n"
        "moves = lambda row: [np.roll(row, 1)]"
    )
    assert fewest("play p.py", stdin="hint\n1\nhint\n1\n").lines[-1].startswith("You took 2 moves, the fewest")


@pytest.mark.parametrize(
    ("first", "second", "whole", "shown"),
    [
        ("(1, 2)", "(Fraction(1, 2), 0)", "(1.5, 2)", "(1.5, 2)"),
        ("timedelta(hours=1)", "timedelta(minutes=5)", "timedelta(minutes=65)", "1:05:00"),
        ("0.1", "0.2", "0.3", "0.3"),
    ],
)
def test_costs_of_any_kind_are_added_as_a_search_adds_them(fewest, first, second, whole, shown):
    Path("p.py").write_text(
        "from datetime import timedelta\nfrom fractions import Fraction\nstart, goal = 0, 2\n"
        f"moves = [[('a', 1, {first}), ('b', 2, {whole})], [('c', 2, {second})], []].__getitem__"
    )
    verdict = fewest("play p.py", stdin="a\nc\n").lines[-1]
    assert verdict.startswith(f"You took 2 moves, at a cost of {shown}") and verdict.endswith("the fewest possible.")

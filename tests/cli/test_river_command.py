import re
from dataclasses import fields
from pathlib import Path

import pytest

from fewest import Result, river
from fewest.show.languages import LANGUAGES


def test_each_crossing_is_shown_with_both_banks_and_the_boat(fewest):
    outcome = fewest("river 3 3 --start 2,1,left --names missionaries,cannibals")
    assert (outcome.status, outcome.err) == (0, "")
    assert outcome.lines[:5] == [
        "    Left bank                      Boat                  Right bank",
        " 0  2 missionaries  1 cannibal     (on the left)         1 missionary    2 cannibals",
        " 1                  1 cannibal     --> 2 missionaries    3 missionaries  2 cannibals",
        " 2                  2 cannibals    <-- 1 cannibal        3 missionaries  1 cannibal",
        " 3                                 --> 2 cannibals       3 missionaries  3 cannibals",
    ]
    assert outcome.lines[-1].startswith("Solved in 3 crossings (optimal)")


def test_a_table_printed_in_pieces_shows_every_state(fewest, monkeypatch):
    monkeypatch.setattr("fewest.river.text.LINES_AT_ONCE", 7)
    heading, *rows, _, _ = fewest("river 120 60 --names s,w").lines
    boat, right = heading.index("Boat"), heading.index("Right")

    def counts(text):
        found = {name: int(count) for count, name in re.findall(r"(\d+) ([sw])", text)}
        return found.get("s", 0), found.get("w", 0)

    result = river.solve(120, 60)
    assert [int(row.split()[0]) for row in rows] == list(range(358))
    assert [counts(row[:boat]) for row in rows] == [state[:2] for state in result.states]
    assert [counts(row[right:]) for row in rows] == [(120 - s, 60 - w) for s, w, _ in result.states]
    assert [counts(row[boat:right]) for row in rows[1:]] == result.moves


def test_json_holds_every_field_of_the_result_but_its_states(fewest):
    [record] = fewest("river 3 3 --json --algorithm iddfs").records
    assert set(record) == {field.name for field in fields(Result)} - {"states", "puzzle", "nearest"}
    assert (record["status"], record["cost"], record["optimal"], record["algorithm"]) == ("solved", 11, True, "iddfs")
    assert record["moves"] == [list(move) for move in river.solve(3, 3, algorithm="iddfs").moves]


@pytest.mark.parametrize(
    ("words", "status", "cost"),
    [
        ("4 4 --boat 3", 0, 9),
        ("5,3", 0, 13),
        ("6 6 --boat 4 --safe-boat", 0, 9),
        ("3 3 --start (0,1,LEFT)", 0, 1),
        ("Farmer", 0, 7),
        ("torch", 0, 17),
        ("husbands --boat 3", 0, 5),
        ("0 0", 0, 0),
        ("5 5", 3, None),
        ("2 3", 3, None),
        ("50 20 --max-seconds 0", 4, None),
    ],
)
def test_the_exit_status_tells_the_outcome(fewest, words, status, cost):
    outcome = fewest(f"river {words} --json")
    assert (outcome.status, outcome.records[0]["cost"]) == (status, cost)
    assert fewest(f"river {words}").status == fewest(f"river {words} --lang pt").status == status


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("3", "two whole numbers"),
        ("-1 3", "cannot be negative"),
        ("3 x", "two whole numbers"),
        ("3 3 3", "two whole numbers"),
        ("3 99999999", "wolves must be a whole number from 0 to 10,000,000"),
        ("3 " + "9" * 5000, "two whole numbers"),
        ("3 3 --count --algorithm dfs", "no --algorithm"),
        ("3 3 --boat 0", "boat must be"),
        ("3 3 --start 1,1", "the boat's side"),
        ("3 3 --names one", "2 names"),
        ("3 3 --max-seconds nan", "max_seconds"),
        ("3 3 --lang fr", "--lang"),
        ("framer", "did you mean 'farmer'"),
        ("missing.toml", "cannot read missing.toml"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_input_is_named_on_standard_error(fewest, words, cause):
    outcome = fewest(f"river {words}")
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("3 3", "4 optimal solutions of 11 crossings."),
        ("farmer --lang pt", "2 solucoes otimas de 7 travessias."),
        ("torch", "2 optimal solutions in a time of 17."),
        ("0 0", "1 optimal solution of 0 crossings."),
    ],
)
def test_solutions_are_counted(fewest, words, line):
    assert fewest(f"river {words} --count") == (0, line + "\n", "")


def test_every_solution_is_listed_once(fewest):
    assert fewest("river 3 3 --all").out.count("Left bank") == 4
    records = fewest("river 3 3 --all --json").records
    assert len({str(record["moves"]) for record in records}) == len(records) == 4


@pytest.mark.parametrize(("words", "status", "count"), [("3 3", 0, 4), ("5 5", 3, 0), ("9 4 --max-seconds 0", 4, None)])
def test_a_count_in_json_is_one_record(fewest, words, status, count):
    outcome = fewest(f"river {words} --count --json")
    assert (outcome.status, [record["count"] for record in outcome.records]) == (status, [count])


def test_a_count_longer_than_python_prints_by_default_is_printed_whole(fewest, monkeypatch):
    found = river.solutions(3, 3)
    found.count = 10**5000
    monkeypatch.setattr("fewest.river.solutions", lambda puzzle, **limits: found)
    for words in ("river 3 3 --count", "river 3 3 --count --json"):
        assert " 1" + "0" * 5000 in " " + fewest(words).out


def test_decimal_times_are_printed_as_decimals(fewest):
    Path("p.toml").write_text("format = 1\nboat.seats = 2\n[travellers]\na = {count = 3, time = 0.1}")
    assert "3 crossings, in a time of 0.3 (optimal)" in fewest("river p.toml").out
    assert fewest("river p.toml --json").records[0]["cost"] == 0.3


@pytest.mark.parametrize("words", ["river 3 3", "river 2 3", "river 5 5", "play river 3 3", "compare river 2 3"])
def test_control_characters_in_names_never_reach_the_terminal(fewest, words):
    outcome = fewest(words, "--names", '\x1b[2J\x07\x9b\n\u202e,</script><b>"&{0}%s', stdin="1 0\nhint\n")
    assert not set("\x1b\x07\x9b\u202e") & set(outcome.out + outcome.err)
    assert words == "river 5 5" or '</script><b>"&{0}%s' in outcome.out + outcome.err


def test_control_characters_in_files_and_arguments_never_reach_the_terminal(fewest):
    Path("p.toml").write_text('format = 1\ntitle = "\\u001b]0;x"\nboat.seats = 2\ntravellers."a\\u001b" = 1')
    for outcome in (fewest("river p.toml"), fewest("river", "\x1b.toml"), fewest("scramble 2x2", "\x1b")):
        assert "\\x1b" in outcome.out + outcome.err
        assert "\x1b" not in outcome.out + outcome.err


def test_portuguese_names_the_built_in_travellers(fewest):
    assert "--> agricultor, cabra" in fewest("river farmer --lang pt").out
    for puzzle in map(river.built_in, river.BUILT_IN):
        assert {puzzle.title, *(kind.name for kind in puzzle.kinds)} <= set(LANGUAGES["pt"].names)


ISLAND = """format = 2
islands = 1
boat.seats = 2
travellers.porters = { count = 2, singular = "porter", trips = 4 }
travellers.guest = { across = 1, ends = "left" }
"""


def test_a_table_has_columns_for_an_island_and_shows_the_trips_left(fewest):
    Path("p.toml").write_text(ISLAND)
    assert [re.split(r"\s{2,}", line.strip()) for line in fewest("river p.toml").lines[:4]] == [
        ["Left bank", "Boat", "Island", "Right bank"],
        ["0", "2 porters (4,4)", "(on the left)", "guest"],
        ["1", "--> 2 porters (4,4) to right bank", "2 porters (3,3)", "guest"],
        ["2", "guest", "<-- guest to left bank", "2 porters (3,3)"],
    ]
    assert fewest("river p.toml --count").out == "1 optimal solution of 2 crossings.\n"
    assert fewest("river p.toml --trace").status == fewest("compare river p.toml").status == 0


@pytest.mark.parametrize(
    ("lang", "typed", "ending"),
    [
        (
            "en",
            "2 0 to the island\nporter to left\nporter (2) -> island\nporters (3,1) right\nguest\n",
            "the best is 2.",
        ),
        ("pt", "2 porters para a ilha\n2 porters para margem direita\nguest para a esquerda\n", "Parabens!"),
    ],
)
def test_a_player_says_where_to_and_which_of_a_kind(fewest, lang, typed, ending):
    Path("p.toml").write_text(ISLAND)
    outcome = fewest(f"play river p.toml --lang {lang}", stdin=typed)
    assert (outcome.status, "legal" in outcome.out) == (0, False)
    assert outcome.lines[-1].endswith(ending)


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("porter (3)", "not all of them have such a trip left"),
        ("2 porters (4)", "not all of them have such a trip left"),
        ("porter to left bank", "must go to another place"),
        ("porter to the moon", "End with where to"),
        ("hint", "Hint: 2 porters (4,4) to right bank"),
    ],
)
def test_play_answers_in_the_terms_of_islands_and_trips(fewest, typed, reply):
    Path("p.toml").write_text(ISLAND)
    assert reply in fewest("play river p.toml", stdin=typed).out.split("Your move?")[1]


@pytest.mark.parametrize(
    ("words", "cost"),
    [
        ("husbands --couples 15 --boat 4", 27),
        ("husbands --couples 1", 1),
        ("torch --times 1,2,5,10", 17),
        ("torch --times 0.5,.25", 0.5),
    ],
)
def test_two_built_in_puzzles_can_be_resized(fewest, words, cost):
    assert fewest(f"river {words} --json").records[0]["cost"] == cost

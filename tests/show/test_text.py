import pytest

from fewest import Result, river, tiles
from fewest.river import text as river_text
from fewest.show.languages import LANGUAGES
from fewest.show.text import summary
from fewest.tiles import text as tile_text

ENGLISH = LANGUAGES["en"]


def test_a_large_bound_has_thousands_separators():
    stopped = Result(status="stopped", reason="no time", lower_bound=1_234_567)
    rough = Result(status="solved", moves=[None] * 2000, cost=2000, reason="no time", lower_bound=1500)
    assert "less than 1,234,567." in summary(stopped, "moves", ENGLISH)
    assert "2,000 moves (not proved optimal, at least 1,500: no time)" in summary(rough, "moves", ENGLISH)


@pytest.mark.parametrize("lines_at_once", [1, 2, 30, 31, 100])
def test_every_tile_move_is_printed_once_however_the_lines_are_grouped(monkeypatch, lines_at_once):
    monkeypatch.setattr(tile_text, "LINES_AT_ONCE", lines_at_once)
    result = tiles.solve("8 6 7/2 5 4/3 0 1")
    lines = "\n".join(tile_text.transcript(result, ENGLISH)).splitlines()
    assert lines[4:-2] == [f"{number:>3}. {tile} {way}" for number, (tile, way) in enumerate(result.moves, 1)]


def test_a_table_for_any_load_of_a_large_boat_keeps_its_columns():
    puzzle = river.describe(200, 150, boat=200)
    layout, loads = river_text.Layout(puzzle, ENGLISH), [(1, 0), (100, 100), (2, 150)]
    rows = layout.rows(1, loads, [puzzle.after(puzzle.start, load) for load in loads]).splitlines()
    right_bank = layout.opening().index("Right bank")
    assert [row[right_bank:].split()[0] for row in rows] == ["1", "100", "2"]


@pytest.mark.parametrize("phrase", ["won with more", "won unproved"])
def test_a_win_is_worded_from_the_same_fields_whether_or_not_the_best_is_proved(phrase):
    assert ENGLISH.say(phrase, length="2,000 moves", best=1500).endswith(" 1,500.")

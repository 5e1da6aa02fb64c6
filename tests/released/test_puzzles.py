"""What users stored of rivers and tiles with release 0.2.0 still loads, and works."""

import json
import pickle
from pathlib import Path

import pytest

from fewest import river, tiles
from fewest.cli.command import run

HERE = Path(__file__).parent


def released():
    return pickle.loads((HERE / "puzzles-0.2.0.pickle").read_bytes())


def test_pickled_rivers_load():
    old = released()
    assert old["farmer"].puzzle == river.describe("farmer") and type(old["torch"]) is river.Puzzle
    assert not any(map(old["farmer"].puzzle.breach, old["farmer"].states, old["farmer"].moves))
    assert river.solve(old["torch"]).cost == river.solve("torch").cost
    assert (old["hopeless"].status, old["breach"].what) == ("unsolvable", "unsafe")
    assert len(next(iter(old["couples"])).moves) == old["couples"].cost == 11


def test_pickled_tiles_load():
    old = released()
    for name, cost in {"board": 2, "proved": 31, "multi": 2, "parity": None}.items():
        assert old[name].cost == tiles.solve(old[name].puzzle).cost == cost
    assert tiles.apply(old["proved"].states[0], old["proved"].moves) == old["proved"].puzzle.goal


@pytest.mark.parametrize(("version", "cost"), [(1, 17), (2, 3)])
def test_a_river_file_of_each_format_is_solved(version, cost):
    assert river.solve(HERE / f"river-{version}.toml").cost == cost


def test_json_records_keep_their_fields_and_answers(capsys):
    for words, line in zip(
        ["river torch", "tiles 412/503"], (HERE / "records-0.2.0.jsonl").read_text().splitlines(), strict=True
    ):
        run([*words.split(), "--json"])
        old, new = json.loads(line), json.loads(capsys.readouterr().out)
        assert old.keys() <= new.keys()
        assert all(old[name] == new[name] for name in ("status", "cost", "optimal", "lower_bound", "moves"))

"""What users pickled of rivers and tiles with release 0.2.0 still loads, and works."""

import pickle
from pathlib import Path

from fewest import river, tiles


def released():
    return pickle.loads((Path(__file__).parent / "released/puzzles-0.2.0.pickle").read_bytes())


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

"""`scratch` and `checkpoint`."""

import errno
import subprocess
import sys
from pathlib import Path

import pytest

import fewest
from fewest.layered import shelf
from fewest.parallel import checkpoint
from support.graphs import interrupt_after
from support.spaces import PANCAKE_LAYERS, Noted, assert_counts, naive_layers, noted_moves, pancakes

START, MOVES = pancakes(8)


@pytest.fixture
def files(tmp_path, monkeypatch, small_parts, runs):
    """Options under which a small search goes on in layers, and saves each. Other files must stay as they are."""
    monkeypatch.setattr(checkpoint, "SAVE_SECONDS", 0)
    (scratch := tmp_path / "scratch").mkdir()
    (other := scratch / "fewest-notes.layers").write_text("mine")
    yield {"scratch": scratch, "checkpoint": tmp_path / "saved", "max_memory": 100_000}
    assert other.read_text() == "mine"


def layer_files(files):
    return [path for path in files["scratch"].iterdir() if path.name != "fewest-notes.layers"]


def first_count(**options):
    """The finished census, and the expansions at its first report."""
    counts = []
    counted = fewest.census(START, MOVES, progress=lambda now: counts.append(now.expanded), **options)
    return counted, min(filter(None, counts), default=counted.expanded)


@pytest.mark.parametrize("undoes", [False, True])
def test_a_stopped_census_goes_on_from_its_last_layer_and_then_leaves_no_file(files, engine, undoes):
    options = files | {"engine": engine, "backward": MOVES if undoes else None}
    stopped = fewest.census(START, MOVES, max_states=17_000, **options)
    assert (stopped.reason, bool(layer_files(files))) == ("reached the limit of 17,000 states", True)
    counted, resumed_at = first_count(**options)
    assert (counted.layers, len(counted.farthest), layer_files(files)) == (PANCAKE_LAYERS[8], 455, [])
    assert resumed_at >= sum(PANCAKE_LAYERS[8][:6])
    again, resumed_at = first_count(**options)
    assert (again.layers, {*again.farthest}, resumed_at) == (counted.layers, {*counted.farthest}, 40_320)


def test_states_with_their_own_equality_resume(files, engine):
    options = files | {"engine": engine}
    assert not fewest.census(Noted(0, 0), noted_moves, max_states=3500, **options).complete
    assert_counts(fewest.census(Noted(0, 0), noted_moves, **options), Noted(0, 0), noted_moves)


def test_solve_resumes_in_layers_and_still_has_the_way_back(files, engine):
    goal = max(naive_layers(START, MOVES)[-1])
    with pytest.raises(fewest.Interrupted):
        fewest.solve(START, MOVES, goal, engine="python", progress=interrupt_after(6000), **files)
    assert layer_files(files)
    for _ in range(2):
        result = fewest.solve(START, MOVES, goal, engine=engine, **files)
        assert (result.cost, result.optimal, result.states[-1], layer_files(files)) == (9, True, goal, [])


def test_a_full_disk_stops_the_search_and_its_checkpoint_resumes(files, monkeypatch):
    append, written = shelf._ScratchFile.append, []

    def filling(file, data):
        written.append(len(data))
        if sum(written) > 600_000:
            raise OSError(errno.ENOSPC, "No space left on device")
        return append(file, data)

    with monkeypatch.context() as patch:
        patch.setattr(shelf._ScratchFile, "append", filling)
        stopped = fewest.census(START, MOVES, engine="native", **files)
    assert (stopped.complete, f"{files['scratch']}: No space left" in stopped.reason) == (False, True)
    counted, resumed_at = first_count(engine="native", **files)
    assert (counted.layers, resumed_at >= 1000) == (PANCAKE_LAYERS[8], True)


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[::-1])])
def test_lost_or_damaged_layers_are_made_again(files, harm):
    fewest.census(START, MOVES, engine="native", max_states=17_000, **files)
    harm(layer_files(files)[0])
    with pytest.warns(UserWarning, match="begins again"):
        assert fewest.census(START, MOVES, engine="native", **files).layers == PANCAKE_LAYERS[8]
    assert not layer_files(files)


def test_a_checkpoint_of_other_moves_is_refused(files):
    fewest.census(START, MOVES, engine="native", max_states=17_000, **files)
    kept = layer_files(files)
    with pytest.raises(fewest.InputError, match="another problem"):
        fewest.census(START, pancakes(7)[1], engine="native", **files)
    assert layer_files(files) == kept


KILLED = """
import os, sys, fewest
from fewest.parallel import checkpoint
from fewest.search.scaling import resuming
checkpoint.SAVE_SECONDS, resuming.SAVE_SHARE = 0, 1e9
def moves(word):
    for top in range(2, 10):
        yield top, word[:top][::-1] + word[top:]
def progress(now):
    if (now.layer or 0) >= int(sys.argv[1]):
        os._exit(9)
counted = fewest.census("qwertyuio", moves, engine="native", scratch="scratch", max_memory=1e6, progress=progress,
                        checkpoint=sys.argv[2] or None)
print(counted.layers, len({*counted.farthest}))
"""


def test_a_killed_process_leaves_only_its_checkpoint_from_which_another_goes_on(tmp_path):
    (script := tmp_path / "count.py").write_text(KILLED)
    (scratch := tmp_path / "scratch").mkdir()

    def run(*arguments):
        return subprocess.run([sys.executable, script, *arguments], cwd=tmp_path, capture_output=True, text=True)

    assert (run("8", "").returncode, [*scratch.iterdir()]) == (9, [])
    assert run("8", "saved").returncode == 9
    kept = next(scratch.iterdir())
    kept.with_name(kept.name[:-23] + "0123456789abcdef.layers").write_text("as if it had died while saving")
    assert run("99", "saved").stdout == f"{PANCAKE_LAYERS[9]} 5804\n"
    assert not [*scratch.iterdir()]


@pytest.mark.parametrize("scratch", ["no such folder", __file__, 7, ""])
def test_a_scratch_that_is_no_folder_is_refused_at_once(scratch):
    for call in (
        lambda: fewest.census(START, MOVES, scratch=scratch),
        lambda: fewest.solve(0, MOVES, 0, scratch=scratch),
    ):
        with pytest.raises(fewest.InputError, match="scratch must name a folder"):
            call()

import json
from contextlib import closing
from pathlib import Path

import pytest

from fewest import InputError, Interrupted, tiles
from fewest.wholefile import is_draft
from support.tuned import ANTIPODE, GOAL, KORF_1, KORF_2, python, reaches_goal, wait_until


@pytest.fixture
def file(tmp_path):
    return tmp_path / "search.json"


def progress_in(file):
    return json.loads(file.read_text())["progress"] if file.exists() else {}


def test_a_killed_search_goes_on_from_its_checkpoint(file):
    code = "from fewest import tiles; from fewest.parallel import checkpoint; checkpoint.SAVE_SECONDS = 0.05; "
    code += f"list(tiles.solve_many({[KORF_1, ANTIPODE]}, {GOAL!r}, checkpoint={str(file)!r}, workers=1))"
    with python("-c", code):
        wait_until(lambda: progress_in(file).get("1", {}).get("generated", 0) > 5e6)
    saved = progress_in(file)["1"]
    assert saved["pass"][0] < 80 or saved["best"] is None
    seen = []
    first, second = tiles.solve_many([KORF_1, ANTIPODE], GOAL, checkpoint=file, progress=seen.append)
    assert (first.cost, first.seconds) == (57, 0)
    assert (second.cost, second.optimal) == (80, True) and reaches_goal(second)
    assert min(progress.expanded for progress in seen if progress.stage == "searching") >= saved["expanded"]


def test_the_next_search_removes_the_draft_of_one_that_was_killed_while_saving(file):
    code = "import os; from fewest import tiles; os.fsync = os._exit; "
    with python("-c", f"{code}tiles.solve({KORF_1!r}, {GOAL!r}, checkpoint={str(file)!r})"):
        wait_until(lambda: any(is_draft(path.name) for path in file.parent.iterdir()))
    assert not file.exists()
    assert tiles.solve(KORF_1, GOAL, checkpoint=file).cost == 57
    assert list(file.parent.iterdir()) == [file]


def test_a_checkpoint_that_another_process_uses_is_refused_untouched(file):
    code = f"import time; from fewest import tiles; boards = {[KORF_1, KORF_2]}; "
    code += f"results = tiles.solve_many(boards, {GOAL!r}, checkpoint={str(file)!r}); "
    with python("-c", code + "print(next(results).cost, flush=True); time.sleep(90)") as first:
        assert first.stdout.readline() == "57\n"
        before = file.stat()
        with pytest.raises(InputError, match="in use by another search"):
            list(tiles.solve_many([KORF_1, KORF_2], GOAL, checkpoint=file))
        assert (file.stat().st_ino, file.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert [result.cost for result in tiles.solve_many([KORF_1, KORF_2], GOAL, checkpoint=file)] == [57, 55]


def test_a_search_stopped_again_and_again_repeats_little_work(file, cache):
    whole = tiles.solve(KORF_1, GOAL, workers=1, heuristic="patterns")
    step = whole.expanded // 10
    for runs in range(1, 30):
        result = tiles.solve(KORF_1, GOAL, workers=1, checkpoint=file, max_states=runs * step)
        assert result.lower_bound <= 57
        if result.optimal:
            break
    assert (result.cost, result.optimal) == (57, True)
    assert 3 < runs < 15


@pytest.mark.parametrize("version", [1, 2])
def test_a_checkpoint_of_a_released_format_still_resumes(file, version):
    file.write_bytes((Path(__file__).parent / f"checkpoint-{version}.json").read_bytes())
    saved = progress_in(file)["0"]
    assert saved["open"]
    result = tiles.solve(KORF_1, GOAL, checkpoint=file)
    assert (result.cost, result.optimal) == (57, True) and reaches_goal(result)
    assert result.expanded > saved["expanded"]


def test_ctrl_c_saves_the_open_paths(file):
    def interrupt(progress):
        if progress.expanded > 1e6:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted):
        tiles.solve(ANTIPODE, GOAL, checkpoint=file, progress=interrupt)
    assert progress_in(file)["0"]["expanded"] > 1e6
    assert list(file.parent.iterdir()) == [file]


def test_a_batch_that_is_closed_early_keeps_what_it_solved(file):
    boards = [KORF_1, "1 2/0 3", "2 1/3 0", KORF_2]
    with closing(tiles.solve_many(boards, GOAL, checkpoint=file)) as results:
        next(results)
    assert len(progress_in(file)["0"]["best"]) == 57
    fresh = [result.cost for result in tiles.solve_many(boards, GOAL)]
    assert [result.cost for result in tiles.solve_many(boards, GOAL, checkpoint=file)] == fresh


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda text: text.replace('"version": 2', '"version": 99'), "another version"),
        (lambda text: text.replace('"pass": [57', '"pass": [59'), "damaged"),
        (lambda text: text[:-20], "not a checkpoint"),
        (lambda text: "my thesis", "not a checkpoint"),
        (lambda text: "[1, 2]", "not a checkpoint"),
    ],
)
def test_a_file_that_is_not_a_sound_checkpoint_is_refused_untouched(file, change, fault):
    tiles.solve(KORF_1, GOAL, checkpoint=file)
    file.write_text(text := change(file.read_text()))
    with pytest.raises(InputError, match=fault):
        tiles.solve(KORF_1, GOAL, checkpoint=file)
    assert file.read_text() == text


@pytest.mark.parametrize(("board", "goal"), [(KORF_2, GOAL), (KORF_1, KORF_2)])
def test_a_checkpoint_for_other_boards_is_refused_untouched(file, board, goal):
    tiles.solve(KORF_1, GOAL, checkpoint=file)
    text = file.read_text()
    with pytest.raises(InputError, match="other boards"):
        tiles.solve(board, goal, checkpoint=file)
    assert file.read_text() == text


def test_a_checkpoint_that_cannot_be_written_is_refused_before_any_search(tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        tiles.solve(KORF_1, GOAL, checkpoint=tmp_path / "missing" / "search.json")
    with pytest.raises(InputError, match="cannot read"):
        tiles.solve(KORF_1, GOAL, checkpoint=tmp_path)

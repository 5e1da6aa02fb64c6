"""The cache cannot make an answer wrong, and larger tables come only when they pay."""

import errno
import threading
import zlib
from pathlib import Path

import pytest

from fewest import InputError, Interrupted, diskcache, tiles
from fewest.limits.limiter import Limiter
from fewest.tiles.board import Shape
from fewest.tiles.tuned import loading, manage
from fewest.tiles.tuned.plans import Kind
from fewest.tiles.tuned.sizing import TableSizer
from fewest.wholefile import is_draft
from support.tuned import ANTIPODE, GOAL, KORF_1, python, wait_until

HARDEST_8 = "8 6 7/2 5 4/3 0 1"
SOLVE = f"from fewest import tiles; print(tiles.solve({KORF_1}, {GOAL!r}).cost)"


def solve_afresh():
    loading.forget()
    return tiles.solve(HARDEST_8, heuristic="patterns").cost


def drafts(cache):
    return [path for path in cache.glob("*") if is_draft(path.name)]


def contents():
    return {file.path.name: file.path.read_bytes() for file in manage.cached()}


def test_a_second_run_reads_the_tables_that_the_first_built(cache, monkeypatch):
    assert solve_afresh() == 31
    monkeypatch.setattr(diskcache.DiskCache, "locked", None)
    assert solve_afresh() == 31


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:10],
        lambda data: data[:-1],
        lambda data: data + b"\0",
        lambda data: data[:-5] + bytes([data[-5] ^ 4]) + data[-4:],
        lambda data: data[: diskcache.HEADER.size] + bytes(len(data) - diskcache.HEADER.size),
        lambda data: data[:7] + b"\xff" + data[8:],
    ],
    ids=["empty", "no header", "truncated", "longer", "one bit", "zeroed", "another version"],
)
def test_damaged_files_are_rebuilt(cache, damage):
    solve_afresh()
    good = contents()
    for name, data in good.items():
        (cache / name).write_bytes(damage(data))
    assert solve_afresh() == 31
    assert contents() == good


def test_one_table_cannot_pass_for_another(cache):
    manage.build(3, 4)
    good = contents()
    first, second = [name for name in good if "distances" in name and len(good[name]) > 100_000][:2]
    (cache / first).write_bytes(good[second])
    manage.build(3, 4)
    assert contents() == good


def test_a_cache_that_cannot_be_made_means_working_from_memory(cache):
    cache.write_text("a file is in the way")
    assert solve_afresh() == 31
    assert cache.read_text() == "a file is in the way"
    with pytest.raises(InputError, match="full or read-only"):
        manage.build(3, 3)


def test_a_full_disk_means_working_from_memory_and_leaves_nothing(cache, monkeypatch):
    def no_space(path, target):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "replace", no_space)
    assert solve_afresh() == 31
    assert manage.cached() == []


def test_clear_removes_only_its_own_files(cache):
    built = manage.build(3, 3)
    others = [cache / name for name in ("notes.txt", "my.fewest", "3x3-boards.txt", "3x3-edges-5.v1.fewest.bak")]
    for path in others:
        path.write_text("mine")
    assert built and manage.build(3, 3) == []
    assert manage.clear() == built
    assert sorted(cache.iterdir()) == sorted(others)


@pytest.mark.parametrize("sides", [(6, 6), (1, 9), (0, 4)])
def test_tables_are_refused_for_a_size_that_has_none(cache, sides):
    with pytest.raises(InputError):
        manage.build(*sides)


def test_two_processes_may_start_at_once(cache):
    with python("-c", SOLVE) as first, python("-c", SOLVE) as second:
        assert [process.communicate()[0] for process in (first, second)] == ["57\n", "57\n"]
    assert not drafts(cache)


def test_a_build_that_is_killed_while_writing_is_done_again(cache):
    stall = "import pathlib, time; replace = pathlib.Path.replace; "
    stall += (
        "pathlib.Path.replace = lambda old, new: time.sleep(90) if 'distances' in new.name else replace(old, new); "
    )
    with python("-c", stall + SOLVE):
        wait_until(lambda: list(cache.glob("*edges*")) and drafts(cache))
    assert tiles.solve(KORF_1, GOAL).cost == 57
    assert not drafts(cache)


def test_ctrl_c_during_a_build_leaves_no_thread_and_no_partial_file(cache):
    def interrupt(progress):
        if progress.stage == "preparing 4x4 tables" and (progress.fraction or 0) > 0.1:
            raise KeyboardInterrupt

    threads = threading.active_count()
    with pytest.raises(Interrupted):
        tiles.solve(KORF_1, GOAL, progress=interrupt)
    assert threading.active_count() == threads
    assert not drafts(cache)
    assert tiles.solve(KORF_1, GOAL).cost == 57


def test_an_ordinary_board_builds_only_small_tables(cache):
    assert tiles.solve(KORF_1, GOAL).cost == 57
    assert 0 < sum(file.size for file in manage.cached()) < 10e6


@pytest.mark.parametrize(
    ("boards_left", "limits", "size"),
    [
        (100, {}, None),
        (1000, {}, 7),
        (100_000, {}, 8),
        (100_000, {"max_memory": 150_000_000}, 7),
        (100_000, {"max_memory": 10_000_000}, None),
        (1000, {"max_seconds": 0.5}, None),
    ],
)
def test_table_size_follows_the_work_ahead_within_the_limits(cache, boards_left, limits, size):
    sizer, limiter = TableSizer(Kind(Shape(4, 4), 0), 1, True, {}), Limiter(**limits)
    sizer.record(seconds=0.2, boards=50)
    plan = sizer.worthwhile_upgrade(boards_left, limiter.max_seconds, limiter)
    assert (plan and plan.size) == size


def test_a_search_goes_on_when_larger_tables_arrive_midway(cache, monkeypatch):
    def upgrade_once_under_way(sizer, *_):
        return sizer.plans[1] if sizer.plan == sizer.plans[0] and sizer.seconds > 0.05 else None

    monkeypatch.setattr(TableSizer, "worthwhile_upgrade", upgrade_once_under_way)
    result = tiles.solve(ANTIPODE, GOAL, workers=2)
    assert (result.cost, result.optimal) == (80, True)
    assert loading.in_memory(Kind(Shape(4, 4), 0)).plan.size == 7


def test_a_lone_board_gets_larger_tables_within_its_own_time_limit(cache, monkeypatch):
    limits, upgrade = {}, TableSizer.upgrade

    def noted(sizer, plan, limiter):
        limits[plan.size] = limiter.max_seconds
        upgrade(sizer, plan, limiter)

    monkeypatch.setattr(TableSizer, "upgrade", noted)
    monkeypatch.setattr(
        TableSizer, "worthwhile_upgrade", lambda sizer, *_: sizer.plan == sizer.plans[0] and sizer.plans[1]
    )
    tiles.solve(ANTIPODE, GOAL, max_seconds=600, max_states=1000)
    assert limits[7] == 600


def test_the_format_of_the_files_changes_only_with_its_version(cache):
    manage.build(3, 3)
    assert (diskcache.VERSION, zlib.crc32(b"".join(contents().values()))) == (2, 3478429414)

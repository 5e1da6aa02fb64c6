"""Limits, progress, Ctrl-C and threads."""

import gc
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

import pytest

import fewest
from support.graphs import ALGORITHMS, count_up, family, interrupt_after, sliding


def onward(n):
    yield "on", n + 1


def back(n):
    yield "on", n - 1


def no_estimate(state):
    return 0


def endless(algorithm, engine, **limits):
    return fewest.solve(
        0, onward, -1, heuristic=no_estimate, backward=back, algorithm=algorithm, engine=engine, **limits
    )


@pytest.mark.parametrize(
    ("limit", "word"),
    [
        ({"max_states": 0}, "states"),
        ({"max_states": 5000}, "states"),
        ({"max_seconds": 0}, "time"),
        ({"max_seconds": 0.03}, "time"),
        ({"max_memory": 0}, "memory"),
    ],
)
def test_a_limit_stops_an_endless_search_and_proves_nothing(engine, limit, word):
    for algorithm in ALGORITHMS:
        result = endless(algorithm, engine, **limit)
        assert (result.status, bool(result), result.cost, result.moves) == ("stopped", False, None, [])
        assert word in result.reason
        assert result.stored <= limit.get("max_states", 1e99) + 3


def test_a_search_stops_at_its_memory_limit(engine):
    result = fewest.solve(1, lambda n: [("on", n + 1), ("far", n + 1000)], -1, engine=engine, max_memory=20_000_000)
    assert (result.status, "memory limit of 20 MB" in result.reason) == ("stopped", True)


def test_an_exploration_that_is_cut_short_says_so_and_keeps_true_distances(engine):
    space = fewest.explore(0, onward, engine=engine, max_states=5000)
    assert (space.complete, sum(space.layers), space.distance(4000), space.distance(-1)) == (
        False,
        len(space),
        4000,
        None,
    )


def test_anytime_search_keeps_its_best_solution_at_a_limit(engine):
    start, goal = (8, 6, 7, 2, 5, 4, 3, 0, 1), (1, 2, 3, 4, 5, 6, 7, 8, 0)

    def manhattan(board):
        return sum(abs(at // 3 - (t - 1) // 3) + abs(at % 3 - (t - 1) % 3) for at, t in enumerate(board) if t)

    options = {"heuristic": manhattan, "algorithm": "anytime", "engine": engine}
    result = fewest.solve(start, sliding(3, 3), goal, max_states=1000, **options)
    assert (result.status, result.optimal, "limit" in result.reason) == ("solved", False, True)
    assert manhattan(start) <= result.lower_bound < 31 <= result.cost


def test_progress_reports_rising_work_and_a_true_bound(engine):
    reports = []
    result = fewest.solve(0, onward, 50_000, engine=engine, progress=reports.append)
    assert [report.seconds for report in reports] == sorted(report.seconds for report in reports)
    assert all(report.lower_bound <= result.cost for report in reports)
    assert 0 < reports[-1].expanded <= result.expanded


def test_an_exception_from_the_progress_callback_ends_the_search(engine):
    with pytest.raises(ZeroDivisionError):
        endless("auto", engine, progress=lambda progress: 1 / (progress.expanded < 5000))


def test_no_bar_is_written_where_there_is_no_terminal(capsys):
    fewest.solve(1, count_up, 1000, progress=True)
    assert tuple(capsys.readouterr()) == ("", "")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_ctrl_c_carries_the_work_so_far(engine, algorithm):
    with pytest.raises(fewest.Interrupted) as caught:
        endless(algorithm, engine, progress=interrupt_after(5000))
    result = caught.value.result
    assert (result.status, result.reason, result.expanded >= 5000) == ("stopped", "interrupted", True)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal, which Windows lacks")
def test_a_real_signal_ends_a_search_and_leaves_nothing_behind(engine):
    """A timer's signal arrives inside machine code, where one sent by another thread might wait for the GIL."""

    def set_timer(delay, progress):
        if progress.expanded > 10_000 and not timers:
            timers.append(signal.setitimer(signal.ITIMER_REAL, delay))

    board = tuple(range(16))
    threads, previous = threading.active_count(), signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for delay in (0.002, 0.005, 0.01, 0.02, 0.04, 0.08):
            timers = []
            with pytest.raises(fewest.Interrupted) as caught:
                fewest.solve(
                    board, sliding(4, 4), (), algorithm="dijkstra", engine=engine, progress=partial(set_timer, delay)
                )
            deadline = time.monotonic() + 1  # a thread whose start was cut short cannot be joined, and ends by itself
            while threading.active_count() > threads and time.monotonic() < deadline:
                time.sleep(0.01)
            assert (caught.value.result.engine, threading.active_count(), gc.isenabled()) == (engine, threads, True)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_searches_in_several_threads_do_not_disturb_each_other(engine):
    graphs, goal = family("whole"), (1, 2, 3, 4, 5, 6, 7, 0)

    def work(case):
        _, start, _ = case
        small = fewest.solve(start, graphs.moves, graphs.is_goal, heuristic=graphs.heuristic, engine=engine)
        space = fewest.explore(goal, sliding(2, 4), engine=engine, max_states=50 * start + 100)
        return small.moves, small.expanded, space.layers[:4]

    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(work, graphs.cases[:24])] == [*map(work, graphs.cases[:24])]
    assert gc.isenabled()


@pytest.mark.parametrize("wide_state", [0, 20_000])
@pytest.mark.parametrize("limit", [{"max_states": 10**6}, {"max_seconds": 0.2}, {"max_memory": 50_000_000}], ids=str)
def test_limits_hold_inside_a_state_whose_moves_never_end(wide_state, limit):
    def moves(n):
        yield "on", n + 1
        while n == wide_state:
            yield "jump", next(numbers)

    numbers = count(10**6)
    result = fewest.solve(0, moves, -1, engine="python", **limit)
    assert (result.status, result.reason.startswith("reached")) == ("stopped", True)
    assert result.stored < 2 * limit.get("max_states", 1e99)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_wide_start_passes_the_limit_on_states_only_a_little(algorithm):
    def moves(n):
        return (("jump", target) for target in count(1))

    options = {"heuristic": no_estimate, "backward": moves, "algorithm": algorithm}
    result = fewest.solve(0, moves, -1, max_states=1000, **options)
    assert (result.reason, result.stored < 12_000) == ("reached the limit of 1,000 states", True)
    if algorithm in ("bfs", "dfs"):
        assert fewest.trace(0, moves, -1, max_states=1000, **options).result.reason == result.reason


def test_the_time_limit_and_ctrl_c_hold_while_a_path_is_replayed(monkeypatch):
    def moves(n):
        if n == 50 and found:
            replaying()
        yield "on", n + 1

    def is_goal(n):
        found.extend([n] * (n == 100))
        return n == 100

    monkeypatch.setattr("fewest.limits.limiter.perf_counter", lambda: clock[0])
    found, clock, replaying = [], [0], lambda: clock.insert(0, 9)
    with monkeypatch.context() as patch:
        patch.setattr("fewest.search.spot_checks.sampling.SpotChecks._check", lambda *arguments: None)
        result = fewest.solve(0, moves, is_goal, max_seconds=5, engine="python")
        assert (result.status, result.reason) == ("stopped", "reached the time limit of 5 s")
        found, replaying = [], partial(signal.default_int_handler, signal.SIGINT, None)
        with pytest.raises(fewest.Interrupted):
            fewest.solve(0, moves, is_goal, engine="python")

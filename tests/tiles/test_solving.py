import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fewest import InputError, Interrupted, tiles
from support.tile_oracle import distances, rows_of
from support.tuned import ANTIPODE, GOAL, HARD_24, KORF_1, KORF_2, python, reaches_goal

HARDEST_8 = "8 6 7/2 5 4/3 0 1"


def test_korfs_hundred_have_their_published_lengths(shared):
    rows = [line.split("\t") for line in (shared / "data/korf100.tsv").read_text().splitlines()[1:]]
    results = list(tiles.solve_many([row[1] for row in rows], GOAL))
    assert [result.cost for result in results] == [int(row[2]) for row in rows]
    assert all(result.optimal and result.lower_bound == result.cost and reaches_goal(result) for result in results)


def test_24_puzzles_have_their_known_lengths(shared):
    rows = [line.split("\t") for line in (shared / "data/scrambled24.tsv").read_text().splitlines()[1:]]
    rows = [row for row in rows if int(row[2]) <= 56]
    assert [result.cost for result in tiles.solve_many([row[1] for row in rows], GOAL)] == [int(r[2]) for r in rows]


@pytest.mark.parametrize("workers", [1, 2, 5])
def test_one_hard_board_has_the_same_length_on_any_number_of_threads(workers):
    result = tiles.solve(KORF_1, GOAL, workers=workers)
    assert (result.cost, result.optimal, result.algorithm, result.engine) == (57, True, "idastar", "native")
    assert reaches_goal(result) and result.generated > result.expanded > 0 and result.seconds > 0


@pytest.mark.parametrize("workers", [1, 3])
def test_a_batch_matches_exhaustive_search_in_input_order(workers):
    goal = (3, 7, 0, 1, 6, 2, 5, 4)
    exact = distances(4, goal)
    boards = Random(1).sample(list(exact), 1500)
    results = tiles.solve_many([rows_of(board, 4) for board in boards], rows_of(goal, 4), workers=workers)
    assert [(result.states[0], result.cost) for result in results] == [(board, exact[board]) for board in boards]


@settings(max_examples=40)
@given(st.sampled_from([(3, 4), (4, 3), (2, 6), (7, 2), (3, 5), (4, 4), (4, 5), (3, 6)]), st.randoms(), st.integers())
def test_any_rectangle_and_goal_agrees_with_plain_astar(sides, random, seed):
    goal = rows_of(random.sample(range(sides[0] * sides[1]), sides[0] * sides[1]), sides[1])
    board = tiles.scramble(*sides, goal=goal, moves=26, seed=seed)
    result = tiles.solve(board, goal, heuristic="patterns")
    assert result.cost == tiles.solve(board, goal, algorithm="astar", heuristic="manhattan", engine="python").cost
    assert result.optimal and reaches_goal(result)


def test_a_hard_board_is_as_far_from_its_goal_as_the_goal_is_from_it():
    assert tiles.solve(list(range(16)), KORF_1).cost == 57  # the blank's home is in the middle
    assert tiles.solve(list(range(16)), KORF_2).cost == 55


def test_a_batch_may_mix_sizes_puzzles_and_unsolvable_boards():
    large = tiles.scramble(6, 6, moves=8, seed=1)
    boards = [HARDEST_8, "2 1/3 0", tiles.Puzzle.of(KORF_1, GOAL), [[1, 0, 2]], large, "1 2 3/4 5 0", HARDEST_8]
    results = list(tiles.solve_many(boards))
    assert [result.cost for result in results] == [31, None, 57, 1, 8, 0, 31]
    assert results[1].status == "unsolvable" and "parity" in results[1].reason


def test_an_endless_stream_is_read_only_as_far_as_needed():
    taken = count()
    boards = (HARDEST_8 for _ in taken)
    assert [result.cost for result in islice(tiles.solve_many(boards, engine="native"), 3)] == [31] * 3
    assert next(taken) <= 6


def test_boards_before_a_bad_one_still_get_their_results():
    results = tiles.solve_many([HARDEST_8, HARDEST_8, "1 1/2 0"])
    assert [next(results).cost, next(results).cost] == [31, 31]
    with pytest.raises(InputError, match=r"board 3: .*twice"):
        next(results)


def test_easy_and_unsolvable_boards_import_and_build_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))
    boards = [HARDEST_8, list(tiles.scramble(4, 4, moves=20, seed=1)), KORF_1]
    code = f"import sys; from fewest import tiles; print(*(r.status for r in tiles.solve_many({boards})), "
    with python("-c", code + "'numpy' in sys.modules)") as process:
        assert process.communicate()[0] == "solved solved unsolvable False\n"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "algorithm", "engine"),
    [
        ({"algorithm": "astar", "heuristic": "manhattan", "engine": "python"}, "astar", "python"),
        ({"algorithm": "idastar", "heuristic": "patterns"}, "idastar", "native"),
        ({"algorithm": "astar", "heuristic": "patterns"}, "astar", "python"),
        ({"algorithm": "astar", "heuristic": "patterns", "engine": "native"}, "astar", "native"),
        ({"engine": "python"}, "astar", "python"),
        ({"engine": "native"}, "idastar", "native"),
    ],
)
def test_what_is_named_is_what_runs(options, algorithm, engine):
    result = tiles.solve(HARDEST_8, **options)
    assert (result.cost, result.optimal, result.algorithm, result.engine) == (31, True, algorithm, engine)


def test_patterns_guide_astar_better_than_linear_conflict():
    patterns, conflict = (tiles.solve(HARDEST_8, algorithm="astar", heuristic=h) for h in ("patterns", None))
    assert patterns.expanded < conflict.expanded / 3


def test_patterns_on_too_large_a_board_cost_only_its_own_result():
    large, small = tiles.solve_many([tiles.scramble(6, 6, seed=1), HARDEST_8], heuristic="patterns")
    assert (large.status, small.cost) == ("stopped", 31) and "25 cells" in large.reason


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("limit", "reason"), [({"max_seconds": 0.2}, "time limit"), ({"max_states": 9999}, "9,999")])
def test_a_limit_gives_the_best_so_far_and_a_true_bound(limit, reason, workers):
    hard, easy = tiles.solve_many([HARD_24, [1, 0, *range(2, 25)]], GOAL, workers=workers, **limit)
    assert hard and not hard.optimal and reason in hard.reason and reaches_goal(hard)
    assert tiles.manhattan(HARD_24, GOAL) <= hard.lower_bound <= 113 <= hard.cost
    assert hard.expanded <= limit.get("max_states", hard.expanded) * 1.1
    assert (easy.cost, easy.optimal) == (1, True)


@pytest.mark.parametrize("limit", ["max_seconds", "max_states", "max_memory"])
def test_a_limit_of_zero_stops_and_is_never_unsolvable(limit):
    result = tiles.solve(ANTIPODE, GOAL, **{limit: 0})
    assert result.status != "unsolvable" and not result.optimal and "limit" in result.reason


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_carries_the_best_so_far_and_leaves_no_thread(workers):
    def interrupt(progress):
        if progress.expanded > 100_000:
            raise KeyboardInterrupt

    threads = threading.active_count()
    with pytest.raises(Interrupted) as caught:
        tiles.solve(HARD_24, GOAL, workers=workers, progress=interrupt)
    result = caught.value.result
    assert result.lower_bound <= 113 <= result.cost and result.reason == "interrupted" and reaches_goal(result)
    assert threading.active_count() == threads


def test_an_error_in_the_progress_callback_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        tiles.solve(KORF_1, GOAL, heuristic="patterns", progress=lambda progress: 1 / 0)


def test_calls_from_several_threads_at_once_are_safe():
    boards = [(KORF_1, GOAL), (KORF_2, GOAL), (list(range(16)), KORF_1), (HARDEST_8, "blank-last")] * 2
    with ThreadPoolExecutor(8) as pool:
        costs = pool.map(lambda board: tiles.solve(*board, heuristic="patterns").cost, boards)
    assert list(costs) == [57, 55, 57, 31] * 2


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"workers": 0}, "workers"),
        ({"workers": 1.5}, "workers"),
        ({"workers": 10**6}, "workers"),
        ({"heuristic": "euclid"}, "patterns"),
        ({"heuristic": len}, "heuristic"),
        ({"algorithm": "quick"}, "algorithm"),
        ({"engine": "gpu"}, "engine"),
        ({"ties": "none"}, "ties"),
        ({"max_seconds": -1}, "max_seconds"),
        ({"executor": "tcp://127.0.0.1:0"}, "executor"),
        ({"checkpoint": True}, "checkpoint"),
        ({"checkpoint": "unused.json", "algorithm": "bfs"}, "default algorithm"),
    ],
)
def test_a_bad_option_is_named_before_any_board_is_read(options, fault):
    with pytest.raises(InputError, match=fault):
        tiles.solve_many([], **options)


def test_solve_many_does_not_take_the_letters_of_one_board_for_boards():
    with pytest.raises(InputError, match="list of boards"):
        tiles.solve_many(HARDEST_8)


def test_a_puzzle_made_by_hand_is_checked_before_it_reaches_the_kernels():
    with pytest.raises(InputError, match="the same tiles"):
        tiles.solve(tiles.Puzzle(2, 2, (1, 1, 2, 0), (1, 2, 3, 0)), engine="native")

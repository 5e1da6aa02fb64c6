import csv
from itertools import count, islice, pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fewest import Interrupted, tiles
from fewest.limits.limiter import Limiter
from fewest.tiles import Puzzle
from fewest.tiles.approximate import widening
from fewest.tiles.approximate.attempt import attempt as attempt_in_slices
from fewest.tiles.approximate.deepening import deepen, deepening_for
from fewest.tiles.approximate.field import solution_of
from fewest.tiles.approximate.peeling import peeled
from fewest.tiles.approximate.widening import improving_solutions
from fewest.tiles.compiling import interpreted
from fewest.tiles.general.plain import solve_easy
from fewest.tiles.large import solve_large
from support.tile_oracle import distances, played


def random_puzzle(rows, cols, seed, moves=None):
    goal = tiles.scramble(rows, cols, seed=seed)
    return Puzzle.of(tiles.scramble(rows, cols, goal=goal, seed=seed + 1, moves=moves), goal)


def solves(puzzle, blank_cells):
    return played(puzzle.cols, puzzle.start, puzzle.replay(blank_cells)[0]) == puzzle.goal


def attempt(puzzle, width):
    work = attempt_in_slices(puzzle, lambda moves: width, widening.POWER, 10**6)
    try:
        while True:
            next(work)
    except StopIteration as ended:
        return ended.value


@settings(max_examples=300)
@given(st.integers(1, 12), st.integers(1, 12), st.integers(0, 10**6))
def test_the_first_item_solves_any_rectangle_for_any_goal(rows, cols, seed):
    puzzle = random_puzzle(rows, cols, seed)
    assert solves(puzzle, next(improving_solutions(puzzle, Limiter())))


@settings(max_examples=200)
@given(st.integers(2, 12), st.integers(2, 12), st.integers(0, 10**6), st.sampled_from([1, 2, 6, 40]))
def test_a_beam_of_any_width_solves_any_rectangle_for_any_goal(rows, cols, seed, width):
    puzzle = random_puzzle(rows, cols, seed)
    assert solves(puzzle, attempt(puzzle, width))


@pytest.mark.parametrize("shape", [(2, 100), (100, 3), (40, 40)])
def test_long_and_large_boards_get_shorter_solutions(shape):
    puzzle = random_puzzle(*shape, seed=1)
    first, second = next(improving_solutions(puzzle, Limiter())), attempt(puzzle, 18)
    assert len(second) < len(first)
    assert solves(puzzle, second)


@pytest.mark.parametrize("shape", [(16, 16), (17, 45), (45, 16), (40, 40)])
@pytest.mark.parametrize("width", [1, 16])
def test_sweeps_solve_large_boards_for_any_goal(shape, width):
    puzzle = random_puzzle(*shape, seed=width)
    found = attempt(puzzle, width)
    assert solves(puzzle, found)
    assert width == 1 or len(found) < 0.8 * len(peeled(puzzle))


def test_the_beam_narrows_among_the_last_edges_of_a_large_board_if_time_runs_short():
    puzzle, states = random_puzzle(30, 30, seed=1), {}
    for last_width in (16, 2):
        work = attempt_in_slices(puzzle, lambda moves, last=last_width: 16 if moves > 12_000 else last, 1.75, 10**6)
        states[last_width] = sum(work)
    assert states[2] < 0.9 * states[16]


def test_with_little_time_left_only_the_end_of_a_solution_is_tried_again(monkeypatch):
    monkeypatch.setattr(widening, "perf_counter", count(step=0.0001).__next__)  # the pace must not hang on the machine
    puzzle = random_puzzle(8, 8, seed=1)
    solutions = improving_solutions(puzzle, Limiter(), seconds_left=lambda: 0.002)
    found = list(filter(None, islice(solutions, 60)))
    assert len(found) > 2
    assert all(len(later) < len(earlier) and solves(puzzle, later) for earlier, later in pairwise(found))


@pytest.mark.parametrize("shape", [(2, 2), (2, 7), (5, 5), (9, 4)])
def test_peeling_gives_the_same_moves_without_the_compiler(shape):
    puzzle = random_puzzle(*shape, seed=3)
    assert interpreted(peeled)(puzzle) == peeled(puzzle)


def test_each_solution_is_shorter_than_the_last():
    puzzle = random_puzzle(7, 7, seed=1)
    found = list(islice(filter(None, improving_solutions(puzzle, Limiter())), 4))
    assert all(len(later) < len(earlier) and solves(puzzle, later) for earlier, later in pairwise(found))


def test_a_modest_beam_comes_close_to_the_published_optima(shared):
    rows = list(csv.DictReader((shared / "data/korf_felner50.tsv").read_text().splitlines(), delimiter="\t"))
    found = sum(len(attempt(Puzzle.of(row["tiles"], "blank-first"), 500)) for row in rows)
    assert 1 <= found / sum(int(row["length"]) for row in rows) < 1.2


def test_the_beam_stops_widening_at_the_memory_limit():
    limiter, width = Limiter(max_memory=2_000_000), 6
    for _ in range(20):
        width = widening._fitting(3 * width, limiter, width)
    assert 6 < width < 2_000_000 / widening.BYTES_PER_STATE


@pytest.mark.parametrize(("cols", "goal"), [(4, (7, 2, 5, 4, 3, 0, 1, 6)), (3, (1, 2, 3, 8, 0, 4, 7, 6, 5))])
def test_the_proof_matches_exhaustive_search(cols, goal):
    exact = distances(cols, goal)
    for start in Random(1).sample(list(exact), 150):
        puzzle = Puzzle(len(goal) // cols, cols, start, goal)
        field, proof = deepening_for(puzzle, 99)
        while not deepen(field, proof, 500, 99):
            assert proof.status["bound"][0] <= exact[start]
        found = solution_of(field)
        assert len(found) == exact[start]
        assert solves(puzzle, found)


@pytest.mark.parametrize("seed", range(10))
def test_both_engines_prove_the_same_length_on_an_easy_large_board(seed):
    puzzle = random_puzzle(6 + seed % 3, 9, seed, moves=36)
    result = solve_large(puzzle, engine="native", max_seconds=60)
    assert (result.cost, result.optimal) == (solve_easy(puzzle, budget=10**6).cost, True)
    assert played(9, puzzle.start, result.moves) == puzzle.goal


def test_an_easy_board_of_the_largest_size_is_proved():
    result = solve_large(random_puzzle(100, 100, seed=1, moves=30), max_seconds=60)
    assert result.optimal
    assert result.cost == result.lower_bound <= 30


def test_a_random_board_of_the_largest_size_gets_a_solution_and_a_bound():
    puzzle = random_puzzle(100, 100, seed=1)
    result = solve_large(puzzle, max_states=1000)
    assert (result.status, result.optimal, result.reason) == ("solved", False, "reached the limit of 1,000 states")
    assert tiles.manhattan(puzzle.start, puzzle.goal) <= result.lower_bound < result.cost == len(result.states) - 1
    assert played(100, puzzle.start, result.moves) == result.states[-1] == puzzle.goal


def test_ctrl_c_carries_the_best_so_far():
    def interrupt(progress):
        raise KeyboardInterrupt

    puzzle = random_puzzle(9, 9, seed=1)
    with pytest.raises(Interrupted) as caught:
        solve_large(puzzle, progress=interrupt)
    result = caught.value.result
    assert (result.optimal, result.reason, played(9, puzzle.start, result.moves)) == (False, "interrupted", puzzle.goal)


def test_no_time_at_all_stops_with_a_bound():
    result = solve_large(random_puzzle(6, 6, seed=1), max_seconds=0)
    assert result.status == "stopped"
    assert result.lower_bound > 0


@pytest.mark.parametrize(("board", "cost"), [("1x4: 0 1 2 3", 3), ("1/0/2", 1), ([0], 0)])
def test_a_single_row_or_column_is_solved_directly(board, cost):
    result = solve_large(Puzzle.of(board))
    assert (result.cost, result.optimal) == (cost, True)

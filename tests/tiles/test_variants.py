from itertools import pairwise, permutations
from random import Random

import pytest

from fewest import InputError, tiles
from fewest.tiles import Puzzle
from fewest.tiles import puzzle as puzzle_module
from fewest.tiles.general import patterns, variants
from support.tile_oracle import after_push, rows_of, variant_distances

HARD = "8 6 7/2 5 4/3 0 1"


@pytest.mark.parametrize(
    ("board", "goal", "metric", "cost"),
    [
        ("7 0 4/5 6 2/3 8 1", "blank-last", "multi", 18),
        (HARD, "1 2 3/? ? ?/? ? ?", "single", 21),
        ("3 2 3/1 2 2/1 0 1", "1 1 1/2 2 2/3 3 0", "single", 23),
        ("0 6 7/2 5 4/3 0 1", "1 2 3/4 5 6/7 0 0", "single", 22),
    ],
)
def test_known_answers(board, goal, metric, cost):
    result = tiles.solve(board, goal, metric=metric)
    assert (result.cost, result.optimal, len(result.moves)) == (cost, True, cost)
    assert tiles.apply(board, result.moves) == result.states[-1]


def small_case(seed):
    """Any mixture of repeats, blanks and wildcards, with the distance of every board that can be solved."""
    random = Random(seed)
    rows, cols = random.choice([(2, 2), (2, 3), (3, 2), (2, 3), (1, 5), (4, 1)])
    cells, blanks = rows * cols, random.choice([1, 1, 1, 2, 3])
    pieces = [0] * blanks + [random.randint(1, 3) if seed % 3 == 0 else tile for tile in range(1, cells - blanks + 1)]
    wild = random.sample(range(cells), random.choice([0, 1, 2, 2, 3, 4]))
    goal = ["?" if cell in wild else tile for cell, tile in enumerate(random.sample(pieces, cells))]
    boards = sorted(set(permutations(pieces)))
    goals = [board for board in boards if all(want in ("?", tile) for want, tile in zip(goal, board, strict=True))]
    metric = random.choice(["single", "multi"])
    return rows_of(goal, cols), metric, boards, variant_distances(cols, goals, metric == "multi")


def check_solution(result, start, goal, metric):
    cols, states = len(goal[0]), list(result.states)
    assert states[0] == start
    assert all(want in ("?", tile) for want, tile in zip(sum(goal, []), states[-1], strict=True))  # noqa: RUF017
    for move, (before, after) in zip(result.moves, pairwise(states), strict=True):
        (cell,) = (cell for cell, tile in enumerate(before) if tile and not after[cell])
        length = getattr(move, "length", 1)
        assert (move.tile, after_push(cols, before, cell, move.direction)) == (before[cell], (after, length))
        assert metric == "multi" or length == 1


@pytest.mark.parametrize("seed", range(90))
def test_every_variant_agrees_with_exhaustive_search(seed):
    goal, metric, boards, exact = small_case(seed)
    cols, random = len(goal[0]), Random(seed)
    first = Puzzle.of(rows_of(boards[0], cols), goal, metric)
    assert {board for board in boards if first._replace(start=board).is_solvable()} == exact.keys()
    for name in tiles.heuristics.HEURISTICS:
        estimate = first.heuristic(name)
        assert all(estimate(board) <= moves for board, moves in exact.items())
    algorithms = ["auto", "astar", "idastar", "bfs", "bidirectional"]
    for algorithm, start in zip(algorithms, [list(exact)[-1], *random.choices(boards, k=4)], strict=True):
        result = tiles.solve(rows_of(start, cols), goal, metric=metric, algorithm=algorithm, engine="python")
        assert (result.cost, result.status) == (exact.get(start), "solved" if start in exact else "unsolvable")
        if result:
            assert result.optimal
            check_solution(result, start, goal, metric)
            assert tiles.apply(result.states[0], result.moves) == result.states[-1]


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("completions", [0, 1000])
def test_the_searches_for_large_spaces_agree_with_exhaustive_search(seed, completions, monkeypatch):
    for name, value in {"TWO_ENDED_STATES": 0, "QUICK_TILES": 0, "MAX_COMPLETIONS": completions}.items():
        monkeypatch.setattr(variants, name, value)
    monkeypatch.setattr(variants, "ASTAR_STATES", 5 if seed % 2 else 10**6)
    monkeypatch.setattr(variants, "FIRST_NODES", 2)
    monkeypatch.setattr(patterns, "SMALL", 30)
    monkeypatch.setattr(patterns, "LARGE", 120)
    goal, metric, _, exact = small_case(seed)
    start = list(exact)[-1]
    result = tiles.solve(rows_of(start, len(goal[0])), goal, metric=metric)
    assert (result.cost, result.optimal) == (exact[start], True)
    check_solution(result, start, goal, metric)
    if min(result.puzzle.shape) > 1:
        estimate = patterns.heuristic_for(result.puzzle, 120, dict)
        assert all(estimate(board) <= moves for board, moves in exact.items())


@pytest.mark.parametrize(
    ("size", "goal", "metric"),
    [(6, "blank-last", "multi"), (6, [*range(1, 19), *"?" * 18], "single"), (6, [*range(1, 35), 0, 0], "multi")],
)
def test_a_limit_leaves_a_solution_and_a_true_bound(size, goal, metric):
    board, goal = tiles.scramble(size, size, goal=goal, seed=2), tiles.reading.parse_goal(goal, tiles.board.Shape(6, 6))
    result = tiles.solve(board, goal, metric=metric, max_states=12_000)
    assert (result.status, result.optimal, result.reason) == ("solved", False, "reached the limit of 12,000 states")
    assert 0 < result.lower_bound < result.cost
    check_solution(result, board, rows_of(["?" if tile == tiles.ANY else tile for tile in goal], size), metric)


@pytest.mark.parametrize("metric", ["single", "multi"])
@pytest.mark.parametrize(
    "goal", ["1 2 3 4/5 6 7 8/? ? ? ?/? ? ? ?", "1 1 1 1/2 2 2 2/3 3 3 3/4 4 4 0", "1 2 3/4 ? ?/? ? ?"]
)
def test_a_limit_that_falls_in_the_first_search_leaves_a_solution_too(goal, metric):
    board = tiles.scramble(*tiles.reading.goal_shape(goal), goal=goal, seed=1)
    result = tiles.solve(board, goal, metric=metric, max_states=20)
    assert (result.status, result.optimal, result.reason) == ("solved", False, "reached the limit of 20 states")
    rows = [[tile if tile == "?" else int(tile) for tile in row.split()] for row in goal.split("/")]
    check_solution(result, board, rows, metric)


@pytest.mark.parametrize(
    ("board", "goal", "message"),
    [
        ("1 1 2/2 3 3/4 4 0", "blank-last", "tile 1 appears twice"),
        ("1 1 2/2 3 0", "1 2 2/2 3 0", "the board has 2 of tile 2, and the goal 3"),
        (HARD, "1 1 ?/? ? ?/? ? ?", "in the goal, tile 1 appears twice"),
        (HARD, "1 2 9/? ? ?/? ? ?", "in the goal, tile 9 does not belong"),
        ("1 1/2 2", "1 ?/? ?", r"the blank \(0\) is missing"),
    ],
)
def test_the_goal_must_have_the_tiles_of_the_board(board, goal, message):
    with pytest.raises(InputError, match=message):
        tiles.solve(board, goal)


def test_a_word_puzzle_is_solved_by_letter():
    result = tiles.solve("T O/O _", "O T/O _")
    assert (result.cost, str(result.states[-1]), result.moves[0].tile) == (4, "O T/O _", "O")


def test_a_variant_takes_no_checkpoint_and_no_other_metric(tmp_path):
    with pytest.raises(InputError, match="needs the default"):
        tiles.solve(HARD, metric="multi", checkpoint=tmp_path / "progress")
    with pytest.raises(InputError, match="single or multi"):
        tiles.solve(HARD, metric="many")


def test_a_batch_may_mix_classic_puzzles_and_variants():
    puzzles = [Puzzle.of(HARD), Puzzle.of("1 2 3/0 4 5", metric="multi"), Puzzle.of("2 0/1 3", "1 ?/? ?")]
    assert [result.cost for result in tiles.solve_many(puzzles, heuristic="patterns")] == [31, 1, 2]


def test_the_boards_of_a_huge_solution_are_made_on_demand(monkeypatch):
    puzzle = Puzzle.of("0 6 7/2 5 4/3 0 1", "1 2 3/4 5 6/7 0 0", "multi")
    listed = tiles.solve(puzzle).states
    monkeypatch.setattr(puzzle_module, "MAX_LISTED_TILES", 0)
    monkeypatch.setattr(puzzle_module, "SNAPSHOT_INTERVAL", 4)
    lazy = tiles.solve(puzzle).states
    assert not isinstance(lazy, list)
    assert list(lazy) == [lazy[at] for at in range(len(lazy))] == listed

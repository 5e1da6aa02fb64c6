from collections import Counter
from itertools import permutations
from random import Random

import pytest

from fewest import InputError, tiles
from fewest.tiles import Puzzle
from fewest.tiles import puzzle as puzzle_module
from fewest.tiles.general import incremental
from fewest.tiles.general.plain import solve_easy, solve_named
from support.tile_oracle import distances, played, rows_of

# The blank's home is in a corner, on an edge and in the centre.
GOALS = [
    (2, (1, 2, 3, 0)),
    (2, (3, 0, 1, 2)),
    (3, (0, 1, 2, 3, 4, 5)),
    (3, (5, 0, 2, 1, 4, 3)),
    (2, (1, 2, 0, 4, 5, 3)),
    (4, (1, 2, 3, 4, 5, 6, 7, 0)),
    (4, (7, 2, 5, 4, 3, 0, 1, 6)),
    (3, (1, 2, 3, 4, 5, 6, 7, 8, 0)),
    (3, (4, 0, 2, 1, 5, 3, 7, 8, 6)),
    (3, (1, 2, 3, 8, 0, 4, 7, 6, 5)),
]
LINES = [(4, (2, 0, 3, 1)), (1, (1, 2, 3, 0)), (1, (0,))]


def puzzle_of(cols, start, goal):
    return Puzzle(len(goal) // cols, cols, start, goal)


@pytest.mark.parametrize(("cols", "goal"), GOALS + LINES)
def test_parity_agrees_with_exhaustive_search(cols, goal):
    shape, reachable = puzzle_of(cols, goal, goal).shape, distances(cols, goal)
    assert {board for board in permutations(goal) if tiles.rules.can_reach(shape, board, goal)} == reachable.keys()


@pytest.mark.parametrize(("cols", "goal"), GOALS + LINES)
def test_no_heuristic_ever_overestimates_and_each_is_at_least_the_one_before(cols, goal):
    puzzle = puzzle_of(cols, goal, goal)
    hamming, manhattan, conflict = (puzzle.problem(name).heuristic for name in tiles.heuristics.HEURISTICS)
    assert all(hamming(b) <= manhattan(b) <= conflict(b) <= moves for b, moves in distances(cols, goal).items())


@pytest.mark.parametrize(("cols", "goal"), GOALS)
def test_answers_match_exhaustive_search(cols, goal):
    exact = distances(cols, goal)
    boards = list(exact)
    for start in [goal, boards[-1], *Random(1).sample(boards, min(60, len(boards)))]:
        result = solve_easy(puzzle_of(cols, start, goal))
        assert (result.cost, result.optimal, played(cols, start, result.moves)) == (exact[start], True, goal)


@pytest.mark.parametrize(
    ("algorithm", "heuristic"),
    [("bfs", None), ("iddfs", None), ("bidirectional", None), ("astar", None)]
    + [(algorithm, name) for algorithm in ("astar", "idastar") for name in tiles.heuristics.HEURISTICS],
)
def test_each_named_search_is_optimal(algorithm, heuristic):
    for cols, goal in GOALS:
        exact = distances(cols, goal)
        start = list(exact)[:2000][-1]
        result = solve_named(puzzle_of(cols, start, goal), heuristic, algorithm=algorithm, engine="python")
        assert (result.cost, result.optimal, result.algorithm) == (exact[start], True, algorithm)
        assert played(cols, start, result.moves) == result.states[-1] == result.puzzle.goal == goal


def test_the_named_heuristic_is_the_one_that_runs():
    puzzle = Puzzle.of("8 7 0/6 5 4/3 2 1")
    work = [solve_named(puzzle, name, engine="python").expanded for name in tiles.heuristics.HEURISTICS]
    assert work[0] > work[1] > work[2]


def test_dfs_tries_up_down_left_right():
    result = solve_named(Puzzle.of("1,2,3,4,5,6,7,8,0", "1,0,2,4,5,3,7,8,6"), None, algorithm="dfs")
    assert result.moves == [(6, "down"), (3, "down"), (2, "right")]


@pytest.mark.parametrize("heuristic", ["hamming", "manhattan"])
@pytest.mark.parametrize("ties", ["deepest", "oldest"])
def test_astar_gives_the_textbook_answer(heuristic, ties):
    result = solve_named(Puzzle.of("123456780", "123745806"), heuristic, algorithm="astar", ties=ties)
    assert ", ".join(map(str, result.moves)) == "6 down, 5 right, 4 right, 7 up, 8 left"


def test_an_unknown_heuristic_is_refused():
    with pytest.raises(InputError, match="hamming, manhattan, linear-conflict"):
        solve_named(Puzzle.of("1230"), "euclid")


def test_the_brief_attempt_gives_up_on_its_own_budget_but_reports_the_callers_limit():
    hard = Puzzle.of(tiles.scramble(4, 4, seed=1))
    assert solve_easy(hard, budget=500) is None
    assert solve_easy(hard, budget=500, max_states=1000) is None
    assert "100 states" in solve_easy(hard, budget=500, max_states=100).reason
    assert solve_easy(hard, max_seconds=0).status == "stopped"
    assert solve_easy(Puzzle.of("867254301"), budget=1).cost == 31


@pytest.mark.parametrize("shape", [(3, 3), (2, 7), (6, 4)])
def test_the_running_estimate_stays_equal_to_linear_conflict(shape):
    goal = tiles.scramble(*shape, seed=1)
    puzzle = Puzzle.of(goal, goal)
    problem, conflict, random = incremental.problem(puzzle), puzzle.problem("linear-conflict").heuristic, Random(2)
    state = problem.start
    for _ in range(3000):
        _, state = random.choice(list(problem.moves(state)))
        assert problem.heuristic(state) == conflict(tuple(state[1]))


def test_legal_moves_come_in_the_order_up_down_left_right():
    assert tiles.legal_moves([1, 2, 3, 4, 5, 0, 7, 8, 6]) == [
        ((6, "up"), (1, 2, 3, 4, 5, 6, 7, 8, 0)),
        ((3, "down"), (1, 2, 0, 4, 5, 3, 7, 8, 6)),
        ((5, "right"), (1, 2, 3, 4, 0, 5, 7, 8, 6)),
    ]


def test_boards_that_come_back_keep_their_shape():
    board = tiles.scramble(2, 8, moves=6, seed=1)
    assert Puzzle.of(tiles.legal_moves(board)[0][1]).shape == (2, 8)
    assert Puzzle.of(solve_easy(Puzzle.of(board)).states[1]).shape == (2, 8)


def test_heuristics_do_not_count_the_blank():
    assert tiles.hamming("1 0 2/3 4 5/6 7 8", "blank-first") == tiles.manhattan("1 0 2/3 4 5/6 7 8", "blank-first") == 1


def test_linear_conflict_counts_tiles_and_not_pairs():
    assert tiles.manhattan("8 7 0/6 5 4/3 2 1") < tiles.linear_conflict("8 7 0/6 5 4/3 2 1") <= 26


@pytest.mark.parametrize("board", ["1 2 3 7/12 8 15 4/13 10 11 5/9 6 14 0", "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0"])
def test_known_impossible_boards_are_unsolvable(board):
    assert not tiles.is_solvable(board)


def test_a_board_for_another_convention_is_told_which_goal_it_can_reach():
    korf = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"
    assert "--goal blank-first" in Puzzle.of(korf).unsolvable_reason()
    assert Puzzle.of(korf, "blank-first").unsolvable_reason() is None


def test_the_snail_winds_inwards():
    assert str(tiles.scramble(3, 4, goal="snail", moves=0)) == "1 2 3 4/10 11 0 5/9 8 7 6"


@pytest.mark.parametrize(("cols", "goal"), [GOALS[1], GOALS[3], LINES[0]])
def test_scrambles_are_uniform_over_the_solvable_boards_but_the_goal(cols, goal):
    random, solvable = Random(1), distances(cols, goal)
    rows = rows_of(goal, cols)
    counts = Counter(tiles.scramble(len(rows), cols, goal=rows, seed=random) for _ in range(60 * len(solvable)))
    assert counts.keys() == solvable.keys() - {goal}
    assert 30 < min(counts.values()) <= max(counts.values()) < 100


@pytest.mark.parametrize("goal", ["1 2/3 0", "1x2: 1 0", "1 ?/? ?", "1 1/2 0", "1 2/0 0", "A B/C _"])
def test_a_scramble_is_never_the_goal_unless_no_moves_were_asked_for(goal):
    shape = tiles.reading.goal_shape(goal)
    assert tiles.solve(tiles.scramble(*shape, goal=goal, moves=0), goal).cost == 0
    for moves in (None, *range(1, 26)):
        assert tiles.solve(tiles.scramble(*shape, goal=goal, moves=moves, seed=moves), goal).cost > 0


def test_a_scramble_by_moves_is_repeatable_and_no_further_away():
    board = tiles.scramble(3, 3, moves=9, seed=4)
    assert board == tiles.scramble(3, 3, moves=9, seed=4)
    assert distances(*GOALS[7])[board] in (1, 3, 5, 7, 9)


@pytest.mark.parametrize(
    "bad", [{"rows": 101}, {"rows": 0}, {"goal": "???/???/???"}, {"cols": 2.5}, {"moves": -1}, {"moves": 10**12}]
)
def test_a_bad_scramble_is_refused(bad):
    with pytest.raises(InputError):
        tiles.scramble(**{"rows": 3, "cols": 3, **bad})


@pytest.mark.parametrize("cells", [[6], [8, 7], [9], [-1], []])
def test_replay_rejects_an_illegal_or_unfinished_solution(cells):
    with pytest.raises(RuntimeError):
        Puzzle.of("1 2 3/4 5 0/7 8 6").replay(cells)


def test_the_boards_of_a_huge_solution_read_like_a_list(monkeypatch):
    puzzle = Puzzle.of("867254301")
    listed = solve_easy(puzzle).states
    monkeypatch.setattr(puzzle_module, "MAX_LISTED_TILES", 0)
    monkeypatch.setattr(puzzle_module, "SNAPSHOT_INTERVAL", 7)
    lazy = solve_easy(puzzle).states
    assert not isinstance(lazy, list)
    assert list(lazy) == [lazy[at] for at in range(len(lazy))] == listed
    assert (lazy[-1], lazy[3:30:4], lazy[::-5]) == (listed[-1], listed[3:30:4], listed[::-5])


@pytest.mark.parametrize(
    ("algorithm", "heuristic"),
    [("bfs", None), ("astar", "hamming"), ("astar", "linear-conflict"), ("idastar", "manhattan")],
)
def test_both_engines_find_the_same_moves_with_the_same_work(algorithm, heuristic):
    puzzle = Puzzle.of(tiles.scramble(3, 4, goal="snail", moves=14, seed=1), "snail")
    python, native = (solve_named(puzzle, heuristic, algorithm=algorithm, engine=name) for name in ("python", "native"))
    assert (native.engine, native.moves, native.expanded) == ("native", python.moves, python.expanded)

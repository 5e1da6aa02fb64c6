from itertools import product

import pytest

import fewest
from fewest import river
from fewest.river.long_paths import loads_along
from support.river import assert_legal, sheep_crossings, sheep_data


@pytest.mark.parametrize("boat", [2, 3, 4])
def test_every_count_up_to_25_matches_a_naive_search(boat):
    for sheep, wolves in product(range(26), repeat=2):
        result = river.solve(sheep, wolves, boat=boat)
        assert result.cost == sheep_crossings(sheep, wolves, boat), (sheep, wolves)
        assert result.optimal or result.status == "unsolvable"


@pytest.mark.parametrize(
    ("sheep", "wolves", "boat", "crossings"),
    [
        *[(1, 1, 2, 1), (2, 2, 2, 5), (3, 3, 2, 11), (5, 3, 2, 13), (6, 3, 2, 15), (7, 3, 2, 17)],
        *[(4, 4, 3, 9), (5, 5, 3, 11), (10, 10, 4, 17)],
        *[(0, 3, 2, 3), (3, 0, 2, 3), (0, 0, 2, 0), (1, 0, 1, 1), (3, 3, 10**6, 1)],
    ],
)
def test_known_counts_take_the_known_number_of_legal_crossings(sheep, wolves, boat, crossings):
    result = river.solve(sheep, wolves, boat=boat)
    assert (result.cost, len(result.moves), result.optimal) == (crossings, crossings, True)
    assert result.states[0] == (sheep, wolves, 0)
    assert_legal(sheep_data(sheep, wolves, boat), result)


def test_a_safe_boat_of_the_smallest_workable_size_gives_oeis_a356480():
    answers = []
    for pairs in range(1, 10):
        result = next(filter(None, (river.solve(pairs, pairs, boat=boat, safe_boat=True) for boat in (1, 2, 3, 4))))
        assert_legal(sheep_data(pairs, pairs, result.puzzle.boat.seats, safe=True), result)
        answers.append(result.cost)
    assert answers == [1, 5, 11, 9, 11, 9, 11, 13, 15]


@pytest.mark.parametrize("algorithm", ["bfs", "iddfs", "dijkstra", "astar", "idastar", "bidirectional", "anytime"])
@pytest.mark.parametrize(
    ("start", "crossings"), [(None, 11), ((0, 1, "left"), 1), ((2, 1, 0), 3), ((0, 0, "LEFT"), 0), ((0, 1, 1), 2)]
)
def test_each_optimal_algorithm_solves_from_any_start_even_an_unsafe_one(algorithm, start, crossings):
    result = river.solve(3, 3, start=start, algorithm=algorithm)
    assert (result.cost, result.optimal, result.algorithm) == (crossings, True, algorithm)
    assert_legal(sheep_data(3, 3), result)


def test_iterative_deepening_copes_with_a_large_flock():
    assert river.solve(25, 12, algorithm="iddfs").cost == 71


@pytest.mark.parametrize("algorithm", ["auto", "bfs", "dfs", "iddfs", "idastar", "bidirectional"])
@pytest.mark.parametrize(("sheep", "wolves", "boat"), [(5, 5, 2), (2, 3, 2), (6, 6, 3), (2, 1, 1)])
def test_an_unsolvable_puzzle_has_no_moves(algorithm, sheep, wolves, boat):
    result = river.solve(sheep, wolves, boat=boat, algorithm=algorithm)
    assert (result.status, result.moves, result.cost, result.lower_bound) == ("unsolvable", [], None, None)
    assert result.puzzle.everyone == (sheep, wolves)


def test_a_goal_that_breaks_a_rule_is_named_without_searching():
    result = river.solve(1_000_000, 2_000_000, names=["monks", "ogres"], max_seconds=0)
    assert result.status == "unsolvable"
    assert "ogres would outnumber monks" in result.reason


def test_a_limit_stops_the_search_and_proves_nothing():
    result = river.solve(500, 500, max_states=10)
    assert (result.status, result.puzzle.everyone) == ("stopped", (500, 500))


def test_an_interrupted_search_carries_its_puzzle():
    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(fewest.Interrupted) as caught:
        river.solve(50, 20, progress=interrupt)
    assert caught.value.result.puzzle.everyone == (50, 20)


@pytest.mark.parametrize("boat", [2, 3, 4, 7])
@pytest.mark.parametrize("safe_boat", [False, True])
@pytest.mark.parametrize("wolves", [0, 150, 298, 299, 300])
def test_expansions_grow_with_the_head_count_and_not_its_square(boat, safe_boat, wolves):
    assert river.solve(300, wolves, boat=boat, safe_boat=safe_boat).expanded <= 2 * (300 + wolves)


def test_a_long_path_gets_the_moves_that_a_replay_gives(monkeypatch):
    monkeypatch.setattr("fewest.river.long_paths.CHUNK", 1000)
    result = river.solve(8000, 4000, boat=3)
    replayed = fewest.solve(**result.puzzle.problem()._asdict())
    assert (result.cost, result.optimal) == (11_999, True)
    assert (result.moves, result.states) == (replayed.moves, replayed.states)


def test_a_crowd_is_compiled_at_once_unless_its_search_dies_out():
    long, stuck = river.solve(80_000, 30_000), river.solve(800_000, 300_000, boat=1)
    assert (long.cost, long.optimal, long.engine) == (219_997, True, "native")
    assert (stuck.status, stuck.engine) == ("unsolvable", "python")


@pytest.mark.parametrize(
    "states",
    [
        [(2, 2, 0), (0, 0, 1)],  # too many in the boat
        [(2, 2, 0), (1, 1, 1)],  # not the goal
        [(1, 1, 0), (0, 0, 1)],  # not the start
        [(2, 2, 0), (1, 2, 1), (2, 2, 0), (1, 1, 1), (2, 1, 0), (0, 1, 1), (1, 1, 0), (0, 0, 1)],  # a sheep is eaten
        [(2, 2, 0), (1, 1, 1), (0, 0, 2), (1, 1, 1), (2, 1, 0), (0, 1, 1), (1, 1, 0), (0, 0, 1)],  # twice from one side
    ],
)
def test_the_bulk_check_refuses_an_illegal_path(states):
    with pytest.raises(AssertionError, match="breaks the puzzle's rules"):
        loads_along(river.describe(2, 2), states)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((-1, 3), {}, "sheep must be a whole number"),
        ((3, 2.5), {}, "wolves must be a whole number"),
        ((10**5000, 3), {}, "to 10,000,000"),
        ((3,), {}, "give two counts"),
        ((3, 3), {"boat": 0}, "boat must be a whole number from 1"),
        ((3, 3), {"start": (4, 0, 0)}, "start: sheep must be a whole number from 0 to 3"),
        ((3, 3), {"start": (1, 1)}, "then the boat's side"),
        ((3, 3), {"start": (1, 1, "lefft")}, "did you mean 'left'"),
        ((3, 3), {"names": ["a"]}, "names must be 2 names"),
        ((3, 3), {"names": ["a", "A"]}, "names must differ"),
        ((2, 3), {"algorithm": "magic"}, "magic"),
        ((10**6, 10**6), {"boat": 10**5}, "more than 1,000,000 ways"),
    ],
)
def test_bad_arguments_are_named(arguments, options, cause):
    with pytest.raises(fewest.InputError, match=cause):
        river.solve(*arguments, **options)

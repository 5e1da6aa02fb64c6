from contextlib import contextmanager
from itertools import product
from unittest.mock import patch

import pytest
from hypothesis import given, settings

import fewest
from fewest import river
from support.river import assert_legal, crossings, least_time, puzzles, sheep_crossings


@contextmanager
def always_in_runs():
    with patch("fewest.river.loads.LONG_RUN", 0), patch("fewest.river.problems.LOADS_TO_THIN", 0):
        yield


@settings(max_examples=300)
@given(puzzles(most_each=5, boats=[{"seats": 4}, {"seats": 7}, {"weight": 9}, {"seats": 6, "weight": 11}]))
def test_runs_give_each_legal_crossing_once_and_the_same_predecessors(puzzle):
    data, start = puzzle
    puzzle = river.describe(data, start=start)
    plain = puzzle.problem()
    with always_in_runs():
        in_runs = puzzle.problem()
    steps = [step if puzzle.timed else (*step, 1) for step in in_runs.moves(start)]
    assert sorted(steps) == sorted(crossings(data, start))
    for _, state, _ in steps[::7]:
        assert sorted(in_runs.backward(state)) == sorted(plain.backward(state))


@settings(max_examples=200)
@given(puzzles())
def test_trying_the_direct_crossings_first_changes_no_cost(puzzle):
    data, start = puzzle
    with always_in_runs():
        result = river.solve(data, start=start)
    assert (result.cost, result.optimal) == (least_time(data, start), bool(result))
    if result:
        assert_legal(data, result)


@pytest.mark.parametrize("boat", [2, 5, 8])
def test_every_small_flock_matches_a_naive_search_in_runs(boat):
    with always_in_runs():
        for sheep, wolves in product(range(14), repeat=2):
            assert river.solve(sheep, wolves, boat=boat).cost == sheep_crossings(sheep, wolves, boat), (sheep, wolves)


@pytest.mark.parametrize("wolves", [0, 500, 990, 1000])
def test_a_boat_of_a_thousand_tries_crossings_in_step_with_its_seats(wolves):
    result = river.solve(1000, wolves, boat=1000)
    assert (result.cost, result.optimal) == ({0: 1, 500: 3, 990: 3, 1000: 5}[wolves], True)
    assert not any(map(result.puzzle.breach, result.states, result.moves))
    assert result.generated < 20_000


@pytest.mark.parametrize("wolves", [30, 60])
@pytest.mark.parametrize("algorithm", ["auto", "bidirectional"])
def test_a_large_boat_compiles_and_gives_the_same_answer(wolves, algorithm):
    native, python = (river.solve(60, wolves, boat=25, algorithm=algorithm, engine=e) for e in ("native", "python"))
    assert (native.engine, native.moves, native.cost) == ("native", python.moves, sheep_crossings(60, wolves, 25))


def test_a_crowd_in_a_large_boat_gets_legal_loads():
    result = river.solve(9000, 4000, boat=200, safe_boat=True)
    assert (result.cost, result.optimal) == (131, True)
    assert list(map(result.puzzle.after, result.states, result.moves)) == result.states[1:]
    assert not any(map(result.puzzle.breach, result.states, result.moves))


def test_a_limit_on_the_direct_crossings_keeps_a_true_bound():
    result = river.solve(200, 190, boat=30, max_states=1)
    assert result.status == "stopped"
    assert result.lower_bound <= fewest.solve(**result.puzzle.problem()._asdict()).cost

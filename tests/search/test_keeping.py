"""What was found survives Ctrl-C and pickling."""

import copy
import pickle

import pytest

import fewest
from support.graphs import count_up, grid, interrupt_after


def round_the_clock(hour):
    yield "on", (hour + 1) % 12
    yield "back", (hour - 1) % 12


def half_day(hour):
    return hour % 6


def same(state):
    return state


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def test_ctrl_c_in_explore_hands_over_the_space(engine):
    with pytest.raises(fewest.Interrupted) as caught:
        fewest.explore(1, count_up, engine=engine, progress=interrupt_after(5000))
    space = pickled(caught.value).result
    assert (space.complete, space.reason, len(space) > 5000, space.distance(10)) == (False, "interrupted", True, 4)


def test_ctrl_c_in_pattern_heuristic_hands_over_a_table_that_never_overestimates(engine):
    with pytest.raises(fewest.Interrupted) as caught:
        fewest.pattern_heuristic(0, lambda n: [("on", n + 1)], same, engine=engine, progress=interrupt_after(5000))
    table = caught.value.result
    assert (table.complete, table(4000)) == (False, 4000)
    assert 4999 <= table(10**9) <= len(table.table)


def test_ctrl_c_while_counting_hands_over_the_solutions(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("fewest.search.counting.graph.SolutionGraph.count", interrupt)
    with pytest.raises(fewest.Interrupted) as caught:
        fewest.solutions((0, 0), grid(2), (2, 2))
    assert (caught.value.result.cost, len([*caught.value.solutions])) == (4, 6)


def test_a_result_is_pickled_with_its_problem_where_that_can_be(tmp_path):
    whole, bare = (fewest.solve(0, round_the_clock, goal) for goal in (5, lambda hour: hour == 5))
    assert (pickled(whole), pickled(bare), pickled(whole).puzzle) == (whole, bare, whole.puzzle)
    assert copy.copy(bare).puzzle == copy.deepcopy(bare).puzzle == bare.puzzle
    pickled(bare).save(tmp_path / "steps.svg")
    with pytest.raises(fewest.InputError, match="does not hold its problem"):
        pickled(bare).save(tmp_path / "graph.dot")


def test_a_result_is_unpickled_where_its_functions_are_missing(monkeypatch):
    stored = pickle.dumps(fewest.solve(0, round_the_clock, 2))
    monkeypatch.delitem(globals(), "round_the_clock")
    assert pickle.loads(stored).states == [0, 1, 2]


def test_a_space_is_pickled(engine):
    space = fewest.explore(0, round_the_clock, engine=engine)
    again = pickled(pickled(space))
    assert ([*again], again.layers, again.farthest, again.distance(7)) == ([*space], space.layers, [6], 5)
    assert [*again.edges()] == [*space.edges()]
    with pytest.raises(fewest.InputError, match="without its moves"):
        next(pickled(fewest.explore(0, lambda hour: [("on", 1)], engine=engine)).edges())


def test_a_pattern_heuristic_is_pickled_and_still_compiles(engine):
    table = pickled(fewest.pattern_heuristic(0, round_the_clock, half_day, engine=engine))
    assert [table(hour) for hour in range(12)] == [0, 1, 2, 3, 2, 1] * 2
    result = fewest.solve(4, round_the_clock, 0, heuristic=table, engine=engine)
    assert (result.cost, result.engine) == (4, engine)

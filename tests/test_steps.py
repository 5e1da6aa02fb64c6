"""A generator that makes and undoes moves on one board is never left with a move made."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

import fewest
from fewest.engine.interpreted import SPARE_STATES
from fewest.problem import Problem
from fewest.show.graph import state_graph
from fewest.steps import MOST_STEPS, all_steps, first_steps


class Board:
    """A ring of 7 places, with `width` moves from each. A move that is left made shifts all later ones."""

    def __init__(self, width):
        self.width, self.shift = width, 0

    def moves(self, place):
        for number in range(self.width):
            self.shift += 1
            yield number, (place + self.shift) % 7
            self.shift -= 1


def test_an_endless_generator_is_given_up(monkeypatch):
    monkeypatch.setattr("fewest.steps.ENDLESS_STEPS", 100)
    assert first_steps(count, 5, 2) == [5, 6]
    with pytest.raises(OverflowError):
        all_steps(count, 5, 2)


def test_a_check_that_raises_leaves_no_move_made():
    with pytest.raises(ZeroDivisionError):
        first_steps((board := Board(3)).moves, 0, check=lambda step: 1 / step[0])
    assert board.shift == 0


@pytest.mark.parametrize(
    "options", [{}, {"key": abs}, {"dominance": lambda n: (n, ())}], ids=lambda given: [*given, ""][0]
)
def test_the_checks_leave_the_board_of_a_wide_state_as_it_was(options):
    board = Board(MOST_STEPS + 2)
    assert (fewest.solve(0, board.moves, 2, engine="python", **options).cost, board.shift) == (2, 0)


def test_a_checkpoints_samples_leave_the_board_as_it_was(tmp_path):
    board = Board(1100)
    assert (fewest.solve(0, board.moves, 2, engine="python", checkpoint=tmp_path / "file").cost, board.shift) == (2, 0)


def test_trying_other_orders_of_steps_leaves_the_board_as_it_was():
    board = Board(2)
    result = fewest.solve(0, lambda place: board.moves(place) if place == 0 else [], 2)
    assert (result.status, board.shift) == ("unsolvable", 0)


def test_a_pattern_table_leaves_the_board_as_it_was(monkeypatch):
    monkeypatch.setattr("fewest.search.tabulating.checking.NEAR_STEPS", 4)
    board = Board(3)
    assert (fewest.pattern_heuristic(0, board.moves, abs, engine="python")(2), board.shift) == (2, 0)


def test_edges_that_are_read_in_part_leave_the_board_as_it_was():
    board = Board(3)
    next(iter(fewest.explore(0, board.moves, engine="python").edges()))
    assert state_graph(Problem(0, board.moves, 2), 2) is None
    assert board.shift == 0


@pytest.mark.parametrize("threads", [{"workers": 2}, {"executor": ThreadPoolExecutor(2)}], ids=["workers", "executor"])
def test_threads_never_share_a_board(threads):
    def moves(place):
        callers.add(threading.get_ident())
        return board.moves(place)

    board, callers = Board(2), set()
    assert [each.cost for each in fewest.solve_many(range(3), moves, 2, engine="python", **threads)] == [2, 1, 0]
    assert fewest.solve(0, moves, 5, algorithm="iddfs", engine="python", **threads).cost == 5
    assert callers == {threading.get_ident()}


def test_a_start_that_meets_its_limit_within_a_state_leaves_the_board_as_it_was():
    def moves(place):
        return ((number, (child, number)) for number, child in board.moves(place[0]))

    board = Board(SPARE_STATES + 200)
    assert (fewest.solve((0, 0), moves, (9, 9), engine="python", max_states=5).status, board.shift) == ("stopped", 0)

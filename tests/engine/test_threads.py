"""Several threads on real machine code, where a race would show as a difference from Python."""

import pytest

import fewest
from fewest.engine import compiled, registry
from support.graphs import sliding

SIZE = 60013


def moves(n):
    for factor in (2, 3, 7, 11):
        yield factor, (n * factor + 1) % SIZE, (n + factor) % 5


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra", "astar"])
@pytest.mark.parametrize("ties", ["deepest", "oldest"])
def test_any_number_of_threads_does_just_what_the_interpreter_does(algorithm, ties, monkeypatch):
    monkeypatch.setattr(compiled, "FEWEST_SECONDS_TO_SHARE", 0)
    monkeypatch.setattr(registry, "FEWEST_TO_SHARE", 100)

    def work(engine, workers):
        options = {"algorithm": algorithm, "ties": ties, "engine": engine, "workers": workers}
        result = fewest.solve(1, moves, -1, heuristic=lambda n: n % 7, **options)
        assert result.engine == engine
        return result.status, result.expanded, result.generated, result.stored

    assert [work("native", workers) for workers in (None, 1, 2, 3, 8)] == [work("python", 2)] * 5


def manhattan(board):
    return sum(abs(tile // 3 - at // 3) + abs(tile % 3 - at % 3) for at, tile in enumerate(board) if tile)


def wavering(board):
    return manhattan(board) if board[0] % 3 else manhattan(board) // 2


def rarely_python(board):
    return manhattan(board) + 10 ** (30 * (board[:3] == (5, 1, 7))) % 1


def is_far(board):
    return board == (8, 0, 6, 5, 4, 7, 2, 3, 1)


@pytest.mark.parametrize(
    ("heuristic", "goal", "max_cost"),
    [(manhattan, is_far, None), (wavering, is_far, 29), (rarely_python, (8, 0, 6, 5, 4, 7, 2, 3, 1), None)],
)
def test_children_that_tie_with_their_parent_are_foreseen_and_change_nothing(heuristic, goal, max_cost, monkeypatch):
    """The estimates are for another board, so that the search goes through long runs of equal f."""
    monkeypatch.setattr(compiled, "FEWEST_SECONDS_TO_SHARE", 0)
    monkeypatch.setattr(compiled, "YOUNG_SECONDS", 0)
    monkeypatch.setattr(compiled, "FEWEST_TO_FORESEE", 1)
    slide = sliding(3, 3)

    def work(engine, workers):
        options = {"heuristic": heuristic, "max_cost": max_cost, "engine": engine, "workers": workers}
        result = fewest.solve((7, 2, 4, 5, 0, 6, 8, 3, 1), slide, goal, **options)
        assert result.engine == engine
        return result.status, result.expanded, result.generated, result.stored, (result or result.nearest).states

    assert [work("native", workers) for workers in (1, 2, 3, 8)] == [work("python", 1)] * 4


@pytest.mark.parametrize("workers", [1, 2, 3, 8])
def test_explore_finds_the_states_in_one_order(workers, monkeypatch):
    monkeypatch.setattr(compiled, "FEWEST_SECONDS_TO_SHARE", 0)
    space = fewest.explore(1, moves, engine="native", workers=workers)
    assert [*space] == [*fewest.explore(1, moves, engine="python")]

"""Several threads on real machine code, where a race would show as a difference from Python."""

import pytest

import fewest
from fewest.engine import registry, workspace

SIZE = 60013


def moves(n):
    for factor in (2, 3, 7, 11):
        yield factor, (n * factor + 1) % SIZE, (n + factor) % 5


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra", "astar"])
@pytest.mark.parametrize("ties", ["deepest", "oldest"])
def test_any_number_of_threads_does_just_what_the_interpreter_does(algorithm, ties, monkeypatch):
    monkeypatch.setattr(workspace, "FEWEST_SECONDS_TO_SHARE", 0)
    monkeypatch.setattr(registry, "FEWEST_TO_SHARE", 100)

    def work(engine, workers):
        options = {"algorithm": algorithm, "ties": ties, "engine": engine, "workers": workers}
        result = fewest.solve(1, moves, -1, heuristic=lambda n: n % 7, **options)
        assert result.engine == engine
        return result.status, result.expanded, result.generated, result.stored

    assert [work("native", workers) for workers in (None, 1, 2, 3, 8)] == [work("python", 2)] * 5


@pytest.mark.parametrize("workers", [1, 2, 3, 8])
def test_explore_finds_the_states_in_one_order(workers, monkeypatch):
    monkeypatch.setattr(workspace, "FEWEST_SECONDS_TO_SHARE", 0)
    space = fewest.explore(1, moves, engine="native", workers=workers)
    assert [*space] == [*fewest.explore(1, moves, engine="python")]

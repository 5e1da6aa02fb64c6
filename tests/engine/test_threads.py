"""Two threads on real machine code, where a race would show as a difference from Python."""

import pytest

import fewest
from fewest.engine import workspace

SIZE = 60013


def moves(n):
    for factor in (2, 3, 7, 11):
        yield factor, (n * factor + 1) % SIZE, (n + factor) % 5


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra", "astar"])
@pytest.mark.parametrize("ties", ["deepest", "oldest"])
def test_two_threads_do_just_what_the_interpreter_does(algorithm, ties, monkeypatch):
    monkeypatch.setattr(workspace, "_has_second_core", lambda: True)
    monkeypatch.setattr(workspace, "FEWEST_SECONDS_TO_SHARE", 0)

    def work(engine):
        result = fewest.solve(1, moves, -1, heuristic=lambda n: n % 7, algorithm=algorithm, ties=ties, engine=engine)
        assert result.engine == engine
        return result.status, result.expanded, result.generated, result.stored

    expected = work("python")
    assert [work("native") for _ in range(5)] == [expected] * 5

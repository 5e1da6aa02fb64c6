"""An algorithm in one file outside the package gets all that the built-in ones do, and proves only what it declares."""

from itertools import pairwise

import pytest

import fewest
from support.outside_algorithm import BY_TURNS

SIZE, GOAL = 5003, 4000
pytestmark = pytest.mark.parametrize("engine", ["python", "native"])


def moves(n):
    for factor in (2, 3, 7):
        yield factor, (n * factor + 1) % SIZE


def solve(goal=GOAL, algorithm=BY_TURNS, **options):
    return fewest.solve(1, moves, goal, algorithm=algorithm, **options)


def summary(result):
    return result.status, result.states, result.expanded, result.generated


def test_it_runs_alike_on_both_engines_and_in_a_trace(engine):
    result, steps = solve(engine=engine), fewest.trace(1, moves, GOAL, algorithm=BY_TURNS)
    assert (result.engine, result.algorithm, result.states[-1]) == (engine, "by turns", GOAL)
    assert all(child in dict(moves(state)).values() for state, child in pairwise(result.states))
    assert len([*steps]) == result.expanded
    assert summary(steps.result) == summary(result)


def test_it_claims_nothing_that_it_does_not_declare(engine):
    """Its priorities are far above any cost."""
    found, dry = solve(engine=engine), solve(-1, engine=engine)
    assert (found.optimal, found.lower_bound) == (False, 0)
    assert found.reason == "by turns does not show that no solution is cheaper"
    assert (dry.status, dry.lower_bound, dry.reason) == ("stopped", 0, "by turns ran dry, which proves nothing")
    assert solve(-1, BY_TURNS._replace(is_complete=True), engine=engine).status == "unsolvable"


def test_it_keeps_to_limits_and_resumes_on_the_other_engine(engine, tmp_path):
    whole, other = solve(engine="python"), "native" if engine == "python" else "python"
    part = solve(engine=engine, max_states=whole.expanded // 2, checkpoint=tmp_path / "file")
    assert (part.status, 0 < part.expanded <= whole.expanded // 2) == ("stopped", True)
    assert solve(engine=other, max_states=0, checkpoint=tmp_path / "file").expanded == part.expanded
    assert summary(solve(engine=other, checkpoint=tmp_path / "file")) == summary(whole)
    assert solve(engine=engine, max_cost=3).status == "stopped"

"""Both engines agree where the packing must widen in mid-search. $FEWEST_SEEDS, such as 0:500, makes a long run."""

import os
import random

import pytest

import fewest
from support.compiling import define
from support.widening import NODES, random_problem

SEEDS = range(*map(int, os.environ.get("FEWEST_SEEDS", "3:9").split(":")))


def assert_no_fault(reason):
    assert "differs from Python" not in reason and "failed" not in reason


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_problem_has_one_answer(seed, tmp_path):
    try:
        compare_engines(random.Random(seed), tmp_path / "search.json")
    except (fewest.CompileError, fewest.InputError) as refusal:
        assert_no_fault(str(refusal))
        assert isinstance(refusal, fewest.CompileError) or "a checkpoint cannot hold" in str(refusal)
        assert "FEWEST_SEEDS" in os.environ


def compare_engines(rng, checkpoint):
    names = define(random_problem(rng))
    state_of, moves = names["state_of"], names["moves"]
    options = {"key": names["key"]} if rng.random() < 0.3 else {}
    expected = fewest.explore(state_of(0, 0), moves, engine="python", **options)
    states, native = [*expected], {"engine": "native", "workers": rng.choice([1, 2])}
    if rng.random() < 0.3:
        space = fewest.explore(state_of(0, 0), moves, **native, **options)
        assert_no_fault(space.engine_reason)
        assert ([*space], space.layers) == (states, expected.layers)
        probes = [state_of(rng.randrange(NODES + 9), k, way) for k in range(3) for way in (0, 1) for _ in range(9)]
        assert [state in space for state in probes] == [state in expected for state in probes]
        return
    last = [state_of(NODES - 2, k, way) for k in range(3) for way in (0, 1)]
    start = rng.choice([states[0], fewest.any_of([states[0], state_of(NODES + 5, 2, 1), states[5]])])
    goal = rng.choice([rng.choice(last), fewest.any_of(last[1:4]), lambda state: names["node_of"](state) == NODES - 3])
    options |= rng.choice([{}, {}, {"heuristic": names["heuristic"]}])
    expected = fewest.solve(start, moves, goal, engine="python", **options)
    if rng.random() < 0.3:
        options["checkpoint"] = checkpoint
        first = native | {"engine": rng.choice(["python", "native"])}
        fewest.solve(start, moves, goal, max_states=rng.randrange(100, len(states)), **first, **options)
    result = fewest.solve(start, moves, goal, **native, **options)
    assert_no_fault(result.engine_reason)
    assert (result.status, result.cost, result.moves) == (expected.status, expected.cost, expected.moves)
    assert "checkpoint" in options or result.expanded == expected.expanded

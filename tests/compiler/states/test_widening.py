"""Both engines agree where the packing must widen in mid-search. $FEWEST_SEEDS, such as 0:500, makes a long run."""

import enum
import os
import random
from typing import NamedTuple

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


class Walker(NamedTuple):
    place: int
    trail: tuple
    name: str
    seen: frozenset


def wander(walker):
    place, _, _, seen = walker
    far = abs(place) // 1500
    yield "back", Walker(place - 1, (far, None)[:far], "ab"[: far % 3] + "é" * (far > 2), seen | {far})


def test_packing_widens_as_numbers_tuples_strings_and_sets_outgrow_it():
    start = Walker(3, (), "", frozenset())
    native, python = (fewest.explore(start, wander, engine=engine, max_states=8000) for engine in ("native", "python"))
    assert native.engine == "native"
    assert [*native] == [*python]
    assert all(state in native for state in [*python][::97])


def test_integers_widen_past_64_bits_and_then_become_objects():
    def triple(n):
        yield "triple", 3 * n

    assert fewest.solve(1, triple, 3**300, engine="native").cost == 300
    assert fewest.solve(1, triple, lambda n: n.bit_length() > 900, engine="native").cost == 568


def test_a_row_of_int_enums_may_change_its_length():
    level = enum.IntEnum("level", "LOW HIGH")

    def step(state):
        yield "next", (state[0] + 1, (level.LOW, level.HIGH)[: state[0] // 3000])

    result = fewest.solve((0, (level.HIGH,)), step, lambda state: len(state[1]) == 2, engine="native")
    assert (result.engine, result.cost) == ("native", 6001)


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "beam"])
def test_a_heuristic_may_overflow_in_the_middle_of_an_expansion(algorithm):
    def steps(n):
        return [(size, n + size) for size in (1, 2, 3)]

    def estimate(n):
        return (9000 - n) // 3 + (n << 50) % 2

    native, python = (
        fewest.solve(0, steps, 9000, heuristic=estimate, algorithm=algorithm, beam_width=3, engine=engine)
        for engine in ("native", "python")
    )
    assert (native.engine, native.states, native.expanded) == ("native", python.states, python.expanded)


def test_packing_widens_on_either_side_of_a_bidirectional_search():
    def along(state):
        return [(step, (state[0] + step, abs(state[0] + step) // 5000)) for step in (1, -1)]

    native, python = (
        fewest.solve((0, 0), along, (30_000, 6), backward=along, engine=engine) for engine in ("native", "python")
    )
    assert (native.engine, native.states, native.expanded) == ("native", python.states, python.expanded)

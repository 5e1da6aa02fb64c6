"""The compiled workspace against the interpreted one, through every turn that a program may take."""

import gc
import threading
import time
import weakref
from math import inf

import pytest

from fewest.algorithms.report import EXHAUSTED, FOUND
from fewest.compiler.errors import FallBack
from fewest.limits.limiter import LimitReached
from fewest.problem import Problem
from fewest.search.options import plan
from support.fake_program import LEFT_TO_PYTHON, FakeProgram, compiled, interpreted, outcome

SIZE, GOAL = 6007, 4321
FACTORS = (2, 3, 7)


def tolled(n):
    return [(None, (n * factor + 1) % SIZE, (n + factor) % 4) for factor in FACTORS]


def tolled_backward(n):
    parents = [((n - 1) * pow(factor, -1, SIZE) % SIZE, factor) for factor in FACTORS]
    return [(None, parent, (parent + factor) % 4) for parent, factor in parents]


def planned(algorithm, goal=GOAL, moves=tolled):
    return plan(Problem(1, moves, goal, lambda n: n % 3 * (n != GOAL), tolled_backward), algorithm, beam_width=50)


@pytest.mark.parametrize("algorithm", ["bfs", "dfs", "dijkstra", "astar", "greedy", "idastar", "beam", "bidirectional"])
def test_a_search_resumes_wherever_it_paused(algorithm):
    search = planned(algorithm)
    expected = outcome(interpreted(search), 10**9)
    for engine, expansions in [(interpreted(search), 1), (compiled(search), 7), (compiled(search), 600)]:
        assert outcome(engine, expansions) == expected


@pytest.mark.parametrize("algorithm", ["bfs", "astar"])
def test_python_answers_for_the_states_that_trip(algorithm):
    search = planned(algorithm, goal=lambda n: n == GOAL)
    program = FakeProgram(search.problem, trips=lambda n: n % 29 == 0)
    assert outcome(compiled(search, program)) == outcome(interpreted(search))
    assert {("moves", LEFT_TO_PYTHON), ("goal", LEFT_TO_PYTHON)} <= program.repaired
    assert program.generation == 0


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra", "bidirectional"])
def test_keys_are_repacked_as_states_outgrow_them(algorithm):
    def moves(n):
        return [(None, 2 * n), (None, 2 * n + 1)] if n < 1024 else [(None, n << 30)] * (n < 1 << 100)

    goal = 1 if algorithm == "bidirectional" else 2000 << 90  # not one that the first packing can hold
    search = plan(Problem(3, moves, goal, backward=moves), algorithm)
    program = FakeProgram(search.problem, bits=3)
    assert outcome(compiled(search, program)) == outcome(interpreted(search))
    assert algorithm == "bidirectional" or program.key_bits > 64


@pytest.mark.parametrize("trips", [lambda n: False, lambda n: n == 600])
def test_a_state_may_have_more_moves_than_any_buffer_had_room_for(trips):
    def moves(n):
        return [(None, (n + more) % SIZE) for more in range(5000 if n == 600 else 200 if 900 < n < 990 else 3)]

    search = plan(Problem(1, moves, -1), "bfs")
    program = FakeProgram(search.problem, trips=trips)
    assert outcome(compiled(search, program)) == outcome(interpreted(search))


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra"])
def test_keys_that_are_equal_count_as_the_first_one_seen(algorithm):
    def moves(n):
        return [(None, n * factor + 1) for factor in FACTORS]

    search = plan(Problem(1, moves, lambda n: False), algorithm)
    engine = compiled(search, FakeProgram(search.problem, bits=8, canonical=lambda n: n % 1009))
    assert outcome(engine)[0] == EXHAUSTED
    first_seen = {1: 1}
    for state in (queue := [1]):
        queue += [n for _, n in moves(state) if first_seen.setdefault(n % 1009, n) is n]
    assert sorted(n % 1009 for n in engine.states(engine.handles())) == sorted(first_seen)
    assert algorithm != "bfs" or engine.states(engine.handles()) == [*first_seen.values()]
    assert engine.handle(1010) == 0

    search = plan(Problem(1, moves, 1009 + 15), algorithm)
    engine = compiled(search, FakeProgram(search.problem, canonical=lambda n: n % 1009))
    event, *_, path, _ = outcome(engine)
    assert (event, path[-1]) == (FOUND, 15)


def test_a_comparison_that_trips_ends_the_compiled_search():
    search = planned("bfs")
    program = FakeProgram(search.problem, canonical=lambda n: n)
    program.can_compare = False
    with pytest.raises(FallBack, match="equal"):
        outcome(compiled(search, program))


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra"])
@pytest.mark.parametrize("is_parallel", [True, False])
def test_other_threads_change_nothing_and_end_with_their_slice(algorithm, is_parallel):
    search, threads = planned(algorithm, goal=-1), threading.active_count()

    def trips(state):
        if engine.workspace.helpers and len(program.contexts) < 3:
            time.sleep(0.002)  # so that each thread gets a turn, however busy the machine is
        return state % 500 == 0

    program = FakeProgram(search.problem, trips=trips)
    program.is_parallel, engine = is_parallel, compiled(search, program)
    engine.use_threads(3)
    assert outcome(engine) == outcome(interpreted(search))
    assert program.contexts == ({1, 2, 3} if is_parallel else {1})
    assert threading.active_count() <= threads


@pytest.mark.parametrize("algorithm", ["bfs", "dfs", "astar", "beam"])
def test_both_engines_show_the_same_paused_search(algorithm):
    search = planned(algorithm)
    python, machine = interpreted(search), compiled(search)
    for engine in (python, machine):
        engine.advance(40)
        assert len(set(engine.sample(16))) == 16
        assert all(map(engine.has, engine.sample(10**6)))
        assert (engine.has(-5), engine.cost_of(-5)) == (False, inf)
    assert python.frontier(10**6) == machine.frontier(10**6)
    assert machine.frontier(3) == python.frontier(10**6)[:3]
    assert len(python.frontier(3)) == (0 if algorithm == "bfs" else 3)  # it keeps no g
    for state, g in python.frontier(10**6):
        assert python.cost_of(state) == machine.cost_of(state)
        assert algorithm != "astar" or g == python.cost_of(state)


def test_max_states_holds_within_one_slice():
    search = plan(Problem(1, lambda n: [(None, 1000 * n + more) for more in range(1000)], 0), "bfs")
    engine = compiled(search, FakeProgram(search.problem, bits=40), max_states=10)
    with pytest.raises(LimitReached):
        engine.advance(400)
    assert engine.stored() < 100_000
    assert engine.handle(1000) == 1


def test_a_workspace_is_freed_without_a_collection():
    search = planned("bidirectional")
    engine = compiled(search)
    outcome(engine)
    registry = weakref.ref(engine.store.registry)
    gc.disable()
    try:
        del engine
        assert registry() is None
    finally:
        gc.enable()

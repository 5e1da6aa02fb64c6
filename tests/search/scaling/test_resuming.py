import logging
import multiprocessing
import signal
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

import numpy as np
import pytest

import fewest
from fewest.engine import snapshot
from fewest.problem import Problem
from fewest.search.options import plan
from support.checkpoints import stages
from support.fake_program import compiled
from support.graphs import ALGORITHMS, Graph, count_up, sliding
from support.tuned import python, wait_until

SIZE, GOAL = 5003, 4000


def moves(n):
    for factor in (2, 3, 7):
        yield factor, (n * factor + 1) % SIZE, 1 + (n + factor) % 3


INVERSES = {factor: pow(factor, -1, SIZE) for factor in (2, 3, 7)}


def backward(n):
    for factor in (2, 3, 7):
        before = (n - 1) * INVERSES[factor] % SIZE
        yield factor, before, 1 + (before + factor) % 3


def estimate(n):
    return int(n != GOAL and n % 2)


def summary(result):
    return result.status, result.cost, result.optimal, result.states, result.expanded, result.generated


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("engines", [("python", "native"), ("native", "python"), ("native", "native")])
def test_a_search_in_many_runs_does_just_what_one_run_does(algorithm, engines, tmp_path):
    ties = "oldest" if engines[0] == engines[1] else "deepest"
    options = {"heuristic": estimate, "backward": backward, "algorithm": algorithm, "ties": ties, "beam_width": 300}
    whole = fewest.solve(1, moves, GOAL, engine="python", **options)
    file = tmp_path / "search.json"
    for run, share in enumerate((8, 4, 3)):
        limit = min(whole.expanded, whole.stored) // share
        part = fewest.solve(1, moves, GOAL, engine=engines[run % 2], checkpoint=file, max_states=limit, **options)
        assert not part.optimal
        assert ("image" in stages(file)[-1]) == (part.engine == "native")
    compared = slice(-2 if algorithm == "anytime" else None)  # its turns go on from the file, and so its counts differ
    for engine in engines[::-1]:
        resumed = fewest.solve(1, moves, GOAL, engine=engine, checkpoint=file, **options)
        assert summary(resumed)[compared] == summary(whole)[compared]


@pytest.mark.parametrize("algorithm", ["idastar", "iddfs"])
@pytest.mark.parametrize("engines", [("native", "python"), ("python", "native")])
def test_deepening_is_resumed_anywhere_after_its_table_has_filled(algorithm, engines, tmp_path, monkeypatch):
    def misplaced(board):
        return sum(tile not in (0, at) for at, tile in enumerate(board))

    def solve(**given):
        board = (1, 4, 3, 7, 0, 8, 6, 5, 2) if algorithm == "idastar" else (1, 4, 2, 6, 3, 5, 7, 8, 0)
        return fewest.solve(board, slide, tuple(range(9)), heuristic=misplaced, algorithm=algorithm, **given)

    monkeypatch.setattr("fewest.search.options.TABLE_STATES", 10)
    slide, file = sliding(3, 3), tmp_path / "file"
    whole = solve(engine="python")
    for run in range(1, 30):
        assert not solve(engine=engines[run % 2], checkpoint=file, max_states=whole.expanded * run // 32)
    assert summary(solve(engine=engines[0], checkpoint=file)) == summary(whole)


def test_a_snapshot_names_no_parent_that_has_been_forgotten():
    """The table holds 0, 1, 2 and 4. The cheaper way to 2 passes 3, which is dropped once it has been searched."""
    graph = Graph([(0, 1, 1), (0, 2, 5), (1, 3, 1), (3, 2, 1), (0, 4, 1)])
    search = plan(Problem(0, graph.functions()[0], -1), "idastar", table_size=4)
    for expansions in range(1, 14):
        (workspace := compiled(search)).advance(expansions)
        taken = snapshot.take(workspace)
        assert max(parent or 0 for parent in taken.sides[0]["parents"]) < len(taken.states)


def test_a_space_is_resumed_and_then_only_read(engine, tmp_path):
    board, options = (1, 2, 3, 4, 5, 0), {"engine": engine, "checkpoint": tmp_path / "space"}
    whole = fewest.explore(board, sliding(2, 3))
    assert not fewest.explore(board, sliding(2, 3), max_states=100, **options).complete
    for _ in range(2):
        space = fewest.explore(board, sliding(2, 3), **options)
        assert (space.complete, space.layers, [*space]) == (True, whole.layers, [*whole])


@pytest.mark.parametrize("algorithm", ["astar", "idastar"])
@pytest.mark.parametrize("goal", [SIZE, fewest.any_of([GOAL, 77])], ids=["none", "several"])
def test_several_starts_a_key_and_a_cost_limit_are_resumed(algorithm, goal, tmp_path):
    def solve(**options):
        start, heuristic = fewest.any_of([1, 5]), lambda n: Fraction(n % 7, 7) * (n not in (GOAL, 77))
        result = fewest.solve(
            start, moves, goal, heuristic=heuristic, key=abs, max_cost=11, algorithm=algorithm, **options
        )
        return *summary(result), result.reason, result.lower_bound, result.nearest and result.nearest.states

    assert solve(checkpoint=tmp_path / "file", max_states=50)[0] == "stopped"
    assert solve(checkpoint=tmp_path / "file") == solve(checkpoint=tmp_path / "file") == solve()


def test_states_that_outgrew_their_packing_are_loaded(tmp_path):
    options = {"engine": "native", "checkpoint": tmp_path / "file"}
    fewest.solve(1, count_up, 99_999, max_states=3000, **options)
    assert summary(fewest.solve(1, count_up, 99_999, **options)) == summary(fewest.solve(1, count_up, 99_999))


def test_expanded_states_are_not_expanded_again_even_with_a_class_that_comes_late(tmp_path):
    calls, Item = [], Enum("Item", "LAMP")

    @dataclass(frozen=True)
    class Place:
        number: int
        item: object = None

    def walk(place):
        calls.append(place)
        yield "on", Place(place.number + 1, Item.LAMP if place.number > 500 else None)

    def solve(**limits):
        calls.clear()
        return fewest.solve(Place(0), walk, lambda _: False, engine="python", checkpoint=tmp_path / "file", **limits)

    solve(max_states=2000)
    assert solve(max_states=2100).expanded >= 2100
    assert len(calls) < 300


def test_a_later_save_adds_only_what_is_new(tmp_path):
    def size_at(states):
        fewest.explore((0, 0), walk, engine="native", checkpoint=file, max_states=states)
        return file.stat().st_size

    def walk(at):
        return [("right", ((at[0] + 1) % 2000, at[1])), ("up", (at[0], (at[1] + 1) % 2000))]

    file = tmp_path / "file"
    size, content = size_at(1_000_000), file.read_bytes()
    assert 12 * 1_000_000 < size < size_at(1_100_000) < 1.3 * size
    assert file.read_bytes().startswith(content)


def test_a_search_that_is_out_of_time_before_it_has_loaded_stops_and_keeps_the_file(tmp_path):
    board, options = tuple(range(9)), {"checkpoint": (file := tmp_path / "file")}
    first = fewest.solve(board, sliding(3, 3), (), max_states=100_000, engine="native", **options)
    content = file.read_bytes()
    second = fewest.solve(board, sliding(3, 3), (), max_seconds=0, **options)
    assert (second.reason, file.read_bytes() == content) == ("reached the time limit of 0 s", True)
    assert (second.expanded, second.lower_bound) == (first.expanded, first.lower_bound)


def test_an_overestimate_that_was_found_is_found_again(tmp_path):
    roads, _ = Graph.parse("SA 1, SB 1, SG 10, AC 1, BG 2, CB 1").functions()
    too_high = {"S": 3, "A": 8, "B": 50, "C": 0, "G": 0}
    for _ in range(2):
        assert not fewest.solve("S", roads, "G", heuristic=too_high.get, checkpoint=tmp_path / "file").optimal
        assert "end" not in stages(tmp_path / "file")[0]


def test_ctrl_c_within_a_slice_loses_nothing(tmp_path):
    def signal_once(record):
        log.disabled = True
        signal.raise_signal(signal.SIGINT)

    (log := logging.Logger("signals")).addFilter(signal_once)

    def interrupting(n):
        if n == 1500:
            log.error("stop")
        yield "on", n + 1

    with pytest.raises(fewest.Interrupted):
        fewest.solve(0, interrupting, 3000, engine="python", checkpoint=tmp_path / "file")
    assert stages(tmp_path / "file")[0]["expanded"] == 1501
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert fewest.solve(0, interrupting, 3000, checkpoint=tmp_path / "file").cost == 3000


SCRIPT = """
import sys, time, fewest
from fewest.parallel import checkpoint
checkpoint.SAVE_SECONDS = 0.1

def moves(held):
    for name in {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m"}:
        yield name, held | {name}

def report(progress):
    print(progress.expanded, flush=True)
    time.sleep(float(sys.argv[3]))

goal = frozenset("abcdefghijklm")
result = fewest.solve(frozenset(), moves, goal, engine=sys.argv[2], checkpoint=sys.argv[1], progress=report)
print(result.engine, result.cost, result.optimal, result.expanded)
"""


def test_a_killed_search_goes_on_in_another_process(engine, tmp_path):
    script, file = tmp_path / "script.py", tmp_path / "file"
    script.write_text(SCRIPT)
    with python(script, file, engine, 0.15) as process:
        wait_until(lambda: file.exists() and stages(file))
        assert process.poll() is None
    saved = stages(file)[0]["expanded"]
    with python(script, file, engine, 0) as process:
        first, *_, last = process.stdout.read().splitlines()
    assert (int(first), last) == (saved, f"{engine} 13 True 8191")


def walled(wall):
    walls = {wall}
    return lambda n: [(step, n + step) for step in (1, 2) if n + step not in walls]


@pytest.mark.parametrize(
    "change",
    [
        {"start": 1},
        {"goal": 901},
        {"goal": lambda n: n == 900},
        {"goal": fewest.any_of([900, 5])},
        {"moves": count_up},
        {"moves": walled(201)},
        {"algorithm": "dfs"},
        {"max_cost": 1000},
    ],
)
@pytest.mark.parametrize("max_states", [500, None])
def test_a_checkpoint_for_another_problem_is_refused_untouched(change, max_states, tmp_path):
    file = tmp_path / "file"
    call = {"start": 0, "moves": walled(200), "goal": 900, "checkpoint": file}
    fewest.solve(**call, max_states=max_states)
    before = file.read_bytes()
    with pytest.raises(fewest.InputError, match="is a checkpoint for another problem"):
        fewest.solve(**call | change)
    assert file.read_bytes() == before
    assert fewest.solve(**call | {"moves": walled(200)}).cost == 451


def test_functions_that_cannot_be_compared_are_told_apart_by_their_moves(tmp_path):
    def stepping(n):
        return [("on", n + int(size.read_text()))]

    (size := tmp_path / "size").write_text("1")
    fewest.solve(0, stepping, 900, checkpoint=tmp_path / "file", max_states=500)
    size.write_text("2")
    with pytest.raises(fewest.InputError, match="another problem: `size` changed"):
        fewest.solve(0, stepping, 900, checkpoint=tmp_path / "file")


def test_a_memo_that_the_search_has_filled_does_not_make_it_begin_again(tmp_path):
    memo, calls = {}, []

    def remembering(n):
        calls.append(n)
        return memo.setdefault(n, [("on", n + 1)])

    for limit in 2000, 2100:
        calls.clear()
        assert fewest.solve(
            0, remembering, -1, engine="python", checkpoint=tmp_path / "file", max_states=limit
        ).expanded
    assert len(calls) < 300


def test_threads_save_a_start_that_is_under_way(tmp_path, monkeypatch):
    def endless(n):
        if n == 3000:
            log.error("the file is copied, as a kill would leave it")
        return [("on", n + 1)]

    monkeypatch.setattr("fewest.parallel.checkpoint.SAVE_SECONDS", 0)
    monkeypatch.setattr("fewest.search.scaling.resuming.SAVE_SHARE", 1e9)
    log, file, copy = logging.Logger("copies"), tmp_path / "file", tmp_path / "copy"
    log.addFilter(lambda record: not copy.write_bytes(file.read_bytes()))
    [*fewest.solve_many([0], endless, -1, engine="python", workers=2, checkpoint=file, max_states=4000)]
    log.disabled = True
    (result,) = fewest.solve_many([0], endless, -1, workers=2, checkpoint=copy, max_states=10)
    assert result.expanded > 1000


def test_another_process_goes_on_from_the_file_and_adds_to_it(tmp_path):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for limit, least in (3000, 1000), (10, 1000), (None, 3000):
            given = {"executor": pool, "engine": "python", "checkpoint": tmp_path / "file", "max_states": limit}
            (result,) = fewest.solve_many([1], count_up, 99_999, **given)
            assert result.expanded == stages(tmp_path / "file")[0]["expanded"] > least
    assert summary(result) == summary(fewest.solve(1, count_up, 99_999))


def test_states_that_only_a_key_makes_hashable_are_resumed(engine, tmp_path):
    def solve(**given):
        return fewest.solve([0, {}], fill, [700, {}], key=lambda state: state[0], engine=engine, **given)

    def fill(state):
        return [("on", [state[0] + 1, {state[0] % 3: 1}])]

    assert not solve(checkpoint=tmp_path / "file", max_states=300)
    assert summary(solve(checkpoint=tmp_path / "file")) == summary(solve())


@pytest.mark.parametrize("kind", [np.array, deque, bytearray])
def test_so_are_arrays_and_deques_and_another_start_is_refused(kind, engine, tmp_path):
    def solve(start=(0, 0, 0), **given):
        return fewest.solve(kind(start), turn, kind((9, 9, 9)), key=tuple, engine=engine, **given)

    def turn(dials):
        for at in range(3):
            child = kind(list(dials))
            child[at] = (child[at] + 1) % 10
            yield at, child

    file = tmp_path / "file"
    assert not solve(checkpoint=file, max_states=300)
    assert stages(file)[0]["epoch"]
    for _ in range(2):
        resumed = solve(checkpoint=file)
        assert (resumed.moves, resumed.expanded, type(resumed.states[5])) == (solve().moves, 999, type(kind([0])))
    with pytest.raises(fewest.InputError, match="another problem"):
        solve((0, 0, 1), checkpoint=file)


def test_states_that_are_not_data_are_named(tmp_path):
    thing = object()
    with pytest.raises(fewest.InputError, match=r"cannot hold a object.*an __eq__"):
        fewest.solve((thing,), lambda _: [], None, checkpoint=tmp_path / "file")
    with pytest.warns(UserWarning, match="holds no more states"):
        assert fewest.solve(0, lambda _: [("take", thing)], lambda state: state is thing, checkpoint=tmp_path / "file")


@pytest.mark.parametrize("option", [{"workers": 0}, {"workers": 1.5}, {"checkpoint": 3}, {"executor": "tcp://host"}])
@pytest.mark.parametrize("call", [fewest.solve, fewest.solve_many])
def test_a_bad_option_is_named(option, call):
    with pytest.raises(fewest.InputError, match=f"{next(iter(option))} must"):
        call((1,), count_up, 5, **option)

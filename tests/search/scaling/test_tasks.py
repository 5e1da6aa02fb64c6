import multiprocessing
import os
import threading
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import count, islice

import pytest

import fewest
from fewest import cluster
from fewest.search import options
from fewest.search.scaling import subtrees, threads
from support.dask_cluster import two_workers
from support.graphs import count_up, family, sliding

HARDEST, SOLVED = (8, 6, 7, 2, 5, 4, 3, 0, 1), (1, 2, 3, 4, 5, 6, 7, 8, 0)  # 31 moves (Reinefeld 1993)
DISTANCES = [
    [tile and abs((tile - 1) // 3 - at // 3) + abs((tile - 1) % 3 - at % 3) for at in range(9)] for tile in range(9)
]


def manhattan(board):
    return sum(DISTANCES[tile][at] for at, tile in enumerate(board))


def hardest(**given):
    return fewest.solve(HARDEST, sliding(3, 3), SOLVED, heuristic=manhattan, algorithm="idastar", **given)


@pytest.fixture
def tasks(monkeypatch):
    """Makes tables and tasks tiny, and lists the tasks."""
    run, search = [], subtrees.Task.__call__
    monkeypatch.setattr(options, "TABLE_STATES", 200)
    monkeypatch.setattr(threads, "HEAD_START_SECONDS", 1000)

    def brief(task):
        run.append(threading.get_ident())
        task.most_expansions = brief.expansions
        return search(task)

    brief.expansions = 300
    monkeypatch.setattr(subtrees.Task, "__call__", brief)
    return run


@pytest.mark.parametrize("workers", [1, 2, 3, 8])
def test_idastar_finds_the_least_cost_on_any_number_of_threads(workers, tasks):
    running = threading.active_count()
    result = hardest(engine="native", workers=workers)
    assert (result.cost, result.optimal, result.engine) == (31, True, "native")
    assert (len({*tasks}) > 1) == (workers > 1)
    assert threading.active_count() <= running


@pytest.mark.parametrize("algorithm", ["idastar", "iddfs"])
def test_threads_give_the_cost_that_one_does_where_moves_differ_in_cost(algorithm, tasks):
    def moves(n):
        return [(factor, (n * factor + 1) % 30011, 1 + (n + factor) % 3) for factor in (2, 3, 7)]

    for goal in range(100, 30011, 3000):
        expected = fewest.solve(1, moves, goal, algorithm="dijkstra" if algorithm == "idastar" else "iddfs").cost
        assert fewest.solve(1, moves, goal, algorithm=algorithm, engine="native", workers=3).cost == expected
    assert tasks


@pytest.mark.parametrize("kind", ["unit", "free", "halves"])
@pytest.mark.parametrize("max_cost", [None, 2])
def test_tasks_agree_with_a_naive_search(kind, max_cost, tasks):
    graphs, subtrees.Task.__call__.expansions = family(kind), 0
    given = {"heuristic": graphs.heuristic, "algorithm": "idastar", "engine": "python", "max_cost": max_cost}
    with ThreadPoolExecutor(3) as pool:
        for graph, start, goals in graphs.cases:
            starts = fewest.any_of([start, start + 5])
            alone = fewest.solve(starts, graphs.moves, graphs.is_goal, **given)
            result = fewest.solve(starts, graphs.moves, graphs.is_goal, executor=pool, **given)
            costs = [cost for state, cost in graph.distances_from(start, start + 5).items() if state in goals]
            within = [cost for cost in costs if max_cost is None or cost <= max_cost]
            assert (result.status, result.cost) == (alone.status, min(within, default=None))
            assert result or graphs.heuristic(result.nearest.states[-1]) == graphs.heuristic(alone.nearest.states[-1])
    assert len(tasks) > len(graphs.cases)


def test_a_split_search_is_resumed_with_other_workers(tasks, tmp_path):
    file, expanded = tmp_path / "file", 0
    with ThreadPoolExecutor(2) as pool:
        for given in {"executor": pool}, {"workers": 3}, {}:
            part = hardest(engine="native", checkpoint=file, max_states=expanded + 1000, **given)
            assert (part.status, part.expanded > expanded, part.lower_bound <= 31) == ("stopped", True, True)
            expanded = part.expanded
        assert hardest(checkpoint=file, executor=pool).cost == 31


def test_tasks_that_are_quicker_than_a_slice_stop_near_max_states(tasks, monkeypatch):
    monkeypatch.setattr(subtrees, "SLICE_SECONDS", 1000)
    with ThreadPoolExecutor(2) as pool:
        part = hardest(engine="python", executor=pool, max_states=1000)
    assert part.status == "stopped"
    assert 1000 <= part.expanded < 1000 + 4 * 400  # two tasks for each worker may be under way


def test_the_calling_process_finishes_a_space_that_fits_its_table(monkeypatch):
    """Tasks, each with a new table, would take far longer to run out of paths."""
    monkeypatch.setattr(threads, "HEAD_START_SECONDS", 0)
    with ThreadPoolExecutor(1) as pool:
        result = fewest.solve((2, 1, 3, 4, 5, 0), sliding(2, 3), (1, 2, 3, 4, 5, 0), algorithm="iddfs", executor=pool)
    assert result.status == "unsolvable"


def test_ctrl_c_ends_the_threads(tasks):
    running = threading.active_count()

    def interrupt(progress):
        if len(tasks) > 5:
            raise KeyboardInterrupt

    with pytest.raises(fewest.Interrupted):
        hardest(engine="native", workers=2, progress=interrupt)
    assert threading.active_count() <= running


def test_an_executor_is_refused_where_it_does_not_apply():
    for given in {"algorithm": "dfs"}, {"algorithm": "idastar", "weight": 2, "heuristic": abs}:
        with pytest.raises(fewest.InputError, match="an executor runs"):
            fewest.solve(1, count_up, 10, executor=Executor(), **given)
    with pytest.raises(fewest.InputError, match="an executor runs"):
        fewest.explore(1, count_up, executor=Executor())


def test_a_failed_executor_stops_each_search():
    results = [hardest(executor=Executor()), *fewest.solve_many([1, 2], count_up, 9, executor=Executor())]
    assert [(result.status, "cluster failed" in result.reason) for result in results] == [("stopped", True)] * 3


@pytest.mark.parametrize("workers", [1, 2, 3, 8])
def test_many_results_come_in_order_from_an_endless_iterator(workers):
    with closing(fewest.solve_many(count(1), count_up, lambda n: n % 37 == 0, workers=workers)) as results:
        found = [*islice(results, 60)]
    expected = fewest.solve_many(range(1, 61), count_up, lambda n: n % 37 == 0)
    assert [(result.states, result.puzzle.start) for result in found] == [(r.states, r.states[0]) for r in expected]


@pytest.mark.parametrize("workers", [None, 2])
def test_solved_starts_are_kept_and_others_are_refused(workers, tmp_path):
    calls = []

    def moves(n):
        calls.append(n)
        return count_up(n)

    def costs(starts):
        calls.clear()
        given = {"engine": "python", "workers": workers, "checkpoint": tmp_path / "file"}
        return [result.cost for result in fewest.solve_many(starts, moves, 5000, **given)], len(calls)

    first, second = costs([1, 2, 3]), costs([1, 2, 3, 2500])
    assert (first[0], second[0]) == ([16, 15, 15], [16, 15, 15, 1])
    assert second[1] < first[1] / 10
    with pytest.raises(fewest.InputError, match="another problem"):
        costs([1, 3])


def test_other_processes_take_lambdas_and_local_classes_and_pass_errors_on():
    @dataclass(frozen=True)
    class Count:
        n: int

    def moves(state):
        return [("up", Count(state.n + 1 + 0 // state.n))]

    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        results = fewest.solve_many(map(Count, (3, 1, 0)), moves, lambda state: state.n == 4, executor=pool)
        assert [next(results).states, next(results).cost] == [[Count(3), Count(4)], 3]
        with pytest.raises(ZeroDivisionError):
            next(results)
        with pytest.raises(ZeroDivisionError):
            fewest.solve(Count(-3), moves, Count(4), algorithm="iddfs", executor=pool)


def test_a_closure_runs_on_dask_while_a_worker_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(threads, "HEAD_START_SECONDS", 1000)
    mark, caller = tmp_path / "killed", os.getpid()
    with two_workers(tmp_path) as (address, _, workers):

        def moves(n):
            if n == 1000 and os.getpid() != caller and not mark.exists():
                mark.touch()
                os.kill(os.getpid(), 9)
            return [("add 1", n + 1), ("double", 2 * n)]

        with cluster.connect(address) as executor:
            deepened = fewest.solve(1, moves, 5000, algorithm="iddfs", engine="python", executor=executor)
            many = [*fewest.solve_many([1, 2, 3], moves, 5000, engine="python", executor=executor)]
        assert sorted(worker.poll() is None for worker in workers) == [False, True]
    assert [(result.cost, result.optimal) for result in (deepened, *many)] == [(16, True)] * 2 + [(15, True)] * 2

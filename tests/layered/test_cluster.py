import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

import fewest
from fewest import cluster
from fewest.layered import engine as engine_module
from fewest.layered.engine import Layered
from fewest.search.scaling import threads
from support.dask_cluster import two_workers
from support.graphs import sliding
from support.spaces import (
    PANCAKE_LAYERS,
    WIDE_START,
    WIDENING_START,
    Noted,
    assert_counts,
    noted_moves,
    pancakes,
    random_digraph,
    wide_moves,
    widening_moves,
)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """A scheduler with two workers: an executor, a client to watch them, and their processes."""
    with ExitStack() as running:
        patch = running.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
        address, observer, workers = running.enter_context(two_workers(tmp_path_factory.mktemp("dask")))
        yield running.enter_context(cluster.connect(address)), observer, workers


@pytest.mark.parametrize(
    ("start", "moves"),
    [(0, random_digraph(3, 900)), (WIDE_START, wide_moves), (Noted(0, 0), noted_moves), ("abcde", pancakes(5)[1])],
    ids=["a random directed graph", "several words", "a class's own equality", "text, whose hash differs"],
)
def test_workers_count_as_one_process_does(dask, start, moves, engine):
    counted = fewest.census(start, moves, executor=dask[0], engine=engine)
    assert_counts(counted, start, moves)
    assert counted.engine == engine


def test_functions_that_do_not_compile_take_their_layers_to_the_workers(dask, monkeypatch):
    def moves(word):
        print(end="", flush=bool(os.getpid()))
        return flips(word)

    def join_later(progress):
        if progress.layer == 3:
            monkeypatch.setattr(Layered, "joins_cluster_at", property(lambda engine: 0))
        if progress.layer == 6 and not held:
            held.append(any(dask[1].has_what().values()))

    flips, held = pancakes(6)[1], []
    monkeypatch.setattr(engine_module, "SLICE_SECONDS", 0)
    monkeypatch.setattr(threads, "COMPILING_SECONDS", 1e9)
    counted = fewest.census("abcdef", moves, executor=dask[0], progress=join_later)
    assert_counts(counted, "abcdef", moves)
    assert (counted.engine, any(held)) == ("python", True)


def test_a_packing_that_widens_on_a_worker_widens_on_all(dask):
    counted = fewest.census(WIDENING_START, widening_moves, executor=dask[0], engine="native")
    assert_counts(counted, WIDENING_START, widening_moves)


def test_an_exception_on_a_worker_is_raised_by_the_call(dask):
    with pytest.raises(ZeroDivisionError):
        fewest.census(1, lambda n: [(None, n + 1 + 0 // (3 - n))], executor=dask[0], engine="python")


def test_solve_finds_its_way_back_through_the_workers(dask):
    result = fewest.solve((1, 2, 3, 4, 5, 0), sliding(2, 3), (0, 1, 3, 4, 2, 5), executor=dask[0], engine="native")
    assert (result.moves, result.optimal) == ([5, 2, 1], True)


def test_a_checkpoint_goes_from_one_process_to_the_workers_and_back(dask, tmp_path):
    options = {"engine": "native", "checkpoint": tmp_path / "saved"}
    for most, executor in [(1000, dask[0]), (20_000, None), (None, dask[0])]:
        counted = fewest.census(*pancakes(8), executor=executor, max_states=most, **options)
    assert (counted.layers, [path.name for path in tmp_path.iterdir()]) == (PANCAKE_LAYERS[8], ["saved"])


def test_any_other_executor_will_do_and_a_layer_may_take_several_rounds(small_parts):
    with ThreadPoolExecutor(3) as pool:
        assert fewest.census(*pancakes(8), executor=pool, engine="native").layers == PANCAKE_LAYERS[8]


def test_a_packing_widens_with_any_other_executor_too():
    with ThreadPoolExecutor(2) as pool:
        counted = fewest.census(WIDENING_START, widening_moves, executor=pool, engine="native")
    assert_counts(counted, WIDENING_START, widening_moves)


def test_the_executor_of_dasks_current_client_is_known_for_that_clients(dask):
    observer = dask[1]
    with observer.as_current(), ThreadPoolExecutor(1) as pool:
        assert cluster.client_of(observer.get_executor(pure=False), lambda: None) is observer
        assert cluster.client_of(pool, lambda: None) is None


def test_a_killed_worker_costs_only_time(dask):
    (executor, observer, workers), (start, moves) = dask, pancakes(8)

    def kill_a_worker(progress):
        if workers[0].poll() is None and progress.layer and progress.layer >= 6:
            assert all(observer.has_what().values())
            workers[0].kill()
            workers[0].wait()

    counted = fewest.census(start, moves, backward=moves, executor=executor, engine="native", progress=kill_a_worker)
    assert (counted.layers, [worker.poll() is None for worker in workers]) == (PANCAKE_LAYERS[8], [False, True])

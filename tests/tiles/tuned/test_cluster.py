import multiprocessing
import os
import socket
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor

import pytest

from fewest import InputError, cluster, tiles
from fewest.parallel import dispatcher
from support.dask_cluster import two_workers
from support.tuned import ANTIPODE, GOAL, KORF_1, KORF_2, reaches_goal


def test_a_process_pool_gives_the_same_lengths():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        results = tiles.solve_many([KORF_1, "8 7 6/0 4 1/2 5 3", KORF_2], GOAL, executor=pool)
        assert [(result.cost, result.optimal) for result in results] == [(57, True), (31, True), (55, True)]


def test_dask_gives_the_right_answer_when_a_worker_is_killed_mid_search(tmp_path):
    with two_workers(tmp_path) as (address, observer, workers):
        victim = next(name for name, pid in observer.run(os.getpid).items() if pid == workers[0].pid)

        def kill_a_busy_worker(progress):
            if workers[0].poll() is None and progress.expanded > 1e6 and observer.processing()[victim]:
                workers[0].kill()
                workers[0].wait()

        with cluster.connect(address) as executor:
            results = list(tiles.solve_many([ANTIPODE, KORF_1], GOAL, executor=executor, progress=kill_a_busy_worker))
        assert [worker.poll() is None for worker in workers] == [False, True]
    assert [(result.cost, result.optimal) for result in results] == [(80, True), (57, True)]
    assert all(map(reaches_goal, results))


def test_an_address_with_no_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        with pytest.raises(InputError, match=f"no Dask scheduler at '{address}'"), cluster.connect(address):
            pass


def test_without_dask_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"fewest\[cluster\]"), cluster.connect("tcp://127.0.0.1:0"):
        pass


@pytest.mark.parametrize("failing", ["submit", "result"])
def test_a_cluster_that_fails_leaves_each_board_its_best_so_far(failing):
    class Broken(Executor):
        def submit(self, *task):
            future = Future()
            future.set_exception(ConnectionError("gone"))
            return future.result() if failing == "submit" else future

    results = list(tiles.solve_many([KORF_1, KORF_2], GOAL, executor=Broken()))
    assert [(result.optimal, "cluster failed" in result.reason) for result in results] == [(False, True)] * 2
    assert all(map(reaches_goal, results))


def test_the_tasks_of_a_failed_cluster_are_not_cancelled():
    """Dask would log a traceback for each."""
    futures = []

    class Dying(Executor):
        def submit(self, *task):
            if futures:
                raise RuntimeError("closed")
            futures.append(Future())
            return futures[0]

    assert "cluster failed" in tiles.solve(KORF_1, GOAL, executor=Dying()).reason
    assert not futures[0].cancelled()


def test_a_cluster_that_goes_silent_and_closes_does_not_hang_the_search(monkeypatch):
    class Lost(Executor):
        closed = False

        def submit(self, *task):
            if self.closed:
                raise RuntimeError("closed")
            self.closed = True
            return Future()

    monkeypatch.setattr(dispatcher, "SILENT_SECONDS", 0.05)
    assert "cluster failed" in tiles.solve(KORF_1, GOAL, executor=Lost(), max_seconds=20).reason

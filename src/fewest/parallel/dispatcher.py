"""Keeps threads or an executor busy with the tasks of a search. The search says what to run, and merges the results."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import Any, Generic, Protocol, TypeVar

from fewest.errors import InputError
from fewest.limits.cores import cores
from fewest.limits.limiter import LimitReached
from fewest.messages import Message

THREADS_PER_CORE = 4  # at most; more would only make each slice, and so Ctrl-C, slower
LOCAL_TASK_SECONDS, REMOTE_TASK_SECONDS = 0.03, 1.0
HANDLING_SECONDS = 0.001  # one thread hands out all the tasks, and must not get one back more often than this
SILENT_SECONDS = 3.0


class Job(Protocol):
    """A task, with whatever the search needs to merge its result."""

    @property
    def task(self) -> Callable[[], Any]:
        """Only this goes to a worker. It may be run twice, if a worker is lost."""


AnyJob = TypeVar("AnyJob", bound=Job)


def cluster_failed(error: str) -> Message:
    return Message("cluster-failed", "the cluster failed: {error}", error=error)


class Dispatcher(Generic[AnyJob]):
    """With one worker and no executor, tasks run in the calling thread. `next_job` and `merge` always do."""

    def __init__(
        self, workers: int | None, executor: Executor | None, merge: Callable[[AnyJob, Any], object], *shared: Any
    ) -> None:
        """`merge` gets each job with its result, or with None if it was cancelled or has failed.

        Tasks that run the user's functions have `shared` parts, of which the first is the problem.
        """
        # The standard library's executors know their size, and so does the one for a cluster.
        workers = workers or getattr(executor, "_max_workers", None) or cores()
        self.workers: int = workers if executor else min(workers, THREADS_PER_CORE * cores())
        self.is_local = executor is None
        self._threads = ThreadPoolExecutor(self.workers, "fewest-search") if self.is_local and workers > 1 else None
        self._executor = executor or self._threads
        self.slots = 2 * self.workers if self._executor else 1  # a second task waits for each worker
        local_seconds = max(LOCAL_TASK_SECONDS, self.workers * HANDLING_SECONDS)
        self.task_seconds = local_seconds if self.is_local else REMOTE_TASK_SECONDS  # what a task should last
        self._jobs: dict[Future[Any], AnyJob] = {}
        self._merge, self._shipment = merge, None
        if executor and shared:
            from fewest.parallel.shipment import Shipment

            self._shipment = Shipment(*shared)
        self._done: SimpleQueue[Future[Any]] = SimpleQueue()
        self._last_heard = perf_counter()

    @property
    def pending(self) -> Iterator[AnyJob]:
        """The jobs that are handed out and not yet merged."""
        return iter(self._jobs.values())

    def step(self, next_job: Callable[[], AnyJob | None], wait: float) -> None:
        """Fill the free slots, and merge the results that are in, waiting `wait` seconds at most for the first.

        A failed executor is a limit, so the best so far is kept.
        """
        if not self._executor:
            if wait and (job := next_job()):
                self._merge(job, job.task())
            return
        try:
            self._fill(self._executor, next_job)
            with suppress(Empty):
                self._collect(self._executor, self._done.get(timeout=wait))
                while True:
                    self._collect(self._executor, self._done.get_nowait())
            self._ping_if_silent(self._executor)
            self._fill(self._executor, next_job)
        except Exception as error:
            if self.is_local or isinstance(error, InputError):
                raise
            raise LimitReached(cluster_failed(repr(error))) from error

    def cancel(self, is_needless: Callable[[AnyJob], bool]) -> None:
        """A remote task is left to end by itself: Dask logs a traceback for each one cancelled without a scheduler."""
        for future, job in self._jobs.items() if self.is_local else ():
            if is_needless(job):
                future.cancel()

    def close(self) -> None:
        if self._threads:
            self._threads.shutdown(cancel_futures=True)

    def _fill(self, executor: Executor, next_job: Callable[[], AnyJob | None]) -> None:
        while len(self._jobs) < self.slots and (job := next_job()):
            self._hand_out(executor, job)

    def _hand_out(self, executor: Executor, job: AnyJob) -> None:
        try:
            future = executor.submit(self._shipment.errand(job.task) if self._shipment else job.task)
        except Exception:
            self._merge(job, None)
            raise
        self._jobs[future] = job
        future.add_done_callback(self._done.put)

    def _collect(self, executor: Executor, future: Future[Any]) -> None:
        job, self._last_heard = self._jobs.pop(future), perf_counter()
        try:
            reply = None if future.cancelled() else future.result()
        except BaseException:
            self._merge(job, None)
            raise
        if not self._shipment or reply is None:
            self._merge(job, reply)
        elif (answer := self._shipment.answer(reply)) is not None:
            self._merge(job, answer)
        else:
            self._hand_out(executor, job)

    def _ping_if_silent(self, executor: Executor) -> None:
        """Dask leaves tasks pending for ever when it loses its scheduler, and tells only by refusing the next."""
        if not self.is_local and perf_counter() - self._last_heard > SILENT_SECONDS:
            executor.submit(int)
            self._last_heard = perf_counter()

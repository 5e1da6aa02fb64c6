"""`workers`, `checkpoint` and `executor`, for the user's own problems. Their code is loaded only if one is given.

threads.py      the driver that hands `workers` to the engine, and splits iterative deepening
subtrees.py     one iteration as tasks
tables.py       the tables of its threads
resuming.py     the driver that keeps a search in a checkpoint
records.py      what a checkpoint holds, and whether it is for this problem
snapshots.py    a paused search as data, on either engine
functions.py    a digest of the problem's functions
many.py         `solve_many`
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from fewest.errors import InputError
from fewest.limits.watch import Watch
from fewest.messages import Message
from fewest.problem import Problem
from fewest.search.driver import Driver
from fewest.search.spot_checks import SpotChecks

if TYPE_CHECKING:
    from concurrent.futures import Executor

MakeDriver: TypeAlias = Callable[[Watch, str, SpotChecks | None], Driver]
Drivers: TypeAlias = Callable[[Problem], AbstractContextManager[MakeDriver]]
FileName: TypeAlias = str | PathLike[str]
MOST_WORKERS = 10_000


class Scaling(NamedTuple):
    workers: int | None
    checkpoint: FileName | None
    executor: Executor | None

    def check(self) -> None:
        workers, checkpoint, executor = self
        if workers is not None and not (isinstance(workers, int) and 1 <= workers <= MOST_WORKERS):
            raise InputError(
                Message(
                    "bad-worker-count",
                    "workers must be a whole number from 1 to {most:,}, not {given}",
                    most=MOST_WORKERS,
                    given=repr(workers),
                )
            )
        if checkpoint is not None and not (isinstance(checkpoint, (str, PathLike)) and checkpoint):
            given = repr(checkpoint)
            raise InputError(Message("bad-checkpoint-name", "checkpoint must name a file, not {given}", given=given))
        if executor is not None and not hasattr(executor, "submit"):
            raise InputError(
                Message(
                    "not-an-executor",
                    "executor must be a concurrent.futures.Executor, as from fewest.cluster.connect, not {given}",
                    given=repr(executor),
                )
            )

    def drivers(self, call: str, problem: Problem) -> AbstractContextManager[MakeDriver]:
        """For one `solve` or `explore`. The checkpoint is open within the block."""
        return plain_drivers(problem) if self == PLAIN else self._drivers(call, problem)

    @contextmanager
    def _drivers(self, call: str, problem: Problem) -> Iterator[MakeDriver]:
        self.check()
        if self.checkpoint is None:
            from fewest.search.scaling.threads import ParallelDriver

            yield partial(ParallelDriver, workers=self.workers, executor=self.executor)
            return
        from fewest.search.scaling.records import RecordFile
        from fewest.search.scaling.resuming import ResumingDriver

        with closing(RecordFile(self.checkpoint, call, problem)) as file:
            record, keeps_states = file.record(0), call == "explore"
            yield partial(
                ResumingDriver, workers=self.workers, executor=self.executor, record=record, keeps_states=keeps_states
            )


PLAIN = Scaling(None, None, None)


def plain_drivers(_: Problem) -> AbstractContextManager[MakeDriver]:
    return nullcontext(Driver)

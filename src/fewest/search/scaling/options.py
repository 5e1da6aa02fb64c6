"""Checks `workers`, `checkpoint` and `executor`, and gives a driver with the observers that they call for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from os import W_OK, PathLike, access, fspath
from typing import TYPE_CHECKING, NamedTuple

from fewest.errors import InputError
from fewest.limits.limiter import Limiter
from fewest.messages import Message
from fewest.problem import FileName, Problem
from fewest.search.driver import Driver
from fewest.search.options import ENGINES, check_choice
from fewest.search.spot_checks.sampling import SpotChecks

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fewest.search.scaling.records import Record

MOST_WORKERS = 10_000


class Scaling(NamedTuple):
    workers: int | None = None
    checkpoint: FileName | None = None
    executor: Executor | None = None
    scratch: FileName | None = None
    record: Record | None = None  # in place of a checkpoint, for one start of `solve_many`

    @property
    def is_saved(self) -> bool:
        return bool(self.checkpoint or self.record)

    def check(self) -> None:
        workers, checkpoint, executor, scratch, _ = self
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
        if scratch is not None and not (isinstance(scratch, (str, PathLike)) and _can_write_in(scratch)):
            given = repr(scratch)
            raise InputError(
                Message("bad-scratch", "scratch must name a folder that can be written to, not {given}", given=given)
            )
        if executor is not None and not hasattr(executor, "submit"):
            raise InputError(
                Message(
                    "not-an-executor",
                    "executor must be a concurrent.futures.Executor, as from fewest.cluster.connect, not {given}",
                    given=repr(executor),
                )
            )

    @contextmanager
    def driver(
        self,
        call: str,
        problem: Problem,
        limiter: Limiter,
        engine: str,
        checks: SpotChecks | None,
        *,
        in_layers: bool = False,
    ) -> Iterator[Driver]:
        """For one `solve`, `explore`, `census` or `count_paths`. The checkpoint is open within the block."""
        if self == PLAIN:
            yield Driver(limiter, engine, checks)
            return
        from fewest.parallel.roots import would_race
        from fewest.search.scaling.threads import Workers

        self.check()
        check_choice("engine", engine, ENGINES)
        executor = None if self.executor and would_race(problem, self.executor) else self.executor
        own_engine = "python" if executor and not in_layers else engine  # each worker compiles for itself
        driver = Driver(limiter, own_engine, checks)
        driver.observe(Workers(self.workers, executor, self.scratch, engine, limiter))
        with ExitStack() as held:
            if self.is_saved:
                from fewest.search.scaling.records import RecordFile
                from fewest.search.scaling.resuming import Resumer

                file = self.checkpoint and held.enter_context(closing(RecordFile(self.checkpoint, call, problem)))
                record = file.record(0, problem.start) if file else self.record
                assert record
                resumer = Resumer(record, limiter, may_compile=own_engine != "python", keeps_states=call != "solve")
                driver.observe(held.enter_context(resumer))
            yield driver


def _can_write_in(folder: FileName) -> bool:
    return bool(fspath(folder)) and access(f"{fspath(folder)}/.", W_OK)  # pathlib is slow to import


PLAIN = Scaling()

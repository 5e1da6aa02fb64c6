"""The driver that keeps its searches in a checkpoint, and goes on from there."""

import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import perf_counter
from typing import Any

from fewest.algorithms.report import PAUSED, Report
from fewest.algorithms.snapshot import Snapshot
from fewest.algorithms.workspace import Workspace
from fewest.limits.watch import LimitReached
from fewest.messages import Message
from fewest.parallel.codec import Codec, UnknownClass, Unstorable
from fewest.result import Work
from fewest.search.driver import Run, start
from fewest.search.options import Plan
from fewest.search.scaling import snapshots
from fewest.search.scaling.records import Json, Record, Subject, name_of
from fewest.search.scaling.threads import ParallelDriver

MOST_SAMPLES, EXPANSIONS_PER_SAMPLE = 200, 100
TRIAL_STATES = 1000  # that are unpacked and written, to tell how long all would take
ROUND_TRIP = 4  # writing and loading a state take about this many times as long as that
QUICK_SECONDS = 0.5
BYTES_PER_STATE = {"python": 200, "native": 600}  # while a snapshot is made
CATCHING_UP_SECONDS = 3.0  # to compile, on top of twice the time that the saved expansions took


class ResumingDriver(ParallelDriver):
    """A stage always has the number of expansions, and a snapshot wherever that is the quicker way back to them.

    Compiled code with cheap moves finds states many times faster than Python can write them. Such a search catches up
    by expanding them again, and like loading, that does not count against `max_seconds`.
    """

    def __init__(self, *arguments: Any, record: Record, keeps_states: bool = False, **scaling: Any) -> None:
        """Unless it `keeps_states`, it keeps only the answer of a search that has ended."""
        super().__init__(*arguments, **scaling)
        self._record, self._keeps_states = record, keeps_states
        self._subject: Subject | None = None
        self._advancing: Run | None = None  # whose containers are changing, or were when an exception ended that
        self._is_interrupted = False

    def run(self, plan: Plan) -> Run:
        saved = self._record.saved
        if self._subject is None:
            self._subject = Subject(plan)
            if not saved:
                saved |= {"problem": self._subject.description([plan.problem.start]), "stages": {}}
            elif not self._subject.fits(saved["problem"]):
                raise self._record.refusal
        self._stage = saved["stages"].setdefault(name_of(plan), {"expanded": 0, "seconds": 0.0})
        if "end" in self._stage:
            return self._ended(plan, self._stage["end"])
        self._advancing, self._catches_up_from = None, perf_counter()
        self._loaded_seconds = self._stage.get("snapshot_seconds", 0.0)
        self._allowance = self._allow_catching_up()
        with self._interrupts_held():
            run = super().run(plan)
        run.interrupted |= self._is_interrupted
        if run.report.event != PAUSED and not run.stop_reason and not self._keeps_states:
            self._save_end(run)
        return run

    def pauses(self, run: Run, reports: Iterator[Report], longest_slice: float = inf) -> Iterator[None]:
        if "snapshot" in self._stage:
            began = perf_counter()
            snapshots.load(self._read(self._stage["snapshot"]), run)
            self.watch.max_seconds += perf_counter() - began
        try:
            for _ in super().pauses(run, self._whole_slices(run, reports), longest_slice):
                if self._allowance and run.work.expanded >= self._stage["expanded"]:
                    self.watch.max_seconds -= max(0, self._allowance - (perf_counter() - self._catches_up_from))
                    self._allowance = 0
                if (file := self._record.file) and file.is_due:
                    began = perf_counter()
                    self._save(run)
                    file.save(began)
                if self._is_interrupted:
                    raise KeyboardInterrupt
                yield
        except (LimitReached, KeyboardInterrupt):
            self._save(run)
            raise
        if self._keeps_states:
            self._save(run)

    def _allow_catching_up(self) -> float:
        is_behind = self._stage["expanded"] > self._stage.get("snapshot_at", 0)
        allowance = CATCHING_UP_SECONDS + 2 * (self._stage["seconds"] - self._loaded_seconds) if is_behind else 0.0
        self.watch.max_seconds += allowance
        return allowance

    def _whole_slices(self, run: Run, reports: Iterator[Report]) -> Iterator[Report]:
        while True:
            self._advancing = run
            report = next(reports)
            self._advancing = None
            yield report

    @contextmanager
    def _interrupts_held(self) -> Iterator[None]:
        """Within a slice, a first Ctrl-C waits for the pause, as only there can the search be saved."""

        def hold(*_: object) -> None:
            if self._is_interrupted or not self._advancing:
                raise KeyboardInterrupt
            self._is_interrupted = True
            self._advancing.workspace.hurry()

        is_main = threading.current_thread() is threading.main_thread()
        if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return
        signal.signal(signal.SIGINT, hold)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _save(self, run: Run) -> None:
        assert self._subject
        stage, work = self._stage, run.work
        if work.expanded > stage["expanded"]:
            stage |= {"expanded": work.expanded, "seconds": self._loaded_seconds + work.seconds}
        if self._advancing is run or (run.report.event == PAUSED and work.expanded <= stage.get("snapshot_at", 0)):
            return
        self._sample(run)
        try:
            if snapshot := self.open_paths(run) or (self._repays_snapshot(run) and snapshots.take(run)):
                snapshot.sides[0].variables.update(expanded=work.expanded, generated=work.generated)
                stage |= {"snapshot": self._subject.write(snapshot), "snapshot_at": work.expanded}
                stage["snapshot_seconds"] = stage["seconds"]
        except (Unstorable, RecursionError) as cause:
            _warn_unstorable(cause)

    def _repays_snapshot(self, run: Run) -> bool:
        stored = run.workspace.stored()
        if stored > TRIAL_STATES and stored * BYTES_PER_STATE[run.work.engine] > self.watch.spare_memory():
            return False
        if isinstance(run.workspace, Workspace):
            return True
        began = perf_counter()
        Codec().encode(run.workspace.sample(TRIAL_STATES))
        seconds = ROUND_TRIP * (perf_counter() - began) * stored / TRIAL_STATES
        return seconds < max(QUICK_SECONDS, self._stage["seconds"])

    def _sample(self, run: Run, path: list[Any] | None = None) -> None:
        """The problem's description is made from the call's first search, as it is checked against that."""
        assert self._subject
        count = min(MOST_SAMPLES, run.work.expanded // EXPANSIONS_PER_SAMPLE)
        states = [run.plan.problem.start, *(path or ()), *run.workspace.sample(count)]
        self._record.saved["problem"] = self._subject.description(states)

    def _save_end(self, run: Run) -> None:
        assert self._subject
        try:
            written = self._subject.write(answer := snapshots.answer_of(run))
        except (Unstorable, RecursionError) as cause:
            _warn_unstorable(cause)
            return
        self._sample(run, answer.states[-1:])
        work = {
            name: getattr(run.work, name) for name in ("engine", "engine_reason", "expanded", "generated", "stored")
        }
        priority = Codec().encode([run.report.priority])
        self._stage.clear()
        self._stage["end"] = {"event": run.report.event, "priority": priority, "work": work, "answer": written}
        if (file := self._record.file) and file.is_due:
            file.save()

    def _ended(self, plan: Plan, end: Json) -> Run:
        run = start(plan, Workspace(plan.problem, plan.settings))
        snapshots.load(self._read(end["answer"]), run)
        run.work, (run.priority,) = Work(**end["work"]), Codec().decode(end["priority"])
        run.report = Report(end["event"], run.workspace.meeting, run.priority, run.work.expanded, run.work.generated)
        return run

    def _read(self, written: Json) -> Snapshot:
        assert self._subject
        try:
            return self._subject.read(written)
        except UnknownClass:
            raise self._record.refusal from None


def _warn_unstorable(cause: Exception) -> None:
    warning = Message("checkpoint-lags", "the checkpoint holds no more states, as one is a {kind}", kind=str(cause))
    warnings.warn(warning, stacklevel=1)

"""Keeps a call's searches in a checkpoint, and goes on from there."""

import signal
import threading
import warnings
from time import perf_counter
from typing import Any, Self

from fewest.algorithms.report import FOUND, PAUSED, Report
from fewest.engine import snapshot as snapshots
from fewest.engine.snapshot import MISSING, Snapshot, variables_of
from fewest.limits.watch import Watch
from fewest.messages import Message
from fewest.parallel.codec import Codec, UnknownClass, Unstorable
from fewest.result import Work
from fewest.search.run import Observer, Run
from fewest.search.scaling.records import Json, Record, Subject, name_of
from fewest.search.scaling.threads import SplitEngine

MOST_SAMPLES, EXPANSIONS_PER_SAMPLE = 200, 100
TRIAL_STATES = 1000  # that are unpacked and written, to tell how long all would take
ROUND_TRIP = 4  # writing and loading a state take about this many times as long as that
QUICK_SECONDS = 0.5
BYTES_PER_STATE = {"python": 200, "native": 600}  # while a snapshot is made
CATCHING_UP_SECONDS = 3.0  # to compile, on top of twice the time that the saved expansions took


class Resumer(Observer):
    """A stage always has the number of expansions, and a snapshot wherever that is the quicker way back to them.

    Compiled code with cheap moves finds states many times faster than Python can write them. Such a search catches up
    by expanding them again, and like loading, that does not count against `max_seconds`.
    """

    def __init__(self, record: Record, watch: Watch, *, keeps_states: bool = False) -> None:
        """Unless it `keeps_states`, it keeps only the answer of a search that has ended."""
        self._record, self.watch, self._keeps_states = record, watch, keeps_states
        self._subject: Subject | None = None
        self._run: Run[Any] | None = None
        self._is_interrupted, self._allowance = False, 0.0

    def __enter__(self) -> Self:
        is_main = threading.current_thread() is threading.main_thread()
        self._holds_interrupts = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if self._holds_interrupts:
            signal.signal(signal.SIGINT, self._hold_interrupt)
        return self

    def __exit__(self, *exception: object) -> None:
        self._run = None
        if self._holds_interrupts:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _hold_interrupt(self, *_: object) -> None:
        """Within a slice, a first Ctrl-C waits for the pause, as only there can the search be saved."""
        if self._is_interrupted or not (self._run and self._run.is_advancing):
            raise KeyboardInterrupt
        self._is_interrupted = True
        self._run.engine.hurry()

    def begin(self, run: Run[Any]) -> None:
        saved, plan, self._run = self._record.saved, run.plan, run
        if self._subject is None:
            self._subject = Subject(plan)
            if not saved:
                saved |= {"problem": self._subject.description([plan.problem.start]), "stages": {}}
            elif not self._subject.fits(saved["problem"]):
                raise self._record.refusal
        self._stage = saved["stages"].setdefault(name_of(plan), {"expanded": 0, "seconds": 0.0})
        if "end" in self._stage:
            self._recall(run, self._stage["end"])
            return
        self._loaded_seconds, began = self._stage.get("snapshot_seconds", 0.0), perf_counter()
        if not self._allowance:
            self._catches_up_from, self._allowance = began, self._allow_catching_up()
        if "snapshot" in self._stage:
            snapshots.load(self._read(self._stage["snapshot"]), run.engine)
            self.watch.max_seconds += perf_counter() - began

    def pause(self, run: Run[Any]) -> None:
        self._run = run
        if self._allowance and run.work.expanded >= self._stage["expanded"]:
            self.watch.max_seconds -= max(0, self._allowance - (perf_counter() - self._catches_up_from))
            self._allowance = 0
        if (file := self._record.file) and file.is_due:
            began = perf_counter()
            self._save(run)
            file.save(began)
        if self._is_interrupted:
            raise KeyboardInterrupt

    def end(self, run: Run[Any]) -> None:
        run.interrupted |= self._is_interrupted
        if "end" not in self._stage:
            (self._save if run.stop_reason or self._keeps_states else self._save_end)(run)

    def _allow_catching_up(self) -> float:
        is_behind = self._stage["expanded"] > self._stage.get("snapshot_at", 0)
        allowance = CATCHING_UP_SECONDS + 2 * (self._stage["seconds"] - self._loaded_seconds) if is_behind else 0.0
        self.watch.max_seconds += allowance
        return allowance

    def _save(self, run: Run[Any]) -> None:
        assert self._subject
        stage, work = self._stage, run.work
        if work.expanded > stage["expanded"]:
            stage |= {"expanded": work.expanded, "seconds": self._loaded_seconds + work.seconds}
        if run.is_advancing or (run.report.event == PAUSED and work.expanded <= stage.get("snapshot_at", 0)):
            return
        self._sample(run)
        try:
            if self._repays_snapshot(run):
                snapshot = run.engine.snapshot() if isinstance(run.engine, SplitEngine) else snapshots.take(run.engine)
                snapshot.sides[0].update(expanded=work.expanded, generated=work.generated)
                stage |= {"snapshot": self._subject.write(snapshot), "snapshot_at": work.expanded}
                stage["snapshot_seconds"] = stage["seconds"]
        except (Unstorable, RecursionError) as cause:
            _warn_unstorable(cause)

    def _repays_snapshot(self, run: Run[Any]) -> bool:
        stored = run.engine.stored()
        if stored > TRIAL_STATES and stored * BYTES_PER_STATE[run.work.engine] > self.watch.spare_memory():
            return False
        if run.work.engine == "python" or isinstance(run.engine, SplitEngine):
            return True
        began = perf_counter()
        Codec().encode(run.engine.sample(TRIAL_STATES))
        seconds = ROUND_TRIP * (perf_counter() - began) * stored / TRIAL_STATES
        return seconds < max(QUICK_SECONDS, self._stage["seconds"])

    def _sample(self, run: Run[Any], path: list[Any] | None = None) -> None:
        """The problem's description is made from the call's first search, as it is checked against that."""
        assert self._subject
        count = min(MOST_SAMPLES, run.work.expanded // EXPANSIONS_PER_SAMPLE)
        states = [run.plan.problem.start, *(path or ()), *run.engine.sample(count)]
        self._record.saved["problem"] = self._subject.description(states)

    def _save_end(self, run: Run[Any]) -> None:
        assert self._subject
        try:
            written = self._subject.write(answer := _answer_of(run))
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

    def _recall(self, run: Run[Any], end: Json) -> None:
        answer = self._read(end["answer"])
        snapshots.load(answer, run.engine)
        run.work, (run.priority,) = Work(**end["work"]), Codec().decode(end["priority"])
        state = run.engine.handle(answer.states[answer.sides[0]["meeting"]]) if end["event"] == FOUND else None
        run.report = Report(end["event"], state, run.priority, run.work.expanded, run.work.generated)

    def _read(self, written: Json) -> Snapshot:
        assert self._subject
        try:
            return self._subject.read(written)
        except UnknownClass:
            raise self._record.refusal from None


def _answer_of(run: Run[Any]) -> Snapshot:
    """All that a result is made from: the variables, and the way from each side's start to the `meeting`."""
    numbers: dict[Any, int] = {}
    paths: list[list[Any]] = [
        side.path(run.report.state) if run.report.event == FOUND else [] for side in run.engine.sides
    ]
    numbered = [[numbers.setdefault(state, len(numbers)) for state in path] for path in paths]
    meeting, sides = {"meeting": numbered[0][-1]} if numbers else {}, []
    for side, path in enumerate(numbered):
        parents = dict(zip(path, path[:1] + path[:-1], strict=True))
        column = [parents.get(number, MISSING) for number in range(len(numbers))]
        sides.append(variables_of(run.engine, side) | meeting | {"parents": column})
    return Snapshot([*numbers], sides, [*run.engine.nearest_path()])


def _warn_unstorable(cause: Exception) -> None:
    warning = Message("checkpoint-lags", "the checkpoint holds no more states, as one is a {kind}", kind=str(cause))
    warnings.warn(warning, stacklevel=1)

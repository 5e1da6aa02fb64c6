"""Keeps a call's searches in a checkpoint, and goes on from there."""

import signal
import threading
import warnings
from math import inf
from time import perf_counter
from typing import Any, Self

from fewest.engine.interpreted import Interpreted
from fewest.limits.limiter import OUT_OF_MEMORY, Limiter, MemoryIsFull
from fewest.limits.stop import is_stop
from fewest.messages import Message
from fewest.parallel import checkpoint
from fewest.parallel.checkpoint import DAMAGED, refusal
from fewest.parallel.codec import UnknownClass, Unstorable
from fewest.parallel.journal import Damaged
from fewest.search.run import Observer, Run
from fewest.search.scaling.description import Description, name_of
from fewest.search.scaling.records import Record
from fewest.search.scaling.stages import Stage

SAVE_SHARE = 0.1  # a save is at most this share of the wait for the next


class Resumer(Observer):
    """Work that is believed is loaded. Any other is verified, by the search itself coming as far again.

    Until a search has caught up, by either way, the file stays as it is, and `max_states` does not stop it.
    """

    _run: Run[Any] | None = None
    _description: Description | None = None
    _table_stage: Stage | None = None  # the latest that was not in layers
    _is_interrupted = _has_saved = False

    def __init__(self, record: Record, limiter: Limiter, *, may_compile: bool, keeps_states: bool) -> None:
        """Unless it `keeps_states`, it keeps only the answer of a search that has ended."""
        self._record, self._limiter, self._may_compile, self._keeps_states = record, limiter, may_compile, keeps_states
        self._max_states = limiter.max_states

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
        self._run, self._has_saved = run, False
        self._description = self._description or Description(self._record, run.plan)
        self._choose_stage(run)
        self._limiter.max_states = inf if self._stage.expanded else self._max_states
        if self._stage.is_believed(run):
            self._load(run)
        self._hold_to_limit(run)
        self._due = perf_counter() + checkpoint.SAVE_SECONDS / 2

    def _choose_stage(self, run: Run[Any]) -> None:
        """Raises `MemoryIsFull` if the search has gone on in layers before."""
        record, counting = self._record, run.plan._replace(settings=run.plan.settings._replace(counts_moves=True))
        layers_key = f"{record.key} {name_of(counting)} in layers"
        self._stage = Stage(record, f"{record.key} {name_of(run.plan)}", self._limiter)
        if run.plan.engines:
            from fewest.search.scaling.layer_stage import LayerStage

            if self._table_stage and self._table_stage.expanded:
                self._table_stage.keep_count(0)  # its states may take gigabytes
            self._stage = LayerStage(record, layers_key, self._limiter, run)
        elif record.epoch and record.journal.facts(layers_key).get("epoch") == record.epoch:
            raise MemoryIsFull(OUT_OF_MEMORY)
        else:
            self._table_stage = self._stage

    def _load(self, run: Run[Any]) -> None:
        try:
            self._stage.load(run, may_compile=self._may_compile)
        except UnknownClass:
            pass  # the functions make it as they run, so they must run
        except Damaged:
            raise refusal(self._record.path, DAMAGED) from None
        except BaseException as cause:
            if is_stop(cause):
                run.engine = Interpreted(run.plan, self._limiter)  # in place of one that is half filled
                run.engine.advance(0)
            raise

    def _hold_to_limit(self, run: Run[Any]) -> None:
        if (behind := self._stage.expanded - run.work.expanded) <= 0:
            self._limiter.max_states = self._max_states
        run.next_slice = min(run.next_slice, behind) if behind > 0 else run.next_slice

    def pause(self, run: Run[Any]) -> None:
        self._run = run
        self._hold_to_limit(run)
        if (began := perf_counter()) >= self._due and self._record.journal.is_lasting:
            self._save(run)
            self._due = perf_counter() + max(checkpoint.SAVE_SECONDS, (perf_counter() - began) / SAVE_SHARE)
        if self._is_interrupted:
            raise KeyboardInterrupt

    def end(self, run: Run[Any]) -> None:
        run.stop.is_interrupt |= self._is_interrupted
        self._limiter.max_states, is_believed = self._max_states, self._stage.is_believed(run)
        if not (is_believed and "end" in self._stage.facts):
            self._save(run)
        if is_believed and run.stop.reason and run.work.expanded < self._stage.expanded:
            self._stage.show_in(run)

    def distrust(self, run: Run[Any]) -> None:
        if self._has_saved or (run.work.engine == "native" and "image" in self._stage.facts):
            self._stage.keep_count(0)

    def _save(self, run: Run[Any]) -> None:
        stage, has_ended = self._stage, run.is_over and not run.stop.reason
        is_answer = has_ended and not self._keeps_states
        is_verified = (has_ended or run.work.expanded == stage.expanded) and not stage.is_believed(run)
        if not stage.is_consistent(run) or not (run.work.expanded > stage.expanded or is_answer or is_verified):
            return
        assert self._description
        self._description.write(stage.key, run)
        self._has_saved = True
        try:
            if not self._record.epoch:
                stage.keep_count(run.work.expanded)
            elif is_answer:
                stage.save_answer(run)
            else:
                stage.save(run)
        except (Unstorable, RecursionError) as cause:
            words = Message(
                "checkpoint-lags", "the checkpoint holds no more states, as one is a {kind}", kind=str(cause)
            )
            warnings.warn(words, stacklevel=1)

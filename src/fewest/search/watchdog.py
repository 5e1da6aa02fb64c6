"""Holds a search to its limits within a slice, whose states may turn out far dearer than the last ones, or endless."""

from contextlib import suppress
from importlib import import_module
from math import inf
from time import perf_counter
from typing import Any

from fewest.limits.limiter import SPARE_STATES, Limiter, LimitReached, lacks_address_space
from fewest.search.run import Run

OVERRUN_SECONDS = 0.06
SHORTEST_WAIT_SECONDS = 0.004
FASTEST_STATES_PER_SECOND = 20e6  # that the interpreter stores


class Watchdog:
    """Asks a slice that runs over to pause. If it `may_interrupt`, it ends one that passes a limit, as Ctrl-C would."""

    _thread: Any = None
    _run: Run[Any] | None = None  # while it is on guard
    _limit: LimitReached | None = None

    def __init__(self, limiter: Limiter, *, may_interrupt: bool) -> None:
        self._limiter, self._may_interrupt = limiter, may_interrupt

    def guard(self, run: Run[Any]) -> None:
        """Until `stand_down`. A brief slice is worth a thread only under a time limit."""
        has_deadline = self._may_interrupt and self._limiter.max_seconds < inf
        if not self._thread and (has_deadline or run.next_slice > run.engine.brief_slice):
            self._start()
        self._began, self._run = perf_counter(), run

    def stand_down(self) -> None:
        self._run, limit, self._limit = None, self._limit, None
        if limit:  # even if the user's function caught it
            raise limit

    def close(self) -> None:
        if self._thread:
            self._closed.set()  # also for a thread whose start Ctrl-C has cut short, and which cannot be joined yet
            if self._thread.is_alive():
                self._thread.join()

    def _start(self) -> None:
        import threading

        if self._may_interrupt and self._limiter.max_states < inf:
            import_module("ctypes")  # beside a busy thread, that would take as long as storing a million states
        self._searcher, self._closed = threading.get_ident(), threading.Event()
        self._thread = threading.Thread(target=self._keep_watch, daemon=True)
        if lacks_address_space():  # its stack would take the last of it, and `start` might then wait for ever
            return
        with suppress(RuntimeError):  # the system has no thread to spare
            self._thread.start()

    def _keep_watch(self) -> None:
        wait = SHORTEST_WAIT_SECONDS
        while not self._closed.wait(wait):
            wait = self._look(run) if (run := self._run) else wait
            del run  # it may be let go before the next look

    def _look(self, run: Run[Any]) -> float:
        """Gives the time until the next look."""
        seconds, states = perf_counter() - self._began, run.engine.python_states() - SPARE_STATES
        if seconds > OVERRUN_SECONDS:
            run.engine.hurry()
        is_in_python = run.engine.is_in_python or not run.is_advancing
        if not (self._may_interrupt and is_in_python):
            return OVERRUN_SECONDS
        try:
            if seconds > 3 * OVERRUN_SECONDS or (run.is_advancing and states > self._limiter.max_states):
                self._limiter.check(states, run.engine.growth_bytes())
        except LimitReached as limit:
            self._interrupt(limit)
        until_full = (self._limiter.max_states - states - SPARE_STATES) / FASTEST_STATES_PER_SECOND
        return max(SHORTEST_WAIT_SECONDS, min(OVERRUN_SECONDS, until_full))

    def _interrupt(self, limit: LimitReached) -> None:
        import ctypes

        class Overrun(type(limit)):  # type: ignore[misc]  # another thread can be sent only a class
            def __init__(self) -> None:
                super().__init__(*limit.args)

        arguments = ctypes.c_ulong(self._searcher), ctypes.py_object(Overrun)
        if self._run:
            self._limit = limit
            ctypes.pythonapi.PyThreadState_SetAsyncExc(*arguments)

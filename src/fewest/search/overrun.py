"""Holds a search to its limits within a slice, whose states may turn out far dearer than the last ones.

A short slice counts the steps of each state. That would slow a long one, so there a thread keeps watch.
"""

from collections.abc import Iterator
from importlib import import_module
from math import inf
from time import perf_counter
from typing import Any

from fewest.limits.watch import LimitReached, Watch
from fewest.problem import Moves, State, Step

OVERRUN_SECONDS = 0.06
SHORTEST_WAIT_SECONDS = 0.004
FASTEST_STATES_PER_SECOND = 20e6  # that the interpreter stores
SPARE_STATES = 10_000  # past `max_states`, which a state is allowed for finishing its moves
STEPS_BETWEEN_LOOKS = 64


def watched_moves(moves: Moves, workspace: Any, watch: Watch, *, lists_steps: bool) -> Moves:
    """`lists_steps` says that the algorithm holds all of a state's steps before it stores the first."""

    def watched(state: State) -> Iterator[Step]:
        count = 0
        for step in moves(state):
            if not (count := count + 1) % STEPS_BETWEEN_LOOKS:
                watch.check(workspace.stored() + count * lists_steps - SPARE_STATES)
            yield step

    return watched


class Watchdog:
    """Asks a slice that runs over to pause. If it `may_interrupt`, it ends one that passes a limit, as Ctrl-C would."""

    def __init__(self, workspace: Any, watch: Watch, *, may_interrupt: bool) -> None:
        self._workspace, self._watch, self._may_interrupt = workspace, watch, may_interrupt
        self._began = inf
        self._limit: LimitReached | None = None
        self._thread: Any = None

    def begin_slice(self) -> None:
        if self._thread is None:
            import threading

            if self._may_interrupt and self._watch.max_states < inf:
                import_module("ctypes")  # beside a busy thread, that would take as long as storing a million states
            self._searcher, self._closed = threading.get_ident(), threading.Event()
            self._thread = threading.Thread(target=self._keep_watch, daemon=True)
            self._thread.start()
        self._began = perf_counter()

    def end_slice(self) -> None:
        self._began = inf
        if self._limit:  # even if the user's function caught it
            raise self._limit

    def close(self) -> None:
        if self._thread:
            self._closed.set()  # also for a thread whose start Ctrl-C has cut short, and which cannot be joined yet
            if self._thread.is_alive():
                self._thread.join()

    def _keep_watch(self) -> None:
        while not self._closed.wait(self._next_wait()):
            seconds = perf_counter() - self._began
            if seconds > OVERRUN_SECONDS:
                self._workspace.hurry()
            if self._may_interrupt and seconds > 0:
                states = self._workspace.stored() - SPARE_STATES
                try:
                    if seconds > 3 * OVERRUN_SECONDS or states > self._watch.max_states:
                        self._watch.check(states, self._workspace.growth_bytes())
                except LimitReached as limit:
                    self._interrupt(limit)

    def _next_wait(self) -> float:
        room = self._watch.max_states - self._workspace.stored() if self._may_interrupt else inf
        return max(SHORTEST_WAIT_SECONDS, min(OVERRUN_SECONDS, room / FASTEST_STATES_PER_SECOND))

    def _interrupt(self, limit: LimitReached) -> None:
        import ctypes

        class Overrun(LimitReached):  # another thread can be sent only a class
            def __init__(self) -> None:
                super().__init__(*limit.args)

        arguments = ctypes.c_ulong(self._searcher), ctypes.py_object(Overrun)
        if self._began < inf:
            self._limit = limit
            ctypes.pythonapi.PyThreadState_SetAsyncExc(*arguments)

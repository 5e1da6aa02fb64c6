"""Compiling the kernels of tiles on a thread, so that limits, progress and Ctrl-C hold on the very first run too."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from types import FunctionType
from typing import Any

import numba  # noqa: F401 - first, or threads that import it at once can each get half of it
import numpy as np
from numba.core import event

from fewest.engine.sources import is_compiled
from fewest.limits.watch import SLICE_SECONDS, Watch

# Python waits for this thread before it exits. Otherwise runs under a short time limit would never get their kernels.
_compiler = ThreadPoolExecutor(1, "fewest-compile")
_jobs: dict[Callable[[], object], Future[None]] = {}


def is_ready(*kernels: Any) -> bool:
    """Whether calling them takes no more than loading, which would have to wait for any compiling."""
    is_idle = all(job.done() for job in _jobs.values())
    return all(kernel.signatures or (is_idle and is_compiled(kernel.py_func)) for kernel in kernels)


def compile_within(watch: Watch, warm_up: Callable[[], object]) -> None:
    """Wait for `warm_up`, which calls the kernels once. At a limit it goes on for the next search; Ctrl-C ends it."""
    abandon = _Abandon()
    if warm_up not in _jobs or _jobs[warm_up].done():
        _jobs[warm_up] = _compiler.submit(abandon.run, warm_up)
    job = _jobs[warm_up]
    try:
        while not job.done():
            watch.report(stage="compiling")
            watch.check()
            wait([job], SLICE_SECONDS)
    except KeyboardInterrupt:
        abandon.is_asked = True
        del _jobs[warm_up]
        raise
    job.result()


def interpreted(function: Any) -> Any:
    """A function of the kernels' modules that calls their Python text, and so waits for no compiler."""
    function = getattr(function, "py_func", function)
    names = dict(function.__globals__)
    for name in names.keys() & set(function.__code__.co_names):
        value = names[name]
        if value is np.uint64 or value is np.uint16:  # casts that only help the compiler
            names[name] = int
        elif hasattr(value, "py_func") or (isinstance(value, FunctionType) and value.__module__.startswith("fewest.")):
            names[name] = interpreted(value)
    return FunctionType(function.__code__, names, argdefs=function.__defaults__)


class _Abandon(event.Listener):  # type: ignore[misc]
    """Ends one thread's compiling between two of Numba's passes, when asked."""

    is_asked = False

    def run(self, warm_up: Callable[[], object]) -> None:
        self._thread = threading.current_thread()
        with event.install_listener("numba:run_pass", self):
            warm_up()

    def on_start(self, _: object) -> None:
        if self.is_asked and threading.current_thread() is self._thread:
            raise CancelledError

    def on_end(self, _: object) -> None:
        pass

"""A fork copies only the thread that calls it. The child must not wait for what another thread had begun."""

import _imp
import os
import sys
from _thread import RLock, get_ident
from time import monotonic, sleep
from types import FrameType
from weakref import WeakSet

LONGEST_IMPORT_SECONDS, POLL_SECONDS = 5, 0.001
no_fork = RLock()  # a fork waits for whoever holds it
_locks: WeakSet["ForkSafeLock"] = WeakSet()


class ForkSafeLock:
    """A re-entrant lock that a forked child finds free. What it guards must be of use when left half done."""

    def __init__(self) -> None:
        self.lock = RLock()
        _locks.add(self)

    def acquire(self, timeout: float = -1) -> bool:
        return self.lock.acquire(timeout=timeout)

    def release(self, *_: object) -> None:
        self.lock.release()

    __enter__, __exit__ = acquire, release


def around_fork(**hooks: object) -> None:
    """As `os.register_at_fork`, which Windows lacks."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(**hooks)  # type: ignore[arg-type]


def _free_locks() -> None:
    for holder in (*_locks, *_locked_properties()):
        if holder.lock.acquire(blocking=False):
            holder.lock.release()
        else:
            holder.lock = RLock()


def _locked_properties() -> list[ForkSafeLock]:
    """Before Python 3.12, a `cached_property` has one lock for all the instances of its class."""
    modules = [module for name, module in [*sys.modules.items()] if name.startswith("fewest.") and module]
    classes = {value for module in modules for value in vars(module).values() if issubclass(type(value), type)}
    members = [member for cls in classes for member in vars(cls).values()]
    return [member for member in members if type(member).__name__ == "cached_property" and hasattr(member, "lock")]


def _finish_imports() -> None:
    """fewest imports late, on any thread, and a module that is half imported would stay so in the child.

    No import can begin under Python's own import lock, so this returns with that held.
    """
    deadline = monotonic() + LONGEST_IMPORT_SECONDS
    _imp.acquire_lock()
    while _is_another_thread_importing() and monotonic() < deadline:
        _imp.release_lock()
        _let_imports_run()
        _imp.acquire_lock()


def _let_imports_run() -> None:
    """Many modules ask for a logger as they load, and `logging` may have taken its lock for this fork already."""
    loggers = getattr(sys.modules.get("logging"), "_lock", None)
    if loggers and loggers._is_owned():
        loggers.release()
        try:
            sleep(POLL_SECONDS)
        finally:
            loggers.acquire()
    else:
        sleep(POLL_SECONDS)


def _is_another_thread_importing() -> bool:
    return any(_imports_for_fewest(frame) for thread, frame in sys._current_frames().items() if thread != get_ident())


def _imports_for_fewest(frame: FrameType) -> bool:
    while caller := frame.f_back:
        packages = {str(each.f_globals.get("__package__")).partition(".")[0] for each in (frame, caller)}
        is_importing = any(each.f_code.co_filename.startswith("<frozen importlib") for each in (frame, caller))
        if is_importing and "fewest" in packages:
            return True
        frame = caller
    return False


around_fork(before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=no_fork.release)
around_fork(before=_finish_imports, after_in_parent=_imp.release_lock, after_in_child=_imp.release_lock)
around_fork(after_in_child=_free_locks)

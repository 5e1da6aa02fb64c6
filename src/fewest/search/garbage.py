"""Keeps Python's cycle collector from walking a search's states, which are not garbage, again and again."""

import gc

from fewest.forks import ForkSafeLock, around_fork

OBJECTS_PER_STATE = 4
SPARE_OBJECTS = 100_000

_lock = ForkSafeLock()
_pausers: set["CollectorPaused"] = set()  # those that have a share in turning it off


class CollectorPaused:
    """The last block to end, on any thread, turns it on again."""

    def __enter__(self) -> None:
        with _lock:
            if _pausers or gc.isenabled():
                _pausers.add(self)
                gc.disable()

    def __exit__(self, *exception: object) -> None:
        if gc.get_count()[0] > SPARE_OBJECTS and not gc.get_freeze_count():
            gc.freeze()  # with the next line, this makes the states old, or the next allocation would walk them all
            gc.unfreeze()
        with _lock:
            if _pausers == {self}:
                gc.enable()
            _pausers.discard(self)


def collect_if_littered(stored_states: int) -> None:
    """The user's functions, or other threads, may leave cycles. Those show as more objects than the states explain."""
    if gc.get_count()[0] > SPARE_OBJECTS + OBJECTS_PER_STATE * stored_states:
        gc.collect(1)


def _resume_in_child() -> None:
    """A fork does not copy the threads that would have."""
    if _pausers:
        _pausers.clear()
        gc.enable()


around_fork(after_in_child=_resume_in_child)

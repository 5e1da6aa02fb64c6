"""Keeps Python's cycle collector from walking a search's states, which are not garbage, again and again."""

import gc

OBJECTS_PER_STATE = 4
SPARE_OBJECTS = 100_000


class CollectorPaused:
    def __enter__(self) -> None:
        self._was_enabled = gc.isenabled()
        gc.disable()

    def __exit__(self, *exception: object) -> None:
        if gc.get_count()[0] > SPARE_OBJECTS and not gc.get_freeze_count():
            gc.freeze()  # with the next line, this makes the states old, or the next allocation would walk them all
            gc.unfreeze()
        if self._was_enabled:
            gc.enable()


def collect_if_littered(stored_states: int) -> None:
    """The user's functions, or other threads, may leave cycles. Those show as more objects than the states explain."""
    if gc.get_count()[0] > SPARE_OBJECTS + OBJECTS_PER_STATE * stored_states:
        gc.collect(1)

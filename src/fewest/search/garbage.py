"""Keeps Python's cycle collector from walking a search's states, which are not garbage, again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_PER_STATE = 4
SPARE_OBJECTS = 100_000


@contextmanager
def collector_paused() -> Iterator[None]:
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > SPARE_OBJECTS and not gc.get_freeze_count():
            gc.freeze()  # with the next line, this makes the states old, or the next allocation would walk them all
            gc.unfreeze()
        if enabled:
            gc.enable()


def collect_if_littered(stored_states: int) -> None:
    """The user's functions, or other threads, may leave cycles. Those show as more objects than the states explain."""
    if gc.get_count()[0] > SPARE_OBJECTS + OBJECTS_PER_STATE * stored_states:
        gc.collect(1)

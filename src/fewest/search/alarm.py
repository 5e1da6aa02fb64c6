"""Ends a slice of search that runs over, as one does when its states turn out far dearer than the last ones."""

import threading
from collections.abc import Callable

OVERRUN_SECONDS = 0.06


class Alarm:
    """Once started, it calls `hurry` whenever a whole interval passes without a `reset`."""

    def __init__(self, hurry: Callable[[], None]) -> None:
        self._hurry, self._was_reset = hurry, True
        self._thread: threading.Thread | None = None

    def reset(self) -> None:
        self._was_reset = True
        if self._thread is None:
            self._closed = threading.Event()
            self._thread = threading.Thread(target=self._watch, daemon=True)
            self._thread.start()

    def close(self) -> None:
        if self._thread and self._thread.is_alive():
            self._closed.set()
            self._thread.join()

    def _watch(self) -> None:
        while not self._closed.wait(OVERRUN_SECONDS):
            if not self._was_reset:
                self._hurry()
            self._was_reset = False

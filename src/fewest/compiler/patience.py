"""How long `auto` is prepared to wait for the compiler."""

from math import inf
from time import perf_counter


class Postponed(BaseException):
    """Compiling needs more time than the search has earned so far. It is no error, so no handler of errors sees it."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds  # what to allow at the next attempt


class Patience:
    def __init__(self, seconds: float = inf) -> None:
        self._seconds, self._began = seconds, perf_counter()
        self.is_limited = seconds < inf

    def expect(self, more_seconds: float = 0.0) -> None:
        """Raise `Postponed` unless there is time for work that will take about this long."""
        if perf_counter() - self._began + more_seconds > self._seconds:
            raise Postponed(max(self._seconds, 1.5 * more_seconds))

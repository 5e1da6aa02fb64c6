"""The threads, the limits and the tally of one call's native work."""

from collections.abc import Callable
from functools import partial
from typing import Any

from fewest.engine.arrays import ITEM_BYTES, Array, zeros
from fewest.limits.limiter import Limiter
from fewest.parallel.threads import ThreadPool
from fewest.result import Statistics

TASKS_A_WAVE = 64  # for each thread


class Effort:
    def __init__(self, limiter: Limiter, workers: int = 1, work: Statistics | None = None) -> None:
        self.limiter, self.workers, self.work = limiter, workers, work or Statistics()
        self.shown: dict[str, Any] = {}  # more fields of `Progress`

    def poll(self, fraction: float | None = None) -> None:
        """Raises `LimitReached`."""
        work = self.work
        self.limiter.check(max(work.expanded, work.stored))
        self.limiter.report(expanded=work.expanded, stored=work.stored, **self.shown)

    def zeros(self, size: int, item: str) -> Array:
        self.limiter.check(more_bytes=size * ITEM_BYTES[item])
        return zeros(size, item)

    def share(self, task: Callable[[int, int], Any], numbers: range, step: int) -> list[Any]:
        """Call `task(first, last)` over the numbers, `step` at a time, on all the threads."""

        def shifted(start: int, first: int, last: int) -> Any:
            return task(start + first, start + last)

        results, wave, pool = [], step * TASKS_A_WAVE * self.workers, ThreadPool(self.workers, self.poll)
        for start in numbers[::wave]:
            results += pool.map_ranges(partial(shifted, start), min(wave, numbers.stop - start), step)
        return results

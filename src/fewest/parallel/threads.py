"""A loop that is shared out among threads, for kernels that release the GIL."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple


class ThreadPool(NamedTuple):
    workers: int = 1
    # Called between slices with the fraction that is done, if that is known. It may raise to end the work.
    on_progress: Callable[[float | None], object] = lambda done: None

    def part(self, before: float, share: float) -> "ThreadPool":
        """The same pool, for one share of a larger job."""
        return ThreadPool(self.workers, lambda done: self.on_progress(before + share * (done or 0)))

    def map_ranges(
        self, work: Callable[[int, int], Any], count: int, step: int, done: float | None = None
    ) -> list[Any]:
        """Call `work(first, last)` over `range(count)`, `step` at a time."""
        self.on_progress(done)
        if count <= step:
            return [work(0, count)]
        pool, results = ThreadPoolExecutor(self.workers, "fewest-build"), []
        try:
            for result in pool.map(lambda first: work(first, min(first + step, count)), range(0, count, step)):
                results.append(result)
                self.on_progress(done)
        finally:
            pool.shutdown(cancel_futures=True)
        return results

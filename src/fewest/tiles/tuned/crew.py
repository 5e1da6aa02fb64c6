"""The threads that build tables."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple


def core_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Crew(NamedTuple):
    workers: int = 1
    pulse: Callable[[float | None], object] = lambda done: None  # called between slices; it may raise to end the work

    def part(self, before: float, share: float) -> "Crew":
        """The same crew, for one share of a larger job."""
        return Crew(self.workers, lambda done: self.pulse(before + share * (done or 0)))

    def share(self, work: Callable[[int, int], Any], count: int, step: int, done: float | None = None) -> list[Any]:
        """Call `work(first, last)` over `range(count)`, `step` at a time."""
        self.pulse(done)
        if count <= step:
            return [work(0, count)]
        pool, results = ThreadPoolExecutor(self.workers, "fewest-build"), []
        try:
            for result in pool.map(lambda first: work(first, min(first + step, count)), range(0, count, step)):
                results.append(result)
                self.pulse(done)
        finally:
            pool.shutdown(cancel_futures=True)
        return results

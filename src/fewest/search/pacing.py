"""Keeps to the limits during work on what a search has found."""

from collections.abc import Iterable, Iterator
from time import perf_counter
from typing import Any

from fewest.limits.limiter import SLICE_SECONDS, Limiter
from fewest.search.run import Run

ITEMS_BETWEEN_LOOKS = 64


class Pacer:
    def __init__(self, limiter: Limiter, run: Run[Any], stage: str) -> None:
        self._limiter, self._work, self._stage = limiter, run.work, stage
        self._next_look = perf_counter() + SLICE_SECONDS

    def look(self) -> None:
        """Raises `LimitReached`."""
        if perf_counter() > self._next_look:
            self._limiter.check()
            self._limiter.report(stage=self._stage, expanded=self._work.expanded, stored=self._work.stored)
            self._next_look = perf_counter() + SLICE_SECONDS

    def paced(self, items: Iterable[Any]) -> Iterator[Any]:
        for number, item in enumerate(items):
            if not number % ITEMS_BETWEEN_LOOKS:
                self.look()
            yield item

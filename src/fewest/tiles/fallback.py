"""Short solutions, found in turns with a proof, so that a search which is cut off still has an answer."""

import math
from collections.abc import Iterator
from time import perf_counter

from fewest.limits.limiter import SLICE_SECONDS, Limiter
from fewest.tiles.best_path import BestPath

EARLY_SECONDS, EARLY_SHARE = 0.3, 0.5  # the first slices shorten a solution the most
LONGEST_SLICE_SECONDS = 1.5 * SLICE_SECONDS  # what the first takes beyond this went to loading or compiling
MOST_CELLS_INTERPRETED = 150


class Fallback:
    """Offers each better solution to the `path`. NumPy is imported on its first turn."""

    def __init__(self, path: BestPath) -> None:
        self.seconds = self.setup_seconds = 0.0
        self._puzzle, self._offer, self._share = path.puzzle, path.offer, 1.0
        self._solutions: Iterator[list[int] | None] | None = None

    def take_turn(self, limiter: Limiter, share: float, head_start: float = 0) -> bool:
        """Work for one slice, and say so, unless that would pass `share` of the time since the proof's head start."""
        since, self._share = limiter.elapsed - head_start, share
        if is_due := self.seconds < max(share * since, min(EARLY_SHARE * since, EARLY_SECONDS)):
            self._advance(limiter)
        return is_due

    def make_sure(self, least_seconds: float = 0) -> None:
        """Offer some solution at once, and work on it until it has had `least_seconds`. This compiles nothing."""
        from fewest.tiles.approximate.peeling import peeled
        from fewest.tiles.compiling import SHORTENING, interpreted

        if SHORTENING.is_ready():
            self._solutions = None  # Ctrl-C may have ended it
            while not self._solutions or self.seconds < least_seconds:
                self._advance(Limiter(progress=False))
        elif len(self._puzzle.start) <= MOST_CELLS_INTERPRETED:
            self._offer(interpreted(peeled)(self._puzzle))

    def _advance(self, limiter: Limiter) -> None:
        began, is_first = perf_counter(), self._solutions is None
        try:
            self._solutions = self._solutions or self._start(limiter)
            if (found := next(self._solutions)) is not None:
                self._offer(found)
        finally:
            seconds = perf_counter() - began
            own = min(seconds, LONGEST_SLICE_SECONDS if is_first else math.inf)
            self.seconds, self.setup_seconds = self.seconds + own, self.setup_seconds + seconds - own

    def _start(self, limiter: Limiter) -> Iterator[list[int] | None]:
        from fewest.tiles.approximate.widening import improving_solutions
        from fewest.tiles.compiling import SHORTENING

        SHORTENING.prepare(limiter)

        def seconds_left() -> float:
            left = limiter.seconds_left
            return max(self._share * left, min(EARLY_SHARE * left, EARLY_SECONDS - self.seconds))

        return improving_solutions(self._puzzle, limiter, seconds_left)

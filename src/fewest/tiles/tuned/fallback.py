"""Solutions that are short but not proved, so that a search which is cut off still has an answer."""

from collections.abc import Iterator
from itertools import islice
from math import inf
from time import perf_counter

from fewest.search.watch import SLICE_SECONDS, Watch
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.tuned.proof import Proof

HEAD_START_SECONDS = 1.0  # the proof has at most this long to itself, or this share of a time limit:
HEAD_START_SHARE = 0.05
EARLY_SHARE, EARLY_SECONDS = 0.5, 0.3  # under a time limit, since the first slices shorten a solution the most
STEADY_SHARE = 0.05


class Fallback:
    def __init__(self, proof: Proof) -> None:
        self.seconds = self.setup_seconds = 0.0
        self._proof = proof
        self._solutions: Iterator[list[int] | None] | None = None

    def take_turn(self, watch: Watch) -> None:
        """Work on a solution for one slice, if that is due."""
        if not self._proof.proved and self.seconds < self._due(watch):
            self._advance(watch)

    def make_sure(self) -> None:
        """Find some solution, if there is none yet."""
        if self._proof.best is None:
            self._solutions = None  # Ctrl-C may have ended it
            self._advance(Watch(progress=False))

    def _due(self, watch: Watch) -> float:
        since = watch.elapsed - min(HEAD_START_SECONDS, HEAD_START_SHARE * watch.max_seconds)
        return max(STEADY_SHARE * since, min(EARLY_SHARE * since, EARLY_SECONDS) if watch.max_seconds < inf else 0)

    def _advance(self, watch: Watch) -> None:
        from fewest.tiles.rough import improving_solutions

        began = perf_counter()
        self._solutions = self._solutions or improving_solutions(self._proof.puzzle, watch)
        if (found := next(self._solutions)) is not None:
            self._proof.offer(found)
        seconds = perf_counter() - began
        self.seconds += min(seconds, 10 * SLICE_SECONDS)
        self.setup_seconds += max(0, seconds - 10 * SLICE_SECONDS)  # a slice that long was compiling


def warm_up() -> None:
    """Compile now what a search under a time limit would otherwise compile on the clock."""
    from fewest.tiles.rough import improving_solutions

    list(islice(improving_solutions(Puzzle.of("8 6 7/2 5 4/3 0 1"), Watch(progress=False)), 2))

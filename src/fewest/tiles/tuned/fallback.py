"""Solutions that are short but not proved, so that a search which is cut off still has an answer."""

from collections.abc import Iterator
from itertools import islice
from time import perf_counter

from fewest.limits.watch import SLICE_SECONDS, Watch
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.tuned.proof import Proof

HEAD_START_SECONDS, HEAD_START_SHARE = 1.0, 0.05  # the proof is alone for this long, or for this share of a time limit
EARLY_SECONDS, EARLY_SHARE = 0.3, 0.5  # the first slices shorten a solution the most
STEADY_SHARE = 0.03
LONGEST_SLICE_SECONDS = 1.5 * SLICE_SECONDS  # what a slice takes beyond this went to loading or compiling
PARTING_SECONDS = 3 * SLICE_SECONDS  # of work in all, before a solution is given for Ctrl-C


class Fallback:
    def __init__(self, proof: Proof) -> None:
        self.seconds = self.setup_seconds = 0.0
        self._proof = proof
        self._solutions: Iterator[list[int] | None] | None = None

    def take_turn(self, watch: Watch) -> None:
        """Work on a solution for one slice, if that is due."""
        since = watch.elapsed - min(HEAD_START_SECONDS, HEAD_START_SHARE * watch.max_seconds)
        if not self._proof.proved and self.seconds < max(STEADY_SHARE * since, min(EARLY_SHARE * since, EARLY_SECONDS)):
            self._advance(watch)

    def make_sure(self, least_seconds: float = 0) -> None:
        """Find some solution if there is none yet, and work on it until it has had `least_seconds`."""
        self._solutions = None  # Ctrl-C may have ended it
        while self._proof.best is None or (self.seconds < least_seconds and not self._proof.proved):
            self._advance(Watch(progress=False))

    def _advance(self, watch: Watch) -> None:
        began = perf_counter()
        self._solutions = self._solutions or _solutions(self._proof.puzzle, watch)
        if (found := next(self._solutions)) is not None:
            self._proof.offer(found)
        seconds = perf_counter() - began
        self.seconds += min(seconds, LONGEST_SLICE_SECONDS)
        self.setup_seconds += max(0, seconds - LONGEST_SLICE_SECONDS)


def warm_up() -> None:
    """Compile now what a search under a time limit would otherwise compile on the clock."""
    list(islice(_solutions(Puzzle.of("8 6 7/2 5 4/3 0 1"), Watch(progress=False)), 2))


def _solutions(puzzle: Puzzle, watch: Watch) -> Iterator[list[int] | None]:
    from fewest.tiles.approximate import improving_solutions

    return improving_solutions(puzzle, watch)

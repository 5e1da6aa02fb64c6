"""Ever wider attempts at a short solution, fitted to the time that is left."""

import math
from collections.abc import Callable, Generator, Iterator
from itertools import pairwise
from random import Random
from time import perf_counter

from fewest.limits.limiter import SLICE_SECONDS, UNMETERED_BYTES, Limiter
from fewest.tiles.approximate.attempt import attempt, is_swept, moves_ahead
from fewest.tiles.approximate.beam import BYTES_PER_STATE
from fewest.tiles.approximate.field import field_of
from fewest.tiles.approximate.peeling import peeled
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.rules import slide_along

FIRST_WIDTH, WIDENING = 6, 6
ENDING_WIDTH_SHARE = 0.6  # how an ending turns out is mostly luck, so many tries beat a wide one
MAX_WIDTH = 200_000  # a layer is never cut short, and this many states take a few slices' time
POWER, POWER_SPREAD = 1.75, 0.15
# Of the time left, for the widest attempt. The end of a small board's solution is worth several more tries.
SMALL_BOARD_SHARE, SWEPT_BOARD_SHARE = 0.5, 0.9
KEPT_SHARES = 0.45, 0.72  # of the moves that a solution should take, before an ending that is tried again
ASSUMED_STATES, ASSUMED_SECONDS = 100_000, 0.015  # the speed, until it has been measured


def improving_solutions(
    puzzle: Puzzle, limiter: Limiter, seconds_left: Callable[[], float] = lambda: math.inf
) -> Iterator[list[int] | None]:
    """The blank's cells in ever shorter solutions of a solvable puzzle, and None after each slice of work between.

    The first item is a solution. It ends only for a single row or column, whose first solution is the shortest.
    `limiter` bounds the beam's memory, and `seconds_left` tells how much work to plan. Stopping is up to the caller.
    """
    if min(puzzle.shape) == 1:
        yield slide_along(puzzle.start, puzzle.goal)
        return
    yield (best := peeled(puzzle))
    pace, random, power, width = _Pace(puzzle, seconds_left), Random(0), POWER, 0
    moves = moves_ahead(field_of(puzzle, 0))
    while True:
        affordable, wanted, kept = pace.affordable(moves), max(FIRST_WIDTH, width * WIDENING), 0
        if affordable > width:  # the last that fits takes all that there is
            widest = width = _fitting(affordable if affordable < wanted * WIDENING else wanted, limiter, max(1, width))
        else:
            kept = int(min(moves, len(best)) * random.uniform(*KEPT_SHARES))
            widest = max(1, int(ENDING_WIDTH_SHARE * width))
        if is_swept(*puzzle.shape) and affordable < wanted * WIDENING:  # each sweep is fitted anew, to a truer speed
            widest = _fitting(2 * widest, limiter, widest)
        rest = attempt(_after(puzzle, best[:kept]), pace.up_to(widest), power, len(best) - kept)
        ending = yield from pace.in_slices(rest)
        is_shorter = ending is not None and kept + len(ending) < len(best)
        if ending is not None and is_shorter:
            best = best[:kept] + ending
        yield best if is_shorter else None
        if kept or width < wanted:  # another way of ranking leads down other paths
            power = random.uniform(POWER - POWER_SPREAD, POWER + POWER_SPREAD)


class _Pace:
    """Measures how fast the beam goes."""

    def __init__(self, puzzle: Puzzle, seconds_left: Callable[[], float]) -> None:
        self._seconds_left = seconds_left
        self._share = SWEPT_BOARD_SHARE if is_swept(*puzzle.shape) else SMALL_BOARD_SHARE
        self._states, self._seconds = ASSUMED_STATES, ASSUMED_SECONDS

    def affordable(self, moves: float) -> float:
        """The width at which so many moves take their share of the time left."""
        return max(1, self._share * self._seconds_left() * self._states / self._seconds / (moves + 1))

    def up_to(self, widest: int) -> Callable[[float], int]:
        return lambda moves: int(min(widest, self.affordable(moves)))

    def in_slices(self, work: Generator[int, None, list[int] | None]) -> Generator[None, None, list[int] | None]:
        while True:
            began = perf_counter()
            try:
                while perf_counter() - began < SLICE_SECONDS:
                    self._states += next(work)
            except StopIteration as ended:
                return ended.value
            finally:
                self._seconds += min(perf_counter() - began, 5 * SLICE_SECONDS)  # the rest went to loading kernels
            yield None


def _fitting(width: float, limiter: Limiter, otherwise: int) -> int:
    width = int(max(1, min(width, MAX_WIDTH, limiter.max_states)))
    size = width * BYTES_PER_STATE
    fits = size < min(UNMETERED_BYTES, limiter.max_memory / 2) or size < limiter.spare_memory() / 2
    return width if fits else otherwise


def _after(puzzle: Puzzle, blank_cells: list[int]) -> Puzzle:
    tiles = list(puzzle.start)
    for blank, cell in pairwise([tiles.index(0), *blank_cells]):
        tiles[blank], tiles[cell] = tiles[cell], 0
    return puzzle._replace(start=tuple(tiles))

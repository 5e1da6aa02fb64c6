"""How far the search of one board has got."""

from __future__ import annotations

from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from fewest.tiles.best_path import BestPath
from fewest.tiles.board import Shape
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.tuned.grid import DIRECTIONS
from fewest.tiles.tuned.kernels.records import MAX_CELLS, MAX_DEPTH, MAX_TRACKS, MOVES_PER_PATH_BYTE, Array
from fewest.tiles.tuned.plans import Kind, TablePlan

NO_VIEWS = bytes(2 * MAX_TRACKS)
DIRECTIONS_OF_BYTE = [[byte >> 2 * move & 3 for move in range(MOVES_PER_PATH_BYTE)] for byte in range(256)]


class Pass(NamedTuple):
    """One pass of IDA* over a board, in the fields of `ATTEMPT`."""

    bound: int = 0  # no solution is shorter
    probes: int = 0
    estimate: int = 0
    backward: bool = False


class Bundle(NamedTuple):
    """Open nodes that one task searches below."""

    nodes: Array
    plan: TablePlan | None  # whose entries they hold
    views: bytes = NO_VIEWS  # which of them, if it has a collection


class Proof(BestPath):
    """A board's current pass, and what is left of it: the bundles, or all of it if there are none.

    Every change keeps that true at each step, since Ctrl-C may fall between any two and a checkpoint follow.
    """

    def __init__(self, puzzle: Puzzle, number: int = 0) -> None:
        super().__init__(puzzle)
        self.number = number
        self.kind, homes = goal_of(puzzle.rows, puzzle.cols, puzzle.goal)
        self.tiles = named_by_home(puzzle.start, homes)
        self.current = Pass()
        self.views = NO_VIEWS  # of a collection, as in `ATTEMPT`
        self.survey_at = 0  # the number of nodes generated at which to choose them again
        self.bundles: dict[int, Bundle] = {}  # by id
        self.running: set[int | None] = set()  # the bundles that tasks have; None stands for the whole board
        self.expanded = self.generated = 0
        self.seconds = 0.0  # over all its tasks

    @property
    def bound(self) -> int:
        return self.current.bound

    @property
    def proved(self) -> bool:
        return self.best is not None and len(self.best) <= self.bound

    @property
    def searchable(self) -> bool:
        return not self.proved and self.bound <= MAX_DEPTH

    def offer_path(self, path: bytes, length: int, backward: bool = False) -> None:
        steps = [down * self.puzzle.cols + right for down, right in DIRECTIONS]
        moves = [steps[direction] for direction in directions(path, length)]
        if backward:
            moves = [-step for step in reversed(moves)]
        self.offer(list(accumulate(moves, initial=self.puzzle.start.index(0)))[1:])

    def advance(self, searched: int | None, reached: Pass, left: list[Bundle]) -> None:
        """Swap a bundle, or the whole board, for what its task left open. One that left none reached the next pass."""
        if searched is None:
            self.current = reached
        bundles = {key: bundle for key, bundle in self.bundles.items() if key != searched}
        self.bundles = bundles | {id(bundle): bundle for bundle in left}
        if not self.bundles:
            self.current = reached


def directions(path: bytes, length: int) -> list[int]:
    used = path[: length // MOVES_PER_PATH_BYTE + 1]
    return list(chain.from_iterable(map(DIRECTIONS_OF_BYTE.__getitem__, used)))[:length]


def named_by_home(board: tuple[int, ...], homes: bytes) -> bytes:
    return bytes(board).translate(homes).ljust(MAX_CELLS, b"\0")


@lru_cache(maxsize=16)
def goal_of(rows: int, cols: int, goal: tuple[int, ...]) -> tuple[Kind, bytes]:
    return Kind(Shape(rows, cols), goal.index(0)), bytes.maketrans(bytes(goal), bytes(range(len(goal))))

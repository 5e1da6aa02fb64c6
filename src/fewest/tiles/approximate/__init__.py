"""Boards that pattern tables cannot help with: short solutions for any size, and proofs for the easy ones."""

from functools import cache

from fewest.tiles.approximate.attempt import attempt
from fewest.tiles.approximate.beam import advance
from fewest.tiles.approximate.field import drop_backtracks
from fewest.tiles.approximate.peeling import peel, peeled
from fewest.tiles.approximate.widening import POWER, improving_solutions
from fewest.tiles.puzzle import Puzzle

__all__ = ["KERNELS", "improving_solutions", "peeled", "warm_up"]

KERNELS = peel, drop_backtracks, advance


@cache
def warm_up() -> None:
    """Load the kernels, or compile them."""
    puzzle = Puzzle(3, 2, (1, 2, 3, 4, 0, 5), (1, 2, 3, 4, 5, 0))
    peeled(puzzle)
    list(attempt(puzzle, lambda moves: 1, POWER, 10))

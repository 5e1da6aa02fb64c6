"""Sliding-tile puzzles: any rectangle, from any start to any goal."""

from typing import TYPE_CHECKING

from fewest.tiles.board import ANY, Board
from fewest.tiles.notation import apply, spell
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.queries import hamming, is_solvable, legal_moves, linear_conflict, manhattan
from fewest.tiles.reading import read
from fewest.tiles.rules import Move, Push
from fewest.tiles.scrambling import scramble

if TYPE_CHECKING:
    from fewest.tiles.solving import solve, solve_many
else:

    def __getattr__(name: str) -> object:
        """The solvers are imported on first use: reading and scrambling need none of them."""
        if name not in ("solve", "solve_many"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from fewest.tiles import solving

        return getattr(solving, name)


__all__ = [
    "ANY",
    "Board",
    "Move",
    "Push",
    "Puzzle",
    "apply",
    "hamming",
    "is_solvable",
    "legal_moves",
    "linear_conflict",
    "manhattan",
    "read",
    "scramble",
    "solve",
    "solve_many",
    "spell",
]

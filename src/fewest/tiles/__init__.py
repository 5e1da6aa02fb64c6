"""Sliding-tile puzzles: any rectangle, from any start to any goal."""

from fewest.tiles.board import ANY, Board
from fewest.tiles.notation import apply, spell
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.queries import hamming, is_solvable, legal_moves, linear_conflict, manhattan
from fewest.tiles.reading import read
from fewest.tiles.rules import Move, Push
from fewest.tiles.scrambling import scramble
from fewest.tiles.solving import solve, solve_many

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

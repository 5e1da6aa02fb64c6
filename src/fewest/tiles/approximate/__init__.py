"""Boards that pattern tables cannot help with: short solutions for any size, and proofs for the easy ones."""

from fewest.tiles.approximate.attempts import improving_solutions

__all__ = ["improving_solutions"]

"""Boards that pattern tables cannot help with: short solutions for any size, and proofs for the easy ones."""

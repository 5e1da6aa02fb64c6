"""Tile puzzles on the general search core: easy boards, named algorithms, and the variants."""

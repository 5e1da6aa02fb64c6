"""Compiled problems: keeping them, finding them again, and running them. Nothing here loads the translator."""

"""A local web page for playing, solving and studying the puzzles."""

from fewest.web.server import serve

__all__ = ["serve"]

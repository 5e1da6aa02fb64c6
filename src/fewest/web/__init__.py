"""A local web page for playing, solving and studying the puzzles.

Each question is a POST to `/api/NAME`, which is private to the page. `subjects/` has what it needs of each puzzle.
`static/` is the page: plain modules with no build step and no search of their own, whose one state is in `address.js`.
A new menu goes in `SCENES` of tests/web/test_sweeps.py, and docs/make_picture.py remakes the README's picture.
"""

from fewest.web.server import serve

__all__ = ["serve"]

"""What the tests of pictures and of the page share."""

import os
import shutil

import pytest

import fewest

MARKUP = '</script><b>"&'
SWAP = """format = 2
boat.seats = 2
[travellers]
hens = 3
foxes = { count = 2, across = 2, ends = "left" }"""
PORTERS = """format = 2
boat.seats = 2
[travellers]
porters = { count = 2, trips = 3, singular = "porter" }
guests = { count = 2, trips = 1, singular = "guest" }"""
# It has no solution without its island.
ISLAND = """format = 2
islands = 1
boat.seats = 2
[travellers]
farmer = 1
goat = { rows = false }
wolves = { count = 3, rows = false, singular = "wolf" }
[[rules]]
unsafe = "goat"
with = "wolves"
unless = "farmer"
"""


def program(*names):
    """The path of the first of these programs that is installed. Without one, CI fails and anyone else skips."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up(f"these tests need {names[0]} on PATH, and it is not installed")


def counting(last, label="add 1"):
    """A user's own problem, solved: count from 0 to `last`."""
    return fewest.solve(0, lambda number: [(label, number + 1)] if number < last else [], last, engine="python")


def worded(text):
    """A user's own problem, solved, in which `text` is both a move and a state."""
    return fewest.solve("first", lambda state: [(text, text)], text)

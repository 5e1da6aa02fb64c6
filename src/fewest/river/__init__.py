"""River crossings: sheep and wolves, the built-in classics, and any puzzle described in a file.

The search is A* on the `bounds`. `problems.py` first offers it only the likely crossings, among which a solution that
meets the bound is optimal, and then all of them. `symmetry.py` merges the states that differ only in who is who.
"""

from fewest.river.choosing import describe
from fewest.river.model import Boat, Breach, Kind, Rule
from fewest.river.puzzle import Puzzle
from fewest.river.reading import BUILT_IN, built_in, parse, read
from fewest.river.solving import solutions, solve
from fewest.river.wording import aim, rules

__all__ = [
    "BUILT_IN",
    "Boat",
    "Breach",
    "Kind",
    "Puzzle",
    "Rule",
    "aim",
    "built_in",
    "describe",
    "parse",
    "read",
    "rules",
    "solutions",
    "solve",
]

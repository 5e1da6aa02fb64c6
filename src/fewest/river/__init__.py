"""River crossings: sheep and wolves, the built-in classics, and any puzzle described in a file."""

from fewest.river.choosing import describe
from fewest.river.puzzle import Boat, Breach, Kind, Puzzle, Rule
from fewest.river.reading import BUILT_IN, built_in, read
from fewest.river.solving import solutions, solve

__all__ = ["BUILT_IN", "Boat", "Breach", "Kind", "Puzzle", "Rule", "built_in", "describe", "read", "solutions", "solve"]

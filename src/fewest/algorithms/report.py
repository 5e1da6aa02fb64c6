"""What an algorithm tells its driver."""

from typing import NamedTuple

from fewest.problem import Cost, State

PAUSED = 0  # call the algorithm again to go on
FOUND = 1  # `state` is a goal
EXHAUSTED = 2  # nothing is left to expand


class Report(NamedTuple):
    event: int
    state: State
    priority: Cost  # what the algorithm orders its work by, and has got up to: a depth, a cost or an f
    expanded: int
    generated: int

"""Words for what a claim takes on trust, of the user's own functions."""

from functools import reduce

from fewest.messages import Message
from fewest.problem import Problem

ASSUMED = {
    "heuristic": Message("if-admissible", "the heuristic never overestimates"),
    "backward": Message("if-reversible", "`backward` misses no move"),
    "key": Message("if-alike", "states with equal keys behave alike"),
}


def assumptions(problem: Problem, *, bounded: bool = True) -> str:
    """Empty if there are none. A heuristic counts only where the claim is `bounded` by its estimates."""
    roles = [role for role in ASSUMED if getattr(problem, role) and (bounded or role != "heuristic")]
    return reduce(_both, map(ASSUMED.__getitem__, roles)) if roles else ""


def _both(one: Message, other: Message) -> Message:
    return Message("if-both", "{one} and {other}", one=one, other=other)

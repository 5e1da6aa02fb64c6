"""What the example states tell that their classes do not."""

import gc
from collections.abc import Sequence
from itertools import islice
from typing import Any

from fewest.problem import Moves, State
from fewest.steps import first_steps

MOST_STATES, MOST_STEPS, MOST_PARTS = 3, 8, 2000


def classes_made_anew(moves: Moves, examples: Sequence[State]) -> set[type]:
    """Those of the objects that are not the very same when the moves from a state are listed twice."""
    try:
        pairs: list[Any] = [
            [[step[1] for step in first_steps(moves, state, MOST_STEPS)] for _ in range(2)]
            for state in examples[:MOST_STATES]
        ]
    except Exception:  # the search reports it, if it gets there
        return set()
    classes = set()
    for one, other in islice(pairs, MOST_PARTS):
        if one is not other:
            classes.add(type(one))
            pairs += zip(gc.get_referents(one), gc.get_referents(other), strict=False)
    return classes

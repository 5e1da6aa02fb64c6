"""The words that describe a search problem."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

State: TypeAlias = Any  # anything hashable
Cost: TypeAlias = Any  # an int, float or Fraction, not negative
Step: TypeAlias = Sequence[Any]  # (move, next_state) or (move, next_state, cost)
Moves: TypeAlias = Callable[[State], Iterable[Step]]
Heuristic: TypeAlias = Callable[[State], Cost]


class Problem(NamedTuple):
    """The arguments of `fewest.solve` that say what to search: `fewest.solve(**problem._asdict())`."""

    start: State
    moves: Moves
    goal: Any  # a state, or a function from a state to a bool
    heuristic: Heuristic | None = None
    backward: Moves | None = None

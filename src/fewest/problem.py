"""The words that describe a search problem."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

State: TypeAlias = Any  # anything hashable
Cost: TypeAlias = Any  # an int, float or Fraction, not negative
Step: TypeAlias = Any  # (move, next_state) or (move, next_state, cost)
Moves: TypeAlias = Callable[[State], Iterable[Step]]
Heuristic: TypeAlias = Callable[[State], Cost]

# The user's own types of state and move. Left out, they are `Any`, which `typing` can say only from Python 3.13 on.
if TYPE_CHECKING:
    import typing_extensions

    StateT = typing_extensions.TypeVar("StateT", default=Any)
    MoveT = typing_extensions.TypeVar("MoveT", default=Any)
else:
    StateT, MoveT = TypeVar("StateT"), TypeVar("MoveT")

MovesOf: TypeAlias = Callable[[StateT], Iterable[tuple[MoveT, StateT] | tuple[MoveT, StateT, Cost] | list[Any]]]


class Problem(NamedTuple):
    """The arguments of `fewest.solve` that say what to search: `fewest.solve(**problem._asdict())`."""

    start: State
    moves: Moves
    goal: Any  # a state, or a function from a state to a bool
    heuristic: Heuristic | None = None
    backward: Moves | None = None

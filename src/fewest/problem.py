"""The words that describe a search problem."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from fewest.messages import Message

State: TypeAlias = Any  # anything hashable
Cost: TypeAlias = Any  # an int, float or Fraction, or one of `measures.py`
Step: TypeAlias = Any  # (move, next_state) or (move, next_state, cost)
Moves: TypeAlias = Callable[[State], Iterable[Step]]
Heuristic: TypeAlias = Callable[[State], Cost]
FileName: TypeAlias = str | PathLike[str]
Key: TypeAlias = Callable[[State], Hashable]
Dominance: TypeAlias = Callable[[State], tuple[Hashable, Sequence[Any]]]  # a group, and amounts of which less is better

# The user's own types of state and move. Left out, they are `Any`, which `typing` can say only from Python 3.13 on.
if TYPE_CHECKING:
    import typing_extensions

    StateT = typing_extensions.TypeVar("StateT", default=Any)
    MoveT = typing_extensions.TypeVar("MoveT", default=Any)
else:
    StateT, MoveT = TypeVar("StateT"), TypeVar("MoveT")

PRECISION = 10**12  # costs that differ by one part in this many may differ only by rounding
NO_GOAL = ().count  # the quickest test that always fails; a state's own `__eq__` might not bear a sentinel
# Wide enough for every order that `yields` allows. The first item of a tuple is taken for the move.
MovesOf: TypeAlias = Callable[[StateT], Iterable[tuple[MoveT, object] | tuple[MoveT, object, Any] | StateT | list[Any]]]
DominanceOf: TypeAlias = Callable[[StateT], tuple[Hashable, Sequence[Any]]]


class AnyOf(Generic[StateT]):
    """Several states, as a start or as a goal. `fewest.any_of` makes it."""

    def __init__(self, states: tuple[StateT, ...]) -> None:
        self.states, self._tests = states, dict[Key | None, Callable[[State], bool]]()

    def __repr__(self) -> str:
        return f"any_of({[*self.states]!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return AnyOf, (self.states,)

    def test(self, key: Key | None) -> Callable[[State], bool]:
        """Whether a state is one of these. It is the same function each time, and so is compiled once."""
        if key not in self._tests:
            keys = frozenset(map(key, self.states) if key else self.states)
            self._tests[key] = (lambda state: key(state) in keys) if key else (lambda state: state in keys)
        return self._tests[key]


class Problem(NamedTuple):
    """The arguments of `fewest.solve` that say what to search: `fewest.solve(**problem._asdict())`."""

    start: State  # or `AnyOf`
    moves: Moves
    goal: Any  # a state, `AnyOf`, or a function from a state to a bool
    heuristic: Heuristic | None = None
    backward: Moves | None = None
    key: Key | None = None  # states with equal keys count as one
    dominance: Dominance | None = None

    @property
    def maximizes(self) -> bool:
        return type(self) is Maximizing

    @property
    def ends_anywhere(self) -> bool:
        return self.maximizes and callable(self.goal) and self.goal == NO_GOAL


class Maximizing(Problem):
    """The arguments of `fewest.maximize`. With `NO_GOAL`, a path may end anywhere."""

    __slots__ = ()


class Role(NamedTuple):
    """A function of a state that a problem may have."""

    gives: Literal["steps", "verdict", "estimate", "hashable", "standing"]
    is_optional: bool = True  # if so, only the algorithms that say that they use it get it
    assumed: str = ""  # what a proof takes on trust of it


ROLES = {
    "moves": Role("steps", is_optional=False),
    "goal": Role("verdict", is_optional=False),
    "heuristic": Role("estimate", assumed=Message("if-admissible", "the heuristic never overestimates")),
    "backward": Role("steps", assumed=Message("if-reversible", "`backward` misses no move")),
    "key": Role("hashable", is_optional=False, assumed=Message("if-alike", "states with equal keys behave alike")),
    "dominance": Role("standing", assumed=Message("if-dominated", "a dominated state leads to nothing better")),
}


def each_of(start_or_goal: Any) -> tuple[State, ...]:
    return start_or_goal.states if type(start_or_goal) is AnyOf else (start_or_goal,)


def goal_test(problem: Problem) -> Callable[[State], object]:
    goal, key = problem.goal, problem.key
    if callable(goal):
        return goal
    if key or type(goal) is AnyOf:
        return (goal if type(goal) is AnyOf else AnyOf((goal,))).test(key)
    return (goal,).count  # the quickest `==`

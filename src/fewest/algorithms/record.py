"""What the rest of fewest knows of an algorithm, and the plan for one search with it."""

from collections.abc import Callable
from functools import cache
from math import inf
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints

from fewest.algorithms.report import Report
from fewest.messages import Message
from fewest.problem import Cost, Problem, State

W = TypeVar("W")  # an algorithm's own class of workspace
Function = TypeVar("Function", bound=Callable[..., Any])
NO_GOAL_REACHED = Message("no-goal-reached", "no state that can be reached from the start is a goal")

# The order in which an algorithm expands states, and the steps that it ignores. Compiled code works ahead by these.
UNKNOWN, BY_NUMBER, BY_HEAP, BY_QUEUE = range(4)
NONE, TO_KNOWN_STATES, NO_CHEAPER = range(3)


class Settings(NamedTuple):
    """The knobs that turn one function into several algorithms."""

    g_weight: int = 1
    h_weight: Cost = 1
    deepest: bool = True  # among equal f, prefer the highest g and then the newest; otherwise the oldest
    counts_moves: bool = False  # treat every move as costing 1
    table_size: int = 0  # the states that iterative deepening remembers
    beam_width: int = 0
    max_cost: Cost = inf
    least_cost: Cost = 0  # of a solution, as an earlier search has proved
    quota: int = 0  # expansions, for the algorithms that take only part of a space at a time; or words of a table
    reopens: bool = True  # whether a cheaper path to a known state is kept
    to_beat: Cost = inf  # the cost of a solution that an earlier search has found
    # For `maximize`, whose gains an algorithm sees negated.
    is_signed: bool = False  # whether costs and estimates may be negative
    has_bounds: bool = True  # whether no solution through a state costs less than its g + h
    ends_anywhere: bool = False  # whether every path is a solution


class Algorithm(NamedTuple, Generic[W]):
    """It proves nothing unless it says so here."""

    name: str
    function: Callable[[W], Report]
    settings: Settings = Settings()  # before the user's options
    uses: tuple[str, ...] = ()  # which optional roles, such as "heuristic"
    needs: tuple[str, ...] = ()  # those of them that it cannot do without
    is_complete: bool = False  # running dry shows that there is no solution
    is_bounding: bool = False  # no solution costs less than a report's priority over `h_weight`
    improves: bool = False  # its workspace is `Improving`, and so may hold a solution at any pause
    why_dry: str = ""  # words for running dry, unless it has then stored every state
    why_unproved: str = ""  # words for a solution that is not proved optimal
    weights: tuple[Cost, ...] = ()  # if there are any, it is run once with each
    if_uneven: "Algorithm[Any] | None" = None  # for one that counts moves, its twin that adds costs
    order: int = UNKNOWN
    ignores: int = NONE


class Plan(NamedTuple, Generic[W]):
    """One search to run."""

    algorithm: Algorithm[W]
    problem: Problem  # without `AnyOf`, or the roles that the algorithm does not use
    settings: Settings
    starts: tuple[State, ...]  # the problem holds only the first
    goals: tuple[State, ...] = ()  # from which a backward search starts
    # Each is asked about the run after every slice, and once that has ended. The first plan given replaces this one.
    sequels: "tuple[Callable[[Any], Plan[Any] | None], ...]" = ()
    engines: Any = None  # `Engines` of its own, in place of those that run the algorithm's function
    most_expansions: float = inf  # after which its turn is over
    shows_costs: bool = False  # whether its caller reads them from the workspace

    @property
    def optimises(self) -> bool:
        """Whether it may call a function that is marked `optimising`."""
        return self.algorithm.improves or self.problem.dominance is not None


def optimising(function: Function) -> Function:
    """Marks what is left out of the machine code of a plain search, which then builds in half the time."""
    function.is_optimising = True  # type: ignore[attr-defined]
    return function


@cache
def workspace_class(function: Callable[[W], Report]) -> Any:
    return next(iter(get_type_hints(function).values()))

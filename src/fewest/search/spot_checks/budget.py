"""How much work the spot checks may add to a search."""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from time import perf_counter
from typing import Any

from fewest.costs import step_amount
from fewest.limits.limiter import Limiter
from fewest.messages import Message
from fewest.problem import Cost, Moves, Problem, State, Step
from fewest.result import Statistics
from fewest.steps import MOST_STEPS, first_steps
from fewest.yields import as_given

FEWEST_EXPANSIONS = 50
EXPANSIONS_PER_CHECK = {"python": 400, "native": 100_000}  # checks are interpreted, whatever the search was
STEPS_PER_EXPANSION = 500  # on average, so that a few wide states use up the budget
MOST_SECONDS = 1.0  # beyond a tenth of the search's own time
SEARCHES_TO_EARN_TRUST = 64


class Budget:
    """Counts down expansions. It also ends at the call's time limit, or where the functions turn out very slow."""

    def __init__(self, expansions: int, work: Statistics, limiter: Limiter) -> None:
        self.size = max(expansions, work.expanded // EXPANSIONS_PER_CHECK[work.engine])
        self._left: float = self.size
        self._deadline = perf_counter() + min(MOST_SECONDS + work.seconds / 10, limiter.seconds_left)

    def __bool__(self) -> bool:
        return self._left > 0 and perf_counter() < self._deadline

    @property
    def has_half(self) -> bool:
        return bool(self) and 2 * self._left > self.size

    def spend(self, expansions: int, steps: int = 0) -> None:
        self._left -= max(expansions, steps / STEPS_PER_EXPANSION)

    def while_left(self, states: Iterable[State]) -> Iterator[State]:
        return takewhile(lambda _: self, states)

    def expand(self, moves: Moves, state: State) -> dict[State, Cost] | None:
        """None where `moves` fails: the search may never have come to this state, so that is not its concern."""
        try:
            steps = first_steps(moves, state)
            children, steps_read = cheapest_steps(steps), len(steps)
        except Exception:
            children, steps_read = None, 0
        self.spend(1, steps_read)
        return children


def cheapest_steps(steps: list[Step]) -> dict[State, Cost] | None:
    """The least cost of a step to each child, or None if there may be more steps than these."""
    children: dict[State, Cost] = {}
    for step in steps:
        cost: Cost = 1 if len(step) == 2 else step_amount(step)
        if step[1] not in children or cost < children[step[1]]:
            children[step[1]] = cost
    return children if len(steps) < MOST_STEPS else None


class TrackRecord:
    """Counts the searches in a row with the same functions, so that a loop of tiny ones is not mostly checks."""

    def __init__(self) -> None:
        self._functions: object = None
        self._searches = 0

    def is_clean(self, problem: Problem) -> bool:
        """Note one more search, and say whether enough came before it with no fault."""
        moves: Any = as_given(problem.moves)
        if getattr(moves, "__closure__", True) is None and not moves.__defaults__ and not hasattr(moves, "__self__"):
            moves = moves.__code__  # a lambda in a loop is the same function each time
        trusted = (getattr(each, "__code__", each) for each in (problem.heuristic, problem.key, problem.dominance))
        functions = moves, *trusted, problem.backward is None
        self._searches = self._searches + 1 if functions == self._functions else 1
        self._functions = functions
        return self._searches > SEARCHES_TO_EARN_TRUST

    def after(self, check: Callable[..., Message | None], *arguments: Any) -> Message | None:
        """The fault that it gives. That, or one that it raises, ends the trust."""
        searches, self._searches = self._searches, 0
        if not (fault := check(*arguments)):
            self._searches = searches
        return fault

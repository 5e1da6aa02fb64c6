"""The one way to take only some of a state's steps.

A generator that makes a move on a shared board, yields, and then undoes the move must not be left at a `yield`.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from time import perf_counter

from fewest.problem import Moves, State, Step

MOST_STEPS = 10_000  # of one state
# A generator that goes on for longer is taken to have no end.
ENDLESS_STEPS, ENDLESS_SECONDS = 1_000_000, 1.0


def first_steps(
    moves: Moves, state: State, most: int = MOST_STEPS, check: Callable[[Step], Step] | None = None
) -> list[Step]:
    """`check` sees each step just as it is given, and may raise."""
    given = iter(moves(state))
    try:
        steps = [*map(check, islice(given, most))] if check else [*islice(given, most)]
    except Exception:
        finish(given)
        raise
    if len(steps) == most:
        finish(given)
    return steps


def all_steps(moves: Moves, state: State, most: int = MOST_STEPS) -> list[Step]:
    """Raises `OverflowError` if there are more than `most`."""
    if len(steps := first_steps(moves, state, most + 1)) > most:
        raise OverflowError
    return steps


def finish(given: Iterator[Step]) -> None:
    """Drops the steps that are left."""
    deadline = perf_counter() + ENDLESS_SECONDS
    for number, _ in enumerate(islice(given, ENDLESS_STEPS)):
        if number > MOST_STEPS and perf_counter() > deadline:
            return

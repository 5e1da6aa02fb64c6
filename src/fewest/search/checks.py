"""Turns the usual mistakes in a user's problem into errors that say what to change."""

from collections.abc import Iterable
from enum import Enum
from typing import Any

from fewest.algorithms.workspace import step_cost
from fewest.errors import InputError
from fewest.problem import Moves, Problem, State, Step

STEP_FORM = "(move, next_state) or (move, next_state, cost)"


def check_problem(problem: Problem) -> None:
    """The checks that call none of the user's functions."""
    for name in ("moves", "heuristic", "backward"):
        function = getattr(problem, name)
        if not callable(function) and (function is not None or name == "moves"):
            raise InputError(f"{name} must be a function of a state, not {type(function).__name__}")
    _check_hashable(problem.start, "the start")
    if not callable(problem.goal):
        _check_hashable(problem.goal, "the goal", "; for several goals, pass a function such as `goals.__contains__`")


def checked_steps(moves: Moves, state: State) -> list[Step]:
    """The steps from `state`, each well formed."""
    given = moves(state)
    if not isinstance(given, Iterable):
        raise InputError(f"moves must yield or return {STEP_FORM} steps, but gave {given!r} for {state!r}")
    steps = [*given]
    for step in steps:
        if not isinstance(step, (tuple, list)) or len(step) not in (2, 3):
            raise InputError(f"moves must give {STEP_FORM}, but gave {step!r}; put a name for the move before it")
    if steps and all(_resembles(step, state) and type(step[1]) is not type(state) for step in steps):
        raise InputError(f"moves must give {STEP_FORM}, but {steps[0]!r} is a bare state; put the move before it")
    for step in steps:
        _check_hashable(step[1], f"the state after the move {step[0]!r}")
        step_cost(step)
    return steps


def check_first_steps(moves: Moves, state: State) -> None:
    """Also catch states that never equal each other, on which a search would not end."""
    children = [step[1] for step in checked_steps(moves, state)]
    culprit = next(filter(None, map(_class_compared_by_identity, children)), None)
    if culprit and set(children) != {step[1] for step in moves(state)}:
        raise InputError(
            f"{culprit.__name__} objects are compared by identity, so no state is ever recognised again; "
            "use a tuple or @dataclass(frozen=True), or define __eq__ and __hash__"
        )


def _check_hashable(state: State, what: str, hint: str = "") -> None:
    try:
        hash(state)
    except TypeError as error:
        raise InputError(
            f"{what} must be hashable ({error}); use a tuple for a list, a frozenset for a set, "
            f"or @dataclass(frozen=True){hint}"
        ) from None


def _resembles(value: Any, state: State) -> bool:
    if type(value) is not type(state):
        return False
    return not isinstance(state, tuple) or (len(value) == len(state) and all(map(_resembles, value, state)))


def _class_compared_by_identity(value: Any) -> type | None:
    if isinstance(value, (int, str, Enum)) or value is None:
        return None
    cls: Any = type(value)
    if cls.__eq__ is object.__eq__:
        return cls
    fields = (getattr(value, name, None) for name in getattr(value, "__dataclass_fields__", ()))
    parts = value if isinstance(value, (tuple, frozenset)) else fields
    return next(filter(None, map(_class_compared_by_identity, parts)), None)

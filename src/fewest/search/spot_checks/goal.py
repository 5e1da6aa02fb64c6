"""Tells a goal that was written wrongly from one that cannot be reached."""

from collections.abc import Callable, Collection
from itertools import islice
from numbers import Number
from typing import Any

from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import State

MEMBERS_READ = 1000
FORM_DEPTH, FORM_WIDTH = 3, 20


def check_goal(goal: Any, states: list[State], is_stored: Callable[[State], bool], *, is_over: bool) -> None:
    """`states` are a sample of a search that has not met `goal`. Until it is over, None may be a state yet to come."""
    if goal is None and is_over:
        raise InputError(
            Message(
                "goal-is-none",
                "the goal is None, which is no state of this problem; give a state or a function from a state to a "
                "bool, or call `explore` to visit every state",
            )
        )
    if callable(goal) or not isinstance(goal, Collection) or isinstance(goal, str | bytes):
        return
    if _form(goal) in map(_form, states):
        return
    forms, members = {*map(_form, states)}, [*islice(goal, MEMBERS_READ)]
    if not any(_form(member) in forms for member in members):
        return
    if not isinstance(goal, tuple) or any(map(is_stored, members)):  # a tuple such as (-1, -1) may be a sentinel
        raise InputError(
            Message(
                "goal-is-collection",
                "the goal is a {kind} of states, and no state equals that; for any one of them, pass "
                "`fewest.any_of(goals)` or a function such as `lambda state: state in goals`",
                kind=type(goal).__name__,
            )
        )


def _form(value: Any, depth: int = FORM_DEPTH) -> object:
    """Its type, and those of what it holds."""
    if isinstance(value, tuple | frozenset) and depth:
        parts = frozenset(_form(part, depth - 1) for part in islice(value, FORM_WIDTH))
        return isinstance(value, tuple), parts
    return Number if isinstance(value, Number) else type(value)

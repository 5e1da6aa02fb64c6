"""Tells steps that are in another order than `yields` says from a problem that fails, or has no solution.

Both must hold: as they are read, the first steps lead nowhere; and in the other order they give states like the start.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, permutations
from numbers import Number
from typing import Any

from fewest.costs import step_cost
from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Moves, Problem, State, goal_test
from fewest.search.merging import is_same
from fewest.steps import first_steps
from fewest.yields import as_given, in_own_form

ORDERS = ["state", "state, cost", "cost, state", "state, move", "move, state"]
ORDERS += [", ".join(words) for words in permutations(("state", "move", "cost"))]
FEW_STEPS, DEEPEST = 100, 20
MANY_STATES = 40


def check_order(problem: Problem) -> None:
    """For a search that has raised, or has found no solution. Raises `InputError`."""
    # Listed first, since reading them in a wrong order raises half-way.
    start, given = problem.start, partial(first_steps, as_given(problem.moves), most=FEW_STEPS)
    children = _children(problem.moves, start)
    are_like_start = _are_like(children, start)
    if children == []:
        return
    has_failed = children is None or any(_children(problem.moves, child) is None for child in children)
    for order in ORDERS:
        if not _are_like(others := _children(moves := in_own_form(given, order), start), start):
            continue
        reached = [*islice(_reached(moves, start), max(MANY_STATES, further := len(others or ()) + 2))]
        if are_like_start and _is_number(start):  # a cost then passes for a state, but is the same from every real one
            is_meant = len(reached) >= MANY_STATES and all(_children(problem.moves, s) == children for s in reached)
        else:  # a label may pass for a state, so the other order must also do better
            are_costs = not _is_number(start) and all(map(_is_number, children or ()))
            is_telling = has_failed or are_costs or _has_goal(problem, reached)
            is_better = len(reached) >= further or (is_telling and not are_like_start)
            is_meant = is_better and _are_dead_ends(problem.moves, children or [])
        if is_meant:
            raise InputError(_other_order(order, given(start)[0]))


def _has_goal(problem: Problem, states: list[State]) -> bool:
    with suppress(Exception):  # the test was not written for such a state
        return any(map(goal_test(problem), states))
    return False


def _children(moves: Moves, state: State) -> list[State] | None:
    """None if the steps cannot be read. A cost below 0 is no slip of form."""
    try:
        steps = first_steps(moves, state, FEW_STEPS)
        for step in steps:
            if not isinstance(step, (tuple, list)):
                return None
            if len(step) != 3 or not _is_number(step[2]):
                step_cost(step)
    except Exception:  # the function was not written for such a state
        return None
    return [step[1] for step in steps]


def _are_dead_ends(moves: Moves, states: list[State]) -> bool:
    return not any(_children(moves, state) for state in states)


def _are_like(states: list[State] | None, start: State) -> bool:
    return bool(states) and all(_resembles(state, start) for state in states or ())


def _is_number(value: Any) -> bool:
    return isinstance(value, Number)


def _reached(moves: Moves, start: State) -> Iterator[State]:
    states = [start]
    for state in states:  # the list grows as it is read
        yield state
        for child in _children(moves, state) or ():
            if len(states) <= FEW_STEPS and not any(is_same(child, known) for known in states):
                states.append(child)


def _resembles(value: Any, state: State, depth: int = DEEPEST) -> bool:
    if type(value) is not type(state):
        return False
    if not isinstance(state, tuple) or not depth:
        return True
    return len(value) == len(state) and all(_resembles(*pair, depth - 1) for pair in zip(value, state, strict=True))


def _other_order(order: str, step: Any) -> Message:
    form = Message("bare-state", "a bare state") if order == "state" else f"({order.replace('state', 'next_state')})"
    return Message(
        "other-order",
        "the step {step} looks like {form}; pass yields='{order}', or put a name for the move before the state",
        step=repr(step),
        form=form,
        order=order,
    )

"""Turns the usual mistakes in a user's problem into errors that say what to change."""

from collections.abc import Collection, Iterable
from enum import Enum
from itertools import islice
from numbers import Real
from typing import Any

from fewest.costs import step_cost
from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import ROLES, AnyOf, Key, Moves, Problem, State, StateT, Step, each_of

STEP_FORM = "(move, next_state) or (move, next_state, cost)"
MOST_STEPS = 10_000  # of one state; there may be no end to them
PLAIN_TYPES = frozenset({int, str, bool, float, type(None)})
EXPLAINED_STEPS = 1_000_000
TOO_DEEP = Message(
    "nested-too-deeply-to-compare", "the states are nested too deeply for Python to compare; use flat tuples"
)
DEEPEST = 20  # nesting that is looked into


def any_of(states: Iterable[StateT]) -> AnyOf[StateT]:
    """Several states, to be given as a start or as a goal.

    >>> import fewest
    >>> fewest.solve(any_of([1, 7]), lambda n: [("double", 2 * n)], any_of([16, 28])).states
    [7, 14, 28]
    """
    if not isinstance(states, Iterable):
        kind = type(states).__name__
        raise InputError(Message("any-of-not-iterable", "any_of takes a collection of states, not {kind}", kind=kind))
    listed = [*states]
    if cause := why_unhashable(tuple(listed)):
        raise InputError(Message("unhashable-member", "each state must be hashable {advice}", advice=_advice(cause)))
    return AnyOf((*dict.fromkeys(listed),))


def check_problem(problem: Problem) -> None:
    """The checks that call none of the user's functions but `key`."""
    for name, role in ROLES.items():
        function = getattr(problem, name)
        is_left_out = function is None and name != "moves"
        if not is_left_out and role.gives != "verdict":
            check_function(name, function)
    if cause := why_unhashable(problem.start):
        raise InputError(Message("unhashable-start", "the start must be hashable {advice}", advice=_advice(cause)))
    if not (starts := each_of(problem.start)):
        raise InputError(Message("no-start", "there must be at least one start"))
    for start in starts:
        if start != start:
            raise InputError(
                Message(
                    "start-unequal",
                    "the start, {start}, does not equal itself, so no search can recognise it",
                    start=repr(start),
                )
            )
    if problem.key is not None:
        _check_key(problem.key, starts[0])
    if not callable(problem.goal) and (cause := why_unhashable(problem.goal)):
        raise InputError(
            Message(
                "unhashable-goal",
                "the goal must be hashable {advice}; for several goals, pass `fewest.any_of(goals)`",
                advice=_advice(cause),
            )
        )


def _check_key(key: Key, state: State) -> None:
    if why_unhashable(given := key(state)) or given != key(state):
        raise InputError(
            Message(
                "key-unhashable",
                "key must give a hashable value that equals its like, such as a tuple, not {given}",
                given=repr(given),
            )
        )


def check_function(name: str, function: object) -> None:
    if not callable(function):
        kind = type(function).__name__
        raise InputError(
            Message("not-a-function", "{name} must be a function of a state, not {kind}", name=name, kind=kind)
        )


def checked_steps(moves: Moves, state: State, most: int = MOST_STEPS) -> list[Step]:
    """The first steps from `state`, each well formed."""
    given = moves(state)
    if not isinstance(given, Iterable):
        raise InputError(
            Message(
                "moves-not-steps",
                "moves must yield or return {form} steps, but gave {given} for {state}",
                form=STEP_FORM,
                given=repr(given),
                state=repr(state),
            )
        )
    steps = [*islice(given, most)]
    for step in steps:
        if not isinstance(step, (tuple, list)) or len(step) not in (2, 3):
            raise InputError(
                Message(
                    "step-unnamed",
                    "moves must give {form}, but gave {step}; put a name for the move before it",
                    form=STEP_FORM,
                    step=repr(step),
                )
            )
    if _changes_type(steps, state) and all(type(s[1]) is not type(state) and _resembles(s, state) for s in steps):
        raise InputError(
            Message(
                "step-bare",
                "moves must give {form}, but {step} is a bare state; put the move before it",
                form=STEP_FORM,
                step=repr(steps[0]),
            )
        )
    for step in steps:
        if cause := why_unhashable(step[1]):
            raise InputError(
                Message(
                    "unhashable-state",
                    "the state after the move {move} must be hashable {advice}",
                    move=repr(step[0]),
                    advice=_advice(cause),
                )
            )
        if len(step) == 3:
            step_cost(step)
    return steps


def explain(error: Exception, expansion: tuple[Moves, State] | None) -> None:
    """The algorithms do not check each step. If one itself failed on a malformed step, raise an error that says so."""
    from traceback import walk_tb

    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__))
    if not expansion or not all(module.startswith("fewest.") for module in modules):
        return
    if isinstance(error, RecursionError):
        raise InputError(TOO_DEEP) from None
    checked_steps(*expansion, EXPLAINED_STEPS)


def check_first_steps(moves: Moves, state: State, goal: Any = None) -> list[Step]:
    """Also catch costs in place of states, and states that never equal each other, on which a search would not end."""
    steps = checked_steps(moves, state)
    if _changes_type(steps, state) and all(_is_priced_state(step, state, moves, goal) for step in steps):
        raise InputError(
            Message(
                "step-state-and-cost",
                "moves must give {form}, but {step} looks like (next_state, cost); put the move, or None, before it",
                form=STEP_FORM,
                step=repr(steps[0]),
            )
        )
    children = [step[1] for step in steps]
    culprit = _class_compared_by_identity(children)
    if culprit and len(steps) < MOST_STEPS and set(children) != {step[1] for step in checked_steps(moves, state)}:
        raise InputError(
            Message(
                "compared-by-identity",
                "{name} objects are compared by identity, so no state is ever recognised again; "
                "use a tuple or @dataclass(frozen=True), or define __eq__ and __hash__",
                name=culprit.__name__,
            )
        )
    return steps


def why_unhashable(value: object) -> str:
    try:
        hash(value)
    except TypeError as error:
        return str(error)
    return ""


def _advice(cause: str) -> Message:
    return Message(
        "hashable-advice",
        "({cause}); use a tuple for a list, a frozenset for a set, or @dataclass(frozen=True)",
        cause=cause,
    )


def _changes_type(steps: list[Step], state: State) -> bool:
    return bool(steps) and type(steps[0][1]) is not type(state)


def _is_priced_state(step: Step, state: State, moves: Moves, goal: Any) -> bool:
    """Whether the move is like a state, and the state a number that is no goal and that leads nowhere."""
    if (
        len(step) != 2
        or not isinstance(step[1], Real)
        or type(step[1]) is type(state)
        or not _resembles(step[0], state)
    ):
        return False
    if type(goal) is type(step[1]):
        return False
    try:
        return not (goal(step[1]) if callable(goal) else goal == step[1]) and not any(True for _ in moves(step[1]))
    except Exception:  # the functions were not written for such a state
        return True


def _resembles(value: Any, state: State, depth: int = DEEPEST) -> bool:
    if type(value) is not type(state):
        return False
    if not isinstance(state, tuple) or not depth:
        return True
    return len(value) == len(state) and all(_resembles(*pair, depth - 1) for pair in zip(value, state, strict=True))


def _class_compared_by_identity(values: Collection[Any], depth: int = DEEPEST) -> type | None:
    for value in values:
        cls: Any = type(value)
        if cls in PLAIN_TYPES or (
            PLAIN_TYPES.issuperset(map(type, value)) if cls is tuple else isinstance(value, Enum)
        ):
            continue
        if cls.__eq__ is object.__eq__:
            return cls
        if not isinstance(value, (tuple, frozenset)):
            value = [getattr(value, name, None) for name in getattr(value, "__dataclass_fields__", ())]
        if depth and (culprit := _class_compared_by_identity(value, depth - 1)):
            return culprit
    return None

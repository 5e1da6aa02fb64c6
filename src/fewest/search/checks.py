"""Turns the usual mistakes in a user's problem into errors that say what to change."""

from collections.abc import Collection, Iterable
from enum import Enum
from typing import Any

from fewest.costs import plain_number, step_amount
from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import ROLES, AnyOf, Key, Moves, Problem, State, StateT, Step, each_of
from fewest.steps import MOST_STEPS, first_steps
from fewest.yields import in_own_forms

STEP_FORM = "(move, next_state) or (move, next_state, cost)"
PLAIN_TYPES = frozenset({int, str, bool, float, type(None)})
EXPLAINED_STEPS = 1_000_000
TOO_DEEP = Message(
    "nested-too-deeply-to-compare", "the states are nested too deeply for Python to compare; use flat tuples"
)
DEEPEST = 20  # nesting that is looked into


class StateChanged(InputError):
    """`moves` has changed a state that a search holds."""


def any_of(states: Iterable[StateT]) -> AnyOf[StateT]:
    """Several states, to be given as a start or as a goal.

    >>> import fewest
    >>> fewest.solve(any_of([1, 7]), lambda n: [("double", 2 * n)], any_of([16, 28])).states
    [7, 14, 28]
    """
    if not isinstance(states, Iterable):
        kind = type(states).__name__
        raise InputError(Message("any-of-not-iterable", "any_of takes a collection of states, not {kind}", kind=kind))
    listed = (*states,)
    return AnyOf(listed if why_unhashable(listed) else (*dict.fromkeys(listed),))


def posed(problem: Problem, yields: str | None) -> Problem:
    """A user's own problem, checked and in fewest's own form."""
    check_problem(problem := in_own_forms(problem, yields))
    return problem


def check_problem(problem: Problem) -> None:
    """The checks that call none of the user's functions but `key` and `dominance`."""
    for name, role in ROLES.items():
        function = getattr(problem, name)
        is_left_out = function is None and name != "moves"
        if not is_left_out and role.gives != "verdict":
            check_function(name, function)
    if not (starts := each_of(problem.start)):
        raise InputError(Message("no-start", "there must be at least one start"))
    if problem.key is None:
        _check_hashable(starts, problem.goal)
    else:
        _check_key(problem.key, starts[0])
    if problem.dominance:
        _check_standing(problem.dominance(starts[0]))


def _check_hashable(starts: tuple[State, ...], goal: Any) -> None:
    if cause := why_unhashable(starts):
        raise InputError(Message("unhashable-start", "the start must be hashable {advice}", advice=_advice(cause)))
    for start in starts:
        if start != start:
            raise InputError(
                Message(
                    "start-unequal",
                    "the start, {start}, does not equal itself, so no search can recognise it",
                    start=repr(start),
                )
            )
    if not callable(goal) and (cause := why_unhashable(each_of(goal))):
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


def _check_standing(given: Any) -> None:
    is_pair = isinstance(given, (tuple, list)) and len(given) == 2 and isinstance(given[1], (tuple, list))
    if not is_pair or why_unhashable(given[0]) or None in map(plain_number, given[1]):
        raise InputError(
            Message(
                "bad-dominance",
                "dominance must give (group, amounts): a hashable value and a tuple of numbers, as in "
                "(town, (hours,)); not {given}",
                given=repr(given),
            )
        )


def check_function(name: str, function: object) -> None:
    if not callable(function):
        kind = type(function).__name__
        raise InputError(
            Message("not-a-function", "{name} must be a function of a state, not {kind}", name=name, kind=kind)
        )


def checked_steps(moves: Moves, state: State, key: Key | None, most: int = MOST_STEPS) -> list[Step]:
    """The first steps from `state`, each well formed. Neither it nor a child may change while they are listed."""

    def noted(step: Step) -> Step:
        _check_step(step, key)
        marks.append(mark(step[1]))
        return step

    mark = key or hash
    marks, given = [mark(state)], moves(state)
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
    steps = first_steps(lambda _: given, state, most, noted)
    if marks != [mark(state), *(mark(step[1]) for step in steps)]:
        raise StateChanged(state_changed(state))
    return steps


def state_changed(state: State) -> Message:
    return Message(
        "state-changed",
        "moves changes the state that it is given, or one that it has given (now {state}); "
        "change a copy, and copy nested lists too",
        state=repr(state),
    )


def _check_step(step: Step, key: Key | None) -> None:
    if not isinstance(step, (tuple, list)) or len(step) not in (2, 3):
        raise InputError(
            Message(
                "step-unnamed",
                "moves must give {form}, but gave {step}; put a name for the move before it, or pass `yields`",
                form=STEP_FORM,
                step=repr(step),
            )
        )
    if key:
        _check_key(key, step[1])
    elif cause := why_unhashable(step[1]):
        raise InputError(
            Message(
                "unhashable-state",
                "the state after the move {move} must be hashable {advice}",
                move=repr(step[0]),
                advice=_advice(cause),
            )
        )
    step_amount(step)


def explain(error: Exception, expansion: tuple[Moves, State] | None, key: Key | None) -> None:
    """The algorithms do not check each step. If one itself failed on a malformed step, raise an error that says so."""
    from traceback import walk_tb

    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__))
    if not expansion or not all(module.startswith("fewest.") for module in modules):
        return
    if isinstance(error, RecursionError):
        raise InputError(TOO_DEEP) from None
    checked_steps(*expansion, key, EXPLAINED_STEPS)


def check_first_steps(moves: Moves, state: State, key: Key | None = None) -> list[Step]:
    """Also catch states that never equal each other, on which a search would not end."""
    steps = checked_steps(moves, state, key)
    children = [step[1] for step in steps]
    culprit = not key and len(steps) < MOST_STEPS and _class_compared_by_identity(children)
    if culprit and set(children) != {step[1] for step in checked_steps(moves, state, key)}:
        raise InputError(
            Message(
                "compared-by-identity",
                "{name} objects are compared by identity, so no state is ever recognised again; "
                "use a tuple or @dataclass(frozen=True), define __eq__ and __hash__, or pass a `key`",
                name=culprit.__name__,
            )
        )
    return steps


def naming_of(problem: Problem) -> Key | None:
    """The key, if a dict or a set could not find a state again without it."""
    start = each_of(problem.start)[0]
    return problem.key if why_unhashable(start) or _class_compared_by_identity([start]) else None


def why_unhashable(value: object) -> str:
    try:
        hash(value)
    except TypeError as error:
        return str(error)
    return ""


def _advice(cause: str) -> Message:
    return Message(
        "hashable-advice",
        "({cause}); use a tuple for a list, a frozenset for a set or @dataclass(frozen=True), or pass a `key`",
        cause=cause,
    )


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

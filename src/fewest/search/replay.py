"""Plays a path through the user's own functions, which recovers the moves and checks the search."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from fewest.costs import checked_heuristic, exceeds, step_cost
from fewest.errors import InputError
from fewest.limits.watch import Watch
from fewest.messages import Message
from fewest.problem import Cost, Problem, State, each_of
from fewest.search.merging import Merging, is_same


class Unrepeatable(InputError):
    """`moves` does not give a step that the search took."""


class Path(NamedTuple):
    moves: list[Any]
    states: list[State]
    costs: list[Cost]  # of each move


def replay(problem: Problem, states: Iterable[State], watch: Watch) -> Path:
    """Between two states it takes the cheapest move, and of those the first. Raises `LimitReached`.

    With a `key`, the path goes through real states that are like these.
    """
    states, key = iter(states), problem.key
    state = own_start(problem, next(states))
    path = Path([], [state], [])
    for wanted in watch.finishing(states):
        if key:
            wanted_key = key(wanted)
            steps = [step for step in problem.moves(state) if key(step[1]) == wanted_key]
            steps.sort(key=lambda step: not is_same(step[1], wanted))
        else:
            steps = [step for step in problem.moves(state) if step[1] == wanted]
        if not steps:
            if problem.backward:
                raise InputError(unlike(state) if key else _false_predecessor(state, wanted))
            raise Unrepeatable(unrepeatable(state))
        step = steps[0] if len(steps) == 1 else min(steps, key=step_cost)
        if key:
            Merging(problem).check(wanted, step[1])
        path.moves.append(step[0])
        path.states.append(state := step[1])
        path.costs.append(step_cost(step))
    return path


def own_start(problem: Problem, state: State) -> State:
    """The user's own object, in place of one that was unpacked."""
    identity = problem.key or (lambda state: state)
    wanted = identity(state)
    return next((start for start in each_of(problem.start) if identity(start) == wanted), state)


def unrepeatable(state: State) -> Message:
    return Message(
        "moves-unrepeatable",
        "moves must give the same steps each time that it is given the same state, but differs for {state}; "
        "it may use no chance, and keep no record of what it has seen",
        state=repr(state),
    )


def unlike(state: State) -> Message:
    return Message(
        "key-merges-unlike",
        "key makes {state} one with a state that behaves differently; states with equal keys must have moves to the "
        "same keys at the same costs, and be goals alike",
        state=repr(state),
    )


def _false_predecessor(state: State, wanted: State) -> Message:
    return Message(
        "backward-invents-move",
        "no move leads from {state} to {child}, though the search took one: "
        "`backward` must give exactly the predecessors",
        state=repr(state),
        child=repr(wanted),
    )


def overestimate(problem: Problem, path: Path, watch: Watch) -> Message | None:
    """Words for the last state on the path where the heuristic exceeds the cost that remains."""
    if not problem.heuristic:
        return None
    estimate, remaining = checked_heuristic(problem.heuristic), 0
    for state, cost_before in watch.finishing(zip(reversed(path.states), [*reversed(path.costs), 0], strict=True)):
        h = estimate(state)
        if h > remaining and exceeds(h, remaining):
            return overestimated(state, h, remaining)
        remaining += cost_before
    return None


def overestimated(state: State, estimate: Cost, cost: Cost) -> Message:
    return Message(
        "overestimate",
        "the heuristic overestimates: it gives {estimate} for {state}, from which a goal costs {cost}",
        estimate=estimate,
        state=repr(state),
        cost=cost,
    )

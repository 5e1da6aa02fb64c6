"""Holds `moves` to itself, and `backward` to `moves`."""

from collections import deque
from itertools import cycle
from math import inf

from fewest.costs import exceeds
from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Cost, Moves, Problem, State
from fewest.search.checks import StateChanged, checked_steps
from fewest.search.replay import unrepeatable
from fewest.search.spot_checks.budget import Budget


def check_unchanged(problem: Problem, state: State) -> None:
    try:
        checked_steps(problem.moves, state, problem.key)
    except StateChanged:
        raise
    except Exception:  # the search may never come to this state
        return


def check_repeatable(moves: Moves, states: list[State], budget: Budget) -> None:
    """The order and the names of the steps may vary, as no claim rests on them."""
    for state in budget.while_left(cycle(states)):
        one, other = budget.expand(moves, state), budget.expand(moves, state)
        if one != other and one is not None and other is not None:
            raise InputError(unrepeatable(state))


def check_backward(problem: Problem, states: list[State], budget: Budget) -> None:
    """Follow `moves` from `states`, and look for a move that the search from the goal could not see.

    A step that only `backward` has does no harm: the replay refuses a path that takes it.
    """
    assert problem.backward
    waiting, seen = deque(states), {problem.goal, *states}
    predecessors: dict[State, dict[State, Cost] | None] = {}
    while waiting and budget:
        if (state := waiting.popleft()) == problem.goal:
            continue
        for child, cost in (budget.expand(problem.moves, state) or {}).items():
            if child not in predecessors:
                if not budget:
                    return
                predecessors[child] = budget.expand(problem.backward, child)
            known = predecessors[child]
            if known is not None and child not in (state, problem.start) and exceeds(known.get(state, inf), cost):
                raise InputError(_mismatch(state, child, cost))
            if child not in seen:
                seen.add(child)
                waiting.append(child)


def _mismatch(state: State, child: State, cost: Cost) -> Message:
    return Message(
        "backward-misses-move",
        "`moves` leads from {state} to {child} for a cost of {cost}, but `backward` does not give that step for "
        "{child}. It must give every state that leads to its argument, at the same cost; if unsure, leave it out",
        state=repr(state),
        child=repr(child),
        cost=cost,
    )

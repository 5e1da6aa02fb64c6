"""Plays a path through the user's own functions, which recovers the moves and checks the search."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from fewest.costs import as_given, estimator, exceeds, pricing, total
from fewest.errors import InputError
from fewest.limits.limiter import Limiter
from fewest.messages import Message
from fewest.problem import Cost, Problem, State, each_of, goal_test
from fewest.result import Result
from fewest.search.merging import Merging, is_same

MOST_SHOWN = 20  # states of a cycle


class Unrepeatable(InputError):
    """`moves` does not give a step that the search took."""


class Path(NamedTuple):
    moves: list[Any]
    states: list[State]
    costs: list[Cost]  # of each move

    def result(self, kind: type[Result] = Result, *, optimal: bool = False, **fields: Any) -> Result:
        """One that is `optimal` is final, and has its cost in the form that the user gave."""
        cost = total(self.costs)
        if optimal:
            cost = fields["lower_bound"] = as_given(cost)
        return kind(status="solved", moves=self.moves, states=self.states, cost=cost, optimal=optimal, **fields)


def replay(problem: Problem, states: Iterable[State], limiter: Limiter) -> Path:
    """Between two states it takes the cheapest move, and of those the first. Raises `LimitReached`.

    With a `key`, the path goes through real states that are like these.
    """
    states, key, price = iter(states), problem.key, pricing(problem)
    state = own_start(problem, next(states))
    path = Path([], [state], [])
    for wanted in limiter.finishing(states):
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
        step = steps[0] if len(steps) == 1 else min(steps, key=price)
        if key:
            Merging(problem).check(wanted, step[1])
        path.moves.append(step[0])
        path.states.append(state := step[1])
        path.costs.append(price(step))
    return path


def check_acyclic(problem: Problem, states: list[State], limiter: Limiter) -> None:
    """For `maximize`, whose parents lead back to a cycle if one gains. Raises `InputError`."""
    identity, positions = problem.key or (lambda state: state), dict[Any, int]()
    for position, state in enumerate(states):
        if (first := positions.setdefault(identity(state), position)) < position:
            raise InputError(_gaining(replay(problem, states[first : position + 1], limiter)))
    root, price = states[0], pricing(problem)
    steps = () if goal_test(problem)(root) else problem.moves(root)
    if any(identity(step[1]) == identity(root) and price(step) < 0 for step in steps):
        raise InputError(_gaining(replay(problem, [root, root], limiter)))


def _gaining(cycle: Path) -> Message:
    return Message(
        "gaining-cycle",
        "no total is the greatest, since each turn of this cycle gains {gain}: {cycle}; "
        "to forbid that, put what has been visited, or the time that is left, in the state",
        gain=0 - total(cycle.costs),
        cycle=cycle_text(cycle.states),
    )


def cycle_text(states: list[State]) -> str:
    """It ends where it begins."""
    shown = [*map(repr, states[:MOST_SHOWN])]
    return " -> ".join(shown if len(states) <= MOST_SHOWN else [*shown, "...", shown[0]])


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


def overestimate(problem: Problem, path: Path, limiter: Limiter) -> Message | None:
    """Words for the last state on the path where the heuristic exceeds the cost that remains."""
    if not problem.heuristic:
        return None
    estimate, remaining = estimator(problem), 0
    size = sum(map(abs, path.costs)) if problem.maximizes else 0
    for state, cost_before in limiter.finishing(zip(reversed(path.states), [*reversed(path.costs), 0], strict=True)):
        h = estimate(state)
        # Costs of both signs may cancel, and leave only their rounding.
        if h > remaining and exceeds(h + size, remaining + size):
            return overestimated(state, h, remaining, maximizes=problem.maximizes)
        remaining += cost_before
    return None


def overestimated(state: State, estimate: Cost, cost: Cost, *, maximizes: bool = False) -> Message:
    if maximizes:
        return Message(
            "underestimate",
            "the heuristic underestimates: it gives {estimate} for {state}, from which a path gains {gain}",
            estimate=0 - estimate,
            state=repr(state),
            gain=0 - cost,
        )
    return Message(
        "overestimate",
        "the heuristic overestimates: it gives {estimate} for {state}, from which a goal costs {cost}",
        estimate=estimate,
        state=repr(state),
        cost=cost,
    )

"""`adapt`: the problem objects of the frameworks that courses use."""

from collections.abc import Callable, Iterator
from math import inf
from typing import Any

from fewest.costs import exceeds
from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Cost, Heuristic, Moves, State, Step
from fewest.yields import in_own_form

SOME_COST = 1000


class Node:
    """All that aima-python's `h` may rightly read of one."""

    def __init__(self, state: State) -> None:
        self.state = state


def adapt(problem: Any) -> dict[str, Any]:
    """The arguments of `solve` for a problem of aima-python, simpleai or Berkeley's `SearchProblem`.

    It goes by the names of the methods: `fewest.solve(**fewest.adapt(problem))`.
    """
    if _has(problem, "getStartState", "getSuccessors", "isGoalState"):
        moves = in_own_form(problem.getSuccessors, "state, move, cost")
        return {"start": problem.getStartState(), "moves": moves, "goal": problem.isGoalState}
    start, goal = _first(problem, "initial", "initial_state"), _first(problem, "is_goal", "goal_test")
    if isinstance(problem, type) or not (start and goal and _has(problem, "actions", "result")):
        raise InputError(
            Message(
                "not-adaptable",
                "adapt takes a problem object of aima-python or simpleai (with initial or initial_state, actions, "
                "result, and is_goal or goal_test) or of Berkeley's (with getStartState, getSuccessors and "
                "isGoalState), not {given}",
                given=repr(problem),
            )
        )
    state = getattr(problem, start)
    arguments = {"start": state, "moves": _moves(problem, _pricing(problem, state)), "goal": getattr(problem, goal)}
    heuristic = _heuristic(problem, state)
    return arguments | {"heuristic": heuristic} if heuristic else arguments


def _moves(problem: Any, price: Callable[[State, Any, State], Cost]) -> Moves:
    def moves(state: State) -> Iterator[Step]:
        for action in problem.actions(state):
            child = problem.result(state, action)
            yield action, child, price(state, action, child)

    return moves


def _pricing(problem: Any, start: State) -> Callable[[State, Any, State], Cost]:
    if not _has(problem, "path_cost"):
        prices = (getattr(problem, name, None) for name in ("action_cost", "step_cost", "cost"))
        return next(filter(callable, prices), lambda state, action, child: 1)
    for action in problem.actions(start):
        step = start, action, problem.result(start, action)
        whole, added = problem.path_cost(SOME_COST, *step), SOME_COST + problem.path_cost(0, *step)
        if exceeds(whole, added) or exceeds(added, whole):
            raise InputError(Message("cost-not-added", "path_cost must add a step's own cost to the cost so far"))
    return lambda state, action, child: problem.path_cost(0, state, action, child)


def _heuristic(problem: Any, start: State) -> Heuristic | None:
    """A base class's own, which is always 0, counts as none. So does that of a map without places: infinity."""
    if not (name := _first(problem, "h", "heuristic")) or not callable(method := getattr(problem, name)):
        return None
    node = _node_class(method)
    heuristic = (lambda state: problem.h(node(state))) if name == "h" else method
    reads_nothing = hasattr(method, "__code__") and not method.__code__.co_names
    estimate = heuristic(start)
    return None if estimate == inf or (reads_nothing and not estimate) else heuristic


def _node_class(h: Any) -> Any:
    """The framework's own, for an `h` that asks whether it is given a node or a state."""
    code, variables = getattr(h, "__code__", None), getattr(h, "__globals__", {})
    return variables.get("Node", Node) if code and "Node" in code.co_names else Node


def _has(problem: Any, *names: str) -> bool:
    return all(hasattr(problem, name) for name in names)


def _first(problem: Any, *names: str) -> str:
    return next((name for name in names if hasattr(problem, name)), "")

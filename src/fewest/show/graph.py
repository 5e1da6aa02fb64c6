"""The whole state graph of a small puzzle, with its states numbered."""

from typing import Any, NamedTuple, Unpack

from fewest.limits.watch import Limits
from fewest.problem import Cost, Problem, State
from fewest.search.exploring import explore


class Edge(NamedTuple):
    source: int
    target: int
    move: Any
    cost: Cost


class Graph(NamedTuple):
    numbers: dict[State, int]  # nearest to the start first
    layers: list[int]  # how many states lie at each distance
    edges: list[Edge]  # without the moves that change nothing


def state_graph(problem: Problem, **limits: Unpack[Limits]) -> Graph | None:
    """None if the limits do not allow all of it."""
    space = explore(problem.start, problem.moves, engine="python", **limits)
    if not space.complete:
        return None
    numbers = {state: number for number, state in enumerate(space)}
    changes = (edge for edge in space.edges() if edge[0] != edge[2])
    edges = [Edge(numbers[state], numbers[child], move, cost) for state, move, child, cost in changes]
    return Graph(numbers, space.layers, edges)

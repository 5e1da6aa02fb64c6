"""The whole state graph of a small puzzle, with its states numbered."""

from collections.abc import Callable
from typing import Any, NamedTuple

from fewest.problem import Cost, Problem, State, each_of
from fewest.representatives import Representatives
from fewest.steps import finish


class Edge(NamedTuple):
    source: int
    target: int
    move: Any
    cost: Cost


class Graph(NamedTuple):
    numbers: dict[State, int]  # of each state, or of its key
    states: list[State]  # nearest to the start first
    layers: list[int]  # how many states lie at each distance
    edges: list[Edge]  # in the order of their sources, and without the moves that change nothing


def state_graph(problem: Problem, most_states: int, on_state: Callable[[], object] = lambda: None) -> Graph | None:
    """None if it has more than `most_states`. `on_state` may end the work by raising."""
    layer, moves = [*each_of(problem.start)], problem.moves
    if problem.key:
        representatives = Representatives(problem.key)
        layer, moves = [*dict.fromkeys(map(representatives.add, layer))], representatives.between_keys(moves)
    graph = Graph({state: number for number, state in enumerate(layer)}, [], [], [])
    while layer:
        graph.layers.append(len(layer))
        parents, layer = layer, []
        for state in parents:
            on_state()
            for move, child, *cost in (steps := iter(moves(state))):
                if child not in graph.numbers:
                    if len(graph.numbers) >= most_states:
                        finish(steps)
                        return None
                    graph.numbers[child] = len(graph.numbers)
                    layer.append(child)
                if child != state:
                    graph.edges.append(Edge(graph.numbers[state], graph.numbers[child], move, cost[0] if cost else 1))
    graph.states.extend(map(representatives.by_key.get, graph.numbers) if problem.key else graph.numbers)
    return graph

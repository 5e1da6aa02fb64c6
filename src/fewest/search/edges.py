"""Tells apart the moves that lead to one state, and finds their like from a state with the same key."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from fewest.costs import step_cost
from fewest.errors import InputError
from fewest.problem import Cost, Problem, State, Step
from fewest.search.merging import Merging, is_same
from fewest.search.replay import Path, own_start, unlike


class Edge(NamedTuple):
    node: Any  # at its far end
    move: Any
    cost: Cost
    rank: int  # among the moves between the same states at the same cost


def edges_of(steps: Iterable[tuple[Any, Step]]) -> list[Edge]:
    """From each node and the step that joins it. A step that repeats another is left out."""
    edges, seen = [], dict[tuple[Any, Cost], list[Step]]()
    for node, step in steps:
        parallel = seen.setdefault((node, cost := step_cost(step)), [])
        if not _is_among((step[0], step[1]), parallel):
            edges.append(Edge(node, step[0], cost, len(parallel)))
            parallel.append((step[0], step[1]))
    return edges


def real_path(problem: Problem, states: list[State], edges: list[Edge]) -> Path:
    """With a `key`, each edge is from a state that only stands for the one that the path has come to."""
    if not (key := problem.key):
        return Path([edge.move for edge in edges], states, [edge.cost for edge in edges])
    path, merging = Path([], [own_start(problem, states[0])], []), Merging(problem, counts=True)
    for kept, edge in zip(states[1:], edges, strict=True):
        wanted, alike = key(kept), list[Step]()
        for step in problem.moves(path.states[-1]):
            if key(step[1]) == wanted and step_cost(step) == edge.cost and not _is_among((*step[:2],), alike):
                alike.append((*step[:2],))
        if edge.rank >= len(alike):
            raise InputError(unlike(path.states[-1]))
        path.moves.append(alike[edge.rank][0])
        path.states.append(alike[edge.rank][1])
        path.costs.append(edge.cost)
        merging.check(kept, path.states[-1])
    return path


def _is_among(step: Step, steps: list[Step]) -> bool:
    return any(is_same(step[0], move) and is_same(step[1], child) for move, child in steps)

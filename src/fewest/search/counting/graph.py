"""The states and moves that lie on optimal solutions."""

from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from fewest.algorithms.notes import PRECISION
from fewest.algorithms.workspace import step_cost
from fewest.errors import InputError
from fewest.problem import Cost, State
from fewest.search.counting.paths import Edges, Paced
from fewest.search.driver import Run
from fewest.search.findings import findings
from fewest.search.replay import unrepeatable

UNPACKED_AT_ONCE = 1 << 12


class Edge(NamedTuple):
    child: int
    move: Any
    cost: Cost


class SolutionGraph:
    """Found by following links back from the goals, so the rest of the search is neither read nor kept."""

    def __init__(self, run: Run, paced: Paced) -> None:
        found, self._moves = findings(run), run.plan.problem.moves
        costs = found.all_costs()
        handles = [goal for goal in dict.fromkeys(found.goals()) if _ties(costs[goal], run.report.priority)]
        numbers = {handle: number for number, handle in enumerate(handles)}
        self.children: Edges = [[] for _ in handles]
        self.states: list[State] = []
        self._costs: list[Cost] = []
        for child, handle in enumerate(paced(handles)):  # the list grows as it is read
            self._costs.append(least := costs[handle])
            for parent, g in found.links(handle):
                if (g == least or _ties(g, least)) and parent != handle:
                    if (number := numbers.setdefault(parent, len(handles))) == len(handles):
                        handles.append(parent)
                        self.children.append([])
                    self.children[number].append(child)
            if child == len(self.states):
                self.states += found.states(handles[child : child + UNPACKED_AT_ONCE])
        self.start = numbers[run.workspace.start]
        for node, children in enumerate(paced(self.children)):
            if len(children) > 1 and len(set(children)) < len(children):  # parallel moves, or a reopened state
                self.children[node] = [edge.child for edge in self.edges(node)]

    def edges(self, node: int) -> list[Edge]:
        """From the user's own function and in its order, which recovers the moves and checks the search."""
        if not self.children[node]:
            return []
        numbers = {self.states[child]: child for child in self.children[node]}
        edges, moves_to = [], defaultdict[int, list[Any]](list)
        for step in self._moves(self.states[node]):
            if (child := numbers.get(step[1])) is not None:
                cost = step_cost(step)
                if _ties(self._costs[node] + cost, self._costs[child]) and not _is_among(step[0], moves_to[child]):
                    moves_to[child].append(step[0])
                    edges.append(Edge(child, step[0], cost))
        if len(moves_to) < len(numbers):
            raise InputError(unrepeatable(self.states[node]))
        return edges


def _ties(cost: Cost, least: Cost) -> bool:
    """Whole numbers and Fractions are exact. It goes by value, since a compiled search holds every cost as a float."""
    if cost <= least:
        return True
    rounded = any(isinstance(number, float) and not number.is_integer() for number in (cost, least))
    return rounded and (cost - least) * PRECISION <= least


def _is_among(move: Any, moves: list[Any]) -> bool:
    with suppress(ValueError):  # an array cannot say whether it equals another
        return move in moves
    return False

"""The states that can be reached for at most `max_cost`, where moves differ in cost."""

from math import inf

from fewest.algorithms.astar import BestFirst, best_first
from fewest.algorithms.containers import NumberList, NumberTable, StateList
from fewest.algorithms.record import BY_HEAP, Algorithm
from fewest.algorithms.report import EXHAUSTED, PAUSED, Report


class WithinCost(BestFirst):
    ordered: StateList  # breadth-first
    ranks: NumberTable  # each state's position there
    layers: NumberList  # their sizes
    cursor: int = 0
    round_end: int = 0


def within_cost(search: WithinCost) -> Report:
    """Find them by Dijkstra's algorithm, and then order them. That part begins again whenever `ordered` is empty."""
    ordered, ranks, costs, start = search.ordered, search.ranks, search.costs, search.start
    if not ordered:
        search.cursor = search.round_end = 0
        for state in search.starts():
            ranks[state] = len(ordered)
            ordered.append(state)
    if not search.has_begun or len(search.heap) > 0:
        best_first(search)
        if len(search.heap) > 0:
            return search.report(PAUSED, start, 0, search.expanded, search.generated)
    expanded, generated = search.expanded, search.generated
    while search.cursor < len(ordered):
        if expanded >= search.pause_at:
            return search.report(PAUSED, start, 0, expanded, generated)
        if search.cursor == search.round_end:
            search.layers.append(len(ordered) - search.cursor)
            search.round_end = len(ordered)
        state, search.cursor = ordered[search.cursor], search.cursor + 1
        for step in search.moves(state):
            if step[1] not in ranks and step[1] in costs and costs[step[1]] <= search.settings.max_cost:
                ranks[step[1]] = len(ordered)
                ordered.append(step[1])
        search.pause_at -= 1  # a state is not counted as expanded a second time
    return search.report(EXHAUSTED, start, inf, expanded, generated)


WITHIN_COST = Algorithm("dijkstra", within_cost, order=BY_HEAP)

"""Bidirectional search, for unit and weighted moves."""

from math import inf

from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import Workspace


def bidirectional(search: Workspace) -> Report:
    """Run Dijkstra's algorithm from both ends, and report the state where the cheapest path's halves meet.

    A path not yet seen must leave both frontiers, so it costs at least the sum of their least entries. A backward
    side that runs dry short of the start proves nothing, as `backward` may lack a move; the other then goes on alone.
    """
    if not search.has_begun:
        for side in (search, search.reverse):
            side.costs[side.start], side.parents[side.start] = 0, side.start
            side.heap.push((0, 0, 0, 0, side.start))
        search.best, search.meeting = (0 if search.start == search.reverse.start else inf), search.start
    side, other = (search.reverse, search) if search.is_reversed else (search, search.reverse)
    expanded, generated = search.expanded, search.generated
    forward, backward = search.heap, search.reverse.heap
    while forward:
        bound = forward[0][0] + (backward[0][0] if backward else inf if search.start in search.reverse.costs else 0)
        if bound >= search.best:
            break
        if expanded >= search.pause_at:
            return search.report(PAUSED, search.start, bound, expanded, generated)
        if not side.heap or side.heap[0][0] > search.level:  # only a finished level raises the bound, so switch then
            if not side.heap or 0 < len(other.heap) < len(side.heap):
                side, other, search.is_reversed = other, side, not search.is_reversed
            search.level = side.heap[0][0]
        _, _, _, g, state = side.heap.pop_least()
        if g > side.costs[state]:
            continue  # a cheaper path has replaced this entry
        expanded += 1
        for step in side.moves(state):
            generated += 1
            child, child_g = step[1], g + (1 if len(step) == 2 else side.cost(step))
            if child_g < side.costs.get(child, inf):
                side.costs[child], side.parents[child] = child_g, state
                side.heap.push((child_g, 0, generated, child_g, child))
                if child in other.costs and child_g + other.costs[child] < search.best:
                    search.best, search.meeting = child_g + other.costs[child], child
    return search.report(FOUND if search.best < inf else EXHAUSTED, search.meeting, search.best, expanded, generated)

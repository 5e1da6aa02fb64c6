"""Bidirectional search, for unit and weighted moves."""

from collections.abc import Iterator
from math import inf

from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import Workspace


def bidirectional(search: Workspace) -> Iterator[Report]:
    """Run Dijkstra's algorithm from both ends, and report the state where the cheapest path's halves meet.

    A path not yet seen must leave both frontiers, so it costs at least the sum of their least entries.
    """
    for side in (search, search.reverse):
        side.costs[side.start], side.parents[side.start] = 0, side.start
        side.heap.push((0, 0, 0, 0, side.start))
    best, meeting = (0 if search.start == search.reverse.start else inf), search.start
    side, other, level = search, search.reverse, 0
    expanded = generated = 0
    while side.heap and other.heap:
        bound = side.heap[0][0] + other.heap[0][0]
        if bound >= best:
            break
        if side.heap[0][0] > level:  # the bound rises only when a whole level is done, so switch sides only then
            if len(other.heap) < len(side.heap):
                side, other = other, side
            level = side.heap[0][0]
        _, _, _, g, state = side.heap.pop_least()
        if g > side.costs[state]:
            continue  # a cheaper path has replaced this entry
        if expanded >= search.pause_at:
            yield Report(PAUSED, state, bound, expanded, generated)
        expanded += 1
        for step in side.moves(state):
            generated += 1
            child, child_g = step[1], g + (1 if len(step) == 2 else side.cost(step))
            if child_g < side.costs.get(child, inf):
                side.costs[child], side.parents[child] = child_g, state
                side.heap.push((child_g, 0, generated, child_g, child))
                if child in other.costs and child_g + other.costs[child] < best:
                    best, meeting = child_g + other.costs[child], child
    yield Report(FOUND if best < inf else EXHAUSTED, meeting, best, expanded, generated)

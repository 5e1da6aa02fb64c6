"""Depth-first search."""

from math import inf

from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.shared import cut_off
from fewest.algorithms.workspace import Workspace


def depth_first(search: Workspace) -> Report:
    """Follow the first move that leads to an unvisited state, and back up where there is none."""
    parents, costs, stack = search.parents, search.costs, search.stack  # a state gets its cost when it is visited
    is_capped = search.settings.max_cost < inf
    if not search.has_begun:
        for state in search.starts():
            parents[state] = state
            stack.append((state, 0, 0))
    expanded, generated = search.expanded, search.generated
    while stack:
        if expanded >= search.pause_at:
            return search.report(PAUSED, search.start, 0, expanded, generated)
        state, g, _ = stack.pop()
        if state in costs:
            continue
        costs[state] = g
        if search.is_goal(state):
            return search.report(FOUND, state, 0, expanded, generated)
        expanded += 1
        for step in search.moves_reversed(state):
            generated += 1
            child, child_g = step[1], g + search.cost(step)
            if child not in costs and not (is_capped and cut_off(search, child_g, 0)):
                parents[child] = state  # the last to push a child is the first to visit it
                stack.append((child, child_g, 0))
    return search.report(EXHAUSTED, search.start, 0, expanded, generated)

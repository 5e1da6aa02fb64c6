"""Depth-first search."""

from math import inf

from fewest.algorithms.containers import OpenStack
from fewest.algorithms.paths import cut_off, relax
from fewest.algorithms.record import Algorithm, Settings
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import CheapestPaths
from fewest.messages import Message


class DepthFirst(CheapestPaths):
    stack: OpenStack


def depth_first(search: DepthFirst) -> Report:
    """Follow the first move that leads to an unvisited state, and back up where there is none.

    A state gets its cost when it is visited. But under `max_cost` a dear path must not bar a cheaper one, so there a
    state gets it when it is opened, and is opened again for each cheaper path.
    """
    parents, costs, stack, is_capped = search.parents, search.costs, search.stack, search.settings.max_cost < inf
    if not search.has_begun:
        for state in search.starts():
            parents[state] = state
            stack.append((state, 0, 0))
    expanded, generated = search.expanded, search.generated
    while stack:
        if expanded >= search.pause_at:
            return search.report(PAUSED, search.start, 0, expanded, generated)
        state, g, _ = stack.pop()
        is_spent = g > costs.get(state, inf) if is_capped else state in costs
        if is_spent:
            continue
        costs[state] = g
        if search.is_goal(state):
            return search.report(FOUND, state, 0, expanded, generated)
        expanded += 1
        for step in search.moves_reversed(state):
            generated += 1
            child, child_g = step[1], g + search.cost(step)
            if is_capped:
                is_wanted = child_g < costs.get(child, inf) and not cut_off(search, child_g, 0)
                if is_wanted and relax(search, child, child_g, state):
                    stack.append((child, child_g, 0))
            elif child not in costs:
                parents[child] = state  # the last to push a child is the first to visit it
                stack.append((child, child_g, 0))
    return search.report(EXHAUSTED, search.start, 0, expanded, generated)


DFS = Algorithm(
    "dfs",
    depth_first,
    Settings(reopens=False),
    is_complete=True,
    why_unproved=Message("dfs-unproved", "dfs takes the first path that it finds"),
)

"""Depth-first search."""

from collections.abc import Iterator

from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import Workspace


def depth_first(search: Workspace) -> Iterator[Report]:
    """Follow the first move that leads to an unvisited state, and back up where there is none."""
    parents, visited, stack = search.parents, search.costs, search.stack
    parents[search.start] = search.start
    stack.append((search.start, 0, 0))
    expanded = generated = 0
    while stack:
        state, g, _ = stack.pop()
        if state in visited:
            continue
        visited[state] = g
        if search.is_goal(state):
            yield Report(FOUND, state, 0, expanded, generated)
            return
        if expanded >= search.pause_at:
            yield Report(PAUSED, state, 0, expanded, generated)
        expanded += 1
        for step in search.moves_reversed(state):
            generated += 1
            child, child_g = step[1], g + search.cost(step)
            if child not in visited:
                parents[child] = state  # the last to push a child is the first to visit it
                stack.append((child, child_g, 0))
    yield Report(EXHAUSTED, search.start, 0, expanded, generated)

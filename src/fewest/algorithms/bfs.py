"""Breadth-first search."""

from collections.abc import Iterator

from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import Workspace


def breadth_first(search: Workspace) -> Iterator[Report]:
    """Visit states in order of their number of moves from the start."""
    parents, queue = search.parents, search.queue
    parents[search.start] = search.start
    queue.append(search.start)
    depth = expanded = repeats = 0  # `parents` counts the other children for free
    while queue:
        search.layers.append(len(queue))
        for _ in range(len(queue)):
            state = queue.popleft()
            if search.is_goal(state):
                yield Report(FOUND, state, depth, expanded, repeats + len(parents) - 1)
                return
            if expanded >= search.pause_at:
                yield Report(PAUSED, state, depth, expanded, repeats + len(parents) - 1)
            expanded += 1
            for step in search.moves(state):
                if len(step) != 2:
                    search.cost(step)  # notes that the fewest moves may not be the cheapest
                child = step[1]
                if child not in parents:
                    parents[child] = state
                    queue.append(child)
                else:
                    repeats += 1
        depth += 1
    yield Report(EXHAUSTED, search.start, depth, expanded, repeats + len(parents) - 1)

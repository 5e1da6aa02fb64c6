"""Searches for a state that shows a heuristic to be inconsistent."""

from fewest.algorithms.containers import OpenQueue
from fewest.algorithms.record import BY_NUMBER, Algorithm
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import Paths
from fewest.costs import overestimates


class Sweep(Paths):
    queue: OpenQueue


def find_inconsistency(search: Sweep) -> Report:
    """Visit every state, until one is a goal with h above 0 or has a move along which h falls by more than the cost."""
    parents, queue = search.parents, search.queue
    if not search.has_begun:
        for state in search.starts():
            parents[state] = state
            queue.append(state)
    expanded, generated = search.expanded, search.generated
    while queue:
        if expanded >= search.pause_at:
            return search.report(PAUSED, search.start, 0, expanded, generated)
        state = queue.popleft()
        expanded += 1
        h = search.estimate(state)
        most = 0 if search.is_goal(state) else h
        for step in search.moves(state):
            generated += 1
            child = step[1]
            if child not in parents:
                parents[child] = state
                queue.append(child)
            most = min(most, search.cost(step) + search.estimate(child))
        if overestimates(h, most):
            return search.report(FOUND, state, 0, expanded, generated)
    return search.report(EXHAUSTED, search.start, 0, expanded, generated)


INCONSISTENCY = Algorithm("bfs", find_inconsistency, uses=("heuristic",), order=BY_NUMBER)

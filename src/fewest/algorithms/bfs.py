"""Breadth-first search."""

from math import inf

from fewest.algorithms.astar import DIJKSTRA
from fewest.algorithms.containers import NumberList, OpenQueue
from fewest.algorithms.paths import cut_off
from fewest.algorithms.record import BY_NUMBER, TO_KNOWN_STATES, Algorithm, Settings
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import Paths
from fewest.messages import Message


class BreadthFirst(Paths):
    queue: OpenQueue
    layers: NumberList  # their sizes
    round_end: int = 0  # the number of expansions at which the current layer ends


def breadth_first(search: BreadthFirst) -> Report:
    """Visit states in order of their number of moves from the start."""
    parents, queue, layers, start = search.parents, search.queue, search.layers, search.start
    moves, is_goal, is_capped = search.moves, search.is_goal, search.settings.max_cost < inf
    if not search.has_begun:
        for state in search.starts():
            parents[state] = state
            queue.append(state)
    expanded, repeats = search.expanded, search.generated - (len(parents) - 1)  # `parents` counts the other children
    while queue:
        if expanded == search.round_end:
            if is_capped and cut_off(search, len(layers), 0):
                break
            layers.append(len(queue))
            search.round_end += len(queue)
        depth, first = len(layers) - 1, expanded
        for expanded in range(first, search.round_end):
            if expanded >= search.pause_at:
                return search.report(PAUSED, start, depth, expanded, repeats + len(parents) - 1)
            state = queue.popleft()
            if is_goal(state):
                return search.report(FOUND, state, depth, expanded, repeats + len(parents) - 1)
            for step in moves(state):
                if len(step) != 2:
                    search.cost(step)  # notes that the fewest moves may not be the cheapest
                child = step[1]
                if child not in parents:
                    parents[child] = state
                    queue.append(child)
                else:
                    repeats += 1
        expanded = search.round_end
    return search.report(EXHAUSTED, start, len(layers), expanded, repeats + len(parents) - 1)


BFS = Algorithm(
    "bfs",
    breadth_first,
    Settings(counts_moves=True),
    is_complete=True,
    is_bounding=True,
    why_unproved=Message("bfs-uneven", "bfs finds the fewest moves, but the moves differ in cost"),
    if_uneven=DIJKSTRA,
    order=BY_NUMBER,
    ignores=TO_KNOWN_STATES,
)

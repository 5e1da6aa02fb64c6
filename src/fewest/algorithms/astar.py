"""Best-first search: A*, and by other weights Dijkstra's algorithm, weighted A* and greedy search."""

from math import inf

from fewest.algorithms.containers import Handle, OpenHeap
from fewest.algorithms.fronts.admitting import is_dominated
from fewest.algorithms.paths import cut_off, note_nearest, relax
from fewest.algorithms.record import BY_HEAP, NO_CHEAPER, Algorithm, Settings
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import CheapestPaths
from fewest.messages import Message
from fewest.problem import Cost


class BestFirst(CheapestPaths):
    heap: OpenHeap


def best_first(search: BestFirst) -> Report:
    """Always expand the open state of least f.

    A state that is reached more cheaply is opened again, so the heuristic need only be admissible, not consistent.
    """
    costs, frontier, moves, estimate = search.costs, search.heap, search.moves, search.estimate
    g_weight, is_capped = search.settings.g_weight, search.settings.max_cost < inf
    has_dominance = search.has_dominance
    if not search.has_begun:
        for state in search.starts():
            if relax(search, state, 0, state):
                push(search, state, 0, estimate(state), 0)
    expanded, generated = search.expanded, search.generated
    while frontier:
        if expanded >= search.pause_at:
            return search.report(PAUSED, search.start, frontier[0][0], expanded, generated)
        f, _, _, g, state = frontier.pop_least()
        if g > costs[state] or (has_dominance and is_dominated(search, state)):
            continue  # a better path has replaced this entry
        if is_capped and cut_off(search, g, estimate(state)):
            continue
        if search.is_goal(state):
            return search.report(FOUND, state, f, expanded, generated)
        if f - g_weight * g < search.least_estimate:
            note_nearest(search, state, f - g_weight * g)
        expanded += 1
        one_further = g + 1
        for step in moves(state):
            generated += 1
            child, child_g = step[1], one_further if len(step) == 2 else g + search.cost(step)
            if child_g < costs.get(child, inf) and relax(search, child, child_g, state):
                push(search, child, child_g, estimate(child), generated)
    return search.report(EXHAUSTED, search.start, inf, expanded, generated)


def push(search: BestFirst, state: Handle, g: Cost, h: Cost, age: int) -> None:
    settings = search.settings
    f = settings.g_weight * g + settings.h_weight * h
    if settings.deepest:
        search.heap.push((f, -g, -age, g, state))
    else:
        search.heap.push((f, 0, age, g, state))


DIJKSTRA = Algorithm(
    "dijkstra", best_first, uses=("dominance",), is_complete=True, is_bounding=True, order=BY_HEAP, ignores=NO_CHEAPER
)
ASTAR = DIJKSTRA._replace(name="astar", uses=("heuristic", "dominance"))
ANYTIME = ASTAR._replace(name="anytime", weights=(5, 3, 2, 1.5, 1.2, 1))
GREEDY = ASTAR._replace(
    name="greedy",
    settings=Settings(g_weight=0, reopens=False),
    needs=("heuristic",),
    is_bounding=False,
    why_unproved=Message("greedy-unproved", "greedy search ignores the cost so far"),
)

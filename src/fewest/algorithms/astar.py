"""Best-first search: A*, and by other weights Dijkstra's algorithm, weighted A* and greedy search."""

from math import inf

from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.shared import cut_off, note_nearest
from fewest.algorithms.workspace import Workspace


def best_first(search: Workspace) -> Report:
    """Always expand the open state of least f = g_weight * g + h_weight * h.

    A state that is reached more cheaply is opened again, so the heuristic need only be admissible, not consistent.
    """
    costs, parents, frontier, start = search.costs, search.parents, search.heap, search.start
    moves, is_goal, estimate = search.moves, search.is_goal, search.estimate
    g_weight, h_weight, deepest = search.settings.g_weight, search.settings.h_weight, search.settings.deepest
    is_capped, finds_nearest = search.settings.max_cost < inf, search.settings.finds_nearest
    reopens = g_weight > 0 or is_capped  # otherwise greedy search gains nothing from a cheaper path
    if not search.has_begun:
        for state in search.starts():
            costs[state], parents[state] = 0, state
            frontier.push((h_weight * estimate(state), 0, 0, 0, state))
    expanded, generated = search.expanded, search.generated
    while frontier:
        if expanded >= search.pause_at:
            return search.report(PAUSED, start, frontier[0][0], expanded, generated)
        f, _, _, g, state = frontier.pop_least()
        if g > costs[state]:
            continue  # a cheaper path has replaced this entry
        if is_capped and cut_off(search, g, estimate(state)):
            continue
        if is_goal(state):
            return search.report(FOUND, state, f, expanded, generated)
        if finds_nearest and f - g_weight * g < search.least_estimate:
            note_nearest(search, state, f - g_weight * g)
        expanded += 1
        one_further = g + 1
        for step in moves(state):
            generated += 1
            child, child_g = step[1], one_further if len(step) == 2 else g + search.cost(step)
            if child_g < costs.get(child, inf) and (reopens or child not in costs):
                costs[child], parents[child] = child_g, state
                child_f = g_weight * child_g + h_weight * estimate(child)
                if deepest:
                    frontier.push((child_f, -child_g, -generated, child_g, child))
                else:
                    frontier.push((child_f, 0, generated, child_g, child))
    return search.report(EXHAUSTED, start, inf, expanded, generated)

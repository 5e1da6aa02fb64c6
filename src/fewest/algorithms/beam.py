"""Beam search."""

from math import inf

from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.shared import cut_off, note_nearest
from fewest.algorithms.workspace import Workspace


def beam(search: Workspace) -> Report:
    """Search breadth-first, but keep only the `beam_width` states of least g + h in each layer."""
    costs, parents, layer, candidates = search.costs, search.parents, search.queue, search.heap
    h_weight, is_capped = search.settings.h_weight, search.settings.max_cost < inf
    if not search.has_begun:
        for state in search.starts():
            costs[state], parents[state] = 0, state
            layer.append(state)
            h = search.estimate(state)
            if h < search.least_estimate:
                note_nearest(search, state, h)
    expanded, generated = search.expanded, search.generated
    while layer:
        while layer:
            if expanded >= search.pause_at:
                return search.report(PAUSED, search.start, 0, expanded, generated)
            state = layer.popleft()
            if search.is_goal(state):
                return search.report(FOUND, state, 0, expanded, generated)
            expanded += 1
            g = costs[state]
            for step in search.moves(state):
                generated += 1
                child, child_g = step[1], g + search.cost(step)
                if child not in parents:
                    h = search.estimate(child)
                    if is_capped and cut_off(search, child_g, h):
                        continue
                    costs[child], parents[child] = child_g, state
                    if h < search.least_estimate:
                        note_nearest(search, child, h)
                    depth_rank, age_rank = (-child_g, -generated) if search.settings.deepest else (0, generated)
                    candidates.push((child_g + h_weight * h, depth_rank, age_rank, child_g, child))
        while candidates and len(layer) < search.settings.beam_width:
            layer.append(candidates.pop_least()[4])
        candidates.clear()
    return search.report(EXHAUSTED, search.start, 0, expanded, generated)

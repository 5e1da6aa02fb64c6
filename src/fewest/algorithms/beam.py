"""Beam search."""

from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import Workspace


def beam(search: Workspace) -> Report:
    """Search breadth-first, but keep only the `beam_width` states of least g + h in each layer."""
    costs, parents, layer, candidates = search.costs, search.parents, search.queue, search.heap
    if not search.has_begun:
        costs[search.start], parents[search.start] = 0, search.start
        layer.append(search.start)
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
                    costs[child], parents[child] = child_g, state
                    child_f = child_g + search.settings.h_weight * search.estimate(child)
                    depth_rank, age_rank = (-child_g, -generated) if search.settings.deepest else (0, generated)
                    candidates.push((child_f, depth_rank, age_rank, child_g, child))
        while candidates and len(layer) < search.settings.beam_width:
            layer.append(candidates.pop_least()[4])
        candidates.clear()
    return search.report(EXHAUSTED, search.start, 0, expanded, generated)

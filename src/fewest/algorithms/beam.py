"""Beam search."""

from math import inf

from fewest.algorithms.astar import BestFirst, push
from fewest.algorithms.containers import OpenQueue
from fewest.algorithms.fronts.admitting import is_dominated
from fewest.algorithms.paths import cut_off, note_nearest, relax
from fewest.algorithms.record import Algorithm
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.messages import Message


class Beam(BestFirst):
    queue: OpenQueue  # the current layer; the heap holds the candidates for the next


def beam(search: Beam) -> Report:
    """Search breadth-first, but keep only the `beam_width` states of least g + h in each layer."""
    costs, layer, candidates, is_capped = search.costs, search.queue, search.heap, search.settings.max_cost < inf
    if not search.has_begun:
        for state in search.starts():
            if not relax(search, state, 0, state):
                continue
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
                if child in costs:
                    continue
                h = search.estimate(child)
                is_too_dear = is_capped and cut_off(search, child_g, h)
                if not is_too_dear and relax(search, child, child_g, state):
                    push(search, child, child_g, h, generated)
                    if h < search.least_estimate:
                        note_nearest(search, child, h)
        while candidates and len(layer) < search.settings.beam_width:
            state = candidates.pop_least()[4]
            if not is_dominated(search, state):
                layer.append(state)
        candidates.clear()
    return search.report(EXHAUSTED, search.start, 0, expanded, generated)


BEAM = Algorithm(
    "beam",
    beam,
    uses=("heuristic", "dominance"),
    needs=("heuristic",),
    why_dry=Message("beam-ran-dry", "the beam ran dry; a wider one may succeed"),
    why_unproved=Message("beam-unproved", "beam search drops states"),
)

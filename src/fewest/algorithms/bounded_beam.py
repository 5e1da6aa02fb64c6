"""Beam search that knows what it has dropped. Run with ever wider beams, it is complete (Zhang, 1998)."""

from math import inf

from fewest.algorithms.containers import Handle, OpenQueue
from fewest.algorithms.fronts.admitting import is_dominated
from fewest.algorithms.improving import Improving, ends_at, improve, is_outdated, open_state
from fewest.algorithms.paths import cut_off, note_nearest
from fewest.algorithms.record import BY_QUEUE, NO_CHEAPER, Algorithm
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.messages import Message
from fewest.problem import Cost


class BoundedBeam(Improving):
    queue: OpenQueue  # the current layer; the heap holds the candidates for the next


def bounded_beam(search: BoundedBeam) -> Report:
    """Keep the `beam_width` states of least f in each layer, of those that may beat the best solution so far.

    A better solution must pass a state that was dropped, so the least f of those is a bound.
    """
    costs, layer = search.costs, search.queue
    if not search.has_begun:
        for state in search.starts():
            _offer(search, state, 0, state)
    expanded, generated = search.expanded, search.generated
    while (len(layer) > 0 or _fill_layer(search)) and search.best > -inf:
        if expanded >= search.pause_at:
            return search.report(PAUSED, search.start, -inf if search.settings.is_signed else 0, expanded, generated)
        state = layer.popleft()
        g = costs[state]
        if is_dominated(search, state) or ends_at(search, state, g):
            continue
        expanded += 1
        for step in search.moves(state):
            generated += 1
            child, child_g = step[1], g + search.cost(step)
            if child_g < costs.get(child, inf):
                _offer(search, child, child_g, state)
    event = FOUND if search.best < inf else EXHAUSTED
    return search.report(event, search.incumbent, search.best, expanded, generated)


def _offer(search: BoundedBeam, state: Handle, g: Cost, parent: Handle) -> None:
    if not improve(search, state, g, parent):
        return
    h = search.estimate(state)
    if search.settings.max_cost < inf and cut_off(search, g, h):
        return
    f = g + h if h < inf else inf
    if _is_hopeless(search, f):
        _drop(search, f)
    else:
        open_state(search, state, g, h)
        if h < search.least_estimate:
            note_nearest(search, state, h)


def _fill_layer(search: BoundedBeam) -> bool:
    """Whether there is a next one."""
    layer, candidates = search.queue, search.heap
    while candidates:
        f, _, _, g, state = candidates.pop_least()
        if is_outdated(search, state, g):
            continue
        if len(layer) >= search.settings.beam_width or _is_hopeless(search, f):
            _drop(search, f)
            break
        layer.append(state)
    candidates.clear()
    return len(layer) > 0


def _is_hopeless(search: BoundedBeam, f: Cost) -> bool:
    return search.settings.has_bounds != 0 and f >= min(search.best, search.settings.to_beat)


def _drop(search: BoundedBeam, f: Cost) -> None:
    search.is_cut_short = True
    search.least_cut_off = min(search.least_cut_off, f) if search.settings.has_bounds else -inf


BOUNDED_BEAM = Algorithm(
    "beam",
    bounded_beam,
    uses=("heuristic", "dominance"),
    is_complete=True,
    is_bounding=True,
    improves=True,
    why_unproved=Message("beam-unproved", "beam search drops states"),
    order=BY_QUEUE,
    ignores=NO_CHEAPER,
)

"""Bidirectional search, for unit and weighted moves."""

from math import inf

from fewest.algorithms.astar import BestFirst
from fewest.algorithms.containers import CostVariable, StateVariable
from fewest.algorithms.paths import cut_off, relax
from fewest.algorithms.record import BY_HEAP, NO_CHEAPER, Algorithm
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.messages import Message


class Bidirectional(BestFirst):
    best: CostVariable = inf  # of the solutions so far
    meeting: StateVariable = None
    is_reversed: bool = False  # whether it is the backward side's turn
    level: CostVariable = 0  # the g at which that turn ends


def bidirectional(search: Bidirectional) -> Report:
    """Run Dijkstra's algorithm from both ends, and report the state where the cheapest path's halves meet.

    A path not yet seen must leave both frontiers, so it costs at least the sum of their least entries. A backward
    side that runs dry short of the start proves nothing, as `backward` may lack a move; the other then goes on alone.
    """
    if not search.has_begun:
        for side in (search, search.reverse):
            for state in side.starts():
                relax(side, state, 0, state)
                side.heap.push((0, 0, 0, 0, state))
        for state in search.starts():
            if state in search.reverse.costs and search.best > 0:
                search.best, search.meeting = 0, state
    side, other = (search.reverse, search) if search.is_reversed else (search, search.reverse)
    expanded, generated = search.expanded, search.generated
    forward, backward, is_capped = search.heap, search.reverse.heap, search.settings.max_cost < inf
    while forward:
        bound = forward[0][0] + (backward[0][0] if backward else inf if _has_reached_start(search) else 0)
        if bound >= search.best:
            break
        if is_capped and cut_off(search, 0, bound):
            return search.report(EXHAUSTED, search.start, bound, expanded, generated)
        if expanded >= search.pause_at:
            return search.report(PAUSED, search.start, bound, expanded, generated)
        if not side.heap or side.heap[0][0] > search.level:  # only a finished level raises the bound, so switch then
            if not side.heap or 0 < len(other.heap) < len(side.heap):
                side, other, search.is_reversed = other, side, not search.is_reversed
            search.level = side.heap[0][0]
        _, _, _, g, state = side.heap.pop_least()
        if g > side.costs[state]:
            continue  # a cheaper path has replaced this entry
        expanded += 1
        for step in side.moves(state):
            generated += 1
            child, child_g = step[1], g + (1 if len(step) == 2 else side.cost(step))
            if child_g < side.costs.get(child, inf) and relax(side, child, child_g, state):
                side.heap.push((child_g, 0, generated, child_g, child))
                if child in other.costs and child_g + other.costs[child] < search.best:
                    search.best, search.meeting = child_g + other.costs[child], child
    return search.report(FOUND if search.best < inf else EXHAUSTED, search.meeting, search.best, expanded, generated)


def _has_reached_start(search: Bidirectional) -> bool:
    """Whether the backward side has met the forward one at a start, in which case a meeting is known."""
    if search.best < inf:
        for state in search.starts():
            if state in search.reverse.costs:
                return True
    return False


BIDIRECTIONAL = Algorithm(
    "bidirectional",
    bidirectional,
    uses=("backward",),
    needs=("backward",),
    is_complete=True,
    is_bounding=True,
    why_dry=Message("never-meet", "the searches from the start and from the goal can never meet"),
    order=BY_HEAP,
    ignores=NO_CHEAPER,
)

"""Iterative deepening: IDA*, and with no heuristic and moves that all count 1, its depth-first ancestor."""

from math import inf

from fewest.algorithms.containers import CostVariable, OpenStack
from fewest.algorithms.paths import cut_off, note_nearest
from fewest.algorithms.record import NO_GOAL_REACHED, Algorithm, Settings
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import CheapestPaths
from fewest.messages import Message


class Deepening(CheapestPaths):
    """`costs` is a transposition table that lasts across iterations. `parents` holds the states entered in this one."""

    stack: OpenStack
    bound: CostVariable = 0
    next_bound: CostVariable = 0
    has_cut_off: bool = False  # whether any path has passed the bound
    is_subtree: bool = False  # whether to end with this iteration, of which other workers have the rest


def iterative_deepening(search: Deepening) -> Report:
    """Search depth-first up to a bound on f, and raise the bound to the least f that was cut off.

    Once the table is full, it keeps new states only until the search backs out of them. That still breaks every cycle.
    """
    costs, parents, stack, start = search.costs, search.parents, search.stack, search.start
    h_weight, table_size = search.settings.h_weight, search.settings.table_size
    is_capped = search.settings.max_cost < inf
    if not search.has_begun:
        search.next_bound, search.has_cut_off = inf, True
        for state in search.starts():
            search.next_bound = min(search.next_bound, h_weight * search.estimate(state))
        search.next_bound = max(search.next_bound, search.settings.least_cost)
    expanded, generated = search.expanded, search.generated
    while stack or (search.has_cut_off and not search.is_subtree):
        if not stack:
            _begin_iteration(search)
        bound = search.bound
        while stack:
            if expanded >= search.pause_at:
                return search.report(PAUSED, start, bound, expanded, generated)
            state, g, size_before = stack.pop()
            if size_before:  # all below `state` has been searched
                if search.is_nearest_new:
                    search.keep_nearest()
                search.forget(size_before)
                continue
            if g > costs[state]:
                continue  # a cheaper path has replaced this entry
            if search.is_goal(state):
                return search.report(FOUND, state, bound, expanded, generated)
            expanded += 1
            if len(costs) >= table_size:
                stack.append((state, g, len(costs)))
            for step in search.moves_reversed(state):
                generated += 1
                child, child_g = step[1], g + (1 if len(step) == 2 else search.cost(step))
                known_g = costs.get(child, inf)
                if child_g < known_g or (child_g == known_g < inf and child not in parents):
                    costs[child] = child_g
                    h = search.estimate(child)
                    if is_capped and cut_off(search, child_g, h):
                        continue
                    child_f = child_g + h_weight * h
                    if child_f > bound:
                        search.next_bound, search.has_cut_off = min(search.next_bound, child_f), True
                    else:
                        parents[child] = state
                        stack.append((child, child_g, 0))
                        if h < search.least_estimate:
                            note_nearest(search, child, h)
    return search.report(EXHAUSTED, start, search.bound, expanded, generated)


def _begin_iteration(search: Deepening) -> None:
    search.bound, search.next_bound, search.has_cut_off = search.next_bound, inf, False
    if search.is_nearest_new:
        search.keep_nearest()
    search.parents.clear()
    for state in search.starts():
        search.costs[state], h = 0, search.estimate(state)
        if search.settings.h_weight * h > search.bound:
            search.next_bound, search.has_cut_off = min(search.next_bound, search.settings.h_weight * h), True
        else:
            search.parents[state] = state
            search.stack.append((state, 0, 0))
            if h < search.least_estimate:
                note_nearest(search, state, h)


IDASTAR = Algorithm(
    "idastar",
    iterative_deepening,
    uses=("heuristic",),
    is_complete=True,
    is_bounding=True,
    why_dry=NO_GOAL_REACHED,
)
IDDFS = IDASTAR._replace(
    name="iddfs",
    settings=Settings(counts_moves=True),
    uses=(),
    why_unproved=Message("iddfs-uneven", "iddfs finds the fewest moves, but the moves differ in cost"),
    if_uneven=IDASTAR,
)

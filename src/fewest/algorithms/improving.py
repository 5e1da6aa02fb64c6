"""What the algorithms share that go on after a first solution, to look for a better one.

Their costs may be negative, as `maximize` gives them each gain negated. A cycle whose costs add up to less than 0
shows as a cycle of `parents`. Its states then get a g of minus infinity, which spreads to all that they lead to: if
that comes to a goal, the parents lead back from there to the cycle, and if not, the search goes on without them.
"""

from math import inf

from fewest.algorithms.astar import BestFirst, push
from fewest.algorithms.containers import CostVariable, Handle, StateVariable
from fewest.algorithms.fronts.admitting import is_dominated
from fewest.algorithms.paths import relax
from fewest.costs import PRECISION, is_rounded
from fewest.problem import Cost

REPEATS_PER_STEP = 8  # cheaper paths to known states, for each step that is spent on looking for a cycle


class Improving(BestFirst):
    best: CostVariable = inf
    incumbent: StateVariable = None  # where the best solution so far ends
    pushed: int = 0
    patience: int = 0  # the repeats before the next look for a cycle


def is_outdated(search: Improving, state: Handle, g: Cost) -> bool:
    """Whether a better path has replaced this entry."""
    return g > search.costs[state] or is_dominated(search, state)


def ends_at(search: Improving, state: Handle, g: Cost) -> bool:
    """Note a solution, if this is one, and say whether paths go no further."""
    is_goal = bool(search.is_goal(state))
    if (is_goal or search.settings.ends_anywhere) and g < search.best:
        search.best, search.incumbent = g, state
    return is_goal


def improve(search: Improving, child: Handle, g: Cost, parent: Handle) -> bool:
    """`relax`, where costs may be negative."""
    is_repeat = search.settings.is_signed and child in search.costs and g > -inf
    if is_repeat and _is_rounding(search.costs[child], g, search.costs[parent]):
        return False
    if not relax(search, child, g, parent):
        return False
    if is_repeat:
        search.patience -= 1
        if child == parent or search.patience < 0:
            _look_for_cycle(search, child, child == parent)
            return search.costs[child] == g
    return True


def open_state(search: Improving, state: Handle, g: Cost, h: Cost) -> None:
    search.pushed += 1
    push(search, state, g, h, search.pushed)


def _is_rounding(known_g: Cost, g: Cost, parent_g: Cost) -> bool:
    """Or else a cycle that gains nothing might seem to gain."""
    is_slight = (known_g - g) * PRECISION <= max(abs(known_g), abs(parent_g))
    return is_slight and (is_rounded(g) or is_rounded(known_g))


def _look_for_cycle(search: Improving, state: Handle, is_loop: bool) -> None:
    """Follow the parents, by Brent's method. A start is its own parent, with no cycle."""
    parents, mark, steps = search.parents, state, 1
    while parents[state] != state and parents[state] != mark:
        state, steps = parents[state], steps + 1
        if not steps & steps - 1:
            mark = state
    search.patience = REPEATS_PER_STEP * steps
    if not is_loop and parents[state] == state:
        return
    state = mark
    while search.costs[state] > -inf:
        if relax(search, state, -inf, parents[state]):
            open_state(search, state, -inf, 0)
        state = parents[state]
        if state == mark:
            return

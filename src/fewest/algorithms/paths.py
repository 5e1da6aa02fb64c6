"""What the algorithms that keep paths share: which paths are kept, and what is noted in case there is no solution."""

from fewest.algorithms.containers import Handle
from fewest.algorithms.fronts.admitting import admit
from fewest.algorithms.workspace import CheapestPaths, Workspace
from fewest.costs import PRECISION
from fewest.problem import Cost


def relax(search: CheapestPaths, child: Handle, g: Cost, parent: Handle) -> bool:
    """Take this path, which is cheaper than any known to `child`, and say whether the child is to be opened."""
    if not search.settings.reopens and child in search.costs:
        return False
    if search.has_dominance and not admit(search, child, g):
        return False
    search.costs[child], search.parents[child] = g, parent
    return True


def cut_off(search: Workspace, g: Cost, h: Cost) -> bool:
    """Whether a path is to be dropped, as no solution that follows it is within `max_cost`."""
    max_cost = search.settings.max_cost
    if g <= max_cost and (g + h - max_cost) * PRECISION <= max_cost:
        return False
    search.is_cut_short, search.least_cut_off = True, min(search.least_cut_off, g + h)
    return True


def note_nearest(search: Workspace, state: Handle, h: Cost) -> None:
    search.nearest, search.least_estimate, search.is_nearest_new = state, h, True

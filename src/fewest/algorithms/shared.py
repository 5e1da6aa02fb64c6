"""What several algorithms share: how costs tie, how links begin, and what they note in case there is no solution."""

from fewest.algorithms.workspace import Workspace
from fewest.problem import Cost, State

PRECISION = 10**12  # costs that differ by one part in this many may differ only by rounding


def ties(cost: Cost, least: Cost) -> bool:
    """Whole numbers and Fractions are exact. It goes by value, since a compiled search holds every cost as a float."""
    return cost <= least or ((cost - least) * PRECISION <= least and (is_rounded(cost) or is_rounded(least)))


def is_rounded(cost: Cost) -> bool:
    return isinstance(cost, float) and cost % 1 != 0


def begin_links(search: Workspace) -> None:
    """Queue the starts, to which no move leads yet. The link at position 0 ends every chain."""
    search.links.append((search.start, 0, 0))
    for state in search.starts():
        search.newest_link[state] = 0
        search.queue.append(state)


def cut_off(search: Workspace, g: Cost, h: Cost) -> bool:
    """Whether a path is to be dropped, as no solution that follows it is within `max_cost`."""
    max_cost = search.settings.max_cost
    if g <= max_cost and (g + h - max_cost) * PRECISION <= max_cost:
        return False
    search.is_cut_short, search.least_cut_off = True, min(search.least_cut_off, g + h)
    return True


def note_nearest(search: Workspace, state: State, h: Cost) -> None:
    search.nearest, search.least_estimate, search.is_nearest_new = state, h, True

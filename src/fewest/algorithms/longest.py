"""The cheapest path where costs may be negative, which for `maximize` is the path that gains the most."""

from math import inf

from fewest.algorithms.containers import Handle, LinkList, NumberTable
from fewest.algorithms.improving import Improving, ends_at, improve, is_outdated, open_state
from fewest.algorithms.paths import relax
from fewest.algorithms.record import BY_HEAP, NO_CHEAPER, Algorithm
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.problem import Cost

ENTERING, LEAVING = range(2)
WASTE = 2  # expansions for each state, beyond which it pays to order them


class Longest(Improving):
    reached: int = 0  # the number of states
    unranked: LinkList  # the stack of the depth-first search that ranks them
    ranks: NumberTable  # where there is no cycle, each state's is above its children's
    ranked: int = 0
    first_ranked_sweep: int = 0


def longest(search: Longest) -> Report:
    """With a heuristic this is A*, which ends once no open state can beat the best solution.

    With none it is Bellman and Ford's method: each sweep expands the states that the last has improved. Where paths
    to one state differ much in length, that expands it often, so the states are then put in topological order.
    """
    costs, frontier, is_informed = search.costs, search.heap, search.settings.has_bounds
    if not search.has_begun:
        for state in search.starts():
            if relax(search, state, 0, state):
                search.reached += 1
                _open(search, state, 0, 0, state)
    expanded, generated = search.expanded, search.generated
    while frontier and search.best > (frontier[0][0] if is_informed else -inf):
        if expanded >= search.pause_at:
            return search.report(PAUSED, search.start, frontier[0][0] if is_informed else -inf, expanded, generated)
        if search.unranked:
            expanded += _rank_next(search)
            continue
        sweep, _, _, g, state = frontier.pop_least()
        if is_outdated(search, state, g) or ends_at(search, state, g):
            continue
        expanded += 1
        for step in search.moves(state):
            generated += 1
            child, child_g = step[1], g + search.cost(step)
            known_g = costs.get(child, inf)
            if child_g < known_g and improve(search, child, child_g, state):
                search.reached += known_g == inf
                _open(search, child, child_g, sweep, state)
        is_wasteful = expanded > WASTE * search.reached and g > -inf
        if is_wasteful and not (is_informed or search.has_dominance or search.first_ranked_sweep):
            search.first_ranked_sweep = int(sweep) + 2
            for state in search.starts():
                search.unranked.append((state, 0, ENTERING))
    event = FOUND if search.best < inf else EXHAUSTED
    return search.report(event, search.incumbent, search.best, expanded, generated)


def _open(search: Longest, state: Handle, g: Cost, sweep: Cost, parent: Handle) -> None:
    if search.settings.has_bounds or g == -inf:
        h = search.estimate(state)
        if g + h < search.best:
            open_state(search, state, g, h)
        return
    search.pushed += 1
    if 0 < search.first_ranked_sweep <= sweep + 1:
        rank = search.ranks[state]
        is_ahead = rank < search.ranks[parent] and sweep >= search.first_ranked_sweep
        search.heap.push((sweep if is_ahead else sweep + 1, -rank, search.pushed, g, state))
    else:
        search.heap.push((sweep + 1, g, search.pushed, g, state))


def _rank_next(search: Longest) -> int:
    """One step of the depth-first search. Gives the number of states that it has expanded."""
    state, _, stage = search.unranked.pop()
    if stage == LEAVING:
        search.ranks[state] = search.ranked = search.ranked + 1
    if state in search.ranks:
        return 0
    search.ranks[state] = 0
    if search.is_goal(state):
        return 0
    search.unranked.append((state, 0, LEAVING))
    for step in search.every_move(state):
        if step[1] not in search.ranks:
            search.unranked.append((step[1], 0, ENTERING))
    return 1


LONGEST = Algorithm(
    "astar",
    longest,
    uses=("heuristic", "dominance"),
    is_complete=True,
    is_bounding=True,
    improves=True,
    order=BY_HEAP,
    ignores=NO_CHEAPER,
)

"""Perimeter search: iterative deepening against a compact table of the states near the goal."""

from math import inf

from fewest.algorithms.containers import CostVariable, Handle, NumberList, OpenStack
from fewest.algorithms.paths import cut_off
from fewest.algorithms.record import NO_GOAL_REACHED, Algorithm
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import CheapestPaths

STATES_A_WORD, MOST_STATES_A_WORD = 5, 16  # these let about one wrong state in 60 through, and one in 6
LEAST_GROWTH = 1 / 32  # of the bound, by which the radius grows


class Perimeter(CheapestPaths):
    """`table` is a Bloom filter of about `quota` words. A *round* fills it, or searches from the start."""

    stack: OpenStack
    table: NumberList
    entries: int = 0
    earlier_entries: int = 0
    table_generation: int = 0  # of the fingerprints in it
    radius: CostVariable = 0
    beyond: CostVariable = 0  # no state that the table lacks is nearer to the goal
    bound: CostVariable = 0
    least_over: CostVariable = inf  # of the paths that this round has dropped
    is_filling: bool = False
    roots: int = 0  # the starts and the goals, which are never forgotten


def perimeter(search: Perimeter) -> Report:
    """IDA*, whose estimate is 0 for a state that the table may have, and `beyond` for any other.

    So a wrong state that the table lets through only costs time. It grows until it covers half of the bound.
    """
    costs, stack = search.costs, search.stack
    if not search.has_begun:
        search.bound = search.settings.least_cost
        for state in search.reverse.starts():
            search.reverse.costs[state], search.reverse.parents[state] = 0, state
        _begin_round(search)
    expanded, generated = search.expanded, search.generated
    while stack or _has_next_round(search):
        if expanded >= search.pause_at:
            return search.report(PAUSED, search.start, search.bound, expanded, generated)
        state, g, size_before = stack.pop()
        if size_before:  # all below `state` has been searched
            search.forget(size_before)
        elif g <= costs[state]:
            if not search.is_filling and state in search.reverse.costs:
                return search.report(FOUND, state, g, expanded, generated)
            if len(costs) >= search.settings.table_size:
                stack.append((state, g, len(costs)))
            expanded, generated = expanded + 1, generated + _expand(search, state, g)
            if search.generation != search.table_generation:  # the fingerprints have changed
                search.radius, search.beyond, search.entries = 0, 0, 0
                _begin_round(search)
    return search.report(EXHAUSTED, search.start, search.bound, expanded, generated)


def _expand(search: Perimeter, state: Handle, g: float) -> int:
    """Gives the number of its children."""
    side, limit, count = search, search.bound, 0
    if search.is_filling:
        side, limit = search.reverse, search.radius
        _enter(search, state)
    for step in side.moves_reversed(state):
        count += 1
        child, child_g = step[1], g + (1 if len(step) == 2 else side.cost(step))
        if child_g < search.costs.get(child, inf):
            search.costs[child] = child_g
            h = 0 if search.is_filling or _may_have(search, child) else search.beyond
            if not search.is_filling and search.settings.max_cost < inf and cut_off(search, child_g, h):
                continue
            if child_g + h > limit:
                search.least_over = min(search.least_over, child_g + h)
            else:
                search.parents[child] = state
                search.stack.append((child, child_g, 0))
    return count


def _has_next_round(search: Perimeter) -> bool:
    """A backward side that runs dry proves nothing, as `backward` may lack a move."""
    if search.is_filling:
        search.beyond = search.least_over if search.least_over < inf else search.radius
    elif search.least_over < inf:
        search.bound = search.least_over
    else:
        return False
    _begin_round(search)
    return True


def _begin_round(search: Perimeter) -> None:
    expected = search.entries * (search.entries / max(1, search.earlier_entries))
    has_grown = search.beyond > search.radius
    pays = has_grown and 2 * search.beyond <= search.bound and expected <= MOST_STATES_A_WORD * search.settings.quota
    search.is_filling, search.least_over = pays or not search.entries, inf
    if search.is_filling:
        search.radius = max(search.beyond, search.radius + LEAST_GROWTH * search.bound)
        search.entries, search.earlier_entries, search.table_generation = 0, search.entries, search.generation
        search.table.clear()
        for _ in range(1 + int(min(expected / STATES_A_WORD, search.settings.quota))):
            search.table.append(0)
    _put_roots(search)


def _put_roots(search: Perimeter) -> None:
    while search.stack:
        search.stack.pop()
    if search.roots:
        search.forget(search.roots)
    for side in (search, search.reverse):
        for state in side.starts():
            search.costs[state] = inf
    search.roots, side = len(search.costs), search.reverse if search.is_filling else search
    for state in side.starts():
        search.costs[state], search.parents[state] = 0, state
        search.stack.append((state, 0, 0))


def _enter(search: Perimeter, state: Handle) -> None:
    word, bits = _place(search, state)
    search.entries += search.table[word] & bits != bits
    search.table[word] |= bits


def _may_have(search: Perimeter, state: Handle) -> bool:
    word, bits = _place(search, state)
    return search.table[word] & bits == bits


def _place(search: Perimeter, state: Handle) -> tuple[int, int]:
    mark = search.fingerprint(state)
    return (mark >> 18) % len(search.table), 1 << (mark & 63) | 1 << (mark >> 6 & 63) | 1 << (mark >> 12 & 63)


PERIMETER = Algorithm(
    "perimeter",
    perimeter,
    uses=("backward",),
    needs=("backward",),
    is_complete=True,
    is_bounding=True,
    why_dry=NO_GOAL_REACHED,
)

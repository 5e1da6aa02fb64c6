"""Counts the ways along the links that `all_cheapest` has left, by sums over the states in topological order.

A count may have thousands of digits, so it is worked out one digit at a time: a pass adds up that digit for each state,
and leaves the carries for the next pass.
"""

from math import inf

from fewest.algorithms.containers import CostTable, CostVariable, LinkList, NumberList, NumberTable, StateList
from fewest.algorithms.report import FOUND, PAUSED, Report
from fewest.algorithms.workspace import Workspace
from fewest.costs import ties

ORDERING, LISTING, ADDING = 1, 2, 3
UNPLACED = 0  # the rank of a state whose parents are being ordered; others have their position plus 1


class Counting(Workspace):
    # What the search has left.
    costs: CostTable
    links: LinkList  # for a move: its parent, the child's g, and the position of the child's previous link, or 0
    newest_link: NumberTable
    goals: StateList
    best: CostVariable = inf
    # The work on that.
    stage: int = 0
    cursor: int = 0
    unplaced: LinkList
    ordered: StateList
    ranks: NumberTable
    ends: StateList  # the cheapest goals
    sources: NumberList
    sources_end: NumberList
    most_parents: int = 0
    is_tangled: bool = False
    looped: int = 0  # the position plus 1 of a state that lies on a cycle, or 0
    digits: NumberList
    digit_bits: int = 0
    carries: NumberList
    has_carry: bool = False


def count_ways(search: Counting) -> Report:
    """Work at the current `stage`, from the `cursor` on. `FOUND` says that the stage, or one pass of it, is done."""
    budget = search.pause_at - search.expanded
    if search.stage == ORDERING:
        is_done = _order(search, budget)
    elif search.stage == LISTING:
        is_done = _list_parents(search, budget)
    else:
        is_done = _add_digit(search, budget)
    if is_done:
        search.cursor = 0
    return search.report(FOUND if is_done else PAUSED, search.start, search.best, search.expanded, search.generated)


def _order(search: Counting, budget: int) -> bool:
    """Go depth-first back from the goals, and put each state in `ordered` after its parents, cycles aside."""
    costs, links, ranks, stack, goals = search.costs, search.links, search.ranks, search.unplaced, search.goals
    for _ in range(budget):
        if stack:
            state, least, position = stack.pop()
            if not position:
                search.ordered.append(state)
                ranks[state] = len(search.ordered)
                continue
            parent, g, earlier = links[position]
            stack.append((state, least, earlier))
        elif goals:
            parent, least = goals.pop(), search.best
            g = costs[parent]
            if parent not in ranks and ties(g, least):
                search.ends.append(parent)
        else:
            return True
        if parent not in ranks and ties(g, least):
            ranks[parent] = UNPLACED
            stack.append((parent, costs[parent], search.newest_link[parent]))
    return False


def _list_parents(search: Counting, budget: int) -> bool:
    """States are now known by position. The parents of each are in `sources`, up to its entry in `sources_end`.

    They are `tangled` if there is a cycle, or two moves between the same states, which sums alone cannot count.
    """
    ordered, sources, last_child = search.ordered, search.sources, search.digits
    first = search.cursor
    for node in range(first, min(len(ordered), first + budget)):
        state, before = ordered[node], len(sources)
        least, position = search.costs[state], search.newest_link[state]
        while position:
            parent, g, position = search.links[position]
            if not ties(g, least):
                continue
            source = search.ranks[parent] - 1
            if source >= node:
                search.looped = node + 1
            if source != node:
                sources.append(source)
                if source > node or last_child[source] == node:
                    search.is_tangled = True
                else:
                    last_child[source] = node
        search.sources_end.append(len(sources))
        last_child.append(-1)
        search.carries.append(0)
        search.most_parents, search.cursor = max(search.most_parents, len(sources) - before), node + 1
    if search.cursor < len(ordered):
        return False
    for state in search.starts():
        if state in search.ranks:
            search.carries[search.ranks[state] - 1] = 1
    return True


def _add_digit(search: Counting, budget: int) -> bool:
    """Put the next digit of the number of ways to each state in `digits`."""
    digits, carries, sources, sources_end = search.digits, search.carries, search.sources, search.sources_end
    bits, first, carried = search.digit_bits, search.cursor, 0
    mask, last = (1 << bits) - 1, min(len(digits), first + budget)
    edge = sources_end[first - 1] if first else 0
    for node in range(first, last):
        total, end = carries[node], sources_end[node]
        while edge < end:
            total, edge = total + digits[sources[edge]], edge + 1
        digits[node], carries[node] = total & mask, total >> bits
        carried |= total >> bits
    search.cursor, search.has_carry = last, carried != 0 or (first > 0 and search.has_carry != 0)
    return last == len(digits)

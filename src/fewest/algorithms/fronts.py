"""Dominance: each group of states has a front, of those than which no other is as good in g and in every amount.

All fronts lie in one list of numbers, `search.fronts`. A group has a head there, and each state of its front a node.
With one amount, g falls along a front as the amount rises, so the nodes form a search tree by amount: a treap.
With any other number they form a chain, by their right links.

A node's g and amounts only ever fall, and a link always leads down the order of `_rank`, or along a chain to an older
node. So other threads may follow `next_to_ask` while a front changes.
"""

from typing import Any

from fewest.algorithms.containers import Handle
from fewest.algorithms.record import optimising
from fewest.algorithms.workspace import CheapestPaths
from fewest.problem import Cost

ROOT, WIDTH, HEAD_CELLS = range(3)  # of a head; its width is the number of amounts
LEFT, RIGHT, MEMBER, G, AMOUNTS = range(5)  # of a node; a link of 0 leads nowhere
COVERED = -1
GOLDEN, RANK_MASK = 0x9E3779B1, (1 << 32) - 1


@optimising
def admit(search: CheapestPaths, state: Handle, g: Cost) -> bool:
    """Unless this state is dominated, put it in its front in place of all that it dominates."""
    cells, head = search.fronts, search.front_of(state)
    amounts, width = search.amounts, search.width
    if head == len(cells):
        search.heads.append(head)
        search.leaders.append(state)
        cells.append(0)
        cells.append(width)
    node = int(cells[head + ROOT])
    while node > 0:
        node = next_to_ask(cells, node, g, amounts, width)
    if node == COVERED:
        return False
    vacant = _prune(search, head, g)
    if vacant:
        cells[vacant + G], search.members[int(cells[vacant + MEMBER])] = g, state
        for position in range(width):
            cells[vacant + AMOUNTS + position] = amounts[position]
    else:
        _add_node(search, head, state, g)
    if state in search.dominated:
        search.dominated[state] = 0
    return True


def is_dominated(search: CheapestPaths, state: Handle) -> bool:
    """Whether a later state has put this one out of its front."""
    return search.has_dominance != 0 and search.dominated.get(state, 0) != 0


def next_to_ask(cells: Any, node: int, g: Cost, amounts: Any, width: int) -> int:
    """`COVERED` if this node is at least as good. Otherwise the next that may be, or 0."""
    position = 0
    while position < width and cells[node + AMOUNTS + position] <= amounts[position]:
        position += 1
    if position == width and cells[node + G] <= g:
        return COVERED
    return int(cells[node + (LEFT if width == 1 and not position else RIGHT)])


def _prune(search: CheapestPaths, head: int, g: Cost) -> int:
    """Put out all that the newcomer dominates. One of their nodes, if any, is left in its place to be used again."""
    cells, amounts, width, link, vacant = search.fronts, search.amounts, search.width, head + ROOT, 0
    later = 0  # in a tree, more of them may lie on both sides of that node
    while cells[link] or later:
        if not cells[link]:
            link, later = later, 0
            continue
        node, position = int(cells[link]), 0
        while position < width and amounts[position] <= cells[node + AMOUNTS + position]:
            position += 1
        if position < width or cells[node + G] < g:
            link = node + (LEFT if width == 1 and position else RIGHT)
            continue
        search.dominated[search.members[int(cells[node + MEMBER])]] = 1
        if vacant:
            _merge(cells, link, int(cells[node + LEFT]), int(cells[node + RIGHT]))
        else:
            vacant, link, later = node, node + LEFT, node + RIGHT
    return vacant


def _merge(cells: Any, link: int, left: int, right: int) -> None:
    """Hang two trees from one link."""
    while left and right:
        if _rank(left) > _rank(right):
            cells[link], link = left, left + RIGHT
            left = int(cells[link])
        else:
            cells[link], link = right, right + LEFT
            right = int(cells[link])
    cells[link] = left or right


def _add_node(search: CheapestPaths, head: int, state: Handle, g: Cost) -> None:
    cells, node = search.fronts, len(search.fronts)
    cells.append(0)
    cells.append(0 if search.width == 1 else cells[head + ROOT])
    cells.append(len(search.members))
    cells.append(g)
    for position in range(search.width):
        cells.append(search.amounts[position])
    search.members.append(state)
    if search.width == 1:
        _add_to_tree(cells, head, node)
    else:
        cells[head + ROOT] = node


def _add_to_tree(cells: Any, head: int, newcomer: int) -> None:
    amount, link = cells[newcomer + AMOUNTS], head + ROOT
    node = int(cells[link])
    while node and _rank(node) > _rank(newcomer):
        link = node + (LEFT if amount < cells[node + AMOUNTS] else RIGHT)
        node = int(cells[link])
    cells[link], lesser, greater = newcomer, newcomer + LEFT, newcomer + RIGHT
    while node:  # what hung here is split between the two
        if cells[node + AMOUNTS] < amount:
            cells[lesser], lesser = node, node + RIGHT
            node = int(cells[lesser])
        else:
            cells[greater], greater = node, node + LEFT
            node = int(cells[greater])
    cells[lesser] = cells[greater] = 0


def _rank(node: int) -> int:
    """As good as random, which keeps a tree shallow."""
    mixed = node * GOLDEN & RANK_MASK
    return (mixed ^ mixed >> 15) * (GOLDEN >> 1) & RANK_MASK

"""A front with one amount. Along it g falls as the amount rises, so its nodes form a search tree by amount.

A link always leads down the order of `rank`, which keeps the tree shallow and ends every walk.
"""

from typing import Any

from fewest.algorithms.containers import Handle
from fewest.algorithms.fronts.nodes import AMOUNTS, LEFT, MEMBER, RIGHT, ROOT, G, mark_dominated, new_node, rank
from fewest.algorithms.workspace import CheapestPaths
from fewest.problem import Cost


def next_in_treap(cells: Any, node: int, amount: Any) -> int:
    return int(cells[node + (LEFT if amount < cells[node + AMOUNTS] else RIGHT)])


def enter_treap(search: CheapestPaths, head: int, state: Handle, g: Cost) -> None:
    cells, amount = search.fronts, search.amounts[0]
    vacant = _prune(search, head, g, amount)
    if vacant:
        cells[vacant + G], cells[vacant + AMOUNTS] = g, amount
        search.members[int(cells[vacant + MEMBER])] = state
    else:
        _insert(cells, head, new_node(search, state, g))


def _prune(search: CheapestPaths, head: int, g: Cost, amount: Any) -> int:
    """Put out all that the newcomer dominates. One of their nodes, if any, is left in its place to be used again."""
    cells, link, vacant = search.fronts, head + ROOT, 0
    later = 0  # more of them may lie on both sides of that node
    while cells[link] or later:
        node = int(cells[link])
        if not node:
            link, later = later, 0
        elif cells[node + AMOUNTS] < amount:
            link = node + RIGHT
        elif cells[node + G] < g:
            link = node + LEFT
        else:
            mark_dominated(search, node)
            if vacant:
                _merge(cells, link, int(cells[node + LEFT]), int(cells[node + RIGHT]))
            else:
                vacant, link, later = node, node + LEFT, node + RIGHT
    return vacant


def _merge(cells: Any, link: int, left: int, right: int) -> None:
    """Hang two trees from one link."""
    while left and right:
        if rank(left) > rank(right):
            cells[link], link = left, left + RIGHT
            left = int(cells[link])
        else:
            cells[link], link = right, right + LEFT
            right = int(cells[link])
    cells[link] = left or right


def _insert(cells: Any, head: int, newcomer: int) -> None:
    amount, link = cells[newcomer + AMOUNTS], head + ROOT
    node = int(cells[link])
    while node and rank(node) > rank(newcomer):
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

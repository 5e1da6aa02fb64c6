"""A front with several amounts, or none. Each node splits those below it by one axis: g, or one of the amounts.

What is less on that axis lies to its left. A walk needs no stack, as each node has a link up. States come in the
order of their costs, which would make a tree deep, so it is built again in a random order whenever it has grown.
"""

from typing import Any

from fewest.algorithms.containers import Handle
from fewest.algorithms.fronts.nodes import (
    AXIS,
    CREDIT,
    LEFT,
    MEMBER,
    RIGHT,
    ROOT,
    UP,
    WIDTH,
    G,
    is_no_better,
    mark_dominated,
    new_node,
    rank,
)
from fewest.algorithms.workspace import CheapestPaths
from fewest.problem import Cost

NO_MEMBER = -1  # of a node that is dominated, but still has two subtrees to tell apart
LEAST_CREDIT, GROWTH_SHARE = 16, 4  # a tree is balanced when it has grown by so many, and by one part in so many


def next_in_kd_tree(cells: Any, node: int, g: Cost, amounts: Any) -> int:
    """The next node that may be as good as these."""
    return _following(cells, node, LEFT, _side(cells, node, g, amounts))


def enter_kd_tree(search: CheapestPaths, head: int, state: Handle, g: Cost) -> None:
    cells = search.fronts
    _prune(search, head, g)
    cells.append(0)
    cells.append(0)
    _place(cells, head, new_node(search, state, g))
    cells[head + CREDIT] -= 1
    if cells[head + CREDIT] < -LEAST_CREDIT:
        _balance(search, head)


def _place(cells: Any, head: int, node: int) -> None:
    """As a leaf."""
    link, parent, axis = head + ROOT, 0, 0
    while cells[link]:
        parent = int(cells[link])
        axis = int(cells[parent + AXIS])
        link = parent + (LEFT if cells[node + G + axis] < cells[parent + G + axis] else RIGHT)
    cells[node + LEFT] = cells[node + RIGHT] = 0
    cells[node + UP], cells[node + AXIS] = parent, axis + 1 if axis < cells[head + WIDTH] else 0
    cells[link] = node


def _balance(search: CheapestPaths, head: int) -> None:
    cells, nodes, node = search.fronts, search.unplaced_nodes, int(search.fronts[head + ROOT])
    while node:
        if cells[node + MEMBER] != NO_MEMBER:
            nodes.append(node)
        node = _following(cells, node, RIGHT, LEFT)
    cells[head + ROOT], cells[head + CREDIT] = 0, len(nodes) // GROWTH_SHARE
    while nodes:
        chosen = rank(node) % len(nodes)
        node = nodes[chosen]
        nodes[chosen] = nodes[len(nodes) - 1]
        nodes.pop()
        _place(cells, head, node)


def _prune(search: CheapestPaths, head: int, g: Cost) -> None:
    """Put out all that the newcomer dominates."""
    cells, amounts, node = search.fronts, search.amounts, int(search.fronts[head + ROOT])
    while node:
        following = _following(cells, node, RIGHT, _side(cells, node, g, amounts))
        if is_no_better(cells, node, g, amounts, search.width):
            if cells[node + MEMBER] != NO_MEMBER:
                mark_dominated(search, node)
                cells[node + MEMBER] = NO_MEMBER
            if not (cells[node + LEFT] and cells[node + RIGHT]):
                _splice_out(cells, head, node)
        node = following


def _splice_out(cells: Any, head: int, node: int) -> None:
    parent, child = int(cells[node + UP]), int(cells[node + LEFT] or cells[node + RIGHT])
    if not parent:
        cells[head + ROOT] = child
    else:
        cells[parent + (LEFT if cells[parent + LEFT] == node else RIGHT)] = child
    if child:
        cells[child + UP] = parent


def _side(cells: Any, node: int, g: Cost, amounts: Any) -> int:
    axis = int(cells[node + AXIS])
    coordinate = amounts[axis - 1] if axis else g
    return LEFT if coordinate < cells[node + G + axis] else RIGHT


def _following(cells: Any, node: int, open_side: int, own_side: int) -> int:
    """In a walk that takes the side of each node on which the newcomer lies, and then the `open_side`. 0 at its end."""
    child = int(cells[node + own_side] or cells[node + open_side])
    while not child:
        parent = int(cells[node + UP])
        if not parent:
            return 0
        if cells[parent + LEFT + RIGHT - open_side] == node:
            child = int(cells[parent + open_side])
        node = parent
    return child

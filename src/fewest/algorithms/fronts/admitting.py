"""What an algorithm, and a thread that works ahead of it, ask of the fronts."""

from typing import Any

from fewest.algorithms.containers import Handle
from fewest.algorithms.fronts.kd_trees import enter_kd_tree, next_in_kd_tree
from fewest.algorithms.fronts.nodes import ROOT, is_as_good
from fewest.algorithms.fronts.treaps import enter_treap, next_in_treap
from fewest.algorithms.record import optimising
from fewest.algorithms.workspace import CheapestPaths
from fewest.problem import Cost

COVERED = -1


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
        cells.append(0)
    node = int(cells[head + ROOT])
    while node > 0:
        node = next_to_ask(cells, node, g, amounts, width)
    if node == COVERED:
        return False
    if width == 1:
        enter_treap(search, head, state, g)
    else:
        enter_kd_tree(search, head, state, g)
    if state in search.dominated:
        search.dominated[state] = 0
    return True


def is_dominated(search: CheapestPaths, state: Handle) -> bool:
    """Whether a later state has put this one out of its front."""
    return search.has_dominance != 0 and search.dominated.get(state, 0) != 0


def next_to_ask(cells: Any, node: int, g: Cost, amounts: Any, width: int) -> int:
    """`COVERED` if this node is at least as good. Otherwise the next that may be, or 0."""
    if is_as_good(cells, node, g, amounts, width):
        return COVERED
    return next_in_treap(cells, node, amounts[0]) if width == 1 else next_in_kd_tree(cells, node, g, amounts)

"""The cells of a head and of a node, from its position."""

from typing import Any

from fewest.algorithms.containers import Handle
from fewest.algorithms.workspace import CheapestPaths
from fewest.problem import Cost

# Of a head. Its width is the number of amounts, and its credit the states that may enter before it is balanced again.
ROOT, WIDTH, CREDIT, HEAD_CELLS = range(4)
LEFT, RIGHT, MEMBER, G, AMOUNTS = range(5)  # of a node; a link of 0 leads nowhere
UP, AXIS = -2, -1  # only a node of a k-d tree has these
MOST_NEW_CELLS = HEAD_CELLS + AMOUNTS - UP  # for one state, beside its amounts
GOLDEN, RANK_MASK = 0x9E3779B1, (1 << 32) - 1


def is_as_good(cells: Any, node: int, g: Cost, amounts: Any, width: int) -> bool:
    position = 0
    while position < width and cells[node + AMOUNTS + position] <= amounts[position]:
        position += 1
    return position == width and cells[node + G] <= g


def is_no_better(cells: Any, node: int, g: Cost, amounts: Any, width: int) -> bool:
    position = 0
    while position < width and cells[node + AMOUNTS + position] >= amounts[position]:
        position += 1
    return position == width and cells[node + G] >= g


def new_node(search: CheapestPaths, state: Handle, g: Cost) -> int:
    """With the amounts that `front_of` has just read."""
    cells, node = search.fronts, len(search.fronts)
    cells.append(0)
    cells.append(0)
    cells.append(len(search.members))
    cells.append(g)
    for position in range(search.width):
        cells.append(search.amounts[position])
    search.members.append(state)
    return node


def mark_dominated(search: CheapestPaths, node: int) -> None:
    search.dominated[search.members[int(search.fronts[node + MEMBER])]] = 1


def rank(node: int) -> int:
    """As good as random."""
    mixed = node * GOLDEN & RANK_MASK
    return (mixed ^ mixed >> 15) * (GOLDEN >> 1) & RANK_MASK

"""Depth-first search that expands a batch of nodes at a time, and takes their children through each step together.

The loops have no branches that depend on the data, and their cache misses overlap.
"""

import numpy as np

from fewest.engine.intrinsics import prefetch
from fewest.engine.jit import inline
from fewest.tiles.tuned.kernels.entries import bit_address, edge_address, follow, read_edge, rises
from fewest.tiles.tuned.kernels.pointers import pointer, signed, unsigned
from fewest.tiles.tuned.kernels.records import (
    BATCH,
    MOVES_PER_PATH_BYTE,
    NEW_CELL_SHIFT,
    OLD_CELL_SHIFT,
    PRUNED,
    STATE_SHIFT,
    VIEWS,
    Guide,
    Record,
    Scratch,
)

# A wide batch is quicker for each node, but looks at more of them before it gets down to a solution.
SHORT_SEARCH_NODES, SHORT_SEARCH_BATCH = 20_000, 16


@inline
def descend(guide: Guide, scratch: Scratch, board: Record, top: int, budget: int, may_be_short: bool) -> int:
    """Search from the top of the stack until `budget` nodes are generated, and return its new height.

    The stack stays sorted by depth and holds at most one batch's children at each, so it cannot overflow.
    """
    while top > 0 and budget > 0:
        count = min(top, SHORT_SEARCH_BATCH if may_be_short and board.generated < SHORT_SEARCH_NODES else BATCH)
        top -= count
        for index in range(count):
            node = scratch.stack[unsigned(top + index)]
            if node.remaining == 0:  # so no view has any distance left
                board.solved = True
                for byte in range(len(node.path)):
                    board.path[byte] = node.path[byte]
                return 0
            scratch.parents[index] = node
        alive = _list_children(guide, scratch, count)
        board.expanded += count
        board.generated += alive
        budget -= alive
        alive = _look_up(guide, scratch, 0, alive)
        alive = _look_up(guide, scratch, 1, alive)
        _push(guide, scratch, top, alive)
        top += alive
    return top


@inline
def _list_children(guide: Guide, scratch: Scratch, parents: int) -> int:
    count = 0
    for parent in range(parents):
        row = 4 * scratch.parents[parent].state
        for direction in range(4):
            child, move = scratch.children[unsigned(count)], guide.pruning[row + direction]
            child.parent, child.move = parent, move
            count += move != PRUNED
    return count


@inline
def _look_up(guide: Guide, scratch: Scratch, view: int, alive: int) -> int:
    """Keep the children that a view leaves within the bound. Each loop starts the fetches that the next one needs."""
    owners, kept = guide.owners[view], 0
    for index in range(alive):
        child = scratch.children[_number(scratch, view, index)]
        parent, move = scratch.parents[child.parent], child.move
        owner = owners[parent.tiles[_new_cell(move)]]
        pattern, entry, spare = guide.patterns[owner], parent.entries[owner], parent.spare[view]
        address = edge_address(guide, pattern, entry, pattern.link_of_step[_step(move)])
        prefetch(pointer(address, np.uint8), 0)
        child.address, child.entries[view], child.patterns[view], child.spare[view] = address, entry, owner, spare
    for index in range(alive):
        child = scratch.children[_number(scratch, view, index)]
        pattern = guide.patterns[child.patterns[view]]
        entry = follow(guide, pattern, child.entries[view], read_edge(child.address))
        address = bit_address(pattern, entry)
        prefetch(pointer(address, np.uint8), 0)
        child.address, child.entries[view] = address, entry
    for index in range(alive):
        number = _number(scratch, view, index)
        child = scratch.children[number]
        rise = rises(child.address, child.entries[view])
        child.entries[view] += 2 * rise - 1
        child.spare[view] = spare = child.spare[view] - rise
        scratch.alive[unsigned(kept)] = number
        kept += spare >= 0
    return kept


@inline
def _number(scratch: Scratch, view: int, index: int) -> int:
    """All children are alive until the first view has seen them."""
    return unsigned(scratch.alive[index]) if view else unsigned(index)


@inline
def _push(guide: Guide, scratch: Scratch, top: int, alive: int) -> None:
    for index in range(alive):
        child = scratch.children[scratch.alive[index]]
        move, parent = child.move, scratch.parents[child.parent]
        depth, remaining = signed(parent.depth), signed(parent.remaining)
        scratch.stack[unsigned(top + index)] = parent
        node = scratch.stack[unsigned(top + index)]
        slide(guide, node, parent, move)
        prefetch(guide.pruning, 4 * (move >> STATE_SHIFT))
        byte, shift = depth // MOVES_PER_PATH_BYTE, depth % MOVES_PER_PATH_BYTE * 2
        node.path[byte] = parent.path[byte] & (1 << shift) - 1 | (move & 3) << shift
        node.depth, node.remaining = depth + 1, remaining - 1
        released = scratch.releases[remaining]
        for view in range(VIEWS):
            node.entries[child.patterns[view]], node.spare[view] = child.entries[view], child.spare[view] + released


@inline
def slide(guide: Guide, node: Record, parent: Record, move: int) -> None:
    node.tiles[_step(move) >> OLD_CELL_SHIFT] = parent.tiles[_new_cell(move)]
    node.tiles[_new_cell(move)] = guide.blank
    node.state = move >> STATE_SHIFT


@inline
def direction_at(node: Record, depth: int) -> int:
    return node.path[depth // MOVES_PER_PATH_BYTE] >> depth % MOVES_PER_PATH_BYTE * 2 & 3


@inline
def _step(move: int) -> int:
    """The blank's old cell and its direction."""
    return signed(move) & (1 << NEW_CELL_SHIFT) - 1


@inline
def _new_cell(move: int) -> int:
    return (signed(move) & (1 << STATE_SHIFT) - 1) >> NEW_CELL_SHIFT

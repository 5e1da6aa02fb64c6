"""Depth-first search that expands a batch of nodes at a time, and takes their children through each step together.

The loops have no branches that depend on the data, and their cache misses overlap.
"""

import numpy as np

from fewest.engine.intrinsics import prefetch
from fewest.engine.jit import inline
from fewest.tiles.tuned.kernels.entries import bit_address, edge_address, follow, read_edge, rises
from fewest.tiles.tuned.kernels.moves import new_cell, slide, step_of
from fewest.tiles.tuned.kernels.pointers import pointer, signed, unsigned
from fewest.tiles.tuned.kernels.records import (
    BATCH,
    MAX_VIEWS,
    MOVES_PER_PATH_BYTE,
    PRUNED,
    STATE_SHIFT,
    TRACKS,
    Guide,
    Record,
    Scratch,
)
from fewest.tiles.tuned.kernels.selection import select_views, slot_on

SPARE_TO_SELECT = 3  # about one node in a thousand has so many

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
            if len(guide.views) > TRACKS and min(node.spare[0], node.spare[1]) >= SPARE_TO_SELECT:
                select_views(guide, scratch, board, node)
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
def _look_up(guide: Guide, scratch: Scratch, track: int, alive: int) -> int:
    """Keep the children that a view leaves within the bound. Each loop starts the fetches that the next one needs."""
    kept = 0
    for index in range(alive):
        child = scratch.children[_number(scratch, track, index)]
        parent, move = scratch.parents[child.parent], child.move
        owner = guide.owners[unsigned(signed(parent.tiles[new_cell(move)]) * MAX_VIEWS + parent.views[track])]
        number, slot, spare = owner.pattern, slot_on(track, owner.place), parent.spare[track]
        pattern, entry = guide.patterns[number], parent.entries[slot]
        address = edge_address(guide, pattern, entry, pattern.link_of_step[step_of(move)])
        prefetch(pointer(address, np.uint8), 0)
        child.address, child.pattern = address, number
        child.entries[track], child.slots[track], child.spare[track] = entry, slot, spare
    for index in range(alive):
        child = scratch.children[_number(scratch, track, index)]
        pattern = guide.patterns[child.pattern]
        entry = follow(guide, pattern, child.entries[track], read_edge(child.address))
        address = bit_address(pattern, entry)
        prefetch(pointer(address, np.uint8), 0)
        child.address, child.entries[track] = address, entry
    for index in range(alive):
        number = _number(scratch, track, index)
        child = scratch.children[number]
        rise = rises(child.address, child.entries[track])
        child.entries[track] += 2 * rise - 1
        child.spare[track] = spare = child.spare[track] - rise
        scratch.alive[unsigned(kept)] = number
        kept += spare >= 0
    return kept


@inline
def _number(scratch: Scratch, track: int, index: int) -> int:
    """All children are alive until the first view has seen them."""
    return unsigned(scratch.alive[index]) if track else unsigned(index)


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
        for track in range(TRACKS):
            node.entries[child.slots[track]], node.spare[track] = child.entries[track], child.spare[track] + released

"""Depth-first search that expands a batch of nodes at a time, and takes their children through each step together.

The loops have no branches that depend on the data, and their cache misses overlap.
"""

import numpy as np

from fewest.engine.primitives import pointer, prefetch
from fewest.tiles.tuned.kernels.entries import bit_address, edge_address, follow, link_of, read_edge, rises
from fewest.tiles.tuned.kernels.moves import new_cell, slide
from fewest.tiles.tuned.kernels.records import (
    BATCH,
    MAX_DEPTH,
    MAX_TRACKS,
    MOVES_PER_PATH_BYTE,
    PRUNED,
    ROW,
    STATE_SHIFT,
    Array,
    Guide,
    Record,
    Scratch,
    signed,
    unsigned,
)

# A wide batch is quicker for each node, but looks at more of them before it gets down to a solution.
SHORT_SEARCH_NODES, SHORT_SEARCH_BATCH = 20_000, 16


def descend(guide: Guide, scratch: Scratch, board: Record, top: int, budget: int, may_be_short: bool) -> int:
    """Search from the top of the stack until `budget` nodes are generated, and return its new height.

    The stack stays sorted by depth and holds at most one batch's children at each, so it cannot overflow. A batch,
    which has its deepest node first, leaves about as many children as it had nodes. So most never go on the stack.
    """
    count, parents, born = 0, scratch.batches[0], scratch.batches[1]
    while True:
        is_short = may_be_short and board.generated < SHORT_SEARCH_NODES
        most = 0 if budget <= 0 else SHORT_SEARCH_BATCH if is_short else BATCH
        while count > most:
            count -= 1
            scratch.stack[unsigned(top)] = parents[unsigned(count)]
            top += 1
        while top and 4 * count < 3 * most:
            top -= 1
            parents[unsigned(count)] = scratch.stack[unsigned(top)]
            count += 1
        if not count:
            return top
        if parents[0].remaining == 0:  # so no view has any distance left
            board.solved = True
            for byte in range(len(board.path)):
                board.path[byte] = parents[0].path[byte]
            return 0
        alive = _list_children(guide, scratch, parents, count)
        board.expanded += count
        board.generated += alive
        budget -= alive
        count = _look_up(guide, scratch, parents, signed(0), alive)  # a literal would be compiled separately
        for turn in range(1, guide.tracks):
            count = _look_up(guide, scratch, parents, turn, count)
        _make_nodes(guide, scratch, parents, born, count)
        parents, born = born, parents


def _list_children(guide: Guide, scratch: Scratch, parents: Array, parent_count: int) -> int:
    count = 0
    for parent in range(parent_count):
        row = 4 * parents[parent].state
        for direction in range(3, -1, -1):
            child, move = scratch.children[unsigned(count)], guide.pruning[row + direction]
            child.parent, child.move = parent, move
            count += move != PRUNED
    return count


def _look_up(guide: Guide, scratch: Scratch, parents: Array, turn: int, alive: int) -> int:
    """Keep the children that one more view leaves within the bound. Each loop starts the next one's fetches."""
    kept, slots = 0, scratch.slots[turn * ROW :]
    for index in range(alive):
        child = scratch.children[_number(scratch, turn, index)]
        parent, move = parents[child.parent], child.move
        owner = slots[unsigned(signed(parent.lead) * ROW + parent.tiles[new_cell(move)])]
        number, slot, track = owner.pattern, owner.slot, owner.track
        pattern, entry = guide.patterns[number], parent.entries[slot]
        address = edge_address(guide, pattern, entry, link_of(pattern, move))
        prefetch(pointer(address, np.uint8), 0)
        child.address, child.pattern, child.track, child.spare[track] = address, number, track, parent.spare[track]
        child.entries[turn], child.slots[turn] = entry, slot
    for index in range(alive):
        child = scratch.children[_number(scratch, turn, index)]
        pattern = guide.patterns[child.pattern]
        entry = follow(guide, pattern, child.entries[turn], read_edge(child.address))
        address = bit_address(pattern, entry)
        prefetch(pointer(address, np.uint8), 0)
        child.address, child.entries[turn] = address, entry
    for index in range(alive):
        number = _number(scratch, turn, index)
        child = scratch.children[number]
        rise = rises(child.address, child.entries[turn])
        child.entries[turn] += 2 * rise - 1
        child.spare[child.track] = spare = child.spare[child.track] - rise
        scratch.alive[unsigned(kept)] = number
        kept += spare >= 0
    return kept


def _number(scratch: Scratch, turn: int, index: int) -> int:
    """All children are alive until the first view has seen them."""
    return unsigned(scratch.alive[index]) if turn else unsigned(index)


def _make_nodes(guide: Guide, scratch: Scratch, parents: Array, born: Array, alive: int) -> None:
    for index in range(alive):
        child = scratch.children[scratch.alive[index]]
        move, parent = child.move, parents[child.parent]
        depth, remaining = signed(parent.depth), signed(parent.remaining)
        born[index] = parent
        node = born[index]
        slide(guide, node, parent, move)
        prefetch(guide.pruning, 4 * (move >> STATE_SHIFT))
        byte, shift = depth // MOVES_PER_PATH_BYTE, depth % MOVES_PER_PATH_BYTE * 2
        node.path[byte] = parent.path[byte] & (1 << shift) - 1 | (move & 3) << shift
        node.depth, node.remaining = depth + 1, remaining - 1
        released, tightest = scratch.releases[remaining], MAX_DEPTH * ROW
        for track in range(MAX_TRACKS):
            if track < guide.tracks:
                spare = child.spare[track]
                node.entries[child.slots[track]], node.spare[track] = child.entries[track], spare + released
                tightest = min(tightest, spare * ROW + track)
        node.lead = tightest % ROW

"""IDA* that expands a batch of nodes at a time, taking their children through each look-up together, with no branch."""

import numpy as np

from fewest.native.intrinsics import prefetch
from fewest.native.jit import inline, kernel
from fewest.tiles.tuned.kernels.machine import BLOCK_BYTES, copy_block, pointer, signed, unsigned
from fewest.tiles.tuned.kernels.places import (
    Record,
    distance_of,
    edge_address,
    follow,
    group_address,
    locate,
    read_edge,
    rises,
)
from fewest.tiles.tuned.kernels.records import (
    BATCH,
    MAX_CELLS,
    MAX_DEPTH,
    MOVES_PER_PATH_BYTE,
    NEW_CELL_SHIFT,
    NODE_HEAD_BYTES,
    OLD_CELL_SHIFT,
    PRUNED,
    STATE_SHIFT,
    Array,
    Guide,
    Scratch,
)


@kernel
def attempt(guide: Guide, scratch: Scratch, boards: Array, top: int, stale: bool, budget: int) -> tuple[int, int]:
    """Solve the boards in turn, until `budget` nodes are generated.

    If `top` nodes are on the stack already, only search below them, for the first board at its bound. Of `stale` nodes
    only the paths count. Returns the number of boards begun, and of the nodes that the last one left on the stack.
    """
    whole = top == 0
    for number in range(len(boards)):
        board = boards[number]
        while not board.solved and board.bound <= MAX_DEPTH:
            if whole:
                scratch.stack[0].depth, top = 0, 1
            if whole or stale:
                top = _plant(guide, scratch, board, top, whole)
            before = board.generated
            top = _descend(guide, scratch, board, top, budget)
            budget -= board.generated - before
            if top or not whole:
                return number + 1, top
            if not board.solved:
                board.bound += 2  # all solutions have the same parity
    return len(boards), 0


@inline
def _plant(guide: Guide, scratch: Scratch, board: Record, top: int, raises_bound: bool) -> int:
    """Work out the nodes on the stack from their paths, and keep those within the bound."""
    kept = 0
    for index in range(top):
        node = scratch.stack[kept]
        _copy(guide, node, scratch.stack[index])
        if not _follow_path(guide, node, board):
            continue
        for cell in range(guide.cells):
            scratch.cells[node.tiles[cell]] = cell
        estimates, best = scratch.estimates, 0
        for view in range(len(guide.owners)):
            estimates[view] = 0
        for number in range(len(guide.patterns)):
            pattern = guide.patterns[number]
            node.places[number] = locate(guide, pattern, scratch.cells)
            estimates[pattern.in_view] += distance_of(node.places[number])
            best = max(best, estimates[pattern.in_view])
        if raises_bound:
            board.bound = max(board.bound, best)
        remaining = board.bound - signed(node.depth)
        node.remaining = remaining
        for view in range(len(guide.owners)):
            node.spare[view] = remaining - estimates[view] >> 1
        kept += best <= remaining and board.bound <= MAX_DEPTH
    return kept


@inline
def _follow_path(guide: Guide, node: Record, board: Record) -> bool:
    """Set a node's tiles and pruning state, unless its path is pruned."""
    for cell in range(MAX_CELLS):
        node.tiles[cell] = board.tiles[cell]
    for cell in range(guide.cells):
        if board.tiles[cell] == guide.blank:
            node.state = cell
    for depth in range(signed(node.depth)):
        direction = node.path[depth // MOVES_PER_PATH_BYTE] >> depth % MOVES_PER_PATH_BYTE * 2 & 3
        move = guide.pruning[node.state, direction]
        if move == PRUNED:
            return False
        _slide(guide, node, node, move)
    return True


@inline
def _descend(guide: Guide, scratch: Scratch, board: Record, top: int, budget: int) -> int:
    """Search depth first from the top of the stack, and return its new height."""
    while 0 < top < len(scratch.stack) - 4 * BATCH and budget > 0:
        count = min(top, BATCH)
        top -= count
        for index in range(count):
            node = scratch.stack[unsigned(top + index)]
            if node.remaining == 0:  # so no view has any distance left
                board.solved = True
                for byte in range(len(node.path)):
                    board.path[byte] = node.path[byte]
                return 0
            _copy(guide, scratch.parents[index], node)
        alive = _list_children(guide, scratch, count)
        board.expanded += count
        board.generated += alive
        budget -= alive
        for view in range(len(guide.owners)):
            _ask(guide, scratch, view, alive)
            alive = _sift(scratch, view, alive)
        _push(guide, scratch, top, alive)
        top += alive
    return top


@inline
def _list_children(guide: Guide, scratch: Scratch, parents: int) -> int:
    count = 0
    for parent in range(parents):
        moves = guide.pruning[scratch.parents[parent].state]
        for direction in range(4):
            child, move = scratch.children[unsigned(count)], moves[direction]
            child.parent, child.move = parent, move
            count += move != PRUNED
    for number in range(count):
        scratch.alive[number] = number
    return count


@inline
def _ask(guide: Guide, scratch: Scratch, view: int, alive: int) -> None:
    """Move each child's tile in the pattern that holds it, and start fetching the bit for its new place."""
    owners, probes = guide.owners[view], scratch.probes[view]
    for index in range(alive):
        number = scratch.alive[index]
        child, probe = scratch.children[number], probes[number]
        parent = scratch.parents[child.parent]
        owner = owners[parent.tiles[_new_cell(child.move)]]
        pattern = guide.patterns[owner]
        place = parent.places[owner]
        address = edge_address(guide, pattern, place, pattern.link_of_step[child.move & 127])
        prefetch(pointer(address, np.uint8), 0)
        probe.place, probe.address, probe.pattern, probe.spare = place, address, owner, parent.spare[view]
    for index in range(alive):
        probe = probes[scratch.alive[index]]
        pattern = guide.patterns[probe.pattern]
        place = follow(guide, pattern, probe.place, read_edge(probe.address))
        address = group_address(pattern, place)
        prefetch(pointer(address, np.uint8), 0)
        probe.place, probe.address = place, address


@inline
def _sift(scratch: Scratch, view: int, alive: int) -> int:
    """Keep the children that this view leaves within the bound."""
    probes, kept = scratch.probes[view], 0
    for index in range(alive):
        number = scratch.alive[index]
        probe = probes[number]
        rise = rises(probe.address, probe.place)
        spare = probe.spare - rise
        probe.place += 2 * rise - 1
        probe.spare = spare
        scratch.alive[unsigned(kept)] = number
        kept += spare >= 0
    return kept


@inline
def _push(guide: Guide, scratch: Scratch, top: int, alive: int) -> None:
    for index in range(alive):
        number = scratch.alive[index]
        move, parent = scratch.children[number].move, scratch.parents[scratch.children[number].parent]
        node = scratch.stack[unsigned(top + index)]
        _copy(guide, node, parent)
        _slide(guide, node, parent, move)
        prefetch(guide.pruning[move >> STATE_SHIFT], 0)
        depth = signed(parent.depth)
        byte, shift = depth // MOVES_PER_PATH_BYTE, depth % MOVES_PER_PATH_BYTE * 2
        node.path[byte] = parent.path[byte] & (1 << shift) - 1 | _direction(move) << shift
        node.depth, node.remaining = depth + 1, parent.remaining - 1
        for view in range(len(guide.owners)):
            probe = scratch.probes[view, number]
            node.places[probe.pattern], node.spare[view] = probe.place, probe.spare


@inline
def _slide(guide: Guide, node: Record, parent: Record, move: int) -> None:
    node.tiles[_old_cell(move)] = parent.tiles[_new_cell(move)]
    node.tiles[_new_cell(move)] = guide.blank
    node.state = move >> STATE_SHIFT


@inline
def _copy(guide: Guide, target: Record, source: Record) -> None:
    for offset in range(0, NODE_HEAD_BYTES + 8 * len(guide.patterns), BLOCK_BYTES):
        copy_block(target, source, offset)


@inline
def _new_cell(move: int) -> int:
    return signed(move) >> NEW_CELL_SHIFT & 31


@inline
def _old_cell(move: int) -> int:
    return signed(move) >> OLD_CELL_SHIFT & 31


@inline
def _direction(move: int) -> int:
    return signed(move) & 3

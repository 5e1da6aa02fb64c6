"""Choosing, among many views, the two that a subtree is searched with.

The best of many views prunes far more than any two, but following them all would cost more than it saves. So a node
follows two, and hands them down. The rare nodes with several spare moves, below which lie large subtrees, choose
afresh. Each of those leaves a *snapshot* of all the patterns, from which its descendants catch up.
"""

import numpy as np

from fewest.engine.intrinsics import prefetch
from fewest.engine.jit import inline
from fewest.tiles.tuned.kernels.entries import (
    bit_address,
    distance_of,
    edge_address,
    follow,
    locate,
    read_edge,
    rises,
)
from fewest.tiles.tuned.kernels.moves import direction_at, new_cell, slide, step_of
from fewest.tiles.tuned.kernels.passes import held_back
from fewest.tiles.tuned.kernels.pointers import pointer, signed, unsigned
from fewest.tiles.tuned.kernels.records import (
    MAX_SLOTS,
    MAX_VIEWS,
    ROOT,
    SCORE_PER_MOVE,
    SNAPSHOTS,
    TRACKS,
    Guide,
    Record,
    Scratch,
)


@inline
def slot_on(track: int, place_in_view: int) -> int:
    """The two views fill a node's entries from opposite ends, as they may differ in length."""
    return unsigned(MAX_SLOTS - 1 - signed(place_in_view) if track else signed(place_in_view))


@inline
def snapshot_root(guide: Guide, scratch: Scratch, board: Record) -> int:
    """Forget all other snapshots, and return the board's greatest estimate."""
    root, greatest = scratch.snapshots[ROOT], 0
    root.depth, scratch.serial[0] = 0, ROOT
    for cell in range(guide.cells):
        root.tiles[cell] = board.tiles[cell]
        scratch.cells[board.tiles[cell]] = cell
    root.state = scratch.cells[guide.blank]
    for number in range(len(guide.patterns)):
        root.entries[number] = locate(guide, guide.patterns[number], scratch.cells)
    for number in range(len(guide.views)):
        view, estimate = guide.views[number], 0
        for place in range(view.size):
            estimate += distance_of(root.entries[view.patterns[place]])
        root.estimates[number], greatest = estimate, max(greatest, estimate)
    return greatest


@inline
def select_views(guide: Guide, scratch: Scratch, board: Record, node: Record) -> bool:
    """Give a node the views that promise to prune the most below it, and say whether it is within the bound.

    The first has the greatest estimate. The second must also differ from it, or both would prune the same nodes.
    """
    snapshot, within, number = _take_snapshot(guide, scratch, node), True, len(guide.views)
    node.remaining = remaining = board.bound - signed(node.depth)
    for track in range(TRACKS):
        number = _best_view(guide, snapshot, number)
        view = guide.views[number]
        for place in range(view.size):
            node.entries[slot_on(track, place)] = snapshot.entries[view.patterns[place]]
        node.views[track] = number
        node.spare[track] = (remaining - snapshot.estimates[number]) // 2 - held_back(board, remaining - 1)
        within &= node.spare[track] >= 0
    return within


@inline
def _best_view(guide: Guide, snapshot: Record, chosen: int) -> int:
    """A score carries its view's number in its lowest digit, so that one vectorised maximum finds both."""
    penalties, best = guide.penalties[chosen], np.int32(-1 << 30)
    for number in range(len(guide.views)):
        score = signed(snapshot.estimates[number]) * SCORE_PER_MOVE - penalties[number]
        best = max(best, np.int32(score * MAX_VIEWS + number))
    return signed(best) % MAX_VIEWS


@inline
def _take_snapshot(guide: Guide, scratch: Scratch, node: Record) -> Record:
    """Snapshots go round a ring. If that of the node's ancestor has been overwritten, it starts from the root's."""
    serial = scratch.serial[0] = scratch.serial[0] + 1
    is_kept = node.snapshot != ROOT and serial - signed(node.snapshot) < SNAPSHOTS
    old = scratch.snapshots[1 + node.snapshot % SNAPSHOTS if is_kept else ROOT]
    new = scratch.snapshots[1 + serial % SNAPSHOTS]
    for cell in range(guide.cells):
        new.tiles[cell] = old.tiles[cell]
    for number in range(len(guide.patterns)):
        new.entries[number] = old.entries[number]
    for number in range(len(guide.views)):
        new.estimates[number] = old.estimates[number]
    new.state, new.depth, node.snapshot = old.state, node.depth, serial
    for depth in range(signed(old.depth), signed(node.depth)):
        _advance(guide, scratch, new, guide.pruning[4 * new.state + direction_at(node, depth)])
    return new


@inline
def _advance(guide: Guide, scratch: Scratch, snapshot: Record, move: int) -> None:
    """Make a move in every pattern that holds the tile. Each loop starts the fetches that the next one needs."""
    tile, entries, addresses = snapshot.tiles[new_cell(move)], snapshot.entries, scratch.addresses
    holders = guide.holders[guide.first_holders[tile] : guide.first_holders[tile + 1]]
    slide(guide, snapshot, snapshot, move)
    for number in holders:
        pattern = guide.patterns[number]
        addresses[number] = edge_address(guide, pattern, entries[number], pattern.link_of_step[step_of(move)])
        prefetch(pointer(addresses[number], np.uint8), 0)
    for number in holders:
        entries[number] = follow(guide, guide.patterns[number], entries[number], read_edge(addresses[number]))
        addresses[number] = bit_address(guide.patterns[number], entries[number])
        prefetch(pointer(addresses[number], np.uint8), 0)
    for number in holders:
        scratch.changes[number] = change = 2 * rises(addresses[number], entries[number]) - 1
        entries[number] += change
    for view in range(len(guide.views)):
        snapshot.estimates[view] += scratch.changes[guide.owners[unsigned(signed(tile) * MAX_VIEWS + view)].pattern]

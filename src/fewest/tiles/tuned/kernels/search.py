"""IDA* over a list of boards, in slices that can be cut short, shared out and taken up again."""

from fewest.tiles.compiling import SEARCHING
from fewest.tiles.tuned.kernels.descent import descend
from fewest.tiles.tuned.kernels.entries import after_move, distance_of
from fewest.tiles.tuned.kernels.locating import locate
from fewest.tiles.tuned.kernels.moves import direction_at, new_cell, slide
from fewest.tiles.tuned.kernels.passes import held_back, next_pass
from fewest.tiles.tuned.kernels.records import MAX_DEPTH, PRUNED, ROW, Array, Guide, Record, Scratch, signed, unsigned


@SEARCHING.kernel
def attempt(guide: Guide, scratch: Scratch, boards: Array, top: int, stale: bool, budget: int) -> tuple[int, int]:
    """Solve the boards in turn, until `budget` nodes are generated.

    If `top` nodes are on the stack already, they belong to the current pass of the first board, and only what lies
    below them is searched. Of `stale` nodes only the paths count. A board whose stack empties goes on to its next pass.
    Returns the number of boards begun, and of the nodes that the last one left on the stack.
    """
    whole = top == 0
    for number in range(len(boards)):
        board = boards[number]
        slots = _assign_slots(guide, scratch, board)
        estimate = _locate_root(guide, scratch, board, slots) if whole or stale else 0
        if whole:
            board.estimate, board.bound = estimate, max(board.bound, estimate)
        while not board.solved and board.bound <= MAX_DEPTH:
            if whole:
                scratch.stack[0].depth, top = 0, 1
            if whole or stale:
                top = _restore(guide, scratch, board, top)
            for remaining in range(1, board.bound + 1):
                scratch.releases[remaining] = held_back(board, remaining - 1) - held_back(board, remaining - 2)
            budget += board.generated
            top = descend(guide, scratch, board, top, budget - board.generated, whole)
            budget -= board.generated
            if not top and not board.solved:
                next_pass(board)
            if top or not whole or 0 < board.pause_at <= board.generated:
                return number + 1, top
    return len(boards), 0


def view_on(board: Record, track: int) -> int:
    return unsigned(board.views[unsigned(board.backward), track])


def _assign_slots(guide: Guide, scratch: Scratch, board: Record) -> int:
    """Lay out the patterns of the board's views one after another, and return their number."""
    count = 0
    for track in range(guide.tracks):
        view = guide.views[view_on(board, track)]
        for place in range(view.size):
            scratch.walks[count].pattern = number = view.patterns[place]
            for index in range(guide.patterns[number].tile_count):
                for row in (track, track + guide.tracks):
                    owner = scratch.slots[row * ROW + guide.patterns[number].tiles[index]]
                    owner.pattern, owner.slot, owner.track = number, count, track
            count += 1
    return count


def _locate_root(guide: Guide, scratch: Scratch, board: Record, slots: int) -> int:
    """Returns the greatest estimate of the board's views."""
    for cell in range(guide.cells):
        scratch.cells[board.tiles[cell]] = cell
    locate(guide, scratch.walks[:slots], scratch.cells)
    slot, greatest = 0, 0
    for track in range(guide.tracks):
        estimate = 0
        for _ in range(guide.views[view_on(board, track)].size):
            estimate += distance_of(scratch.walks[slot].entry)
            slot += 1
        greatest = max(greatest, estimate)
    return greatest


def _restore(guide: Guide, scratch: Scratch, board: Record, top: int) -> int:
    """Work out the nodes on the stack from their paths, and return how many are neither pruned nor past the bound."""
    kept = 0
    for index in range(top):
        node = scratch.stack[index]
        if _follow_path(guide, scratch, node, board) and _count_spare(guide, node, board):
            scratch.stack[kept] = node
            kept += 1
    return kept


def _follow_path(guide: Guide, scratch: Scratch, node: Record, board: Record) -> bool:
    """Set a node's tiles, entries and pruning state, unless its path is pruned."""
    for cell in range(guide.cells):
        node.tiles[cell] = board.tiles[cell]
    for slot in range(len(node.entries)):
        node.entries[slot] = scratch.walks[slot].entry
    node.state, node.lead = scratch.cells[guide.blank], 0
    for depth in range(signed(node.depth)):
        move = guide.pruning[4 * node.state + direction_at(node, depth)]
        if move == PRUNED:
            return False
        for track in range(guide.tracks):
            owner = scratch.slots[track * ROW + node.tiles[new_cell(move)]]
            pattern, slot = guide.patterns[owner.pattern], owner.slot
            node.entries[slot] = after_move(guide, pattern, node.entries[slot], move)
        slide(guide, node, node, move)
    return True


def _count_spare(guide: Guide, node: Record, board: Record) -> bool:
    """Set a node's spare moves, and say whether it is within the bound."""
    node.remaining = remaining = board.bound - signed(node.depth)
    slot, held = 0, held_back(board, remaining - 1)
    for track in range(guide.tracks):
        slack = remaining
        for _ in range(guide.views[view_on(board, track)].size):
            slack -= distance_of(node.entries[slot])
            slot += 1
        node.spare[track] = slack // 2 - held
        if slack // 2 < held:
            return False
    return True

"""IDA* over a list of boards, in slices that can be cut short, shared out and taken up again."""

from fewest.engine.jit import inline, kernel
from fewest.tiles.tuned.kernels.descent import descend
from fewest.tiles.tuned.kernels.moves import direction_at, slide
from fewest.tiles.tuned.kernels.passes import held_back, next_pass
from fewest.tiles.tuned.kernels.pointers import signed
from fewest.tiles.tuned.kernels.records import MAX_DEPTH, PRUNED, ROOT, Array, Guide, Record, Scratch
from fewest.tiles.tuned.kernels.selection import select_views, snapshot_root


@kernel
def attempt(guide: Guide, scratch: Scratch, boards: Array, top: int, stale: bool, budget: int) -> tuple[int, int]:
    """Solve the boards in turn, until `budget` nodes are generated.

    If `top` nodes are on the stack already, they belong to the current pass of the first board, and only what lies
    below them is searched. Of `stale` nodes only the paths count. A board whose stack empties goes on to its next pass.
    Returns the number of boards begun, and of the nodes that the last one left on the stack.
    """
    whole = top == 0
    for index in range(top):
        scratch.stack[index].snapshot = ROOT
    for number in range(len(boards)):
        board = boards[number]
        estimate = snapshot_root(guide, scratch, board)
        if whole:
            board.estimate, board.bound = estimate, max(board.bound, estimate)
        while not board.solved and board.bound <= MAX_DEPTH:
            if whole:
                scratch.stack[0].depth, scratch.stack[0].snapshot, top = 0, ROOT, 1
            if whole or stale:
                top = _restore(guide, scratch, board, top)
            for remaining in range(1, board.bound + 1):
                scratch.releases[remaining] = held_back(board, remaining - 1) - held_back(board, remaining - 2)
            budget += board.generated
            top = descend(guide, scratch, board, top, budget - board.generated, whole)
            budget -= board.generated
            if not top and not board.solved:
                next_pass(board)
            if top or not whole:
                return number + 1, top
    return len(boards), 0


@inline
def _restore(guide: Guide, scratch: Scratch, board: Record, top: int) -> int:
    """Work out the nodes on the stack from their paths, and return how many are neither pruned nor past the bound."""
    kept = 0
    for index in range(top):
        node = scratch.stack[index]
        if _follow_path(guide, node, board) and select_views(guide, scratch, board, node):
            scratch.stack[kept] = node
            kept += 1
    return kept


@inline
def _follow_path(guide: Guide, node: Record, board: Record) -> bool:
    """Set a node's tiles and pruning state, unless its path is pruned."""
    for cell in range(guide.cells):
        node.tiles[cell] = board.tiles[cell]
        if board.tiles[cell] == guide.blank:
            node.state = cell
    for depth in range(signed(node.depth)):
        move = guide.pruning[4 * node.state + direction_at(node, depth)]
        if move == PRUNED:
            return False
        slide(guide, node, node, move)
    return True

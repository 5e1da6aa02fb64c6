"""IDA*. At each bound come a few probes, and then the full pass that alone can raise it.

A view underestimates by more the farther off the goal is, so a shortest path uses up its spare moves at about an even
pace. A probe follows only the paths that keep near that pace. It costs a small part of the full pass, and on a hard
board it usually finds a solution if there is one within the bound, which saves the longest pass of all.
"""

from fewest.engine.jit import inline, kernel
from fewest.tiles.tuned.kernels.descent import descend, direction_at, slide
from fewest.tiles.tuned.kernels.entries import distance_of, locate
from fewest.tiles.tuned.kernels.pointers import signed
from fewest.tiles.tuned.kernels.records import MAX_DEPTH, PRUNED, VIEWS, Array, Guide, Record, Scratch


@kernel
def attempt(guide: Guide, scratch: Scratch, boards: Array, top: int, stale: bool, budget: int) -> tuple[int, int]:
    """Solve the boards in turn, until `budget` nodes are generated.

    If `top` nodes are on the stack already, they belong to the current pass of the first board, and only what lies
    below them is searched. Of `stale` nodes only the paths count. A board whose stack empties goes on to its next pass.
    Returns the number of boards begun, and of the nodes that the last one left on the stack.
    """
    whole = top == 0
    for number in range(len(boards)):
        board = boards[number]
        if whole:
            scratch.stack[0].depth, top = 0, 1
        if whole or stale:
            top = _replant(guide, scratch, board, top)
        if whole:
            root = scratch.root[0] = scratch.stack[0]
            board.estimate = max(_estimate(guide, root, 0), _estimate(guide, root, 1))
            board.bound = max(board.bound, board.estimate)
        while not board.solved and board.bound <= MAX_DEPTH:
            if whole:
                scratch.stack[0], top = scratch.root[0], 1
            if whole or stale:
                top = _ration(guide, scratch, board, top)
            for remaining in range(1, board.bound + 1):
                scratch.releases[remaining] = _held_back(board, remaining - 1) - _held_back(board, remaining - 2)
            budget += board.generated
            top = descend(guide, scratch, board, top, budget - board.generated, whole)
            budget -= board.generated
            if not top and not board.solved:
                _next_pass(board)
            if top or not whole:
                return number + 1, top
    return len(boards), 0


@inline
def _is_probe(board: Record) -> bool:
    """Each probe allows one more move of leeway, and they stop before one would cost over a tenth of the full pass.

    Checkpoints number their passes by this rule, so a change here needs a new version of their format.
    """
    spare = _root_spare(board)
    return board.probes < min(spare - 3, (3 * spare - 4) // 5)


@inline
def _next_pass(board: Record) -> None:
    if _is_probe(board):
        board.probes += 1
    else:
        board.bound, board.probes = board.bound + 2, 0  # all solutions have the same parity


@inline
def _held_back(board: Record, remaining: int) -> int:
    """The spare moves that a node must still have in this pass."""
    return max(0, _root_spare(board) * remaining // board.bound - board.probes - 1) if _is_probe(board) else 0


@inline
def _root_spare(board: Record) -> int:
    return (board.bound - board.estimate) // 2


@inline
def _estimate(guide: Guide, node: Record, view: int) -> int:
    total = 0
    for number in range(len(guide.patterns)):
        total += distance_of(node.entries[number]) * (guide.patterns[number].in_view == view)
    return total


@inline
def _replant(guide: Guide, scratch: Scratch, board: Record, top: int) -> int:
    """Work out the nodes on the stack from their paths, and return how many are not pruned."""
    kept = 0
    for index in range(top):
        node = scratch.stack[index]
        if _follow_path(guide, node, board):
            for cell in range(guide.cells):
                scratch.cells[node.tiles[cell]] = cell
            for number in range(len(guide.patterns)):
                node.entries[number] = locate(guide, guide.patterns[number], scratch.cells)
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


@inline
def _ration(guide: Guide, scratch: Scratch, board: Record, top: int) -> int:
    """Give the nodes on the stack their spare moves, and return how many are within the bound."""
    kept = 0
    for index in range(top):
        node, within = scratch.stack[index], True
        node.remaining = remaining = board.bound - signed(node.depth)
        for view in range(VIEWS):
            node.spare[view] = (remaining - _estimate(guide, node, view)) // 2 - _held_back(board, remaining - 1)
            within &= node.spare[view] >= 0
        scratch.stack[kept] = node
        kept += within
    return kept

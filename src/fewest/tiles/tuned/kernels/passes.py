"""The passes of IDA*. At each bound come a few probes, and then the full pass that alone can raise it.

A view underestimates by more the farther off the goal is, so a shortest path uses up its spare moves at about an even
pace. A probe follows only the paths that keep near that pace. It costs a small part of the full pass, and on a hard
board it usually finds a solution if there is one within the bound, which saves the longest pass of all.
"""

from fewest.tiles.tuned.kernels.records import Record


def _is_probe(board: Record) -> bool:
    """Each probe allows one more move of leeway, and they stop before one would cost over a tenth of the full pass.

    Checkpoints number their passes by this rule, so a change here needs a new version of their format.
    """
    spare = _root_spare(board)
    return board.probes < min(spare - 3, (3 * spare - 4) // 5)


def next_pass(board: Record) -> None:
    if _is_probe(board):
        board.probes += 1
    else:
        board.bound, board.probes = board.bound + 2, 0  # all solutions have the same parity


def held_back(board: Record, remaining: int) -> int:
    """The spare moves that a node must still have in this pass."""
    return max(0, _root_spare(board) * remaining // board.bound - board.probes - 1) if _is_probe(board) else 0


def _root_spare(board: Record) -> int:
    return (board.bound - board.estimate) // 2

"""The moves of the pruning automaton, and the paths that they make."""

from fewest.tiles.tuned.kernels.records import (
    MOVES_PER_PATH_BYTE,
    NEW_CELL_SHIFT,
    OLD_CELL_SHIFT,
    STATE_SHIFT,
    Guide,
    Record,
    signed,
)


def slide(guide: Guide, node: Record, parent: Record, move: int) -> None:
    node.tiles[step_of(move) >> OLD_CELL_SHIFT] = parent.tiles[new_cell(move)]
    node.tiles[new_cell(move)] = guide.blank
    node.state = move >> STATE_SHIFT


def direction_at(node: Record, depth: int) -> int:
    return node.path[depth // MOVES_PER_PATH_BYTE] >> depth % MOVES_PER_PATH_BYTE * 2 & 3


def step_of(move: int) -> int:
    """The blank's old cell and its direction."""
    return signed(move) & (1 << NEW_CELL_SHIFT) - 1


def new_cell(move: int) -> int:
    return (signed(move) & (1 << STATE_SHIFT) - 1) >> NEW_CELL_SHIFT

"""IDA* with linear conflict that slides one board in place, so that a node costs little on a board of any size."""

from typing import NamedTuple

import numpy as np

from fewest.tiles.approximate.field import (
    Array,
    Field,
    blank_of,
    distance,
    field_of,
    lanes_crossed,
    opposite,
    slide,
    undo,
)
from fewest.tiles.compiling import SHORTENING
from fewest.tiles.heuristics import count_leavers, must_leave, named_heuristic
from fewest.tiles.puzzle import Puzzle

NO_LANE = 0  # a row of the wall
NO_DIRECTION = 4
STATUS = np.dtype([("bound", np.int64), ("expanded", np.int64), ("generated", np.int64)])
# One for each board on the path. `lane` is the one whose leavers changed on the way here, from `old_leavers`.
FRAME = np.dtype(
    [("estimate", np.int32), ("next", np.int8), ("direction", np.int8), ("old_leavers", np.int8), ("lane", np.int16)],
    align=True,
)


class Deepening(NamedTuple):
    status: Array  # one record; no solution is shorter than its `bound`
    frames: Array
    leavers: Array  # for each row, and then each column: the tiles that must leave it to let others by
    ends: Array  # room for counting them


def deepening_for(puzzle: Puzzle, max_moves: int) -> tuple[Field, Deepening]:
    field = field_of(puzzle, max_moves + 1)
    tiles, row_of, col_of = (tuple(array.tolist()) for array in (field.tiles, field.row_of, field.col_of))
    rows, cols, stride = field.rows, field.cols, field.stride
    leavers = [0]
    leavers += [must_leave(tiles, row * stride + 1, 1, cols, row, row_of, col_of) for row in range(1, rows + 1)]
    leavers += [must_leave(tiles, stride + col, stride, rows, col, col_of, row_of) for col in range(1, cols + 1)]
    estimate = named_heuristic("linear-conflict", puzzle.shape, puzzle.goal)(puzzle.start)
    frames = np.empty(max_moves + 2, FRAME)
    frames[0] = (estimate, 0, NO_DIRECTION, 0, NO_LANE)
    status = np.array([(estimate, 0, 0)], STATUS)
    return field, Deepening(status, frames, np.array(leavers), np.empty(max(rows, cols), np.int64))


@SHORTENING.kernel
def deepen(field: Field, search: Deepening, nodes: int, known_length: int) -> bool:
    """Expand up to `nodes` boards, in search of a solution below `known_length`. True once the field holds one."""
    status = search.status[0]
    pause_at = status.expanded + nodes
    while status.bound < known_length:
        depth = field.moves_made[0]
        frame = search.frames[depth]
        if frame.estimate == 0:
            return True
        if frame.next == 0:
            if status.expanded == pause_at:
                break
            status.expanded += 1
        direction = frame.next
        frame.next += 1
        if direction < NO_DIRECTION:
            if direction != opposite(frame.direction):
                _try_move(field, search, direction)
        elif depth > 0:
            search.leavers[frame.lane] = frame.old_leavers
            undo(field)
        else:
            status.bound += 2  # every solution has the parity of the estimate
            frame.next = 0
    return False


def _try_move(field: Field, search: Deepening, direction: int) -> None:
    """Make the move if it stays within the bound."""
    blank, depth, status = blank_of(field), field.moves_made[0], search.status[0]
    cell = blank + field.steps[direction]
    if field.locked[cell]:
        return
    status.generated += 1
    tile = field.tiles[cell]
    estimate = search.frames[depth].estimate + distance(field, tile, blank) - distance(field, tile, cell)
    lane_of, place_of, along, length = lanes_crossed(field, cell, blank)
    lane = lane_of[tile] + (0 if along == 1 else field.rows)
    # Leaving its home lane can only settle conflicts, and entering it can only cause them.
    may_change = lane_of[tile] == lane_of[blank] or (lane_of[tile] == lane_of[cell] and search.leavers[lane] > 0)
    if not may_change and depth + 1 + estimate > status.bound:
        return
    slide(field, cell)
    leavers = old_leavers = search.leavers[lane]
    if may_change:
        first = tile - (place_of[tile] - 1) * along
        leavers = count_leavers(field.tiles, first, along, length, lane_of[tile], lane_of, place_of, search.ends)
    estimate += 2 * (leavers - old_leavers)
    if depth + 1 + estimate > status.bound:
        undo(field)
        return
    search.leavers[lane] = leavers
    frame = search.frames[depth + 1]
    frame.estimate, frame.next, frame.direction = estimate, 0, direction
    frame.lane, frame.old_leavers = lane, old_leavers

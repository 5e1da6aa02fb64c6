"""Sliding tiles by brute force, sharing no code with the product."""

from collections import deque
from functools import cache

BLANK_STEP = {"up": (1, 0), "down": (-1, 0), "left": (0, 1), "right": (0, -1)}  # the blank goes the other way


def rows_of(tiles, cols):
    return [list(tiles[at : at + cols]) for at in range(0, len(tiles), cols)]


@cache
def distances(cols, goal):
    """The fewest moves from every board that can reach the goal."""
    found, queue = {goal: 0}, deque([goal])
    while queue:
        board = queue.popleft()
        blank = board.index(0)
        for cell in (blank - cols, blank + cols, blank - 1, blank + 1):
            if 0 <= cell < len(goal) and (cell // cols == blank // cols or cell % cols == blank % cols):
                after = list(board)
                after[blank], after[cell] = after[cell], 0
                if (after := tuple(after)) not in found:
                    found[after] = found[board] + 1
                    queue.append(after)
    return found


def played(cols, start, moves):
    """The board after these `(tile, direction)` moves, each of which must be legal."""
    board = list(start)
    row, col = divmod(board.index(0), cols)
    for tile, direction in moves:
        blank = row * cols + col
        row, col = row + BLANK_STEP[direction][0], col + BLANK_STEP[direction][1]
        assert row >= 0 and 0 <= col < cols and board[row * cols + col] == tile
        board[blank], board[row * cols + col] = tile, 0
    return tuple(board)

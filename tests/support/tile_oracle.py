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


def after_push(cols, board, cell, direction):
    """The board once the tile on this cell has gone one step, and how many tiles moved; None if it cannot go."""
    grid, (row, col) = rows_of(board, cols), divmod(cell, cols)
    carried, grid[row][col], moved = grid[row][col], 0, 0
    while carried:
        row, col, moved = row - BLANK_STEP[direction][0], col - BLANK_STEP[direction][1], moved + 1
        if not (0 <= row < len(grid) and 0 <= col < cols):
            return None
        carried, grid[row][col] = grid[row][col], carried
    return (tuple(tile for line in grid for tile in line), moved) if moved else None


def variant_distances(cols, goals, multi):
    """The fewest moves to any of these goals, with any tiles and blanks."""
    found, queue = dict.fromkeys(goals, 0), deque(goals)
    while queue:
        board = queue.popleft()
        for cell in range(len(board)):
            for direction in BLANK_STEP:
                pushed = after_push(cols, board, cell, direction)
                if pushed and (multi or pushed[1] == 1) and pushed[0] not in found:
                    found[pushed[0]] = found[board] + 1
                    queue.append(pushed[0])
    return found

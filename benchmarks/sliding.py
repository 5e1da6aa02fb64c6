"""Sliding tiles as a user would write them, for the benchmarks of the general search."""


def moves_on(rows, cols):
    """The move function of a board."""
    cells = range(rows * cols)
    near = [[b for b in cells if abs(a // cols - b // cols) + abs(a % cols - b % cols) == 1] for a in cells]

    def slide(board):
        blank = board.index(0)
        for cell in near[blank]:
            after = list(board)
            after[blank], after[cell] = board[cell], 0
            yield board[cell], tuple(after)

    return slide

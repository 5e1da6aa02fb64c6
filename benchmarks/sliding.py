"""Sliding tiles as a user would write them, for the benchmarks of the general search."""


def moves_on(side):
    """The move function of a square board."""
    cells = range(side * side)
    near = [[b for b in cells if abs(a // side - b // side) + abs(a % side - b % side) == 1] for a in cells]

    def slide(board):
        blank = board.index(0)
        for cell in near[blank]:
            after = list(board)
            after[blank], after[cell] = board[cell], 0
            yield board[cell], tuple(after)

    return slide

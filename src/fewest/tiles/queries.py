"""What can be told about a board without a search."""

from fewest.tiles.board import Board
from fewest.tiles.heuristics import named_heuristic
from fewest.tiles.parsing import BoardLike, parse_board
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.rules import Move, can_reach, slides


def is_solvable(board: BoardLike, goal: BoardLike = "blank-last") -> bool:
    """Whether any moves lead from the board to the goal."""
    puzzle = Puzzle.of(board, goal)
    return can_reach(puzzle.shape, puzzle.start, puzzle.goal)


def legal_moves(board: BoardLike) -> list[tuple[Move, Board]]:
    """`(move, next_board)` pairs, in the order up, down, left, right."""
    start = parse_board(board)
    return [(move, Board(after, start.shape)) for move, after in slides(start.shape)(start)]


def hamming(board: BoardLike, goal: BoardLike = "blank-last") -> int:
    """The number of tiles that are out of place."""
    return _estimate("hamming", board, goal)


def manhattan(board: BoardLike, goal: BoardLike = "blank-last") -> int:
    """The rows and columns between each tile and its home, in total."""
    return _estimate("manhattan", board, goal)


def linear_conflict(board: BoardLike, goal: BoardLike = "blank-last") -> int:
    """Manhattan distance, and two moves for each tile that must leave its home row or column to let others by."""
    return _estimate("linear-conflict", board, goal)


def _estimate(name: str, board: BoardLike, goal: BoardLike) -> int:
    puzzle = Puzzle.of(board, goal)
    return named_heuristic(name, puzzle.shape, puzzle.goal)(puzzle.start)

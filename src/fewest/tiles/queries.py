"""What can be told about a board without a search."""

from fewest.keywords import checks_keywords
from fewest.tiles.board import Board
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.reading import DEFAULT_GOAL, BoardLike, parse_start
from fewest.tiles.rules import Metric, Move, Push


@checks_keywords()
def is_solvable(board: BoardLike, goal: BoardLike = DEFAULT_GOAL) -> bool:
    """Whether any moves lead from the board to the goal."""
    return Puzzle.of(board, goal).is_solvable()


@checks_keywords()
def legal_moves(board: BoardLike, metric: Metric = "single") -> list[tuple[Move | Push, Board]]:
    """`(move, next_board)` pairs, in the order up, down, left, right."""
    start = parse_start(board)
    puzzle = Puzzle.of(start, start.goal or start, metric)
    return [(move, puzzle.board(after)) for move, after in puzzle.moves(puzzle.start)]


@checks_keywords()
def hamming(board: BoardLike, goal: BoardLike = DEFAULT_GOAL) -> int:
    """The number of tiles that are out of place."""
    return _estimate("hamming", board, goal)


@checks_keywords()
def manhattan(board: BoardLike, goal: BoardLike = DEFAULT_GOAL) -> int:
    """The rows and columns between each tile and its home, in total."""
    return _estimate("manhattan", board, goal)


@checks_keywords()
def linear_conflict(board: BoardLike, goal: BoardLike = DEFAULT_GOAL) -> int:
    """Manhattan distance, and two moves for each tile that must leave its home row or column to let others by."""
    return _estimate("linear-conflict", board, goal)


def _estimate(name: str, board: BoardLike, goal: BoardLike) -> int:
    puzzle = Puzzle.of(board, goal)
    return puzzle.heuristic(name)(puzzle.start)

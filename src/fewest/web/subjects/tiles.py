"""A board on the page. A move is the cell of the hindmost tile that slides, and the cell of the blank."""

from contextlib import suppress
from itertools import pairwise
from typing import Any

from fewest import tiles
from fewest.errors import InputError
from fewest.limits.limiter import Limits
from fewest.messages import Message
from fewest.problem import Problem
from fewest.result import Result
from fewest.tiles.board import Tiles
from fewest.tiles.goals import GOAL_NAMES, named_goal
from fewest.tiles.reading import DEFAULT_GOAL, goal_name, parse_start
from fewest.tiles.rules import METRICS
from fewest.web.asking import FieldError, Question
from fewest.web.searches import Record
from fewest.web.subjects.subject import Playable

MAX_SIDE = 10
SOLVE_SECONDS, LARGE_BOARD_SECONDS, LARGE_BOARD_CELLS = 60, 10, 26


class TileSubject(Playable):
    heuristics = ("manhattan", "hamming", "linear-conflict")

    def __init__(self, question: Question) -> None:
        """`state`, if given, replaces the start."""
        self._goal_text = question.text("goal", DEFAULT_GOAL)
        puzzle = _read(question.text("board"), self._goal_text, question.choice("metric", METRICS, "single"))
        if question.has("state"):
            if sorted(state := question.counts("state")) != sorted(puzzle.start):
                raise InputError("state must hold the tiles of the board")
            puzzle = puzzle._replace(start=state)
        self.puzzle, self.presenter = puzzle, puzzle.presenter(question.language)
        self.seconds = SOLVE_SECONDS if len(puzzle.start) < LARGE_BOARD_CELLS else LARGE_BOARD_SECONDS

    def problem(self, heuristic: str | None = None) -> Problem:
        return self.puzzle.problem(heuristic)

    def facts(self) -> Record:
        puzzle = self.puzzle
        goals = {name: named_goal(name, puzzle.shape) for name in GOAL_NAMES}
        board, goal = (str(puzzle.board(cells)) for cells in (puzzle.start, puzzle.goal))
        name = goal_name(self._goal_text)
        is_named = name is not None and goals[name] == puzzle.goal
        return {
            "fields": {"board": _unspaced(board), "goal": name if is_named else _unspaced(goal)},
            "texts": {"board": _in_columns(board), "goal": _in_columns(goal)},
            "start": puzzle.start,
            "unit": "moves",
            "solvable": puzzle.is_solvable(),
            "reachable": [name for name in goals if is_named and puzzle._replace(goal=goals[name]).is_solvable()],
            "remark": self.presenter.language.translate(puzzle.remark),
        }

    def solve(self, limits: Limits) -> Result:
        return tiles.solve(self.puzzle, **limits)

    def numbered_moves(self, result: Result) -> list[Any]:
        return [_cells_of_move(before, after) for before, after in pairwise(result.states)]


def _read(board: str, goal: str, metric: Any) -> tiles.Puzzle:
    """A goal that is pasted along with the board replaces the one in the form."""
    with suppress(InputError):
        goal = DEFAULT_GOAL if parse_start(board, DEFAULT_GOAL).goal else goal
    try:
        puzzle = tiles.Puzzle.of(board, goal, metric)
    except InputError as error:
        raise FieldError("board" if str(error) == _complaint(board) else "goal", str(error)) from None
    if max(puzzle.shape) > MAX_SIDE:
        raise FieldError(
            "board", Message("page-board-size", "the page takes boards up to {side}x{side}", side=MAX_SIDE)
        )
    return puzzle


def _complaint(board: str) -> str | None:
    """What is wrong with a board, whatever its goal."""
    try:
        tiles.Puzzle.of(board)
    except InputError as error:
        return str(error)
    return None


def _cells_of_move(before: Tiles, after: Tiles) -> tuple[int, int]:
    first, last = (cell for cell, (old, new) in enumerate(zip(before, after, strict=True)) if (old == 0) != (new == 0))
    return (first, last) if before[first] else (last, first)


def _unspaced(board: str) -> str:
    return board.replace(": ", ":").replace(" ", ",")


def _in_columns(board: str) -> str:
    if ":" in board:  # a single row or column states its shape
        return board
    width = max(map(len, board.replace("/", " ").split()))
    return "\n".join(" ".join(tile.rjust(width) for tile in row.split()) for row in board.split("/"))

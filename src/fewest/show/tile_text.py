"""Sliding tiles as text."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat

from fewest.result import Result
from fewest.show.languages import Language
from fewest.show.text import LINES_AT_ONCE, summary
from fewest.tiles.board import Tiles
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.rules import Move

ARROW = " -> "


def transcript(result: Result, language: Language) -> Iterator[str]:
    """The whole answer, in pieces of one or more lines."""
    yield header(result.puzzle, language) + "\n"
    last = len(result.moves)
    for first in range(0, last, LINES_AT_ONCE):
        yield "\n".join(
            language.say("last move" if number == last else "move", number=number, move=move_text(move, language))
            for number, move in enumerate(result.moves[first : first + LINES_AT_ONCE], first + 1)
        )
    ending = summary(result, "moves", language)
    if not result.moves:
        yield ending
    elif closing := language.say("after moves", summary=ending):
        yield closing


def one_line(result: Result, language: Language) -> str:
    """The answer for one board of many."""
    ending = summary(result, "moves", language, brief=True)
    return f"{ending}: {', '.join(map(move_text, result.moves, repeat(language)))}" if result.moves else ending


def header(puzzle: Puzzle, language: Language) -> str:
    """The start beside the goal."""
    starts, goals = _rows(puzzle.start, puzzle.cols), _rows(puzzle.goal, puzzle.cols)
    joints = [ARROW if row == puzzle.rows // 2 else " " * len(ARROW) for row in range(puzzle.rows)]
    lines = ["".join(parts).rstrip() for parts in zip(starts, joints, goals, strict=True)]
    return "\n".join([title, *lines] if (title := language.say("transformation")) else lines)


def board_text(board: Tiles, cols: int) -> str:
    return "\n".join(row.rstrip() for row in _rows(board, cols))


@lru_cache(maxsize=1 << 16)
def move_text(move: Move, language: Language) -> str:
    return language.say("tile move", tile=move.tile, direction=language.say(move.direction))


def _rows(board: Tiles, cols: int) -> list[str]:
    width = len(str(len(board) - 1))
    cells = [f" {tile or '':>{width}} " for tile in board]
    return ["".join(cells[first : first + cols]) for first in range(0, len(cells), cols)]

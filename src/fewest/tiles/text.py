"""Sliding tiles as text."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from fewest.result import Result
from fewest.show.languages import Language
from fewest.show.text import LINES_AT_ONCE, summary
from fewest.tiles.notation import Notation, spell
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.rules import Move, Push
from fewest.tiles.wording import move_text, rows_of

ARROW = " -> "


def transcript(result: Result, language: Language) -> Iterator[str]:
    """The whole answer, in pieces of one or more lines."""
    yield header(result.puzzle, language) + "\n"
    texts = list(map(_wording(language), result.moves))
    for first in range(1, len(texts), LINES_AT_ONCE):
        numbers = range(first, min(first + LINES_AT_ONCE, len(texts)))
        yield "\n".join(language.say_each("move", number=numbers, move=texts[first - 1 : first - 1 + LINES_AT_ONCE]))
    if texts:
        yield language.say("last move", number=len(texts), move=texts[-1])
    ending = summary(result, "moves", language)
    if not result.moves:
        yield ending
    elif closing := language.say("after moves", summary=ending):
        yield closing


def one_line(result: Result, language: Language) -> str:
    """The answer for one board of many."""
    ending = summary(result, "moves", language, brief=True)
    if result.puzzle and result.puzzle.remark:
        ending = f"[{language.translate(result.puzzle.remark)}] {ending}"
    return f"{ending}: {', '.join(map(_wording(language), result.moves))}" if result.moves else ending


def spelled(result: Result, notation: Notation) -> str:
    """Only the moves, or the status where there are none to give."""
    return spell(result.moves, notation) if result else result.status


def header(puzzle: Puzzle, language: Language) -> str:
    """The start beside the goal."""
    starts, goals = (rows_of(board, puzzle.cols, puzzle.alphabet) for board in (puzzle.start, puzzle.goal))
    joints = [ARROW if row == puzzle.rows // 2 else " " * len(ARROW) for row in range(puzzle.rows)]
    lines = ["".join(parts).rstrip() for parts in zip(starts, joints, goals, strict=True)]
    if puzzle.remark:
        lines.append(f"({language.translate(puzzle.remark)})")
    return "\n".join([title, *lines] if (title := language.say("transformation")) else lines)


@cache
def _wording(language: Language) -> Callable[[Move | Push], str]:
    """`move_text`, remembered. The largest board has 40,000 different moves."""
    return cache(partial(move_text, language=language))

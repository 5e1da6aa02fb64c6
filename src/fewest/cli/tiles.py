"""The commands for sliding tiles."""

import re
import sys
from collections.abc import Iterator
from random import Random
from typing import Annotated

import typer
from typer import Argument, Option

from fewest import tiles
from fewest.cli.boards import Entry, entries, goal_text, one_puzzle
from fewest.cli.options import Algorithm, Json, Lang, MaxSeconds, Ties, language_of
from fewest.cli.output import BAD_INPUT, INTERRUPTED, STATUSES, answer, warn, write
from fewest.errors import InputError, Interrupted
from fewest.result import Result
from fewest.show import tile_text
from fewest.show.languages import Language
from fewest.show.records import invalid_json, json_line
from fewest.show.text import printable
from fewest.tiles.board import Shape
from fewest.tiles.goals import GOAL_NAMES
from fewest.tiles.parsing import goal_shape

Boards = Annotated[list[str], Argument(help='A board such as "8 6 7/2 5 4/3 0 1", files, or - for standard input.')]
Goal = Annotated[str, Option(metavar="BOARD", parser=goal_text, help=f"A board, a file, or: {', '.join(GOAL_NAMES)}.")]
Size = Annotated[str, Argument(metavar="SIZE", help="Rows and columns, such as 4x4.")]


def solve(
    boards: Boards,
    goal: Goal = "blank-last",
    algorithm: Algorithm = "auto",
    heuristic: Annotated[
        str | None, Option(metavar="NAME", help="One of hamming, manhattan, linear-conflict, patterns.")
    ] = None,
    ties: Ties = "deepest",
    max_seconds: MaxSeconds = None,
    as_json: Json = False,
    lang: Lang = "en",
) -> None:
    """Solve sliding-tile boards."""
    found, language = entries(boards, goal), language_of(lang)
    options = {"algorithm": algorithm, "heuristic": heuristic, "ties": ties, "max_seconds": max_seconds}
    valid = [entry.board for entry in found if not isinstance(entry.board, InputError)]
    if len(found) > 1:
        raise typer.Exit(_print_batch(found, tiles.solve_many(valid, goal, **options), language, as_json))
    if isinstance(found[0].board, InputError):
        raise found[0].board
    answer(lambda: tiles.solve(valid[0], goal, **options), tile_text.transcript, language, as_json)


def _print_batch(found: list[Entry], results: Iterator[Result], language: Language, as_json: bool) -> int:
    """Print a line for each entry as it becomes ready. Returns the highest exit status."""
    status = 0
    for label, board in found:
        if isinstance(board, InputError):
            warn(board)
            status = max(status, BAD_INPUT)
            write(invalid_json(board) if as_json else printable(f"{label}: {language.say('invalid', reason=board)}"))
            continue
        try:
            result = next(results)
            status = max(status, STATUSES[result.status])
        except Interrupted as interruption:
            result, status = interruption.result, INTERRUPTED
        write(json_line(result) if as_json else f"{printable(label)}: {tile_text.one_line(result, language)}")
        if status == INTERRUPTED:
            break
    return status


def play(
    board: Annotated[list[str] | None, Argument(help="A board or its file. Without one, a random board.")] = None,
    goal: Goal = "blank-last",
    lang: Lang = "en",
) -> None:
    """Play sliding tiles: with the arrow keys, or when piped, a move a line."""
    from fewest.cli.games import TileGame
    from fewest.cli.playing import Session, pressed_keys, typed_lines

    language = language_of(lang)
    puzzle = one_puzzle(board or [str(tiles.scramble(*goal_shape(goal) or (3, 3), goal=goal))], goal)
    if reason := puzzle.unsolvable_reason():
        answer(lambda: Result(status="unsolvable", reason=reason, puzzle=puzzle), tile_text.transcript, language, False)
    session = Session(TileGame(puzzle, language))
    if sys.stdin.isatty():
        raise typer.Exit(session.play(pressed_keys(language), language.say("keys help")))
    raise typer.Exit(session.play(typed_lines(), language.say("tiles help")))


def scramble(
    size: Size,
    count: Annotated[int, Option(min=0, metavar="N", help="How many boards.")] = 1,
    seed: Annotated[int | None, Option(metavar="N", help="The same seed gives the same boards.")] = None,
    moves: Annotated[int | None, Option(metavar="N", help="Make this many random moves from the goal.")] = None,
    goal: Goal = "blank-last",
) -> None:
    """Print random boards that can be solved, one a line."""
    shape, random = shape_of(size), Random(seed)
    for _ in range(count):
        write(str(tiles.scramble(*shape, goal=goal, moves=moves, seed=random)))


def shape_of(size: str) -> Shape:
    sides = re.fullmatch(r"\s*(\d{1,9})(?:\s*[xX*,\N{MULTIPLICATION SIGN}]\s*(\d{1,9}))?\s*", size)
    if not sides:
        raise InputError(f"a size is written as rows and columns, such as 4x4, not {size!r}")
    return Shape(int(sides[1]), int(sides[2] or sides[1])).checked()

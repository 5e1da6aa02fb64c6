"""From the arguments of `fewest tiles` to the boards that they give."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from fewest.cli.output import note_input
from fewest.errors import InputError
from fewest.messages import Message
from fewest.textfile import read_text
from fewest.tiles.board import Board
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.reading import goal_for, goal_name, in_file, parse_start, read_boards
from fewest.tiles.reading.checks import without_line
from fewest.tiles.reading.lines import tile_of
from fewest.tiles.rules import Metric

STANDARD_INPUT = "-"
# A file that is missing should be reported as that, and not as a bad board.
LIKE_A_PATH = re.compile(r"(?=.*[A-Za-z]{2})(?![\[({])[^\s:]*|.*\.[A-Za-z]\w*|[A-Za-z]:\\.*")


class Entry(NamedTuple):
    label: str  # its number, or among several files the file's name too
    board: Board | InputError


def entries(arguments: Sequence[str], goal: str) -> list[Entry]:
    """Every board, in order. A bad board or an unreadable file gives one entry with its error, and costs no other."""
    if _is_one_unquoted_board(arguments, goal):
        arguments = [" ".join(arguments)]
    found: list[Entry] = []
    for argument in arguments:
        named, boards = is_file(argument, goal) and len(arguments) > 1, list(_boards(argument, goal))
        for number, board in enumerate(boards, 1):
            label = str(len(found) + 1) if not named else argument if len(boards) == 1 else f"{argument} #{number}"
            found.append(Entry(label, board if isinstance(board, InputError) else _goal_fault(board, goal) or board))
    if all(isinstance(board, InputError) for _, board in found) and len({str(board) for _, board in found}) == 1:
        return found[:1]  # a bad goal, say, is one mistake and not one for each board
    return found


def only_puzzle(found: list[Entry], goal: str, wanted_by: str, metric: Metric = "single") -> Puzzle:
    first, *others = found
    if isinstance(first.board, InputError):
        raise first.board
    if others:
        raise InputError(
            Message(
                "tiles-one-board",
                "{option} takes one board, but {count:,} were given",
                option=wanted_by,
                count=len(found),
            )
        )
    return Puzzle.of(first.board, goal, metric)


def goal_text(argument: str) -> str:
    """A goal may be in a file too."""
    return argument if goal_name(argument) else text_or_file(argument)


def text_or_file(argument: str) -> str:
    return read_text(note_input(argument)) if _exists(argument) else argument


def is_file(argument: str, goal: str) -> bool:
    if argument == STANDARD_INPUT or _exists(argument):
        return True
    return bool(LIKE_A_PATH.fullmatch(argument)) and not _is_only_a_board(argument, goal)


def _is_only_a_board(argument: str, goal: str) -> bool:
    """Its letters are tiles or blanks, as in "ABC/D_F/GEH", and not the name of a folder."""
    with suppress(InputError):
        board = parse_start(argument, goal)
        return bool(board.alphabet) or all(tile_of(word) == 0 for word in re.findall("[A-Za-z]+", argument))
    return False


def _is_one_unquoted_board(arguments: Sequence[str], goal: str) -> bool:
    if len(arguments) < 2 or any(is_file(argument, goal) for argument in arguments):
        return False
    try:
        parse_start(" ".join(arguments), goal)
    except InputError:
        return any(len(argument) <= 2 for argument in arguments)  # a lone tile: one board with a mistake in it
    return True


def _exists(argument: str) -> bool:
    return os.path.exists(argument)  # noqa: PTH110 - Path.exists raises on a board that is too long for a file name


def _boards(argument: str, goal: str) -> Iterator[Board | InputError]:
    if not is_file(argument, goal):
        text, path = argument, ""
    else:
        try:
            text = read_text(sys.stdin.buffer if argument == STANDARD_INPUT else note_input(argument))
        except InputError as error:
            yield error
            return
        path = "" if argument == STANDARD_INPUT else argument
    for _, board in read_boards(text, goal):
        if isinstance(board, InputError):
            board = board if "\n" in text else without_line(board)
            board = in_file(path, board) if path else board
        yield board


def _goal_fault(board: Board, goal: str) -> InputError | None:
    try:
        goal_for(board, goal)
    except InputError as error:
        return error
    return None

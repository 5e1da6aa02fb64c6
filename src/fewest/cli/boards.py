"""From the arguments of `fewest tiles` to the boards that they give."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from fewest.cli.output import note_input
from fewest.errors import InputError
from fewest.textfile import read_text
from fewest.tiles.board import Board, Shape
from fewest.tiles.parsing import goal_name, goal_shape, parse_board, parse_goal, read_boards
from fewest.tiles.puzzle import Puzzle

STANDARD_INPUT = "-"
# A file that is missing should be reported as that, and not as a bad board.
LIKE_A_PATH = re.compile(r"(?=.*[A-Za-z]{2})[^\s:]*|.*\.[A-Za-z]\w*|[A-Za-z]:\\.*")


class Entry(NamedTuple):
    label: str  # its number, or among several files the file's name too
    board: Board | InputError


def entries(arguments: Sequence[str], goal: str) -> list[Entry]:
    """Every board, in order. A bad board or an unreadable file gives one entry with its error, and costs no other."""
    if _is_one_unquoted_board(arguments, goal):
        arguments = [" ".join(arguments)]
    goal_faults = cache(lambda shape: _goal_fault(goal, shape))
    found: list[Entry] = []
    for argument in arguments:
        named, boards = is_file(argument) and len(arguments) > 1, list(_boards(argument, goal))
        for number, board in enumerate(boards, 1):
            label = str(len(found) + 1) if not named else argument if len(boards) == 1 else f"{argument} #{number}"
            found.append(Entry(label, board if isinstance(board, InputError) else goal_faults(board.shape) or board))
    if all(isinstance(board, InputError) for _, board in found) and len({str(board) for _, board in found}) == 1:
        return found[:1]  # a bad goal, say, is one mistake and not one for each board
    return found


def only_puzzle(found: list[Entry], goal: str, wanted_by: str) -> Puzzle:
    first, *others = found
    if isinstance(first.board, InputError):
        raise first.board
    if others:
        raise InputError(f"{wanted_by} takes one board, but {len(found):,} were given")
    return Puzzle.of(first.board, goal)


def goal_text(argument: str) -> str:
    """A goal may be in a file too."""
    return read_text(note_input(argument)) if not goal_name(argument) and _exists(argument) else argument


def is_file(argument: str) -> bool:
    return argument == STANDARD_INPUT or _exists(argument) or bool(LIKE_A_PATH.fullmatch(argument))


def _is_one_unquoted_board(arguments: Sequence[str], goal: str) -> bool:
    if len(arguments) < 2 or any(map(is_file, arguments)):
        return False
    try:
        parse_board(" ".join(arguments), goal_shape(goal))
    except InputError:
        return any(len(argument) <= 2 for argument in arguments)  # a lone tile: one board with a mistake in it
    return True


def _exists(argument: str) -> bool:
    return os.path.exists(argument)  # noqa: PTH110 - Path.exists raises on a board that is too long for a file name


def _boards(argument: str, goal: str) -> Iterator[Board | InputError]:
    if not is_file(argument):
        text, prefix = argument, ""
    else:
        try:
            text = read_text(sys.stdin.buffer if argument == STANDARD_INPUT else note_input(argument))
        except InputError as error:
            yield error
            return
        prefix = "" if argument == STANDARD_INPUT else f"{argument}: "
    for _, board in read_boards(text, goal):
        if isinstance(board, InputError):
            board = InputError(prefix + (str(board) if "\n" in text else str(board).removeprefix("line 1: ")))
        yield board


def _goal_fault(goal: str, shape: Shape) -> InputError | None:
    try:
        parse_goal(goal, shape)
    except InputError as error:
        return error
    return None

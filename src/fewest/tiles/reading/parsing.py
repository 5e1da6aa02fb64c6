"""Boards and goals from what a caller passes: text, a flat sequence, rows or an array."""

from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from operator import index
from os import PathLike
from reprlib import repr as brief
from typing import Any, TypeAlias

from fewest.errors import InputError
from fewest.messages import Message
from fewest.textfile import read_text
from fewest.tiles.board import MAX_SIDE, Board, Shape, is_complete
from fewest.tiles.goals import GOAL_NAMES, named_goal
from fewest.tiles.reading.checks import (
    Expected,
    Shapeless,
    board_of_list,
    board_of_rows,
    check_same_tiles,
    error_at,
    in_goal,
    is_whole,
    without_line,
)
from fewest.tiles.reading.layout import boards_in
from fewest.tiles.reading.lines import not_a_tile, tile_of

BoardLike: TypeAlias = str | Iterable[Any]
DEFAULT_GOAL = "blank-last"
PORTUGUESE_GOALS = {
    "vazio-no-fim": "blank-last",
    "vazio-no-início": "blank-first",
    "vazio-no-inicio": "blank-first",
    "caracol": "snail",
}
NOT_SEQUENCES = (Mapping, Set, bytes)


def read(path: str | PathLike[str], goal: BoardLike = DEFAULT_GOAL) -> list[Board]:
    """The boards in a file. Those written as flat lists take the shape of `goal`, if it has one."""
    boards = []
    for _, board in read_boards(read_text(path), goal):
        if isinstance(board, InputError):
            raise in_file(path, board)
        boards.append(board)
    return boards


def read_boards(text: str, goal: BoardLike = DEFAULT_GOAL) -> Iterator[tuple[int, Board | InputError]]:
    """For each board in the text, its first line and either the board or what is wrong with it.

    There is always at least one: text without a board gives an error.
    """
    return boards_in(text, _expected_by(goal))


def in_file(path: str | PathLike[str], error: InputError) -> InputError:
    return InputError(Message("board-in-file", "{path}: {fault}", path=str(path), fault=str(error)))


def parse_start(board: BoardLike, goal: BoardLike = DEFAULT_GOAL) -> Board:
    """Check one board. Its goal gives a flat list its shape, and says whether tiles may repeat."""
    return board if isinstance(board, Board) else parse_board(board, _expected_by(goal))


def parse_board(board: BoardLike, expected: Expected = Expected()) -> Board:  # noqa: B008 - it is immutable
    if isinstance(board, Board):
        return board
    if isinstance(board, str):
        return _only_board(board, expected)
    items = _items(board.to_numpy() if hasattr(board, "to_numpy") else board)  # a data frame yields its headings
    if items and all(isinstance(item, str) for item in items):
        return _only_board(("/" if " " in items[0].strip() or "," in items[0] else ",").join(items), expected)
    if not (items and isinstance(items[0], Iterable) and not isinstance(items[0], str)):
        return _only_board(_as_text(items), expected) if _has_letters(items) else board_of_list(_tiles(items), expected)
    if len(items) > MAX_SIDE:
        raise _too_many()
    rows = [_items(row, is_row=True) for row in items]
    if any(map(_has_letters, rows)):
        return _only_board("/".join(map(_as_text, rows)), expected)
    return board_of_rows(list(map(_tiles, rows)), expected)


def goal_name(goal: BoardLike) -> str | None:
    name = "-".join(goal.lower().replace("_", " ").split()) if isinstance(goal, str) else ""
    return name if name in GOAL_NAMES else PORTUGUESE_GOALS.get(name)


def goal_shape(goal: BoardLike) -> Shape | None:
    """The shape that a goal gives to flat lists, if it is a board that has one."""
    return _expected_by(goal).shape


def parse_goal(goal: BoardLike, shape: Shape) -> Board:
    """The goal for boards of this shape, from a name or a board."""
    if name := goal_name(goal):
        return named_goal(name, shape)
    try:
        board = _goal_board(goal, shape)
    except InputError as error:
        if isinstance(goal, str) and not any(symbol.isdigit() or symbol in "?/\n" for symbol in goal):
            raise InputError(
                Message(
                    "board-unknown-goal",
                    "the goal must be a board or one of blank-last, blank-first, snail, not {given}",
                    given=brief(goal),
                )
            ) from None
        raise in_goal(str(error)) from None
    if board.shape != shape:
        raise InputError(
            Message("board-goal-shape", "the board is {shape} but the goal is {other}", shape=shape, other=board.shape)
        )
    return board


def goal_for(start: Board, goal: BoardLike) -> Board:
    """The goal of this board, checked against it. One that was written beside it replaces the default."""
    is_default = start.goal and goal_name(goal) == DEFAULT_GOAL
    target = parse_goal(start.goal if start.goal and is_default else goal, start.shape)
    if start.goal and start.goal != target:
        raise InputError(
            Message(
                "board-two-goals",
                "the board comes with the goal {own}, but {given} was given too; keep one",
                own=str(start.goal),
                given=str(target),
            )
        )
    if is_complete(start) and is_complete(target):
        return target
    if start.written_blank and 0 not in target:
        target = Board((0 if tile == start.written_blank else tile for tile in target), target.shape, target.alphabet)
    check_same_tiles(start, target)
    return target


def _expected_by(goal: BoardLike) -> Expected:
    """A goal that cannot be read may yet take a shape from the board; if not, `parse_goal` says what is wrong."""
    if isinstance(goal, Iterator):
        raise InputError(Message("board-goal-iterator", "the goal must be a name, text or a sequence, not an iterator"))
    if goal_name(goal):
        return Expected()
    try:
        board = _goal_board(goal, None)
    except Shapeless as flat:
        return Expected(any_tiles=not is_whole(flat.tiles))
    except InputError:
        return Expected()
    return Expected(board.shape, any_tiles=not is_complete(board))


def _goal_board(goal: BoardLike, shape: Shape | None) -> Board:
    """Of a start with its goal, the goal is meant."""
    expected = Expected(shape, any_tiles=True, is_goal=True)
    board = _remembered_board(goal, expected) if isinstance(goal, str) else parse_board(goal, expected)
    return board.goal or board


def _only_board(text: str, expected: Expected) -> Board:
    boards: list[Board] = []
    for line, board in boards_in(text, expected):
        if isinstance(board, InputError):
            raise board if len(text.splitlines()) > 1 else without_line(board)
        if boards:
            fault = Message(
                "board-second",
                "a second board begins, where one was expected; if it is the goal, write 'goal' above it",
            )
            raise error_at(line, fault)
        boards.append(board)
    return boards[0]


_remembered_board = lru_cache(maxsize=8)(_only_board)  # a goal is asked for by each board of a batch


def _items(sequence: Any, is_row: bool = False) -> list[Any]:
    if not isinstance(sequence, NOT_SEQUENCES):
        with suppress(TypeError):
            items = list(islice(sequence, MAX_SIDE**2 + 1))
            if len(items) > MAX_SIDE**2:
                raise _too_many()
            return items
    given = brief(sequence)
    if is_row:
        raise InputError(Message("board-bad-row", "a row is a sequence of tiles, not {given}", given=given))
    raise InputError(
        Message(
            "board-bad-type", "a board is text, a sequence of tiles or a sequence of rows, not {given}", given=given
        )
    )


def _too_many() -> InputError:
    return InputError(
        Message("board-many-tiles", "the board has more tiles than the limit of {side}x{side} allows", side=MAX_SIDE)
    )


def _has_letters(items: list[Any]) -> bool:
    return any(isinstance(item, str) and len(item) == 1 and item.isalpha() and tile_of(item) is None for item in items)


def _as_text(items: list[Any]) -> str:
    return " ".join(item if isinstance(item, str) and len(item.strip()) == 1 else str(_tile(item)) for item in items)


def _tiles(items: list[Any]) -> list[int]:
    try:
        return list(map(index, items))
    except TypeError:
        return list(map(_tile, items))


def _tile(item: Any) -> int:
    with suppress(TypeError):
        return index(item)
    tile = tile_of(str(item).strip() or "0")
    if tile is None:
        raise InputError(not_a_tile(item))
    return tile

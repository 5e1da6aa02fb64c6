"""Boards and goals from what a caller passes: text, a flat sequence or rows."""

from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from itertools import islice
from operator import index
from os import PathLike
from reprlib import repr as brief
from typing import Any, TypeAlias

from fewest.errors import InputError
from fewest.textfile import read_text
from fewest.tiles.board import MAX_SIDE, Board, Shape, Tiles, board_of_list, board_of_rows
from fewest.tiles.goals import GOAL_NAMES, named_goal
from fewest.tiles.layout import boards_in
from fewest.tiles.lines import not_a_tile, tile_of

BoardLike: TypeAlias = str | Iterable[Any]
NOT_SEQUENCES = (Mapping, Set, bytes)


def read(path: str | PathLike[str], goal: BoardLike = "blank-last") -> list[Board]:
    """The boards in a file. Those written as flat lists take the shape of `goal`, if it has one."""
    boards = []
    for _, board in read_boards(read_text(path), goal):
        if isinstance(board, InputError):
            raise InputError(f"{path}: {board}")
        boards.append(board)
    return boards


def read_boards(text: str, goal: BoardLike = "blank-last") -> Iterator[tuple[int, Board | InputError]]:
    """For each board in the text, its first line and either the board or what is wrong with it.

    There is always at least one: text without a board gives an error.
    """
    return boards_in(text, goal_shape(goal))


def parse_board(board: BoardLike, shape: Shape | None = None) -> Board:
    """Check one board. A flat list takes `shape` if it fits, and is otherwise a square."""
    if isinstance(board, Board):
        return board
    if isinstance(board, str):
        return _only_board(board, shape)
    items = _items(board, "a board is text, a sequence of tiles or a sequence of rows")
    if items and all(isinstance(item, str) for item in items):
        return _only_board(("/" if " " in items[0].strip() or "," in items[0] else ",").join(items), shape)
    if items and isinstance(items[0], Iterable) and not isinstance(items[0], str):
        if len(items) > MAX_SIDE:
            raise InputError(f"the board has more rows than the limit of {MAX_SIDE}x{MAX_SIDE} allows")
        return board_of_rows([_tiles(_items(row, "a row is a sequence of tiles")) for row in items])
    return board_of_list(_tiles(items), shape)


def goal_name(goal: BoardLike) -> str | None:
    name = "-".join(goal.lower().replace("_", " ").split()) if isinstance(goal, str) else None
    return name if name in GOAL_NAMES else None


def goal_shape(goal: BoardLike) -> Shape | None:
    """The shape that a goal gives to flat lists, if it is a board that has one."""
    if isinstance(goal, Iterator):
        raise InputError("the goal must be a name, text or a sequence, not an iterator")
    with suppress(InputError):  # it may yet take a shape from the board; if not, `parse_goal` says what is wrong
        return None if goal_name(goal) else parse_board(goal).shape
    return None


def parse_goal(goal: BoardLike, shape: Shape) -> Tiles:
    """The goal for boards of this shape, from a name or a board."""
    if name := goal_name(goal):
        return named_goal(name, shape)
    if isinstance(goal, str) and not any(map(str.isdigit, goal)):
        raise InputError(f"the goal must be a board or one of {', '.join(GOAL_NAMES)}, not {brief(goal)}")
    try:
        board = parse_board(goal, shape)
    except InputError as error:
        raise InputError(f"in the goal, {error}") from None
    if board.shape != shape:
        raise InputError(f"the board is {shape} but the goal is {board.shape}")
    return tuple(board)


def _only_board(text: str, shape: Shape | None) -> Board:
    boards: list[Board] = []
    for line, board in boards_in(text, shape):
        if isinstance(board, InputError):
            raise board if len(text.splitlines()) > 1 else InputError(str(board).removeprefix("line 1: "))
        if boards:
            raise InputError(f"line {line}: a second board begins, where one was expected")
        boards.append(board)
    return boards[0]


def _items(sequence: Any, expected: str) -> list[Any]:
    if not isinstance(sequence, NOT_SEQUENCES):
        with suppress(TypeError):
            items = list(islice(sequence, MAX_SIDE**2 + 1))
            if len(items) > MAX_SIDE**2:
                raise InputError(f"the board has more tiles than the limit of {MAX_SIDE}x{MAX_SIDE} allows")
            return items
    raise InputError(f"{expected}, not {brief(sequence)}")


def _tiles(items: list[Any]) -> list[int]:
    try:
        return list(map(index, items))
    except TypeError:
        return list(map(_tile, items))


def _tile(item: Any) -> int:
    tile = 0 if item is None else tile_of(str(item))
    if tile is None:
        raise InputError(not_a_tile(item))
    return tile

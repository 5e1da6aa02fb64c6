"""Moves as text, and what they do to a board.

blank  A letter for each step, for the way that the blank goes: `rrdlu`.
tile   A letter for the way that the tile goes, with runs counted: `L2URD`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import groupby
from numbers import Integral
from reprlib import repr as brief
from typing import Any, Literal, NamedTuple, TypeAlias

from fewest.errors import InputError
from fewest.keywords import checks_keywords
from fewest.messages import Message
from fewest.tiles.board import Board, tile_name
from fewest.tiles.reading import BoardLike, parse_board
from fewest.tiles.reading.checks import Expected
from fewest.tiles.rules import (
    DIRECTIONS,
    Metric,
    Move,
    Push,
    Slide,
    check_metric,
    direction_of,
    line_of,
    longest_push,
    make_slide,
    rays_from,
)

Notation: TypeAlias = Literal["blank", "tile"]
MovesLike: TypeAlias = str | Iterable[Any]

NOTATIONS = ("blank", "tile")
OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
BY_INITIAL = {direction[0]: direction for direction in DIRECTIONS}
SEPARATORS = r"""[\s,;.\-"'\[\]]"""
WAY = r"(?P<way>up|down|left|right|[udlr])"
COUNT_AFTER, COUNT_BEFORE = WAY + r"\s*+(?P<count>\d{1,9})?", r"(?P<count>\d{1,9})?" + WAY
NAMED_MOVE = r"(?P<tile>\w{1,9}+)\s++(?P<way>up|down|left|right)\b"  # as a solution is printed


class _Order(NamedTuple):
    """What is said of one move. Whatever is None, the board must settle."""

    tile: int | str | None = None
    direction: str | None = None
    length: int | None = None
    cell: tuple[int, int] | None = None


class Played(NamedTuple):
    board: Board
    cost: int


@checks_keywords()
def spell(moves: Iterable[Move | Push], notation: Notation = "tile") -> str:
    """The moves of a solution as letters.

    >>> moves = [Move(7, "left"), Move(8, "left"), Move(6, "down")]
    >>> spell(moves, "blank"), spell(moves, "tile")
    ('rru', 'L2D')
    """
    _check_notation(notation)
    ways = [way for move in _listed(moves) for way in _ways_of(move)]
    if notation == "blank":
        return "".join(OPPOSITE[way][0] for way in ways)
    runs = ((way[0].upper(), len(list(run))) for way, run in groupby(ways))
    return "".join(f"{letter}{count}" if count > 1 else letter for letter, count in runs)


@checks_keywords()
def apply(board: BoardLike, moves: MovesLike, notation: Notation = "tile", metric: Metric = "single") -> Board:
    """The board after `Move`s, tile numbers, or text in this notation.

    In the multi-tile metric a tile that is in line with the blank pushes those between.

    >>> str(apply("1 2 3/4 0 6/7 5 8", "UL"))
    '1 2 3/4 5 6/7 8 0'
    """
    return play(parse_board(board, Expected(any_tiles=True)), moves, notation, metric).board


def play(board: Board, moves: MovesLike, notation: Notation, metric: Metric) -> Played:
    """In the multi-tile metric, steps that go on in one direction cost one move together."""
    _check_notation(notation)
    check_metric(metric)
    tiles, cols = list(board), board.shape.cols
    blanks = {cell for cell, tile in enumerate(tiles) if tile == 0}
    cost, last = 0, None
    for position, (written, order) in enumerate(_orders(moves, notation, board.alphabet), 1):
        fitting = [slide for blank in blanks for slide in _slides_into(blank, order, tiles, board, metric)]
        if len(fitting) != 1:
            raise InputError(_illegal(position, written, is_ambiguous=bool(fitting)))
        (source, blank), way = fitting[0], direction_of(fitting[0], cols)
        cost += len(line_of((source, blank), cols)) if metric == "single" else last != (blank, way)
        make_slide(tiles, (source, blank), cols)
        blanks ^= {source, blank}
        last = source, way
    return Played(Board(tiles, board.shape, board.alphabet), cost)


def _slides_into(blank: int, order: _Order, tiles: list[int], board: Board, metric: Metric) -> Iterator[Slide]:
    """Those that fit the order."""
    cols = board.shape.cols
    for direction, ray in zip(DIRECTIONS, rays_from(blank, board.shape), strict=True):
        if order.direction in (None, direction):
            for length, source in enumerate(ray[: order.length or longest_push(board.shape, metric)], 1):
                if tiles[source] == 0:
                    break
                is_tile = order.tile in (None, tiles[source], str(tile_name(tiles[source], board.alphabet)).lower())
                if is_tile and order.length in (None, length) and order.cell in (None, divmod(source, cols)):
                    yield source, blank


def _orders(moves: MovesLike, notation: Notation, alphabet: str) -> Iterator[tuple[object, _Order]]:
    """Each move as it was written, and what it says."""
    if isinstance(moves, str):
        yield from _read(moves, notation, alphabet)
        return
    for move in _listed(moves):
        if isinstance(move, str):
            is_tile = bool(alphabet) and len(move) == 1
            yield from [(move, _Order(move.lower()))] if is_tile else _read(move, notation, alphabet)
        elif isinstance(move, Integral):
            yield move, _Order(int(move))
        else:
            push = _as_push(move)
            tile = push.tile.lower() if isinstance(push.tile, str) else push.tile
            cell = None if push.row is None or push.col is None else (push.row, push.col)
            yield push, _Order(tile, push.direction, push.length, cell)


def _read(text: str, notation: Notation, alphabet: str) -> Iterator[tuple[str, _Order]]:
    """Text holds directions, or tiles, or tiles each with its direction."""
    lowered, position = text.lower(), 1
    tile_word = r"(?P<tile>[a-z\d])" if alphabet else r"(?P<tile>\d{1,9})"
    if re.match(f"{SEPARATORS}*+{NAMED_MOVE}", lowered) and (alphabet or re.match(rf"{SEPARATORS}*+\d", lowered)):
        token, is_turned = NAMED_MOVE, False
    elif not re.search("[udlr]", lowered) or (alphabet and re.search("[^udlr\\W\\d]", re.sub(WAY, "", lowered))):
        token, is_turned = tile_word, False
    else:
        token, is_turned = COUNT_BEFORE if re.match(rf"{SEPARATORS}*+\d", lowered) else COUNT_AFTER, notation == "blank"
    for found in re.finditer(rf"{token}|(?P<stray>(?!{SEPARATORS}).)", lowered):
        parts, written = found.groupdict(), text[found.start() : found.end()].strip()
        if parts["stray"] or not (count := int(parts.get("count") or 1)):
            raise InputError(_not_a_move(written, position))
        way = parts.get("way") and BY_INITIAL[parts["way"][0]]
        order = _Order(parts.get("tile"), OPPOSITE[way] if way and is_turned else way, None if "tile" in parts else 1)
        for _ in range(count):
            yield written, order
        position += count


def _listed(moves: Any) -> Iterable[Any]:
    if isinstance(moves, str | bytes | Mapping | Set) or not isinstance(moves, Iterable):
        given = brief(moves)
        raise InputError(
            Message("tiles-moves-type", "moves must be a list, such as result.moves, not {given}", given=given)
        )
    return moves


def _as_push(move: Any) -> Push:
    """From a move, a plain pair, or a move of the JSON output."""
    try:
        push = Push(**move) if isinstance(move, Mapping) else Push(*move)
    except TypeError:
        raise InputError(_not_a_move(move)) from None
    if push.direction not in DIRECTIONS or not (isinstance(push.length, int) and push.length > 0):
        raise InputError(_not_a_move(move))
    return push


def _ways_of(move: Any) -> list[str]:
    push = _as_push(move)
    if push.row is not None:
        raise InputError(needs_one_blank())
    return [push.direction] * push.length


def needs_one_blank() -> Message:
    return Message("tiles-which-blank", "letters cannot say which of several blanks moves; leave out the notation")


def _check_notation(notation: object) -> None:
    if notation not in NOTATIONS:
        given = brief(notation)
        raise InputError(Message("tiles-notation", "unknown notation {given}; choose blank or tile", given=given))


def _not_a_move(given: object, position: int = 0) -> Message:
    fault = Message(
        "tiles-not-a-move", "{given} is not a move; write U, D, L and R, or the tiles that move", given=brief(given)
    )
    return Message("tiles-at-move", "move {position}: {fault}", position=position, fault=fault) if position else fault


def _illegal(position: int, written: object, is_ambiguous: bool) -> Message:
    if is_ambiguous:
        return Message(
            "tiles-ambiguous-move",
            "move {position} ({move}) fits more than one tile; give both the tile and its direction, or a Push",
            position=position,
            move=str(written),
        )
    return Message(
        "tiles-illegal-move",
        "move {position} ({move}) is illegal: no such tile can slide into the blank",
        position=position,
        move=str(written),
    )

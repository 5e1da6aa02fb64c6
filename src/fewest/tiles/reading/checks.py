"""Whether some tiles make a board, and if not, what to tell the user."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import isqrt
from typing import NamedTuple

from fewest.errors import InputError
from fewest.messages import Message
from fewest.tiles.board import ANY, MAX_SIDE, Board, Shape, full_set, is_complete, tile_name, too_large

TILES_NAMED = 5  # in one message


class Expected(NamedTuple):
    """What is known of a board before it is read."""

    shape: Shape | None = None  # which a flat list takes if it fits
    any_tiles: bool = False  # tiles may repeat or be left out, as it is a goal or has a goal that is like that
    is_goal: bool = False


class Shapeless(InputError):
    """A flat list that is no square."""

    tiles: Sequence[int] = ()


def board_of_list(tiles: Sequence[int], expected: Expected, line: int | None = None, alphabet: str = "") -> Board:
    """Check a flat list of tiles. It takes the expected shape if it fits, and is otherwise a square."""
    shape = expected.shape
    if shape is None or shape.cells != len(tiles):
        shape = square(len(tiles))
    if shape is None:
        error = Shapeless(at_line(line, _why_shapeless(tiles, expected, alphabet)))
        error.tiles = tiles
        raise error
    return _checked(tiles, shape, expected, [line] * shape.rows, alphabet)


def board_of_rows(
    rows: Sequence[Sequence[int]], expected: Expected, lines: Sequence[int | None] | None = None, alphabet: str = ""
) -> Board:
    """Check rows of tiles, which were written on `lines`."""
    lines = lines or [None] * len(rows)
    tiles = [tile for row in rows for tile in row]
    widths = list(map(len, rows))
    if len(set(widths)) > 1:
        # The width that most rows have is the intended one; between two, the one that the largest tile calls for.
        usual = max(set(widths), key=lambda width: (widths.count(width), width * len(rows) == max(tiles) + 1, width))
        odd = next(row for row, width in enumerate(widths) if width != usual)
        fault = Message(
            "board-ragged",
            "row {row} has {tiles}, but row {other} has {usual}{advice}",
            row=odd + 1,
            tiles=_count(widths[odd]),
            other=widths.index(usual) + 1,
            usual=usual,
            advice="" if 0 in tiles else Message("board-write-blank", "; write the blank as 0"),
        )
        raise error_at(lines[odd], fault)
    return _checked(tiles, Shape(len(rows), widths[0]), expected, lines, alphabet)


def is_whole(tiles: Sequence[int]) -> bool:
    """Whether these are all the tiles of a board, whichever number stands for the blank."""
    return is_complete(tiles) or (0 not in tiles and is_complete(_with_blank(tiles)[0]))


def check_same_tiles(start: Board, goal: Board) -> None:
    """The goal may name only tiles that the start has. Where the start is a usual board, the slip is the goal's."""
    surplus = Counter(goal) - Counter(start)
    surplus.pop(ANY, None)
    if not surplus:
        return
    if is_complete(start):
        raise in_goal(_first_fault(goal, start.alphabet)[1])
    tile = min(surplus)
    raise InputError(
        Message(
            "board-other-tiles",
            "the board and the goal must have the same tiles, but the board has {has} of {tile}, and the goal {needs}",
            tile=_name(tile, start.alphabet),
            has=start.count(tile),
            needs=goal.count(tile),
        )
    )


def in_goal(fault: str) -> InputError:
    return InputError(Message("board-in-goal", "in the goal, {fault}", fault=fault))


def at_line(line: int | None, fault: str) -> str:
    return Message("board-at-line", "line {line}: {fault}", line=str(line), fault=fault) if line else fault


def error_at(line: int | None, fault: str) -> InputError:
    return InputError(at_line(line, fault))


def without_line(error: InputError) -> InputError:
    """For a text of one line, whose number says nothing."""
    if isinstance(message := str(error), Message) and message.code == "board-at-line":
        error.args = (message.values["fault"],)
    return error


@lru_cache(maxsize=64)
def square(cells: int) -> Shape | None:
    side = isqrt(cells)
    return Shape(side, side) if side * side == cells else None


def _checked(
    tiles: Sequence[int], shape: Shape, expected: Expected, lines: Sequence[int | None], alphabet: str
) -> Board:
    try:
        shape.checked()
    except InputError as error:
        raise error_at(lines[0] if lines else None, str(error)) from None
    if is_complete(tiles):
        return Board(tiles, shape, alphabet)
    tiles, written_blank = _with_blank(tiles)
    if not is_complete(tiles) and (fault := _fault(tiles, expected, alphabet)):
        raise error_at(lines[fault[0] // shape.cols], fault[1])
    return Board(tiles, shape, alphabet).noting(written_blank=written_blank)


def _with_blank(tiles: Sequence[int]) -> tuple[Sequence[int], int]:
    """With no 0, the blank is -1, or the highest of the numbers from 1 up. Gives the tiles and that number."""
    if 0 not in tiles and len(tiles) > 3:
        if -1 in tiles:
            return [0 if tile == -1 else tile for tile in tiles], -1
        if len(tiles) in tiles and is_complete([0, *tiles]):
            return [tile % len(tiles) for tile in tiles], len(tiles)
    return tiles, 0


def _fault(tiles: Sequence[int], expected: Expected, alphabet: str) -> tuple[int, str] | None:
    """The cell at fault, and why, among tiles that are not complete."""
    if ANY in tiles and not expected.is_goal:
        return tiles.index(ANY), Message("board-wildcard", "only a goal may have a ?; write the blank as 0")
    if not expected.any_tiles:
        return _first_fault(tiles, alphabet)
    for cell, tile in enumerate(tiles):
        if tile != ANY and not 0 <= tile < MAX_SIDE**2:
            return cell, Message("board-bad-number", "{tile} is out of range", tile=_name(tile, alphabet))
    if 0 not in tiles and ANY not in tiles:
        return 0, _missing([0], alphabet)
    return None


def _first_fault(tiles: Sequence[int], alphabet: str) -> tuple[int, str]:
    """The first cell whose tile is repeated or out of range, and what to tell the user."""
    unseen = set(range(len(tiles)))
    cell = 0
    while tiles[cell] in unseen or tiles[cell] == ANY:
        unseen.discard(tiles[cell])
        cell += 1
    tile, times = _name(tiles[cell], alphabet), tiles.count(tiles[cell])
    if not 0 <= tiles[cell] < len(tiles):
        last = tile_name(len(tiles) - 1, alphabet)
        fault = Message(
            "board-stray-tile", "{tile} does not belong on a board whose tiles go up to {last}", tile=tile, last=last
        )
    elif times == 2:
        fault = Message("board-twice", "{tile} appears twice", tile=tile)
    else:
        fault = Message("board-many-times", "{tile} appears {times} times", tile=tile, times=times)
    if ANY in tiles:
        return cell, fault
    missing = _missing(unseen.difference(tiles), alphabet)
    return cell, Message("board-and", "{fault}, and {missing}", fault=fault, missing=missing)


def _why_shapeless(tiles: Sequence[int], expected: Expected, alphabet: str) -> str:
    count = len(tiles)
    if count > MAX_SIDE**2:
        return too_large(Message("board-of-tiles", "{count:,}-tile", count=count))
    nearest = round(count**0.5) ** 2
    detail: str
    if count < nearest and len(set(tiles)) == count and not is_complete(tiles) and set(tiles) < full_set(nearest):
        detail = _missing(full_set(nearest).difference(tiles), alphabet)
    elif not (is_complete(tiles) or expected.any_tiles or ANY in tiles):
        detail = Message("board-also", "also, {fault}", fault=_first_fault(tiles, alphabet)[1])
    else:
        detail = Message(
            "board-mark-rows", "for another shape put / between the rows, or the size first, as in '2x3: 1 2 3 4 5 0'"
        )
        if count + 1 == nearest and is_complete(tiles):
            detail = Message("board-or", "{missing}, or {advice}", missing=_missing([count], alphabet), advice=detail)
    return Message(
        "board-not-square", "{tiles} cannot make a square board: {detail}", tiles=_count(count), detail=detail
    )


def _missing(tiles: Iterable[int], alphabet: str) -> Message:
    first, *others = sorted(tiles)
    names: str = _name(first, alphabet) if first else Message("board-blank-zero", "the blank (0)")
    if not others:
        return Message("board-one-missing", "{tile} is missing", tile=names)
    for tile in others[: TILES_NAMED - 1]:
        names = Message("board-list", "{first}, {second}", first=names, second=_name(tile, alphabet))
    if more := len(others[TILES_NAMED - 1 :]):
        names = Message("board-more", "{tiles} and {count:,} more", tiles=names, count=more)
    return Message("board-many-missing", "{tiles} are missing", tiles=names)


def _name(tile: int, alphabet: str) -> Message:
    if abs(tile) >= 10**18:
        return Message("board-huge-tile", "so large a tile")
    if tile:
        return Message("board-tile", "tile {tile}", tile=str(tile_name(tile, alphabet)))
    return Message("board-blank", "the blank")


def _count(tiles: int) -> Message:
    return Message("board-one-tile", "1 tile") if tiles == 1 else Message("board-tiles", "{count} tiles", count=tiles)

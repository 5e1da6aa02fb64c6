"""Boards that are written on a single line."""

import re
from collections.abc import Sequence
from math import isqrt

from fewest.tiles.board import Board, Shape, Tiles, is_complete
from fewest.tiles.reading.checks import Expected, board_of_list, board_of_rows, is_whole
from fewest.tiles.reading.lines import FEWEST_CELLS, Line, tiles_in

BETWEEN_BRACKETS = r"[\])}][\s,;]*+[\[({]"
SINGLE_ROW = r"\s*+[\[(]\s*+[\[(]"
MAX_OTHER_FIELDS = 4  # beside the board, in a row of a table


def board_on(line: Line, expected: Expected, is_numbered: bool) -> Board:
    """A numbered line begins with a number that is not a tile."""
    shape, alphabet = expected.shape, line.alphabet
    if is_numbered and not _fits(len(line.tiles), shape):
        line = Line(line.number, re.sub(r"\d+", "", line.text, count=1).strip(" \t,;"), line.tiles[1:])
    if field := _board_field(line, shape):
        line = Line(line.number, field, tiles_in(field))
    if rows := rows_on(line):
        return board_of_rows(rows, expected, [line.number] * len(rows), alphabet)
    return board_of_list(with_empty_cell(line), expected, line.number, alphabet)


def rows_on(line: Line) -> list[Tiles] | None:
    """The rows that the line marks, or None for a flat list."""
    text, count = line.text, len(line.tiles)
    if "/" not in text and ("]" in text or ")" in text or "}" in text):
        text = re.sub(BETWEEN_BRACKETS, "/", text)
    if "/" in text and len(rows := _split(text, "/")) > 1:
        return rows
    for mark in ";|":  # they may also part single tiles
        if mark in text and 1 < len(rows := _split(text, mark)) < count:
            return rows
    marks = [mark for mark in "\t, " if mark in text]
    for mark in marks if len(marks) > 1 else ():  # "1 2 3, 4 5 0" and "1,2,3 4,5,0", where the rows come out alike
        if 1 < len(parts := text.strip().split(mark)) <= count // 2:
            rows = list(map(tiles_in, parts))
            if len(set(map(len, rows))) == 1:
                return rows
    return [line.tiles] if "]" in text and re.match(SINGLE_ROW, text) and not _fits(count, None) else None


def with_empty_cell(line: Line) -> Tiles:
    """The line's tiles, with the blank put in where a spreadsheet or a drawn table leaves one cell empty."""
    if 0 in line.tiles or -1 in line.tiles:
        return line.tiles
    cells = re.split(r"[,;\t|\u2502]", re.sub(r"^ *[|\u2502]|[|\u2502] *$", "", line.text))
    if len(cells) != len(line.tiles) + 1:
        return line.tiles
    return tuple(tile for cell in cells for tile in tiles_in(cell) or (0,))


def are_numbered(lines: Sequence[Line]) -> bool:
    """Whether most lines are a number and then a board. On one line alone, that could be a typing error."""
    numbered = [line for line in lines if len(line.tiles) > FEWEST_CELLS and is_whole(line.tiles[1:])]
    numbered = [line for line in numbered if 0 in line.tiles[1:] or not is_complete(line.tiles)]
    return len(numbered) > max(1, len(lines) / 2) and not all(is_whole(line.tiles) for line in numbered)


def _board_field(line: Line, shape: Shape | None) -> str | None:
    """The board among single numbers in a row of a table, such as its number and the length of its solution."""
    if _fits(len(line.tiles), shape):
        return None
    for mark in ("\t", '"', ";", "|", ",", "  ", " "):
        fields = [field for field in line.text.split(mark) if field and not field.isspace()]
        if 1 < len(fields) <= 1 + MAX_OTHER_FIELDS:
            field = max(fields, key=len)
            count = len(tiles_in(field))
            if count + len(fields) > len(line.tiles) > count and _fits(count, shape):
                return field
    return None


def _fits(count: int, shape: Shape | None) -> bool:
    return (count >= FEWEST_CELLS and isqrt(count) ** 2 == count) or (shape is not None and count == shape.cells)


def _split(text: str, mark: str) -> list[Tiles]:
    return list(filter(None, map(tiles_in, text.split(mark))))

"""The heading and the index column that a table of tiles may have, as pandas, R and spreadsheets write them.

Both count up from 0 or 1, and so can pass for tiles.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from fewest.messages import Message
from fewest.tiles.board import MAX_SIDE, is_complete
from fewest.tiles.reading.checks import is_whole
from fewest.tiles.reading.lines import WORD, Line, is_list, joined
from fewest.tiles.reading.one_line import rows_on

FIRST_CELL = rf"""^[\s|"']*+{WORD}["']? *+[,;\t|]?"""
EMPTY_CORNER = r"""(""|\|\s+)?([,;\t]|\|(?!\s))|\|\s+\|"""


def drop_headings(lines: list[Line]) -> None:
    """Look at each title, and each line that counts up, if it continues no table above."""
    is_first = True
    for at, line in enumerate(lines[:-1]):
        if (not line.adjoins or not lines[at - 1].tiles) and not (line.names_goal or line.size or line.fault):
            if line.tiles and _counts_up(line.tiles) and not (line.is_bare or line.is_labelled or rows_on(line)):
                _drop_numbered(line, _rows_below(lines, at), is_first)
            elif not line.tiles and lines[at + 1].tiles:
                _drop_index_under(line, _rows_below(lines, at))
        is_first = is_first and not (line.tiles or line.size)


def _rows_below(lines: list[Line], at: int) -> list[Line]:
    names_index = not lines[at + 1].tiles and len(lines[at + 1].text.split()) == 1  # `to_string` gives that a line
    below = (lines[row] for row in range(at + 1 + names_index, len(lines)))
    if re.match(EMPTY_CORNER, lines[at].text):  # surely a table, so empty rows do not end it
        rows = takewhile(lambda row: (row.tiles or row.fault) and not re.match(EMPTY_CORNER, row.text), below)
        return [row for row in rows if row.tiles]
    return list(takewhile(lambda row: row.tiles and (row.adjoins or row.name), below))


def _drop_index_under(title: Line, rows: list[Line]) -> None:
    """The first cells are an index if the title leaves their column unnamed, or if they count up beside a grid."""
    if not rows or is_whole(joined(rows[:MAX_SIDE])):
        return
    is_longer = max(len(row.tiles) for row in rows) == len(re.findall(WORD, title.text)) + 1
    is_grid = _counts_up([row.tiles[0] for row in rows]) and _make_grid([row.tiles[1:] for row in rows])
    if is_grid or (is_longer and _has_empty_corner(title, rows)):
        _drop_index(rows)


def _drop_numbered(heading: Line, rows: list[Line], is_first: bool) -> None:
    width = len(heading.tiles)
    if not rows or is_whole(joined([heading, *rows[:MAX_SIDE]])) or "[" in heading.text:
        return
    longest = max(len(row.tiles) for row in rows)
    if _has_empty_corner(heading, rows) or (longest == width + 1 and _has_index(heading, rows)):
        heading.tiles = ()
        _drop_index(rows)
    elif longest == width:
        is_underlined = rows[0].after_border and not any(row.after_border for row in rows[1:2])
        has_named_rows = heading.text.startswith(" ") and not heading.name and all(row.name for row in rows)
        are_boards = width > 3 and is_list([row.tiles for row in rows[:1000]])
        if _make_grid([row.tiles for row in rows]) or (are_boards and (is_underlined or has_named_rows)):
            heading.tiles = ()
        elif are_boards and is_first and not heading.name:
            heading.tiles, heading.fault = (), _either_reading(heading.tiles)


def _has_index(heading: Line, rows: list[Line]) -> bool:
    """Where the rows are a cell longer, one of which could be a slip."""
    firsts = [row.tiles[0] for row in rows]
    has_corner = heading.name or heading.text.startswith(" ")
    return _counts_up(firsts, fewest=1) or (
        bool(has_corner) and all(len(row.tiles) > len(heading.tiles) for row in rows)
    )


def _has_empty_corner(heading: Line, rows: list[Line]) -> bool:
    return bool(re.match(EMPTY_CORNER, heading.text)) and not re.match(r"[,;\t|]", rows[0].text.removeprefix("| "))


def _make_grid(rows: Sequence[Sequence[int]]) -> bool:
    """Perhaps with an empty cell for the blank."""
    tiles = [tile for row in rows[: MAX_SIDE + 1] for tile in row]
    return len(rows) > 1 and len(tiles) > len(rows) and (is_whole(tiles) or is_complete([0, *tiles]))


def _drop_index(rows: list[Line]) -> None:
    for row in rows:
        if not row.name:  # an index that is a name has been skipped already
            row.text, row.tiles = re.sub(FIRST_CELL, "", row.text), row.tiles[1:]


def _counts_up(numbers: Sequence[int], fewest: int = 2) -> bool:
    first = numbers[0]
    return first in (0, 1) and len(numbers) >= fewest and all(n == first + at for at, n in enumerate(numbers))


def _either_reading(numbers: Sequence[int]) -> Message:
    return Message(
        "board-or-heading",
        "{first} to {last} in order could be a board or the heading of the columns; if it is a heading, remove it or "
        "put # before it, and if it is a board, put / between its rows or an empty line below it",
        first=numbers[0],
        last=numbers[-1],
    )

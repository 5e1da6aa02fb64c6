"""Words that stand where tiles should. To skip them as a title would be to solve another puzzle."""

import re
from itertools import groupby
from reprlib import repr as brief

from fewest.messages import Message
from fewest.tiles.board import is_complete
from fewest.tiles.reading.lines import WORD, Line, is_list


def find_strays(lines: list[Line]) -> None:
    if any(line.is_title for line in lines):
        _find_stray_boards(lines)
        _find_stray_rows(lines)


def _find_stray_boards(lines: list[Line]) -> None:
    """In a list with no titles, words between two boards stand for a third."""
    for above, line, below in zip(lines, lines[1:], lines[2:], strict=False):
        if above.is_title:
            return
        is_wedged = line.is_title and not (line.after_gap or below.after_gap)
        if is_wedged and not line.names_goal and all(row.tiles and is_complete(row.tiles) for row in (above, below)):
            line.fault = Message("board-stray-words", "this is not a board; if it is a remark, put # before it")


def _find_stray_rows(lines: list[Line]) -> None:
    """Words under a grid may be its last row, unless they are the title of the next."""
    runs = [list(run) for _, run in groupby(lines, lambda line: len(line.tiles))]
    for rows, (line, *more), after in zip(runs, runs[1:], [*runs[2:], []], strict=False):
        heads_next = not more and after and after[0].adjoins
        is_named = line.is_labelled or line.names_goal or line.names_start
        if line.is_title and not (heads_next or is_named) and _looks_like_row(line, rows):
            line.fault = Message(
                "board-stray-row",
                "{text} is not a row of tiles; if it is a remark, put # before it",
                text=brief(line.text.strip()),
            )


def _looks_like_row(line: Line, rows: list[Line]) -> bool:
    """It takes two of three signs."""
    if len(rows) < 2 or is_list([row.tiles for row in rows[-1000:]]):
        return False
    width, words = len(rows[0].tiles), re.findall(WORD, line.text)
    cells = words[0] if rows[-1].is_bare and len(words) == 1 and len(words[0]) == width else words
    is_as_wide = len(cells) == width
    has_short_cells = len(cells) > 1 and max(map(len, cells)) <= 2
    completes_square = line.adjoins and (len(rows) + 1) % width == 0
    return is_as_wide + has_short_cells + completes_square >= 2

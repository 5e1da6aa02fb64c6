"""The lines that announce boards: a size, or a lone number such as the side or how many boards follow."""

from fewest.tiles.board import MAX_SIDE, Shape, is_complete
from fewest.tiles.reading.checks import is_whole, square
from fewest.tiles.reading.lines import FEWEST_CELLS, Line, joined
from fewest.tiles.reading.one_line import with_empty_cell

MOST_LONE_NUMBERS = 3  # one above another
ROWS_SEEN = 12


def find_sizes(lines: list[Line]) -> None:
    """Decide, from the lines around it, whether "3", "3 4" or "4 x 5" announces a board or is part of one."""
    column = range(0)  # the lines of the latest board that has one tile on each
    for at, line in enumerate(lines):
        if at in column or (len(line.tiles) > 2 and not (line.size or line.is_bare)):
            continue
        if line.size and line.tiles:
            line.size = None if _is_row(lines, at) else line.size
        elif line.is_bare:
            line.announced = int(line.text.replace(" ", "")) if _is_long_number(lines, at) else None
        elif len(line.tiles) == 2 and at + 1 < len(lines):
            line.size = _size_before(lines, at)
        elif len(line.tiles) == 1:
            if at >= column.stop and (_begins(lines, at) or at == column.stop):
                column = _column_below(lines, at)
            line.announced = line.tiles[0] if at < column.start or _stands_above_rows(lines, at) else None
        if line.size or line.announced is not None:
            line.tiles = ()


def _begins(lines: list[Line], at: int) -> bool:
    return lines[at].after_gap or not lines[at - 1].tiles


def _is_row(lines: list[Line], at: int) -> bool:
    """Whether "4 x 6" has the blank that the rows of three around it lack."""
    above, below = _rows_from(lines, at, -1)[::-1], _rows_from(lines, at, 1)
    size, run = lines[at].size, [*above, lines[at], *below]
    heads_board = size and 3 < size.cells <= 3 * len(below) and is_whole(joined(below)[: size.cells])
    if heads_board and not above:
        return False
    if len(run) > 1 and joined(run).count(0) == 1 and not heads_board:
        return True
    windows = (lines[max(0, at - up) : at - up + height] for height in (2, 3, 4) for up in range(height))
    return any(len(rows) > 1 and all(map(_has_three, rows)) and is_complete(joined(rows)) for rows in windows)


def _rows_from(lines: list[Line], at: int, step: int) -> list[Line]:
    """The next few rows of three, up or down, as far as an empty line."""
    rows: list[Line] = []
    while len(rows) < ROWS_SEEN and 0 <= at + step < len(lines) and _has_three(lines[at + step]):
        if not lines[max(at, at + step)].adjoins:
            break
        at += step
        rows.append(lines[at])
    return rows


def _has_three(line: Line) -> bool:
    return len(line.tiles) == 3


def _is_long_number(lines: list[Line], at: int) -> bool:
    """Whether digits with nothing between them, such as 250, are a number and not a row."""
    line, below = lines[at], lines[at + 1] if at + 1 < len(lines) else None
    if not (below and line.text.replace(" ", "").isdecimal() and _begins(lines, at)):
        return False
    is_board = len(line.tiles) > 6 or (len(line.tiles) >= FEWEST_CELLS and is_whole(line.tiles))
    return not is_board and (not below.is_bare or len(below.tiles) > 2 * len(line.tiles))


def _column_below(lines: list[Line], at: int) -> range:
    """The lines of a square with one tile on each, if this is its side or its number of tiles."""
    (number,) = lines[at].tiles
    for cells in (number * number, number + 1, number):
        if FEWEST_CELLS <= cells <= MAX_SIDE**2 and square(cells):
            for first in range(at + 1, at + MOST_LONE_NUMBERS):
                if _is_column(lines[first : first + cells], cells):
                    return range(first, first + cells)
    return range(0)


def _is_column(lines: list[Line], cells: int) -> bool:
    return len(lines) == cells and all(len(line.tiles) == 1 for line in lines) and is_whole(joined(lines))


def _stands_above_rows(lines: list[Line], at: int) -> bool:
    (number,) = lines[at].tiles
    begins = _begins(lines, at) or (len(lines[at - 1].tiles) > 1 and joined(lines[at + 1 : at + 2]) == [-1])
    for below in range(at + 1, min(at + 1 + MOST_LONE_NUMBERS, len(lines))):
        width = len(lines[below].tiles)
        if lines[below].size or (width == 1 and begins and _column_below(lines, below)):
            return begins
        if width != 1:
            return width > 1 and (begins or width in (number, number * number))
    return False


def _size_before(lines: list[Line], at: int) -> Shape | None:
    line, width = lines[at], len(lines[at + 1].tiles)
    size = Shape(*line.tiles)
    if not line.after_gap and len(lines[at - 1].tiles) == 2:  # it goes on with a narrow grid
        return None
    if width == 3 and _begins_grid_with_empty_cell(lines, at):
        return None
    if min(size) < 1:
        return None
    if width == size.cells > 2 or (width == 1 and _is_column(lines[at + 1 : at + 1 + size.cells], size.cells)):
        return size
    for rows, cols in (size, size[::-1]):
        if width == cols > 1 and rows > 1:
            tiles = joined(lines[at + 1 : at + 1 + min(rows, MAX_SIDE)])
            if len(tiles) == size.cells and (cols > 2 or is_complete(tiles)):
                return size
    return None


def _begins_grid_with_empty_cell(lines: list[Line], at: int) -> bool:
    """A spreadsheet's ",2,3" is the top row of a board if the rows below lack just those tiles and the blank."""
    top, below = with_empty_cell(lines[at]), lines[at + 1 : at + 4]
    fills = any(is_complete([*top, *joined(below[:rows])]) for rows in (1, 2, 3))
    return len(top) == 3 and fills and 0 not in joined(below[:2])

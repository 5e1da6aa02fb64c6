"""Where each board of a text begins and ends.

A *block* is a run of lines of tiles. It is either a *list*, with a board on each line, or a *grid*, with a row on each.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeAlias

from fewest.errors import InputError
from fewest.tiles.board import MAX_SIDE, Board, Shape, Tiles, board_of_list, board_of_rows, error_at, is_complete
from fewest.tiles.lines import Line, line_count, lines_of
from fewest.tiles.one_line import are_numbered, board_on, rows_on, with_empty_cell

MAX_LINES = 2_000_000

Entry: TypeAlias = tuple[int, Board | InputError]  # with the number of its first line


@dataclass(slots=True)
class Block:
    lines: list[Line] = field(default_factory=list)
    size_line: Line | None = None
    is_goal: bool = False


def boards_in(text: str, shape: Shape | None) -> Iterator[Entry]:
    """Each board or its error. Flat lists take the shape of the latest size line, or else `shape`, if it fits."""
    if len(text) > MAX_LINES and line_count(text) > MAX_LINES:
        yield 1, InputError(f"the text is longer than the limit of {MAX_LINES:,} lines")
        return
    lines = lines_of(text)
    _drop_frame_labels(lines)
    _find_sizes(lines)
    _find_stray_words(lines)
    blocks = _blocks(lines)
    if not blocks:
        yield 1, InputError("no board found; write one like '8 6 7/2 5 4/3 0 1', with 0 for the blank")
    is_numbered = are_numbered([line for line in lines[:1000] if line.tiles])
    for block in blocks:
        size_line = block.size_line
        if size_line and _counts_boards(size_line, block.lines):
            size_line = None
        shape = size_line.size if size_line else shape
        if block.is_goal and block.lines and (len(blocks) > 1 or len([*_makers(block, shape, is_numbered)]) > 1):
            number = block.lines[0].number
            yield number, error_at(number, "this is a goal, not a board to solve; give it with --goal")
            continue
        for number, make in _makers(block, shape, is_numbered):
            try:
                board = make()
                if size_line and shape not in (board.shape, board.shape[::-1]):  # some write the width first
                    raise error_at(number, f"the board is {board.shape}, but line {size_line.number} says {shape}")
                yield number, board
            except InputError as error:
                yield number, error.with_traceback(None)


def _makers(block: Block, shape: Shape | None, is_numbered: bool) -> Iterator[tuple[int, Callable[[], Board]]]:
    """The first line of each board in the block, and how to make it."""
    lines = block.lines
    if not lines:
        assert block.size_line
        yield block.size_line.number, partial(_refuse, block.size_line, f"no board follows the size {shape}")
    elif 1 < len(lines) <= MAX_SIDE and all(line.tiles for line in lines) and is_complete(_joined(lines)):
        yield lines[0].number, partial(_grid, lines, shape)
    elif len(lines) == 1 or _is_list([line.tiles for line in lines[:1000]]):
        for line in lines:
            if line.fault:
                yield line.number, partial(_refuse, line, line.fault)
            elif line.tiles.count(0) > 1 and (parts := rows_on(line)) and _is_list(parts):
                yield from ((line.number, partial(board_of_list, part, shape, line.number)) for part in parts)
            else:
                yield line.number, partial(board_on, line, shape, is_numbered)
    else:
        # Grids with nothing between them are told apart by how often the lowest tiles occur.
        count = max(1, sorted(sum(line.tiles.count(tile) for line in lines) for tile in (0, 1, 2))[1])
        height, spare = divmod(len(lines), count)
        if spare or height < 2:
            advice = "cannot tell where each board ends; check the rows, and put an empty line between boards"
            yield lines[0].number, partial(_refuse, lines[0], advice)
            return
        for first in range(0, len(lines), height):
            yield lines[first].number, partial(_grid, lines[first : first + height], shape)


def _counts_boards(size_line: Line, lines: list[Line]) -> bool:
    """Whether what looked like a size is the number of one-line boards that follow."""
    count = len(lines)
    return size_line.size == (count, count) and all(is_complete(line.tiles) for line in lines)


def _is_list(rows: Sequence[Tiles]) -> bool:
    """In a grid, at most one row of each board is mostly tiles lower than its length. In a list, all are."""
    return sum(sorted(row)[len(row) // 2] < len(row) for row in rows if row) > sum(map(bool, rows)) / 2


def _grid(lines: Sequence[Line], shape: Shape | None) -> Board:
    for line in lines:
        if line.fault:
            _refuse(line, line.fault)
    rows = [line.tiles for line in lines]
    width = max(map(len, rows))
    if not any(0 in row for row in rows):
        rows = [row if len(row) == width else with_empty_cell(line) for row, line in zip(rows, lines, strict=True)]
    if width == 1 and is_complete(tiles := _joined(lines)):
        if shape and shape.cells == len(tiles):
            return Board(tiles, shape)
        if len(tiles) ** 0.5 % 1 == 0:
            _refuse(lines[0], "one tile a line could be a column or a square; put the size first, such as 3x3")
    return board_of_rows(rows, [line.number for line in lines])


def _refuse(line: Line, message: str) -> Board:
    raise error_at(line.number, message)


def _blocks(lines: list[Line]) -> list[Block]:
    """Titles and sizes always part blocks. Gaps do unless a grid goes on after them."""
    blocks: list[Block] = []
    block, seen = Block(), set[int]()
    for paragraph in _paragraphs(lines):
        first = paragraph[0]
        has_tiles = _has_tiles(first)
        if block.lines and has_tiles and not first.names_goal:
            seen = seen or set(_joined(block.lines))
            tiles = set(_joined(paragraph))
            is_alike = abs(len(first.tiles) - len(block.lines[-1].tiles)) <= 1 or first.fault
            if is_alike and len(seen & tiles) <= min(len(seen), len(tiles)) // 2:
                block.lines += paragraph
                seen |= tiles
                continue
        if block.lines or (block.size_line and first.size):
            blocks.append(block)
            block, seen = Block(), set()
        block.is_goal |= first.names_goal
        block.size_line = first if first.size else block.size_line
        block.lines = paragraph if has_tiles else []
    return [*blocks, block] if block.lines or block.size_line else blocks


def _paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    """Lines of tiles with nothing between them. A title or a size stands alone."""
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and (line.after_gap or not _belong_together(paragraph[-1], line)):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _belong_together(above: Line, below: Line) -> bool:
    if len(above.tiles) == len(below.tiles) > 0:
        return True
    short, long = sorted((above.tiles, below.tiles), key=len)
    is_board_beside_row = 0 < 2 * len(short) < len(long) and is_complete(long)
    return _has_tiles(above) and _has_tiles(below) and not is_board_beside_row


def _has_tiles(line: Line) -> bool:
    return bool(line.tiles or line.fault)


def _drop_frame_labels(lines: list[Line]) -> None:
    """pandas saves ",0,1,2" above its columns and an index before each row. That heading would pass for a board."""
    at = next((at for at, line in enumerate(lines) if line.tiles), len(lines))
    if at + 1 >= len(lines):
        return
    heading, width = lines[at], len(lines[at].tiles)
    separator = heading.text.partition("0")[2][:1]
    if separator not in (",", ";", "\t") or heading.text.lstrip(separator) != separator.join(map(str, range(width))):
        return
    rows = lines[at + 1 :]
    has_empty_corner = heading.text.startswith(separator) and not rows[0].text.startswith(separator)
    has_named_corner = heading.name.endswith(separator) and not heading.names_goal
    if has_empty_corner or (has_named_corner and all(len(row.tiles) == width + 1 for row in rows)):
        heading.tiles = ()
        for row in rows:
            if row.text.count(separator) == width:  # an index that is a name has been skipped already
                row.text, row.tiles = row.text.partition(separator)[2], row.tiles[1:]


def _find_sizes(lines: list[Line]) -> None:
    """Decide, from the lines around it, whether "3", "3 4" or "4x5" is a size or a row."""
    lone_numbers = []
    for at, line in enumerate(lines):
        if line.size and line.tiles:
            windows = (lines[max(0, at - up) : at - up + height] for height in (2, 3) for up in range(height))
            bare = (window for window in windows if len(window) > 1 and all(line.is_bare for line in window))
            line.size = None if any(is_complete(_joined(window)) for window in bare) else line.size
        elif line.is_bare and len(line.tiles) < 5 and at + 1 < len(lines):  # a size of 101 or more, to be refused
            side = len(lines[at + 1].tiles)
            line.size = Shape(side, side) if line.text == " ".join(str(side)) else None
        elif 0 < len(line.tiles) < 3 and at + 1 < len(lines):
            line.size = _size_before(lines, at)
            if line.size and len(line.tiles) == 1:
                lone_numbers.append(line)
        if line.size:
            line.tiles = ()
    if [line.size for line in lone_numbers] == [(number, number) for number in range(1, len(lone_numbers) + 1)]:
        for line in lone_numbers:  # they number the boards
            line.size = None


def _find_stray_words(lines: list[Line]) -> None:
    """In a list with no titles, words between two boards stand for a third. Skipping them would shift the answers."""
    for above, line, below in zip(lines, lines[1:], lines[2:], strict=False):
        if not (above.size or _has_tiles(above)):
            return
        is_wedged = not (line.size or _has_tiles(line) or line.after_gap or below.after_gap)
        if is_wedged and above.tiles and below.tiles and is_complete(above.tiles) and is_complete(below.tiles):
            line.fault = "this is not a board; if it is a remark, put # before it"


def _size_before(lines: list[Line], at: int) -> Shape | None:
    line, width = lines[at], len(lines[at + 1].tiles)
    size = Shape(line.tiles[0], line.tiles[-1])
    if len(line.tiles) == 1:
        begins = line.after_gap or not lines[at - 1].tiles
        return size if width > 1 and size.rows > 0 and (begins or width in (size.cols, size.cells)) else None
    if not line.after_gap and len(lines[at - 1].tiles) == 2:  # it goes on with a narrow grid
        return None
    if width == 3 and _begins_grid_with_empty_cell(lines, at):
        return None
    if width == size.cells > 2:
        return size
    for rows, cols in (size, size[::-1]):
        if width == cols > 1 and rows > 1:
            tiles = _joined(lines[at + 1 : at + 1 + min(rows, 100)])
            if len(tiles) == size.cells and (cols > 2 or is_complete(tiles)):
                return size
    return None


def _begins_grid_with_empty_cell(lines: list[Line], at: int) -> bool:
    """A spreadsheet's ",2,3" is the top row of a board if the rows below lack just those tiles and the blank."""
    top, below = with_empty_cell(lines[at]), lines[at + 1 : at + 4]
    fills = any(is_complete([*top, *_joined(below[:rows])]) for rows in (1, 2, 3))
    return len(top) == 3 and fills and 0 not in _joined(below[:2])


def _joined(lines: Sequence[Line]) -> list[int]:
    return [tile for line in lines for tile in line.tiles]

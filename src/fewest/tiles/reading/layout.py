"""Where each board of a text begins and ends, and which goal it has.

A *block* is a run of lines of tiles. It is either a *list*, with a board on each line, or a *grid*, with a row on each.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise
from typing import TypeAlias

from fewest.errors import InputError
from fewest.messages import Message
from fewest.tiles.board import MAX_SIDE, Board, Shape, is_complete
from fewest.tiles.reading.checks import Expected, board_of_list, board_of_rows, error_at, is_whole, square
from fewest.tiles.reading.headings import drop_headings
from fewest.tiles.reading.letters import number_letters
from fewest.tiles.reading.lines import Line, is_list, joined, line_count, lines_of
from fewest.tiles.reading.one_line import are_numbered, board_on, rows_on, with_empty_cell
from fewest.tiles.reading.sizes import find_sizes
from fewest.tiles.reading.strays import find_strays

MAX_LINES = 2_000_000
BLANK_LAST = -1  # as courses write the goal's blank cell, below the number of tiles

Entry: TypeAlias = tuple[int, Board | InputError]  # with the number of its first line
Maker: TypeAlias = tuple[int, Callable[[], Board]]


@dataclass(slots=True)
class Block:
    lines: list[Line] = field(default_factory=list)
    size_line: Line | None = None
    numbers: list[Line] = field(default_factory=list)  # lone ones, above it
    is_goal: bool = False


def boards_in(text: str, expected: Expected) -> Iterator[Entry]:
    """Each board or its error. Flat lists take the shape of the latest size line, or else the expected one."""
    if len(text) > MAX_LINES and line_count(text) > MAX_LINES:
        fault = Message("board-many-lines", "the text is longer than the limit of {most:,} lines", most=MAX_LINES)
        return iter([(1, InputError(fault))])
    lines = lines_of(text)
    number_letters(lines, expected.any_tiles or any(line.names_goal for line in lines))
    drop_headings(lines)
    find_sizes(lines)
    find_strays(lines)
    if blocks := _blocks(lines):
        return _Layout(blocks, are_numbered([line for line in lines[:1000] if line.tiles])).entries(expected)
    fault = Message("board-none", "no board found; write one like '8 6 7/2 5 4/3 0 1', with 0 for the blank")
    return iter([(1, InputError(fault))])


class _Layout:
    def __init__(self, blocks: list[Block], is_numbered: bool) -> None:
        self.is_numbered = is_numbered
        self.starts = [block for block in blocks if not block.is_goal] or blocks
        self.goals = [block for block in blocks if block.is_goal] if self.starts is not blocks else []
        self.alternate = len(self.starts) == len(self.goals) and all(
            above.is_goal != below.is_goal for above, below in pairwise(blocks)
        )
        self.board_count = cache(lambda: sum(len([*self._makers(block, Expected())]) for block in self.starts))

    def entries(self, expected: Expected) -> Iterator[Entry]:
        """One goal is that of every board. Several take turns with the boards."""
        goal = None
        if len(self.goals) > 1 and not self.alternate:
            fault = Message("board-which-goal", "cannot tell which board this goal is for; write each after its board")
            yield self.goals[1].lines[0].number, error_at(self.goals[1].lines[0].number, fault)
            return
        for position, block in enumerate(self.starts):
            if block.size_line:
                expected = expected._replace(shape=block.size_line.size)
            if position < len(self.goals):
                goal = self._goal(self.goals[position], expected.shape)
            if goal is None:
                yield from self._boards(block, expected, position)
            elif isinstance(goal[1], InputError):
                yield goal
            else:
                beside = Expected(goal[1].shape, any_tiles=not is_complete(goal[1]))
                for number, board in self._boards(block, beside, position):
                    yield number, board if isinstance(board, InputError) else board.noting(goal=goal[1])

    def _goal(self, block: Block, shape: Shape | None) -> Entry:
        shape = block.size_line.size if block.size_line else shape
        first, *others = self._boards(block, Expected(shape, any_tiles=True, is_goal=True), 0)
        return (first[0], error_at(first[0], _several_under_goal())) if others else first

    def _boards(self, block: Block, expected: Expected, position: int) -> Iterator[Entry]:
        makers = self._makers(block, expected)
        if block.is_goal and not self.goals and (len(self.starts) > 1 or self.board_count() > 1):
            makers = iter([_refusal(block.lines[0], _several_under_goal())])
        for number, make in makers:
            try:
                board = make()
                if block.size_line or block.numbers:
                    self._check_announced(block, board.shape, number, position)
                yield number, board
            except InputError as error:
                yield number, error.with_traceback(None)

    def _check_announced(self, block: Block, shape: Shape, line: int, position: int) -> None:
        if (size_line := block.size_line) and size_line.size not in (shape, shape[::-1]):  # some write the width first
            raise error_at(line, _other_size(shape, size_line.number, size_line.size))
        sides = shape if shape.rows == shape.cols or len(block.numbers) > 1 else ()
        meanings = (*sides, shape.cells - 1, shape.cells, position + 1, BLANK_LAST)
        for lone in block.numbers:
            number = lone.announced
            if number not in meanings and number != self.board_count():
                said = Message("board-size-or-count", "{n}x{n}, or {n} boards", n=str(number))
                raise error_at(line, _other_size(shape, lone.number, said))

    def _makers(self, block: Block, expected: Expected) -> Iterator[Maker]:
        """The first line of each board in the block, and how to make it."""
        lines = block.lines
        if not lines:
            assert block.size_line
            fault = Message("board-only-size", "no board follows the size {shape}", shape=block.size_line.size)
            yield _refusal(block.size_line, fault)
        elif 1 < len(lines) <= MAX_SIDE and all(line.tiles for line in lines) and is_whole(joined(lines)):
            yield lines[0].number, partial(_grid, lines, expected, bool(block.numbers))
        elif len(lines) == 1 or _is_list_of_boards(lines, expected):
            for line in lines:
                if line.fault:
                    yield _refusal(line, line.fault)
                elif not expected.any_tiles and line.tiles.count(0) > 1 and (parts := rows_on(line)) and is_list(parts):
                    for part in parts:
                        yield line.number, partial(board_of_list, part, expected, line.number, line.alphabet)
                else:
                    yield line.number, partial(board_on, line, expected, self.is_numbered)
        elif (height := _grid_height(lines, expected)) is None:
            advice = Message(
                "board-run-together",
                "cannot tell where each board ends; check the rows, and put an empty line between boards",
            )
            yield _refusal(lines[0], advice)
        else:
            for first in range(0, len(lines), height):
                yield lines[first].number, partial(_grid, lines[first : first + height], expected, bool(block.numbers))


def _is_list_of_boards(lines: list[Line], expected: Expected) -> bool:
    """Where tiles may repeat, only the shape or the marks between rows can tell."""
    if not expected.any_tiles:
        return is_list([line.tiles for line in lines[:1000]])
    if expected.shape and not expected.is_goal:
        return any(len(line.tiles) >= expected.shape.cells for line in lines)
    return any(rows_on(line) for line in lines) or all(len(line.tiles) > 3 and is_whole(line.tiles) for line in lines)


def _grid_height(lines: list[Line], expected: Expected) -> int | None:
    """Grids with nothing between them are told apart by how often the lowest tiles occur."""
    if not expected.any_tiles:
        count = sorted(sum(line.tiles.count(tile) for line in lines) for tile in (0, 1, 2))[1]
    else:
        count = len(joined(lines)) // expected.shape.cells if expected.shape and not expected.is_goal else 1
    height, spare = divmod(len(lines), max(1, count))
    return None if spare or height < 2 else height


def _grid(lines: Sequence[Line], expected: Expected, is_announced: bool) -> Board:
    for line in lines:
        if line.fault:
            raise error_at(line.number, line.fault)
    rows, alphabet = [line.tiles for line in lines], max(line.alphabet for line in lines)
    width = max(map(len, rows))
    if not any(0 in row for row in rows):
        rows = [row if len(row) == width else with_empty_cell(line) for row, line in zip(rows, lines, strict=True)]
    if width == 1:
        if (expected.shape and expected.shape.cells == len(rows)) or (is_announced and square(len(rows))):
            return board_of_list(joined(lines), expected, lines[0].number)
        if square(len(rows)) and is_whole(joined(lines)):
            advice = Message(
                "board-column-or-square",
                "one tile a line could be a column or a square; put the size first, such as 3x3",
            )
            raise error_at(lines[0].number, advice)
    return board_of_rows(rows, expected, [line.number for line in lines], alphabet)


def _refusal(line: Line, fault: str) -> Maker:
    def refuse() -> Board:
        raise error_at(line.number, fault)

    return line.number, refuse


def _several_under_goal() -> Message:
    return Message(
        "board-several-goals",
        "this is a goal, but several boards stand under that word; put an empty line and 'start' after the goal, or "
        "give it with --goal",
    )


def _other_size(shape: Shape, line: int, said: object) -> Message:
    return Message(
        "board-other-size", "the board is {shape}, but line {line} says {said}", shape=shape, line=str(line), said=said
    )


def _blocks(lines: list[Line]) -> list[Block]:
    """Titles and sizes always part blocks. Gaps do unless a grid goes on after them."""
    blocks: list[Block] = []
    block, seen = Block(), set[int]()
    for paragraph in _paragraphs(lines):
        first = paragraph[0]
        has_tiles = first.has_tiles
        if block.lines and has_tiles and not (first.names_goal or first.names_start):
            seen = seen or set(joined(block.lines))
            tiles = set(joined(paragraph))
            is_alike = abs(len(first.tiles) - len(block.lines[-1].tiles)) <= 1 or first.fault
            if is_alike and (len(seen & tiles) <= min(len(seen), len(tiles)) // 2 or _is_one_row(paragraph)):
                block.lines += paragraph
                seen |= tiles
                continue
        if block.lines or (block.size_line and first.size):
            blocks.append(block)
            block, seen = Block(), set()
        block.is_goal = first.names_goal or (block.is_goal and not first.names_start)
        block.size_line = first if first.size else block.size_line
        block.numbers += [first] if first.announced is not None else []
        block.lines = paragraph if has_tiles else []
    block.is_goal &= bool(block.lines)
    return [*blocks, block] if block.lines or block.size_line else blocks


def _is_one_row(paragraph: list[Line]) -> bool:
    """Too short for a board, though its tiles may be like those above."""
    return len(paragraph) == 1 and 0 < len(paragraph[0].tiles) < 4 and not paragraph[0].is_labelled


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
    if below.names_goal or below.names_start:
        return False
    if above.names_goal and len(above.tiles) > 3 and (len(above.tiles) > 8 or rows_on(above)):  # a whole goal
        return False
    if len(above.tiles) == len(below.tiles) > 0:
        return True
    short, long = sorted((above.tiles, below.tiles), key=len)
    is_board_beside_row = 0 < 2 * len(short) < len(long) and is_whole(long)
    return above.has_tiles and below.has_tiles and not is_board_beside_row

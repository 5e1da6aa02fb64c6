"""One frame of a story as boxes and labels, which the SVG and the GIF both draw."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from textwrap import wrap
from typing import NamedTuple, TypeAlias

from fewest import river, tiles
from fewest.show import river_text
from fewest.show.languages import Language
from fewest.show.story import Frame, Story, plain_text

PAPER, INK, FAINT = "#ffffff", "#1f2a2e", "#5c696e"
TRAY, TILE, HOME = "#e6e2d8", "#fffdf8", "#0f766e"
GRASS, WATER, WOOD = "#dcebc8", "#bfe0ee", "#f0d3a8"
LETTER_WIDTH = 0.6  # of the font's size: exact for fixed-width type, and generous for the rest
CAPTION_HEIGHT = 30
LINE = 20
MOST_NUMBERED_SIDE = 20  # a larger board shows only which tiles are home
MOST_LINES, LINE_LETTERS = 12, 44
NAME_LETTERS = 24
SLIDES = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str
    radius: float = 0


class Label(NamedTuple):
    x: float  # of its middle, or of its left end if it is `typed`
    y: float  # of its middle
    text: str
    size: float = 14
    fill: str = INK
    typed: bool = False  # in fixed-width type with its spaces kept, for states that print as a grid


Shape: TypeAlias = Box | Label


class Panel(NamedTuple):
    width: int
    height: int  # without the caption
    draw: Callable[[Frame, float], Iterator[Shape]]
    glides: bool = True  # whether a move can be drawn part of the way

    def shapes(self, frame: Frame, to_go: float = 0) -> Iterator[Shape]:
        """The frame and its caption, with this share of its move still to go."""
        yield from self.draw(frame, to_go)
        caption = f"{frame.step:,}: {frame.caption}" if frame.step else frame.caption
        yield Label(self.width / 2, self.height + CAPTION_HEIGHT / 2, _clipped(caption, int(self.width / 7)), 13, FAINT)


def panel_for(story: Story, language: Language, board_size: int) -> Panel:
    puzzle = story.puzzle
    if isinstance(puzzle, tiles.Puzzle):
        side = max(puzzle.shape)
        cell = max(board_size // max(3, side), 26) if side <= MOST_NUMBERED_SIDE else 300 // side
        width, height = max(puzzle.cols * cell + 8, 130), puzzle.rows * cell + 8
        return Panel(width, height, partial(_board, puzzle, cell, width), glides=side <= MOST_NUMBERED_SIDE)
    if isinstance(puzzle, river.Puzzle):
        longest = max(len(_travellers(kind, kind.number, language)) for kind in puzzle.kinds)
        bank = max(76, int(longest * 7.5) + 16)
        height = (min(len(puzzle.kinds), MOST_LINES) + 2) * LINE + 8
        return Panel(bank * 7 // 2, height, partial(_river, puzzle, language, bank, height))
    pages = [_lines(frame) for frame in story.frames] or [[]]
    letters = max([20, *(len(line) for lines in pages for line in lines)])
    width, height = int(letters * 14 * LETTER_WIDTH) + 24, max(map(len, pages)) * LINE + 20
    return Panel(width, height, partial(_text, width, height), glides=False)


def _board(puzzle: tiles.Puzzle, cell: int, width: int, frame: Frame, to_go: float) -> Iterator[Shape]:
    left, top, cols = (width - puzzle.cols * cell) // 2, 4, puzzle.cols
    yield Box(left - 4, 0, cols * cell + 8, puzzle.rows * cell + 8, TRAY, 8)
    if max(puzzle.shape) > MOST_NUMBERED_SIDE:
        pairs = zip(frame.state, puzzle.goal, strict=True)
        fills = [INK if not tile else HOME if tile == home else "" for tile, home in pairs]
        for (row, fill), run in groupby(range(len(fills)), lambda place: (place // cols, fills[place])):
            if fill:
                places = list(run)
                yield Box(left + places[0] % cols * cell, top + row * cell, len(places) * cell, cell, fill)
        return
    gap = max(1, cell // 20)
    for place, tile in enumerate(frame.state):
        if not tile:
            continue
        across, down = SLIDES[frame.move.direction] if frame.move and frame.move.tile == tile else (0, 0)
        x, y = left + (place % cols - across * to_go) * cell, top + (place // cols - down * to_go) * cell
        is_home = puzzle.goal[place] == tile
        yield Box(x + gap, y + gap, cell - 2 * gap, cell - 2 * gap, HOME if is_home else TILE, cell // 8)
        yield Label(x + cell / 2, y + cell / 2, str(tile), round(cell * 0.42), PAPER if is_home else INK)


def _river(
    puzzle: river.Puzzle, language: Language, bank: int, height: int, frame: Frame, to_go: float
) -> Iterator[Shape]:
    side, width = frame.state[-1], bank * 7 // 2
    aboard = frame.move or (0,) * len(puzzle.kinds)
    banks = list(puzzle.banks(frame.state))
    banks[side] = tuple(there - count for there, count in zip(banks[side], aboard, strict=True))
    yield Box(0, 0, width, height, GRASS, 8)
    yield Box(bank, 0, width - 2 * bank, height, WATER)
    boat, sail = bank - 8, width - 3 * bank
    boat_x = bank + 4 + sail * (1 - to_go if side else to_go)
    hull = (max(1, min(sum(map(bool, aboard)), MOST_LINES))) * LINE + 8
    yield Box(boat_x, (height - hull) / 2, boat, hull, WOOD, 12)
    if frame.step:
        yield Label(width / 2, height - 10, "- - >" if side else "< - -", 12, FAINT)
    for x, group in ((bank / 2, banks[0]), (width - bank / 2, banks[1]), (boat_x + boat / 2, aboard)):
        present = [_travellers(kind, count, language) for kind, count in zip(puzzle.kinds, group, strict=True) if count]
        lines = _at_most(present)
        for number, line in enumerate(lines):
            yield Label(x, height / 2 + (number - (len(lines) - 1) / 2) * LINE, line, 13)


def _travellers(kind: river.Kind, count: int, language: Language) -> str:
    name = _clipped(river_text.names(kind, language)[count != 1], NAME_LETTERS)
    return name if kind.number == 1 else f"{count} {name}"


def _text(width: int, height: int, frame: Frame, to_go: float) -> Iterator[Shape]:
    yield Box(0, 0, width, height, TRAY, 8)
    for number, line in enumerate(_lines(frame), 1):
        yield Label(12, number * LINE, line, typed=True)


def _lines(frame: Frame) -> list[str]:
    lines = plain_text(frame.state).split("\n")
    return _at_most([part for line in lines for part in wrap(line, LINE_LETTERS) or [""]])


def _at_most(lines: list[str]) -> list[str]:
    return lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], "..."]


def _clipped(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 3] + "..."

"""One frame of a scene as boxes and labels, which the SVG and the GIF both draw."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from textwrap import wrap
from typing import Any, NamedTuple, TypeAlias

from fewest.show.presenter import MORE, Picture, clipped
from fewest.show.scene import Frame, Scene

PAPER, INK, FAINT = "#ffffff", "#1f2a2e", "#5c696e"
TRAY, TILE, HOME, CHANGED = "#e6e2d8", "#fffdf8", "#0f766e", "#bfe5de"
GRASS, WATER, WOOD, GORGE = "#dcebc8", "#bfe0ee", "#f0d3a8", "#d5d8e3"
LETTER_WIDTH = 0.6  # of the font's size: exact for fixed-width type, and generous for the rest
CAPTION_HEIGHT = 30
LINE = 20
MOST_NUMBERED_SIDE = 20  # a larger board shows only which tiles are home
MOST_LINES, LINE_LETTERS = 12, 44
NAME_LETTERS = 24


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


class Panel(ABC):
    width: int
    height: int  # without the caption
    glides = True  # whether a move can be drawn part of the way
    needs_reading = True  # whether a move takes more than a glance to follow

    def __init__(self, scene: Scene) -> None:
        self._pictures = {frame.step: frame.picture for frame in scene.frames}

    def shapes(self, frame: Frame, to_go: float = 0) -> Iterator[Shape]:
        """The frame and its caption, with this share of its move still to go."""
        yield from self._draw(frame.picture, self._pictures.get(frame.step - 1, frame.picture), to_go)
        caption = f"{frame.step:,}: {frame.caption}" if frame.step else frame.caption
        yield Label(self.width / 2, self.height + CAPTION_HEIGHT / 2, clipped(caption, int(self.width / 7)), 13, FAINT)

    @abstractmethod
    def _draw(self, picture: Picture, before: Picture, to_go: float) -> Iterator[Shape]: ...


def panel_for(scene: Scene, board_size: int) -> Panel:
    kind = scene.setting["kind"]
    return (
        BoardPanel(scene, board_size)
        if kind == "tiles"
        else RiverPanel(scene)
        if kind == "river"
        else PlainPanel(scene)
    )


class BoardPanel(Panel):
    needs_reading = False

    def __init__(self, scene: Scene, board_size: int) -> None:
        super().__init__(scene)
        rows, self._cols, self._goal, self._labels = (scene.setting[key] for key in ("rows", "cols", "goal", "labels"))
        side = max(rows, self._cols)
        self.glides = side <= MOST_NUMBERED_SIDE
        self._cell = max(board_size // max(3, side), 26) if self.glides else 300 // side
        self.width, self.height = max(self._cols * self._cell + 8, 130), rows * self._cell + 8

    def _draw(self, picture: Picture, before: Picture, to_go: float) -> Iterator[Shape]:
        cols, cell = self._cols, self._cell
        left, top = (self.width - cols * cell) // 2, 4
        yield Box(left - 4, 0, cols * cell + 8, self.height, TRAY, 8)
        if not self.glides:
            yield from self._colours(picture, left, top)
            return
        gap, origins = max(1, cell // 20), self._origins(picture, before)
        for place, tile in enumerate(picture):
            if tile:
                (row, col), (old_row, old_col) = divmod(place, cols), divmod(origins.get(place, place), cols)
                x, y = left + (col + (old_col - col) * to_go) * cell, top + (row + (old_row - row) * to_go) * cell
                is_home, label = self._goal[place] == tile, self._labels[tile]
                size = round(cell * min(0.42, 1.3 / len(label)))
                yield Box(x + gap, y + gap, cell - 2 * gap, cell - 2 * gap, HOME if is_home else TILE, cell // 8)
                yield Label(x + cell / 2, y + cell / 2, label, size, PAPER if is_home else INK)

    def _colours(self, board: Picture, left: int, top: int) -> Iterator[Box]:
        cols, cell = self._cols, self._cell
        fills = [
            INK if not tile else HOME if tile == home else "" for tile, home in zip(board, self._goal, strict=True)
        ]
        for (row, fill), run in groupby(range(len(fills)), lambda place: (place // cols, fills[place])):
            if fill:
                places = list(run)
                yield Box(left + places[0] % cols * cell, top + row * cell, len(places) * cell, cell, fill)

    def _origins(self, board: Picture, before: Picture) -> dict[int, int]:
        """Where each tile that has moved came from. Tiles may be alike, so this follows the blank."""
        changed = [place for place, (new, old) in enumerate(zip(board, before, strict=True)) if new != old]
        if not changed:
            return {}
        filled, emptied = changed[0], changed[-1]
        if board[emptied]:
            filled, emptied = emptied, filled
        stride = (1 if filled // self._cols == emptied // self._cols else self._cols) * (1 if emptied > filled else -1)
        return {place: place + stride for place in range(filled, emptied, stride)}


class RiverPanel(Panel):
    """Islands lie side by side above the boat's lane."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._travellers, self._is_bridge = scene.setting["travellers"], scene.setting["bridge"]
        self._islands = len(scene.setting["places"]) - 2
        longest = max(len(_counted(traveller, traveller["number"])) for traveller in self._travellers)
        self._bank = max(76, int(longest * 7.5) + 16)
        crowd = min(len(self._travellers), MOST_LINES) * LINE
        self._lane = crowd + 16 if self._islands else 0  # where the boat's lane begins
        self.width = 2 * self._bank + max(self._bank * 3 // 2, (2 * self._islands + 1) * self._bank // 2 + 8)
        self.height = self._lane + crowd + 2 * LINE + 8

    def _draw(self, picture: Picture, before: Picture, to_go: float) -> Iterator[Shape]:
        bank, width, height, place = self._bank, self.width, self.height, picture["boat"]
        aboard, groups = _by_kind(picture["aboard"]), list(map(_by_kind, picture["groups"]))
        groups[place] -= aboard
        middle = (self._lane + height) / 2
        yield Box(0, 0, width, height, GRASS, 8)
        yield Box(bank, 0, width - 2 * bank, height, GORGE if self._is_bridge else WATER)
        yield from self._crowd(groups[0], bank / 2, height / 2)
        yield from self._crowd(groups[-1], width - bank / 2, height / 2)
        for island, group in enumerate(groups[1:-1], 1):
            yield Box(self._mooring(island) - bank / 2 + 4, 4, bank - 8, self._lane - 8, GRASS, 16)
            yield from self._crowd(group, self._mooring(island), self._lane / 2)
        x = self._mooring(place) + (self._mooring(before["boat"]) - self._mooring(place)) * to_go
        hull = max(1, min(len(aboard), MOST_LINES)) * LINE + 8
        if self._is_bridge:
            yield Box(bank, middle + hull / 2, width - 2 * bank, 5, FAINT)
        yield Box(x - bank / 2 + 4, middle - hull / 2, bank - 8, hull, WOOD, 12)
        if before["boat"] != place:
            yield Label(width / 2, height - 8, "- - >" if before["boat"] < place else "< - -", 12, FAINT)
        yield from self._crowd(aboard, x, middle)

    def _mooring(self, place: int) -> float:
        """The middle of the boat when it lies at this place."""
        if 0 < place <= self._islands:
            return self.width / 2 + (place - (self._islands + 1) / 2) * self._bank
        return self.width - 1.5 * self._bank if place else 1.5 * self._bank

    def _crowd(self, group: Counter[int], x: float, y: float) -> Iterator[Label]:
        lines = _at_most([_counted(self._travellers[kind], count) for kind, count in group.items()])
        for number, line in enumerate(lines):
            yield Label(x, y + (number - (len(lines) - 1) / 2) * LINE, line, 13)


class PlainPanel(Panel):
    """Text, or a grid in which the cells that a move changed are tinted."""

    glides = False

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._is_drawn = scene.setting["drawn"]
        pages = [self._lines(frame.picture) for frame in scene.frames if isinstance(frame.picture, str)]
        grids = [frame.picture for frame in scene.frames if not isinstance(frame.picture, str)]
        rows = [row for grid in grids for row in grid]
        self._cell = max([26, *(int(len(cell) * 14 * LETTER_WIDTH) + 10 for row in rows for cell in row)])
        letters = max([20, *(len(line) for lines in pages for line in lines)])
        self.width = max([int(letters * 14 * LETTER_WIDTH), *(len(row) * self._cell for row in rows)]) + 24
        self.height = max([0, *(len(lines) * LINE for lines in pages), *(len(grid) * 26 for grid in grids)]) + 20

    def _draw(self, picture: Picture, before: Picture, to_go: float) -> Iterator[Shape]:
        yield Box(0, 0, self.width, self.height, TRAY, 8)
        if isinstance(picture, str):
            yield from (
                Label(12, number * LINE, line, typed=True) for number, line in enumerate(self._lines(picture), 1)
            )
            return
        left = (self.width - max(map(len, picture), default=0) * self._cell) / 2
        old = {(row, col): cell for row, cells in enumerate(before) for col, cell in enumerate(cells)}
        for row, cells in enumerate(picture):
            for col, cell in enumerate(cells):
                x, y = left + col * self._cell, 10 + row * 26
                yield Box(x + 1, y + 1, self._cell - 2, 24, TILE if old.get((row, col)) == cell else CHANGED, 4)
                if cell.strip():
                    yield Label(x + self._cell / 2, y + 13, cell)

    def _lines(self, text: str) -> list[str]:
        lines = text.split("\n")
        return (
            lines if self._is_drawn else _at_most([part for line in lines for part in wrap(line, LINE_LETTERS) or [""]])
        )


def _by_kind(parties: list[tuple[int, int, int | None]]) -> Counter[int]:
    return sum((Counter({kind: count}) for kind, count, _ in parties), Counter())


def _counted(traveller: dict[str, Any], count: int) -> str:
    name = clipped(traveller["one" if count == 1 else "several"], NAME_LETTERS)
    return name if traveller["number"] == 1 else f"{count} {name}"


def _at_most(lines: list[str]) -> list[str]:
    return lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], MORE]

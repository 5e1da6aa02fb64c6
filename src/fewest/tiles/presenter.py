"""Sliding tiles in words and pictures."""

from typing import Any

from fewest.problem import Problem
from fewest.show.presenter import Picture, Presenter, Setting, rectangle
from fewest.tiles import wording
from fewest.tiles.board import ANY, Tiles


class TilePresenter(Presenter):
    def problem(self) -> Problem:
        return self.puzzle.problem()

    def setting(self) -> Setting:
        puzzle = self.puzzle
        return {
            "kind": "tiles",
            "rows": puzzle.rows,
            "cols": puzzle.cols,
            "goal": [None if tile == ANY else tile for tile in puzzle.goal],
            "labels": {tile: str(puzzle.name(tile)) for tile in puzzle.start if tile},
        }

    def picture(self, state: Tiles, move: Any = None) -> Picture:
        return tuple(state)

    def cells(self, state: Tiles) -> int:
        return len(state)

    def state_text(self, state: Tiles) -> str:
        return rectangle(wording.board_text(state, self.puzzle.cols, self.puzzle.alphabet))

    def move_text(self, move: Any) -> str:
        return wording.move_text(move, self.language)

    def state_notation(self, state: Tiles) -> str:
        written = str(self.puzzle.board(state))
        needs_gaps = (max(state) > 9 and not self.puzzle.alphabet) or min(self.puzzle.shape) == 1
        return written if needs_gaps else written.replace(" ", "")

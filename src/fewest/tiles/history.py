"""The boards along a solution that is too long to keep them all."""

from collections.abc import Iterator, Sequence
from typing import Any

from fewest.tiles.board import Board
from fewest.tiles.rules import make_slide


class History(Sequence[Board]):
    """Reads like the list of boards from start to goal, and makes each when it is asked for."""

    def __init__(
        self, snapshots: list[Board], interval: int, emptied: Sequence[int], filled: Sequence[int] | None = None
    ) -> None:
        """Each move empties one cell and fills another: with one blank, the cell that the move before emptied."""
        self._snapshots = snapshots  # the board after every `interval` moves
        self._interval = interval
        self._emptied, self._filled = emptied, filled

    def __len__(self) -> int:
        return len(self._emptied) + 1

    def __repr__(self) -> str:
        return f"<{len(self):,} boards>"

    def __iter__(self) -> Iterator[Board]:
        return self._boards(range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        steps = range(len(self))[index]
        if isinstance(steps, int):
            return next(self._boards(range(steps, steps + 1)))
        return list(self._boards(steps)) if steps.step > 0 else list(self._boards(steps[::-1]))[::-1]

    def _boards(self, steps: range) -> Iterator[Board]:
        """The boards after each of these rising numbers of moves."""
        done, first = -1, self._snapshots[0]
        for step in steps:
            snapshot = step // self._interval
            if done < snapshot * self._interval:
                tiles, done = list(self._snapshots[snapshot]), snapshot * self._interval
                blank = tiles.index(0)
            if self._filled is None:
                for cell in self._emptied[done:step]:
                    tiles[blank], tiles[cell], blank = tiles[cell], 0, cell
            else:
                for slide in zip(self._emptied[done:step], self._filled[done:step], strict=True):
                    make_slide(tiles, slide, first.shape.cols)
            done = step
            yield Board(tiles, first.shape, first.alphabet)

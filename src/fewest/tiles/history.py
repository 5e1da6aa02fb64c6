"""The boards along a solution that is too long to keep them all."""

from collections.abc import Iterator, Sequence
from typing import Any

from fewest.tiles.board import Board


class History(Sequence[Board]):
    """Reads like the list of boards from start to goal, and makes each when it is asked for."""

    def __init__(self, snapshots: list[Board], interval: int, blank_cells: Sequence[int]) -> None:
        self._snapshots = snapshots  # the board after every `interval` moves
        self._interval = interval
        self._blank_cells = blank_cells

    def __len__(self) -> int:
        return len(self._blank_cells) + 1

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
        done = -1
        for step in steps:
            snapshot = step // self._interval
            if done < snapshot * self._interval:
                tiles, done = list(self._snapshots[snapshot]), snapshot * self._interval
                blank = tiles.index(0)
            for cell in self._blank_cells[done:step]:
                tiles[blank], tiles[cell], blank = tiles[cell], 0, cell
            done = step
            yield Board(tiles, self._snapshots[0].shape)

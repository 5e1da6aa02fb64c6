"""The shortest solution so far of a classic puzzle, which is replayed only at the end."""

from typing import Any

from fewest.result import Result
from fewest.tiles.puzzle import Puzzle


class BestPath:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.best: list[int] | None = None  # the blank's cells

    def offer(self, blank_cells: list[int]) -> None:
        if self.best is None or len(blank_cells) < len(self.best):
            self.best = blank_cells

    def result(self, lower_bound: int, reason: str, **work: Any) -> Result:
        result = Result(status="stopped", lower_bound=lower_bound, reason=reason, puzzle=self.puzzle, **work)
        if self.best is not None:
            result.moves, result.states = self.puzzle.replay(self.best)
            result.status, result.cost = "solved", len(self.best)
            if result.cost <= lower_bound:
                result.optimal, result.reason = True, ""
        return result

"""A start and a goal on one rectangle."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, cast

from fewest.errors import InputError
from fewest.problem import Problem
from fewest.tiles.board import Shape, Tiles, board_maker
from fewest.tiles.goals import GOAL_NAMES, named_goal
from fewest.tiles.heuristics import named_heuristic
from fewest.tiles.history import History
from fewest.tiles.parsing import BoardLike, goal_name, goal_shape, parse_board, parse_goal
from fewest.tiles.rules import Move, can_reach, moves_between, slides

MAX_LISTED_TILES = 2_000_000  # over all the boards of a solution; past it they are made on demand
SNAPSHOT_INTERVAL = 50_000


class Puzzle(NamedTuple):
    rows: int
    cols: int
    start: Tiles
    goal: Tiles

    @classmethod
    def of(cls, board: BoardLike, goal: BoardLike = "blank-last") -> Puzzle:
        """Read and check both. Where one is a flat list, it takes the shape of the other."""
        start = parse_board(board, None if goal_name(goal) else goal_shape(goal))
        return cls(*start.shape, tuple(start), parse_goal(goal, start.shape))

    @property
    def shape(self) -> Shape:
        return Shape(self.rows, self.cols)

    def problem(self, heuristic: str | None = None) -> Problem:
        """The puzzle as the arguments of `fewest.solve`."""
        if not isinstance(heuristic, str | None):
            raise InputError(f"the heuristic of a tile puzzle is a name such as 'manhattan', not {heuristic!r}")
        moves = slides(self.shape)
        estimate = None if heuristic is None else named_heuristic(heuristic, self.shape, self.goal)
        return Problem(self.start, moves, self.goal, estimate, backward=moves)

    def unsolvable_reason(self) -> str | None:
        """Why no moves lead to the goal, or None if some do."""
        shape = self.shape
        if can_reach(shape, self.start, self.goal):
            return None
        reason = "the board and the goal differ in parity, which no move changes"
        if min(shape) == 1:
            reason = f"tiles cannot pass each other in a single {'row' if self.rows == 1 else 'column'}"
        goals = {name: named_goal(name, shape) for name in GOAL_NAMES}
        others = [f"--goal {name}" for name, goal in goals.items() if can_reach(shape, self.start, goal)]
        # Someone who wrote out a goal meant it; someone who left the default may follow another convention.
        return f"{reason}; {' or '.join(others)} can be reached" if others and self.goal in goals.values() else reason

    def replay(self, blank_cells: Sequence[int]) -> tuple[list[Move], list[Tiles]]:
        """The moves and the boards as the blank goes to each of these cells, checked against the rules and the goal.

        Where a list of the boards would be huge, they come as a `History`, which reads like one.
        """
        shape = self.shape
        between, make_board = moves_between(shape), board_maker(shape)
        interval = 1 if len(blank_cells) * shape.cells <= MAX_LISTED_TILES else SNAPSHOT_INTERVAL
        tiles, blank = list(self.start), self.start.index(0)
        moves: list[Move] = []
        boards = [make_board(tiles)]
        try:
            for done in range(0, len(blank_cells), interval):
                for cell in blank_cells[done : done + interval]:
                    tile = tiles[blank] = tiles[cell]
                    moves.append(between[blank][cell][tile])
                    blank = cell
                tiles[blank] = 0
                boards.append(make_board(tiles))
        except LookupError:
            raise RuntimeError(f"move {len(moves) + 1} of a solution breaks the rules") from None
        if tuple(tiles) != self.goal:
            raise RuntimeError("a solution does not end at the goal")
        return moves, cast("list[Tiles]", boards if interval == 1 else History(boards, interval, blank_cells))

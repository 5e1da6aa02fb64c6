"""A start and a goal on one rectangle."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple, cast

from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Moves, Problem
from fewest.tiles.board import ANY, Board, Shape, Tiles, board_maker, is_complete, tile_name
from fewest.tiles.goals import GOAL_NAMES, named_goal
from fewest.tiles.heuristics import named_heuristic
from fewest.tiles.history import History
from fewest.tiles.reading import DEFAULT_GOAL, BoardLike, goal_for, parse_start
from fewest.tiles.rules import (
    Metric,
    Move,
    Push,
    Slide,
    can_reach,
    check_metric,
    direction_of,
    line_of,
    longest_push,
    moves_between,
    pushes,
    slides,
)
from fewest.tiles.solvability import can_match

if TYPE_CHECKING:
    from fewest.show.languages import Language
    from fewest.tiles.presenter import TilePresenter

MAX_LISTED_TILES = 2_000_000  # over all the boards of a solution; past it they are made on demand
SNAPSHOT_INTERVAL = 50_000

_is_complete_goal = lru_cache(maxsize=8)(is_complete)  # each board of a batch asks several times


class Puzzle(NamedTuple):
    rows: int
    cols: int
    start: Tiles
    goal: Tiles  # it may hold `ANY`
    metric: Metric = "single"
    alphabet: str = ""  # as on a `Board`
    written_blank: int = 0

    @classmethod
    def of(cls, board: BoardLike, goal: BoardLike = DEFAULT_GOAL, metric: Metric = "single") -> Puzzle:
        """Read and check both. Where one is a flat list, it takes the shape of the other."""
        check_metric(metric)
        start = parse_start(board, goal)
        target = tuple(goal_for(start, goal))
        return cls(*start.shape, tuple(start), target, metric, start.alphabet, start.written_blank)

    @property
    def shape(self) -> Shape:
        return Shape(self.rows, self.cols)

    @property
    def blanks(self) -> int:
        return self.start.count(0)

    @property
    def is_classic(self) -> bool:
        """Whether each tile stands once, has one home, and moves alone."""
        return self.metric == "single" and _is_complete_goal(self.goal)

    @property
    def remark(self) -> str:
        """What the reader took for granted, if anything."""
        if not self.written_blank:
            return ""
        return Message(
            "tiles-taken-for-blank", "{tile} is taken for the blank", tile=str(self.name(self.written_blank))
        )

    def name(self, tile: int) -> int | str:
        return tile_name(tile, self.alphabet)

    def board(self, tiles: Sequence[int]) -> Board:
        return Board(tiles, self.shape, self.alphabet)

    def is_goal(self, board: Sequence[int]) -> bool:
        return matcher(self.goal)(board)

    @property
    def moves(self) -> Moves:
        """A function from a board to its `(move, next_board)` pairs."""
        if self.is_classic:
            return slides(self.shape, self.alphabet)
        return _named_pushes(self.shape, self.metric, self.alphabet, self.blanks)

    def presenter(self, language: Language) -> TilePresenter:
        """What puts it in words and pictures."""
        from fewest.tiles.presenter import TilePresenter

        return TilePresenter(self, language)

    def problem(self, heuristic: str | None = None) -> Problem:
        """The puzzle as the arguments of `fewest.solve`."""
        if not isinstance(heuristic, str | None):
            raise InputError(f"the heuristic of a tile puzzle is a name such as 'manhattan', not {heuristic!r}")
        estimate = None if heuristic is None else self.heuristic(heuristic)
        goal = matcher(self.goal) if ANY in self.goal else self.goal
        return Problem(self.start, self.moves, goal, estimate, backward=self.moves)

    def heuristic(self, name: str) -> Callable[[Tiles], int]:
        if self.is_classic:
            return named_heuristic(name, self.shape, self.goal)
        tiles = tuple(sorted(self.start))
        return named_heuristic(name, self.shape, self.goal, tiles, longest_push(self.shape, self.metric))

    def is_solvable(self) -> bool:
        return (can_reach if _is_complete_goal(self.goal) else can_match)(self.shape, self.start, self.goal)

    def unsolvable_reason(self) -> str | None:
        """Why no moves lead to the goal, or None if some do."""
        if self.is_solvable():
            return None
        shape = self.shape
        if self.rows == 1:
            reason = Message("tiles-one-row", "tiles cannot pass each other in a single row")
        elif self.cols == 1:
            reason = Message("tiles-one-column", "tiles cannot pass each other in a single column")
        else:
            reason = Message("tiles-parity", "the board and the goal differ in parity, which no move changes")
        goals = {name: named_goal(name, shape) for name in GOAL_NAMES}
        # Someone who wrote out a goal meant it; someone who left the default may follow another convention.
        if self.goal not in goals.values():
            return reason
        others = [f"--goal {name}" for name, goal in goals.items() if can_reach(shape, self.start, goal)]
        if not others:
            return reason
        either = (
            others[0] if len(others) == 1 else Message("tiles-or", "{one} or {other}", one=others[0], other=others[1])
        )
        return Message("tiles-other-goals", "{reason}; {goals} can be reached", reason=reason, goals=either)

    def replay(self, blank_cells: Sequence[int]) -> tuple[list[Move], list[Tiles]]:
        """The moves and boards of a classic puzzle as the blank goes to each of these cells, checked against the rules.

        Where a list of the boards would be huge, they come as a `History`, which reads like one.
        """
        shape = self.shape
        between, make_board = moves_between(shape, self.alphabet), board_maker(shape, self.alphabet)
        interval = self._snapshot_interval(len(blank_cells))
        tiles, blank = list(self.start), self.start.index(0)
        moves: list[Move] = []
        boards = [make_board(tiles)]
        try:
            unlisted = 0
            for cell in blank_cells:
                tile = tiles[blank] = tiles[cell]
                moves.append(between[blank][cell][tile])
                blank, tiles[cell], unlisted = cell, 0, unlisted + 1
                if unlisted == interval:
                    boards.append(make_board(tiles))
                    unlisted = 0
            if unlisted:
                boards.append(make_board(tiles))
        except LookupError:
            raise RuntimeError(f"move {len(moves) + 1} of a solution breaks the rules") from None
        if tuple(tiles) != self.goal:
            raise RuntimeError("a solution does not end at the goal")
        return moves, cast("list[Tiles]", boards if interval == 1 else History(boards, interval, blank_cells))

    def replay_slides(
        self, path: Sequence[Slide], poll: Callable[[], object] = lambda: None
    ) -> tuple[list[Move | Push], list[Tiles]]:
        """`replay` for any puzzle. It calls `poll` now and then."""
        longest, name = (
            longest_push(self.shape, self.metric),
            _namer(self.shape, self.metric, self.alphabet, self.blanks),
        )
        line_for = cache(partial(line_of, cols=self.cols))
        interval, tiles, has_many_blanks = self._snapshot_interval(len(path)), list(self.start), self.blanks > 1
        named: dict[Tiles, Move | Push] = {}  # sharing moves keeps a solution of millions of them small
        moves: list[Move | Push] = []
        boards = [self.board(tiles)]
        for done in range(0, len(path), interval):
            for slide in path[done : done + interval]:
                (source, hole), line = slide, line_for(slide)
                is_legal = tiles[hole] == 0 and source in line and len(line) <= longest
                key = (tiles[source], source - hole, source if has_many_blanks else 0)
                moves.append(named.get(key) or named.setdefault(key, name(tiles[source], slide)))
                for cell in line:
                    is_legal = is_legal and tiles[cell] != 0
                    tiles[hole], hole = tiles[cell], cell
                tiles[hole] = 0
                if not is_legal:
                    raise RuntimeError(f"move {len(moves)} of a solution breaks the rules")
            boards.append(self.board(tiles))
            if interval > 1:
                poll()
        if not self.is_goal(tiles):
            raise RuntimeError("a solution does not end at the goal")
        if interval == 1:
            return moves, cast("list[Tiles]", boards)
        return moves, cast(
            "list[Tiles]", History(boards, interval, *([slide[end] for slide in path] for end in (0, 1)))
        )

    def _snapshot_interval(self, moves: int) -> int:
        return 1 if moves * self.shape.cells <= MAX_LISTED_TILES else SNAPSHOT_INTERVAL


@lru_cache(maxsize=16)
def matcher(goal: Tiles) -> Callable[[Sequence[int]], bool]:
    wanted = tuple((cell, tile) for cell, tile in enumerate(goal) if tile != ANY)

    def is_goal(board: Sequence[int]) -> bool:
        for cell, tile in wanted:  # noqa: SIM110 - twice as quick as `all`
            if board[cell] != tile:
                return False
        return True

    return is_goal


def _namer(shape: Shape, metric: Metric, alphabet: str, blanks: int) -> Callable[[int, Slide], Move | Push]:
    cols = shape.cols

    def name(tile: int, slide: Slide) -> Move | Push:
        called, direction = tile_name(tile, alphabet), direction_of(slide, cols)
        if blanks > 1:
            return Push(called, direction, len(line_of(slide, cols)), slide[0] // cols, slide[0] % cols)
        return Push(called, direction, len(line_of(slide, cols))) if metric == "multi" else Move(called, direction)

    return name


@lru_cache(maxsize=16)
def _named_pushes(shape: Shape, metric: Metric, alphabet: str, blanks: int) -> Moves:
    unnamed, name = pushes(shape, metric), _namer(shape, metric, alphabet, blanks)

    def moves(board: Tiles) -> Iterator[tuple[Move | Push, Tiles]]:
        for slide, after in unnamed(board):
            yield name(board[slide[0]], slide), after

    return moves

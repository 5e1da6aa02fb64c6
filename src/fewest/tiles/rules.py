"""How tiles move, and which boards they can reach."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Moves
from fewest.tiles.board import Shape, Tiles, tile_name

Metric: TypeAlias = Literal["single", "multi"]
Slide: TypeAlias = tuple[int, int]  # the cell that a move empties, and the blank cell that it fills

DIRECTIONS = ("up", "down", "left", "right")
METRICS = ("single", "multi")


class Move(NamedTuple):
    """A tile slides into the blank. The direction is the tile's."""

    tile: int | str
    direction: str

    def __str__(self) -> str:
        return f"{self.tile} {self.direction}"


class Push(NamedTuple):
    """A move in the multi-tile metric, or among several blanks: `tile` goes one cell, pushing those before it."""

    tile: int | str
    direction: str
    length: int = 1  # how many tiles move
    row: int | None = None  # where the tile stood, from 0, if there are several blanks
    col: int | None = None

    def __str__(self) -> str:
        return self.worded(f"{self.tile} {self.direction}")

    def worded(self, move: str) -> str:
        """Add to the words for its tile and direction."""
        if self.row is not None and self.col is not None:
            move = Message(
                "tiles-from", "{move} from row {row} column {col}", move=move, row=self.row + 1, col=self.col + 1
            )
        if self.length > 1:
            move = Message("tiles-pushing", "{move} ({count} tiles)", move=move, count=self.length)
        return move


@lru_cache(maxsize=16)
def neighbours(shape: Shape) -> tuple[tuple[tuple[int, int], ...], ...]:
    """For each cell of the blank, `(cell, direction)` of the tiles that can slide, in the order of `DIRECTIONS`."""
    return tuple(
        tuple((ray[0], direction) for direction, ray in enumerate(rays_from(cell, shape)) if ray)
        for cell in range(shape.cells)
    )


@lru_cache(maxsize=16)
def move_table(tiles: int, alphabet: str = "") -> tuple[tuple[Move, ...], ...]:
    """Every move, by direction and tile. Sharing them keeps a solution of millions of moves small."""
    names = [tile_name(tile, alphabet) for tile in range(tiles)]
    return tuple(tuple(Move(name, direction) for name in names) for direction in DIRECTIONS)


@lru_cache(maxsize=16)
def moves_between(shape: Shape, alphabet: str = "") -> tuple[dict[int, tuple[Move, ...]], ...]:
    """The move, by the blank's cell, the tile's cell and the tile."""
    labels = move_table(shape.cells, alphabet)
    return tuple({cell: labels[direction] for cell, direction in beside} for beside in neighbours(shape))


@lru_cache(maxsize=16)  # the same function for each board of a shape, so that it is compiled once
def slides(shape: Shape, alphabet: str = "") -> Moves:
    """The `moves` function of `fewest.solve` for classic boards of this shape."""
    beside, labels = neighbours(shape), move_table(shape.cells, alphabet)

    def moves(board: Tiles) -> Iterator[tuple[Move, Tiles]]:
        blank = board.index(0)
        for cell, direction in beside[blank]:
            after = list(board)
            after[blank], after[cell] = board[cell], 0
            yield labels[direction][board[cell]], tuple(after)

    return moves


@lru_cache(maxsize=16)
def pushes(shape: Shape, metric: Metric) -> Moves:
    """The `moves` function for any tiles and any number of blanks. Its moves are `Slide`s."""
    longest = longest_push(shape, metric)
    rays = tuple(tuple(tuple(ray[:longest]) for ray in rays_from(cell, shape) if ray) for cell in range(shape.cells))

    def moves(board: Tiles) -> Iterator[tuple[Slide, Tiles]]:
        blank = -1
        for _ in range(board.count(0)):
            blank = board.index(0, blank + 1)
            for ray in rays[blank]:
                after, hole = list(board), blank
                for cell in ray:
                    if board[cell] == 0:
                        break
                    after[hole], after[cell], hole = board[cell], 0, cell
                    yield (cell, blank), tuple(after)

    return moves


def rays_from(cell: int, shape: Shape) -> tuple[range, ...]:
    """The cells from which tiles come to this one, nearest first, in the order of `DIRECTIONS`."""
    cols, first = shape.cols, cell - cell % shape.cols
    below, above = range(cell + cols, shape.cells, cols), range(cell - cols, -1, -cols)
    return below, above, range(cell + 1, first + cols), range(cell - 1, first - 1, -1)


def longest_push(shape: Shape, metric: Metric) -> int:
    return max(*shape, 2) - 1 if metric == "multi" else 1


def line_of(slide: Slide, cols: int) -> range:
    """The cells of the tiles that move, from the one beside the blank."""
    source, blank = slide
    step = (1 if source // cols == blank // cols else cols) * (1 if source > blank else -1)
    return range(blank + step, source + step, step)


def direction_of(slide: Slide, cols: int) -> str:
    source, blank = slide
    return DIRECTIONS[2 * (source // cols == blank // cols) + (source < blank)]


def make_slide(tiles: list[int], slide: Slide, cols: int) -> None:
    hole = slide[1]
    for cell in line_of(slide, cols):
        tiles[hole], hole = tiles[cell], cell
    tiles[hole] = 0


def slide_between(before: Tiles, after: Tiles) -> Slide:
    changes = [(was == 0) - (now == 0) for was, now in zip(before, after, strict=True)]
    return changes.index(-1), changes.index(1)


def can_reach(shape: Shape, start: Tiles, goal: Tiles) -> bool:
    """For classic boards. Each move swaps two cells and takes the blank a step, so swaps and steps have one parity.

    That is the only obstacle, except in a single row or column, where tiles cannot pass each other at all.
    """
    if min(shape) == 1:
        return [tile for tile in start if tile] == [tile for tile in goal if tile]
    steps = sum(divmod(start.index(0), shape.cols)) + sum(divmod(goal.index(0), shape.cols))
    return (_swaps_to_sort(start) + _swaps_to_sort_goal(goal) + steps) % 2 == 0


def slide_along(start: Tiles, goal: Tiles) -> list[int]:
    """The blank's cells in the shortest solution of a single row or column."""
    blank, home = start.index(0), goal.index(0)
    step = 1 if blank < home else -1
    return list(range(blank + step, home + step, step))


def _swaps_to_sort(board: Tiles) -> int:
    tiles, swaps = list(board), 0
    for cell in range(len(tiles)):
        while (tile := tiles[cell]) != cell:
            tiles[cell], tiles[tile] = tiles[tile], tile
            swaps += 1
    return swaps


_swaps_to_sort_goal = lru_cache(maxsize=8)(_swaps_to_sort)  # a batch has one goal


def check_metric(metric: object) -> None:
    if metric not in METRICS:
        raise InputError(Message("tiles-metric", "unknown metric {given}; choose single or multi", given=repr(metric)))

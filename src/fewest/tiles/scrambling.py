"""Random boards that can be solved."""

from numbers import Integral
from random import Random

from fewest.errors import InputError
from fewest.tiles.board import Board, Shape, Tiles
from fewest.tiles.parsing import BoardLike, parse_goal
from fewest.tiles.rules import can_reach, neighbours

MAX_MOVES = 10_000_000


def scramble(
    rows: int, cols: int, *, goal: BoardLike = "blank-last", moves: int | None = None, seed: int | Random | None = None
) -> Board:
    """A uniformly random board that can reach the goal, or one made from the goal by `moves` random moves.

    For a repeatable series of boards, pass one `random.Random` as the seed of each call.
    """
    shape = Shape(_whole("rows", rows), _whole("cols", cols)).checked()
    target = parse_goal(goal, shape)
    random = seed if isinstance(seed, Random) else Random(None if seed is None else _whole("seed", seed))
    if moves is None:
        return Board(_shuffled(shape, target, random), shape)
    if not 0 <= _whole("moves", moves) <= MAX_MOVES:
        raise InputError(f"moves must be from 0 to {MAX_MOVES:,}, not {moves}")
    return Board(_walked(shape, target, moves, random), shape)


def _shuffled(shape: Shape, goal: Tiles, random: Random) -> list[int]:
    tiles = [tile for tile in goal if tile]
    if min(shape) > 1:
        random.shuffle(tiles)
    tiles.insert(random.randrange(shape.cells), 0)
    if not can_reach(shape, tuple(tiles), goal):
        # Swapping two tiles pairs each unsolvable board with one solvable board, which keeps the choice uniform.
        one, two = tiles.index(1), tiles.index(2)
        tiles[one], tiles[two] = 2, 1
    return tiles


def _walked(shape: Shape, goal: Tiles, moves: int, random: Random) -> list[int]:
    """No move undoes the one before, except at the end of a single row or column."""
    tiles, beside = list(goal), neighbours(shape)
    blank = previous = goal.index(0)
    for _ in range(moves):
        cell = random.choice([cell for cell, _ in beside[blank] if cell != previous] or [previous])
        tiles[blank], tiles[cell] = tiles[cell], 0
        previous, blank = blank, cell
    return tiles


def _whole(name: str, value: object) -> int:
    if not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    return int(value)

"""Random boards that can be solved."""

from collections import Counter
from numbers import Integral
from random import Random

from fewest.errors import InputError
from fewest.keywords import checks_keywords
from fewest.messages import Message
from fewest.tiles.board import ANY, Board, Shape, Tiles, is_complete
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.reading import DEFAULT_GOAL, BoardLike, goal_for, parse_goal
from fewest.tiles.rules import can_reach, neighbours

MAX_MOVES = 10_000_000
MOST_RETRIES = 10_000  # to get away from the goal, which with a goal such as "1 ? ?" in one row may be rare


@checks_keywords()
def scramble(
    rows: int, cols: int, *, goal: BoardLike = DEFAULT_GOAL, moves: int | None = None, seed: int | Random | None = None
) -> Board:
    """A uniformly random board that can reach the goal, or one made from the goal by `moves` random moves.

    It is never the goal itself, unless `moves` is 0 or there is one cell: a walk that ends there goes on.
    For a repeatable series of boards, pass one `random.Random` as the seed of each call.
    """
    shape = Shape(_whole("rows", rows), _whole("cols", cols)).checked()
    target = parse_goal(goal, shape)
    solved = Board(_filled(target), shape, target.alphabet)
    puzzle = Puzzle.of(solved, goal_for(solved, target))
    random = seed if isinstance(seed, Random) else Random(None if seed is None else _whole("seed", seed))
    if moves is not None and not 0 <= _whole("moves", moves) <= MAX_MOVES:
        raise InputError(
            Message("tiles-many-moves", "moves must be from 0 to {most:,}, not {given}", most=MAX_MOVES, given=moves)
        )
    if moves == 0 or shape.cells == 1:
        return solved
    board = _shuffled(puzzle, random) if moves is None else _walked(shape, solved, moves, random)
    for _ in range(MOST_RETRIES):
        if not puzzle.is_goal(board):
            return puzzle.board(board)
        if not any(board) or max(target) == ANY:
            break
        board = _shuffled(puzzle, random) if moves is None else _walked(shape, board, 1, random)
    raise InputError(Message("tiles-no-scramble", "no board was found that is not already this goal"))


def _filled(goal: Board) -> Tiles:
    """Wildcards get the tiles that the goal leaves out, in order and with the blank last."""
    spare = iter(sorted(Counter(range(len(goal))) - Counter(goal), key=lambda tile: (tile == 0, tile)))
    tiles = [next(spare) if tile == ANY else tile for tile in goal]
    if 0 not in tiles:
        tiles[len(goal) - 1 - goal[::-1].index(ANY)] = 0
    return tuple(tiles)


def _shuffled(puzzle: Puzzle, random: Random) -> Tiles:
    while True:
        tiles = [tile for tile in puzzle.start if tile]
        if min(puzzle.shape) > 1:
            random.shuffle(tiles)
        while len(tiles) < puzzle.shape.cells:
            tiles.insert(random.randrange(len(tiles) + 1), 0)
        if is_complete(puzzle.goal) and not can_reach(puzzle.shape, tuple(tiles), puzzle.goal):
            # Swapping two tiles pairs each unsolvable board with one solvable board, which keeps the choice uniform.
            one, two = tiles.index(1), tiles.index(2)
            tiles[one], tiles[two] = 2, 1
        if is_complete(puzzle.goal) or puzzle._replace(start=tuple(tiles)).is_solvable():
            return tuple(tiles)


def _walked(shape: Shape, start: Tiles, moves: int, random: Random) -> Tiles:
    """A blank does not step straight back, except at the end of a single row or column."""
    tiles, beside = list(start), neighbours(shape)
    blanks = [(cell, cell) for cell, tile in enumerate(tiles) if tile == 0]  # with the cell that each came from
    for _ in range(moves):
        which = random.randrange(len(blanks)) if len(blanks) > 1 else 0
        blank, previous = blanks[which]
        cell = random.choice([cell for cell, _ in beside[blank] if cell != previous] or [previous])
        if tiles[cell]:
            tiles[blank], tiles[cell], blanks[which] = tiles[cell], 0, (cell, blank)
        else:
            blanks[which] = blank, blank
    return tuple(tiles)


def _whole(name: str, value: object) -> int:
    if not isinstance(value, Integral):
        raise InputError(
            Message("tiles-not-whole", "{name} must be a whole number, not {given}", name=name, given=repr(value))
        )
    return int(value)

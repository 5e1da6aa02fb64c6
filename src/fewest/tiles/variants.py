"""Puzzles that are not classic, on the general search core. The puzzle must be one that can be solved.

Tiles that the goal does not name are all made alike, which shrinks the space. A small space is then searched from both
ends, and a large one with pattern tables.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise
from math import factorial, prod

from fewest.errors import Interrupted
from fewest.problem import Problem, Step
from fewest.result import Result
from fewest.search.options import SolveOptions
from fewest.search.solving import solve_problem
from fewest.tiles.board import ANY, Shape, Tiles
from fewest.tiles.plain import DEFAULT_HEURISTIC
from fewest.tiles.puzzle import Puzzle, matcher
from fewest.tiles.rules import Metric, pushes, slide_between

MAX_GOALS = 20_000  # that a search from both ends starts with
TWO_ENDED_STATES = 1e10


def solve_variant(puzzle: Puzzle, heuristic: str | None, options: SolveOptions) -> Result:
    merged = _merged(puzzle)
    algorithm = options.get("algorithm", "auto")
    is_open = (algorithm, heuristic, options.get("weight", 1)) == ("auto", None, 1)
    is_small = _arrangements(merged.start) <= TWO_ENDED_STATES
    if (algorithm == "bidirectional" or (is_open and is_small)) and _arrangements(_unplaced(merged)) <= MAX_GOALS:
        return _search(puzzle, _from_both_ends(merged), options)
    moves = pushes(puzzle.shape, puzzle.metric)
    problem = Problem(merged.start, moves, matcher(puzzle.goal), merged.heuristic(heuristic or DEFAULT_HEURISTIC))
    return _search(puzzle, problem, options)


def _search(puzzle: Puzzle, problem: Problem, options: SolveOptions) -> Result:
    def on_boards(result: Result) -> Result:
        result.puzzle = puzzle
        if result:
            result.moves, result.states = puzzle.replay_slides(result.moves)
        return result

    def label(states: list[Tiles]) -> list[tuple[int, int]]:
        return [slide_between(before, after) for before, after in pairwise(states) if any(after)]

    try:
        return on_boards(solve_problem(problem, label=label, **options))
    except Interrupted as interruption:
        on_boards(interruption.result)
        raise


def _merged(puzzle: Puzzle) -> Puzzle:
    unnamed = set(puzzle.start) - {0, *puzzle.goal}
    other = min(unnamed, default=0)
    return puzzle._replace(start=tuple(other if tile in unnamed else tile for tile in puzzle.start))


def _unplaced(puzzle: Puzzle) -> Tiles:
    """The tiles that end on the goal's wildcards."""
    return tuple((Counter(puzzle.start) - Counter(puzzle.goal)).elements())


def _arrangements(tiles: Tiles) -> int:
    return factorial(len(tiles)) // prod(map(factorial, Counter(tiles).values()))


def _from_both_ends(puzzle: Puzzle) -> Problem:
    return _two_ended(puzzle.shape, puzzle.metric, puzzle.goal, _unplaced(puzzle))._replace(start=puzzle.start)


@lru_cache(maxsize=8)
def _two_ended(shape: Shape, metric: Metric, goal: Tiles, unplaced: Tiles) -> Problem:
    """The goals all lie at no cost from one more state, a board of blanks."""
    moves, goals, beyond = pushes(shape, metric), tuple(_filled(goal, unplaced)), (0,) * shape.cells
    if len(goals) == 1:
        return Problem((), moves, goals[0], backward=moves)

    is_goal = matcher(goal)

    def either_way(board: Tiles) -> Iterator[Step]:
        if board == beyond:
            for each in goals:
                yield None, each, 0
        elif is_goal(board):
            yield None, beyond, 0
        for _, after in moves(board):
            yield None, after, 1

    return Problem((), either_way, beyond, backward=either_way)


def _filled(goal: Tiles, unplaced: Tiles) -> Iterator[Tiles]:
    """Every way to put these tiles on the wildcards."""
    if not unplaced:
        yield goal
        return
    tile, others = unplaced[0], tuple(each for each in unplaced if each != unplaced[0])
    free = [cell for cell, wanted in enumerate(goal) if wanted == ANY]
    for cells in map(set, combinations(free, len(unplaced) - len(others))):
        yield from _filled(tuple(tile if cell in cells else wanted for cell, wanted in enumerate(goal)), others)

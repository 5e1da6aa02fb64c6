"""The pattern tables as a heuristic for the general algorithms."""

from collections.abc import Callable
from time import perf_counter

import numpy as np

from fewest.limits.watch import Limits
from fewest.parallel.threads import core_count
from fewest.result import Result
from fewest.search.options import SolveOptions
from fewest.tiles.plain import solve_on_boards
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.tuned.kernels.records import ATTEMPT
from fewest.tiles.tuned.proof import goal_of, named_by_home
from fewest.tiles.tuned.sizing import TableSizer
from fewest.tiles.tuned.tasks import Task, run


def solve_with_patterns(puzzle: Puzzle, options: SolveOptions) -> Result:
    began = perf_counter()
    problem = puzzle.problem()._replace(heuristic=pattern_heuristic(puzzle, {"progress": options.get("progress")}))
    setup_seconds = perf_counter() - began
    result = solve_on_boards(puzzle, problem, lambda board: board.index(0), options)
    result.setup_seconds += setup_seconds
    return result


def pattern_heuristic(puzzle: Puzzle, limits: Limits) -> Callable[[tuple[int, ...]], int]:
    """It is for boards that can reach the puzzle's goal."""
    kind, homes = goal_of(puzzle.rows, puzzle.cols, puzzle.goal)
    sizer = TableSizer(kind, core_count(), True, limits)
    sizer.start(limits)

    def patterns(board: tuple[int, ...]) -> int:
        boards = np.zeros(1, ATTEMPT)
        boards["tiles"] = np.frombuffer(named_by_home(board, homes), np.uint8)
        # With no budget, a search stops as soon as it has its first bound.
        return int(run(Task(sizer.plan, boards, budget=0), sizer.held).boards["bound"][0])

    return patterns

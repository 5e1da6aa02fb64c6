"""Tile puzzles on the general search core. Both solvers expect a puzzle that can be solved."""

import os
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from math import inf
from typing import Unpack

from fewest.errors import Interrupted
from fewest.limits.limiter import Limiter
from fewest.messages import Message
from fewest.problem import Problem, State
from fewest.result import Result
from fewest.search.options import SolveOptions
from fewest.search.solving import solve_problem
from fewest.tiles.general import incremental
from fewest.tiles.puzzle import Puzzle

DEFAULT_HEURISTIC = "linear-conflict"
ALWAYS_EASY_CELLS = 9
MAX_TUNED_CELLS = 25
EASY_STATES = 30_000  # they take about as long as starting the compiled solver does


def why_no_kernels() -> str:
    """What is known without trying them. Numba is not installed where it has no wheel, as on Intel Macs."""
    if not _has_numba():
        return Message("tiles-needs-numba", "the compiled tile solver needs Numba, which is not installed")
    if os.environ.get("NUMBA_DISABLE_JIT", "0").strip() not in ("", "0"):
        return Message("tiles-jit-disabled", "the compiled tile solver is turned off by NUMBA_DISABLE_JIT")
    return ""


@cache
def _has_numba() -> bool:
    return find_spec("numba") is not None


def has_tables(puzzle: Puzzle) -> bool:
    return len(puzzle.start) <= MAX_TUNED_CELLS and min(puzzle.rows, puzzle.cols) > 1


def solve_named(puzzle: Puzzle, heuristic: str | None, **options: Unpack[SolveOptions]) -> Result:
    """Run exactly this algorithm and heuristic. An algorithm that needs a heuristic gets linear conflict by default."""
    problem = puzzle.problem(DEFAULT_HEURISTIC if heuristic is None else heuristic)
    return _solve_on_boards(puzzle, problem, lambda board: board.index(0), options)


def solve_easy(puzzle: Puzzle, *, budget: int = EASY_STATES, **options: Unpack[SolveOptions]) -> Result | None:
    """Try an interpreted A*, which needs no NumPy or Numba.

    It gives None for a board that needs more than `budget` states, and a stopped result at a limit of the caller's.
    """
    if len(puzzle.start) > incremental.MAX_CELLS:
        return None
    own_limit = budget if len(puzzle.start) > ALWAYS_EASY_CELLS else inf
    gives_up = own_limit < Limiter(max_states=options.get("max_states")).max_states
    attempt: SolveOptions = {**options, "algorithm": "astar", "engine": "python"}
    if gives_up:
        attempt["max_states"] = budget
    result = _solve_on_boards(puzzle, incremental.problem(puzzle), incremental.blank_of, attempt)
    if options.get("engine") != "python":
        result.engine_reason = "the search was too short to repay compiled code"
    return None if gives_up and not result and max(result.stored, result.expanded + 1) > budget else result


def _solve_on_boards(
    puzzle: Puzzle, problem: Problem, blank_of: Callable[[State], int], options: SolveOptions
) -> Result:
    """Search any encoding of the puzzle, and give the answer as checked moves and boards."""

    def on_boards(result: Result) -> Result:
        result.puzzle = puzzle
        if result:
            result.moves, result.states = puzzle.replay(list(map(blank_of, result.states[1:])))
        return result

    try:
        # The replay that names the moves also makes the boards, so it is left until the best path is known.
        return on_boards(solve_problem(problem, label=lambda states: states[1:], **options))
    except Interrupted as interruption:
        on_boards(interruption.result)
        raise

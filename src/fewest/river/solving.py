"""Solve a river puzzle, or say why it has no solution."""

from collections.abc import Sequence
from functools import partial
from typing import Unpack

from fewest.errors import Interrupted
from fewest.result import Result
from fewest.river.choosing import Source, describe
from fewest.river.puzzle import Group, Puzzle, State
from fewest.search.options import SolveOptions
from fewest.search.solving import solve_problem

CROWD = 10_000  # with more travellers than this, checking the path in bulk repays importing NumPy


def solve(
    sheep: Source,
    wolves: int | None = None,
    *,
    boat: int | None = None,
    safe_boat: bool = False,
    start: Sequence[int | str] | None = None,
    names: Sequence[str] | None = None,
    **options: Unpack[SolveOptions],
) -> Result:
    """Take everyone across in the fewest crossings, or in the least time where the travellers have times.

    Give two counts, for a boat of 2 unless `boat` says otherwise; or one built-in name, path, dict or `Puzzle`.

    >>> solve(3, 3).cost, solve("farmer").cost
    (11, 7)
    """
    puzzle = describe(sheep, wolves, boat=boat, safe_boat=safe_boat, start=start, names=names)
    problem = puzzle.problem()
    if reason := puzzle.unsolvable_reason():
        # With no moves to try, this only checks the options and fills in the result.
        result = solve_problem(problem._replace(moves=_nowhere, backward=_nowhere), **options)
        result.status, result.lower_bound, result.reason, result.puzzle = "unsolvable", None, reason, puzzle
        return result
    label = partial(_loads_along, puzzle) if sum(puzzle.everyone) > CROWD and not puzzle.timed else None
    try:
        result = solve_problem(problem, label=label, **options)
    except Interrupted as interruption:
        interruption.result.puzzle = puzzle
        raise
    result.puzzle = puzzle
    return result


def _nowhere(state: State) -> tuple[()]:
    return ()


def _loads_along(puzzle: Puzzle, states: list[State]) -> list[Group]:
    from fewest.river.long_paths import loads_along

    return loads_along(puzzle, states)

"""Solve a river puzzle, or say why it has no solution."""

from collections.abc import Sequence
from functools import partial
from typing import Unpack

from fewest.errors import Interrupted
from fewest.problem import Problem
from fewest.result import Result
from fewest.river.choosing import Source, describe
from fewest.river.puzzle import Group, Puzzle, State
from fewest.search.options import SolveOptions
from fewest.search.solving import solve_problem

CROWD = 10_000  # with more travellers than this, checking the path in bulk repays importing NumPy
FEW_STATES = 100_000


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
    if result.status == "unsolvable":
        try:
            result.reason = _how_near(puzzle, problem, result, options) or result.reason
        except KeyboardInterrupt:
            raise Interrupted(result) from None
    return result


def _how_near(puzzle: Puzzle, problem: Problem, proof: Result, options: SolveOptions) -> str | None:
    """What can be reached, if that can be found within the limits and for about the cost of the proof."""
    from fewest.search.exploring import explore

    seconds, states = options.get("max_seconds"), options.get("max_states")
    space = explore(
        problem.start,
        problem.moves,
        engine=options.get("engine", "auto"),
        max_seconds=None if seconds is None else max(0, seconds - proof.seconds - proof.setup_seconds),
        max_states=max(FEW_STATES, proof.generated) if states is None else states,
        max_memory=options.get("max_memory"),
        progress=options.get("progress"),
    )
    if not space.complete:
        return None
    if len(space) == 1:
        return "no crossing can be made from the start"
    everyone = sum(puzzle.everyone)
    across = everyone - min(sum(state) - state[-1] for state in space)
    return f"only {len(space):,} states can be reached, with at most {across:,} of the {everyone:,} travellers across"


def _nowhere(state: State) -> tuple[()]:
    return ()


def _loads_along(puzzle: Puzzle, states: list[State]) -> list[Group]:
    from fewest.river.long_paths import loads_along

    return loads_along(puzzle, states)

"""Solve a river puzzle, or say why it has no solution."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from fewest.errors import CompileError, Interrupted
from fewest.limits.watch import Limits
from fewest.problem import Problem
from fewest.result import Result, Work
from fewest.river.choosing import Source, describe
from fewest.river.loads import fullest_loads
from fewest.river.moves import direct_problem
from fewest.river.puzzle import Group, Puzzle, State
from fewest.search.options import EngineName, SolveOptions
from fewest.search.solving import solve_problem

if TYPE_CHECKING:
    from fewest.search.counting import Solutions

Answer = TypeVar("Answer", Result, "Solutions")
CROWD = 10_000  # with more travellers than this, checking the path in bulk repays importing NumPy
LONG_SEARCH = 1_000_000  # loads to try; so many repay compiling, even on the first run after installing
PROBE_STATES = 1000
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
    return _answer(puzzle, partial(_direct_first, puzzle, options), dict(options))


def solutions(
    sheep: Source,
    wolves: int | None = None,
    *,
    boat: int | None = None,
    safe_boat: bool = False,
    start: Sequence[int | str] | None = None,
    names: Sequence[str] | None = None,
    engine: EngineName = "auto",
    **limits: Unpack[Limits],
) -> Solutions:
    """Every optimal solution of a puzzle that is given as for `solve`: their `count`, and on iterating each `Result`.

    >>> solutions(3, 3).count
    4
    """
    from fewest.search import counting

    def count(problem: Problem) -> Solutions:
        start, moves, goal, heuristic, _ = problem
        return counting.solutions(start, moves, goal, heuristic=heuristic, engine=engine, **limits)

    puzzle = describe(sheep, wolves, boat=boat, safe_boat=safe_boat, start=start, names=names)
    answer = _answer(puzzle, count, {"engine": engine, **limits})
    if answer.status == "unsolvable":
        answer.count = 0
    return answer


def _direct_first(puzzle: Puzzle, options: SolveOptions, problem: Problem) -> Result:
    """A large boat has a great many crossings from each state, but a few of them usually meet the head count."""
    is_free = options.get("algorithm", "auto") == "auto" and problem.moves is not _nowhere
    if is_free and (direct := direct_problem(puzzle)):
        attempt = _search(puzzle, options, direct)
        if attempt.status != "unsolvable":
            return attempt
        if (seconds := options.get("max_seconds")) is not None:
            options = options | {"max_seconds": _left_after(attempt, seconds)}
    return _search(puzzle, options, problem)


def _search(puzzle: Puzzle, options: SolveOptions, problem: Problem) -> Result:
    if puzzle.timed or sum(puzzle.everyone) <= CROWD:
        return solve_problem(problem, **options)
    search = partial(solve_problem, problem, label=partial(_loads_along, puzzle), **options)
    unlimited = options.get("max_seconds") is None and options.get("max_states") is None
    crossings = problem.heuristic(problem.start) if problem.heuristic else 0
    if unlimited and options.get("engine", "auto") == "auto" and crossings * len(fullest_loads(puzzle)) > LONG_SEARCH:
        # `auto` would interpret for a while to learn that the search is long. Unless it dies out at once, we know.
        if (probe := search(engine="python", max_states=PROBE_STATES)).status != "stopped":
            return probe
        with suppress(CompileError):
            return search(engine="native")
    return search()


def _answer(puzzle: Puzzle, search: Callable[[Problem], Answer], options: dict[str, Any]) -> Answer:
    problem, hopeless = puzzle.problem(), puzzle.unsolvable_reason()
    try:
        # With no moves to try, the search only checks the options and fills in its answer.
        answer = search(problem._replace(moves=_nowhere, backward=_nowhere) if hopeless else problem)
    except Interrupted as interruption:
        interruption.result.puzzle = puzzle
        raise
    answer.puzzle = puzzle
    if hopeless:
        answer.status, answer.lower_bound, answer.reason = "unsolvable", None, hopeless
    elif answer.status == "unsolvable":
        try:
            answer.reason = _how_near(puzzle, problem, answer, options) or answer.reason
        except KeyboardInterrupt:
            raise Interrupted(Result(status="unsolvable", reason=answer.reason, puzzle=puzzle)) from None
    return answer


def _how_near(puzzle: Puzzle, problem: Problem, proof: Work, options: dict[str, Any]) -> str | None:
    """What can be reached, if that can be found within the limits and for about the cost of the proof."""
    from fewest.search.exploring import explore

    limits = {name: value for name, value in options.items() if name in Limits.__annotations__ and value is not None}
    limits.setdefault("max_states", max(FEW_STATES, proof.generated))
    if "max_seconds" in limits:
        limits["max_seconds"] = _left_after(proof, limits["max_seconds"])
    space = explore(problem.start, problem.moves, engine=options.get("engine", "auto"), **limits)
    if not space.complete:
        return None
    if len(space) == 1:
        return "no crossing can be made from the start"
    everyone = sum(puzzle.everyone)
    across = everyone - min(sum(state) - state[-1] for state in space)
    return f"only {len(space):,} states can be reached, with at most {across:,} of the {everyone:,} travellers across"


def _left_after(work: Work, seconds: float) -> float:
    return max(0, seconds - work.seconds - work.setup_seconds)


def _nowhere(state: State) -> tuple[()]:
    return ()


def _loads_along(puzzle: Puzzle, states: list[State]) -> list[Group]:
    from fewest.river.long_paths import loads_along

    return loads_along(puzzle, states)

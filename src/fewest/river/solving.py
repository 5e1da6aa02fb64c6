"""Solve a river puzzle, or say why it has no solution."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from fewest.errors import CompileError, Interrupted
from fewest.keywords import checks_keywords
from fewest.limits.limiter import Limiter, Limits
from fewest.limits.stop import Stop
from fewest.problem import NO_GOAL, Problem
from fewest.result import Result, Statistics
from fewest.river import wording
from fewest.river.choosing import Source, describe
from fewest.river.model import Group, State
from fewest.river.problems import Problems
from fewest.river.puzzle import Puzzle
from fewest.river.symmetry import Symmetry
from fewest.search.options import EngineName, SolveOptions
from fewest.search.solving import solve_problem

if TYPE_CHECKING:
    from fewest.search.counting.solutions import Solutions

Answer = TypeVar("Answer", Result, "Solutions")
CROWD = 10_000  # with more travellers than this, checking the path in bulk repays importing NumPy
LONG_SEARCH = 1_000_000  # loads to try; so many repay compiling, even on the first run after installing
PROBE_STATES = 1000
FEW_STATES = 100_000
FEW_SLOW_STATES = 5000  # with no table of loads
MOST_CELLS = 2_000_000  # in a table of loads
MEMORY_PER_CELL = 500  # generous, so that the table leaves most of `max_memory` free


@checks_keywords(SolveOptions)
def solve(
    sheep: Source,
    wolves: int | None = None,
    *,
    boat: int | None = None,
    safe_boat: bool = False,
    start: Sequence[int | str] | None = None,
    names: Sequence[str] | None = None,
    couples: int | None = None,
    times: Sequence[float] | None = None,
    **options: Unpack[SolveOptions],
) -> Result:
    """Take everyone across in the fewest crossings, or in the least time where the travellers have times.

    Give two counts, for a boat of 2 unless `boat` says otherwise; or one built-in name, path, dict or `Puzzle`.

    >>> solve(3, 3).cost, solve("farmer").cost
    (11, 7)
    """
    puzzle = describe(
        sheep, wolves, boat=boat, safe_boat=safe_boat, start=start, names=names, couples=couples, times=times
    )
    call = _Call(puzzle, options)
    return call.answer(call.solve, solve_problem)


@checks_keywords(Limits)
def solutions(
    sheep: Source,
    wolves: int | None = None,
    *,
    boat: int | None = None,
    safe_boat: bool = False,
    start: Sequence[int | str] | None = None,
    names: Sequence[str] | None = None,
    couples: int | None = None,
    times: Sequence[float] | None = None,
    engine: EngineName = "auto",
    **limits: Unpack[Limits],
) -> Solutions:
    """Every optimal solution of a puzzle that is given as for `solve`: their `count`, and on iterating each `Result`.

    >>> solutions(3, 3).count
    4
    """
    from fewest.search.counting.solutions import count_solutions

    puzzle = describe(
        sheep, wolves, boat=boat, safe_boat=safe_boat, start=start, names=names, couples=couples, times=times
    )
    call = _Call(puzzle, {"engine": engine, **limits})
    return call.answer(call.count, count_solutions)


class _Call:
    """The set-up and the searches of one call, under one clock."""

    def __init__(self, puzzle: Puzzle, options: Any) -> None:
        self._puzzle, self._given = puzzle, options
        self._limiter = limiter = Limiter(**{name: options.get(name) for name in Limits.__annotations__})
        self._problems = Problems(puzzle, limiter.check, int(min(MOST_CELLS, limiter.max_memory / MEMORY_PER_CELL)))
        self._symmetry: Symmetry | None = None  # if it is used
        self._is_pairing = False  # whether the search in hand is `paired_by_speed`

    def answer(self, search: Callable[[], Answer], plain_search: Callable[..., Answer]) -> Answer:
        def unsearched(**verdict: Any) -> Answer:
            """With no moves to try, a search only checks the options and fills in its answer."""
            return replace(plain_search(self._problems.motionless(), **self._given), **verdict)

        def searched() -> Answer:
            if hopeless := self._puzzle.unsolvable_reason() or self._fault_with_any_trips():
                return unsearched(status="unsolvable", lower_bound=None, reason=hopeless)
            if self._puzzle.is_goal(self._puzzle.start):
                return unsearched()
            answer = search()
            if self._skips_compiler():
                answer.engine_reason = "loads are listed state by state, which does not compile"
            return answer

        stop = Stop()
        try:
            with self._limiter:
                answer = searched()
        except Interrupted as interruption:
            self._finish(interruption.result, interruption.solutions)
            raise
        except BaseException as cause:
            if not stop.absorbs(cause):
                raise
        if stop.reason:
            answer = unsearched(status="stopped", lower_bound=self._problems.first_bound(), reason=stop.reason)
        self._finish(answer)
        if stop.is_interrupt:
            raise _interruption(answer)
        return answer

    def _finish(self, *answers: Result | Solutions | None) -> None:
        for answer in answers:
            if answer is None:
                continue
            answer.puzzle = self._puzzle
            if isinstance(answer, Result):
                self._finish(answer.nearest)
            elif answer.status != "solved":
                answer.count = 0 if answer.status == "unsolvable" else None
            if getattr(answer.reason, "code", None) == "time-limit":  # it names what was left for the last search
                answer.reason = self._limiter.out_of_time()

    def solve(self) -> Result:
        problems, is_free = self._problems, self._given.get("algorithm", "auto") == "auto"
        direct = problems.full_and_light() if is_free else None
        if not self._keeps_to_table():
            self._symmetry = problems.symmetry()
            if is_free and not direct:
                direct = problems.paired_by_speed()
                self._is_pairing = direct is not None
        if direct:
            attempt = self._search(direct._replace(key=self._symmetry.canonical if self._symmetry else None))
            if attempt.status != "unsolvable":
                return attempt
        self._is_pairing = False
        problem = self._complete_problem()
        return self._explained(self._search(problems.pruned(problem)), problem)

    def count(self) -> Solutions:
        from fewest.river.counting import count_alike
        from fewest.search.counting.solutions import count_solutions

        # With a crossing that takes no time, an optimal path could come back to a state like its own.
        if all(kind.time for kind in self._puzzle.kinds) and not self._keeps_to_table():
            self._symmetry = self._problems.symmetry()
        problem = self._complete_problem()
        if self._symmetry:
            found = count_alike(self._problems, self._symmetry, self._limiter.check, **self._options())
        else:
            found = count_solutions(self._problems.pruned(problem), **self._options())
        return self._explained(found, problem)

    def _fault_with_any_trips(self) -> str | None:
        """Trips multiply the states, so a puzzle that fails even with no limit on them is best found out without."""
        puzzle = self._puzzle
        if not puzzle.limited:
            return None
        counts = puzzle.start[: len(puzzle.kinds) * (1 + puzzle.islands)]
        kinds = tuple(kind._replace(trips=None, time=1) for kind in puzzle.kinds)
        limits = {name: value for name, value in self._options().items() if name in Limits.__annotations__}
        limits["max_states"] = min(FEW_STATES, limits.get("max_states") or FEW_STATES)
        try:
            freed = solve(puzzle._replace(kinds=kinds, start=(*counts, puzzle.start[-1])), **limits)
        except Interrupted:
            raise KeyboardInterrupt from None  # its result is not about this puzzle
        return wording.even_with_any_trips(freed.reason) if freed.status == "unsolvable" else None

    def _keeps_to_table(self) -> bool:
        """A table of loads runs natively, which a crowd needs more than it needs symmetry."""
        wants_table = sum(self._puzzle.everyone) > CROWD or self._given.get("engine") == "native"
        return wants_table and bool(self._problems.rows)

    def _complete_problem(self) -> Problem:
        if self._symmetry:
            return self._problems.unalike(self._symmetry)
        self._problems.check_size()
        return self._problems.whole

    def _options(self) -> Any:
        """With the time that is left."""
        options = self._given | self._limiter.limits_left()
        return options | {"engine": "python"} if self._skips_compiler() else options

    def _skips_compiler(self) -> bool:
        """Only a table of loads compiles, and finding that out would take longer than most of these searches."""
        is_free = self._given.get("engine", "auto") == "auto"
        return is_free and bool(self._is_pairing or self._symmetry or not self._problems.rows)

    def _search(self, problem: Problem) -> Result:
        puzzle, options = self._puzzle, self._options()
        if self._symmetry or puzzle.timed or sum(puzzle.everyone) <= CROWD or not self._problems.rows:
            return solve_problem(problem, finds_nearest=True, **options)
        search = partial(solve_problem, problem, label=partial(_loads_along, puzzle), **options)
        is_free = (
            options.get("engine", "auto") == "auto" and options.get("max_seconds") is options.get("max_states") is None
        )
        if is_free and self._problems.first_bound() * self._problems.rows > LONG_SEARCH:
            # `auto` would interpret for a while to learn that the search is long. Unless it dies out at once, we know.
            if (probe := search(engine="python", max_states=PROBE_STATES)).status != "stopped":
                return probe
            with suppress(CompileError):
                return search(engine="native")
        return search()

    def _explained(self, answer: Answer, problem: Problem) -> Answer:
        if answer.status == "unsolvable":
            try:
                answer.reason = self._how_near(problem, answer) or answer.reason
            except KeyboardInterrupt:
                raise _interruption(answer) from None
        return answer

    def _how_near(self, problem: Problem, proof: Statistics) -> str | None:
        """What can be reached, if that can be found within the limits and for about the cost of the proof."""
        from fewest.search.exploring.space import explore_problem

        puzzle, symmetry = self._puzzle, self._symmetry
        if puzzle.limited:  # a count of states that differ in trips would say little
            return wording.TOO_FEW_TRIPS
        wanted = ("engine", *Limits.__annotations__)
        options = {name: value for name, value in self._options().items() if name in wanted and value is not None}
        options.setdefault("max_states", max(FEW_STATES if self._problems.rows else FEW_SLOW_STATES, proof.generated))
        space = explore_problem(Problem(problem.start, problem.moves, NO_GOAL, key=problem.key), **options)
        if not space.complete:
            return None
        states: int | None = len(space)
        if symmetry and len(space) > 1:  # only from a symmetric start can all the states like these be reached too
            states = sum(map(symmetry.orbit_size, space)) if symmetry.orbit_size(problem.start) == 1 else None
        if puzzle.has_one_goal and not puzzle.islands:
            return wording.dead_end(puzzle, states, sum(puzzle.everyone) - min(sum(at) - at[-1] for at in space))
        return wording.dead_end(puzzle, states, max(map(puzzle.arrived, space)))


def _interruption(answer: Result | Solutions) -> Interrupted:
    if isinstance(answer, Result):
        return Interrupted(answer)
    interruption = Interrupted(Result(status=answer.status, reason=answer.reason, puzzle=answer.puzzle))
    interruption.solutions = answer
    return interruption


def _loads_along(puzzle: Puzzle, states: list[State]) -> list[Group]:
    from fewest.river.long_paths import loads_along

    return loads_along(puzzle, states)

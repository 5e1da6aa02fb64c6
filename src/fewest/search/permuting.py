"""Takes over a `solve` whose moves turn out to be permutations, and checks what `fewest.permutations` finds."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING, Any

from fewest.costs import exceeds, total
from fewest.errors import InputError
from fewest.limits.cores import cores
from fewest.limits.limiter import Limiter
from fewest.limits.stop import Stop
from fewest.permutations.recognising import recognise
from fewest.problem import ROLES, Problem
from fewest.result import Result, Statistics
from fewest.search.handover import is_wide
from fewest.search.options import Options
from fewest.search.replay import Path, replay, unrepeatable
from fewest.search.run import Run
from fewest.search.scaling.options import Scaling
from fewest.search.verdicts import cost_limit

if TYPE_CHECKING:
    from fewest.engine.array_kernels import KernelSet
    from fewest.permutations.solving import Attempt

NAME = "permutations"


def find_permuting(problem: Problem, options: Options, scaling: Scaling, limiter: Limiter) -> Permuting | None:
    """It always takes a problem that is proved unsolvable, but leaves others to what the user has asked for."""
    others = (getattr(problem, role) for role in ROLES.keys() - {"moves", "goal", "heuristic", "backward"})
    if problem.maximizes or any(others):
        return None
    moves = recognise(problem.moves, problem.start)
    if not moves or (goal := moves.items(problem.goal)) is None:
        return None
    if _has_wildcard(goal, start := moves.items(problem.start) or []):
        return None
    from fewest.permutations.solving import Attempt

    attempt = Attempt(moves, start, goal, limiter.check)
    has_wishes = problem.heuristic or scaling.is_saved or scaling.executor
    if attempt.why_not or (attempt.can_search and not has_wishes and options.engine != "python"):
        return Permuting(problem, attempt, options, scaling.workers or cores(), limiter)
    return None


def _has_wildcard(goal: list[Any], start: list[Any]) -> bool:
    """A goal is tested with `==`, so it may hold an item that equals several, and that no one colour can stand for."""
    try:
        items = {*start}
        return any([*items].count(wanted) != (wanted in items) for wanted in goal)
    except TypeError:  # it has no hash
        return True


class Permuting:
    def __init__(self, problem: Problem, attempt: Attempt, options: Options, workers: int, limiter: Limiter) -> None:
        self._problem, self._attempt, self._workers, self._limiter = problem, attempt, workers, limiter
        self._max_cost = inf if options.max_cost is None else options.max_cost

    def is_better(self, run: Run[Any]) -> bool:
        return bool(self._attempt.why_not) or is_wide(run, self._attempt.rounds(run.priority))

    def kernels(self) -> KernelSet | None:
        if self._attempt.why_not:
            return None
        from fewest.permutations.kernels import MEETING

        return MEETING

    def result(self, on_solution: Callable[[Result], object] | None) -> Result:
        """Raises `Interrupted` after Ctrl-C. The general search before it counts as setting up."""
        attempt, work, path = self._attempt, Statistics(setup_seconds=self._limiter.elapsed), None
        with Stop() as stop:
            path = None if attempt.why_not else self._search(work)
        work.seconds, work.engine_reason = self._limiter.elapsed - work.setup_seconds, attempt.findings()
        facts: dict[str, Any] = vars(work) | {"algorithm": NAME, "puzzle": self._problem}
        if path:
            answer = path.result(optimal=True, **facts)
            if on_solution:
                on_solution(answer)
            return answer
        if attempt.why_not:
            return Result(status="unsolvable", reason=attempt.why_not, **facts)
        reason = stop.reason or cost_limit(self._max_cost)
        return stop.hand_over(Result(status="stopped", reason=reason, lower_bound=attempt.lower_bound, **facts))

    def _search(self, work: Statistics) -> Path | None:
        from fewest.permutations.effort import Effort

        problem, work.engine = self._problem._replace(backward=None), "native"
        if (states := self._attempt.search(Effort(self._limiter, self._workers, work), self._max_cost)) is None:
            return None
        path = replay(problem, states, self._limiter)
        if path.states[-1] != problem.goal or exceeds(total(path.costs), self._attempt.lower_bound):
            raise InputError(unrepeatable(path.states[-1]))
        return path

"""What a search has shown, and what it has not. An algorithm's record says how much that can be."""

from collections.abc import Callable
from functools import reduce
from math import floor, inf
from typing import Any, TypeAlias

from fewest.algorithms.record import NO_GOAL_REACHED, Plan
from fewest.algorithms.report import FOUND
from fewest.costs import differ, exceeds, plain, total
from fewest.errors import InputError
from fewest.limits.limiter import Limiter, LimitReached
from fewest.messages import Message
from fewest.problem import ROLES, AnyOf, Cost, Problem, State
from fewest.result import Nearest, Result
from fewest.search.replay import Path, check_acyclic, replay
from fewest.search.run import Run

Label: TypeAlias = Callable[[list[State]], list[Any]]
NOT_A_GOAL = Message("not-a-goal", "it ends at the state with the least estimate, which is no goal")


def solution_of(run: Run[Any], limiter: Limiter, label: Label | None = None) -> Path | None:
    """Replayed, if the search has found one. A limit that cuts that short stops the run."""
    if not run.has_found and best_held(run) == inf:
        return None
    end = run.report.state if run.report.event == FOUND else run.workspace.incumbent
    states, *other_half = [side.path(end) for side in run.engine.sides]
    states += other_half[0][-2::-1] if other_half else []
    if label:
        return Path(moves := label(states), states, [1] * len(moves))
    try:
        if run.plan.settings.is_signed:
            check_acyclic(run.plan.problem, states, limiter)
        path = replay(_with_starts(run.plan), states, limiter)
    except LimitReached as limit:
        run.stop.note(limit)
        return None
    if other_half and differ(total(path.costs), run.report.priority):
        raise InputError(
            Message(
                "backward-cost",
                "`backward` must give each move the cost that `moves` does, and differs on {moves}",
                moves=repr(path.moves),
            )
        )
    return path


def best_held(run: Run[Any]) -> Cost:
    """What the best solution costs that a search has found on its way, or infinity."""
    return run.engine.cost(run.workspace.best) if run.plan.algorithm.improves else inf


def verdict(run: Run[Any], path: Path | None = None) -> Result:
    """The result of a search that has ended, with this solution or with none."""
    return _with_solution(run, path.result(**run.facts)) if path else _without_solution(run)


def _with_solution(run: Run[Any], found: Result) -> Result:
    reached = run.report.priority if run.report.event == FOUND else run.priority  # the latter depends on timing
    bound = bound_at(run, reached)
    if found.cost > run.plan.settings.max_cost:
        return _stopped(run, too_dear(run), min(found.cost, bound))
    if exceeds(found.cost, bound):
        found.lower_bound, found.reason = bound, run.stop.reason or _why_unproved(run)
    else:
        found.lower_bound, found.optimal = found.cost, True
    return found


def _without_solution(run: Run[Any]) -> Result:
    algorithm, workspace = run.plan.algorithm, run.workspace
    if run.stop.reason:
        return _stopped(run, run.stop.reason, bound_so_far(run))
    if workspace.is_cut_short:
        bound = run.engine.cost(workspace.least_cut_off) if algorithm.is_complete else bound_so_far(run)
        has_dropped = algorithm.improves and bound <= run.plan.settings.max_cost
        return _stopped(run, _why_unproved(run) if has_dropped else too_dear(run), bound)
    if not algorithm.is_complete:
        reason = algorithm.why_dry or Message("ran-dry", "{name} ran dry, which proves nothing", name=algorithm.name)
        return _stopped(run, reason, bound_so_far(run))
    counted = Message("states-in-all", "{reason} ({count:,} in all)", reason=NO_GOAL_REACHED, count=run.work.stored)
    reason = algorithm.why_dry or (NO_GOAL_REACHED if run.engine.may_count_twice else counted)
    return Result(status="unsolvable", reason=reason, **run.facts)


def _stopped(run: Run[Any], reason: str, bound: Cost) -> Result:
    return Result(status="stopped", reason=reason, lower_bound=bound, **run.facts)


def bound_so_far(run: Run[Any]) -> Cost:
    """The least that a solution can cost, from how far the search has got."""
    return bound_at(run, run.priority)


def bound_at(run: Run[Any], priority: Cost) -> Cost:
    settings = run.plan.settings
    if not run.plan.algorithm.is_bounding or (settings.counts_moves and run.workspace.uneven):
        priority = 0
    # Some open state lies on a cheapest path, and its weighted f is at most `h_weight` times that path's cost.
    reached = priority if settings.h_weight == 1 else priority / settings.h_weight
    if isinstance(reached, float) and settings.h_weight != 1 and reached < inf and not run.workspace.uneven:
        reached = floor(reached)  # not up, as a move that has not been seen may cost a fraction
    known = run.first_estimate, *filter(None, [settings.least_cost])
    return plain(max(min(reached, run.engine.cost(run.workspace.least_cut_off)), *known))


def _why_unproved(run: Run[Any]) -> str:
    algorithm, weight = run.plan.algorithm, run.plan.settings.h_weight
    if algorithm.why_unproved:
        return algorithm.why_unproved
    if algorithm.is_bounding and weight != 1:
        return Message(
            "weighted-unproved", "with a weight of {weight:g}, it may cost {weight:g} times the least", weight=weight
        )
    return Message("unproved", "{name} does not show that no solution is cheaper", name=algorithm.name)


def too_dear(run: Run[Any]) -> Message:
    return cost_limit(run.plan.settings.max_cost)


def cost_limit(max_cost: Cost) -> Message:
    return Message("cost-limit", "reached the cost limit of {cost}", cost=max_cost)


def nearest(run: Run[Any], limiter: Limiter) -> Any:
    """None if the limits leave no time to replay the way there."""
    problem = run.plan.problem
    try:
        path = replay(_with_starts(run.plan), run.engine.nearest_path() or [problem.start], limiter)
    except (LimitReached, MemoryError):
        return None
    return path.result(Nearest, lower_bound=0, reason=NOT_A_GOAL, **run.facts)


def assumptions(problem: Problem, *, bounded: bool = True) -> str:
    """What a claim takes on trust, or nothing. A heuristic counts only where the claim is `bounded` by it."""
    used = [role for name, role in ROLES.items() if role.assumed and getattr(problem, name)]
    words = [role.assumed for role in used if bounded or role.gives != "estimate"]
    return reduce(_both, words) if words else ""


def _both(one: str, other: str) -> str:
    return Message("if-both", "{one} and {other}", one=one, other=other)


def _with_starts(plan: Plan[Any]) -> Problem:
    return plan.problem._replace(start=AnyOf(plan.starts)) if len(plan.starts) > 1 else plan.problem

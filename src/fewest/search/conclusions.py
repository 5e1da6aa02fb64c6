"""What a search has shown, and what it has not."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from fewest.algorithms.report import FOUND
from fewest.algorithms.workspace import plain
from fewest.errors import InputError
from fewest.limits.watch import LimitReached, Watch
from fewest.messages import Message
from fewest.problem import Cost, State
from fewest.result import Nearest, Result
from fewest.search.driver import Run
from fewest.search.replay import OVERESTIMATES, Path, exceeds, overestimate, replay, total

Label: TypeAlias = Callable[[list[State]], list[Any]]
UNPROVED = {
    "bfs": Message("bfs-uneven", "bfs finds the fewest moves, but the moves differ in cost"),
    "iddfs": Message("iddfs-uneven", "iddfs finds the fewest moves, but the moves differ in cost"),
    "dfs": Message("dfs-unproved", "dfs takes the first path that it finds"),
    "greedy": Message("greedy-unproved", "greedy search ignores the cost so far"),
    "beam": Message("beam-unproved", "beam search drops states"),
}
BEAM_RAN_DRY = Message("beam-ran-dry", "the beam ran dry; a wider one may succeed")
NEVER_MEET = Message("never-meet", "the searches from the start and from the goal can never meet")
NOT_A_GOAL = Message("not-a-goal", "it ends at the state with the least estimate, which is no goal")
NO_GOAL_REACHED = Message("no-goal-reached", "no state that can be reached from the start is a goal")


def conclude(run: Run, watch: Watch, label: Label | None = None) -> Result:
    """The result of a search that has ended."""
    result = partial(Result, algorithm=run.plan.name, **vars(run.work))
    if run.report.event == FOUND and not run.stop_reason:
        try:
            if (solved := _solved(run, result(status="solved"), watch, label)).cost <= run.plan.settings.max_cost:
                return solved
            return result(status="stopped", reason=too_dear(run), lower_bound=solved.lower_bound)
        except LimitReached as limit:
            run.stop_reason = str(limit)
    if run.stop_reason:
        return result(status="stopped", reason=run.stop_reason, lower_bound=bound_so_far(run))
    if run.workspace.is_cut_short:
        is_thorough = run.plan.name not in ("dfs", "beam")
        bound = plain(run.workspace.least_cut_off) if is_thorough else bound_so_far(run)
        return result(status="stopped", reason=too_dear(run), lower_bound=bound)
    if run.plan.name == "beam":
        return result(status="stopped", reason=BEAM_RAN_DRY, lower_bound=bound_so_far(run))
    if run.plan.name == "bidirectional":
        return result(status="unsolvable", reason=NEVER_MEET)
    counted = Message("states-in-all", "{reason} ({count:,} in all)", reason=NO_GOAL_REACHED, count=run.work.stored)
    return result(status="unsolvable", reason=NO_GOAL_REACHED if run.plan.name in ("iddfs", "idastar") else counted)


def too_dear(run: Run) -> Message:
    return Message("cost-limit", "reached the cost limit of {cost}", cost=run.plan.settings.max_cost)


def nearest(run: Run, watch: Watch) -> Nearest | None:
    """None if the limits leave no time to replay the way there."""
    try:
        path = replay(run.plan.problem, run.workspace.nearest_path(), watch)
    except (LimitReached, MemoryError):
        return None
    work: dict[str, Any] = vars(run.work) | {"algorithm": run.plan.name, "reason": NOT_A_GOAL, "lower_bound": 0}
    return Nearest(status="solved", moves=path.moves, states=path.states, cost=total(path.costs), **work)


def _solved(run: Run, result: Result, watch: Watch, label: Label | None) -> Result:
    problem, states = run.plan.problem, run.workspace.path(run.report.state)
    if problem.backward:
        states += reversed(run.workspace.reverse.path(run.report.state)[:-1])
    run.path = path = Path(label(states), states, []) if label else replay(problem, states, watch)
    result.moves, result.states = path.moves, path.states
    result.cost = len(path.moves) if label else total(path.costs)
    if problem.backward and (exceeds(result.cost, run.report.priority) or exceeds(run.report.priority, result.cost)):
        raise InputError(
            Message(
                "backward-cost",
                "`backward` must give each move the cost that `moves` does, and differs on {moves}",
                moves=repr(path.moves),
            )
        )
    if problem.heuristic and not label and (fault := overestimate(problem, path, watch)):
        result.lower_bound, result.reason = 0, fault
        return result
    run.priority = run.report.priority  # not the highest at a pause, which would depend on timing
    bound = bound_so_far(run)
    result.optimal = not exceeds(result.cost, bound)
    result.lower_bound = result.cost if result.optimal else bound
    if not result.optimal:
        result.reason = UNPROVED.get(run.plan.name) or Message(
            "weighted-unproved",
            "with a weight of {weight:g}, it may cost {weight:g} times the least",
            weight=run.plan.settings.h_weight,
        )
    return result


def bound_so_far(run: Run) -> Cost:
    """The least that a solution can cost, from how far the search has got."""
    settings = run.plan.settings
    if settings.counts_moves:
        reached = 0 if run.workspace.uneven else run.priority
    elif not settings.g_weight:
        reached = 0
    else:
        # Some open state lies on a cheapest path, and its weighted f is at most `h_weight` times that path's cost.
        reached = run.priority if settings.h_weight == 1 else run.priority / settings.h_weight
    return plain(max(min(reached, run.workspace.least_cut_off), run.first_estimate))


def merged(best: Result, latest: Result) -> Result:
    """What two searches of one problem show together."""
    both = replace(latest if latest and latest.cost < best.cost else best, engine=latest.engine)
    for name in ("expanded", "generated", "seconds", "setup_seconds"):
        setattr(both, name, getattr(best, name) + getattr(latest, name))
    both.engine_reason, both.stored = latest.engine_reason, max(best.stored, latest.stored)
    discredited = [result for result in (best, latest) if result.reason.startswith(OVERESTIMATES)]
    if discredited:
        return replace(both, optimal=False, lower_bound=0, reason=discredited[0].reason)
    bound = max(best.lower_bound, latest.lower_bound)
    if exceeds(both.cost, bound):
        return replace(both, optimal=False, lower_bound=bound, reason=latest.reason)
    return replace(both, optimal=True, lower_bound=both.cost, reason="")

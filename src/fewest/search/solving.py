"""`solve`: from a problem to a checked result."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias, Unpack

from fewest.algorithms.report import FOUND
from fewest.errors import InputError, Interrupted
from fewest.problem import Cost, Heuristic, Moves, Problem, State
from fewest.result import Result
from fewest.search.checks import check_problem
from fewest.search.driver import Driver, Run, collector_paused
from fewest.search.options import BEAM_WIDTH, Plan, plan
from fewest.search.replay import OVERESTIMATES, Path, exceeds, overestimate, replay, total
from fewest.search.watch import Limits, ProgressOption, Watch

Label: TypeAlias = Callable[[list[State]], list[Any]]
ANYTIME_WEIGHTS = (5, 3, 2, 1.5, 1.2, 1)
UNPROVED = {
    "bfs": "bfs finds the fewest moves, but the moves differ in cost",
    "iddfs": "iddfs finds the fewest moves, but the moves differ in cost",
    "dfs": "dfs takes the first path that it finds",
    "greedy": "greedy search ignores the cost so far",
    "beam": "beam search drops states",
}


def solve(
    start: State,
    moves: Moves,
    goal: Any,
    *,
    heuristic: Heuristic | None = None,
    algorithm: str = "auto",
    engine: str = "auto",
    ties: str = "deepest",
    weight: Cost = 1,
    backward: Moves | None = None,
    beam_width: int = BEAM_WIDTH,
    max_seconds: float | None = None,
    max_states: int | None = None,
    max_memory: int | None = None,
    progress: ProgressOption = None,
) -> Result:
    """Find the cheapest way from `start` to `goal`, which is a state or a function from a state to a bool.

    `moves(state)` yields or returns `(move, next_state)` or `(move, next_state, cost)`, and `backward` does the same
    for predecessors. A state is any hashable. `heuristic(state)` must never exceed the cost that remains.

    >>> solve(1, lambda n: [("add 1", n + 1), ("double", 2 * n)], 10).moves
    ['add 1', 'double', 'add 1', 'double']
    """
    return solve_problem(
        Problem(start, moves, goal, heuristic, backward),
        algorithm=algorithm,
        engine=engine,
        ties=ties,
        weight=weight,
        beam_width=beam_width,
        max_seconds=max_seconds,
        max_states=max_states,
        max_memory=max_memory,
        progress=progress,
    )


def solve_problem(
    problem: Problem,
    *,
    label: Label | None = None,
    algorithm: str = "auto",
    engine: str = "auto",
    ties: str = "deepest",
    weight: Cost = 1,
    beam_width: int = BEAM_WIDTH,
    **limits: Unpack[Limits],
) -> Result:
    """`solve` for the built-in puzzles.

    A puzzle with unit costs and a heuristic known to be admissible may pass `label`, which checks a path and names its
    moves more quickly than a replay through `problem.moves`.
    """
    check_problem(problem)
    with Watch(**limits) as watch:
        plan_for = partial(plan, problem, algorithm, ties=ties, beam_width=beam_width, max_memory=watch.max_memory)
        solver = _Solver(Driver(watch, engine), label)
        first = plan_for(weight=weight)
        if algorithm == "anytime" and problem.heuristic:
            weights = ANYTIME_WEIGHTS if weight == 1 else (weight, *(w for w in ANYTIME_WEIGHTS if w < weight))
            result = solver.improve([plan_for(weight=w) for w in weights])
        elif algorithm == "auto" and first.name == "bfs":
            result = solver.search_blind(first, plan_for(weighted=True))
        else:
            result = solver.search(first)
    result.puzzle = problem
    if solver.interrupted:
        raise Interrupted(result)
    return result


class _UnevenCosts(Exception):
    pass


class _Solver:
    def __init__(self, driver: Driver, label: Label | None) -> None:
        self.driver, self.label = driver, label
        self.interrupted = False
        self.best: Result | None = None
        self.needs_even_costs = False
        driver.on_pause = self._on_pause

    def search(self, plan: Plan) -> Result:
        run = self.driver.run(plan)
        self.interrupted = run.interrupted
        if self.needs_even_costs and run.workspace.uneven and not run.interrupted:
            raise _UnevenCosts
        with collector_paused():
            return conclude(run, self.label)

    def search_blind(self, if_even: Plan, otherwise: Plan) -> Result:
        """Breadth-first search is the quickest, but whether all moves cost 1 shows only on the way."""
        self.needs_even_costs = True
        with suppress(_UnevenCosts):
            return self.search(if_even)
        self.needs_even_costs = False
        return self.search(otherwise)

    def improve(self, plans: list[Plan]) -> Result:
        """Run weighted A* with ever smaller weights, and keep the best solution and the highest bound."""
        for next_plan in plans:
            latest = self.search(next_plan)
            self.best = _merged(self.best, latest) if self.best else latest
            if not latest or self.best.optimal:
                break
        assert self.best is not None
        return self.best

    def _on_pause(self, run: Run) -> None:
        if self.needs_even_costs and run.workspace.uneven:
            raise _UnevenCosts
        if self.best:
            self.driver.report_progress(run, lower_bound=max(_bound(run), self.best.lower_bound), cost=self.best.cost)
        else:
            self.driver.report_progress(run, lower_bound=_bound(run))


def conclude(run: Run, label: Label | None = None) -> Result:
    """The result of a search that has ended."""
    result = partial(Result, algorithm=run.plan.name, **vars(run.work))
    if run.stop_reason:
        return result(status="stopped", reason=run.stop_reason, lower_bound=_bound(run))
    if run.report.event == FOUND:
        return _solved(run, result(status="solved"), label)
    if run.plan.name == "beam":
        return result(status="stopped", reason="the beam ran dry; a wider one may succeed", lower_bound=_bound(run))
    if run.plan.name == "bidirectional":
        return result(status="unsolvable", reason="the searches from the start and from the goal can never meet")
    counted = "" if run.plan.name in ("iddfs", "idastar") else f" ({run.work.stored:,} in all)"
    return result(status="unsolvable", reason=f"no state that can be reached from the start is a goal{counted}")


def _solved(run: Run, result: Result, label: Label | None) -> Result:
    problem, states = run.plan.problem, run.workspace.path(run.report.state)
    if problem.backward:
        states += reversed(run.workspace.reverse.path(run.report.state)[:-1])
    path = Path(label(states), states, []) if label else replay(problem, states)
    result.moves, result.states = path.moves, path.states
    result.cost = len(path.moves) if label else total(path.costs)
    if problem.backward and (exceeds(result.cost, run.report.priority) or exceeds(run.report.priority, result.cost)):
        raise InputError(f"`backward` must give each move the cost that `moves` does, and differs on {path.moves!r}")
    if problem.heuristic and not label and (fault := overestimate(problem, path)):
        result.lower_bound, result.reason = 0, fault
        return result
    run.priority = run.report.priority  # not the highest at a pause, which would depend on timing
    bound = _bound(run)
    result.optimal = not exceeds(result.cost, bound)
    result.lower_bound = result.cost if result.optimal else bound
    if not result.optimal:
        weight = run.plan.settings.h_weight
        result.reason = UNPROVED.get(
            run.plan.name, f"with a weight of {weight:g}, it may cost {weight:g} times the least"
        )
    return result


def _bound(run: Run) -> Cost:
    """The least that a solution can cost, from how far the search has got."""
    settings = run.plan.settings
    if settings.counts_moves:
        reached = 0 if run.workspace.uneven else run.priority
    elif not settings.g_weight:
        reached = 0
    else:
        # Some open state lies on a cheapest path, and its weighted f is at most `h_weight` times that path's cost.
        reached = run.priority if settings.h_weight == 1 else run.priority / settings.h_weight
    bound = max(reached, run.first_estimate)
    return int(bound) if isinstance(bound, float) and bound.is_integer() else bound


def _merged(best: Result, latest: Result) -> Result:
    """What two searches of one problem show together."""
    merged = replace(latest if latest and latest.cost < best.cost else best, engine=latest.engine)
    for name in ("expanded", "generated", "seconds", "setup_seconds"):
        setattr(merged, name, getattr(best, name) + getattr(latest, name))
    merged.engine_reason, merged.stored = latest.engine_reason, max(best.stored, latest.stored)
    discredited = [result for result in (best, latest) if result.reason.startswith(OVERESTIMATES)]
    if discredited:
        return replace(merged, optimal=False, lower_bound=0, reason=discredited[0].reason)
    bound = max(best.lower_bound, latest.lower_bound)
    if exceeds(merged.cost, bound):
        return replace(merged, optimal=False, lower_bound=bound, reason=latest.reason)
    return replace(merged, optimal=True, lower_bound=merged.cost, reason="")

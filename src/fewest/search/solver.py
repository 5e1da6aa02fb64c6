"""Turns the runs of one call into its result: replayed, questioned, and the best of them."""

from dataclasses import replace
from math import inf
from typing import Any, NamedTuple

from fewest.algorithms.record import Plan
from fewest.costs import shown
from fewest.errors import Interrupted
from fewest.messages import Message
from fewest.problem import Cost, Problem
from fewest.result import Result
from fewest.search.best import BestSoFar
from fewest.search.driver import Driver
from fewest.search.options import Options
from fewest.search.replay import Path, Unrepeatable, overestimate
from fewest.search.run import UNFINISHED, Observer, Run
from fewest.search.spot_checks.sampling import SpotChecks
from fewest.search.verdicts import Label, assumptions, best_held, bound_so_far, nearest, solution_of, verdict


class Ending(NamedTuple):
    """Of one search."""

    expanded: int = 0
    is_solved: bool = False
    is_spent: bool = False
    has_met_limit: bool = False


class Solver(Observer):
    """`note` how each search ended, until it `is_done`. Only its `answer` has gains as the user gave them."""

    latest, is_done = Ending(), False
    _announced: Cost = inf

    def __init__(self, problem: Problem, driver: Driver, options: Options, label: Label | None = None) -> None:
        self._problem, self._driver, self._label, self._on_solution = problem, driver, label, options.on_solution
        self._limiter, self._checks = driver.limiter, driver.checks
        self._finds_nearest = options.finds_nearest and not problem.maximizes
        self._floor = -inf if problem.maximizes else 0
        self.best, self._path = BestSoFar(floor=self._floor), Path([], [], [])
        driver.details = self.details
        if self._on_solution:
            driver.observe(self)

    @property
    def best_cost(self) -> Cost:
        return self.best.result.cost if self.best.result else inf

    def search(self, plan: Plan[Any]) -> None:
        """A compiled path that does not replay is no proof of the user's fault, so the interpreter decides."""
        run = self._driver.run(plan)
        try:
            self.note(run)
        except Unrepeatable:
            if run.work.engine == "python":
                raise
            del run
            self._driver.refusal = "the compiled path does not replay; please report this as a bug"
            self.note(self._driver.run(plan))

    def pause(self, run: Run[Any]) -> None:
        self.offer(run, bound_so_far(run))

    def offer(self, run: Run[Any], bound: Cost = None) -> None:
        """Take the solution of a search that has not ended, or whose work and proof do not count, if it is better."""
        if not best_held(run) < self.best_cost or not (path := solution_of(run, self._limiter, self._label)):
            return
        found = path.result(reason=UNFINISHED, algorithm=run.plan.algorithm.name)
        if found.cost >= self.best_cost or found.cost > run.plan.settings.max_cost:
            return
        found.lower_bound = self._floor if bound is None else min(bound, found.cost)
        fault, self._path = overestimate(run.plan.problem, path, self._limiter), path
        self.best.note(found)
        if fault:
            self.best.discredit(fault)
        self._announce(optimal=False, reason=fault or UNFINISHED, engine=run.work.engine)

    def note(self, run: Run[Any]) -> None:
        """Raises `Interrupted` after Ctrl-C."""
        problem, path, fault = run.plan.problem, None, None
        with run.stop:
            found = solution_of(run, self._limiter, self._label)
            fault = overestimate(problem, found, self._limiter) if found and not self._label else None
            path = found
        latest = verdict(run, path)
        if not latest and not self.best.result and self._finds_nearest and problem.heuristic:
            with run.stop:
                latest.nearest = nearest(run, self._limiter)
        best = self.best.note(latest)
        if path and path.states is best.states:
            self._path = path
        is_proved = best.status == "unsolvable" or (best.optimal and not fault)
        if self._checks and is_proved:
            with run.stop:
                fault = self._question(best, run, self._checks)
        if fault:
            self.best.discredit(fault)
            self._driver.distrust(run)
        has_met_limit = bool(run.stop.reason) and not run.is_spent
        self.latest = Ending(run.work.expanded, bool(latest), run.is_spent, has_met_limit)
        self.is_done = is_proved or (has_met_limit and self._limiter.seconds_left <= 0)
        self._announce()
        if run.stop.is_interrupt:
            raise Interrupted(self.answer())

    def answer(self) -> Result:
        best, problem = self.best.result, self._problem
        assert best is not None
        for result in (best, best.nearest):
            if result is not None:
                result.puzzle = problem
        cost, bound = shown(problem, best.cost), shown(problem, best.lower_bound)
        if problem.maximizes:
            return replace(best, cost=cost, lower_bound=cost, upper_bound=bound)
        return best if cost is best.cost and bound is best.lower_bound else replace(best, cost=cost, lower_bound=bound)

    def _announce(self, **changes: Any) -> None:
        if self._on_solution and self.best_cost < self._announced:
            self._announced = self.best_cost
            self._on_solution(replace(self.answer(), **changes))

    def _question(self, best: Result, run: Run[Any], checks: SpotChecks) -> Message | None:
        """Say what a claim rests on. Gives words for an overestimate, if one shows that the claim is wrong."""
        problem = run.plan.problem
        if best.status == "unsolvable":
            best.assumes = assumptions(problem._replace(backward=None), bounded=problem.maximizes)
            return checks.pruning_fault(run, None)
        if best.cost != self._floor:
            best.assumes = assumptions(problem)
            return checks.pruning_fault(run, self._path) or checks.heuristic_fault(run, self._path)
        return None

    def details(self, run: Run[Any]) -> dict[str, Any]:
        """For a report of progress."""
        best, cost = self.best.result, min(self.best_cost, best_held(run))
        bound = min(cost, max(bound_so_far(run), self._floor if best is None else best.lower_bound))
        name = "upper_bound" if self._problem.maximizes else "lower_bound"
        return {name: shown(self._problem, bound), "cost": shown(self._problem, cost) if cost < inf else None}

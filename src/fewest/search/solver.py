"""Goes through the searches of a strategy, and keeps the best solution and the highest bound."""

from collections.abc import Iterator
from dataclasses import replace

from fewest.errors import Interrupted
from fewest.limits.watch import INTERRUPTED
from fewest.problem import Problem
from fewest.result import Result
from fewest.search.assumptions import assumptions
from fewest.search.conclusions import Label, bound_so_far, conclude, merged, nearest
from fewest.search.driver import Driver, Run
from fewest.search.options import Plan, Strategy
from fewest.search.replay import Path


class UnevenCosts(Exception):
    """Ends a breadth-first search that has met a move that does not cost 1."""


class Solver:
    """Run each of `plans()` and `note` how it ended, or go on to the next after `UnevenCosts`."""

    def __init__(self, problem: Problem, strategy: Strategy, driver: Driver, label: Label | None = None) -> None:
        self._problem, self._strategy, self._driver, self._label = problem, strategy, driver, label
        self.best: Result | None = None
        self._needs_even_costs = self._is_done = False
        self._path = Path([], [], [])  # of the best solution
        driver.on_pause = self._on_pause

    def plans(self) -> Iterator[Plan]:
        plans, if_uneven = self._strategy
        self._needs_even_costs = if_uneven is not None
        for plan in plans:
            yield plan
            if self._is_done:
                return
        if if_uneven:
            self._needs_even_costs = False
            yield if_uneven()

    def note(self, run: Run) -> None:
        if self._needs_even_costs and run.workspace.uneven and not run.interrupted:
            raise UnevenCosts
        try:
            latest = conclude(run, self._driver.watch, self._label)
            if not latest and self.best is None and run.plan.settings.finds_nearest:
                latest.nearest = nearest(run, self._driver.watch)
        except KeyboardInterrupt:
            run.stop_reason, run.interrupted = INTERRUPTED, True
            latest = conclude(run, self._driver.watch)
        self.best = best = merged(self.best, latest) if self.best else latest
        best.puzzle = self._problem
        if best.nearest:
            best.nearest.puzzle = self._problem
        if run.path and run.path.states is best.states:
            self._path = run.path
        self._is_done = not latest or best.optimal or self._needs_even_costs
        if best.status == "unsolvable" and self._driver.checks:
            best.assumes = assumptions(run.plan.problem._replace(backward=None), bounded=False)
        if best.optimal and self._driver.checks:
            try:
                self._question(best, run)
            except KeyboardInterrupt:
                run.interrupted = True
        if run.interrupted:
            raise Interrupted(self.best)

    def _question(self, best: Result, run: Run) -> None:
        """Say what the claim of optimality rests on, and withdraw it if that is found wrong."""
        problem, checks = run.plan.problem, self._driver.checks
        best.assumes = assumptions(problem) if best.cost else ""
        if not (best.cost and problem.heuristic and checks):
            return
        if fault := checks.heuristic_fault(problem, run.workspace, run.work, self._path):
            self.best = replace(best, optimal=False, assumes="", lower_bound=0, reason=fault)

    def _on_pause(self, run: Run) -> None:
        if self._needs_even_costs and run.workspace.uneven:
            raise UnevenCosts
        if self._driver.watch.is_shown:
            best, bound = self.best, bound_so_far(run)
            self._driver.report_progress(
                run, lower_bound=max(bound, best.lower_bound) if best else bound, cost=best.cost if best else None
            )

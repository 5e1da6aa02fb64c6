"""Turns the runs of one call into its result: replayed, questioned, and the best of them."""

from typing import Any

from fewest.errors import Interrupted
from fewest.messages import Message
from fewest.problem import Problem
from fewest.result import Result
from fewest.search.best import BestSoFar
from fewest.search.driver import Driver
from fewest.search.replay import Path, overestimate
from fewest.search.run import NotingStops, Run
from fewest.search.spot_checks.sampling import SpotChecks
from fewest.search.verdicts import Label, assumptions, bound_so_far, nearest, solution_of, verdict


class Solver:
    """`note` how each search ended, until it `is_done`."""

    def __init__(
        self, problem: Problem, driver: Driver, label: Label | None = None, *, finds_nearest: bool = True
    ) -> None:
        self._problem, self._watch, self._checks, self._label = problem, driver.watch, driver.checks, label
        self._finds_nearest, self._path = finds_nearest, Path([], [], [])  # of the best solution
        self.best, self.is_done, self._distrust = BestSoFar(), False, driver.distrust

    def note(self, run: Run[Any]) -> None:
        """Raises `Interrupted` after Ctrl-C."""
        problem, path, fault = run.plan.problem, None, None
        with NotingStops(run):
            found = solution_of(run, self._watch, self._label)
            fault = overestimate(problem, found, self._watch) if found and not self._label else None
            path = found
        latest = verdict(run, path)
        if not latest and self.best.result is None and self._finds_nearest and problem.heuristic:
            with NotingStops(run):
                latest.nearest = nearest(run, self._watch)
        best = self.best.note(latest)
        if path and path.states is best.states:
            self._path = path
        self.is_done = not latest or (best.optimal and not fault)
        if self._checks and self.is_done:
            with NotingStops(run):
                fault = self._question(best, run, self._checks)
        if fault:
            self.best.discredit(fault)
            self._distrust(run)
        for result in (best, best.nearest):
            if result is not None:
                result.puzzle = self._problem
        if run.interrupted:
            raise Interrupted(best)

    def _question(self, best: Result, run: Run[Any], checks: SpotChecks) -> Message | None:
        """Say what a claim rests on. Gives words for an overestimate, if one shows that the claim is wrong."""
        problem = run.plan.problem
        if best.status == "unsolvable":
            best.assumes = assumptions(problem._replace(backward=None), bounded=False)
        elif best.optimal and best.cost:
            best.assumes = assumptions(problem)
            return checks.heuristic_fault(run, self._path)
        return None

    def details(self, run: Run[Any]) -> dict[str, Any]:
        """For a report of progress."""
        best, bound = self.best.result, bound_so_far(run)
        return {"lower_bound": max(bound, best.lower_bound), "cost": best.cost} if best else {"lower_bound": bound}

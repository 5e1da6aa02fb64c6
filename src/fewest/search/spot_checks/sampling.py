"""Tests the user's functions on a sample of a search's states, before a claim is made that rests on them.

The checks read an engine only while its search is paused or over, and are the same for every engine.
"""

from math import inf
from typing import Any

from fewest.algorithms.report import FOUND
from fewest.errors import InputError
from fewest.limits.limiter import Limiter
from fewest.messages import Message
from fewest.problem import NO_GOAL, Problem, State, Step, each_of
from fewest.result import Statistics
from fewest.search.checks import StateChanged, check_first_steps, state_changed
from fewest.search.merging import Merging
from fewest.search.replay import Path, unrepeatable
from fewest.search.run import Run
from fewest.search.spot_checks.budget import FEWEST_EXPANSIONS, Budget, TrackRecord, cheapest_steps
from fewest.search.spot_checks.keyed import KeyedView
from fewest.search.spot_checks.merges import check_merges, sweep_merges
from fewest.search.spot_checks.moves import check_backward, check_repeatable, check_unchanged

UNCHANGING = (int, float, str, bytes, tuple, frozenset)
FIRST_LOOK = 4096  # expansions; a long search is looked at again whenever it has grown fourfold
MOST_EXTRA = 300  # expansions
CALLS_PER_EXPANSION = 4  # of `backward`, to check the moves of one state
CALLS_PER_MERGE = 8  # of `moves`, to find two states with one key and follow them a little
SWEEP_SECONDS, UNSOLVABLE_SWEEP_SECONDS, SWEPT_PER_SECOND = 0.04, 0.4, 50_000

_track_record = TrackRecord()


class SpotChecks:
    """For the searches of one call, which `counts` solutions or looks for only one."""

    def __init__(self, problem: Problem, limiter: Limiter, *, counts: bool = False, tests_key: bool = True) -> None:
        self._limiter, self._counts, self._tests_key, self._next_look = limiter, counts, tests_key, FIRST_LOOK
        self._least = 0 if _track_record.is_clean(problem) else FEWEST_EXPANSIONS
        self._first_steps: list[Step] | None = None
        self._problem, self._start_keys = problem, _keys_of_starts(problem)

    def look(self, run: Run[Any]) -> None:
        """After each slice."""
        problem, work = run.plan.problem, run.work
        if run.is_over:
            if run.report.event != FOUND or self._is_due(work):
                _track_record.after(self._check, run, self._least)
        elif not work.expanded and self._first_steps is None:
            self._first_steps = check_first_steps(problem.moves, problem.start, problem.key)
        elif work.expanded >= self._next_look:
            self._next_look = 4 * work.expanded
            _track_record.after(self._check, run, 0)

    def check_order(self, run: Run[Any]) -> None:
        """If a search has raised or run dry within one move of its ends, its steps may be in another order."""
        if run.work.stored <= len(run.plan.starts) + len(run.plan.goals) + len(self._first_steps or ()):
            from fewest.search.spot_checks.forms import check_order

            check_order(run.plan.problem)

    def heuristic_fault(self, run: Run[Any], path: Path, *, ties: bool = False) -> Message | None:
        """Words for an overestimate that hid a better solution than `path`, or with `ties` one as good."""
        problem, engine, work = run.plan.problem, run.engine, run.work
        if not problem.heuristic or problem.maximizes or not self._is_due(work):
            return None
        from fewest.search.spot_checks.heuristic import Probe

        budget = Budget(max(self._least, _extra(work.expanded // 10, work)), work, self._limiter)
        view, is_table = KeyedView(problem), hasattr(problem.heuristic, "is_pattern_table")
        path = path._replace(states=[*map(view.keyed, path.states)])
        probe = Probe(view.problem, path, view.of_keyed(engine.cost_of), ties=ties, is_table=is_table)
        others, half = list[State](), Budget(budget.size // 2, Statistics(), self._limiter)
        for state in half.while_left(path.states[:-1]):
            others += half.expand(view.problem.moves, state) or ()
        others += map(view.keyed, engine.sample(budget.size))
        open_states = {view.keyed(state): g for state, g in engine.frontier(budget.size)}
        return _track_record.after(probe.find_fault, open_states, others, budget)

    def pruning_fault(self, run: Run[Any], path: Path | None) -> Message | None:
        """Words for a bound on gains that hid a better solution than `path`. A wrong `dominance` is an `InputError`."""
        problem, engine, work = run.plan.problem, run.engine, run.work
        if not (problem.dominance or (problem.maximizes and problem.heuristic)) or not self._is_due(work):
            return None
        from fewest.search.spot_checks.hindsight import Hindsight

        view, budget = KeyedView(problem), Budget(CALLS_PER_MERGE * FEWEST_EXPANSIONS, work, self._limiter)
        path = path and path._replace(states=[*map(view.keyed, path.states)])
        costs = {view.keyed(state): engine.cost_of(state) for state in engine.sample(FEWEST_EXPANSIONS)}
        stored = {state: g for state, g in costs.items() if -inf < g < inf}
        return _track_record.after(Hindsight(view.problem, budget, work.seconds).find_fault, path, stored)

    def check_key(self, run: Run[Any], least: int = FEWEST_EXPANSIONS) -> None:
        problem, engine, work = run.plan.problem, run.engine, run.work
        if problem.key and self._tests_key:
            budget = Budget(CALLS_PER_MERGE * least, work, self._limiter)
            states = [*engine.sample(budget.size // CALLS_PER_MERGE), problem.start]
            check_merges(merging := Merging(problem, counts=self._counts), states, engine.representative, budget)
            seconds = SWEEP_SECONDS if run.report.event == FOUND else UNSOLVABLE_SWEEP_SECONDS
            has_claim = run.is_over and not run.stop.reason and problem.goal is not NO_GOAL
            if least and has_claim and work.stored <= seconds * SWEPT_PER_SECOND:
                sweep_merges(merging, problem.start, seconds, Budget(2 * work.stored, work, self._limiter))

    def _is_due(self, work: Statistics) -> bool:
        return self._least > 0 or work.expanded >= 10 * FEWEST_EXPANSIONS

    def _check(self, run: Run[Any], least: int) -> None:
        if run.report.event != FOUND:
            self._check_form(run)
        self._check_moves(run, Budget(least, run.work, self._limiter), least)

    def _check_form(self, run: Run[Any]) -> None:
        from fewest.search.spot_checks.goal import check_goal

        problem, engine = run.plan.problem, run.engine
        if run.is_over:
            self.check_order(run)
        if problem.goal is None or not problem.key:
            check_goal(problem.goal, engine.sample(FEWEST_EXPANSIONS), engine.has, is_over=run.is_over)

    def _check_moves(self, run: Run[Any], budget: Budget, least: int) -> None:
        problem, engine, work = run.plan.problem, run.engine, run.work
        view = KeyedView(problem)
        if _keys_of_starts(self._problem) != self._start_keys:  # by a later state that shares a part with one
            raise StateChanged(state_changed(problem.start))
        # Asking twice now would miss a function that remembers what it has given.
        first = None if self._first_steps is None else cheapest_steps(view.keyed_steps(self._first_steps))
        if first is not None and budget.expand(view.problem.moves, view.problem.start) != first:
            raise InputError(unrepeatable(problem.start))
        if not budget.size:
            return
        sample = engine.sample(budget.size // 2)
        if problem.key or not isinstance(problem.start, UNCHANGING):
            for state in budget.while_left(sample):
                check_unchanged(problem, state)
        states = [*map(view.keyed, sample)]
        check_repeatable(view.problem.moves, states, budget)
        self.check_key(run, least)
        if problem.backward:
            states = [view.problem.start, *states, *map(view.keyed, engine.sample(budget.size // 4, side=1))]
            expansions = least and max(least, _extra(2 * work.expanded, work))
            check_backward(view.problem, states, Budget(CALLS_PER_EXPANSION * expansions, work, self._limiter))


def _keys_of_starts(problem: Problem) -> list[Any]:
    return [*map(problem.key, each_of(problem.start))] if problem.key else []


def _extra(expansions: int, work: Statistics) -> int:
    """A search of middling size can spare a larger share than a long one. It is too short to have been compiled."""
    return min(expansions, MOST_EXTRA) if work.engine == "python" else 0

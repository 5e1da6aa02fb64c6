"""`check_heuristic`: whether a heuristic can be trusted."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Unpack

from fewest.algorithms.consistency import INCONSISTENCY
from fewest.algorithms.record import Algorithm, Plan
from fewest.algorithms.report import FOUND
from fewest.algorithms.to_goal import TO_GOAL
from fewest.costs import checked_heuristic, plain, step_cost
from fewest.errors import Interrupted
from fewest.keywords import checks_keywords
from fewest.limits.limiter import Limiter, Limits
from fewest.problem import Cost, Heuristic, Key, Moves, Problem, State, goal_test
from fewest.result import Statistics
from fewest.search.best import SUMMED
from fewest.search.checks import check_function, posed
from fewest.search.driver import Driver
from fewest.search.options import EngineName, plan
from fewest.search.run import Run
from fewest.search.spot_checks.sampling import SpotChecks


class Overestimate(NamedTuple):
    state: State
    estimate: Cost
    true_cost: Cost  # if the check has a `reason`, only the cost of some path, which the true cost cannot exceed


class Inconsistency(NamedTuple):
    """A move along which the estimate falls by more than the move costs."""

    state: State
    estimate: Cost
    move: Any
    cost: Cost
    next_state: State
    next_estimate: Cost


@dataclass(kw_only=True, repr=False)
class HeuristicCheck(Statistics):
    """It is true when the heuristic is proved admissible. A verdict is None where a limit left it open."""

    admissible: bool | None = None
    consistent: bool | None = None
    counterexample: Overestimate | Inconsistency | None = None  # the first kind whenever one was found
    checked: int = 0  # the states that were examined, which are those fewest moves from the start
    reason: str = ""  # the limit that cut it short

    def __bool__(self) -> bool:
        return bool(self.admissible)

    def __str__(self) -> str:
        match self.counterexample:
            case Overestimate(state, estimate, cost):
                cost = f"at most {cost}" if self.reason else cost
                return f"Not admissible: it gives {estimate} for {state!r}, from which a goal costs {cost}"
            case Inconsistency(state, estimate, move, cost, _, next_estimate):
                verdict = "Admissible, but not consistent" if self.admissible else "Not consistent"
                fall = f"from {estimate} to {next_estimate} on the move {move!r} from {state!r}, which costs {cost}"
                undecided = f"; whether it is admissible is not known ({self.reason})" if self.reason else ""
                return f"{verdict}: it falls {fall}{undecided}"
        if self.reason:
            return f"Not decided: no fault in the {self.checked:,} states nearest the start ({self.reason})"
        return f"Admissible and consistent on all {self.checked:,} states"

    def __repr__(self) -> str:
        return f"<HeuristicCheck: {self}>"


@checks_keywords(Limits)
def check_heuristic(
    start: State,
    moves: Moves,
    goal: Any,
    heuristic: Heuristic,
    *,
    key: Key | None = None,
    yields: str | None = None,
    engine: EngineName = "auto",
    **limits: Unpack[Limits],
) -> HeuristicCheck:
    """Hold `heuristic` to the true costs, on every state that can be reached from `start`.

    It is admissible if it never exceeds the cost that remains. It is consistent if it is 0 at each goal and no move
    lowers it by more than the move costs. An excess below both 1 and one part in 10**12 is taken for rounding.

    >>> check_heuristic(3, lambda n: [("down", n - 1)] if n else [], 0, lambda n: n * n).counterexample
    Overestimate(state=2, estimate=4, true_cost=2)
    """
    check_function("heuristic", heuristic)
    problem = posed(Problem(start, moves, goal, heuristic, key=key), yields)
    with Limiter(**limits) as limiter:
        return _Audit(Driver(limiter, engine, SpotChecks(problem, limiter)), problem).conduct()


class _Audit:
    def __init__(self, driver: Driver, problem: Problem) -> None:
        self.driver, self.problem = driver, problem
        self.estimate = checked_heuristic(problem.heuristic)
        self.check = HeuristicCheck()

    def conduct(self) -> HeuristicCheck:
        """A consistent heuristic is admissible, so true costs are worked out only for one that is not."""
        suspects = self._suspects(INCONSISTENCY)
        self.check.checked = self.check.expanded
        if not suspects:
            return self.check if self.check.reason else replace(self.check, admissible=True, consistent=True)
        (state, _), self.check.consistent = suspects[0], False
        if not goal_test(self.problem)(state) or not self.estimate(state):
            self.check.counterexample = self._inconsistency(state)
            suspects = self._suspects(TO_GOAL)
        if not suspects:
            return self.check if self.check.reason else replace(self.check, admissible=True, checked=self.check.stored)
        state, known_cost = suspects[0]
        overestimate = Overestimate(state, self.estimate(state), self._true_cost(state, known_cost))
        return replace(self.check, admissible=False, counterexample=overestimate)

    def _suspects(self, algorithm: Algorithm[Any]) -> list[tuple[State, Cost]]:
        """What it found, if anything: a state, and its report's priority."""
        run = self._run(plan(self.problem, algorithm, quota=1))
        if run.report.event != FOUND:
            return []
        return [(run.engine.state(run.report.state), run.report.priority)]

    def _inconsistency(self, state: State) -> Inconsistency:
        step = min(self.problem.moves(state), key=lambda step: step_cost(step) + self.estimate(step[1]))
        return Inconsistency(state, self.estimate(state), step[0], step_cost(step), step[1], self.estimate(step[1]))

    def _true_cost(self, state: State, known_cost: Cost) -> Cost:
        """A cheaper path may lead through states that the audit had not come to."""
        if not known_cost:
            return 0
        self.driver.checks = None  # they know the first steps of the other start
        report = self._run(plan(self.problem._replace(start=state), "dijkstra")).report
        return plain(report.priority if report.event == FOUND else known_cost)

    def _run(self, next_plan: Plan[Any]) -> Run[Any]:
        run, check = self.driver.run(next_plan), self.check
        for name in SUMMED:
            setattr(check, name, getattr(check, name) + getattr(run.work, name))
        check.stored, check.reason = max(check.stored, run.work.stored), run.stop.reason
        if check.engine != "native":
            check.engine, check.engine_reason = run.work.engine, run.work.engine_reason
        if run.stop.is_interrupt:
            check.checked = check.checked or check.expanded
            raise Interrupted(check)
        return run

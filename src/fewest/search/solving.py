"""`solve`: from a problem to a checked result."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, Unpack

from fewest.errors import Interrupted
from fewest.keywords import checks_keywords
from fewest.limits.watch import Limits, ProgressOption, Watch
from fewest.problem import Cost, MovesOf, MoveT, Problem, StateT
from fewest.result import Result
from fewest.search.checks import check_problem
from fewest.search.conclusions import Label, bound_so_far, conclude, merged
from fewest.search.driver import Driver, Run
from fewest.search.garbage import collector_paused
from fewest.search.options import BEAM_WIDTH, AlgorithmName, EngineName, Plan, Strategy, Ties, strategy


@checks_keywords()
def solve(
    start: StateT,
    moves: MovesOf[StateT, MoveT],
    goal: Callable[[StateT], object] | Hashable,
    *,
    heuristic: Callable[[StateT], Cost] | None = None,
    algorithm: AlgorithmName = "auto",
    engine: EngineName = "auto",
    ties: Ties = "deepest",
    weight: Cost = 1,
    backward: MovesOf[StateT, Any] | None = None,
    beam_width: int = BEAM_WIDTH,
    max_seconds: float | None = None,
    max_states: int | None = None,
    max_memory: int | None = None,
    progress: ProgressOption = None,
) -> Result[StateT, MoveT]:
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
    table_size: int | None = None,
    **limits: Unpack[Limits],
) -> Result:
    """`solve` for the built-in puzzles.

    A puzzle with unit costs and a heuristic known to be admissible may pass `label`, which checks a path and names its
    moves more quickly than a replay through `problem.moves`.
    """
    check_problem(problem)
    with Watch(**limits) as watch:
        plans = strategy(
            problem,
            algorithm,
            ties=ties,
            weight=weight,
            beam_width=beam_width,
            table_size=table_size,
            max_memory=watch.max_memory,
        )
        return _Solver(problem, Driver(watch, engine), label).solve(plans)


class _UnevenCosts(Exception):
    pass


class _Solver:
    def __init__(self, problem: Problem, driver: Driver, label: Label | None) -> None:
        self._problem, self._driver, self._label = problem, driver, label
        self._best: Result | None = None
        self._needs_even_costs = False
        driver.on_pause = self._on_pause

    @collector_paused()
    def solve(self, strategy: Strategy) -> Result:
        """Keep the best solution and the highest bound of the strategy's searches."""
        for plan in strategy.plans:
            run = self._run(plan, strategy.if_uneven)
            latest = conclude(run, self._label)
            self._best = best = merged(self._best, latest) if self._best else latest
            best.puzzle = self._problem
            if run.interrupted:
                raise Interrupted(best)
            del run  # before the next search needs the memory
            if not latest or best.optimal:
                break
        return best

    def _run(self, plan: Plan, if_uneven: Plan | None) -> Run:
        if if_uneven:
            self._needs_even_costs = True
            with suppress(_UnevenCosts):
                run = self._driver.run(plan)
                if run.interrupted or not run.workspace.uneven:
                    return run
            self._needs_even_costs = False
        return self._driver.run(if_uneven or plan)

    def _on_pause(self, run: Run) -> None:
        if self._needs_even_costs and run.workspace.uneven:
            raise _UnevenCosts
        best, bound = self._best, bound_so_far(run)
        self._driver.report_progress(
            run, lower_bound=max(bound, best.lower_bound) if best else bound, cost=best.cost if best else None
        )

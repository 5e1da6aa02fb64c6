"""`solve`: from a problem to a checked result."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from fewest.errors import InputError
from fewest.keywords import checks_keywords
from fewest.limits.watch import Limits, ProgressOption, Watch
from fewest.messages import Message
from fewest.problem import AnyOf, Cost, MovesOf, MoveT, Problem, StateT
from fewest.result import Result
from fewest.search.checks import check_problem
from fewest.search.conclusions import Label
from fewest.search.driver import Driver
from fewest.search.garbage import CollectorPaused
from fewest.search.options import BEAM_WIDTH, AlgorithmName, EngineName, OwnOptions, Plan, Ties, strategy
from fewest.search.scaling import PLAIN, Drivers, FileName, Scaling, plain_drivers
from fewest.search.solver import Solver, UnevenCosts
from fewest.search.spot_checks import SpotChecks

if TYPE_CHECKING:
    from concurrent.futures import Executor


@checks_keywords()
def solve(
    start: StateT | AnyOf[StateT],
    moves: MovesOf[StateT, MoveT],
    goal: Callable[[StateT], object] | Hashable,
    *,
    heuristic: Callable[[StateT], Cost] | None = None,
    algorithm: AlgorithmName = "auto",
    engine: EngineName = "auto",
    ties: Ties = "deepest",
    weight: Cost = 1,
    backward: MovesOf[StateT, Any] | None = None,
    key: Callable[[StateT], Hashable] | None = None,
    beam_width: int = BEAM_WIDTH,
    max_cost: Cost = None,
    max_seconds: float | None = None,
    max_states: int | None = None,
    max_memory: int | None = None,
    progress: ProgressOption = None,
    workers: int | None = None,
    checkpoint: FileName | None = None,
    executor: Executor | None = None,
) -> Result[StateT, MoveT]:
    """Find the cheapest way from `start` to `goal`, which is a state or a function from a state to a bool.

    `moves(state)` yields or returns `(move, next_state)` or `(move, next_state, cost)`, and `backward` does the same
    for predecessors. A state is any hashable. `heuristic(state)` must never exceed the cost that remains.
    States with equal `key(state)` count as one. Only solutions within `max_cost` are looked for.

    >>> solve(1, lambda n: [("add 1", n + 1), ("double", 2 * n)], 10).moves
    ['add 1', 'double', 'add 1', 'double']
    """
    is_plain = (workers, checkpoint, executor) == PLAIN
    return solve_problem(
        Problem(start, moves, goal, heuristic, backward, key),
        drivers=plain_drivers if is_plain else partial(Scaling(workers, checkpoint, executor).drivers, "solve"),
        is_trusted=False,
        algorithm=algorithm,
        engine=engine,
        ties=ties,
        weight=weight,
        beam_width=beam_width,
        max_cost=max_cost,
        max_seconds=max_seconds,
        max_states=max_states,
        max_memory=max_memory,
        progress=progress,
    )


@checks_keywords(OwnOptions)
def solve_many(
    starts: Iterable[StateT],
    moves: MovesOf[StateT, MoveT],
    goal: Callable[[StateT], object] | Hashable,
    *,
    heuristic: Callable[[StateT], Cost] | None = None,
    backward: MovesOf[StateT, Any] | None = None,
    key: Callable[[StateT], Hashable] | None = None,
    workers: int | None = None,
    checkpoint: FileName | None = None,
    executor: Executor | None = None,
    **options: Unpack[OwnOptions],
) -> Iterator[Result[StateT, MoveT]]:
    """`solve` for each start, as the results are read. The limits apply to each, and one compilation serves all.

    >>> [result.cost for result in solve_many([1, 3], lambda n: [("add 1", n + 1), ("double", 2 * n)], 12)]
    [4, 2]
    """
    if not isinstance(starts, Iterable):
        kind = type(starts).__name__
        raise InputError(Message("starts-not-iterable", "starts must be a collection of states, not {kind}", kind=kind))
    if (scaling := Scaling(workers, checkpoint, executor)) != PLAIN:
        from fewest.search.scaling.many import solve_each

        scaling.check()
        progress, problem = options.pop("progress", None), Problem(None, moves, goal, heuristic, backward, key)
        return solve_each(partial(solve_problem, is_trusted=False, **options), problem, starts, scaling, progress)
    return (
        solve_problem(Problem(start, moves, goal, heuristic, backward, key), is_trusted=False, **options)
        for start in starts
    )


def solve_problem(
    problem: Problem,
    *,
    is_trusted: bool = True,
    label: Label | None = None,
    algorithm: str = "auto",
    engine: str = "auto",
    ties: str = "deepest",
    weight: Cost = 1,
    beam_width: int = BEAM_WIDTH,
    table_size: int | None = None,
    max_cost: Cost = None,
    finds_nearest: bool = False,
    drivers: Drivers = plain_drivers,
    **limits: Unpack[Limits],
) -> Result:
    """`solve` for the built-in puzzles, whose functions are trusted and so get no spot checks.

    A puzzle with unit costs and a heuristic known to be admissible may pass `label`, which checks a path and names its
    moves more quickly than a replay through `problem.moves`.
    """
    check_problem(problem)
    with drivers(problem) as make_driver, Watch(**limits) as watch, CollectorPaused():
        plans = strategy(
            problem,
            algorithm,
            ties=ties,
            weight=weight,
            beam_width=beam_width,
            table_size=table_size,
            max_memory=watch.max_memory,
            max_cost=max_cost,
            finds_nearest=finds_nearest or not is_trusted,
        )
        driver = make_driver(watch, engine, None if is_trusted else SpotChecks(problem, watch))
        solver = Solver(problem, plans, driver, label)
        for plan in solver.plans():
            with suppress(UnevenCosts):
                _run_and_note(plan, driver, solver)
    assert solver.best is not None
    return solver.best


def _run_and_note(plan: Plan, driver: Driver, solver: Solver) -> None:
    """A compiled path that does not replay is no proof of the user's fault, so the interpreter has the last word."""
    run = driver.run(plan)
    try:
        solver.note(run)
    except InputError as error:
        if run.work.engine != "native" or getattr(error.args[0], "code", "") != "moves-unrepeatable":
            raise
        del run
        driver.refuse("the compiled path does not replay; if a move takes an item from a set, sort the set first")
        solver.note(driver.run(plan))

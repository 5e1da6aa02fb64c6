"""`solve`: from a problem to a checked result."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from fewest.algorithms.catalog import AlgorithmName
from fewest.algorithms.record import Algorithm, Plan
from fewest.errors import InputError
from fewest.keywords import checks_keywords
from fewest.limits.limiter import ProgressOption
from fewest.messages import Message
from fewest.problem import AnyOf, Cost, DominanceOf, FileName, Moves, MovesOf, MoveT, Problem, StateT
from fewest.result import Result
from fewest.search.checks import check_problem
from fewest.search.driver import Driver
from fewest.search.garbage import CollectorPaused
from fewest.search.handover import Handover
from fewest.search.options import BEAM_WIDTH, EngineName, Options, OwnOptions, Ties, plans
from fewest.search.replay import Unrepeatable
from fewest.search.scaling.options import PLAIN, Scaling
from fewest.search.solver import Solver
from fewest.search.spot_checks.sampling import SpotChecks
from fewest.search.strategy import Scout, at_any_size, find_specialist, schedule
from fewest.search.verdicts import Label
from fewest.yields import as_given, in_own_forms

if TYPE_CHECKING:
    from concurrent.futures import Executor


@checks_keywords()
def solve(
    start: StateT | AnyOf[StateT],
    moves: MovesOf[StateT, MoveT],
    goal: Callable[[StateT], object] | object,
    *,
    heuristic: Callable[[StateT], Cost] | None = None,
    algorithm: AlgorithmName | Algorithm[Any] = "auto",
    engine: EngineName = "auto",
    ties: Ties = "deepest",
    weight: Cost = 1,
    backward: Moves | None = None,
    key: Callable[[StateT], Hashable] | None = None,
    dominance: DominanceOf[StateT] | None = None,
    yields: str | None = None,
    beam_width: int = BEAM_WIDTH,
    max_cost: Cost = None,
    on_solution: Callable[[Result[StateT, MoveT]], object] | None = None,
    max_seconds: float | None = None,
    max_states: int | None = None,
    max_memory: int | None = None,
    progress: ProgressOption = None,
    workers: int | None = None,
    checkpoint: FileName | None = None,
    scratch: FileName | None = None,
    executor: Executor | None = None,
) -> Result[StateT, MoveT]:
    """Find the cheapest way from `start` to `goal`, which is a state or a function from a state to a bool.

    `moves(state)` yields or returns `(move, next_state)` or `(move, next_state, cost)`, and `backward` does the same
    for predecessors. A state is any hashable. `heuristic(state)` must never exceed the cost that remains.
    `yields` names another order of those items. States with equal `key(state)` count as one, and need no hash.
    `dominance(state)` gives a group and amounts: a state is dropped for one of its group that has no more of any, and
    was reached as cheaply. Only solutions within `max_cost` are looked for. `on_solution` gets each better result.

    >>> solve(1, lambda n: [("add 1", n + 1), ("double", 2 * n)], 10).moves
    ['add 1', 'double', 'add 1', 'double']
    """
    return solve_problem(
        in_own_forms(Problem(start, moves, goal, heuristic, backward, key, dominance), yields),
        scaling=Scaling(workers, checkpoint, executor, scratch),
        is_trusted=False,
        on_solution=on_solution,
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
    goal: Callable[[StateT], object] | object,
    *,
    heuristic: Callable[[StateT], Cost] | None = None,
    backward: Moves | None = None,
    key: Callable[[StateT], Hashable] | None = None,
    dominance: DominanceOf[StateT] | None = None,
    yields: str | None = None,
    workers: int | None = None,
    checkpoint: FileName | None = None,
    scratch: FileName | None = None,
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
    problem = in_own_forms(Problem(None, moves, goal, heuristic, backward, key, dominance), yields)
    if (scaling := Scaling(workers, checkpoint, executor, scratch)) != PLAIN:
        from fewest.search.scaling.many import solve_each

        scaling.check()
        progress = options.pop("progress", None)
        return solve_each(partial(solve_problem, is_trusted=False, **options), problem, starts, scaling, progress)
    return (solve_problem(problem._replace(start=start), is_trusted=False, **options) for start in starts)


def solve_problem(
    problem: Problem,
    *,
    is_trusted: bool = True,
    label: Label | None = None,
    finds_nearest: bool = False,
    scaling: Scaling = PLAIN,
    on_solution: Callable[[Result], object] | None = None,
    **given: Any,
) -> Result:
    """`solve` for the built-in puzzles, whose functions are trusted and so get no spot checks. It takes `Options`.

    A puzzle with unit costs and a heuristic known to be admissible may pass `label`, which checks a path and names its
    moves more quickly than a replay through `problem.moves`.
    """
    check_problem(problem)
    options = Options(**given)
    with options.limiter() as limiter, CollectorPaused():
        searches, checks = plans(problem, options), None if is_trusted else SpotChecks(problem, limiter)
        searches = [at_any_size(each, options, scaling, limiter) for each in searches]
        is_layered = bool(searches[0].engines)
        handover = Handover(
            limiter, partial(find_specialist, problem, options, scaling, limiter), as_given(problem.moves)
        )
        with (
            handover,
            scaling.driver("solve", problem, limiter, options.engine, checks, in_layers=is_layered) as driver,
        ):
            solver = Solver(problem, driver, label, finds_nearest=finds_nearest or not is_trusted)
            if on_solution is not None:
                solver.announce_to(on_solution, driver)
            is_free = options.algorithm == "auto" and not is_trusted
            is_resumable = scaling.checkpoint or scaling.record  # its user waits for "stopped" to end
            if is_free:
                driver.observe(handover)
            if is_free and not is_resumable:
                driver.observe(Scout(problem, solver, limiter, options.engine))
            for plan in schedule(searches, solver):
                _search(plan, driver, solver)
        if handover.taker:
            return handover.taker.result(on_solution)
    return solver.answer()


def _search(plan: Plan[Any], driver: Driver, solver: Solver) -> None:
    """A compiled path that does not replay is no proof of the user's fault, so the interpreter has the last word."""
    run = driver.run(plan)
    try:
        solver.note(run)
    except Unrepeatable:
        if run.work.engine == "python":
            raise
        del run
        driver.refusal = "the compiled path does not replay; please report this as a bug"
        solver.note(driver.run(plan))

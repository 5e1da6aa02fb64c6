"""`solve`: from a problem to a checked result."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from fewest.algorithms.catalog import AlgorithmName
from fewest.algorithms.record import Algorithm
from fewest.errors import InputError
from fewest.keywords import checks_keywords
from fewest.limits.limiter import ProgressOption
from fewest.messages import Message
from fewest.problem import AnyOf, Cost, DominanceOf, FileName, Moves, MovesOf, MoveT, Problem, StateT
from fewest.result import Result
from fewest.search.checks import check_problem
from fewest.search.garbage import CollectorPaused
from fewest.search.options import BEAM_WIDTH, EngineName, Options, OwnOptions, Ties
from fewest.search.scaling.options import PLAIN, Scaling
from fewest.search.solver import Solver
from fewest.search.spot_checks.sampling import SpotChecks
from fewest.search.strategy import Strategy, schedule
from fewest.search.verdicts import Label
from fewest.yields import in_own_forms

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
        if executor and options.get("on_solution"):
            raise InputError(Message("on-solution-elsewhere", "on_solution cannot be used with an executor"))
        progress = options.pop("progress", None)
        return solve_each(partial(solve_problem, is_trusted=False, **options), problem, starts, scaling, progress)
    return (solve_problem(problem._replace(start=start), is_trusted=False, **options) for start in starts)


def solve_problem(
    problem: Problem, *, is_trusted: bool = True, label: Label | None = None, scaling: Scaling = PLAIN, **given: Any
) -> Result:
    """`solve` for the built-in puzzles, whose functions are trusted and so get no spot checks. It takes `Options`.

    A puzzle with unit costs and a heuristic known to be admissible may pass `label`, which checks a path and names its
    moves more quickly than a replay through `problem.moves`.
    """
    check_problem(problem)
    given.setdefault("finds_nearest", not is_trusted)
    options = Options(**given)
    with options.limiter() as limiter, CollectorPaused():
        strategy = Strategy(problem, options, scaling, limiter)
        searches = strategy.plans()
        checks = None if is_trusted else SpotChecks(problem, limiter)
        driving = scaling.driver("solve", problem, limiter, options.engine, checks, in_layers=bool(searches[0].engines))
        with strategy.handover() as handover, driving as driver:
            solver = Solver(problem, driver, options, label)
            if not is_trusted:
                driver.observe(*strategy.shortcuts(handover, solver))
            for plan in schedule(searches, solver):
                solver.search(plan)
        if handover.taker:
            return handover.taker.result(options.on_solution)
    return solver.answer()

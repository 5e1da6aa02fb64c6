"""`maximize`: the path that gains the most. The search sees each gain negated, as a cost."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Literal, Unpack

from fewest.keywords import checks_keywords
from fewest.limits.limiter import Limits
from fewest.problem import NO_GOAL, AnyOf, Cost, DominanceOf, FileName, Maximizing, MovesOf, MoveT, StateT
from fewest.result import Result
from fewest.search.options import BEAM_WIDTH, EngineName, Ties
from fewest.search.scaling.options import Scaling
from fewest.search.solving import solve_problem
from fewest.yields import in_own_forms


@checks_keywords(Limits)
def maximize(
    start: StateT | AnyOf[StateT],
    moves: MovesOf[StateT, MoveT],
    goal: Callable[[StateT], object] | object = None,
    *,
    heuristic: Callable[[StateT], Cost] | None = None,
    dominance: DominanceOf[StateT] | None = None,
    key: Callable[[StateT], Hashable] | None = None,
    yields: str | None = None,
    algorithm: Literal["auto", "astar", "beam", "anytime"] = "auto",
    engine: EngineName = "auto",
    ties: Ties = "deepest",
    beam_width: int = BEAM_WIDTH,
    on_solution: Callable[[Result[StateT, MoveT]], object] | None = None,
    workers: int | None = None,
    checkpoint: FileName | None = None,
    **limits: Unpack[Limits],
) -> Result[StateT, MoveT]:
    """Find the path from `start` with the greatest total. It ends at the first goal, or with no `goal` anywhere.

    The third item of a step is its gain, of either sign. `heuristic(state)` must never be below the gain that remains.

    >>> maximize(0, lambda day: [("rest", day + 1, 1), ("work", day + 2, 3)] if day < 4 else []).cost
    7
    """
    problem = Maximizing(start, moves, NO_GOAL if goal is None else goal, heuristic, key=key, dominance=dominance)
    return solve_problem(
        in_own_forms(problem, yields),
        scaling=Scaling(workers, checkpoint),
        is_trusted=False,
        on_solution=on_solution,
        algorithm=algorithm,
        engine=engine,
        ties=ties,
        beam_width=beam_width,
        **limits,
    )

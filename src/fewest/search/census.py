"""`census`: how many states lie at each distance, in spaces too large for `explore`."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Generic, Unpack

from fewest.algorithms.record import Plan
from fewest.keywords import checks_keywords
from fewest.limits.limiter import Limiter, Limits
from fewest.problem import NO_GOAL, AnyOf, FileName, Moves, MovesOf, Problem, State, StateT
from fewest.result import Statistics
from fewest.search.checks import posed
from fewest.search.exploring.layers import Layers
from fewest.search.exploring.space import Space
from fewest.search.handover import Handover
from fewest.search.options import EngineName, plan
from fewest.search.run import Run
from fewest.search.scaling.options import Scaling
from fewest.search.sequels import in_layers, with_less_memory
from fewest.search.spot_checks.sampling import SpotChecks
from fewest.search.spot_checks.undoing import UndoingChecks
from fewest.search.verdicts import assumptions

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fewest.search.sweeps import RankedCensus

WIDE_LAYER = 1 << 16  # states, from which compiled code sorts them faster than it looks them up


class Census(Layers, Generic[StateT]):
    """The number of states at each distance from a start, and the states that are farthest."""

    def __init__(
        self, work: Statistics, layers: list[int], unpack: Callable[[], list[State]], reason: str, assumes: str = ""
    ) -> None:
        super().__init__(work, layers, reason, assumes)
        self._unpack = unpack

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"farthest": self.farthest, "_unpack": None}

    @cached_property
    def farthest(self) -> list[StateT]:
        """The states of the last layer, in no particular order."""
        return self._unpack()


@checks_keywords(Limits)
def census(
    start: StateT | AnyOf[StateT],
    moves: MovesOf[StateT, Any],
    *,
    key: Callable[[StateT], Hashable] | None = None,
    backward: Moves | None = None,
    yields: str | None = None,
    engine: EngineName = "auto",
    workers: int | None = None,
    checkpoint: FileName | None = None,
    scratch: FileName | None = None,
    executor: Executor | None = None,
    **limits: Unpack[Limits],
) -> Census[StateT]:
    """Count the states at each distance from `start`. It keeps no paths, and so takes a few bytes for each state.

    `backward=moves` says that every move can be undone, and then only the last layers are kept.

    >>> census(0, lambda hour: [("forward", (hour + 1) % 12), ("back", (hour - 1) % 12)]).layers
    [1, 2, 2, 2, 2, 2, 1]
    """
    is_reversible = backward == moves  # no other `backward` is of use
    problem = posed(Problem(start, moves, NO_GOAL, backward=backward, key=key), yields)
    problem = problem._replace(backward=problem.moves if is_reversible else None)
    with Limiter(**limits) as limiter:
        sequel = partial(_if_large, limiter, is_reversible=is_reversible, has_scratch=scratch is not None)
        hashed = plan(problem, "bfs")._replace(sequels=(sequel,))
        first = in_layers(hashed, is_reversible=is_reversible) if executor else hashed
        checks = (UndoingChecks if is_reversible else SpotChecks)(problem, limiter)
        scaling = Scaling(workers, checkpoint, executor, scratch)
        handover = Handover(limiter, partial(_find_ranked, problem, workers, limiter))
        with handover, scaling.driver("census", problem, limiter, engine, checks, in_layers=True) as driver:
            if not (key or checkpoint or executor or engine == "python"):
                driver.observe(handover)
            driver.details = lambda run: {"layer": run.priority, "memory": limiter.used_memory()}
            run = driver.run(first)
            counted: Census[StateT] = _counted(run, problem)
        if handover.taker:
            work, layers, unpack, stop = handover.taker.count()
            return stop.hand_over(Census(work, layers, unpack, stop.reason))
    return run.stop.hand_over(counted)


def _counted(run: Run[Any], problem: Problem) -> Census[Any]:
    engine: Any = run.engine
    if run.plan.engines:
        layers, unpack = engine.sizes(), engine.farthest()
    else:
        space: Space = Space(run, problem, "python", Limits())
        layers, unpack = space.layers, space.farthest.copy
    return Census(run.work, layers, unpack, run.stop.reason, assumptions(problem))


def _find_ranked(problem: Problem, workers: int | None, limiter: Limiter) -> RankedCensus | None:
    if type(problem.start) not in (tuple, str):
        return None
    from fewest.search.sweeps import find_ranked_census

    return find_ranked_census(problem, workers, limiter)


def _if_large(limiter: Limiter, run: Run[Any], *, is_reversible: bool, has_scratch: bool) -> Plan[Any] | None:
    """A hash table is the quicker while it is small, and wherever the layers are thin."""
    if run.stop.is_full:
        return with_less_memory(run, limiter, is_auto=True, has_scratch=has_scratch, is_reversible=is_reversible)
    is_wide = run.work.engine == "native" and run.work.stored - run.work.expanded >= WIDE_LAYER
    is_due = is_wide and not (run.is_over or run.plan.engines)
    return in_layers(run.plan, is_reversible=is_reversible) if is_due else None

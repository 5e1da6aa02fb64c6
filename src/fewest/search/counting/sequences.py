"""`count_paths`: with every move free, all the ways to a goal are cheapest ones."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Unpack

from fewest.algorithms.all_cheapest import named_for
from fewest.errors import InputError
from fewest.keywords import checks_keywords
from fewest.limits.limiter import Limiter, LimitReached, Limits
from fewest.messages import Message
from fewest.problem import AnyOf, FileName, Moves, MovesOf, MoveT, Problem, State, StateT, Step
from fewest.search.checks import posed
from fewest.search.counting.graph import SolutionGraph
from fewest.search.garbage import CollectorPaused
from fewest.search.options import EngineName, plan
from fewest.search.pacing import Pacer
from fewest.search.replay import cycle_text, replay
from fewest.search.scaling.options import Scaling
from fewest.search.spot_checks.sampling import SpotChecks


@dataclass(frozen=True)
class Free:
    """Gives a function's steps at no cost. One that is malformed is left for the checks to explain."""

    __wrapped__: Moves

    def __call__(self, state: State) -> Iterator[Step]:
        for step in self.__wrapped__(state):
            if isinstance(step, (tuple, list)) and 2 <= len(step) <= 3:
                yield step[0], step[1], 0
            else:
                yield step


@checks_keywords(Limits)
def count_paths(
    start: StateT | AnyOf[StateT],
    moves: MovesOf[StateT, MoveT],
    goal: Callable[[StateT], object] | object,
    *,
    key: Callable[[StateT], Hashable] | None = None,
    yields: str | None = None,
    engine: EngineName = "auto",
    workers: int | None = None,
    checkpoint: FileName | None = None,
    **limits: Unpack[Limits],
) -> int:
    """The number of sequences of moves from `start` to a goal, whatever they cost. Each ends at its first goal.

    A cycle on a way to a goal is an `InputError`. At a limit there is no number to give, so it raises `LimitReached`.

    >>> count_paths(0, lambda stair: [(up, stair + up) for up in (1, 2) if stair + up <= 100], 100)
    573147844013817084101
    """
    problem = posed(Problem(start, moves, goal, key=key), yields)
    problem = problem._replace(moves=Free(problem.moves))
    with Limiter(**limits) as limiter, CollectorPaused():
        checks = SpotChecks(problem, limiter, counts=True)
        with Scaling(workers, checkpoint).driver("count_paths", problem, limiter, engine, checks) as driver:
            run = driver.run(plan(problem, named_for(problem)))
        if run.has_found:
            with run.stop:
                pacer = Pacer(limiter, run, "counting")
                graph = SolutionGraph(run, pacer.look)
                if cycle := graph.cycle(pacer.paced):
                    raise InputError(_endless(cycle))
                replay(problem, graph.some_way(), limiter)
                return graph.sum_of_ways(pacer.look)
    run.stop.hand_over(None)
    if run.stop.reason:
        raise LimitReached(run.stop.reason)
    return 0


def _endless(cycle: list[State]) -> Message:
    return Message(
        "endless-paths",
        "there is no end to the paths, since this cycle lies on a way to a goal: {cycle}; "
        "to forbid that, put what has been visited, or the moves that are left, in the state",
        cycle=cycle_text(cycle),
    )

"""`pattern_heuristic`: a heuristic from the exact distances in a smaller space."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, islice, takewhile
from math import inf
from random import Random
from typing import Unpack

from fewest.algorithms.astar import BestFirst
from fewest.algorithms.containers import Handle
from fewest.costs import exceeds, plain, step_cost
from fewest.errors import InputError, Interrupted
from fewest.keywords import checks_keywords
from fewest.limits.watch import LimitReached, Limits, Watch
from fewest.messages import Message
from fewest.problem import NO_GOAL, Cost, Heuristic, Moves, Problem, State, Step, each_of
from fewest.result import Work
from fewest.search.checks import (
    MOST_STEPS,
    check_first_steps,
    check_function,
    check_problem,
    why_unhashable,
)
from fewest.search.driver import Driver
from fewest.search.garbage import CollectorPaused
from fewest.search.options import EngineName, plan
from fewest.search.run import Observer, Run
from fewest.search.spot_checks.sampling import SpotChecks

NEAR_STEPS = 20_000  # around the goal; a space with no more is checked in full
WALKS, WALK_LENGTH = 25, 30


class PatternHeuristic(Work):
    """Gives the distance of a state's pattern. It compiles, and can be pickled if `abstract` can."""

    is_pattern_table = True  # so it must be consistent, which the spot checks hold it to
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(
        self, abstract: Callable[[State], Hashable], table: dict[Hashable, Cost], beyond: Cost, run: Run[BestFirst]
    ) -> None:
        super().__init__(**vars(run.work))
        self.abstract, self.table = abstract, table
        self.beyond = beyond  # the distance of the patterns that are not in the table
        self.complete = not run.stop_reason
        self.reason = run.stop_reason  # the limit that cut the table short

    def __call__(self, state: State) -> Cost:
        return self.table.get(self.abstract(state), self.beyond)


@checks_keywords(Limits)
def pattern_heuristic(
    goal: State,
    backward: Moves,
    abstract: Callable[[State], Hashable],
    *,
    engine: EngineName = "auto",
    **limits: Unpack[Limits],
) -> PatternHeuristic:
    """A heuristic that gives the cost of turning the pattern `abstract(state)` into the goal's pattern.

    States with one pattern must have moves to the same patterns at the same costs, so a pattern keeps whatever decides
    which moves are possible. Where a limit cuts the table short, the rest get the distance that it had come to.

    >>> step = lambda at: [(None, ((at[0] + x) % 8, (at[1] + y) % 8)) for x, y in [(0, 1), (1, 0), (0, -1), (-1, 0)]]
    >>> pattern_heuristic((0, 0), step, lambda at: at[0])((5, 2))
    3
    """
    _check_arguments(goal, backward, abstract)
    table = _Table(abstract)
    with Watch(**limits) as watch:
        problem = Problem(goal, backward, NO_GOAL, key=abstract)
        driver = Driver(watch, engine, SpotChecks(problem, watch, tests_key=False), [table])
        driver.details = lambda run: {"stage": "building a pattern table"}
        run = driver.run(plan(problem, "dijkstra"))
        beyond = table.finish(run)
    heuristic = PatternHeuristic(abstract, table.distances, beyond, run)
    with suppress(LimitReached):
        _check_samples(each_of(goal)[0], backward, heuristic, run.engine.spread(WALKS), watch)
    if run.interrupted:
        raise Interrupted(heuristic)
    return heuristic


class _Table(Observer):
    """Filled on the way, so that the limits cover it too. Either engine meets the same patterns in the same order."""

    def __init__(self, abstract: Callable[[State], Hashable]) -> None:
        self._abstract = abstract
        self.distances: dict[Hashable, Cost] = {}

    def pause(self, run: Run[BestFirst]) -> None:
        costs = run.workspace.costs
        self._add(run, [*takewhile(lambda handle: costs[handle] <= run.priority, self._missing(run))])

    def finish(self, run: Run[BestFirst]) -> Cost:
        """Gives the distance that no missing pattern is below."""
        costs, beyond = run.workspace.costs, run.priority if run.stop_reason else inf
        near = [handle for handle in self._missing(run) if costs[handle] < beyond]
        self._add(run, near)
        return plain(max(beyond, max(self.distances.values(), default=0)))

    def _missing(self, run: Run[BestFirst]) -> list[Handle]:
        handles = run.engine.handles()
        return [*islice(reversed(handles), max(0, len(handles) - len(self.distances)))][::-1]

    def _add(self, run: Run[BestFirst], handles: list[Handle]) -> None:
        with CollectorPaused():
            costs = map(plain, map(run.workspace.costs.__getitem__, handles))
            self.distances.update(zip(map(self._abstract, run.engine.states(handles)), costs, strict=True))


def _check_arguments(goal: State, backward: Moves, abstract: Callable[[State], Hashable]) -> None:
    if callable(goal) or not each_of(goal):
        raise InputError(
            Message(
                "pattern-goal",
                "a pattern table is built outward from the goal, so that must be a state and not a function",
            )
        )
    check_function("backward", backward)
    check_function("abstract", abstract)
    check_problem(Problem(0, backward, goal))
    check_first_steps(backward, goal := each_of(goal)[0])
    pattern = abstract(goal)
    if why_unhashable(pattern) or pattern != abstract(goal):
        raise InputError(
            Message(
                "pattern-unhashable",
                "abstract must give a hashable value that equals its like, such as a tuple, not {given}",
                given=repr(pattern),
            )
        )


def _check_samples(goal: State, backward: Moves, heuristic: Heuristic, examples: list[State], watch: Watch) -> None:
    """The table saw one state of each pattern. If the others move differently, it may overestimate."""
    random, estimate = Random(0), cache(heuristic)
    walks = (_walk(state, backward, random) for state in examples)
    for state, step in watch.finishing(chain(islice(_nearest(goal, backward), NEAR_STEPS), *walks)):
        h, child_h = estimate(state), estimate(step[1])
        if child_h > h and exceeds(child_h, h + step_cost(step)):
            raise InputError(
                Message(
                    "pattern-unsound",
                    "abstract hides something that the moves depend on: the table gives {far_estimate} for {far}, but "
                    "{estimate} for {state}, which is one move on. States with one pattern must have moves to the same "
                    "patterns, so keep what decides the moves, such as the blank of a sliding puzzle",
                    far_estimate=child_h,
                    far=repr(step[1]),
                    estimate=h,
                    state=repr(state),
                )
            )


def _nearest(goal: State, backward: Moves) -> Iterator[tuple[State, Step]]:
    states, seen = [goal], {goal}
    for state in states:
        for step in backward(state):
            yield state, step
            if step[1] not in seen:
                seen.add(step[1])
                states.append(step[1])


def _walk(state: State, backward: Moves, random: Random) -> Iterator[tuple[State, Step]]:
    for _ in range(WALK_LENGTH):
        if not (steps := [*islice(backward(state), MOST_STEPS)]):
            return
        yield from ((state, step) for step in steps)
        state = random.choice(steps)[1]

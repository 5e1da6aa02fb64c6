"""`pattern_heuristic`: a heuristic from the exact distances in a smaller space."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, islice
from math import inf
from random import Random
from typing import Unpack

from fewest.algorithms.patterns import pattern_distances
from fewest.algorithms.workspace import step_cost
from fewest.errors import InputError, Interrupted
from fewest.keywords import checks_keywords
from fewest.limits.watch import LimitReached, Limits, Watch
from fewest.messages import Message
from fewest.problem import Cost, Heuristic, Moves, Problem, State, Step, each_of
from fewest.result import Work
from fewest.search.checks import (
    MOST_STEPS,
    check_first_steps,
    check_function,
    check_problem,
    why_unhashable,
)
from fewest.search.driver import Driver, Run
from fewest.search.exploring import NO_GOAL
from fewest.search.findings import findings, plain
from fewest.search.garbage import CollectorPaused
from fewest.search.options import EngineName, plan
from fewest.search.replay import exceeds
from fewest.search.spot_checks import SpotChecks

NEAR_STEPS = 20_000  # around the goal; a space with no more is checked in full
WALKS, WALK_LENGTH = 25, 30


class PatternHeuristic(Work):
    """Gives the distance of a state's pattern. It compiles, and can be pickled if `abstract` can."""

    is_pattern_table = True  # so it must be consistent, which the spot checks hold it to
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(
        self, abstract: Callable[[State], Hashable], table: dict[Hashable, Cost], beyond: Cost, run: Run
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
    goal, *other_goals = each_of(goal)
    table = _Table()
    with Watch(**limits) as watch:
        driver = Driver(
            watch,
            engine,
            SpotChecks(paired := _paired(goal, _with_free_steps(backward, goal, other_goals), abstract), watch),
        )

        def on_pause(run: Run) -> None:
            table.catch_up(run)  # on the way, so that the limits cover the table too
            driver.report_progress(run, stage="building a pattern table")

        driver.on_pause = on_pause
        run = driver.run(plan(paired, "dijkstra")._replace(text=pattern_distances))
    table.catch_up(run)
    beyond = plain(max(run.priority, table.farthest)) if run.stop_reason else inf
    heuristic = PatternHeuristic(abstract, table.distances, beyond, run)
    with suppress(LimitReached):
        _check_samples(goal, backward, heuristic, _examples(run), watch)
    if run.interrupted:
        raise Interrupted(heuristic)
    return heuristic


class _Table:
    def __init__(self) -> None:
        self.distances: dict[Hashable, Cost] = {}

    @property
    def farthest(self) -> Cost:
        return next(reversed(self.distances.values()), 0)

    def catch_up(self, run: Run) -> None:
        """A search that starts again on the other engine finishes the same patterns in the same order."""
        found = findings(run)
        if handles := found.finished(len(self.distances)):
            with CollectorPaused():
                costs = [*map(plain, found.costs_of(handles))]
                self.distances.update(zip([pair[0] for pair in found.states(handles)], costs, strict=True))


def _with_free_steps(backward: Moves, goal: State, others: list[State]) -> Moves:
    """All the goals are at distance 0, as if they led to the first at no cost."""
    targets = (*others,)

    def moves(state: State) -> Iterator[Step]:
        if state == goal:
            for target in targets:
                yield None, target, 0
        for step in backward(state):
            yield None, step[1], 1 if len(step) == 2 else step[2]

    return moves if others else backward


def _paired(goal: State, backward: Moves, abstract: Callable[[State], Hashable]) -> Problem:
    """A compiled search holds values of one shape, so a pattern and a state are each padded out to a pair."""
    goal_pattern = abstract(goal)

    def moves(pair: tuple[Hashable, State]) -> Iterator[Step]:
        for step in backward(pair[1]):
            yield step[0], (goal_pattern, step[1])
            yield step[0], (abstract(step[1]), goal), 1 if len(step) == 2 else step[2]

    return Problem((goal_pattern, goal), moves, NO_GOAL)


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


def _examples(run: Run) -> list[State]:
    """States whose patterns are spread through the table, from the farthest inward."""
    found = findings(run)
    finished = found.finished()
    spread = finished[:: -1 - len(finished) // WALKS]
    return [pair[1] for pair in found.states(found.examples_of(spread))] if spread else []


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

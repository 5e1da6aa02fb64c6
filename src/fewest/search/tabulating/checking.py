"""What is asked of the functions that a table is made from."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from itertools import chain, islice
from random import Random

from fewest.costs import exceeds, step_cost
from fewest.errors import InputError
from fewest.limits.limiter import Limiter
from fewest.messages import Message
from fewest.problem import Heuristic, Key, Moves, Problem, State, Step, each_of
from fewest.search.checks import check_first_steps, check_function, check_problem, why_unhashable
from fewest.steps import first_steps

NEAR_STEPS = 20_000  # around the goal; a space with no more is checked in full
WALKS, WALK_LENGTH = 25, 30


def check_arguments(goal: State, backward: Moves, abstract: Callable[[State], Hashable], key: Key | None) -> None:
    if callable(goal) or not each_of(goal):
        raise InputError(
            Message(
                "pattern-goal",
                "a pattern table is built outward from the goal, so that must be a state and not a function",
            )
        )
    check_function("backward", backward)
    check_function("abstract", abstract)
    check_problem(Problem(each_of(goal)[0] if key else 0, backward, goal, key=key))
    check_first_steps(backward, goal := each_of(goal)[0], key)
    pattern = abstract(goal)
    if why_unhashable(pattern) or pattern != abstract(goal):
        raise InputError(
            Message(
                "pattern-unhashable",
                "abstract must give a hashable value that equals its like, such as a tuple, not {given}",
                given=repr(pattern),
            )
        )


def check_samples(problem: Problem, heuristic: Heuristic, examples: list[State], limiter: Limiter) -> None:
    """The table saw one state of each pattern. If the others move differently, it may overestimate."""
    random, estimate = Random(0), heuristic if problem.key else cache(heuristic)
    walks = (_walk(state, problem.moves, random) for state in examples)
    for state, step in limiter.finishing(chain(islice(_nearest(problem), NEAR_STEPS), *walks)):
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


def _nearest(problem: Problem) -> Iterator[tuple[State, Step]]:
    goal, key = each_of(problem.start)[0], problem.key or (lambda state: state)
    states, seen = [goal], {key(goal)}
    for state in states:
        for step in first_steps(problem.moves, state):
            yield state, step
            if key(step[1]) not in seen:
                seen.add(key(step[1]))
                states.append(step[1])


def _walk(state: State, backward: Moves, random: Random) -> Iterator[tuple[State, Step]]:
    for _ in range(WALK_LENGTH):
        if not (steps := first_steps(backward, state)):
            return
        yield from ((state, step) for step in steps)
        state = random.choice(steps)[1]

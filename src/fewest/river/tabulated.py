"""The crossings between two banks, from a table of all the loads: the quickest way, where that table is small."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from fewest.problem import Step
from fewest.river.loads import Check, LoadRun, paced, stretches, turning_counts, with_count
from fewest.river.model import LEFT, RIGHT, Group, Model, State, breaks

Neighbours: TypeAlias = Callable[[State, bool], Iterator[Step]]  # of a state, forward or backward


def change_by(load: Group, side: int) -> tuple[int, ...]:
    """What is added to a state when `load` crosses from `side`."""
    return (*load, -1) if side == RIGHT else (*[-count for count in load], 1)


def judge(puzzle: Model) -> Callable[[State], bool]:
    left_rules, right_rules, totals = puzzle.rules_in("left"), puzzle.rules_in("right"), (*puzzle.everyone, RIGHT)

    def allowed(left: State) -> bool:
        right = [totals[kind] - left[kind] for kind in range(len(totals))]
        if min(left) < 0 or min(right) < 0:
            return False
        for rule in left_rules:
            if breaks(rule, left):
                return False
        for rule in right_rules:  # noqa: SIM110 - a generator would double the time of this, the innermost loop
            if breaks(rule, right):
                return False
        return True

    return allowed


def load_by_load(puzzle: Model, loads: list[Group], check: Check) -> Neighbours:
    start, timed, allowed, length = puzzle.start, puzzle.timed, judge(puzzle), len(puzzle.start)
    crossings = [
        [(load, change_by(load, side), puzzle.time(load) if timed else 1) for load in paced(order, check)]
        for side, order in ((LEFT, loads), (RIGHT, loads[::-1]))  # a good guess first: full over, light back
    ]

    def neighbours(state: State, forward: bool) -> Iterator[Step]:
        for load, change, time in crossings[state[-1]]:
            other = tuple([state[kind] + change[kind] for kind in range(length)])
            if allowed(other) or (not forward and other == start):
                if timed:
                    yield load, other, time
                else:
                    yield load, other

    return neighbours


def run_by_run(puzzle: Model, filler: int, runs: list[LoadRun], check: Check, *, ends_only: bool) -> Neighbours:
    """With `ends_only`, a stretch of allowed loads gives just its fullest on the way over, and its lightest back."""
    start, rules, timed, allowed = puzzle.start, puzzle.rules, puzzle.timed, judge(puzzle)
    totals, length = (*puzzle.everyone, RIGHT), len(start)
    times = [puzzle.time(with_count(run.others, filler, run.least)) if timed else 1 for run in paced(runs, check)]
    crossings = [
        [(run, change_by(run.others, side), time) for run, time in paced(zip(runs, times, strict=True), check)]
        for side in (LEFT, RIGHT)
    ]

    def neighbours(state: State, forward: bool) -> Iterator[Step]:
        side, waiting = state[-1], state[filler]
        across = totals[filler] - waiting
        near, far, sign = (waiting, across, -1) if side == LEFT else (across, waiting, 1)
        for run, change, time in crossings[side]:
            left = [state[kind] + change[kind] for kind in range(length)]
            right = [totals[kind] - left[kind] for kind in range(length)]
            if min(left) < 0 or min(right) < 0:
                continue
            cuts = [near + 1 - count for count in turning_counts(rules, left if side == LEFT else right, filler)]
            cuts += [count - far for count in turning_counts(rules, right if side == LEFT else left, filler)]
            if not forward:  # the start may break the rules, and so needs a stretch of its own
                cuts += [abs(start[filler] - waiting), abs(start[filler] - waiting) + 1]
            for first, end in stretches(run.least, min(run.most, near), cuts):
                sample = with_count(left, filler, waiting + sign * first)
                if allowed(sample) or (not forward and sample == start):
                    lightest = end - 1 if ends_only and side == LEFT else first
                    for count in range(lightest, lightest + 1 if ends_only else end):
                        other = with_count(left, filler, waiting + sign * count)
                        if timed:
                            yield with_count(run.others, filler, count), other, time
                        else:
                            yield with_count(run.others, filler, count), other

    return neighbours

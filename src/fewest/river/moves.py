"""A puzzle as a search problem: plain functions over constant tables, which either engine can run."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeAlias

from fewest.problem import Heuristic, Problem, Step
from fewest.river.loads import Run, all_loads, all_runs, filler_of, stretches, turning_counts, with_count
from fewest.river.puzzle import LEFT, RIGHT, Amount, Group, Puzzle, State, breaks, change_by

Neighbours: TypeAlias = Callable[[State, bool], Iterator[Step]]  # of a state, forward or backward
LOADS_TO_THIN = 3  # if the rules allow fewer in each run, the whole search costs no more than the direct one


def problem_of(puzzle: Puzzle) -> Problem:
    allowed, filler = _judge(puzzle), filler_of(puzzle)
    if filler is None:
        loads = all_loads(puzzle)
        neighbours, seats = _load_by_load(puzzle, loads), max(map(sum, loads), default=1)
    else:
        runs = all_runs(puzzle, filler)
        neighbours, seats = _run_by_run(puzzle, filler, runs, ends_only=False), _fullest(runs)

    def moves(state: State) -> Iterator[Step]:
        return neighbours(state, True)

    def backward(state: State) -> Iterator[Step]:
        if allowed(state):
            yield from neighbours(state, False)

    quickest = min(kind.time for kind in puzzle.kinds)
    return Problem(puzzle.start, moves, puzzle.goal, _head_count(seats, quickest), backward)


def direct_problem(puzzle: Puzzle) -> Problem | None:
    """For a large boat, the puzzle with only those crossings that go over full or come back light, and lose no ground.

    Each of them lowers the head count by one, so any solution meets that bound and is optimal for the whole puzzle.
    """
    if puzzle.timed or (filler := filler_of(puzzle)) is None:
        return None
    runs = all_runs(puzzle, filler)
    openings = _run_by_run(puzzle, filler, runs, ends_only=False)(puzzle.start, True)
    if not any(islice(openings, LOADS_TO_THIN * len(runs), None)):
        return None
    neighbours, head_count = _run_by_run(puzzle, filler, runs, ends_only=True), _head_count(_fullest(runs), 1)

    def moves(state: State) -> Iterator[Step]:
        wanted = head_count(state) - 1
        for step in neighbours(state, True):
            if head_count(step[1]) == wanted:
                yield step

    return Problem(puzzle.start, moves, puzzle.goal, head_count)


def _judge(puzzle: Puzzle) -> Callable[[State], bool]:
    rules, totals = puzzle.rules, (*puzzle.everyone, RIGHT)

    def allowed(left: State) -> bool:
        right = [totals[kind] - left[kind] for kind in range(len(totals))]
        if min(left) < 0 or min(right) < 0:
            return False
        for rule in rules:  # noqa: SIM110 - a generator would double the time of this, the innermost loop
            if breaks(rule, left) or breaks(rule, right):
                return False
        return True

    return allowed


def _load_by_load(puzzle: Puzzle, loads: list[Group]) -> Neighbours:
    start, timed, allowed, length = puzzle.start, puzzle.timed, _judge(puzzle), len(puzzle.start)
    crossings = [
        [(load, change_by(load, side), puzzle.time(load) if timed else 1) for load in order]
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


def _run_by_run(puzzle: Puzzle, filler: int, runs: list[Run], *, ends_only: bool) -> Neighbours:
    """With `ends_only`, a stretch of allowed loads gives just its fullest on the way over, and its lightest back."""
    start, rules, timed, allowed = puzzle.start, puzzle.rules, puzzle.timed, _judge(puzzle)
    totals, length = (*puzzle.everyone, RIGHT), len(start)
    times = [puzzle.time(with_count(run.others, filler, run.least)) if timed else 1 for run in runs]
    crossings = [
        [(run, change_by(run.others, side), time) for run, time in zip(runs, times, strict=True)]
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


def _fullest(runs: list[Run]) -> int:
    return max((sum(run.others) + run.most for run in runs), default=1)


def _head_count(seats: int, quickest: Amount) -> Heuristic:
    """A bound that ignores the rules: the last crossing takes `seats` over, and each round trip one fewer."""
    gain = max(1, seats - 1)

    def head_count(state: State) -> Amount:
        side = state[-1]
        waiting = sum(state) - side
        if waiting == 0:
            return 0
        # From the right bank the boat must first come back, which adds one crossing and its rower.
        round_trips = (max(0, waiting + side - seats) + gain - 1) // gain
        return (side + 2 * round_trips + 1) * quickest

    return head_count

"""Searches on, with no pruning, from states near a search's own, for what dominance or a bound on gains has hidden.

A right `dominance` need not answer each step with a like one, as a `key` must: the better state may go another way.
So only a whole solution counts against it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import suppress
from heapq import heappop, heappush
from itertools import accumulate, count, islice
from math import inf
from operator import le
from time import thread_time
from typing import Any, NamedTuple

from fewest.costs import estimator, exceeds, pricing, shown
from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Cost, Problem, State, goal_test
from fewest.search.replay import Path, overestimated
from fewest.search.spot_checks.budget import Budget
from fewest.steps import all_steps

MOST_SECONDS = 0.01  # of the processor, for each of the two tests, beyond a share of the search's own time
SEARCHS_SHARE = 0.01
DIVE = 40  # expansions from one state


class Trail(NamedTuple):
    state: State
    g: Cost
    before: "Trail | None" = None

    def backwards(self) -> Iterator["Trail"]:
        trail: Trail | None = self
        while trail:
            yield trail
            trail = trail.before


class Hindsight:
    """The search may never have come to a state, so it is not its concern if the user's functions fail on one."""

    def __init__(self, problem: Problem, budget: Budget, search_seconds: float) -> None:
        self._problem, self._budget, self._seconds = problem, budget, MOST_SECONDS + SEARCHS_SHARE * search_seconds
        self._is_goal, self._estimate, self._price = goal_test(problem), estimator(problem), pricing(problem)
        self._dominance: Any = problem.dominance
        self._steps: dict[State, list[tuple[State, Cost, Cost]]] = {}  # each child, with its cost and estimate

    def find_fault(self, path: Path | None, stored: dict[State, Cost]) -> Message | None:
        """Given the best solution, if any, and the g of some states. Gives words for a wrong heuristic.

        Raises `InputError` for a wrong `dominance`.
        """
        on_path = [*map(Trail, path.states, accumulate(path.costs, initial=0))] if path else []
        sources = [*reversed(on_path), *map(Trail, stored, stored.values())]
        hidden, self._deadline = None, thread_time() + self._seconds
        with suppress(Exception):
            hidden = self._hidden(sources, on_path[-1].g if path else inf)
        if hidden and (fault := self._overestimate(hidden)):
            return fault
        loss, self._deadline = None, thread_time() + self._seconds
        with suppress(Exception):
            loss = self._problem.dominance and self._loss([*(hidden.backwards() if hidden else ()), *sources])
        if loss:
            raise InputError(loss)
        if hidden and self._problem.dominance:
            raise InputError(_hid(shown(self._problem, hidden.g)))
        return _missed(shown(self._problem, hidden.g)) if hidden else None

    def _hidden(self, sources: list[Trail], to_beat: Cost) -> Trail | None:
        """A small problem is searched in full from its start."""
        whole = Trail(self._problem.start, 0), self._budget.size // 3
        for source, most in [whole, *((source, DIVE) for source in sources)]:
            if (found := self._best(source, most, to_beat)[0]) or not self._budget.has_half:
                return found
        return None

    def _overestimate(self, end: Trail) -> Message | None:
        for trail in end.backwards() if self._problem.heuristic else ():
            if exceeds(trail.g + (h := self._estimate(trail.state)), end.g):
                return overestimated(trail.state, h, end.g - trail.g, maximizes=self._problem.maximizes)
        return None

    def _loss(self, sources: list[Trail]) -> Message | None:
        for kept, dropped in self._pairs(sources):
            if not self._may_go_on():
                break
            if found := self._best(dropped, DIVE, inf)[0]:
                rival, is_certain = self._best(kept, 2 * DIVE, inf, enough=found.g)
                if is_certain and exceeds(rival.g if rival else inf, found.g):
                    return _drops_better(kept.state, dropped.state, shown(self._problem, found.g))
        return None

    def _pairs(self, sources: list[Trail]) -> Iterator[tuple[Trail, Trail]]:
        """Of these states and their children, each that dominates another, with that."""
        groups: dict[Hashable, dict[State, Trail]] = defaultdict(dict)
        for source in sources:
            steps = () if self._is_goal(source.state) else self._steps_from(source.state)
            for trail in [source, *(Trail(child, source.g + cost) for child, cost, _ in steps)]:
                if not self._may_go_on():
                    return
                group = groups[self._dominance(trail.state)[0]]
                if trail.state not in group:
                    pairs = (
                        pair
                        for other in islice(reversed(group.values()), DIVE)
                        for pair in ((trail, other), (other, trail))
                    )
                    yield from (pair for pair in pairs if self._dominates(*pair))
                    group[trail.state] = trail

    def _dominates(self, one: Trail, other: Trail) -> bool:
        (group, amounts), (other_group, other_amounts) = self._dominance(one.state), self._dominance(other.state)
        return one.g <= other.g and group == other_group and all(map(le, amounts, other_amounts))

    def _best(self, source: Trail, most: int, to_beat: Cost, enough: Cost = None) -> tuple[Trail | None, bool]:
        """The best solution through a state that `most` expansions find, and whether there is no better one.

        One that is looked for as `enough` must not pass a state that its source dominates, as no search could.
        """
        best, costs, ages = None, {source.state: source.g}, count()
        waiting = [(False, 0, 0, 0, source)]  # depth first, and those that the heuristic rules out last
        while waiting:
            _, height, _, _, trail = heappop(waiting)
            is_dropped = enough is not None and trail is not source and self._dominates(source, trail)
            is_too_dear = not self._problem.maximizes and not exceeds(to_beat, trail.g)
            if trail.g > costs[trail.state] or is_dropped or is_too_dear:
                continue
            is_goal = self._is_goal(trail.state)
            if (is_goal or self._problem.ends_anywhere) and exceeds(to_beat, trail.g):
                best, to_beat = trail, trail.g
            is_enough = enough is not None and not exceeds(to_beat, enough)
            if is_enough or (most := most - 1) < 0 or not self._may_go_on():
                return best, False
            for child, cost, h in () if is_goal else self._steps_from(trail.state):
                if (g := trail.g + cost) < costs.get(child, inf):
                    costs[child] = g
                    heappush(waiting, (g + h >= to_beat, height - 1, g + h, next(ages), Trail(child, g, trail)))
        return best, True

    def _steps_from(self, state: State) -> list[tuple[State, Cost, Cost]]:
        if state not in self._steps:
            steps = all_steps(self._problem.moves, state)
            self._budget.spend(1, len(steps))
            self._steps[state] = [(step[1], self._price(step), self._estimate(step[1])) for step in steps]
        return self._steps[state]

    def _may_go_on(self) -> bool:
        return bool(self._budget) and thread_time() < self._deadline


def _drops_better(kept: State, dropped: State, total: Cost) -> Message:
    return Message(
        "dominance-drops-better",
        "dominance drops {dropped} in favour of {kept}, but only the first leads to a solution as good as {total}; "
        "less of each amount must be no worse, so negate one of which more is better, and put all else in the group",
        dropped=repr(dropped),
        kept=repr(kept),
        total=total,
    )


def _missed(total: Cost) -> Message:
    return Message("solution-missed", "the search missed a solution as good as {total}", total=total)


def _hid(total: Cost) -> Message:
    return Message(
        "dominance-hid",
        "dominance has hidden a solution as good as {total}; "
        "less of each amount must be no worse, so negate one of which more is better, and put all else in the group",
        total=total,
    )

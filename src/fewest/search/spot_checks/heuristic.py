"""Searches on from the states that a heuristic ruled out, for a solution that it hid."""

from collections.abc import Callable
from contextlib import suppress
from heapq import heappop, heappush
from itertools import accumulate, count, cycle
from math import inf
from typing import NamedTuple

from fewest.costs import checked_heuristic, exceeds
from fewest.messages import Message
from fewest.problem import Cost, Problem, State, goal_test
from fewest.search.replay import Path, overestimated
from fewest.search.spot_checks.budget import Budget


class Lead(NamedTuple):
    state: State
    g: Cost
    h: Cost
    origin: "Lead | None" = None  # the ruled-out state from which this one was reached


class Probe:
    """It takes in turn the state of least f, where small excesses show, and that of least g, where large ones do.

    With `ties`, a hidden solution that costs the same as the one found is a fault too.
    """

    def __init__(
        self, problem: Problem, path: Path, known_cost: Callable[[State], Cost], *, ties: bool, is_table: bool
    ) -> None:
        self._moves, self._estimate = problem.moves, checked_heuristic(problem.heuristic)
        self._is_goal = goal_test(problem)
        self._known_cost, self._ties, self._is_table = known_cost, ties, is_table
        remaining = [*accumulate(reversed(path.costs), initial=0)]
        self._cost, self._remaining = remaining[-1], dict(zip(reversed(path.states), remaining, strict=True))
        self._by_f: list[tuple[Cost, Cost, int, Lead]] = []
        self._by_g: list[tuple[Cost, Cost, int, Lead]] = []
        self._ages = count()
        self._costs: dict[State, Cost] = {}

    def find_fault(self, frontier: dict[State, Cost], others: list[State], budget: Budget) -> Message | None:
        """Some of the search's open states with their g, and some that may be open or closed."""
        for state in dict.fromkeys([*others, *frontier]):
            g = frontier[state] if (is_open := state in frontier) else self._known_cost(state)
            if budget and self._is_promising(g) and (lead := self._lead(state, g)):
                is_ruled_out = is_open or not (self._is_promising(g + lead.h) or state in self._remaining)
                if is_ruled_out or (self._is_table and len(self._costs) < budget.size // 2):
                    self._open(lead)
        expanded = set()
        heaps = cycle((self._by_f, self._by_g))
        while self._by_f and self._by_g and budget:
            lead = heappop(self._by_f if self._is_promising(self._by_f[0][0]) else next(heaps))[-1]
            if (lead.state, lead.g) not in expanded and lead.g == self._costs[lead.state]:
                expanded.add((lead.state, lead.g))
                if fault := self._expand(lead, budget):
                    return fault
        return None

    def _expand(self, lead: Lead, budget: Budget) -> Message | None:
        if self._ends_at(lead.state):
            return self._hidden(lead.origin or lead, lead.g)
        for state, cost in (budget.expand(self._moves, lead.state) or {}).items():
            g = lead.g + cost
            is_new = self._is_promising(g) and self._improves(g, state)
            if not (is_new or self._is_table) or not (child := self._lead(state, g, lead.origin or lead)):
                continue
            if self._is_table and exceeds(lead.h, cost + child.h):
                return _unsound_table(lead, child, cost)
            if is_new:
                if (total := g + self._rest(state)) < inf and (fault := self._hidden(lead.origin or lead, total)):
                    return fault
                if g < self._costs.get(state, inf):
                    self._open(child)
        return None

    def _hidden(self, origin: Lead, total: Cost) -> Message | None:
        if exceeds(origin.g + origin.h, total):
            return overestimated(origin.state, origin.h, total - origin.g)
        if exceeds(self._cost, total):
            return Message(
                "hidden-solution", "the heuristic overestimates: it hid a solution of cost {cost}", cost=total
            )
        return None

    def _rest(self, state: State) -> Cost:
        """What a known way from `state` to a goal costs."""
        if self._ends_at(state):
            return 0
        return self._remaining.get(state, inf)

    def _is_promising(self, cost: Cost) -> bool:
        return not exceeds(cost, self._cost) if self._ties else exceeds(self._cost, cost)

    def _improves(self, g: Cost, state: State) -> bool:
        known = self._known_cost(state)
        return not exceeds(g, known) if self._ties else exceeds(known, g)

    def _open(self, lead: Lead) -> None:
        self._costs[lead.state], f = lead.g, lead.g + lead.h
        heappush(self._by_f, (f, lead.h, next(self._ages), lead))
        heappush(self._by_g, (lead.g, f, next(self._ages), lead))

    # The search never asked about these states, so it is not its concern if the user's functions fail on them.

    def _lead(self, state: State, g: Cost, origin: Lead | None = None) -> Lead | None:
        with suppress(Exception):
            return Lead(state, g, self._estimate(state), origin)
        return None

    def _ends_at(self, state: State) -> bool:
        with suppress(Exception):
            return bool(self._is_goal(state))
        return False


def _unsound_table(lead: Lead, child: Lead, cost: Cost) -> Message:
    return Message(
        "unsound-table",
        "the heuristic overestimates: its pattern hides something that the moves depend on, as it falls from "
        "{estimate} to {next_estimate} between {state} and {next_state}, on a move that costs {cost}",
        estimate=lead.h,
        next_estimate=child.h,
        state=repr(lead.state),
        next_state=repr(child.state),
        cost=cost,
    )

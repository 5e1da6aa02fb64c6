"""Tests that one state can stand in for another, where a search keeps only one of the two.

It can if it is a goal whenever the other is, and answers each of the other's steps with one that costs no more and
leads to a state that can stand in again. A `key` promises that both ways round.
"""

from collections.abc import Hashable
from math import isclose
from typing import Any, NamedTuple, TypeAlias

from fewest.costs import pricing, shown
from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Cost, Problem, State, goal_test
from fewest.steps import all_steps

Pair: TypeAlias = tuple[State, State]


class Outcome(NamedTuple):
    cost: Cost
    child: State
    move: Any


class Conduct(NamedTuple):
    """All that a search can learn of one state."""

    state: State
    is_goal: bool
    outcomes: dict[Hashable, list[Outcome]]  # by the child's key, cheapest first

    @property
    def children(self) -> list[State]:
        return [outcome.child for group in self.outcomes.values() for outcome in group]


class Merging:
    """With `counts`, it also matters how many steps lead to a key, as each makes another solution."""

    def __init__(self, problem: Problem, *, counts: bool = False) -> None:
        assert problem.key
        self.key, self._moves, self._is_goal, self._counts = problem.key, problem.moves, goal_test(problem), counts
        self._problem, self._price = problem, pricing(problem)

    def check(self, kept: State, dropped: State) -> list[Pair]:
        """Raises `InputError`, or gives the pairs of children that must now be alike in their turn."""
        if is_same(kept, dropped) or not (one := self.conduct(kept)) or not (other := self.conduct(dropped)):
            return []
        if difference := self._lack(one, other) or self._lack(other, one):
            raise InputError(_unlike(kept, dropped, difference))
        twins = ((group[0].child, other.outcomes[key][0].child) for key, group in one.outcomes.items())
        return [(child, twin) for child, twin in twins if not is_same(child, twin)]

    def conduct(self, state: State) -> Conduct | None:
        """None where a function fails: the search may never have come to this state, so that is not its concern."""
        outcomes: dict[Hashable, list[Outcome]] = {}
        try:
            if self._is_goal(state):
                return Conduct(state, True, {})  # no path goes on from here
            for step in sorted(all_steps(self._moves, state), key=self._price):
                outcomes.setdefault(self.key(step[1]), []).append(Outcome(self._price(step), step[1], step[0]))
        except Exception:
            return None
        return Conduct(state, False, outcomes)

    def _lack(self, stand_in: Conduct, other: Conduct) -> Message | None:
        """Words for what `other` can do and its `stand_in` cannot."""
        if other.is_goal or stand_in.is_goal:
            is_lacking = not stand_in.is_goal
            return Message("only-one-goal", "only {state} is a goal", state=repr(other.state)) if is_lacking else None
        for key, group in other.outcomes.items():
            answers = self._telling(stand_in.outcomes.get(key, []))
            for rank, outcome in enumerate(self._telling(group)):
                if rank >= len(answers) or _is_dearer(answers[rank].cost, outcome.cost):
                    return Message(
                        "only-one-move",
                        "the move from {state} to {child}, for a cost of {cost}, has no match from the other",
                        state=repr(other.state),
                        child=repr(outcome.child),
                        cost=shown(self._problem, outcome.cost),
                    )
        return None

    def _telling(self, group: list[Outcome]) -> list[Outcome]:
        """Those that the answer depends on. A step that repeats another makes no new solution."""
        if not self._counts or len(group) < 2:
            return group[:1]
        return [*{repr(outcome): outcome for outcome in group}.values()]


def is_same(one: State, other: State) -> bool:
    """For states that have a key, and so may be arrays, or objects with no `__eq__`. In doubt they differ."""
    cls: Any = type(one)
    if cls.__eq__ is object.__eq__:
        one, other = getattr(one, "__dict__", one), getattr(other, "__dict__", other)
    try:
        verdict = one == other
        return bool(verdict.all() if hasattr(verdict, "all") else verdict)
    except (ValueError, RecursionError):
        return False


def _is_dearer(cost: Cost, other: Cost) -> bool:
    """Mirror images may round differently."""
    is_rounded = isinstance(cost, float) or isinstance(other, float)
    return cost > other and not (is_rounded and isclose(cost, other))


def _unlike(kept: State, dropped: State, difference: Message) -> Message:
    return Message(
        "key-merges-two",
        "key makes {one} and {other} one state, but {difference}; the key must keep all that moves, costs and the "
        "goal depend on",
        one=repr(kept),
        other=repr(dropped),
        difference=difference,
    )

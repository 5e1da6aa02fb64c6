"""`Space.toward`: a space, measured to a goal."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Set
from itertools import filterfalse, islice
from math import inf
from typing import Any, Generic

from fewest.algorithms.to_goal import ToGoal
from fewest.costs import as_given, exceeds, plain
from fewest.engine.protocol import ABSENT
from fewest.errors import InputError
from fewest.limits.limiter import Limiter
from fewest.messages import Message
from fewest.problem import Cost, MoveT, Problem, State, StateT
from fewest.result import Result, Statistics
from fewest.search.replay import replay
from fewest.search.run import Run
from fewest.search.verdicts import assumptions

UNPACKED_AT_ONCE = 1 << 14
NO_WAY = Message("no-way-to-goal", "no goal can be reached from this state")
OUTSIDE = Message("outside-space", "this state is not in the space")


class Toward(Statistics, Generic[StateT, MoveT]):
    """The states of a space, each with its least cost to a goal."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, run: Run[ToGoal], problem: Problem) -> None:
        super().__init__(**vars(run.work))
        self.complete = not run.stop.reason
        self.reason = run.stop.reason  # the limit that stopped the measuring, which then has no answers
        self._run, self._problem, self._engine = run, problem, run.engine

    def __len__(self) -> int:
        return self._engine.stored()

    def __contains__(self, state: object) -> bool:
        return self._engine.handle(state) is not ABSENT

    def __repr__(self) -> str:
        if not self.complete:
            return f"<Toward: stopped: {self.reason}>"
        return f"<Toward: {len(self):,} states, of which {len(self.dead_ends):,} are dead ends>"

    def cost(self, state: StateT) -> Cost:
        """The least cost to a goal: `math.inf` if there is no way, and None for a state outside the space."""
        to_goal, handle = self._measured().to_goal, self._engine.handle(state)
        return None if handle is ABSENT else as_given(plain(to_goal.get(handle, inf)))

    def path(self, state: StateT) -> Result[StateT, MoveT]:
        """A cheapest way from `state` to a goal."""
        problem, cost = self._problem._replace(start=state), self.cost(state)
        if cost is None:
            return Result(status="stopped", reason=OUTSIDE, lower_bound=0, puzzle=problem)
        if cost == inf:
            assumes = assumptions(problem)
            return Result(status="unsolvable", reason=NO_WAY, assumes=assumes, puzzle=problem, **vars(self._run.work))
        way_back = self._run.workspace.path(self._engine.handle(state))
        return optimal_result(problem, [state, *way_back[-2::-1]], self._run)

    @property
    def farthest(self) -> list[StateT]:
        """The hardest starts: of the states that can reach a goal, those for which it costs most."""
        ordered, to_goal = self._measured().ordered, self._measured().to_goal
        if not (size := len(ordered)):
            return []
        most = to_goal[ordered[size - 1]]
        first = bisect_left(range(size), True, key=lambda position: not exceeds(most, to_goal[ordered[position]]))
        return self._engine.states([ordered[position] for position in range(first, size)])

    @property
    def dead_ends(self) -> Set[StateT]:
        """The states from which no goal can be reached."""
        return _DeadEnds(self, len(self) - len(self._measured().ordered))

    def _dead_ends(self) -> Iterator[State]:
        handles = filterfalse(self._run.workspace.parents.__contains__, self._engine.handles())
        while batch := [*islice(handles, UNPACKED_AT_ONCE)]:
            yield from self._engine.states(batch)

    def _measured(self) -> ToGoal:
        if not self.complete:
            raise InputError(incomplete(self.reason))
        return self._run.workspace


class _DeadEnds(Set[Any]):
    """They are unpacked only as they are read."""

    def __init__(self, toward: Toward, size: int) -> None:
        self._toward, self._size = toward, size

    def __len__(self) -> int:
        return self._size

    def __contains__(self, state: object) -> bool:
        return self._toward.cost(state) == inf

    def __iter__(self) -> Iterator[State]:
        return self._toward._dead_ends()

    def __repr__(self) -> str:
        return f"<{self._size:,} dead ends>"

    @classmethod
    def _from_iterable(cls, states: Iterable[Any]) -> set[Any]:
        return set(states)


def optimal_result(problem: Problem, states: list[State], run: Run[Any]) -> Result:
    """For a path that `run` has proved the cheapest."""
    path = replay(problem, states, Limiter(progress=False))
    assumes = assumptions(problem) if any(path.costs) else ""
    return path.result(optimal=True, assumes=assumes, puzzle=problem, **run.facts)


def incomplete(reason: str) -> Message:
    return Message(
        "needs-whole-space", "this needs every state, but the search was cut short ({reason})", reason=reason
    )

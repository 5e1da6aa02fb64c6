"""Runs an algorithm as the Python that it is, on dicts, lists, a deque and a heap."""

import sys
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import count, takewhile
from typing import Any

from fewest.algorithms.containers import Handle, Heap
from fewest.algorithms.record import Plan, W, workspace_class
from fewest.algorithms.report import Report
from fewest.costs import estimator
from fewest.engine.protocol import ABSENT, TableEngine
from fewest.limits.limiter import SPARE_STATES, Limiter, LimitReached
from fewest.problem import Moves, State, Step, goal_test
from fewest.representatives import Representatives
from fewest.steps import finish

CONTAINERS: dict[str, Callable[[], Any]] = {"table": dict, "list": list, "stack": list, "queue": deque, "heap": Heap}
STEPS_BETWEEN_LOOKS = 64


class Interpreted(TableEngine[W]):
    name, second_slice, brief_slice = "python", 4, 256

    def __init__(self, plan: Plan[W], limiter: Limiter) -> None:
        self.plan, problem = plan, plan.problem
        self._keys = Representatives(problem.key) if problem.key else None
        self._tables: list[list[dict[Handle, Any]]] = []  # of each side
        self.expansions = Expansions(limiter, self._tables, lists_steps=bool(self.declared("stack")))
        self.sides = [self._side(plan.starts, problem.moves)]
        if problem.backward:
            self.sides.append(self._side(plan.goals, problem.backward))
            self.sides[0].reverse = self.sides[1]

    def _side(self, starts: Sequence[State], moves: Moves) -> Any:
        problem, keys, cls = self.plan.problem, self._keys, workspace_class(self.plan.algorithm.function)
        moves, is_goal = self.expansions.noting(moves), goal_test(problem)
        estimate = estimator(problem)
        if keys:
            starts, moves = [*dict.fromkeys(map(keys.add, starts))], keys.between_keys(moves)
            is_goal, estimate = keys.of_keys(is_goal), keys.of_keys(estimate)
        side = cls(starts, moves, is_goal, estimate, self.plan.settings, keys and keys.by_key)
        if problem.dominance:
            side.use_dominance(keys.of_keys(problem.dominance) if keys else problem.dominance)
        for name, kind in self.declared(*CONTAINERS).items():
            setattr(side, name, CONTAINERS[kind.form]())
        self._tables.append([getattr(side, name) for name in self.declared("table")])
        return side

    def advance(self, expansions: int) -> Report:
        workspace = self.sides[0]
        workspace.pause_at = workspace.expanded + expansions
        self.expansions.counts_steps = expansions <= self.brief_slice
        return self.plan.algorithm.function(workspace)

    def latest_expansion(self) -> tuple[Moves, State] | None:
        return self.expansions.latest

    def hurry(self) -> None:
        self.sides[0].pause_at = 0

    def stored(self) -> int:
        return _stored(self._tables)

    python_states = stored

    def growth_bytes(self) -> int:
        """A full dict is copied to one of twice the size."""
        tables = [table for side in self._tables for table in side]
        return 2 * sum(map(sys.getsizeof, [*tables, self._keys and self._keys.by_key]))

    def handles(self, side: int = 0) -> Any:
        return max(self._tables[side], key=len).keys()

    def handle(self, state: State) -> Handle:
        handle = self._keys.key(state) if self._keys else state
        return handle if any(handle in table for side in self._tables for table in side) else ABSENT

    def states(self, handles: Sequence[Handle]) -> list[State]:
        return [*map(self._keys.by_key.__getitem__, handles)] if self._keys else [*handles]

    def adopt(self, states: list[State]) -> Sequence[Handle]:
        return [*map(self._keys.add, states)] if self._keys else states

    def numbers(self, handles: Collection[Handle]) -> Any:
        return dict(zip(handles, count()))

    def nearest_path(self) -> Iterable[State]:
        workspace = self.sides[0]
        return workspace.path(workspace.nearest) if workspace.is_nearest_new else workspace.nearest_path


class Expansions:
    """Notes the latest, to explain an error in it. A brief slice has no watchdog, so there it also counts the steps."""

    def __init__(self, limiter: Limiter, tables: list[list[dict[Handle, Any]]], *, lists_steps: bool) -> None:
        """`lists_steps` says that the algorithm holds all of a state's steps before it stores the first."""
        self._limiter, self._tables, self.lists_steps, self.counts_steps = limiter, tables, lists_steps, True
        self.latest: tuple[Moves, State] | None = None

    def noting(self, moves: Moves) -> Moves:
        def noted(state: State) -> Iterable[Step]:
            self.latest = moves, state
            return self._counted(moves(state)) if self.counts_steps else moves(state)

        return noted

    def _counted(self, steps: Iterable[Step]) -> Iterator[Step]:
        for number, step in enumerate(given := iter(steps), 1):
            if not number % STEPS_BETWEEN_LOOKS:
                try:
                    self._limiter.check(_stored(self._tables) + number * self.lists_steps - SPARE_STATES)
                except LimitReached:
                    finish(takewhile(lambda _: self._limiter.seconds_left > 0, given))
                    raise
            yield step


def _stored(tables: list[list[dict[Handle, Any]]]) -> int:
    return sum([max(map(len, side)) for side in tables])

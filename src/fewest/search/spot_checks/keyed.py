"""Lets the checks hash and compare states by their key, as the search does."""

from collections.abc import Callable
from typing import Any

from fewest.problem import Key, Moves, Problem, State, Step, goal_test
from fewest.steps import first_steps


class Keyed:
    def __init__(self, state: State, key: Any) -> None:
        self.state, self.key = state, key

    def __eq__(self, other: Any) -> bool:
        return self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return repr(self.state)


class KeyedView:
    """A problem whose states are `Keyed`, if it has a key."""

    def __init__(self, problem: Problem) -> None:
        self._key: Key | None = problem.key
        self.problem = problem
        if problem.key:
            goal = self.of_keyed(goal_test(problem)) if callable(problem.goal) else self.keyed(problem.goal)
            heuristic = problem.heuristic and self.of_keyed(problem.heuristic)
            backward = problem.backward and self._between_keyed(problem.backward)
            dominance = problem.dominance and self.of_keyed(problem.dominance)
            start, moves = self.keyed(problem.start), self._between_keyed(problem.moves)
            goal = problem.goal if problem.ends_anywhere else goal
            self.problem = type(problem)(start, moves, goal, heuristic, backward, dominance=dominance)

    def keyed(self, state: State) -> State:
        return Keyed(state, self._key(state)) if self._key else state

    def of_keyed(self, function: Callable[[State], Any]) -> Callable[[State], Any]:
        return (lambda keyed: function(keyed.state)) if self._key else function

    def keyed_steps(self, steps: list[Step]) -> list[Step]:
        return [(step[0], self.keyed(step[1]), *step[2:]) for step in steps]

    def _between_keyed(self, moves: Moves) -> Moves:
        return lambda keyed: self.keyed_steps(first_steps(moves, keyed.state))

"""Counts a puzzle's optimal solutions; where it has symmetry, on one of each set of like states."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import chain
from typing import Any, NamedTuple

from fewest.costs import step_cost
from fewest.errors import Interrupted
from fewest.problem import Cost, Problem, Step
from fewest.result import Result
from fewest.river.loads import Check, paced
from fewest.river.model import State
from fewest.river.problems import Problems
from fewest.river.symmetry import Symmetry
from fewest.search.counting.solutions import Solutions, count_solutions
from fewest.search.replay import Path


def count_alike(problems: Problems, symmetry: Symmetry, check: Check, **options: Any) -> Solutions:
    """Each crossing that is searched counts for all those like it. Every crossing must take some time."""
    unalike = problems.unalike(symmetry)
    try:
        found = count_solutions(problems.pruned(unalike), **options)
    except Interrupted as interruption:
        interruption.solutions._graph = None  # it holds only one of each set of like solutions
        raise
    if not (graph := found._graph):
        return found
    states = [*map(symmetry.canonical, paced(graph.states, check))]
    edges = ((state, graph.edges(node)) for node, state in enumerate(paced(states, check)))
    course = _Course(symmetry, {at: {states[edge.node]: edge.cost for edge in out} for at, out in edges})
    ways: dict[State, int] = {}
    for state in paced(TopologicalSorter(course.onward).static_order(), check):
        steps = course.keep(state, unalike.moves(state))
        unlike = {symmetry.pattern(state, step[1]): step[1] for step in steps}.values()
        total = sum(symmetry.orbit_size(state, other) * ways[symmetry.canonical(other)] for other in unlike)
        ways[state] = total // symmetry.orbit_size(state) if course.onward[state] else 1
    counted: dict[str, Any] = {
        "status": "solved",
        "count": ways[symmetry.canonical(unalike.start)],
        "reason": "",
        "_graph": None,
    }
    return _SolutionsAlike(**vars(found) | counted, _course=course)


class _Course(NamedTuple):
    """The optimal solutions, in canonical states."""

    symmetry: Symmetry
    onward: dict[State, dict[State, Cost]]  # the states that may follow each, and at what cost

    def keep(self, state: State, steps: Iterable[Step]) -> Iterator[Step]:
        """Those of a real state's steps that lie on an optimal solution."""
        canonical = self.symmetry.canonical
        if following := self.onward[canonical(state)]:
            yield from (step for step in steps if following.get(canonical(step[1])) == step_cost(step))


@dataclass(kw_only=True, repr=False, eq=False)
class _SolutionsAlike(Solutions):
    _course: _Course

    def __iter__(self) -> Iterator[Result]:
        path: list[Step] = []
        untried = [self._steps(self.puzzle.start)]
        while untried:
            step = next(untried[-1], None)
            del path[len(untried) - 1 :]
            if step is None:
                untried.pop()
                continue
            path.append(step)
            untried.append(self._steps(step[1]))
            if self.puzzle.is_goal(step[1]):
                moves, states = [each[0] for each in path], [self.puzzle.start, *(each[1] for each in path)]
                yield self._result(Path(moves, states, [*map(step_cost, path)]))

    @cached_property
    def states(self) -> set[State]:
        states, seen = [self.puzzle.start], {self.puzzle.start}
        for state in states:  # the list grows as it is read
            states += (new := {step[1] for step in self._steps(state)} - seen)
            seen |= new
        return seen

    def _steps(self, state: State) -> Iterator[Step]:
        """One of each sort comes first, so that the first solution does not wait for all the ways to load the boat."""
        seen = set()
        for step in self._course.keep(state, chain.from_iterable(problem.moves(state) for problem in self._problems)):
            if step[0] not in seen:
                seen.add(step[0])
                yield step

    @cached_property
    def _problems(self) -> tuple[Problem, Problem]:
        problems = Problems(self.puzzle)
        return problems.unalike(self._course.symmetry), problems.whole

"""The states and moves that lie on optimal solutions."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any

from fewest.algorithms.all_cheapest import AllCheapest
from fewest.algorithms.counting import ADDING, LISTING, ORDERING
from fewest.algorithms.report import PAUSED
from fewest.costs import step_cost, ties
from fewest.errors import InputError
from fewest.problem import Cost, State
from fewest.search.checks import naming_of
from fewest.search.counting.paths import Edges, Paced, count_paths, list_paths
from fewest.search.edges import Edge, edges_of, real_path
from fewest.search.replay import Path, unrepeatable
from fewest.search.run import Run

STEPS_IN_SLICE = {"python": 1 << 12, "native": 1 << 19}
DIGIT_BITS = {"python": 1 << 13, "native": 62}
SMALL_SHARE = 64  # a graph of under one in this many of the search's states is copied, so that those can be let go
SMALL_SIZE = 1000


class SolutionGraph:
    """Its nodes are numbered. A last one, the `root`, has no state, and leads to the starts."""

    def __init__(self, run: Run[AllCheapest], on_pause: Callable[[], None]) -> None:
        self._run, self._problem, search = run, run.plan.problem, run.workspace
        self._work_at(ORDERING, on_pause)
        self._work_at(LISTING, on_pause)
        self.root, self._is_tangled = len(search.ordered), bool(search.is_tangled)
        self._starts = [search.ranks[state] - 1 for state in search.starts() if state in search.ranks]
        self._ends = [search.ranks[state] - 1 for state in search.ends]
        self._passed: set[int] | None = None  # where there are cycles, the nodes that some solution passes

    def __getstate__(self) -> dict[str, Any]:
        self._detach()
        return vars(self)

    def count(self, paced: Paced, on_pause: Callable[[], None]) -> int:
        return self._count_tangled(paced) if self._is_tangled else self.sum_of_ways(on_pause)

    def sum_of_ways(self, on_pause: Callable[[], None]) -> int:
        """Where there is no cycle. Each step counts, also one that repeats another."""
        search, count, shift = self._run.workspace, 0, 0
        search.digit_bits = DIGIT_BITS[self._run.work.engine] - search.most_parents.bit_length()
        while not shift or search.has_carry:
            self._work_at(ADDING, on_pause)
            on_pause()
            count += sum(search.digits[end] for end in self._ends) << shift
            shift += search.digit_bits
        return count

    def release_search(self) -> None:
        """Unless copying the graph out of it would take long."""
        if self.root < SMALL_SIZE + self._run.work.stored // SMALL_SHARE:
            self._detach()

    def some_path(self) -> list[State]:
        """The states of one solution, found without unpacking the rest."""
        return next(self.paths(self.edges)).states if self._is_tangled else self.some_way()

    def some_way(self) -> list[State]:
        """Where there is no cycle."""
        search, nodes = self._run.workspace, self._ends[:1]
        while (end := search.sources_end[nodes[-1]]) > (search.sources_end[nodes[-1] - 1] if nodes[-1] else 0):
            nodes.append(search.sources[end - 1])
        return self._run.engine.states([search.ordered[node] for node in reversed(nodes)])

    def cycle(self, paced: Paced) -> list[State]:
        """The states round one, with the first again at the end. Empty if there is none."""
        search = self._run.workspace
        if (first := search.looped - 1) < 0:
            return []
        following, waiting = dict[int, int](), [first]
        for node in paced(waiting):  # the list grows as it is read
            for edge in range(search.sources_end[node - 1] if node else 0, search.sources_end[node]):
                if (source := search.sources[edge]) not in following:
                    following[source] = node
                    waiting.append(source)
            if first in following:
                break
        nodes = [first, following.get(first, first)]  # a move from a state to itself has no source
        while nodes[-1] != first:
            nodes.append(following[nodes[-1]])
        return self._run.engine.states([search.ordered[node] for node in nodes])

    def paths(self, edges_from: Callable[[int], list[Edge]]) -> Iterator[Path]:
        for edges in list_paths(edges_from, self.root):
            yield real_path(self._problem, [self.states[edge.node] for edge in edges], edges[1:])

    def passed_states(self) -> set[State]:
        if self._is_tangled and self._passed is None:
            self._count_tangled(iter)
        states = self.states if self._passed is None else [self.states[node] for node in self._passed - {self.root}]
        return {*map(naming, states)} if (naming := naming_of(self._problem)) else {*states}

    @cached_property
    def states(self) -> list[State]:
        return self._run.engine.states([*self._run.workspace.ordered])

    def edges(self, node: int) -> list[Edge]:
        """From the user's own function and in its order, which recovers the moves and checks the search."""
        if node == self.root:
            return [Edge(start, None, 0, 0) for start in self._starts]
        if not self._children[node]:
            return []
        key, costs = self._problem.key or (lambda state: state), self._costs
        numbers = {key(self.states[child]): child for child in self._children[node]}
        steps = ((numbers.get(key(step[1])), step) for step in self._problem.moves(self.states[node]))
        edges = edges_of(
            (child, step)
            for child, step in steps
            if child is not None and ties(costs[node] + step_cost(step), costs[child])
        )
        if len({edge.node for edge in edges}) < len(numbers):
            raise InputError(unrepeatable(self.states[node]))
        return edges

    @cached_property
    def _costs(self) -> list[Cost]:
        return [*map(self._run.workspace.costs.__getitem__, self._run.workspace.ordered)]

    @cached_property
    def _children(self) -> Edges:
        search, children = self._run.workspace, [list[int]() for _ in range(self.root)]
        sources = [*search.sources]
        for node, (first, end) in enumerate(pairwise([0, *search.sources_end])):
            for source in sources[first:end]:
                children[source].append(node)
        return children

    def _count_tangled(self, paced: Paced) -> int:
        children = [
            nodes if len(set(nodes)) == len(nodes) else [edge.node for edge in self.edges(node)]  # parallel moves
            for node, nodes in enumerate(paced(self._children))
        ]
        count, self._passed = count_paths([*children, self._starts], self.root, paced)
        return count

    def _work_at(self, stage: int, on_pause: Callable[[], None]) -> None:
        self._run.workspace.stage = stage
        while self._run.engine.advance(STEPS_IN_SLICE[self._run.work.engine]).event == PAUSED:
            on_pause()

    def _detach(self) -> None:
        for name in ("states", "_costs", "_children"):
            getattr(self, name)
        vars(self).pop("_run", None)

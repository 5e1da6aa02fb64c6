"""`explore`: every state that can be reached."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, Generic, Unpack

from fewest.algorithms.workspace import step_cost
from fewest.errors import InputError, Interrupted
from fewest.keywords import checks_keywords
from fewest.limits.watch import Limits, Watch
from fewest.messages import Message
from fewest.pickling import IfPossible
from fewest.problem import Cost, Moves, MovesOf, MoveT, Problem, StateT
from fewest.result import Work
from fewest.search.checks import check_problem
from fewest.search.driver import Driver, Run
from fewest.search.options import EngineName, plan
from fewest.search.spot_checks import SpotChecks

NO_GOAL = object()
UNPACKED_AT_ONCE = 1 << 14


class Space(Work, Generic[StateT, MoveT]):
    """The states that can be reached from a start, nearest first. Distances count moves, whatever those cost."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, run: Run) -> None:
        super().__init__(**vars(run.work))
        self.complete = not run.stop_reason
        self.reason = run.stop_reason  # why it is not complete
        self._moves: Moves | None = run.plan.problem.moves
        self._workspace = run.workspace
        layers = run.workspace.layer_sizes()
        unfinished = len(self) - sum(layers)
        self.layers: list[int] = [*layers, unfinished] if unfinished else layers

    def __len__(self) -> int:
        return self._workspace.stored()

    def __contains__(self, state: object) -> bool:
        return self._workspace.number_of(state) >= 0

    def __iter__(self) -> Iterator[StateT]:
        for first in range(0, len(self), UNPACKED_AT_ONCE):
            yield from self._workspace.states(first, first + UNPACKED_AT_ONCE)

    def __repr__(self) -> str:
        extent = "complete" if self.complete else f"incomplete: {self.reason}"
        return f"<Space: {len(self):,} states within {len(self.layers) - 1:,} moves ({extent})>"

    def __getstate__(self) -> dict[str, Any]:
        """Compiled or not, the states travel as Python's own values."""
        return vars(self) | {"_moves": IfPossible(self._moves), "_workspace": _Listed([*self])}

    def distance(self, state: StateT) -> int | None:
        """The fewest moves from the start, or None for a state that was not reached."""
        number = self._workspace.number_of(state)
        return None if number < 0 else bisect_right(self._layer_ends, number)

    @property
    def farthest(self) -> list[StateT]:
        """The states of the last layer."""
        return self._workspace.states(len(self) - self.layers[-1]) if self.layers else []

    def edges(self) -> Iterator[tuple[StateT, MoveT, StateT, Cost]]:
        """Each `(state, move, next_state, cost)` within the space."""
        if self._moves is None:
            raise InputError(
                Message(
                    "space-lacks-moves",
                    "this space was pickled without its moves; define that function at the top of a module",
                )
            )
        for state in self:
            for step in self._moves(state):
                if self.complete or step[1] in self:
                    yield state, step[0], step[1], step_cost(step)

    def to_networkx(self) -> Any:
        """A `DiGraph`. Nodes have a `distance`; an edge has the `move` and `weight` of the cheapest move along it."""
        try:
            import networkx
        except ImportError:
            raise InputError(Message("needs-networkx", "to_networkx needs the networkx package; install it")) from None
        graph = networkx.DiGraph()
        distances = (depth for depth, size in enumerate(self.layers) for _ in range(size))
        graph.add_nodes_from((state, {"distance": depth}) for state, depth in zip(self, distances, strict=True))
        for state, move, child, cost in self.edges():
            if not graph.has_edge(state, child) or cost < graph[state][child]["weight"]:
                graph.add_edge(state, child, move=move, weight=cost)
        return graph

    def _repr_html_(self) -> str:
        from fewest.show.notebook import space_html

        return space_html(repr(self).removeprefix("<Space: ").removesuffix(">"), self.layers)

    @cached_property
    def _layer_ends(self) -> list[int]:
        return [*accumulate(self.layers)]


class _Listed:
    """Stands in for the workspace of a space that was pickled."""

    def __init__(self, states: list[Any]) -> None:
        self._states = states

    def stored(self) -> int:
        return len(self._states)

    def states(self, start: int = 0, stop: int | None = None) -> list[Any]:
        return self._states[start:stop]

    def number_of(self, state: object) -> int:
        return self._numbers.get(state, -1)

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        return {state: number for number, state in enumerate(self._states)}


@checks_keywords(Limits)
def explore(
    start: StateT, moves: MovesOf[StateT, MoveT], *, engine: EngineName = "auto", **limits: Unpack[Limits]
) -> Space[StateT, MoveT]:
    """Visit every state that can be reached from `start`, breadth-first.

    >>> explore(0, lambda hour: [("forward", (hour + 1) % 12), ("back", (hour - 1) % 12)]).farthest
    [6]
    """
    problem = Problem(start, moves, NO_GOAL)
    check_problem(problem)
    with Watch(**limits) as watch:
        run = Driver(watch, engine, SpotChecks(problem, watch)).run(plan(problem, "bfs"))
    if run.interrupted:
        raise Interrupted(Space(run))
    return Space(run)

"""`explore`: every state that can be reached."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from itertools import accumulate, chain, count, repeat
from math import inf
from typing import TYPE_CHECKING, Any, Generic, Unpack

from fewest.algorithms.bfs import BFS
from fewest.algorithms.to_goal import TO_GOAL
from fewest.algorithms.within_cost import WITHIN_COST
from fewest.costs import as_given
from fewest.errors import InputError
from fewest.keywords import checks_keywords
from fewest.limits.limiter import Limiter, Limits
from fewest.messages import Message
from fewest.pickling import IfPossible
from fewest.problem import NO_GOAL, AnyOf, Cost, FileName, Key, MovesOf, MoveT, Problem, State, StateT
from fewest.result import Result, Statistics
from fewest.search.checks import check_problem, naming_of
from fewest.search.driver import Driver
from fewest.search.exploring.edges import compiled_edges, interpreted_edges
from fewest.search.exploring.layers import Layers
from fewest.search.exploring.listings import Listed, Stored
from fewest.search.exploring.toward import OUTSIDE, UNPACKED_AT_ONCE, Toward, incomplete, optimal_result
from fewest.search.garbage import CollectorPaused
from fewest.search.options import EngineName, plan
from fewest.search.run import Run
from fewest.search.scaling.options import PLAIN, Scaling
from fewest.search.spot_checks.budget import FEWEST_EXPANSIONS
from fewest.search.spot_checks.goal import check_goal
from fewest.search.spot_checks.sampling import SpotChecks
from fewest.search.verdicts import assumptions, too_dear
from fewest.yields import in_own_forms

if TYPE_CHECKING:
    from concurrent.futures import Executor

EXAMPLES = 200
BY_MOVES = BFS._replace(if_uneven=WITHIN_COST)  # under `max_cost`, Dijkstra's algorithm first finds the states to keep
NOT_REACHED = Message("not-reached", "this state cannot be reached from the start")


class Space(Layers, Generic[StateT, MoveT]):
    """The states that can be reached from a start, nearest first. Distances count moves, whatever those cost."""

    _limits: Limits = Limits()  # they hold for each later search too

    def __init__(self, run: Run[Any], problem: Problem, engine: str, limits: Limits) -> None:
        search, is_by_cost = run.workspace, run.plan.algorithm is WITHIN_COST
        self._problem: Problem | None = problem
        self._workspace = Stored(run.engine, search.ordered, search.ranks) if is_by_cost else Stored(run.engine)
        self._engine, self._was_stopped, self._limits = engine, bool(run.stop.reason), _later(limits, run.work)
        # A search whose parents give the cheapest paths. If there is none, one is run when it is needed.
        self._cheapest = run if is_by_cost or not search.uneven else None
        layers = [*search.layers]
        is_next_too_far = not is_by_cost and len(layers) > run.plan.settings.max_cost
        if run.stop.reason and not is_next_too_far and (unfinished := len(self._workspace) - sum(layers)):
            layers.append(unfinished)
        reason = run.stop.reason or (too_dear(run) if search.is_cut_short else "")
        super().__init__(run.work, layers, reason, assumptions(problem))

    def __contains__(self, state: object) -> bool:
        return 0 <= self._workspace.number_of(state) < self._size

    def __iter__(self) -> Iterator[StateT]:
        firsts = range(0, len(self), UNPACKED_AT_ONCE)
        return chain.from_iterable(map(self._workspace.states, firsts, [*firsts[1:], len(self)]))

    def __getstate__(self) -> dict[str, Any]:
        """Compiled or not, the states travel as Python's own values."""
        listed = Listed([*self], self._problem.key if self._problem else None)
        return vars(self) | {"_problem": IfPossible(self._problem), "_workspace": listed, "_cheapest": None}

    def distance(self, state: StateT) -> int | None:
        """The fewest moves from the start, or None for a state that was not reached."""
        number = self._workspace.number_of(state)
        return bisect_right(self._layer_ends, number) if 0 <= number < self._size else None

    def distances(self) -> dict[Any, int]:
        """Each state's `distance`, nearest first. A state that compares only by its key is there as that key."""
        depths = chain.from_iterable(map(repeat, count(), self.layers))
        with CollectorPaused():
            return dict(zip(self._names(), depths, strict=True))

    def cost(self, state: StateT) -> Cost:
        """The least cost from the start. Outside the space it is `math.inf`, or None if the space is incomplete."""
        if self.complete and self._cheapest and self._cheapest.plan.algorithm.name != "bfs":
            return as_given(self._cheapest.engine.cost_of(state))
        if (distance := self.distance(state)) is None:
            return inf if self.complete else None
        run = self._search_for(state, distance)
        return distance if run.plan.algorithm.name == "bfs" else as_given(run.engine.cost_of(state))

    def path(self, state: StateT) -> Result[StateT, MoveT]:
        """A cheapest way from the start to `state`."""
        problem = self._own_problem()._replace(goal=state)
        if (distance := self.distance(state)) is None and not self.complete:
            return Result(status="stopped", reason=OUTSIDE, lower_bound=0, puzzle=problem)
        if distance is None or self.cost(state) == inf:
            return Result(status="unsolvable", reason=NOT_REACHED, assumes=self.assumes, puzzle=problem)
        run = self._search_for(state, distance)
        return optimal_result(problem, run.workspace.path(run.engine.handle(state)), run)

    @checks_keywords(Limits)
    def toward(self, goal: Callable[[StateT], object] | object, **limits: Unpack[Limits]) -> Toward[StateT, MoveT]:
        """The same states, measured to `goal`: their costs and paths, the hardest starts and the dead ends."""
        if not self.complete:
            raise InputError(incomplete(self.reason))
        problem = self._own_problem()._replace(goal=goal)
        check_problem(problem)
        with Limiter(**limits) as limiter:
            run = Driver(limiter, self._engine).run(plan(problem, TO_GOAL))
            if not run.stop.reason:
                SpotChecks(problem, limiter).check_key(run)
        if not run.stop.reason and not run.workspace.ordered and not problem.key:
            check_goal(goal, run.engine.sample(FEWEST_EXPANSIONS), run.engine.has, is_over=True)
        return run.stop.hand_over(Toward(run, problem))

    @property
    def farthest(self) -> list[StateT]:
        """The states of the last layer."""
        return self._workspace.states(len(self) - self.layers[-1], len(self)) if self.layers else []

    def edges(self) -> Iterator[tuple[StateT, MoveT, StateT, Cost]]:
        """Each `(state, move, next_state, cost)` within the space."""
        moves, key = self._own_problem().moves, self._own_problem().key
        if self.engine == "native" and not self._was_stopped:  # otherwise a state may have no end of moves
            examples = [self._workspace.states(n, n + 1)[0] for n in range(0, len(self), 1 + len(self) // EXAMPLES)]
            edges = compiled_edges(Problem(examples[0], moves, NO_GOAL), self, examples, len(self))
        else:
            edges = interpreted_edges(moves, self)
        if key:
            find = {key(state): state for state in self}.get
            edges = ((state, move, find(key(child), child), cost) for state, move, child, cost in edges)
        return edges if self.complete else (edge for edge in edges if edge[2] in self)

    def to_networkx(self) -> Any:
        """A `DiGraph`. Nodes have a `distance`; an edge has the `move` and `weight` of the cheapest move along it."""
        try:
            import networkx
        except ImportError:
            raise InputError(Message("needs-networkx", "to_networkx needs the networkx package; install it")) from None
        graph, name = networkx.DiGraph(), self._naming() or (lambda state: state)
        graph.add_nodes_from((state, {"distance": depth}) for state, depth in self.distances().items())
        for source, move, target, cost in self.edges():
            state, child = name(source), name(target)
            if not graph.has_edge(state, child) or cost < graph[state][child]["weight"]:
                graph.add_edge(state, child, move=move, weight=cost)
        return graph

    def _names(self) -> Iterator[Hashable]:
        return map(naming, self) if (naming := self._naming()) else iter(self)

    def _naming(self) -> Key | None:
        return naming_of(self._problem) if self._problem else None

    def _own_problem(self) -> Problem:
        if self._problem is None:
            raise InputError(
                Message(
                    "space-lacks-moves",
                    "this space was pickled without its moves; define that function at the top of a module",
                )
            )
        return self._problem

    def _search_for(self, state: State, distance: int) -> Run[Any]:
        """One that knows a cheapest path to `state`. After a limit, that may pass states which are not in the space."""
        if self._cheapest and not (self._was_stopped and distance >= len(self.layers) - 2):
            return self._cheapest
        problem = self._own_problem() if self.complete else self._own_problem()._replace(goal=state)
        with Limiter(**self._limits) as limiter:
            run = Driver(limiter, self._engine).run(plan(problem, "dijkstra"))
        if run.stop.is_interrupt:
            raise KeyboardInterrupt
        if run.stop.reason:
            raise InputError(incomplete(run.stop.reason))
        if self.complete:
            self._cheapest = run
        return run

    @cached_property
    def _layer_ends(self) -> list[int]:
        return [*accumulate(self.layers)]


def _later(limits: Limits, work: Statistics) -> Limits:
    """To know what the space's last states cost, a search must expand them, so it may store their children too."""
    most, branching = limits.get("max_states"), work.generated // max(1, work.expanded)
    return limits | {"progress": None, "max_states": most and most * (2 + branching)}


@checks_keywords(Limits)
def explore(
    start: StateT | AnyOf[StateT],
    moves: MovesOf[StateT, MoveT],
    *,
    key: Callable[[StateT], Hashable] | None = None,
    yields: str | None = None,
    max_cost: Cost = None,
    engine: EngineName = "auto",
    workers: int | None = None,
    checkpoint: FileName | None = None,
    executor: Executor | None = None,
    **limits: Unpack[Limits],
) -> Space[StateT, MoveT]:
    """Visit every state that can be reached from `start`, or that can for at most `max_cost`, breadth-first.

    >>> explore(0, lambda hour: [("forward", (hour + 1) % 12), ("back", (hour - 1) % 12)]).farthest
    [6]
    """
    problem = in_own_forms(Problem(start, moves, NO_GOAL, key=key), yields)
    scaling = Scaling(workers, checkpoint, executor)
    return explore_problem(problem, engine, max_cost, scaling, is_trusted=False, **limits)


def explore_problem(
    problem: Problem,
    engine: str = "auto",
    max_cost: Cost = None,
    scaling: Scaling = PLAIN,
    *,
    is_trusted: bool = True,
    **limits: Unpack[Limits],
) -> Space:
    """`explore` for the built-in puzzles, whose functions get no spot checks."""
    check_problem(problem)
    first = plan(problem, BY_MOVES, max_cost=max_cost)
    limiter = Limiter(**limits)
    checks = None if is_trusted else SpotChecks(problem, limiter)
    with limiter, scaling.driver("explore", problem, limiter, engine, checks) as driver:
        run = driver.run(first)
    return run.stop.hand_over(Space(run, problem, engine, limits))

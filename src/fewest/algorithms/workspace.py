"""What an algorithm sees of the problem, and the variables that every search has.

These methods are the interpreter's. `engine/workspace.py` has their compiled twins.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from math import inf
from typing import Annotated, Self

from fewest.algorithms.containers import (
    CostList,
    CostTable,
    CostVariable,
    Handle,
    NumberList,
    NumberTable,
    StateList,
    StateTable,
    StateVariable,
)
from fewest.algorithms.record import Settings
from fewest.algorithms.report import Report
from fewest.costs import step_cost, step_loss
from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Cost, Dominance, Heuristic, Moves, State, Step


class Workspace:
    """A subclass declares an algorithm's containers and variables. Between two calls, they are all that it knows."""

    has_begun: bool = False
    expanded: int = 0  # as last reported
    generated: int = 0
    uneven: bool = False  # whether a move that does not cost 1 has been seen
    # Whether `max_cost` has dropped a path, and the least g + h of those.
    is_cut_short: bool = False
    least_cut_off: CostVariable = inf
    # The state of least estimate so far, and whether it has changed since `keep_nearest`.
    nearest: StateVariable = None
    least_estimate: CostVariable = inf
    is_nearest_new: bool = False

    generation = 0  # of the fingerprints, which change when compiled code packs its states anew

    def __init__(
        self,
        starts: Sequence[Handle],
        moves: Moves,
        is_goal: Callable[[Handle], object],
        estimate: Heuristic,
        settings: Settings,
        by_key: dict[Handle, State] | None,
    ) -> None:
        """`by_key` has the state of each handle, if handles are keys."""
        self._starts, self.start, self._by_key = starts, starts[0], by_key
        self.moves, self.is_goal, self.estimate = moves, is_goal, estimate
        self.settings, self._counts_moves = settings, settings.counts_moves
        if settings.is_signed:
            self.cost = step_loss  # type: ignore[method-assign]
        self.pause_at = 0  # the driver wants a report once this many states have been expanded
        self.nearest_path: Iterable[State] = ()  # as last kept
        self.reverse: Self  # the search from the goal, for an algorithm that uses `backward`

    def fingerprint(self, state: Handle) -> int:
        """62 well-mixed bits, which equal states share."""
        return hash((state, 0, 0)) >> 2 & (1 << 62) - 1

    def starts(self) -> Iterable[Handle]:
        return self._starts

    def report(self, event: int, state: Handle, priority: Cost, expanded: int, generated: int) -> Report:
        self.has_begun, self.expanded, self.generated = True, expanded, generated
        return Report(event, state, priority, expanded, generated)

    def moves_reversed(self, state: Handle) -> Iterable[Step]:
        """For a stack, so that the first move comes off first."""
        return reversed([*self.moves(state)])

    def every_move(self, state: Handle) -> Iterable[Step]:
        """With those that the algorithm's record says that it `ignores`."""
        return self.moves(state)

    def cost(self, step: Step) -> Cost:
        """What a step costs. Loops that must be quick ask only about a step of three items."""
        cost = step[2] if len(step) == 3 else None
        if type(cost) is not int or cost < 0:
            cost = cost if type(cost) is float and cost >= 0 else step_cost(step)  # that call is dearer than the rest
        if not self.uneven and cost != 1:
            self.uneven = True
        return 1 if self._counts_moves else cost


class Paths(Workspace):
    """For an algorithm that finds a solution, which is read from `parents`. A start is its own parent."""

    parents: StateTable

    def path(self, state: Handle) -> list[State]:
        """The states from a start to this one. If the parents go round a cycle, it does so at least once."""
        handles, most = [state], len(self.parents)
        while (parent := self.parents[state]) != state and len(handles) <= most:
            handles.append(state := parent)
        return [*map(self._by_key.__getitem__, reversed(handles))] if self._by_key else handles[::-1]

    def keep_nearest(self) -> None:
        """Before the parents that lead to it are lost."""
        self.nearest_path, self.is_nearest_new = self.path(self.nearest), False


class CheapestPaths(Paths):
    costs: CostTable  # each state's g
    # See `fronts/`.
    fronts: Annotated[CostList, "dominance"]
    heads: Annotated[NumberList, "dominance"]  # of each group, in `fronts`
    leaders: Annotated[StateList, "dominance"]  # the first state of each group
    members: Annotated[StateList, "dominance"]  # the state of each node
    unplaced_nodes: Annotated[NumberList, "dominance"]  # while a front is balanced
    dominated: Annotated[NumberTable, "dominance"]  # 1 for a state that has been put out of its front

    has_dominance = False

    def use_dominance(self, dominance: Dominance) -> None:
        self.has_dominance, self._dominance, self._groups = True, dominance, dict[Hashable, tuple[int, int]]()

    def front_of(self, state: Handle) -> int:
        """The head of its group, which for a new group is the end of `fronts`. It sets `amounts` and `width`."""
        groups = self._groups
        while len(groups) < len(self.heads):  # the search has been loaded
            group, amounts = self._dominance(self.leaders[known := len(groups)])
            if groups.setdefault(group, (self.heads[known], len(amounts)))[0] != self.heads[known]:
                groups[object()] = 0, 0  # compiled code made two groups of one, which only drops fewer states
        group, self.amounts = self._dominance(state)
        self.width = len(self.amounts)
        head, width = groups.setdefault(group, (len(self.fronts), self.width))
        if width != self.width:
            raise InputError(
                Message(
                    "uneven-amounts", "dominance must give as many amounts for each state of {group}", group=repr(group)
                )
            )
        return head

    def forget(self, size: int) -> None:
        """Drop the newest states until `size` are left."""
        while len(self.costs) > size:
            state, _ = self.costs.popitem()
            self.parents.pop(state, None)
            if self._by_key:
                del self._by_key[state]

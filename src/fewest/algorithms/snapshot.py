"""A paused search as plain data, from which either engine can go on."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any, NamedTuple

from fewest.algorithms.workspace import Entry, Workspace, plain
from fewest.problem import Cost, State

ABSENT = -1
VARIABLES = [name for name, value in vars(Workspace).items() if isinstance(value, (int, float))] + ["uneven"]
STATE_VARIABLES = [name for name, kind in Workspace.__annotations__.items() if kind == "State"]


@dataclass
class Side:
    """The containers and variables of one workspace. A state is its position in `Snapshot.states`."""

    variables: dict[str, Any]
    parents: list[int]  # for each state, or `ABSENT`; empty if the algorithm keeps none
    costs: list[Cost]  # likewise
    queue: list[int] = field(default_factory=list)
    layers: list[int] = field(default_factory=list)
    stack: list[tuple[int, Cost, int]] = field(default_factory=list)
    heap: list[Entry] = field(default_factory=list)  # from the least entry on


class Snapshot(NamedTuple):
    states: list[State]  # the starts of each side, and then the rest in the order in which they were seen
    sides: list[Side]  # forward, and backward if the search has that side
    nearest: list[State]  # the way to the state of least estimate


def sides_of(workspace: Any) -> list[Any]:
    """For either engine."""
    return [workspace, workspace.reverse] if "reverse" in vars(workspace) else [workspace]


def variables_of(workspace: Any) -> dict[str, Any]:
    """For either engine: those that do not hold a state."""
    return {name: plain(getattr(workspace, name)) for name in VARIABLES}


def set_nearest(workspace: Any, path: list[State]) -> None:
    """For either engine."""
    workspace._nearest_path, workspace.is_nearest_new = path, False


def take(workspace: Workspace) -> Snapshot:
    sides = sides_of(workspace)
    seen = [max(side.costs, side.parents, key=len) for side in sides]
    states = [*(seen[0] if len(sides) == 1 else dict.fromkeys(chain(*(side.starts() for side in sides), *seen)))]
    numbers = dict(zip(states, range(len(states)), strict=True))
    return Snapshot(states, [_side(side, states, numbers) for side in sides], [*workspace.nearest_path()])


def _side(side: Workspace, states: list[State], numbers: dict[State, int]) -> Side:
    # Iterative deepening may have forgotten a parent. Only its mark on the child counts then, so any will do.
    known = map(numbers.get, side.parents.values(), repeat(0))
    return Side(
        variables_of(side) | {name: numbers.get(getattr(side, name), 0) for name in STATE_VARIABLES},
        _column(side.parents, known, states, numbers),
        _column(side.costs, side.costs.values(), states, numbers),
        [*map(numbers.__getitem__, side.queue)],
        [*side.layers],
        [(numbers[state], g, size) for state, g, size in side.stack],
        [(f, depth, age, g, numbers[state]) for f, depth, age, g, state in side.heap],
    )


def _column(keys: dict[State, Any], values: Iterable[Any], states: list[State], numbers: dict[State, int]) -> list[Any]:
    if not keys or [*keys] == states:  # far quicker than looking each one up
        return [*values]
    column = [ABSENT] * len(states)
    for state, value in zip(keys, values, strict=True):
        column[numbers[state]] = value
    return column


def load(snapshot: Snapshot, workspace: Workspace) -> None:
    """The workspace must not have begun."""
    states = snapshot.states
    if workspace.representatives:
        states = [*map(workspace.representatives.add, states)]
    for saved, side in zip(snapshot.sides, sides_of(workspace), strict=True):
        for name, value in saved.variables.items():
            setattr(side, name, states[value] if name in STATE_VARIABLES else value)
        side.parents = {states[child]: states[parent] for child, parent in enumerate(saved.parents) if parent != ABSENT}
        side.costs = {states[state]: g for state, g in enumerate(saved.costs) if g != ABSENT}
        side.queue, side.layers = deque(map(states.__getitem__, saved.queue)), [*saved.layers]
        side.stack = [(states[state], g, size) for state, g, size in saved.stack]
        is_newest_first = any(entry[2] < 0 for entry in saved.heap)
        for f, depth, age, g, state in reversed(saved.heap) if is_newest_first else saved.heap:
            side.heap.push((f, depth, age, g, states[state]))
    set_nearest(workspace, snapshot.nearest)

"""Snapshots of a run on either engine: whole, or cut down to the paths that still matter."""

from collections.abc import Iterable
from typing import Any

from fewest.algorithms import snapshot as interpreted
from fewest.algorithms.report import FOUND
from fewest.algorithms.snapshot import ABSENT, Side, Snapshot, sides_of, variables_of
from fewest.algorithms.workspace import Workspace, open_states, plain
from fewest.problem import Cost, Key, State
from fewest.search.driver import Run


def take(run: Run) -> Snapshot:
    return _engine(run).take(run.workspace)


def load(snapshot: Snapshot, run: Run) -> None:
    _engine(run).load(snapshot, run.workspace)


def _engine(run: Run) -> Any:
    if isinstance(run.workspace, Workspace):
        return interpreted
    from fewest.engine import snapshot as compiled

    return compiled


def answer_of(run: Run) -> Snapshot:
    """All that a result is made from: the variables, and the way from each side's start to the `meeting`."""
    numbers: dict[State, int] = {}
    paths: list[list[State]] = [
        side.path(run.report.state) if run.report.event == FOUND else [] for side in sides_of(run.workspace)
    ]
    numbered = [[numbers.setdefault(state, len(numbers)) for state in path] for path in paths]
    meeting, sides = {"meeting": numbered[0][-1]} if numbers else {}, []
    for side, path in zip(sides_of(run.workspace), numbered, strict=True):
        parents = dict(zip(path, path[:1] + path[:-1], strict=True))
        column = [parents.get(number, ABSENT) for number in range(len(numbers))]
        sides.append(Side(variables_of(side) | meeting, column, []))
    return Snapshot([*numbers], sides, [*run.workspace.nearest_path()])


def open_paths(run: Run) -> Snapshot:
    """The stack of iterative deepening, with the ways to its states and none of the rest of its table; or its goal."""
    workspace: Any = run.workspace
    entries = [*open_states(0, workspace.costs, (), (), workspace.stack, ())][::-1]
    if run.report.event == FOUND:
        entries = [(run.report.state, workspace.costs[run.report.state])]
    handles, side = _paths_to(entries, workspace.starts(), workspace, variables_of(workspace))
    states = handles if isinstance(workspace, Workspace) else workspace.store.states(handles)
    return Snapshot(states, [side], [*workspace.nearest_path()])


def part_of(paths: Snapshot, entries: slice) -> Snapshot:
    """Some of the open paths."""
    (whole,) = paths.sides
    starts = [state for state, parent in enumerate(whole.parents) if parent == state]
    handles, side = _paths_to([entry[:2] for entry in whole.stack[entries]], starts, whole, whole.variables)
    return Snapshot([paths.states[handle] for handle in handles], [side], paths.nearest)


def _paths_to(
    entries: list[tuple[Any, Cost]], starts: Iterable[Any], tree: Any, variables: dict[str, Any]
) -> tuple[list[Any], Side]:
    numbers = {start: number for number, start in enumerate(starts)}
    side = Side(variables, [*range(len(numbers))], [0] * len(numbers))
    for state, g in entries:
        unnumbered, ancestor = [], state
        while ancestor not in numbers:
            unnumbered.append(ancestor)
            ancestor = tree.parents[ancestor]
        for descendant in reversed(unnumbered):
            side.parents.append(numbers[tree.parents[descendant]])
            side.costs.append(plain(tree.costs[descendant]))
            numbers[descendant] = len(numbers)
        side.stack.append((numbers[state], plain(g), 0))
    return [*numbers], side


def joined(whole: Snapshot, parts: Iterable[Snapshot], key: Key | None) -> Snapshot:
    """The open paths of `parts`, leftmost last, with the rest of `whole`. Where two meet, the cheaper is kept."""
    numbers: dict[Any, int] = {}
    states, side = list[State](), Side(whole.sides[0].variables, [], [])
    for part in (whole, *parts):
        (paths,), renumbered = part.sides, []
        for state, parent, g in zip(part.states, paths.parents, paths.costs, strict=True):
            renumbered.append(number := numbers.setdefault(key(state) if key else state, len(numbers)))
            if number == len(states):
                states.append(state)
                side.parents.append(renumbered[parent])
                side.costs.append(g)
            elif g < side.costs[number]:
                side.parents[number], side.costs[number] = renumbered[parent], g
        side.stack += [(renumbered[state], g, 0) for state, g, _ in paths.stack]
    return Snapshot(states, [side], whole.nearest)

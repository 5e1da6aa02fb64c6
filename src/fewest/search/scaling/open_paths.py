"""Snapshots of iterative deepening, cut down to its stack and the ways to those states."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from fewest.algorithms.containers import Handle
from fewest.algorithms.idastar import Deepening
from fewest.algorithms.report import FOUND, Report
from fewest.costs import plain
from fewest.engine.protocol import Engine
from fewest.engine.snapshot import Side, Snapshot, variables_of
from fewest.problem import Cost, Key, State
from fewest.result import Statistics

CONTAINERS = ("parents", "costs", "stack")


class Outcome(NamedTuple):
    """Of a task."""

    left: Snapshot  # the open paths; after a solution, only the one to it
    is_found: bool
    work: Statistics


def outcome_of(engine: Engine[Deepening], report: Report, work: Statistics) -> Outcome:
    is_found = report.event == FOUND
    solution = [(report.state, engine.workspace.costs[report.state])] if is_found else None
    return Outcome(open_paths(engine, solution), is_found, work)


def open_paths(engine: Engine[Deepening], ends: list[tuple[Handle, Cost]] | None = None) -> Snapshot:
    """Or the paths to these `ends`, in place of the stack's."""
    workspace, entries = engine.workspace, ends or [*engine.open_entries()][::-1]
    handles, side = _paths_to(entries, workspace.starts(), workspace.parents, workspace.costs)
    return Snapshot(engine.states(handles), [variables_of(engine) | side], [*engine.nearest_path()])


def variables_in(paths: Snapshot) -> Side:
    return {name: value for name, value in paths.sides[0].items() if name not in CONTAINERS}


def part_of(paths: Snapshot, entries: slice) -> Snapshot:
    (whole,) = paths.sides
    starts = [state for state, parent in enumerate(whole["parents"]) if parent == state]
    chosen = [entry[:2] for entry in whole["stack"][entries]]
    handles, side = _paths_to(chosen, starts, whole["parents"], whole["costs"])
    return Snapshot([paths.states[handle] for handle in handles], [whole | side], paths.nearest)


def _paths_to(
    entries: list[tuple[Handle, Cost]], starts: Iterable[Handle], parents: Any, costs: Any
) -> tuple[list[Handle], Side]:
    numbers = {start: number for number, start in enumerate(starts)}
    side: Side = {"parents": [*range(len(numbers))], "costs": [0] * len(numbers), "stack": []}
    for state, g in entries:
        unnumbered, ancestor = [], state
        while ancestor not in numbers:
            unnumbered.append(ancestor)
            ancestor = parents[ancestor]
        for descendant in reversed(unnumbered):
            side["parents"].append(numbers[parents[descendant]])
            side["costs"].append(plain(costs[descendant]))
            numbers[descendant] = len(numbers)
        side["stack"].append((numbers[state], plain(g), 0))
    return [*numbers], side


def joined(whole: Snapshot, parts: Iterable[Snapshot], key: Key | None) -> Snapshot:
    """The open paths of `parts`, leftmost last, with the rest of `whole`. Where two meet, the cheaper is kept."""
    numbers: dict[Any, int] = {}
    states, parents, costs, stack = list[State](), list[int](), list[Cost](), list[tuple[int, Cost, int]]()
    for part in (whole, *parts):
        (paths,), renumbered = part.sides, []
        for state, parent, g in zip(part.states, paths["parents"], paths["costs"], strict=True):
            renumbered.append(number := numbers.setdefault(key(state) if key else state, len(numbers)))
            if number == len(states):
                states.append(state)
                parents.append(renumbered[parent])
                costs.append(g)
            elif g < costs[number]:
                parents[number], costs[number] = renumbered[parent], g
        stack += [(renumbered[state], g, 0) for state, g, _ in paths["stack"]]
    return Snapshot(states, [whole.sides[0] | {"parents": parents, "costs": costs, "stack": stack}], whole.nearest)

"""Takes the snapshot of a compiled search, and loads one into it."""

from array import array
from collections.abc import Iterable
from itertools import chain, groupby
from math import inf, nan
from typing import Any

from fewest.algorithms.snapshot import ABSENT, STATE_VARIABLES, Side, Snapshot, set_nearest, sides_of, variables_of
from fewest.algorithms.workspace import Entry, plain
from fewest.compiler.errors import FallBack
from fewest.compiler.ir.runtime import EXACT_COSTS
from fewest.engine.arrays import FIRST_SIZE, FLOAT, ID, WORD, Array, zeros
from fewest.engine.frontiers import Heap, Queue, Stack
from fewest.engine.workspace import NativeWorkspace
from fewest.problem import Cost


def take(workspace: NativeWorkspace) -> Snapshot:
    sides = [_side(side, workspace.stored()) for side in sides_of(workspace)]
    sides[0].variables["generated"] += sum(side.dropped for side in sides_of(workspace))
    return Snapshot(workspace.states(), sides, [*workspace.nearest_path()])


def _side(side: NativeWorkspace, count: int) -> Side:
    def kept(state: int) -> int:
        """Iterative deepening may have forgotten it. Only that there was one counts then, so any will do."""
        return state if state < count else 0

    made = vars(side)
    return Side(
        variables_of(side) | {name: kept(getattr(side, name)) for name in STATE_VARIABLES},
        [kept(cell - 1) for cell in side.parents.cells[:count]],
        [plain(side.costs.get(state, ABSENT)) for state in range(count)] if "costs" in made else [],
        [*made.get("queue", ())],
        [*made.get("layers", ())],
        [(state, plain(g), size) for state, g, size in reversed(made.get("stack", ()))][::-1],
        [(plain(f), plain(depth), age, plain(g), state) for f, depth, age, g, state in made.get("heap", ())],
    )


def load(snapshot: Snapshot, workspace: NativeWorkspace) -> None:
    """The workspace must not have begun. Raises `FallBack` if it cannot hold all that the snapshot does."""
    workspace.hold(snapshot.states)
    for saved, side in zip(snapshot.sides, sides_of(workspace), strict=True):
        _check_exact(chain(saved.costs, saved.variables.values(), (entry[0] for entry in saved.heap)))
        for name, value in saved.variables.items():
            setattr(side, name, value)
        side.parents.cells[: len(saved.parents)] = array(ID, [parent + 1 for parent in saved.parents])
        if saved.costs:
            cells = [0.0 if g == ABSENT else -float(g) for g in saved.costs]
            side.costs.cells[: len(cells)] = array(FLOAT, cells)
        for name, fill in ("queue", _fill_queue), ("layers", _fill_queue), ("stack", fill_stack), ("heap", _fill_heap):
            if items := getattr(saved, name):
                fill(getattr(side, name), items)
    set_nearest(workspace, snapshot.nearest)


def _check_exact(costs: Iterable[Cost]) -> None:
    if not all(isinstance(cost, (int, float)) and not EXACT_COSTS <= cost < inf for cost in costs):
        raise FallBack("compiled code cannot hold the saved costs exactly")


def _fill_queue(queue: Queue, items: list[int]) -> None:
    if queue.counts_up:
        queue.head, queue.tail = items[0], items[-1] + 1
    else:
        queue.items, queue.tail, queue.room = _array(ID, items), len(items), len(items) + FIRST_SIZE


def fill_stack(stack: Stack, entries: list[tuple[int, Cost, int]]) -> None:
    stack.states, stack.costs, stack.numbers = map(_array, (WORD, FLOAT, WORD), zip(*entries, strict=True))
    stack.top, stack.room = len(entries), len(stack.states)


def _fill_heap(heap: Heap, entries: list[Entry]) -> None:
    """Sorted buckets are in heap order already. Bucket 0 is left free, as that is where an empty `recent` points."""
    buckets, following = [(nan, 0, 0, 0, 0, 0)], [0]
    for _, tied in groupby(entries, lambda entry: (entry[0], entry[1], entry[3])):
        (f, depth, age, g, _), *rest = tied
        first = len(following)
        buckets.append((f, depth, age, g, first, first + len(rest)))
        following += [*range(first + 1, first + 1 + len(rest)), 0]
    columns = map(_array, (FLOAT, FLOAT, WORD, FLOAT, ID, ID), zip(*buckets, strict=True))
    heap.f, heap.depth_rank, heap.age_rank, heap.g, heap.first, heap.last = columns
    heap.order = _array(ID, [*range(1, len(buckets)), 0])
    heap.buckets, heap.buckets_used, heap.bucket_room = len(buckets) - 1, len(buckets), len(heap.order)
    heap.states, heap.following = _array(ID, [0, *(entry[4] for entry in entries)]), _array(ID, following)
    heap.length, heap.links_used, heap.link_room = len(entries), len(entries), len(heap.states)


def _array(item: str, values: Any) -> Array:
    """With room for some more."""
    cells = zeros(len(values) + FIRST_SIZE, item)
    cells[: len(values)] = array(item, values)
    return cells

"""The compiled twin of `Workspace`."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np
from numba import config

from fewest.algorithms.report import Report
from fewest.algorithms.workspace import OLD_SHARE, Algorithm, Settings
from fewest.compiler.program import Program
from fewest.engine.batches import GROUP, MOST_STATES, Batch, fill, scratch_memory
from fewest.engine.columns import Costs, Parents
from fewest.engine.frontiers import Heap, Queue, Stack
from fewest.engine.jit import inline, kernel
from fewest.engine.pointers import CHILD, COST, STEP_WORDS, advance, bits_of, call_compiled, steps_at
from fewest.engine.registry import LOOK_AHEAD, Registry
from fewest.engine.store import Store
from fewest.engine.structs import Floats, Struct, Words, call_python, native
from fewest.limits.watch import Watch
from fewest.problem import Cost, State, Step

FEWEST_STATES_TO_SHARE = 4096  # between two threads; fewer would not repay waking one


class NativeSettings(Struct):
    g_weight: int
    h_weight: float
    deepest: int
    counts_moves: int
    table_size: int
    beam_width: int

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        for name, value in settings._asdict().items():
            setattr(self, name, value)


class NativeWorkspace(Struct):
    start: int
    settings: NativeSettings
    parents: Parents
    costs: Costs
    queue: Queue
    stack: Stack
    heap: Heap
    layers: Queue
    pause_at: int
    uneven: int
    reverse: "NativeWorkspace"

    registry: Registry
    batch: Batch
    next_batch: Batch
    steps: Words  # from the state that was last expanded
    looks_ahead: int  # whether states are expanded in the order of their numbers, as in breadth-first search
    shares_work: int
    dropped: int  # steps that were generated, but that the algorithm was spared
    goal_function: int  # an address, or 0 to compare with `goal_key`
    goal_key: Words
    has_goal_key: int
    heuristic_function: int
    answer: Floats

    def __init__(self, store: Store, role: str, start: State, settings: Settings, *, looks_ahead: bool = False) -> None:
        """`role` is the function of the problem that gives this workspace's moves."""
        super().__init__()
        self.store, self.role, self.registry, self.looks_ahead = store, role, store.registry, looks_ahead
        self.helper: ThreadPoolExecutor | None = None
        self.settings, self.answer = NativeSettings(settings), np.zeros(1)
        self.steps = np.empty(0, np.uint64)
        self.parents, self.costs = Parents(self.registry), Costs(self.registry)
        self.queue, self.layers = Queue(store.watch, counts_up=looks_ahead), Queue(store.watch)
        self.stack, self.heap = Stack(store.watch), Heap(store.watch)
        self.batch, self.next_batch = Batch(self.registry, scratch_memory()), Batch(self.registry, scratch_memory())
        self.batches = self.batch, self.next_batch  # the kernel swaps the two fields
        store.attach(self, [self.parents] if looks_ahead else [self.parents, self.costs])
        self.start = store.add(start)

    def link(self, room: int) -> None:
        """Point at the store's current program, with buffers for `room` steps."""
        program = self.store.program
        for batch in self.batches:
            batch.reset(program.address(self.role), room)
        if room * STEP_WORDS > len(self.steps):  # on any other repair an algorithm may be reading them
            self.steps = np.empty(room * STEP_WORDS, np.uint64)
        self._states_per_batch = MOST_STATES
        self.goal_function, self.heuristic_function = program.address("goal"), program.address("heuristic")
        self.has_goal_key = (key := program.goal_key()) is not None
        self.goal_key = np.zeros(1, np.uint64) if key is None else key

    def reports(self, text: Algorithm, helper: ThreadPoolExecutor) -> Iterator[Report]:
        """Compile or load the algorithm now; it runs as the reports are read."""
        self.helper, self.shares_work = helper, config.NUMBA_NUM_THREADS > 1
        if self.looks_ahead:
            fill(self.batch, 0, 0)
        reports = _compiled(text)(self)
        return (Report._make([*fields, generated + self.dropped]) for *fields, generated in reports)

    def sample(self, count: int) -> list[State]:
        """Up to `count` stored states: the newest, and a few of the oldest."""
        stored = self.stored()
        oldest = min(count // OLD_SHARE, max(0, stored - count))
        return self.states(max(0, stored - count + oldest), stored)[::-1] + self.states(0, oldest)

    def frontier(self) -> Iterator[tuple[State, Cost]]:
        """The open states and their g, in the order in which they would be taken. Valid until the search goes on."""
        queue, stack, heap, costs = self.queue, self.stack, self.heap, self.costs.values()
        layers = self.layer_sizes()
        for position in range(queue.head, queue.tail):
            state = position if queue.counts_up else int(queue.items[position])
            g = len(layers) - (state < sum(layers)) if queue.counts_up else float(costs[state])
            yield self.states(state, state + 1)[0], g
        for position in reversed(range(stack.top)):
            state, g = int(stack.states[position]), float(stack.costs[position])
            if not stack.sizes[position] and g <= costs[state]:
                yield self.states(state, state + 1)[0], g
        for bucket in sorted(
            heap.order[: heap.buckets], key=lambda b: (heap.f[b], heap.depth_rank[b], heap.age_rank[b])
        ):
            link = heap.first[bucket]
            while link:
                state, link = int(heap.states[link]), heap.following[link]
                if heap.g[bucket] <= costs[state]:
                    yield self.states(state, state + 1)[0], float(heap.g[bucket])

    def stored(self) -> int:
        return self.registry.count

    def hurry(self) -> None:
        self.pause_at = 0
        for batch in self.batches:
            batch.is_hurried = True

    def growth_bytes(self) -> int:
        """Nothing grows here without asking first."""
        return 0

    def path(self, state: int) -> list[State]:
        return self.store.states(self.parents.path(state, self.start))

    def states(self, start: int = 0, stop: int | None = None) -> list[State]:
        return self.store.states(slice(start, stop))

    def number_of(self, state: State) -> int:
        return self.store.number_of(state)

    def layer_sizes(self) -> list[int]:
        return self.layers.tolist()

    # Kernels call these through `call_python`.

    def grow(self, more: int) -> None:
        self.store.grow(more)

    def repair_moves(self, state: int) -> None:
        status = next(batch.status for batch in self.batches if batch.first == state and batch.status < 0)
        self.store.repair(self.role, status, state)

    def repair_goal(self, status: int) -> None:
        self.store.repair("goal", status)

    def repair_heuristic(self, status: int) -> None:
        self.store.repair("heuristic", status)

    def fill_both(self, state: int) -> None:
        """Two threads expand the next states and drop their known children. The order of work stays the same."""
        assert self.helper
        mine, other = self.batches
        count = min((self.registry.count - state) // 2, self._states_per_batch)
        mine.scratch = scratch_memory()
        pending = self.helper.submit(_fill_with_own_scratch, other, state + count, state + 2 * count)
        try:
            fill(mine, state, state + count)
        finally:
            pending.result()
        if mine.status < 0:  # its rows ran out, which leaves a gap before the other's states
            self._states_per_batch = max(GROUP, 3 * mine.size // 4)
        other.scratch, self.batch, self.next_batch = mine.scratch, mine, other

    # The algorithms call these.

    @native
    def moves(self, state: int) -> Iterable[Step]:
        count = self.expand(state)  # first, as it may replace `steps`
        return steps_at(self.steps, count, 1)

    @native
    def moves_reversed(self, state: int) -> Iterable[Step]:
        count = self.expand(state)
        return steps_at(advance(self.steps, (count - 1) * STEP_WORDS), count, -1)

    @native
    def cost(self, step: Any) -> float:
        if step[2] != 1:
            self.uneven = True
        return 1.0 if self.settings.counts_moves else step[2]

    @native
    def is_goal(self, state: int) -> bool:
        while self.goal_function:
            status = call_compiled(self.goal_function, self.registry.key(state), self.answer, 0, self.batch.scratch)
            if status >= 0:
                return status > 0
            call_python(self, "repair_goal", status)
        return self.has_goal_key != 0 and self.registry.matches(state, self.goal_key)

    @native
    def estimate(self, state: int) -> float:
        while self.heuristic_function:
            status = call_compiled(
                self.heuristic_function, self.registry.key(state), self.answer, 0, self.batch.scratch
            )
            if status >= 0:
                return self.answer[0] if self.answer[0] > 0 else 0.0
            call_python(self, "repair_heuristic", status)
        return 0.0

    @native
    def forget(self, size: int) -> None:
        while self.registry.count > size:
            self.registry.drop_newest()
            self.parents.cells[self.registry.count] = self.costs.cells[self.registry.count] = 0

    @native
    def expand(self, state: int) -> int:
        """Put a state's steps in `steps`, and return how many there are."""
        if not (self.looks_ahead and self.batch.has_state(state)):
            self.prepare(state)
        batch, registry = self.batch, self.registry
        start, end = batch.ends[state - batch.first], batch.ends[state - batch.first + 1]
        self.dropped += batch.generated[state - batch.first] - (end - start)
        if registry.count + end - start > registry.limit and not registry.position_is_key:
            call_python(self, "grow", end - start)
        for row in range(start, end):
            if row + LOOK_AHEAD < batch.ends[batch.size]:
                batch.prefetch_slot(row + LOOK_AHEAD)
            step = advance(self.steps, (row - start) * STEP_WORDS)
            step[CHILD], step[COST] = registry.intern(batch.child(row), batch.hashes[row]), bits_of(batch.price(row))
        return end - start

    @native
    def prepare(self, state: int) -> None:
        """Have `batch` hold this state's steps."""
        while True:
            if not self.looks_ahead:
                self.batch.start_at(state)
                self.batch.add_state()
                self.batch.prefetch_keys(0, self.batch.ends[self.batch.size])
            elif self.next_batch.has_state(state):
                self.batch, self.next_batch = self.next_batch, self.batch
            elif self.shares_work and self.registry.count - state >= FEWEST_STATES_TO_SHARE:
                call_python(self, "fill_both", state)
            else:
                self.batch.fill(state, min(state + GROUP, self.registry.count))
            if self.batch.size:
                return
            call_python(self, "repair_moves", state)


def open_workspace(program: Program, settings: Settings, watch: Watch, *, looks_ahead: bool) -> NativeWorkspace:
    store, problem = Store(program, watch), program.problem
    workspace = NativeWorkspace(store, "moves", problem.start, settings, looks_ahead=looks_ahead)
    if problem.backward:
        workspace.reverse = NativeWorkspace(store, "backward", problem.goal, settings)
    return workspace


def _fill_with_own_scratch(batch: Batch, first: int, end: int) -> None:
    batch.scratch = scratch_memory()
    fill(batch, first, end)


@cache
def _compiled(text: Algorithm) -> Any:
    """Numba crashes if Ctrl-C is pending while it builds a named tuple, so here a report is a plain one."""
    return kernel(FunctionType(text.__code__, {**text.__globals__, "Report": _plain_report}))


@inline
def _plain_report(event: int, state: int, priority: Any, expanded: int, generated: int) -> Any:
    return event, state, priority, expanded, generated

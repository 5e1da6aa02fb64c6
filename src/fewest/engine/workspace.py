"""The compiled twin of `Workspace`."""

import sys
import weakref
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from math import inf, nextafter
from time import perf_counter
from typing import Any

from fewest.algorithms.all_cheapest import all_cheapest
from fewest.algorithms.astar import best_first
from fewest.algorithms.bfs import breadth_first
from fewest.algorithms.bidirectional import bidirectional
from fewest.algorithms.report import Report
from fewest.algorithms.to_goal import costs_to_goal
from fewest.algorithms.within_cost import within_cost
from fewest.algorithms.workspace import OLD_SHARE, Algorithm, Settings, open_states, plain, reports
from fewest.compiler.errors import FallBack
from fewest.engine import kernels
from fewest.engine.arrays import FLOAT, WORD, address_of, enlarged, zeros
from fewest.engine.batches import NO_CHEAPER, NO_ROOM, NONE, TO_KNOWN_STATES, Batch, Expander
from fewest.engine.columns import CostColumn, NumberColumn
from fewest.engine.frontiers import Heap, Numbers, Queue, Stack
from fewest.engine.lookahead import BY_HEAP, BY_NUMBER, UNKNOWN, Helpers, Lookahead
from fewest.engine.primitives import CHILD, COST, STEP_WORDS, advance, call_compiled, call_python, steps_at
from fewest.engine.registry import LOOK_AHEAD, SPARE_STATES, Registry
from fewest.engine.store import Program, Store
from fewest.engine.structs import Floats, Struct, Words, native, outlined
from fewest.limits.watch import SLICE_SECONDS, Watch
from fewest.problem import Cost, State, Step

# For the algorithms that gain from a `Lookahead`: the order of their states, and the steps that they ignore.
FORESEEN: dict[Algorithm, tuple[int, int]] = {
    breadth_first: (BY_NUMBER, TO_KNOWN_STATES),
    best_first: (BY_HEAP, NO_CHEAPER),
    bidirectional: (BY_HEAP, NO_CHEAPER),
    all_cheapest: (BY_HEAP, NONE),
    within_cost: (BY_HEAP, NONE),
    costs_to_goal: (BY_NUMBER, NONE),
}
COLUMNS = {
    "parents": NumberColumn,
    "newest_link": NumberColumn,
    "example_of": NumberColumn,
    "ranks": NumberColumn,
    "costs": CostColumn,
    "to_goal": CostColumn,
}
LISTS = {
    "queue": Queue,
    "layers": Queue,
    "finished": Queue,
    "stack": Stack,
    "links": Stack,
    "heap": Heap,
    **dict.fromkeys(
        ("goals", "ordered", "ordered_layers", "ends", "sources", "sources_end", "digits", "carries"), Numbers
    ),
}
FIRST_ROWS = 64  # for one state
BATCH_ROWS, BATCH_WORDS = 1 << 12, 1 << 17
FEWEST_TO_FORESEE = 512  # expansions in a slice; fewer would not repay making the batches
FEWEST_SECONDS_TO_SHARE = 0.0005  # in a slice; less would not repay starting a thread
YOUNG_SECONDS = 0.002  # nor would a search that is over within this time
TRY_AGAIN = -1


class NativeSettings(Struct):
    g_weight: int
    h_weight: float
    deepest: int
    counts_moves: int
    table_size: int
    beam_width: int
    max_cost: float
    finds_nearest: int
    quota: int

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        for name in self.fields:
            setattr(self, name, _rounded_down(settings.max_cost) if name == "max_cost" else getattr(settings, name))


class NativeWorkspace(Struct):
    """The first fields are those of `Workspace`. Of the containers, only the ones that the algorithm names are made."""

    start: int
    start_count: int
    settings: NativeSettings
    reverse: "NativeWorkspace"
    pause_at: int
    parents: NumberColumn
    newest_link: NumberColumn
    example_of: NumberColumn
    ranks: NumberColumn
    costs: CostColumn
    to_goal: CostColumn
    queue: Queue
    layers: Queue
    finished: Queue
    stack: Stack
    links: Stack
    heap: Heap
    goals: Numbers
    ordered: Numbers
    ordered_layers: Numbers
    ends: Numbers
    sources: Numbers
    sources_end: Numbers
    digits: Numbers
    carries: Numbers
    has_begun: int
    expanded: int
    generated: int
    round_end: int
    pushed: int
    bound: float
    next_bound: float
    has_cut_off: int
    is_subtree: int
    best: float
    meeting: int
    level: float
    is_reversed: int
    is_cut_short: int
    least_cut_off: float
    nearest: int
    least_estimate: float
    is_nearest_new: int
    stage: int
    cursor: int
    most_parents: int
    digit_bits: int
    is_tangled: int
    has_carry: int

    # Of the last report.
    reported_state: int
    priority: float

    registry: Registry
    expander: Expander
    lookahead: Lookahead
    single: Batch  # for a state that was not foreseen
    steps: Words  # from the state that was last expanded
    estimates: Floats  # for each of `steps`, if they were foreseen
    estimated: int  # how many there are
    next_estimate: int
    dropped: int  # steps that were generated, but that the algorithm was spared
    goal_key: Words
    has_goal_key: int
    heuristic_function: int
    context: int
    status: int  # of the function that has tripped
    answer: Floats

    def __init__(self, store: Store, text: Algorithm, role: str, starts: Sequence[State], settings: Settings) -> None:
        """`role` is the function of the problem that gives this workspace's moves."""
        super().__init__()
        self.store, self.text, self.role, self.registry = store, text, role, store.registry
        self.settings, self.answer, self.best = NativeSettings(settings), zeros(1, FLOAT), inf
        self._sides, self._young_until = [weakref.ref(self)], perf_counter() + YOUNG_SECONDS
        self._shares_work = False
        self._helpers: Helpers | None = None
        order, drops = FORESEEN.get(text, (UNKNOWN, NONE))
        self._make_containers(counts_up=order == BY_NUMBER)
        self.expander = expander = Expander()
        expander.registry, expander.drops = self.registry, drops
        dives = text is best_first and settings.deepest and settings.g_weight == settings.h_weight == 1
        self.lookahead, self.single = Lookahead(expander, order, dives=dives), Batch(expander, 1)
        if order == BY_HEAP:
            self.lookahead.heap, expander.costs = self.heap, self.costs
        self.steps = zeros(0, WORD)
        self._link()
        self.least_cut_off = self.least_estimate = inf
        self._add_starts(starts)

    def _add_starts(self, starts: Sequence[State]) -> None:
        """Their numbers run on, unless a goal of a backward search is a start too. Then no other is of use."""
        before = self.stored()
        self.start = self.meeting = min(map(self.store.add, starts))
        self.start_count = 1 if self.start < before else self.stored() - before
        self._nearest_path: Iterable[State] = starts[:1]

    def _make_containers(self, *, counts_up: bool) -> None:
        self._columns: list[NumberColumn | CostColumn] = []
        for name in dict.fromkeys(name for part in kernels.parts_of(self.text) for name in part.__code__.co_names):
            if name in COLUMNS:
                setattr(self, name, COLUMNS[name](self.registry))
                self._columns.append(getattr(self, name))
            elif name in LISTS:
                setattr(self, name, LISTS[name](self.store.watch))
        self.store.columns += self._columns
        if counts_up:
            self.queue.counts_up = True

    def _link(self) -> None:
        """Point at the store's current program."""
        key = self.store.goal_key()  # first, as it may widen the packing
        expander, self._generation = self.expander, self.store.generation
        functions = self.store.functions(self.role)
        expander.moves_function, expander.goal_function, self.heuristic_function, self.context = functions
        # Of two keys that are one state, the stored one is to be estimated.
        foresees = expander.drops == NO_CHEAPER and not self.registry.equal_function
        expander.heuristic_function, self.estimated = self.heuristic_function if foresees else 0, 0
        if key is not None:
            self.goal_key = key
        self.has_goal_key = key is not None
        self._make_room(self.single.room or FIRST_ROWS)
        if self.lookahead.ring:
            self.lookahead.reset(self.lookahead.ring[0].room)

    def _make_room(self, rows: int) -> None:
        self.single.make_room(rows)
        self._make_steps(rows)

    def _make_steps(self, rows: int) -> None:
        if rows * STEP_WORDS > len(self.steps):  # otherwise an algorithm may be reading them
            self.steps = zeros(rows * STEP_WORDS, WORD)

    def hold(self, states: list[State]) -> None:
        """Number these in order, in place of the starts, with which they begin."""
        self.store.hold(states)
        for side in self._each_side():
            side._link()

    def add_reverse(self, settings: Settings) -> None:
        goals = settings.goals or [self.store.problem.goal]
        self.reverse = NativeWorkspace(self.store, self.text, "backward", goals, settings)
        self._sides = self.reverse._sides = [weakref.ref(self), weakref.ref(self.reverse)]

    def _each_side(self) -> Iterator["NativeWorkspace"]:
        return filter(None, (reference() for reference in self._sides))

    # The driver calls these.

    def reports(self, text: Algorithm) -> Iterator[Report]:
        assert text is self.text
        return reports(NativeWorkspace._run_slice, self)

    def _run_slice(self) -> Report:
        self.store.unlist()
        for side in self._each_side():
            if side._generation != self.store.generation:  # looking a state up has widened the packing
                self.store.grow(0)
                side._link()
            side._foresee(self.pause_at - self.expanded)
        began, before, self.lookahead.shared = perf_counter(), self.expanded, 0
        try:
            if self._shares_work and (contexts := self.store.helper_contexts(self.lookahead.threads)):
                self._helpers = Helpers(self.store.kernels, self.lookahead, contexts)
                self._helpers.start()
            event = self.store.kernels.run(self.address, 0, 0)
        finally:
            self._dismiss_helpers()
        self.registry.check_comparisons()
        is_wide = 2 * self.lookahead.shared > self.expanded - before and len(self._sides) == 1
        self._shares_work = is_wide and perf_counter() - began > FEWEST_SECONDS_TO_SHARE
        dropped = sum(side.dropped for side in self._each_side())
        return Report(event, self.reported_state, plain(self.priority), self.expanded, self.generated + dropped)

    def _foresee(self, expansions: int) -> None:
        lookahead, self.expander.is_hurried = self.lookahead, False
        is_long = expansions >= FEWEST_TO_FORESEE and perf_counter() > self._young_until
        if lookahead.order != UNKNOWN and not lookahead.ring and is_long:
            rows = max(1, min(BATCH_ROWS, BATCH_WORDS // (1 + self.registry.words)))
            lookahead.reset(rows)
            self._make_steps(rows)
        self.registry.threads = lookahead.threads if lookahead.ring else 1
        lookahead.allowance = min(expansions, 1 << 62) if lookahead.ring else 0

    def _dismiss_helpers(self) -> None:
        if self._helpers:
            self._helpers.dismiss()
            self._helpers = None

    @property
    def uneven(self) -> bool:
        return bool(self.expander.uneven)

    @uneven.setter
    def uneven(self, is_uneven: bool) -> None:
        self.expander.uneven = is_uneven

    def stored(self) -> int:
        return self.registry.size.count

    def hurry(self) -> None:
        self.pause_at = 0
        for side in self._each_side():
            side.expander.is_hurried = True

    def growth_bytes(self) -> int:
        """Nothing grows here without asking first."""
        return 0

    def path(self, state: int) -> list[State]:
        return self.store.states(self._numbers_to(state))

    def nearest_path(self) -> Iterable[State]:
        """Unpacked as it is read, since a limit may leave no time for all of it."""
        if not self.is_nearest_new:
            return self._nearest_path
        return chain.from_iterable(self.store.batches(self._numbers_to(self.nearest)))

    def _numbers_to(self, state: int) -> Sequence[int]:
        walk_back, last = self.store.kernels.walk_back, zeros(1, WORD)
        last[0] = state
        path = enlarged(last, walk_back(self.parents.address, address_of(last), 0))
        walk_back(self.parents.address, address_of(path), len(path))
        return path

    def states(self, start: int = 0, stop: int | None = None) -> list[State]:
        return self.store.states(range(self.stored())[start:stop])

    def number_of(self, state: State) -> int:
        return self.store.number_of(state)

    def layer_sizes(self) -> list[int]:
        return [*self.layers]

    def sample(self, count: int) -> list[State]:
        """Up to `count` stored states, of either side: the newest, and a few of the oldest."""
        stored = self.stored()
        oldest = min(count // OLD_SHARE, max(0, stored - count))
        return self.states(max(0, stored - count + oldest))[::-1] + self.states(0, oldest)

    def frontier(self, most: int | None = None) -> Iterator[tuple[State, Cost]]:
        """The open states and their g, in the order in which they would be taken. Valid until the search goes on."""
        made = {name: vars(self).get(name, ()) for name in ("costs", "layers", "queue", "stack", "heap")}
        for state, g in islice(open_states(self.expanded, **made), most):
            yield self.store.states([state])[0], plain(g)

    def has(self, state: State) -> bool:
        """Whether this side has stored the state."""
        return (number := self.number_of(state)) >= 0 and any(number in column for column in self._columns)

    def cost_of(self, state: State) -> Cost:
        """Its g, or infinity if this side has none for it. Breadth-first search keeps none."""
        number = self.number_of(state) if "costs" in vars(self) else -1
        return inf if number < 0 else plain(self.costs.get(number, inf))

    def representative(self, state: State) -> State:
        return state if (number := self.number_of(state)) < 0 else self.store.states([number])[0]

    # Kernels call these through `call_python`, with the lookahead settled.

    def grow(self, more: int) -> int:
        if self.stored() >= self.store.watch.max_states + SPARE_STATES:
            self.store.watch.check(self.stored())
        self.store.grow(more)
        return 0

    def copy_nearest(self, state: int) -> int:
        self._nearest_path, self.is_nearest_new = self.path(state), False
        return 0

    def repair_moves(self, state: int) -> int:
        """Returns the number of rows that Python has put in `single`."""
        row_bytes = 8 * (1 + self.registry.words)
        if self.status == NO_ROOM:
            self._enlarge(2 * self.single.room)
        elif (rows := self._repair(self.role, state)) is not None:
            if len(rows) > self.single.room * row_bytes:
                self._enlarge(len(rows) // row_bytes)
            self.single.rows.cast("B")[: len(rows)] = rows
            return len(rows) // row_bytes
        return TRY_AGAIN

    def repair_goal(self, state: int) -> int:
        verdict = self._repair("goal", state)
        return TRY_AGAIN if verdict is None else int(bool(verdict))

    def repair_heuristic(self, state: int) -> int:
        if (estimate := self._repair("heuristic", state)) is None:
            return TRY_AGAIN
        self.answer[0] = estimate
        return 0

    def _enlarge(self, rows: int) -> None:
        if rows > self.store.watch.max_states + SPARE_STATES:
            raise FallBack("one state has more moves than `max_states`, and compiled code lists them all at once")
        self.store.watch.check(more_bytes=8 * rows * (2 + self.registry.words + STEP_WORDS))
        self._make_room(rows)

    def _repair(self, role: str, state: int) -> Any:
        generation = self.store.generation
        answer = self.store.repair(role, self.status, state)
        if self.store.generation != generation:
            self._dismiss_helpers()  # their contexts were for the program as it was
            for side in self._each_side():
                side._link()
        return answer

    # The algorithms call these.

    @native
    def report(self, event: int, state: int, priority: float, expanded: int, generated: int) -> int:
        self.has_begun, self.expanded, self.generated = True, expanded, generated
        self.reported_state, self.priority = state, priority
        return event

    @native
    def starts(self) -> Iterable[int]:
        return range(self.start, self.start + self.start_count)

    @native
    def keep_nearest(self) -> None:
        call_python(self, "copy_nearest", self.nearest)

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
        if step[2] != 1 and not self.expander.uneven:
            self.expander.uneven = True
        return 1.0 if self.settings.counts_moves else step[2]

    @native
    def is_goal(self, state: int) -> bool:
        if not self.expander.goal_function:
            return self.has_goal_key != 0 and self.registry.matches(state, self.goal_key, self.context)
        lookahead, self.estimated = self.lookahead, 0  # their batch may now be filled anew
        verdict = lookahead.batch.verdicts[lookahead.held] if lookahead.holds(state, self.context) else TRY_AGAIN
        while verdict < 0:
            verdict = call_compiled(self.expander.goal_function, self.registry.key(state), self.answer, 0, self.context)
            if verdict < 0:
                self.note_trip(verdict)
                verdict = call_python(self, "repair_goal", state)
        return verdict > 0

    @native
    def estimate(self, state: int) -> float:
        while self.next_estimate < self.estimated:  # an algorithm asks in the order of the steps
            step, self.next_estimate = self.next_estimate, self.next_estimate + 1
            if self.steps[step * STEP_WORDS + CHILD] == state and self.estimates[step] >= 0:
                return self.estimates[step]
        while self.heuristic_function:
            status = call_compiled(self.heuristic_function, self.registry.key(state), self.answer, 0, self.context)
            if status < 0:
                self.note_trip(status)
                status = call_python(self, "repair_heuristic", state)
            if status >= 0:
                return self.answer[0] if self.answer[0] > 0 else 0.0
        return 0.0

    @native
    def forget(self, size: int) -> None:
        stored = self.registry.size
        while stored.count > size:
            self.registry.drop_newest(self.context)
            self.parents.cells[stored.count], self.costs.cells[stored.count] = 0, 0.0

    @native
    def note_trip(self, status: int) -> None:
        self.status = status
        self.lookahead.settle(self.context)

    @native
    def expand(self, state: int) -> int:
        """Put a state's steps in `steps`, and return how many there are."""
        lookahead, registry = self.lookahead, self.registry
        self.next_estimate = self.estimated = 0
        if lookahead.holds(state, self.context) and lookahead.take():
            batch, index = lookahead.batch, lookahead.held
            if self.expander.heuristic_function:
                self.estimates = advance(batch.estimates, batch.ends[index])
                self.estimated = batch.ends[index + 1] - batch.ends[index]
        else:
            batch, index = self.expand_alone(state), 0
        row, end, step = batch.ends[index], batch.ends[index + 1], self.steps
        count, last = end - row, batch.ends[batch.count]
        self.dropped += batch.statuses[index] - count
        while row < end:
            if registry.size.count >= registry.full_at:
                lookahead.settle(self.context)
                call_python(self, "grow", 1)
            if row + LOOK_AHEAD < last:
                batch.prefetch_slot(row + LOOK_AHEAD)
            key = batch.child(row)
            step[CHILD], step[COST] = registry.intern(key, batch.hashes[row], self.context), key[-1]
            if batch.descendants[row]:
                lookahead.meet(batch.descendants[row], step[CHILD])
            row, step = row + 1, advance(step, STEP_WORDS)
        return count

    @outlined
    def expand_alone(self, state: int) -> Batch:
        single, status = self.single, TRY_AGAIN
        single.states[0], single.size, single.count = state, 1, 1
        while status < 0:
            status = single.call(0, self.context)
            if status < 0:
                self.note_trip(status)
                status = call_python(self, "repair_moves", state)
        single.accept(0, status)
        row = 0
        while row < status:
            single.prefetch_known(row)
            row += 1
        return single


def open_workspace(program: Program, text: Algorithm, settings: Settings, watch: Watch) -> NativeWorkspace:
    """This waits, within the limits, for any kernels that have yet to be built. It may raise `CompileError`."""
    while not kernels.wait(text, SLICE_SECONDS):
        watch.check()
        watch.announce("compiling")
    store = Store(program, kernels.load(text), watch)
    workspace = NativeWorkspace(store, text, "moves", settings.starts or [store.problem.start], settings)
    if store.problem.backward:
        workspace.add_reverse(settings)
    return workspace


def _rounded_down(cost: Cost) -> float:
    if cost == inf:
        return inf
    near = float(min(cost, sys.float_info.max))
    return near if near <= cost else nextafter(near, 0)

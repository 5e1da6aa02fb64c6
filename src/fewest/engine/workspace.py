"""The compiled twin of `Workspace`: what an algorithm sees, and the calls from there back to Python."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import inf, nextafter
from typing import TYPE_CHECKING, Any, Self
from weakref import ref

from fewest.algorithms.containers import COST, Kind, declared, declared_for
from fewest.algorithms.fronts.nodes import MOST_NEW_CELLS, WIDTH
from fewest.algorithms.record import BY_HEAP, BY_NUMBER, BY_QUEUE, NO_CHEAPER, Plan, Settings, workspace_class
from fewest.compiler.errors import FallBack, PythonRaised
from fewest.compiler.loading.cost_forms import held
from fewest.engine.arrays import FLOAT, WORD, address_of, enlarged, zeros
from fewest.engine.batches import NO_ROOM, Batch, Expander
from fewest.engine.columns import CostColumn, NumberColumn
from fewest.engine.frontiers import Costs, Heap, Numbers, Queue, Stack
from fewest.engine.groups import COUNT, FIRST_AMOUNT, READING_CELLS, Groups
from fewest.engine.lookahead import Helpers, Lookahead
from fewest.engine.primitives import CHILD, PRICE, STEP_WORDS, advance, call_compiled, call_python, steps_at
from fewest.engine.registry import LOOK_AHEAD, SPARE_STATES, Registry
from fewest.engine.store import Store
from fewest.engine.structs import Floats, Struct, Words, native, outlined
from fewest.problem import Cost, State, Step

FIRST_ROWS = 64  # for one state
TRY_AGAIN = -1


def field_type(kind: Kind) -> type:
    if kind.form == "variable":
        return float if kind.fields == (COST,) else int
    if kind.form == "table":
        return CostColumn if kind.fields == (COST,) else NumberColumn
    if kind.form == "list" and len(kind.fields) == 1:
        return Costs if kind.fields == (COST,) else Numbers
    return {"list": Stack, "stack": Stack, "queue": Queue, "heap": Heap}[kind.form]


@cache
def struct_for(function: Callable[..., Any]) -> type["NativeWorkspace"]:
    """With a field for all that the algorithm's workspace declares."""
    kinds = {name: kind for name, kind in declared(function).items() if name != "uneven"}
    fields = {name: field_type(kind) for name, kind in kinds.items()}
    return type(f"Native{workspace_class(function).__name__}", (NativeWorkspace,), {"__annotations__": fields})


_SETTINGS = {name: float if kind is Cost else int for name, kind in Settings.__annotations__.items()}
NativeSettings: Any = type("NativeSettings", (Struct,), {"__annotations__": _SETTINGS})


class NativeWorkspace(Struct):
    start: int
    start_count: int
    settings: NativeSettings
    reverse: Self
    pause_at: int
    generation: int  # of the store's packing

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

    has_dominance: int
    reading: Floats  # for the state that `front_of` was last asked about
    amounts: Floats
    width: int

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """What an algorithm declares."""

    def __init__(self, store: Store, plan: Plan[Any], role: str, starts: Sequence[State]) -> None:
        """`role` is the function of the problem that gives this workspace's moves."""
        super().__init__()
        algorithm, settings = plan.algorithm, plan.settings
        self.store, self.role, self.registry, self.sides = store, role, store.registry, [ref(self)]
        self.settings, self.answer, self.steps = NativeSettings(), zeros(1, FLOAT), zeros(0, WORD)
        for name, value in _as_held(settings, store.cost_form)._asdict().items():
            setattr(self.settings, name, value)
        self.helpers: Helpers | None = None
        self.nearest_path: Iterable[State] = ()
        self._make_declared(plan)
        self.expander = expander = Expander()
        expander.registry, expander.drops = self.registry, algorithm.ignores
        expander.least_estimate = -inf if settings.is_signed else 0
        if plan.problem.dominance:
            self.has_dominance = expander.has_dominance = True
            expander.groups, expander.costs = Groups(self.registry, self.fronts, store.limiter), self.costs
            self.reading = zeros(READING_CELLS, FLOAT)
            self.amounts = self.reading[FIRST_AMOUNT:]
        is_plain_astar = algorithm.ignores == NO_CHEAPER and settings.g_weight == settings.h_weight == 1
        dives = is_plain_astar and settings.deepest and algorithm.order == BY_HEAP and not plan.goals
        self.lookahead, self.single = Lookahead(expander, algorithm.order, dives=dives), Batch(expander, 1)
        if algorithm.order == BY_HEAP:
            self.lookahead.heap, expander.costs = self.heap, self.costs
        if algorithm.order == BY_QUEUE:
            self.lookahead.queue, expander.costs = self.queue, self.costs
        if algorithm.order == BY_HEAP and plan.optimises:
            self.lookahead.span_buckets(store.limiter)
        if self.has_dominance:
            self.lookahead.dominated = self.dominated
        if algorithm.order == BY_NUMBER:
            self.queue.counts_up = True
        self.link()
        self._add_starts(starts)

    def _make_declared(self, plan: Plan[Any]) -> None:
        for name, kind in declared_for(plan).items():
            if kind.form == "table":
                is_of_costs = self.fields[name] is CostColumn
                column = CostColumn(self.registry, self.store.cost_form) if is_of_costs else NumberColumn(self.registry)
                setattr(self, name, column)
                self.store.columns.append(column)
            elif kind.form != "variable":
                setattr(self, name, self.fields[name](self.store.limiter))
            elif first_value := getattr(workspace_class(plan.algorithm.function), name, 0):
                setattr(self, name, first_value)

    def _add_starts(self, starts: Sequence[State]) -> None:
        """Their numbers run on, unless a goal of a backward search is a start too. Then no other is of use."""
        before = self.registry.size.count
        self.start = min(map(self.store.add, starts))
        self.start_count = 1 if self.start < before else self.registry.size.count - before

    def link(self) -> None:
        """Point at the store's current program."""
        key = self.store.goal_key()  # first, as it may widen the packing
        expander, self.generation = self.expander, self.store.generation
        functions = self.store.functions(self.role)
        expander.moves_function, expander.goal_function, self.heuristic_function, self.context = functions
        if self.has_dominance:
            expander.groups.function, expander.groups.same_function = map(
                self.store.address, ("dominance", "same_group")
            )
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
        self.make_steps(rows)

    def make_steps(self, rows: int) -> None:
        if rows * STEP_WORDS > len(self.steps):  # otherwise an algorithm may be reading them
            self.steps = zeros(rows * STEP_WORDS, WORD)

    def dismiss_helpers(self) -> None:
        if self.helpers:
            self.helpers.dismiss()
            self.helpers = None

    @property
    def uneven(self) -> bool:
        return bool(self.expander.uneven)

    @uneven.setter
    def uneven(self, is_uneven: bool) -> None:
        self.expander.uneven = is_uneven

    def path(self, state: int) -> list[State]:
        return self.store.states(self.numbers_to(state))

    def numbers_to(self, state: int) -> Sequence[int]:
        walk_back, last = self.store.kernels.walk_back, zeros(1, WORD)
        last[0] = state
        path = enlarged(last, walk_back(self.parents.address, address_of(last), 0))
        walk_back(self.parents.address, address_of(path), len(path))
        return path

    # Kernels call these through `call_python`, with the lookahead settled.

    def grow(self, more: int) -> int:
        if self.registry.size.count >= self.store.limiter.max_states + SPARE_STATES:
            self.store.limiter.check(self.registry.size.count)
        self.store.grow(more)
        return 0

    def copy_nearest(self, state: int) -> int:
        self.nearest_path, self.is_nearest_new = self.path(state), False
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

    def repair_dominance(self, state: int) -> int:
        self._repair("dominance", state)
        return TRY_AGAIN

    def refuse_width(self, state: int) -> int:
        raise PythonRaised("the states of a group differ in their number of amounts")

    def _enlarge(self, rows: int) -> None:
        if rows > self.store.limiter.max_states + SPARE_STATES:
            raise FallBack("one state has more moves than `max_states`, and compiled code lists them all at once")
        self.store.limiter.check(more_bytes=8 * rows * (2 + self.registry.words + STEP_WORDS))
        self._make_room(rows)

    def _repair(self, role: str, state: int) -> Any:
        generation = self.store.generation
        answer = self.store.repair(role, self.status, state)
        if self.store.generation != generation:
            for side in filter(None, (reference() for reference in self.sides)):
                side.dismiss_helpers()  # their contexts were for the program as it was
                side.link()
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
    def fingerprint(self, state: int) -> int:
        hashed = self.registry.hash_of(self.registry.key(state))
        return (hashed ^ hashed >> 32) & (1 << 62) - 1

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
    def every_move(self, state: int) -> Iterable[Step]:
        self.next_estimate = self.estimated = 0
        count = self.intern_rows(self.expand_alone(state), 0)
        return steps_at(self.steps, count, 1)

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
        least = self.expander.least_estimate
        while self.next_estimate < self.estimated:  # an algorithm asks in the order of the steps
            step, self.next_estimate = self.next_estimate, self.next_estimate + 1
            if self.steps[step * STEP_WORDS + CHILD] == state and self.estimates[step] >= least:
                return self.estimates[step]
        while self.heuristic_function:
            status = call_compiled(self.heuristic_function, self.registry.key(state), self.answer, 0, self.context)
            if status < 0:
                self.note_trip(status)
                status = call_python(self, "repair_heuristic", state)
            if status >= 0:
                return self.answer[0] if self.answer[0] > least else least
        return 0.0

    @outlined
    def front_of(self, state: int) -> int:
        groups, fronts = self.expander.groups, self.fronts
        while groups.count < len(self.heads):  # the search has been loaded
            self.read_dominance(self.leaders[groups.count])
            groups.add_group(self.leaders[groups.count], self.reading, self.heads[groups.count])
        self.read_dominance(state)
        head = groups.head_of(self.registry.key(state), self.reading, len(fronts), self.context)
        if head < 0:
            head = len(fronts)
            groups.add_group(state, self.reading, head)
        elif fronts[head + WIDTH] != self.width:
            call_python(self, "refuse_width", state)
        return head

    @outlined
    def read_dominance(self, state: int) -> None:
        """It also makes room for a group and a node, as other threads must first stop reading."""
        groups, fronts = self.expander.groups, self.fronts
        while groups.read(self.registry.key(state), self.reading, self.context) < 0:
            self.note_trip(int(self.reading[COUNT]))
            call_python(self, "repair_dominance", state)
        self.width = int(self.reading[COUNT])
        if groups.is_full():
            self.lookahead.settle(self.context)
            groups.rehash()
        if len(fronts) + MOST_NEW_CELLS + self.width > fronts.room:
            self.lookahead.settle(self.context)
            fronts.room = call_python(fronts, "grow", 0)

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
        lookahead = self.lookahead
        self.next_estimate = self.estimated = 0
        if lookahead.holds(state, self.context) and lookahead.take():
            batch, index = lookahead.batch, lookahead.held
            if self.expander.heuristic_function:
                self.estimates = advance(batch.estimates, batch.ends[index])
                self.estimated = batch.ends[index + 1] - batch.ends[index]
        else:
            batch, index = self.expand_alone(state), 0
        return self.intern_rows(batch, index)

    @native
    def intern_rows(self, batch: Batch, index: int) -> int:
        lookahead, registry = self.lookahead, self.registry
        row, end, step = batch.ends[index], batch.ends[index + 1], self.steps
        count, last = end - row, batch.ends[batch.count]
        self.dropped += batch.statuses[index] - count
        while row < end:
            if registry.size.count >= registry.full_at:
                lookahead.settle(self.context)
                call_python(self, "grow", 1)
            if row + LOOK_AHEAD < last:
                batch.prefetch_slot(row + LOOK_AHEAD)
            if self.has_dominance:
                batch.prefetch_group(row, last)
            key = batch.child(row)
            step[CHILD], step[PRICE] = registry.intern(key, batch.hashes[row], self.context), key[-1]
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
        if self.has_dominance:
            single.g[0], single.fronts_horizon = self.expander.costs[state], len(self.expander.groups.fronts)
            single.drop_dominated(0, self.context)
        row = 0
        while row < single.ends[1]:
            single.prefetch_known(row)
            row += 1
        return single


def _as_held(settings: Settings, cost_form: int) -> Settings:
    if not cost_form:
        return settings._replace(max_cost=_rounded_down(settings.max_cost), to_beat=held(settings.to_beat, 0))
    max_cost, least_cost, to_beat = (
        held(cost, cost_form) for cost in (settings.max_cost, settings.least_cost, settings.to_beat)
    )
    return settings._replace(max_cost=max_cost, least_cost=least_cost, to_beat=to_beat)


def _rounded_down(cost: Cost) -> float:
    if cost == inf:
        return inf
    near = float(min(cost, sys.float_info.max))
    return near if near <= cost else nextafter(near, 0)

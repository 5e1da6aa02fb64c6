"""The layered search, behind the interface that the driver runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import islice
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from fewest.algorithms.containers import Handle
from fewest.algorithms.record import Plan
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.engine import sorting
from fewest.engine.builds import Build
from fewest.engine.protocol import ABSENT, Engine
from fewest.engine.store import Program
from fewest.layered.blocks import Layer
from fewest.layered.crew import Crew
from fewest.layered.lane import Lane, StartOver
from fewest.layered.packed import PackedLane
from fewest.layered.plain import PlainLane
from fewest.layered.search import Layers, search_in_layers
from fewest.layered.team import Job, Team
from fewest.limits.cores import cores
from fewest.limits.limiter import SLICE_SECONDS, Limiter, MemoryIsFull
from fewest.parallel.codec import Codec
from fewest.problem import Cost, FileName, Moves, State

if TYPE_CHECKING:
    from fewest.parallel.shipment import Shipment

SHARED_SLICE_SECONDS = 0.055  # threads lose some time at the end of each slice
LANE_BYTES = 2 << 20  # of memory for each thread, at least
WORKING_BYTES = 24 << 20  # that a search with a disk may take, however small `max_memory` is
SAMPLE_STATES = 128  # from each of the last layers
UNPACKED_AT_ONCE = 10_000  # of the farthest states; more wait until they are asked for


class Layering(NamedTuple):
    """The `Engines` of a plan that counts moves."""

    is_reversible: bool = False  # then a child is in its parent's layer, or in one beside that

    def interpreted(self, plan: Plan[Any], limiter: Limiter) -> "Layered":
        return Layered(plan, limiter, None, is_reversible=self.is_reversible)

    def build(self, plan: Plan[Any]) -> Build:
        return sorting.BUILD

    def compiled(self, plan: Plan[Any], limiter: Limiter, program: Program) -> "Layered":
        return Layered(plan, limiter, program, is_reversible=self.is_reversible)


class Layered(Engine[Any]):
    """It cannot look a state up, so the states that it shows to the checks are a sample, and are their own handles."""

    second_slice = brief_slice = 0  # a slice is measured by the clock
    _team: Team  # while there is a job
    # What it is given before its first slice.
    scratch: FileName | None = None
    executor: Executor | None = None
    joins_cluster_at = 0.0  # on the clock; until then, it keeps to this process
    is_portable = False  # whether later processes are to read its layers

    def __init__(self, plan: Plan[Any], limiter: Limiter, program: Program | None, *, is_reversible: bool) -> None:
        self.plan, self.program, self._limiter = plan, program, limiter
        self.name, self.codec = "native" if program else "python", Codec()
        self.sides = [Layers(plan, is_reversible=is_reversible)]
        self._threads = cores()
        self._shipment: Shipment | None = None
        self._crew: Crew | None = None
        self._job: Job[int] | None = None
        self._sample: tuple[Layer | None, list[State]] = None, []

    def advance(self, expansions: int) -> Report:
        search: Layers = self.workspace
        try:
            if expansions and search.event == PAUSED:
                search.event = self._run_slice(search)
        except StartOver:
            self._disband()
            search.begin_iteration()
            search.expanded = search.generated = 0
        state = search.solution[-1] if search.event == FOUND else self.plan.problem.start
        return search.report(search.event, state, self._priority(search), search.expanded, search.generated)

    def _priority(self, search: Layers) -> Cost:
        if search.event == FOUND:
            return len(search.solution) - 1
        depth = len(search.layers) + search.looked_beyond - (search.event != EXHAUSTED)
        return search.proved if self.plan.problem.heuristic else max(0, depth)

    def _run_slice(self, search: Layers) -> int:
        is_due_to_join = self.executor and perf_counter() >= self.joins_cluster_at
        if self._job and is_due_to_join and self._team is self._crew:
            self._disband()  # the finished layers move to the cluster
        if not self._job:
            self._team = self._joined(self.executor) if self.executor and is_due_to_join else self.crew
            search.may_forget &= not (self.scratch or self.is_portable or self.executor)  # those keep layers elsewhere
            self._job = search_in_layers(search, self._team)
        if self.is_outdated:
            raise StartOver
        if search.generated > search.most_generated:
            raise MemoryIsFull(search.why_full)
        team, job = self._team, self._job
        team.deadline = perf_counter() + (SHARED_SLICE_SECONDS if len(self.crew.lanes) > 1 else SLICE_SECONDS)
        try:
            next(job)
            while perf_counter() < team.deadline and self.stored() <= self._limiter.max_states:
                next(job)
        except StopIteration as end:
            return end.value
        finally:
            search.note(team.take_tally())
            self.may_count_twice = bool(search.why_full)
        return PAUSED

    @property
    def crew(self) -> Crew:
        if not self._crew:
            search, limiter = self.workspace, self._limiter
            self._crew = Crew(self._lanes(), limiter, self.scratch, limiter.stated_memory)
            self._crew.states_left = lambda: limiter.max_states - search.stored
            self._generation = self.program and self.program.generation
        return self._crew

    def _disband(self) -> None:
        self.close()
        self._crew = self.workspace.growing = None

    def use_disk(self, scratch: FileName) -> None:
        self.scratch = scratch
        self._limiter.allow_at_least(WORKING_BYTES)

    def _lanes(self) -> list[Lane]:
        if not self.program:
            return [PlainLane(self.plan.problem, self.codec, is_portable=self.is_portable or bool(self.executor))]
        most = min(self._limiter.spare_memory() / LANE_BYTES, self._threads) if self.program.is_parallel else 1
        return [PackedLane(self.program, thread) for thread in range(max(1, int(most)))]

    def _joined(self, executor: Executor) -> Team:
        from fewest.layered.shares import Cluster
        from fewest.parallel.shipment import Shipment

        self._shipment = self._shipment or Shipment(self.plan.problem)
        return Cluster(executor, self._shipment, self.plan.starts, self.program, self.crew, self._limiter)

    @property
    def is_outdated(self) -> bool:
        """Whether the checks have met a state that widens the packing."""
        return bool(self._crew and self.program and self.program.generation != self._generation)

    def sizes(self) -> list[int]:
        """Of the layers, with as much of the next as has been found."""
        search = self.workspace
        return [*search.layers, *filter(None, [search.growing and search.growing.size])]

    def farthest(self) -> Callable[[], list[State]]:
        """What gives the states of the last of those layers."""
        search = self.workspace
        layers = [layer for layer in (*search.kept[-1:], search.growing) if layer and layer.size]
        if not layers or self.is_outdated:
            return search.solution.copy
        layer = layers[-1].whole() if search.event == EXHAUSTED else layers[-1]
        unpack = partial(_states_in, self.crew.lanes[0], layer)
        return unpack().copy if layer.is_local and layer.size <= UNPACKED_AT_ONCE else unpack

    def stored(self) -> int:
        return self.workspace.stored

    def hurry(self) -> None:
        if self._job:
            self._team.deadline = 0

    def give_way(self) -> bool:
        return not self.program or self.program.give_back(if_cheap=True)

    def close(self) -> None:
        if self.program:
            self.program.give_back()
        self._job = None  # which holds this engine, and the piles
        if self._crew:
            self._crew.close()

    @property
    def is_in_python(self) -> bool:
        return not self.program or bool(self._crew and self._crew.is_repairing)

    def latest_expansion(self) -> tuple[Moves, State] | None:
        return getattr(self._crew.lanes[0], "latest", None) if self._crew else None

    def use_threads(self, count: int) -> bool:
        self._threads = count
        return bool(self.program and self.program.is_parallel)

    def handles(self, side: int = 0) -> Any:
        kept, (sampled, sample) = self.workspace.kept, self._sample
        if kept and sampled is not kept[-1] and not self.is_outdated:
            for block in islice(kept[-1].blocks.values(), 1):
                self._sample = kept[-1], sample[-SAMPLE_STATES:] + self.crew.states(block, SAMPLE_STATES)
        return [*self.plan.starts, *self._sample[1]]

    def handle(self, state: State) -> Handle:
        key = self.plan.problem.key or (lambda state: state)
        wanted = key(state)
        return next((known for known in self.handles() if key(known) == wanted), ABSENT)

    def has(self, state: State) -> bool:
        return self.handle(state) is not ABSENT

    def states(self, handles: Sequence[Handle]) -> list[State]:
        return [*handles]

    def cost_of(self, state: State) -> Cost:
        return inf

    def open_entries(self) -> Iterator[tuple[Handle, Cost]]:
        return iter(())

    def nearest_path(self) -> Iterable[State]:
        return ()


def _states_in(lane: Lane, layer: Layer) -> list[State]:
    return [state for block in layer.whole().blocks.values() for state in lane.states(block.data[:])]

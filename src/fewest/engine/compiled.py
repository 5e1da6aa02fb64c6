"""Runs an algorithm's machine code on a compiled problem."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from math import inf
from time import perf_counter
from typing import Any

from fewest.algorithms.containers import Handle
from fewest.algorithms.record import UNKNOWN, Plan, W
from fewest.algorithms.report import Report
from fewest.compiler.errors import FallBack
from fewest.compiler.ir.runtime import EXACT_COSTS
from fewest.compiler.loading import cost_forms
from fewest.costs import plain
from fewest.engine import kernels
from fewest.engine.lookahead import Helpers
from fewest.engine.packing import COST_FORM, Image, Source
from fewest.engine.protocol import ABSENT, TableEngine
from fewest.engine.store import Program, Store
from fewest.engine.workspace import NativeWorkspace, struct_for
from fewest.limits.limiter import Limiter
from fewest.problem import Cost, State

BATCH_ROWS, BATCH_WORDS = 1 << 12, 1 << 17
FEWEST_TO_FORESEE = 512  # expansions in a slice; fewer would not repay making the batches
FEWEST_SECONDS_TO_SHARE = 0.0005  # in a slice; less would not repay starting a thread
YOUNG_SECONDS = 0.002  # nor would a search that is over within this time


class Compiled(TableEngine[W]):
    """Its methods may raise `FallBack`."""

    name, second_slice, brief_slice = "native", 256, 16_384

    def __init__(self, plan: Plan[W], limiter: Limiter, program: Program) -> None:
        """The algorithm's kernels must be ready."""
        self._program = program
        self.plan, struct = plan, struct_for(plan.algorithm.function)
        if program.cost_form and plan.shows_costs:
            raise FallBack("only `solve` and `maximize` compile costs that are tuples or times; use ints")
        self.store = store = Store(program, kernels.load(plan.algorithm.function, plan.optimises), limiter)
        self.packs_costs = bool(program.cost_form)
        self.sides = [forward := struct(store, plan, "moves", plan.starts)]
        if plan.problem.backward:
            forward.reverse = struct(store, plan, "backward", plan.goals)
            self.sides.append(forward.reverse)
            forward.sides = forward.reverse.sides = forward.sides + forward.reverse.sides
        self._young_until, self._shares_work = perf_counter() + YOUNG_SECONDS, False

    def advance(self, expansions: int) -> Report:
        forward, store = self.sides[0], self.store
        lookahead, before, forward.pause_at = forward.lookahead, forward.expanded, forward.expanded + expansions
        store.unlist()
        for side in self.sides:
            if side.generation != store.generation:  # looking a state up has widened the packing
                store.grow(0)
                side.link()
            self._foresee(side, expansions)
        began, lookahead.shared = perf_counter(), 0
        try:
            if self._shares_work and (contexts := store.helper_contexts(lookahead.threads)):
                forward.helpers = Helpers(store.kernels, lookahead, contexts)
                forward.helpers.start()
            event = store.kernels.run(forward.address, 0, 0)
        finally:
            forward.dismiss_helpers()
        store.registry.check_comparisons()
        is_wide = 2 * lookahead.shared > forward.expanded - before and len(self.sides) == 1
        self._shares_work = is_wide and perf_counter() - began > FEWEST_SECONDS_TO_SHARE
        for side in self.sides:
            forward.generated, side.dropped = forward.generated + side.dropped, 0
        self.setup_seconds, store.repacking_seconds = store.repacking_seconds, 0
        priority, weight = forward.priority, self.plan.settings.h_weight
        # A weight makes the items of a packed tuple carry, so only the bound that it gives can be unpacked.
        priority = weight * self.cost(priority / weight) if store.cost_form else plain(priority)
        return Report(event, forward.reported_state, priority, forward.expanded, forward.generated)

    def _foresee(self, side: NativeWorkspace, expansions: int) -> None:
        lookahead, side.expander.is_hurried = side.lookahead, False
        is_long = expansions >= FEWEST_TO_FORESEE and perf_counter() > self._young_until
        if lookahead.order != UNKNOWN and not lookahead.ring and is_long:
            rows = max(1, min(BATCH_ROWS, BATCH_WORDS // (1 + side.registry.words)))
            lookahead.reset(rows)
            side.make_steps(rows)
        side.registry.threads = lookahead.threads if lookahead.ring else 1
        lookahead.allowance = min(expansions, 1 << 62) if lookahead.ring else 0

    def give_way(self) -> bool:
        return self._program.give_back(if_cheap=True)

    def close(self) -> None:
        self._program.give_back()

    def hurry(self) -> None:
        self.sides[0].pause_at = 0
        for side in self.sides:
            side.expander.is_hurried = True

    @property
    def is_in_python(self) -> bool:
        return self.store.is_repairing

    def use_threads(self, count: int) -> bool:
        self.sides[0].lookahead.threads = count
        return count > 1 and bool(self.store.helper_contexts(2))

    def cost(self, held: Cost) -> Cost:
        return cost_forms.unpacked(held, self.store.cost_form) if self.store.cost_form else plain(held)

    def exactly(self, cost: Cost) -> Cost:
        if self.store.cost_form:
            return cost_forms.held(cost, self.store.cost_form)
        if not isinstance(cost, (int, float)) or EXACT_COSTS <= abs(cost) < inf:
            raise FallBack("compiled code cannot hold the saved costs exactly")
        return float(cost)

    def stored(self) -> int:
        return self.store.registry.size.count

    def handles(self, side: int = 0) -> Any:
        return range(self.stored())

    def handle(self, state: State) -> Handle:
        return number if (number := self.store.number_of(state)) >= 0 else ABSENT

    def states(self, handles: Sequence[Handle]) -> list[State]:
        return self.store.states(handles)

    def adopt(self, states: list[State]) -> Sequence[Handle]:
        self.store.hold(states)
        for side in self.sides:
            side.link()
        return range(len(states))

    def image(self) -> tuple[Image, dict[str, Any]] | None:
        from fewest.engine import image

        return image.take(self.store, self.sides, self.declared())

    def load_image(self, image: Image, source: Source) -> bool:
        from fewest.engine.image import load

        if not (packing := self.store.packing()) or not packing.is_like(image.packing):
            return False
        if image.sides[0].get(COST_FORM, 0) != self.store.cost_form:
            return False
        if self.plan.algorithm.order != UNKNOWN:  # otherwise it may drop states, which needs them placed in order
            self.store.registry.threads = self.sides[0].lookahead.threads
        load(image, source, self.store, self.sides, self.declared())
        for side in self.sides:
            side.link()
        return True

    def numbers(self, handles: Collection[Handle]) -> Any:
        return range(len(handles))

    def nearest_path(self) -> Iterable[State]:
        """Unpacked as it is read, since a limit may leave no time for all of it."""
        forward = self.sides[0]
        if not forward.is_nearest_new:
            return forward.nearest_path
        return chain.from_iterable(self.store.batches(forward.numbers_to(forward.nearest)))

"""One algorithm on one engine: how far it has got, and its next slice."""

from functools import cached_property
from math import inf
from time import perf_counter
from typing import Any, Generic

from fewest.algorithms.record import Plan, W
from fewest.algorithms.report import FOUND, PAUSED, Report
from fewest.costs import estimator
from fewest.engine.protocol import Engine
from fewest.limits.limiter import SLICE_SECONDS, Limiter
from fewest.limits.stop import Stop
from fewest.messages import Message
from fewest.problem import Cost, goal_test
from fewest.result import Statistics
from fewest.search.garbage import collect_if_littered

FEW_STATES = 100  # their containers are not worth weighing
BYTES_PER_STATE = 250  # interpreted, roughly
BRANCHING_MARGIN = 8  # a slice could bear this many times the usual children without passing `max_states`
UNFINISHED = Message("unfinished", "the search has not ended")
UNBEGUN = Report(PAUSED, None, 0, 0, 0)


class Run(Generic[W]):
    report = UNBEGUN
    priority: Cost = 0  # the highest that was reported at a pause
    sequel: Plan[Any] | None = None  # that replaces its plan
    is_advancing = False  # whether its containers are changing, or were when an exception ended that
    longest_slice: float = inf

    def __init__(self, engine: Engine[W]) -> None:
        self.engine, self.plan = engine, engine.plan
        self.work, self.stop = Statistics(engine=engine.name), Stop()
        if self.plan.settings.is_signed:
            self.priority = -inf
        # No pause may stand between a search and an answer that takes no work.
        self.next_slice = 1 if goal_test(self.plan.problem)(self.plan.problem.start) else 0

    @property
    def workspace(self) -> W:
        return self.engine.sides[0]

    @property
    def is_over(self) -> bool:
        return self.report.event != PAUSED or self.sequel is not None or self.stop.reason != ""

    @property
    def is_superseded(self) -> bool:
        return self.sequel is not None and not self.stop.is_interrupt

    @property
    def is_spent(self) -> bool:
        """Whether it was stopped only by its plan's `most_expansions`."""
        return self.stop.reason is UNFINISHED

    @property
    def has_found(self) -> bool:
        return self.report.event == FOUND and not self.stop.reason

    @property
    def facts(self) -> dict[str, Any]:
        """The fields of a result that say what ran."""
        return vars(self.work) | {"algorithm": self.plan.algorithm.name}

    def seek_sequel(self) -> None:
        for sequel in self.plan.sequels:
            if not (self.sequel or self.stop.is_interrupt):
                self.sequel = sequel(self)

    @cached_property
    def first_estimate(self) -> Cost:
        return min(map(estimator(self.plan.problem), self.plan.starts)) if self.plan.settings.has_bounds else -inf

    def step(self, limiter: Limiter) -> None:
        """Run a slice, and size the next. Raises `LimitReached`."""
        engine, work, began, self.is_advancing = self.engine, self.work, perf_counter(), True
        try:
            self.report = report = engine.advance(self.next_slice)
            self.is_advancing = False
        finally:
            seconds = perf_counter() - began - engine.setup_seconds
            work.seconds, work.setup_seconds = work.seconds + seconds, work.setup_seconds + engine.setup_seconds
            work.stored = engine.stored()
        work.expanded, work.generated = report.expanded, report.generated
        self.seek_sequel()
        if self.is_over:
            return
        self.priority, held = max(self.priority, report.priority), max(work.stored, work.expanded + 1)
        objects, growth = (engine.python_states(), engine.growth_bytes()) if held > FEW_STATES else (0, 0)
        collect_if_littered(objects)
        limiter.check(held, growth, held_bytes=objects * BYTES_PER_STATE)
        if (in_turn := self.plan.most_expansions - work.expanded) <= 0:
            self.stop.reason = UNFINISHED
        size = self.next_slice or 1
        in_time = min(max(4 * size, engine.second_slice), size * SLICE_SECONDS / (seconds + 1e-9))
        in_states = (limiter.max_states - held) / (BRANCHING_MARGIN * (1 + work.generated / (1 + work.expanded)))
        self.next_slice = max(1, int(min(in_time, in_states, in_turn, self.longest_slice)))


class Observer:
    """Takes part in each run of a driver. A search that changes its engine begins a new run."""

    def begin(self, run: Run[Any]) -> None:
        """Before its first slice."""

    def pause(self, run: Run[Any]) -> None:
        """Between two slices. It may raise `LimitReached`."""

    def end(self, run: Run[Any]) -> None:
        """It has an outcome, or was stopped."""

    def distrust(self, run: Run[Any]) -> None:
        """Its compiled code, or its heuristic, may have misled it."""

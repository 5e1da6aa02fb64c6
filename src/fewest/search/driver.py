"""Runs one algorithm in short slices, on the engine that suits it, within a call's limits."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from time import perf_counter
from types import TracebackType
from typing import TYPE_CHECKING, Any

from fewest.algorithms.report import FOUND, PAUSED, Report
from fewest.algorithms.workspace import Workspace
from fewest.errors import CompileError, InputError
from fewest.limits.watch import INTERRUPTED, OUT_OF_MEMORY, SLICE_SECONDS, LimitReached, Watch
from fewest.messages import Message
from fewest.problem import Cost, goal_test
from fewest.result import Work
from fewest.search.checks import checked_steps
from fewest.search.garbage import CollectorPaused, collect_if_littered
from fewest.search.options import DEPTH_FIRST, ENGINES, Plan, check_choice
from fewest.search.overrun import Watchdog, watched_moves
from fewest.search.replay import Path
from fewest.search.spot_checks import SpotChecks
from fewest.search.tiers import Tiers

if TYPE_CHECKING:
    from fewest.compiler.loading.program import Program

UNWATCHED_SLICE = 256  # expansions; a tiny search is not worth a thread
UNWATCHED_COMPILED_SLICE = 16_384
SECOND_SLICE = {"python": 4, "native": 256}  # at most; each later one may be four times the last
FEW_STATES = 100  # their containers are not worth weighing
BYTES_PER_STATE = 250  # interpreted, roughly
BRANCHING_MARGIN = 8  # a slice could bear this many times the usual children without passing `max_states`
EXPLAINED_STEPS = 1_000_000
TOO_DEEP = Message(
    "nested-too-deeply-to-compare", "the states are nested too deeply for Python to compare; use flat tuples"
)


@dataclass
class Run:
    """Where a search has got to."""

    plan: Plan
    workspace: Workspace  # or its compiled twin
    report: Report
    work: Work
    first_estimate: Cost  # the heuristic's least value for a start
    priority: Cost = 0  # the highest that was reported
    stop_reason: str = ""  # set if a limit or Ctrl-C ended it
    interrupted: bool = False
    path: Path | None = None  # once it has been replayed


class Driver:
    """Runs the searches of one call, and adds up their work."""

    def __init__(self, watch: Watch, engine: str, checks: SpotChecks | None = None) -> None:
        check_choice("engine", engine, ENGINES)
        self.watch, self.engine, self.checks = watch, engine, checks
        self._refusal = "engine='python' was asked for" if engine == "python" else ""  # why not to compile
        self.on_pause: Callable[[Run], None] = self.report_progress

    def run(self, plan: Plan) -> Run:
        """Search until the algorithm reports anything but a pause, or a limit or Ctrl-C stops it."""
        self._began = perf_counter()
        self._run = start(plan, Workspace(plan.problem, plan.settings))
        with CollectorPaused(), NotingStops(lambda: self._run):
            self._search(plan)
        return vars(self).pop("_run")

    def refuse(self, reason: str) -> None:
        """Interpret from now on."""
        self._refusal = reason

    def _search(self, plan: Plan) -> None:
        """Interpret, but leave for machine code once there is some, and come back if that fails."""
        if self._refusal:
            self._run.work.engine_reason = self._refusal
            deque(self._interpreted(), maxlen=0)
            return
        self._pauses: Iterator[None] | None = self._interpreted()
        tiers = Tiers(plan, self.watch, at_once=self.engine == "native")
        try:
            while program := self._next_program(tiers):
                if self._run_compiled(plan, program, tiers):
                    return
            tiers.note_interpreted(self._run.work)
        finally:
            self._pauses = None
            tiers.close(interpreted_seconds=self._run.work.seconds)

    def _interpreted(self) -> Iterator[None]:
        return self.pauses(self._run, self._run.workspace.reports(self._run.plan.text))

    def _next_program(self, tiers: Tiers) -> Program | None:
        """None if the interpreter gets to the end first."""
        assert self._pauses
        run, insists = self._run, self.engine == "native" and not self._refusal
        run.work.engine_reason = self._refusal or "the search ended before compiling would have paid"
        try:
            for _ in self._pauses:
                is_due = run.work.seconds >= tiers.next_offer and not self._refusal
                if is_due and (program := self._offered(tiers, is_last=False)):
                    return program
        except LimitReached:
            if not insists:  # otherwise the compiled search will meet it again
                raise
        while insists and not self._refusal:
            if program := self._offered(tiers, is_last=True):
                return program
        return None

    def _offered(self, tiers: Tiers, *, is_last: bool) -> Program | None:
        work, began = self._run.work, perf_counter()
        try:
            return tiers.offer(self._run.workspace, work, is_last=is_last)
        except CompileError as refusal:
            if self.engine == "native":
                raise
            self._refusal = work.engine_reason = str(refusal)
            tiers.refuse(self._refusal)
            return None
        finally:
            work.setup_seconds += perf_counter() - began

    def _run_compiled(self, plan: Plan, program: Program, tiers: Tiers) -> bool:
        """False if it has to hand the search back.

        It starts again, which takes a moment and keeps both engines' results the same. Until it has shown itself the
        faster, the interpreter's work is kept.
        """
        from fewest.compiler.errors import FallBack, Outgrown
        from fewest.engine.workspace import open_workspace

        paused: Run | None = self._run if self.engine == "auto" else None
        interpreted = self._run.work
        try:
            self.watch.discount_memory()
            workspace = open_workspace(program, plan.text, plan.settings, self.watch)
            run, store = self._restart(plan, workspace), workspace.store
            run.work.engine = "native"
            try:
                for _ in self.pauses(run, run.workspace.reports(plan.text)):
                    tiers.supervise(program, run.workspace, run.work, interpreted)
                    if run.work.expanded > 2 * interpreted.expanded:
                        paused = self._pauses = None
            finally:
                run.work.seconds -= store.recompiling_seconds
                run.work.setup_seconds += store.recompiling_seconds
            tiers.confirm(
                program, run.workspace, run.work, found=run.report.state if run.report.event == FOUND else None
            )
            return True
        except Outgrown as outgrown:
            self._refusal = tiers.retry(outgrown)
        except FallBack as cause:
            self._refusal = str(cause)
        if paused:
            self._run = paused
        else:
            self._restart(plan, Workspace(plan.problem, plan.settings))
            self._pauses = self._interpreted()
        return False

    def _restart(self, plan: Plan, workspace: Any) -> Run:
        work = Work(setup_seconds=perf_counter() - self._began)
        self._run = Run(plan, workspace, Report(PAUSED, workspace.start, 0, 0, 0), work, self._run.first_estimate)
        return self._run

    def pauses(self, run: Run, reports: Iterator[Report], longest_slice: float = inf) -> Iterator[None]:
        """Advance `run` through `reports`, yielding at each pause. Raises `LimitReached`."""
        problem, is_interpreted = run.plan.problem, run.work.engine == "python"
        watchdog = Watchdog(run.workspace, self.watch, may_interrupt=is_interpreted and self.checks is not None)
        try:
            yield from self._slices(run, reports, longest_slice, watchdog)
        finally:
            watchdog.close()
        if self.checks:
            self.checks.at_end(problem, run.workspace, run.work, found=run.report.event == FOUND)

    def _slices(self, run: Run, reports: Iterator[Report], longest_slice: float, watchdog: Watchdog) -> Iterator[None]:
        workspace, work, size = run.workspace, run.work, 1
        if goal_test(run.plan.problem)(run.plan.problem.start):
            workspace.pause_at = 1  # no pause may stand between a search and an answer that takes no work
        while True:
            began = perf_counter()
            try:
                run.report = report = self._slice(run, reports, size, watchdog)
            except (TypeError, IndexError, KeyError, RecursionError) as error:
                _explain(error, run.plan)
                raise
            finally:
                work.seconds += (seconds := perf_counter() - began)
                work.stored = workspace.stored()
            work.expanded, work.generated = report.expanded, report.generated
            if report.event != PAUSED:
                return
            run.priority = max(run.priority, report.priority)
            held = max(work.stored, work.expanded + 1)
            objects = work.stored if work.engine == "python" else 0
            collect_if_littered(objects)
            growth = workspace.growth_bytes() if held > FEW_STATES else 0
            self.watch.check(held, growth, held_bytes=objects * BYTES_PER_STATE)
            if self.checks:
                self.checks.at_pause(run.plan.problem, workspace, work)
            self.on_pause(run)
            yield
            headroom = (self.watch.max_states - held) / (BRANCHING_MARGIN * (1 + work.generated / (1 + work.expanded)))
            grown = min(max(4 * size, SECOND_SLICE[work.engine]), size * SLICE_SECONDS / (seconds + 1e-9))
            size = max(1, int(min(grown, headroom, longest_slice)))
            workspace.pause_at = work.expanded + size

    def _slice(self, run: Run, reports: Iterator[Report], size: int, watchdog: Watchdog) -> Report:
        if size > (UNWATCHED_SLICE if run.work.engine == "python" else UNWATCHED_COMPILED_SLICE):
            watchdog.begin_slice()
            try:
                return next(reports)
            finally:
                watchdog.end_slice()
        if run.work.engine != "python" or not run.workspace.pause_at:
            return next(reports)
        forward: Any = run.workspace
        backward = forward.reverse if run.plan.problem.backward else forward
        own_moves, lists_steps = (forward.moves, backward.moves), run.plan.name in DEPTH_FIRST
        try:
            forward.moves = watched_moves(forward.moves, forward, self.watch, lists_steps=lists_steps)
            if backward is not forward:
                backward.moves = watched_moves(backward.moves, forward, self.watch, lists_steps=lists_steps)
            return next(reports)
        finally:
            forward.moves, backward.moves = own_moves

    def report_progress(self, run: Run, **fields: Cost) -> None:
        self.watch.report(expanded=run.work.expanded, stored=run.work.stored, **fields)


class NotingStops:
    """A limit or Ctrl-C ends the block, and becomes the reason why the current run stopped."""

    def __init__(self, current: Callable[[], Run]) -> None:
        self._current = current

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, (LimitReached, MemoryError)):
            self._current().stop_reason = OUT_OF_MEMORY if isinstance(error, MemoryError) else str(error)
        elif isinstance(error, KeyboardInterrupt):
            self._current().stop_reason, self._current().interrupted = INTERRUPTED, True
        else:
            return False
        return True


def start(plan: Plan, workspace: Workspace) -> Run:
    first_estimate = min(map(workspace.estimate, workspace.starts()))
    return Run(plan, workspace, Report(PAUSED, workspace.start, 0, 0, 0), Work(), first_estimate)


def _explain(error: Exception, plan: Plan) -> None:
    """The algorithms do not check each step. If one itself failed on a malformed step, raise an error that says so."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code is not plan.text.__code__:
        trace = trace.tb_next
    if not trace or "state" not in (names := trace.tb_frame.f_locals) or not _inside_fewest(trace):
        return
    if isinstance(error, RecursionError):
        raise InputError(TOO_DEEP) from None
    is_backward = names.get("side", names["search"]) is not names["search"]
    checked_steps((is_backward and plan.problem.backward) or plan.problem.moves, names["state"], EXPLAINED_STEPS)


def _inside_fewest(trace: TracebackType) -> bool:
    from traceback import walk_tb

    inside = "fewest.algorithms", "fewest.representatives", "fewest.search"
    return all(frame.f_globals.get("__name__", "").startswith(inside) for frame, _ in walk_tb(trace))

"""Runs one algorithm in short slices, on the engine that suits it, within a call's limits."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from time import perf_counter

from fewest.algorithms.report import PAUSED, Report
from fewest.algorithms.workspace import Workspace
from fewest.problem import Cost
from fewest.result import Work
from fewest.search.checks import check_first_steps, checked_steps
from fewest.search.options import ENGINES, Plan, check_choice
from fewest.search.watch import SLICE_SECONDS, LimitReached, Watch

BRANCHING_MARGIN = 8  # a slice could bear this many times the usual children without passing `max_states`


@dataclass
class Run:
    """Where a search has got to."""

    plan: Plan
    workspace: Workspace
    report: Report
    work: Work
    first_estimate: Cost  # the heuristic's value for the start
    priority: Cost = 0  # the highest that was reported
    stop_reason: str = ""  # set if a limit or Ctrl-C ended it
    interrupted: bool = False


class Driver:
    """Runs the searches of one call, and adds up their work."""

    def __init__(self, watch: Watch, engine: str) -> None:
        check_choice("engine", engine, ENGINES)
        self.watch, self.engine = watch, engine
        self.on_pause: Callable[[Run], None] = self.report_progress

    def run(self, plan: Plan) -> Run:
        """Search until the algorithm reports anything but a pause, or a limit or Ctrl-C stops it."""
        run = start(plan, Workspace(plan.problem, plan.settings))
        run.work.engine_reason = "engine='python' was asked for"
        try:
            for _ in self.pauses(run, plan.text(run.workspace)):
                pass
        except LimitReached as limit:
            run.stop_reason = str(limit)
        except KeyboardInterrupt:
            run.stop_reason, run.interrupted = "interrupted", True
        return run

    def pauses(self, run: Run, reports: Iterator[Report], longest_slice: float = inf) -> Iterator[None]:
        """Advance `run` through `reports`, yielding at each pause. Raises `LimitReached`."""
        workspace, work, size = run.workspace, run.work, 1
        while True:
            began = perf_counter()
            try:
                with _collector_paused():
                    run.report = report = next(reports)
            except (TypeError, IndexError, KeyError) as error:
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
            self.watch.check(held)
            if not work.expanded and work.engine == "python":
                check_first_steps(run.plan.problem.moves, run.plan.problem.start)
            self.on_pause(run)
            yield
            size = max(1, min(4 * size, int(size * SLICE_SECONDS / (seconds + 1e-9))))
            headroom = (self.watch.max_states - held) / (BRANCHING_MARGIN * (1 + work.generated / (1 + work.expanded)))
            size = max(1, int(min(size, headroom, longest_slice)))
            workspace.pause_at = work.expanded + size

    def report_progress(self, run: Run, **fields: Cost) -> None:
        self.watch.report(expanded=run.work.expanded, stored=run.work.stored, **fields)


def start(plan: Plan, workspace: Workspace) -> Run:
    return Run(plan, workspace, Report(PAUSED, workspace.start, 0, 0, 0), Work(), workspace.estimate(workspace.start))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Stored states are not garbage, yet the cycle collector would walk them again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _explain(error: Exception, plan: Plan) -> None:
    """The algorithms do not check each step. If one itself failed on a malformed step, raise an error that says so."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code is not plan.text.__code__:
        trace = trace.tb_next
    if trace and "state" in trace.tb_frame.f_locals and _inside_fewest(trace):
        names = trace.tb_frame.f_locals
        checked_steps(names.get("side", names["search"]).moves, names["state"])


def _inside_fewest(trace: object) -> bool:
    import traceback

    frames = traceback.walk_tb(trace)  # type: ignore[arg-type]
    return all(frame.f_globals.get("__name__", "").startswith("fewest.algorithms") for frame, _ in frames)

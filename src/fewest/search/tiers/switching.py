"""Takes one search through the phases of `policy.py`, and starts it again on the other engine when that is due."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import lru_cache
from time import perf_counter
from types import FunctionType
from typing import TYPE_CHECKING, Any

from fewest.algorithms.record import Plan
from fewest.compiler.errors import FallBack, Outgrown, PythonRaised, TooLarge, Unsuited
from fewest.engine.interpreted import Interpreted
from fewest.engine.protocol import Engine, Engines
from fewest.errors import CompileError
from fewest.limits.cores import cores
from fewest.limits.limiter import SLICE_SECONDS, Limiter, LimitReached
from fewest.problem import State
from fewest.search.run import Run
from fewest.search.tiers.policy import (
    MOST_EXAMPLES,
    Clock,
    History,
    Phase,
    Step,
    expansions_before_asking,
    is_slower,
    most_table_items,
    next_step,
)
from fewest.yields import as_given

if TYPE_CHECKING:
    from fewest.compiler.compilation import Compilation
    from fewest.compiler.loading.machine import Link
    from fewest.engine.builds import Build
    from fewest.search.tiers.verifying import Verifier

EXAMPLE_BYTES = 500_000
MOST_COMPILATIONS = 6
TOO_SHORT = "the search ended before compiling would have paid"


class TableEngines(Engines):
    """For a plan that names no others."""

    def interpreted(self, plan: Plan[Any], limiter: Limiter) -> Engine[Any]:
        return Interpreted(plan, limiter)

    def build(self, plan: Plan[Any]) -> Build:
        from fewest.engine.kernels import build_of

        return build_of(plan.algorithm.function, plan.optimises)

    def compiled(self, plan: Plan[Any], limiter: Limiter, program: Any) -> Engine[Any]:
        from fewest.engine.compiled import Compiled

        return Compiled(plan, limiter, program)


class Tiers:
    """Most searches are over within the first phase, so making this must cost next to nothing."""

    _compilation: Compilation | None = None
    _outgrown: tuple[Outgrown, ...] = ()
    _paused: Run[Any] | None = None  # the interpreter's work, kept until compiled code is well ahead of it
    _verifier: Verifier
    _cache_sizes: dict[Any, int] | None = None
    _table_items = 0
    _builds_kernels = _has_translated = False

    def __init__(
        self,
        plan: Plan[Any],
        limiter: Limiter,
        begin: Callable[[Engine[Any]], Run[Any]],
        *,
        insists: bool,
        refusal: str,
    ) -> None:
        """If it `insists`, it runs natively or raises `CompileError`. A `refusal` says why not to compile."""
        self._plan, self._limiter, self._begin, self._insists, self._refusal = plan, limiter, begin, insists, refusal
        self._phase, self._history = Phase.REFUSED if refusal else Phase.LOOKING, history_of(_code(plan.problem.moves))
        self._engines: Engines = plan.engines or TableEngines()
        self._began = perf_counter()

    def interpret(self) -> Run[Any]:
        run = self._begin(self._engines.interpreted(self._plan, self._limiter))
        run.work.engine_reason = run.work.engine_reason or self._refusal or TOO_SHORT
        self._interpreted = run.work
        return run

    def review(self, run: Run[Any]) -> Run[Any]:
        """After each slice: the run that is to go on. Raises `FallBack`."""
        is_too_soon = self._phase is Phase.LOOKING and self._history.is_too_soon(run.work.seconds)
        if (is_too_soon and not self._insists) or run.is_superseded:
            return run
        if self._phase is Phase.COMPILED:
            self._supervise(run)
            return run
        if self._insists and self._refusal and run.is_over:
            raise CompileError(self._refusal)
        while (step := next_step(phase := self._phase, self._clock(run), self._history)) is not Step.CARRY_ON:
            began = perf_counter()
            compiled = self._work_on_phase(run, SLICE_SECONDS if step is Step.WAIT else 0)
            run.work.setup_seconds += perf_counter() - began
            if compiled:
                return compiled
            if step is Step.WAIT:
                self._limiter.check()
                self._limiter.announce("compiling")
            elif self._phase is phase:
                break
        if self._phase is Phase.COMPILING:
            run.next_slice = min(run.next_slice, expansions_before_asking(run.work.seconds, run.work.expanded))
        return run

    def fall_back(self, cause: FallBack) -> Run[Any]:
        """The interpreter goes on where it paused, or else starts again."""
        self._limiter.raise_lost_exception()
        if isinstance(cause, Unsuited) and self._compilation:
            self._compilation.refuse(str(cause))
        if isinstance(cause, Outgrown) and self._may_gain_by(cause):
            self._history.interpreted_seconds += self._history.price * (self._phase is Phase.COMPILED)
            self._outgrown, self._phase = (*self._outgrown, cause.with_traceback(None)), Phase.TRANSLATING
        elif self._insists and not isinstance(cause, PythonRaised):
            raise CompileError(str(cause)) from None
        else:
            self._refusal, self._phase = str(cause), Phase.REFUSED
        run, self._paused = self._paused or self._restarted(self.interpret()), None
        run.work.engine_reason = self._refusal or TOO_SHORT
        return run

    def close(self) -> None:
        """No helper outlives its search."""
        self._paused, history, work = None, self._history, self._interpreted
        if self._has_translated:
            history.note_attempt()
        history.note_interpreted(work.seconds, work.expanded, to_the_end=self._phase is not Phase.COMPILED)
        if self._compilation:
            self._compilation.close()
            if self._phase is Phase.COMPILING:
                self._compilation.put_off()
        if self._builds_kernels:
            lost, history.interpreted_seconds = history.interpreted_seconds, 0
            self._build.settle(lost, 0 if sys.exception() else self._limiter.seconds_left)

    def _restarted(self, run: Run[Any]) -> Run[Any]:
        """All that came before counts as setting up."""
        run.work.setup_seconds = perf_counter() - self._began
        return run

    def _clock(self, run: Run[Any]) -> Clock:
        work, left = run.work, self._limiter.seconds_left
        was_refused = bool(self._compilation and self._compilation.refusal)
        return Clock(
            work.seconds, work.stored, run.is_over, self._insists, left, cores(), self._table_items, was_refused
        )

    def _trusting_own_entries(self) -> AbstractContextManager[None]:
        from fewest.memos import cache_sizes, trusting_later_entries

        if self._cache_sizes is None:
            self._cache_sizes = cache_sizes(as_given(part) for part in self._plan.problem if callable(part))
        return trusting_later_entries(self._cache_sizes)

    def _may_gain_by(self, outgrown: Outgrown) -> bool:
        is_stuck = bool(self._outgrown) and outgrown.is_like(self._outgrown[-1])
        return not is_stuck and len(self._outgrown) + 1 < MOST_COMPILATIONS

    # The phases.

    def _work_on_phase(self, run: Run[Any], timeout: float) -> Run[Any] | None:
        """The compiled run, once there is one."""
        try:
            with self._limiter.uncharged(), self._trusting_own_entries():
                link = _WORK[self._phase](self, run, timeout)
                return self._switch(run, link) if link else None
        except CompileError as refusal:
            self._limiter.raise_lost_exception()
            if self._insists:
                raise
            self._refusal = run.work.engine_reason = str(refusal)
            self._phase = Phase.REFUSED
            if self._compilation:
                self._compilation.close()
            return None

    def _look(self, run: Run[Any], timeout: float) -> Link | None:
        from fewest.compiler.compilation import Compilation

        began, history, compilation = perf_counter(), self._history, Compilation(self._plan.problem)
        history.has_looked, history.is_compiled = True, False
        if compilation.is_known() and not self._has_kernels(run):
            return None
        self._compilation = compilation
        try:
            link = compilation.look_up(most_table_items(self._clock(run)))
        except TooLarge as tables:
            self._table_items = tables.size
            return None
        history.looking_seconds, self._phase = perf_counter() - began, Phase.TRANSLATING
        self._table_items = history.table_items
        run.work.engine_reason = compilation.refusal or run.work.engine_reason
        return link

    def _has_kernels(self, run: Run[Any]) -> bool:
        """No machine code is linked before they have passed their trial. Asking loads LLVM, so it is put off."""
        self._build = self._engines.build(self._plan)
        if not (is_ready := self._build.is_ready()):
            self._phase, run.work.engine_reason = Phase.BUILDING, self._build.obstacle() or TOO_SHORT
        return is_ready

    def _build_kernels(self, run: Run[Any], timeout: float) -> None:
        self._builds_kernels = True
        if self._build.wait(timeout):
            self._phase = Phase.LOOKING

    def _translate(self, run: Run[Any], timeout: float) -> None:
        from fewest.compiler.ir.runtime import Policy

        assert self._compilation
        if not self._has_kernels(run):
            return
        self._limiter.announce("compiling")
        history, clock = self._history, self._clock(run)
        policy = self._outgrown[-1].policy if self._outgrown else Policy(varies=history.is_one_of_many(clock))
        try:
            self._has_translated = True
            self._compilation.begin(self._examples(run), policy, most_table_items(clock))
        except TooLarge as tables:
            self._table_items = history.table_items = tables.size
        else:
            history.has_translated, history.table_items, self._phase = True, 0, Phase.COMPILING

    def _compile(self, run: Run[Any], timeout: float) -> Link | None:
        assert self._compilation
        return self._compilation.finish(timeout)

    def _examples(self, run: Run[Any]) -> list[State]:
        """The starts, and some stored states from the newest back to the oldest."""
        plan, engine = self._plan, run.engine
        most = min(MOST_EXAMPLES, 1 + EXAMPLE_BYTES // sys.getsizeof(plan.problem.start))
        met = [state for side in range(len(engine.sides)) for state in engine.spread(most, side)]
        return [*plan.starts, *met, *(state for each in self._outgrown for state in each.examples)]

    def _switch(self, run: Run[Any], link: Link) -> Run[Any]:
        """It starts again, which takes a moment and keeps both engines' results the same."""
        from fewest.compiler.loading.program import Program
        from fewest.search.tiers.verifying import Verifier

        plan, machine, self._history.is_compiled = self._plan, link.machine, True
        has_files = bool(plan.engines)  # which the next run may replace
        self._paused = None if self._insists or has_files or self._limiter.is_half_full else run
        examples = [*plan.starts, *plan.goals] if machine.is_checked else self._examples(run)
        try:
            program = Program(link, plan.problem)
        except (MemoryError, LimitReached):
            raise FallBack("there is too little memory for compiled code") from None
        program.learn([*examples, *([] if program.address("goal") else [plan.problem.goal])])
        self._verifier = Verifier(program, self._history.checking_credit)
        if not machine.is_checked:
            self._verifier.check_first(examples, is_thorough=self._insists)
        program.is_parallel, self._phase = not (machine.calls_python or program.has_effects), Phase.COMPILED
        self._limiter.discount_memory()
        compiled = self._restarted(self._begin(self._engines.compiled(plan, self._limiter, program)))
        compiled.work.changed = self._compilation.changed if self._compilation else ""
        return compiled

    def _supervise(self, run: Run[Any]) -> None:
        program, work, interpreted = self._verifier.program, run.work, self._interpreted
        if run.stop.reason:
            return
        if run.is_over:
            self._history.note_compiled(work.expanded)
            self._history.checking_credit = self._verifier.check_ended(run)
            assert self._compilation
            with self._trusting_own_entries():
                has_changed = program.has_stale_tables() or (program.trips and self._compilation.has_changed())
            if has_changed:
                raise FallBack("the functions change an object that outlives the call; change a copy of it")
            return
        self._verifier.check_paused(run)
        if work.expanded > 2 * interpreted.expanded:
            self._paused = None
        if self._insists or not interpreted.expanded or self._plan.engines:  # their time is not the functions'
            return
        each = max(interpreted.seconds / interpreted.expanded, self._verifier.python_seconds_per_state)
        is_ahead, calls_python = work.expanded >= interpreted.expanded, program.machine.calls_python
        if is_slower(work.seconds, each * work.expanded, is_ahead=is_ahead, calls_python=calls_python):
            has_cause = calls_python or program.trips  # or else the machine may just have been busy
            raise (Unsuited if has_cause else FallBack)(program.why_it_is_slow())


_WORK: dict[Phase, Callable[[Tiers, Run[Any], float], Link | None]] = {
    Phase.LOOKING: Tiers._look,
    Phase.BUILDING: Tiers._build_kernels,
    Phase.TRANSLATING: Tiers._translate,
    Phase.COMPILING: Tiers._compile,
}


def _code(function: Any) -> Any:
    """Closures and bound methods are made anew for each search, but their code stays."""
    if type(function) is FunctionType:
        return id(function.__code__)
    inner = (getattr(function, name, None) for name in ("__func__", "func", "__wrapped__"))
    return next(map(_code, filter(callable, inner)), type(function))


@lru_cache(maxsize=64)
def history_of(code: Any) -> History:
    return History()

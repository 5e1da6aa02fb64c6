"""Runs an algorithm in short slices, on the engine that suits it, within a call's limits."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any

from fewest.algorithms.record import Plan, W
from fewest.compiler.errors import FallBack, Outgrown, PythonRaised
from fewest.engine.protocol import Engine
from fewest.limits.limiter import Limiter, LimitReached
from fewest.result import Statistics
from fewest.search.checks import explain
from fewest.search.garbage import CollectorPaused
from fewest.search.options import ENGINES, check_choice
from fewest.search.run import Observer, Run
from fewest.search.spot_checks.sampling import SpotChecks
from fewest.search.tiers.switching import Tiers
from fewest.search.watchdog import Watchdog


class Driver:
    """Runs the searches of one call."""

    def __init__(
        self, limiter: Limiter, engine: str, checks: SpotChecks | None = None, observers: Sequence[Observer] = ()
    ) -> None:
        """Without `checks`, the functions are the library's own."""
        check_choice("engine", engine, ENGINES)
        self.limiter, self.checks, self._observers, self._insists = limiter, checks, observers, engine == "native"
        self.refusal = "engine='python' was asked for" if engine == "python" else ""  # why not to compile
        self.details: Callable[[Run[Any]], dict[str, Any]] = lambda run: {}  # more fields of `Progress`

    def observe(self, *observers: Observer) -> None:
        self._observers = (*self._observers, *observers)

    def run(self, plan: Plan[W]) -> Run[W]:
        """Search until the algorithm has an outcome, or a limit or Ctrl-C stops it."""
        with CollectorPaused():
            return next(filter(_is_last, self.pauses(plan)))  # no earlier run may hold on to its memory

    def pauses(self, plan: Plan[Any], earlier: Statistics | None = None) -> Iterator[Run[Any]]:
        """The run at each pause, and once it is over. Its times include those of `earlier` plans."""
        self._watchdog = Watchdog(self.limiter, may_interrupt=self.checks is not None)
        tiers = Tiers(plan, self.limiter, self._begin, insists=self._insists, refusal=self.refusal)
        run = tiers.interpret()
        with closing(tiers), closing(self._watchdog):
            try:
                while not run.is_over:
                    run = self._turn(run, tiers)
                    if not run.is_over:
                        yield run
            except BaseException as cause:
                if not run.stop.absorbs(cause):
                    raise
            finally:
                run.engine.close()
            with run.stop:  # there may be no memory left even to plan one
                run.seek_sequel()
            if not run.is_superseded:
                self._end(run)
        if earlier:
            run.work.seconds += earlier.seconds
            run.work.setup_seconds += earlier.setup_seconds
        yield run
        if run.is_superseded and (sequel := run.sequel):
            earlier = run.work
            del run, tiers
            yield from self.pauses(sequel, earlier)

    def _begin(self, engine: Engine[W]) -> Run[W]:
        run = Run(engine)
        with run.stop:
            for observer in self._observers:
                observer.begin(run)
        return run

    def _turn(self, run: Run[W], tiers: Tiers) -> Run[W]:
        """The same run, or one on the other engine."""
        try:
            try:
                self._step(run)
            except LimitReached as limit:  # a search that must be native will meet it again
                run.stop.note(limit)
            return tiers.review(run)
        except FallBack as cause:
            run.engine.close()
            if run.work.engine == "native" and not isinstance(cause, (Outgrown, PythonRaised)):
                self.distrust(run)
            return tiers.fall_back(cause)

    def distrust(self, run: Run[Any]) -> None:
        for observer in self._observers:
            observer.distrust(run)

    def _step(self, run: Run[Any]) -> None:
        self._watchdog.guard(run)
        try:
            run.step(self.limiter)
            if self.checks and not run.is_superseded:
                self.checks.look(run)
        except (LimitReached, FallBack, MemoryError):
            raise
        except Exception as error:
            self._explain(error, run)
            raise
        finally:
            self._watchdog.stand_down()
        if run.is_over:
            return
        for observer in self._observers:
            observer.pause(run)
        if self.limiter.is_shown and run.engine.give_way():
            self.limiter.report(expanded=run.work.expanded, stored=run.work.stored, **self.details(run))

    def _explain(self, error: Exception, run: Run[Any]) -> None:
        """Raise a clearer error, if the steps are not of the form that was promised."""
        if self.checks:
            self.checks.check_order(run)
        if isinstance(error, (TypeError, IndexError, KeyError, RecursionError)):
            explain(error, run.engine.latest_expansion(), run.plan.problem.key)

    def _end(self, run: Run[Any]) -> None:
        with run.stop:
            for observer in self._observers:
                observer.end(run)


def _is_last(run: Run[Any]) -> bool:
    return run.is_over and not run.is_superseded

"""Leaves the general search for a solver that knows more about this kind of problem."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, Self, TypeVar

from fewest.errors import CompileError
from fewest.limits.limiter import Limiter
from fewest.search.run import Observer, Run

PATIENCE_SECONDS = 0.05  # a search that is shorter imports and proves nothing
SHORT_PATIENCE_SECONDS = 0.003  # what a proof takes once it is loaded
LEAST_MEAN_LAYER = 50  # states; a specialist pays a price for each layer, which thinner ones do not repay


class Specialist(Protocol):
    def is_better(self, run: Run[Any]) -> bool: ...

    def kernels(self) -> Any:
        """The `KernelSet` that it needs, if any. The general search goes on while they are built."""


S = TypeVar("S", bound=Specialist)


class _HandedOver(Exception):
    pass


class Handover(Observer, Generic[S]):
    """Ends a search that has run for a while, once a specialist is ready to do the job better.

    Run the driver in its `with` block, which a handover leaves.
    """

    _latest: object = None  # the subject that was last handed over

    def __init__(self, limiter: Limiter, find: Callable[[], S | None], subject: object = None) -> None:
        """After a search of the same `subject`, the next waits less."""
        self._limiter, self._find, self._subject = limiter, find, subject
        is_known = subject is not None and subject == Handover._latest
        self._patience = SHORT_PATIENCE_SECONDS if is_known else PATIENCE_SECONDS
        self._has_looked = False
        self._specialist: S | None = None
        self.taker: S | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> bool:
        return kind is _HandedOver

    def pause(self, run: Run[Any]) -> None:
        is_compiled = run.work.engine == "native"  # then it may have waited for its code, which is no search
        if self._limiter.elapsed - (run.work.setup_seconds if is_compiled else 0) >= self._patience:
            self._offer(run, waits=False)

    def end(self, run: Run[Any]) -> None:
        if run.stop.is_full:
            self._offer(run, waits=True)

    def _offer(self, run: Run[Any], *, waits: bool) -> None:
        if not self._has_looked:
            with self._limiter.uncharged():
                self._has_looked, self._specialist = True, self._find()
        if not (self._specialist and self._specialist.is_better(run)):
            return
        try:
            with self._limiter.uncharged():
                if (kernels := self._specialist.kernels()) and waits:
                    kernels.prepare(self._limiter)
                if kernels and not kernels.start():
                    return
        except CompileError:
            self._specialist = None
            return
        self.taker, Handover._latest = self._specialist, self._subject
        raise _HandedOver


def is_wide(run: Run[Any], layers: float) -> bool:
    return run.work.stored >= LEAST_MEAN_LAYER * layers

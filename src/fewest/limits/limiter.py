"""The limits on a search, and the reports of its progress."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from numbers import Real
from time import perf_counter
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypedDict, TypeVar

from fewest.errors import Explained, InputError
from fewest.limits.interrupts import InterruptsHeard
from fewest.limits.signals import HandlersHeard
from fewest.messages import Message
from fewest.problem import Cost

if TYPE_CHECKING:
    from fewest.limits.memory import MemoryGauge
    from fewest.limits.progress import Progress
    from fewest.limits.progress_bar import ProgressBar

Item = TypeVar("Item")

SLICE_SECONDS = 0.02  # how long a search runs between two looks at the limits and at Ctrl-C
SPARE_STATES = 10_000  # past `max_states`, which an interpreted state is allowed for finishing its moves
GRACE_SECONDS = 0.5  # past the time limit, to hand over what has been found
BAR_DELAY_SECONDS = 1.0
UNMETERED_BYTES = 32 << 20  # with no `max_memory`, work this small is not worth asking the system about
FEW_BYTES = 1 << 20  # the same, where `ulimit -v` leaves little room
UNMETERED_SECONDS = 0.25
MOST_DISCOUNT_BYTES = 16 << 20
TRUSTED_SECONDS = 0.5
FASTEST_BYTES_PER_SECOND = 10e9  # at which any program takes memory

INTERRUPTED = Message("interrupted", "interrupted")
OUT_OF_MEMORY = Message("system-memory-limit", "reached the memory limit of the system")

ProgressOption: TypeAlias = "bool | Callable[[Progress], object] | None"


class Limits(TypedDict, total=False):
    """The keyword arguments that every search takes."""

    max_seconds: float | None
    max_states: int | None
    max_memory: int | None
    progress: ProgressOption


class LimitReached(Explained):
    """Ends a search from within; its driver turns the message into the reason of a stopped result."""


class MemoryIsFull(LimitReached):
    """A search that takes less may yet go on."""


class Limiter:
    """Holds one call to its limits and shows its progress. Use it in a `with` block, which removes the bar."""

    def __init__(
        self,
        *,
        max_seconds: float | None = None,
        max_states: int | None = None,
        max_memory: int | None = None,
        progress: ProgressOption = None,
    ) -> None:
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise InputError(
                Message("bad-progress", "progress must be True, False or a function, not {given}", given=repr(progress))
            )
        self.max_seconds = self._stated_seconds = _limit("max_seconds", max_seconds)
        self.max_states = _limit("max_states", max_states)
        self.max_memory = self.stated_memory = _limit("max_memory", max_memory)
        self._progress = progress
        self._reported: dict[str, Any] = {}
        self._bar: ProgressBar | None = None
        self._gauge: MemoryGauge | None = None
        self._last_spare = self._last_metered = 0.0
        self._discount = MOST_DISCOUNT_BYTES
        self._interrupts, self._handlers = InterruptsHeard(), HandlersHeard()
        if max_memory is not None:
            self.spare_memory()  # growth is measured from here
        self._started = perf_counter()

    def __enter__(self) -> Self:
        self._interrupts.__enter__()
        self._handlers.__enter__()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._interrupts.__exit__()
        if self._bar:
            self._bar.close()
            self._bar = None
        self._handlers.__exit__(kind, error, trace)

    @property
    def elapsed(self) -> float:
        return perf_counter() - self._started

    @property
    def seconds_left(self) -> float:
        return self.max_seconds - self.elapsed

    def limits_left(self) -> Limits:
        """For one of several searches that share this clock."""
        seconds = max(0, self.seconds_left) if self.max_seconds < math.inf else None
        memory = int(self.max_memory) if self.max_memory < math.inf else None
        return {"max_seconds": seconds, "max_memory": memory, "progress": self._progress}

    def raise_lost_exception(self) -> None:
        """If a signal's handler has raised one, and something on its way has swallowed it."""
        self._handlers.raise_lost()

    def check(self, states: int = 0, more_bytes: int = 0, *, held_bytes: int = 0, grace_seconds: float = 0) -> None:
        """Raise `LimitReached` if time is up, `states` are too many, or `more_bytes` would not fit in memory.

        `held_bytes` is a guess at what was taken without asking. It only tells when to begin measuring.
        """
        self._handlers.raise_lost()
        elapsed = self.elapsed
        if elapsed >= self.max_seconds + grace_seconds:
            raise LimitReached(self.out_of_time())
        if states > self.max_states:
            raise LimitReached(too_many_states(self.max_states))
        is_metered = self._gauge or self._may_not_fit(held_bytes + more_bytes) or elapsed > UNMETERED_SECONDS
        if is_metered and not self._surely_fits(more_bytes) and more_bytes >= self.spare_memory():
            size = round(self.gauge().allowance / 1e6)
            raise MemoryIsFull(Message("memory-limit", "reached the memory limit of {megabytes:,} MB", megabytes=size))

    def out_of_time(self) -> Message:
        return Message("time-limit", "reached the time limit of {seconds:g} s", seconds=float(self._stated_seconds))

    def finishing(self, items: Iterable[Item]) -> Iterator[Item]:
        """Pass on the items of some work on a finished search, until a limit and a little grace have run out."""
        next_look = perf_counter() + SLICE_SECONDS
        for item in items:
            if perf_counter() > next_look:
                self.check(grace_seconds=GRACE_SECONDS)
                next_look = perf_counter() + SLICE_SECONDS
            yield item

    def gauge(self) -> MemoryGauge:
        """Memory counts from the first time that this is asked for."""
        if self._gauge is None:
            from fewest.limits.memory import MemoryGauge

            self._gauge = MemoryGauge(self.max_memory)
        return self._gauge

    def spare_memory(self) -> float:
        """The bytes that this call may still take."""
        self._last_spare, self._last_metered = self.gauge().spare(), perf_counter()
        return self._last_spare

    def used_memory(self) -> int:
        return self.gauge().used()

    def _may_not_fit(self, size: int) -> bool:
        return size > UNMETERED_BYTES or (size > FEW_BYTES and lacks_address_space(4 * UNMETERED_BYTES))

    def _surely_fits(self, more_bytes: int) -> bool:
        """Asking the system at every slice would cost a search a few percent, so a recent ample answer is trusted."""
        age = perf_counter() - self._last_metered
        return age < TRUSTED_SECONDS and 2 * more_bytes + age * FASTEST_BYTES_PER_SECOND < self._last_spare

    @contextmanager
    def uncharged(self) -> Iterator[None]:
        """The memory that this block takes does not count against `max_memory`."""
        gauge = self._gauge if self.max_memory < math.inf else None
        before = gauge.resident() if gauge else 0
        try:
            yield
        finally:
            if gauge:
                gauge.baseline += max(0, gauge.resident() - before)

    def discount_memory(self) -> None:
        """Compiled code takes over. The first time, some MB of what the interpreter has left behind do not count."""
        if self._gauge:
            self._gauge.baseline += min(self.used_memory(), self._discount)
        self._discount = 0

    @property
    def is_half_full(self) -> bool:
        return bool(self._gauge) and self.used_memory() > self.spare_memory()

    def allow_at_least(self, size: int) -> None:
        """For work that keeps within `max_memory` by itself, but for some bytes that it needs in any case."""
        if self._gauge and self.max_memory < size:
            self.max_memory = self._gauge.allowance = size

    @property
    def is_shown(self) -> bool:
        return self.elapsed > BAR_DELAY_SECONDS if self._progress is None else self._progress is not False

    def announce(self, stage: str) -> None:
        """Report a pause in the work, with the figures that it has come to."""
        self.report(**self._reported | {"stage": stage})

    def report(self, **fields: Cost) -> None:
        """Pass the fields of `Progress` to the callback or the bar."""
        self._reported = fields
        if not self.is_shown:
            return
        from fewest.limits.progress import Progress

        show = self._progress if callable(self._progress) else self._show_bar
        show(Progress(seconds=self.elapsed, **fields))

    def _show_bar(self, progress: Progress) -> None:
        from fewest.limits.progress_bar import ProgressBar

        self._bar = self._bar or ProgressBar()
        self._bar.show(progress)


def lacks_address_space(size: int = UNMETERED_BYTES) -> bool:
    try:
        bytes(size)  # none of its pages is touched
    except MemoryError:
        return True
    return False


def too_many_states(limit: float) -> Message:
    return Message("state-limit", "reached the limit of {states:,} states", states=round(limit))


def _limit(name: str, value: float | None) -> float:
    if value is None:
        return math.inf
    if not isinstance(value, Real) or not value >= 0:
        raise InputError(bad_limit(name, value))
    return value


def bad_limit(name: str, value: object) -> Message:
    return Message("bad-limit", "{name} must be a number that is 0 or more, not {given}", name=name, given=repr(value))

"""A limit or Ctrl-C ends the work, but not the call: that still hands over what it has."""

from typing import Self, TypeVar

from fewest.errors import Interrupted
from fewest.limits.limiter import INTERRUPTED, OUT_OF_MEMORY, LimitReached

Answer = TypeVar("Answer")
STOPS = (LimitReached, MemoryError, KeyboardInterrupt)


def reason_for(cause: BaseException) -> str:
    if isinstance(cause, KeyboardInterrupt):
        return INTERRUPTED
    return OUT_OF_MEMORY if isinstance(cause, MemoryError) else str(cause)


class Stop:
    """One of `STOPS` ends the block, and becomes the `reason`."""

    cause: BaseException | None = None
    reason = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, STOPS):
            self.cause, self.reason = error.with_traceback(None), reason_for(error)  # whose frames may hold gigabytes
        return isinstance(error, STOPS)

    @property
    def is_interrupt(self) -> bool:
        return isinstance(self.cause, KeyboardInterrupt)

    def hand_over(self, answer: Answer) -> Answer:
        if self.is_interrupt:
            raise Interrupted(answer)
        return answer

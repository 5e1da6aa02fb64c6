"""A limit or Ctrl-C ends the work, but not the call: that still hands over what it has."""

from typing import Self, TypeVar

from fewest.errors import Interrupted
from fewest.limits.limiter import INTERRUPTED, OUT_OF_MEMORY, LimitReached, MemoryIsFull

Answer = TypeVar("Answer")
STOPS = (LimitReached, MemoryError, KeyboardInterrupt)


class Stop:
    """Why some work ended early, if it did. As a `with` block, it is ended by one of `STOPS` and notes that."""

    reason = ""
    is_interrupt = False
    is_full = False  # whether it was the memory

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, STOPS):
            self.note(error)
        return isinstance(error, STOPS)

    def note(self, cause: BaseException) -> None:
        self.is_full = isinstance(cause, (MemoryIsFull, MemoryError))
        if isinstance(cause, KeyboardInterrupt):
            self.reason, self.is_interrupt = INTERRUPTED, True
        else:
            self.reason = OUT_OF_MEMORY if isinstance(cause, MemoryError) else str(cause)

    def hand_over(self, answer: Answer) -> Answer:
        if self.is_interrupt:
            raise Interrupted(answer)
        return answer

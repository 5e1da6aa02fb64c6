"""A limit or Ctrl-C ends the work, but not the call: that still hands over what it has."""

from typing import Self, TypeGuard, TypeVar

from fewest.errors import Interrupted
from fewest.limits.limiter import INTERRUPTED, OUT_OF_MEMORY, LimitReached, MemoryIsFull, lacks_address_space

Answer = TypeVar("Answer")
# With no address space left, Python also fails in these ways, and does not say why.
VAGUE_ERRORS = (ImportError, OSError, SystemError)


def is_stop(error: BaseException | None) -> TypeGuard[BaseException]:
    had_no_room = type(error) in VAGUE_ERRORS and lacks_address_space()
    return had_no_room or isinstance(error, (LimitReached, MemoryError, KeyboardInterrupt))


class Stop:
    """Why some work ended early, if it did. As a `with` block, it is ended by a stop and notes that."""

    reason = ""
    is_interrupt = False
    is_full = False  # whether it was the memory

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        return self.absorbs(error)

    def absorbs(self, error: BaseException | None) -> bool:
        if not is_stop(error):
            return False
        self.note(error)
        return True

    def note(self, cause: BaseException) -> None:
        is_systems = isinstance(cause, (MemoryError, *VAGUE_ERRORS))
        self.is_full = is_systems or isinstance(cause, MemoryIsFull)
        if isinstance(cause, KeyboardInterrupt):
            self.reason, self.is_interrupt = INTERRUPTED, True
        else:
            self.reason = OUT_OF_MEMORY if is_systems else str(cause)

    def hand_over(self, answer: Answer) -> Answer:
        if self.is_interrupt:
            raise Interrupted(answer)
        return answer

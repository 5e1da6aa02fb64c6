"""Memory straight from the system, which provides each page when it is first written."""

import mmap
import sys

from fewest.limits.limiter import OUT_OF_MEMORY, LimitReached

# Windows counts all of it against its paging file at once, and would count copy-on-write memory twice.
IS_CHARGED_AT_ONCE = sys.platform == "win32"
SPARE_BYTES = 32 << 20


def zeroed(size: int) -> mmap.mmap:
    """A forked process gets a copy of its own. Raises `LimitReached`."""
    try:
        with room_to_spare():
            return mmap.mmap(-1, size, access=mmap.ACCESS_WRITE if IS_CHARGED_AT_ONCE else mmap.ACCESS_COPY)
    except OSError:
        raise LimitReached(OUT_OF_MEMORY) from None


def room_to_spare() -> mmap.mmap:
    """Held while much is mapped. Under `ulimit -v`, that then leaves address space for later imports and threads."""
    return mmap.mmap(-1, SPARE_BYTES, access=mmap.ACCESS_READ)

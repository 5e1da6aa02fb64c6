"""Memory straight from the system, which provides each page when it is first written."""

import mmap
import sys

# Windows counts all of it against its paging file at once, and would count copy-on-write memory twice.
IS_CHARGED_AT_ONCE = sys.platform == "win32"


def zeroed(size: int) -> mmap.mmap:
    """A forked process gets a copy of its own. Raises `OSError`."""
    return mmap.mmap(-1, size, access=mmap.ACCESS_WRITE if IS_CHARGED_AT_ONCE else mmap.ACCESS_COPY)

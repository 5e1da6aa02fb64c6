"""Grows arrays within a call's limits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fewest.search.watch import LimitReached, Watch

FIRST_SIZE = 1024
COPY_BYTES = 32 << 20  # at a time, so that Ctrl-C is heard


def zeros(size: int, dtype: Any) -> NDArray[Any]:
    """The system provides each page only when it is first written."""
    try:
        return np.zeros(size, dtype)
    except MemoryError:
        raise LimitReached("reached the memory limit of the system") from None


def enlarged(used: NDArray[Any], size: int) -> NDArray[Any]:
    """An array of `size` items that starts with `used` and goes on with zeros."""
    larger, step = zeros(size, used.dtype), COPY_BYTES // used.itemsize
    for start in range(0, len(used), step):
        part = used[start : start + step]
        larger[start : start + len(part)] = part
    return larger


def double(watch: Watch, owner: object, *names: str) -> int:
    """Double these full arrays of `owner`, and return their new length."""
    size = 2 * len(getattr(owner, names[0]))
    watch.check(more_bytes=sum(getattr(owner, name).nbytes for name in names))
    for name in names:
        setattr(owner, name, enlarged(getattr(owner, name), size))
    return size

"""Grows arrays within a call's limits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fewest.limits.watch import LimitReached, Watch

FIRST_SIZE = 1024
SMALL_BYTES = 1 << 20
UNPOOLED_BYTES = 33 << 20  # glibc may serve a smaller block from its pool, and then keeps it resident
COPY_BYTES = 32 << 20  # at a time, so that Ctrl-C is heard


def zeros(size: int, dtype: Any) -> NDArray[Any]:
    """A large block comes straight from the system, which provides a page when it is written and takes all back."""
    item_bytes = np.dtype(dtype).itemsize
    try:
        return np.zeros(max(size, UNPOOLED_BYTES // item_bytes) if size * item_bytes > SMALL_BYTES else size, dtype)[
            :size
        ]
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

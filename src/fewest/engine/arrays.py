"""Flat arrays of zeros, and their growth within a call's limits."""

import mmap
from contextlib import suppress
from ctypes import addressof, c_char
from typing import Any, Final, TypeAlias

from fewest.compiler.pages import zeroed
from fewest.limits.limiter import Limiter

Array: TypeAlias = "memoryview[Any]"
WORD: Final = "q"
BYTE: Final = "B"
ID, FLOAT = "I", "d"
ITEM_BYTES = {WORD: 8, ID: 4, FLOAT: 8, BYTE: 1}
FIRST_SIZE = 256
SMALL_BYTES = 1 << 17
HUGE_PAGE_BYTES = 2 << 20
COPY_BYTES = 32 << 20  # at a time, so that Ctrl-C is heard


def zeros(size: int, item: Any) -> Array:
    """A large array comes straight from the system, which provides a page when it is written and takes all back."""
    size_bytes = (size or 1) * ITEM_BYTES[item]
    if size_bytes <= SMALL_BYTES:
        return memoryview(bytearray(size_bytes)).cast(item)
    is_huge = size_bytes >= HUGE_PAGE_BYTES
    block = zeroed(size_bytes + (-size_bytes % HUGE_PAGE_BYTES if is_huge else 0))
    if is_huge:
        with suppress(AttributeError, OSError):  # only Linux has them, and not always
            block.madvise(mmap.MADV_HUGEPAGE, 0, size_bytes - size_bytes % HUGE_PAGE_BYTES)  # it takes no more
    return memoryview(block)[:size_bytes].cast(item)


def address_of(array: Array) -> int:
    return addressof(c_char.from_buffer(array))


def enlarged(used: Array, size: int) -> Array:
    """An array of `size` items that starts with `used` and goes on with zeros."""
    larger, step = zeros(size, used.format), COPY_BYTES // used.itemsize
    for start in range(0, len(used), step):
        part = used[start : start + step]
        larger[start : start + len(part)] = part
    return larger


def double(limiter: Limiter, owner: object, *names: str) -> int:
    """Double these full arrays of `owner`, and return their new length."""
    size = 2 * len(getattr(owner, names[0]))
    limiter.check(more_bytes=sum(getattr(owner, name).nbytes for name in names))
    for name in names:
        setattr(owner, name, enlarged(getattr(owner, name), size))
    return size

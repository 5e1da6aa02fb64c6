"""What kernels do with bare pointers, bits and threads. `building.instructions` gives each its machine code.

The few that have a body work in Python too.
"""

import struct
from typing import Any

MOVE, CHILD, PRICE, STEP_WORDS = range(4)  # the algorithms never read the move


def signed(number: int) -> int:
    """An item of `Ids`, widened to a word."""
    return number


def bits_of(number: float) -> int:
    return struct.unpack("q", struct.pack("d", number))[0]


def float_of(bits: int) -> Any: ...


def shift_right(word: int, bits: int) -> Any:
    """Fills with zeros, where `>>` would repeat the sign."""
    return word % (1 << 64) >> bits


def multiply_high(left: int, right: int) -> Any:
    """The upper word of an unsigned product: `multiply_high(hash, n)` is in `range(n)`, with no division."""


def popcount(word: int) -> Any:
    """The number of set bits."""


def pointer(address: int, kind: Any) -> Any:
    """To the items of a NumPy type at an address."""


def words_at(address: int) -> Any:
    """A pointer to 64-bit integers."""


def advance(pointer: Any, items: int) -> Any:
    """The pointer to `pointer[items]`."""


def prefetch(pointer: Any, index: int) -> None:
    """Start loading `pointer[index]` into the cache. Any index is safe."""


def load_block(pointer: Any) -> Any:
    """A block is 16 bytes, whatever the pointer's type. It reads as a pair of words."""


def store_block(pointer: Any, block: Any) -> None: ...


def shuffle(table: Any, blocks: int, indexes: Any) -> Any:
    """The block of the table's bytes at a block of indexes. Past the table's `blocks` they are 0."""


def steps_at(pointer: Any, count: int, direction: int) -> Any:
    """`count` steps of `STEP_WORDS` each, from `pointer` forwards (1) or backwards (-1)."""


def call_compiled(address: int, key: Any, out: Any, room: int, context: int) -> Any:
    """Call one of the user's compiled functions, and return its status."""


def call_python(owner: Any, method: str, number: int) -> Any:
    """Call a plain method of a struct, and return its int. Its exception, if any, leaves through the kernel."""
    return getattr(owner, method)(number)


def load_acquire(pointer: Any) -> Any:
    """Read a word, and see all that its writer had written before."""


def store_release(pointer: Any, word: int) -> None: ...


def compare_and_swap(pointer: Any, expected: int, word: int) -> Any:
    """Whether the word was as expected, and so has been replaced."""


def set_bits(pointer: Any, bits: int) -> None:
    """`pointer[0] |= bits`, while other threads do the same."""


def yield_processor() -> None:
    """Let another thread have this core, if one is waiting for it."""

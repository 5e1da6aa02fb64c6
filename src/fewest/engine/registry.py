"""Numbers packed states in the order in which they are first seen."""

from typing import Any

import numpy as np
from numpy import uint64

from fewest.engine.growth import FIRST_SIZE, enlarged, zeros
from fewest.engine.intrinsics import multiply_high, prefetch
from fewest.engine.jit import kernel
from fewest.engine.pointers import advance
from fewest.engine.structs import Struct, Words, native
from fewest.limits.watch import LimitReached, Watch

MOST_STATES = (1 << 32) - 2
FULLEST, EMPTIEST = 0.8, 0.5  # shares of the table's slots in use; the lower sets the memory that a state takes
SMALL_TABLE_SLOTS = 1 << 21  # up to here, saving the time of rebuilding matters more than memory
REBUILD_STEP = 1 << 20
LOOK_AHEAD = 16
MIXERS = uint64(0x9E3779B97F4A7C15), uint64(0xD6E8FEB86659FD93)


class Registry(Struct):
    """A hash table with linear probing. A slot is 0, or a tag above a state's number plus 1.

    If it fits, the tag is the key itself, and a look-up touches nothing else. Otherwise it is part of the hash, and a
    match is confirmed in `keys`. Once there are as many slots as possible keys, a key is its own position.
    """

    keys: Words
    words: int
    count: int
    limit: int  # the count that the arrays have room for
    table: Words
    slots: int
    id_bits: int
    tag_is_key: int
    position_is_key: int

    def __init__(self, key_bits: int, watch: Watch) -> None:
        super().__init__()
        self.watch = watch
        self.adopt(np.zeros((0, max(1, -(-key_bits // 64))), uint64), key_bits)

    def adopt(self, keys: Any, key_bits: int) -> None:
        """Take over these rows as the keys. `resize` must follow."""
        self.key_bits, self.words, self.keys = key_bits, keys.shape[1], keys.reshape(-1)
        self.is_built = self.tag_is_key = self.position_is_key = False

    def rows(self) -> Any:
        return self.keys[: self.count * self.words].reshape(-1, self.words)

    def resize(self, needed: int, column_bytes: int) -> None:
        """Make room for `needed` states, each of which takes `column_bytes` elsewhere. `rebuild` must follow."""
        if needed > MOST_STATES:
            raise LimitReached(f"reached the limit of {MOST_STATES:,} states")
        slots = max(FIRST_SIZE, min(8 * needed, SMALL_TABLE_SLOTS), int(needed / EMPTIEST))
        direct = slots >= 1 << self.key_bits
        slots = 1 << self.key_bits if direct else slots
        limit = min(max(slots, needed) if direct else int(slots * FULLEST), MOST_STATES)
        self.watch.check(more_bytes=8 * (slots - self.slots) + (limit - self.count) * (8 * self.words + column_bytes))
        self.table = zeros(0, uint64)  # freed first, to make room for the copying
        self.is_built = False
        self.slots, self.limit, self.position_is_key, self.id_bits = slots, limit, direct, limit.bit_length()
        self.tag_is_key = self.key_bits + self.id_bits <= 64
        if len(self.keys) < limit * self.words:
            self.keys = enlarged(self.keys[: self.count * self.words], self.reserved() * self.words)

    def reserved(self) -> int:
        """How long to make an array with an item for each state. Untouched pages cost nothing, and save a copy."""
        return self.limit if self.position_is_key else min(3 * self.limit, MOST_STATES)

    def rebuild(self, *, within_limits: bool = True) -> None:
        self.table = zeros(self.slots, uint64)
        for first in range(
            0, self.count + 1, REBUILD_STEP
        ):  # once even if empty, so the kernel loads before the search
            _insert_all(self, first, min(first + REBUILD_STEP, self.count))
            if within_limits and first:
                self.watch.check()
        self.is_built = True

    def number_of(self, key: Any, *, add: bool = False) -> int:
        """-1 if the key is absent and is not to be added."""
        if not self.is_built:  # a limit stopped the search while the table was growing
            self.rebuild(within_limits=False)
        return _number_of(self, key, add)

    @native
    def key(self, state: int) -> Any:
        return advance(self.keys, state * self.words)

    @native
    def hash_of(self, key: Any) -> Any:
        mixed = key[0] * MIXERS[0]
        if self.words > 1:  # LLVM unrolls such loops, and the usual case should not pay for that
            for word in range(1, self.words):
                mixed = (mixed ^ mixed >> uint64(32) ^ key[word]) * MIXERS[0]
        return (mixed ^ mixed >> uint64(32)) * MIXERS[1]

    @native
    def home(self, key: Any, hashed: Any) -> int:
        return np.int64(key[0] if self.position_is_key else multiply_high(hashed, self.slots))  # type: ignore[return-value]

    @native
    def tag(self, key: Any, hashed: Any) -> Any:
        return (key[0] if self.tag_is_key else hashed) << uint64(self.id_bits)

    @native
    def state_in(self, slot: int) -> int:
        """-1 if the slot is empty."""
        return (np.int64(self.table[slot]) & (1 << self.id_bits) - 1) - 1  # type: ignore[return-value]

    @native
    def matches(self, state: int, key: Any) -> bool:
        stored, word = self.key(state), 0
        while stored[word] == key[word]:
            word += 1
            if word == self.words:
                return True
        return False

    @native
    def copy_key(self, target: Any, source: Any) -> None:
        target[0] = source[0]
        if self.words > 1:
            for word in range(1, self.words):
                target[word] = source[word]

    @native
    def next_candidate(self, slot: int, tag: Any) -> int:
        """The first slot from this one on that is empty or has the tag."""
        while self.table[slot] and (self.table[slot] ^ tag) >> uint64(self.id_bits):
            slot = slot + 1 if slot + 1 < self.slots else 0
        return slot

    @native
    def prefetch_key(self, key: Any, hashed: Any) -> None:
        slot = self.next_candidate(self.home(key, hashed), self.tag(key, hashed))
        prefetch(self.key(self.state_in(slot)), 0)

    @native
    def slot_of(self, key: Any, hashed: Any) -> int:
        """The slot that holds this key, or the empty one where it belongs."""
        slot, tag = self.home(key, hashed), self.tag(key, hashed)
        while True:
            slot = self.next_candidate(slot, tag)
            if self.tag_is_key or not self.table[slot] or self.matches(self.state_in(slot), key):
                return slot
            slot = slot + 1 if slot + 1 < self.slots else 0

    @native
    def intern(self, key: Any, hashed: Any) -> int:
        """The number of this key, which is added if it is new. There must be room."""
        slot = self.slot_of(key, hashed)
        if self.table[slot]:
            return self.state_in(slot)
        state = self.count
        self.copy_key(self.key(state), key)
        self.count = state + 1
        self.table[slot] = self.tag(key, hashed) | uint64(state + 1)
        return state

    @native
    def drop_newest(self) -> None:
        """No key was placed after it, so no probe sequence passes through its slot."""
        self.count -= 1
        key = self.key(self.count)
        self.table[self.slot_of(key, self.hash_of(key))] = 0


@kernel
def _insert_all(registry: Registry, first: int, end: int) -> None:
    for state in range(first, end):
        ahead = registry.key(min(state + LOOK_AHEAD, end - 1))
        prefetch(registry.table, registry.home(ahead, registry.hash_of(ahead)))
        key = registry.key(state)
        hashed = registry.hash_of(key)
        registry.table[registry.slot_of(key, hashed)] = registry.tag(key, hashed) | uint64(state + 1)


@kernel
def _number_of(registry: Registry, key: Any, add: bool) -> int:
    hashed = registry.hash_of(key)
    return registry.intern(key, hashed) if add else registry.state_in(registry.slot_of(key, hashed))

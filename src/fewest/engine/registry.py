"""Numbers packed states in the order in which they are first seen."""

from array import array
from collections.abc import Sequence
from math import ceil
from threading import Thread
from typing import Any

from fewest.compiler.errors import FallBack
from fewest.compiler.pages import IS_CHARGED_AT_ONCE
from fewest.engine.arrays import WORD, Array, address_of, enlarged, zeros
from fewest.engine.kernels import Kernels
from fewest.engine.primitives import advance, call_compiled, compare_and_swap, multiply_high, prefetch, shift_right
from fewest.engine.structs import Struct, Words, native, outlined
from fewest.limits.limiter import Limiter, LimitReached, too_many_states

MOST_STATES = (1 << 32) - 2
FULLEST, EMPTIEST = 0.8, 0.5  # shares of the table's slots in use; the lower sets the memory that a state takes
SPARE_STATES = 1 << 16  # beyond `max_states`, before the search is stopped without waiting for its pause
FEWEST_SLOTS, FIRST_SLOTS = 1 << 10, 1 << 14  # the latter for keys of one word, so that a short search never grows
SMALL_TABLE_SLOTS = 1 << 21  # up to here, saving the time of rebuilding matters more than memory
REBUILD_STEP = 1 << 20
FEWEST_TO_SHARE = 1 << 15
LOOK_AHEAD = 16
FIRST_MIXER, SECOND_MIXER = 0x9E3779B97F4A7C15 - (1 << 64), 0xD6E8FEB86659FD93 - (1 << 64)


class Size(Struct):
    """Apart from the registry's other fields, as one thread keeps writing it while another reads those."""

    count: int


class Registry(Struct):
    """A hash table with linear probing. A slot is 0, or a tag above a state's number plus 1.

    If it fits, the tag is the key itself, and a look-up touches nothing else. Otherwise it is part of the hash, and a
    match is confirmed in `keys`. Once there are as many slots as possible keys, a key is its own position.

    With an `equal_function`, keys that differ may stand for one state. A key's first word is then its hash.
    """

    keys: Words
    words: int
    hashed_words: int
    size: Size
    limit: int  # the count that the arrays have room for
    full_at: int  # the count at which to call Python before a look-up that may add a state
    table: Words
    slots: int
    id_bits: int
    tag_is_key: int
    position_is_key: int
    equal_function: int
    equal_tripped: int
    is_shared: int  # whether several threads are rebuilding the table

    def __init__(self, kernels: Kernels, limiter: Limiter) -> None:
        super().__init__()
        self.kernels, self.limiter, self.size = kernels, limiter, Size()
        self.threads = 1  # that rebuild the table. With more, keys are placed in no order, which `drop_newest` needs.

    def adopt(self, keys: Any, key_bits: int, equal_function: int) -> None:
        """Take the keys in this buffer for those of the states so far. `resize` must follow."""
        self.table, self.is_built = zeros(0, WORD), False
        self.key_bits, self.words, self.equal_function = key_bits, max(1, -(-key_bits // 64)), equal_function
        self.hashed_words = 1 if equal_function else self.words
        self.keys = enlarged(memoryview(keys).cast("B").cast("q"), self.reserved() * self.words)

    def resize(self, needed: int, column_bytes: int) -> None:
        """Make room for `needed` states, each of which takes `column_bytes` elsewhere. `rebuild` must follow."""
        if needed > MOST_STATES:
            raise LimitReached(too_many_states(MOST_STATES))
        slots, limit, _ = layout = self._layout(needed)
        more_states = limit - self.size.count
        self.limiter.check(more_bytes=8 * (slots - self.slots) + more_states * (8 * self.words + column_bytes))
        self._lay_out(*layout)
        if len(self.keys) < limit * self.words:
            self.keys = enlarged(self.keys[: self.size.count * self.words], self.reserved() * self.words)

    def reserved(self) -> int:
        """How long to make an array with an item for each state. Untouched pages cost nothing, and save a copy."""
        is_exact = IS_CHARGED_AT_ONCE or self.position_is_key or self.slots <= FIRST_SLOTS
        return self.limit if is_exact else min(3 * self.limit, MOST_STATES)

    def rebuild(self, *, within_limits: bool = True) -> None:
        self.table = zeros(self.slots, WORD)
        for first in range(0, self.size.count, REBUILD_STEP):
            self._insert(first, min(first + REBUILD_STEP, self.size.count))
            if within_limits and first:
                self.limiter.check()
        self.is_built = True

    def _insert(self, first: int, end: int) -> None:
        share = max(FEWEST_TO_SHARE, -(-(end - first) // self.threads))
        own, *others = [(self.address, at, min(at + share, end)) for at in range(first, end, share)]
        self.is_shared, started = bool(others), []
        try:
            for part in others:
                try:
                    (thread := Thread(target=self.kernels.insert_all, args=part)).start()
                    started.append(thread)
                except RuntimeError:  # the system has no thread to spare
                    self.kernels.insert_all(*part)
            self.kernels.insert_all(*own)
        finally:
            for thread in started:
                thread.join()

    def number_of(self, key: bytes, context: int, *, add: bool = False) -> int:
        """-1 if the key is absent and is not to be added."""
        if not self.is_built:  # a limit stopped the search while the table was growing
            self._lay_out(*self._layout(self.size.count))
            self.rebuild(within_limits=False)
        number = (self.kernels.add if add else self.kernels.look_up)(self.address, key, context)
        self.check_comparisons()
        return number

    def keys_of(self, states: Sequence[int]) -> Array:
        """There must be at least one."""
        if isinstance(states, range):
            return self.keys[states.start * self.words : states.stop * self.words]
        keys = zeros(len(states) * self.words, WORD)
        keys[: len(states)] = states if isinstance(states, memoryview) else array(WORD, states)
        self.kernels.gather(self.address, address_of(keys), len(states))
        return keys

    def check_comparisons(self) -> None:
        if self.equal_tripped:
            raise FallBack("compiled code could not tell whether two states are equal; give a key of plain values")

    def _layout(self, needed: int) -> tuple[int, int, bool]:
        """The slots, the states that they serve, and whether a key is its own position."""
        slots = max(FEWEST_SLOTS, FIRST_SLOTS // self.words, min(8 * needed, SMALL_TABLE_SLOTS), int(needed / EMPTIEST))
        if slots >> self.key_bits and not self.equal_function:
            return 1 << self.key_bits, min(max(1 << self.key_bits, needed), MOST_STATES), True
        return slots, min(int(slots * (EMPTIEST if slots < SMALL_TABLE_SLOTS else FULLEST)), MOST_STATES), False

    def _lay_out(self, slots: int, limit: int, position_is_key: bool) -> None:
        self.table, self.is_built = zeros(0, WORD), False  # freed first, to make room for any copying
        self.slots, self.limit, self.position_is_key, self.id_bits = slots, limit, position_is_key, limit.bit_length()
        self.full_at = ceil(min(limit + position_is_key, self.limiter.max_states + SPARE_STATES))
        self.tag_is_key = self.key_bits + self.id_bits <= 64 and not self.equal_function

    @native
    def key(self, state: int) -> Any:
        return advance(self.keys, state * self.words)

    @native
    def hash_of(self, key: Any) -> int:
        mixed, word = key[0] * FIRST_MIXER, 1
        while word < self.hashed_words:
            mixed, word = (mixed ^ shift_right(mixed, 32) ^ key[word]) * FIRST_MIXER, word + 1
        return (mixed ^ shift_right(mixed, 32)) * SECOND_MIXER

    @native
    def home(self, key: Any, hashed: int) -> int:
        return key[0] if self.position_is_key else multiply_high(hashed, self.slots)

    @native
    def tag(self, key: Any, hashed: int) -> int:
        return (key[0] if self.tag_is_key else hashed) << self.id_bits

    @native
    def state_in(self, slot: int) -> int:
        """-1 if the slot is empty."""
        return (self.table[slot] & (1 << self.id_bits) - 1) - 1

    @native
    def matches(self, state: int, key: Any, context: int) -> bool:
        return self.are_equal(self.key(state), key, context)

    @native
    def are_equal(self, stored: Any, key: Any, context: int) -> bool:
        word = 0
        while stored[word] == key[word]:
            word += 1
            if word == self.words:
                return True
        if not (word and self.equal_function):
            return False
        status = call_compiled(self.equal_function, stored, key, 0, context)
        if status < 0:
            self.equal_tripped = 1
        return status > 0

    @native
    def copy_key(self, target: Any, source: Any) -> None:
        target[0], word = source[0], 1
        while word < self.words:
            target[word], word = source[word], word + 1

    @native
    def next_candidate(self, slot: int, tag: int) -> int:
        """The first slot from this one on that is empty or has the tag."""
        while self.table[slot] and (self.table[slot] ^ tag) >> self.id_bits:
            slot = slot + 1 if slot + 1 < self.slots else 0
        return slot

    @native
    def find(self, key: Any, hashed: int, horizon: int, context: int) -> int:
        """The slot that holds this key, or the empty one where it belongs.

        It stops short at a state numbered `horizon` or more, which another thread may be in the middle of adding.
        """
        slot, tag = self.home(key, hashed), self.tag(key, hashed)
        while True:
            slot = self.next_candidate(slot, tag)
            state = self.state_in(slot)
            if self.tag_is_key or not 0 <= state < horizon or self.matches(state, key, context):
                return slot
            slot = slot + 1 if slot + 1 < self.slots else 0

    @native
    def intern(self, key: Any, hashed: int, context: int) -> int:
        """The number of this key, which is added if it is new. There must be room."""
        slot = self.find(key, hashed, MOST_STATES, context)
        state = self.state_in(slot)
        if state < 0:
            state = self.size.count
            self.copy_key(self.key(state), key)
            self.size.count = state + 1
            self.table[slot] = self.tag(key, hashed) | state + 1
        return state

    @outlined
    def slot_of(self, key: Any, context: int) -> int:
        return self.find(key, self.hash_of(key), MOST_STATES, context)

    @native
    def drop_newest(self, context: int) -> None:
        """No key was placed after it, so no probe sequence passes through its slot."""
        self.size.count -= 1
        self.table[self.slot_of(self.key(self.size.count), context)] = 0


# Python calls these, through `Kernels`.


def insert_all(registry: Registry, first: int, end: int) -> int:
    table, state = registry.table, first
    while state < end:
        if state + LOOK_AHEAD < end:
            ahead = registry.key(state + LOOK_AHEAD)
            prefetch(table, registry.home(ahead, registry.hash_of(ahead)))
        key = registry.key(state)
        hashed = registry.hash_of(key)
        slot, state = registry.home(key, hashed), state + 1
        entry = registry.tag(key, hashed) | state
        while table[slot] or (registry.is_shared and not compare_and_swap(advance(table, slot), 0, entry)):
            slot = slot + 1 if slot + 1 < registry.slots else 0
        table[slot] = entry
    return 0


def add(registry: Registry, key: Words, context: int) -> int:
    return registry.intern(key, registry.hash_of(key), context)


def look_up(registry: Registry, key: Words, context: int) -> int:
    return registry.state_in(registry.slot_of(key, context))


def gather(registry: Registry, words: Words, count: int) -> int:
    """Replace the numbers of states by their keys, from the last one on, as a key may be the longer."""
    while count:
        count -= 1
        registry.copy_key(advance(words, count * registry.words), registry.key(words[count]))
    return 0

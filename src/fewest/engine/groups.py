"""Finds the front of a state's group, for dominance."""

from typing import Any

from fewest.algorithms.fronts.nodes import ROOT, WIDTH
from fewest.engine.arrays import FIRST_SIZE, WORD, zeros
from fewest.engine.frontiers import Costs
from fewest.engine.primitives import advance, bits_of, call_compiled, call_python, multiply_high, prefetch
from fewest.engine.registry import Registry
from fewest.engine.structs import Struct, Words, native, outlined
from fewest.limits.limiter import Limiter

MOST_AMOUNTS = 30
HASH, COUNT, FIRST_AMOUNT = range(3)  # of a reading: what `dominance` gives for one state
READING_CELLS = FIRST_AMOUNT + MOST_AMOUNTS
LEADER, HEAD, SLOT_WORDS = range(3)
LEADER_MASK = (1 << 32) - 1


class Groups(Struct):
    """A hash table with linear probing. A slot has half of a hash above the group's first state, and its head plus 1.

    It holds no group itself: the user's function makes that anew, from the first state, to confirm a match.
    """

    registry: Registry
    fronts: Costs
    function: int
    same_function: int
    table: Words
    old_table: Words
    slots: int
    count: int

    def __init__(self, registry: Registry, fronts: Costs, limiter: Limiter) -> None:
        super().__init__()
        self.registry, self.fronts, self.limiter = registry, fronts, limiter
        self.slots, self.table = FIRST_SIZE, zeros(SLOT_WORDS * FIRST_SIZE, WORD)

    def enlarge(self, _: int) -> int:
        slots = self.slots * (4 if self.slots < 1 << 20 else 2)
        self.limiter.check(more_bytes=8 * SLOT_WORDS * slots)
        self.old_table, self.table, self.slots = self.table, zeros(SLOT_WORDS * slots, WORD), slots
        return 0

    def release(self, _: int) -> int:
        self.old_table = self.table[:1]
        return 0

    @native
    def read(self, key: Any, reading: Any, context: int) -> int:
        """Gives the status."""
        status = call_compiled(self.function, key, reading, MOST_AMOUNTS, context)
        reading[COUNT] = status
        return status

    @native
    def slot_at(self, position: int) -> Any:
        return advance(self.table, position * SLOT_WORDS)

    @native
    def home_of(self, hashed: int) -> int:
        return multiply_high(hashed & ~LEADER_MASK, self.slots)

    @native
    def prefetch_home(self, reading: Any) -> None:
        prefetch(self.table, self.home_of(bits_of(reading[HASH])) * SLOT_WORDS)

    @native
    def prefetch_front(self, reading: Any) -> None:
        hashed = bits_of(reading[HASH])
        slot = self.slot_at(self.next_like(self.home_of(hashed), hashed))
        prefetch(self.registry.key(slot[LEADER] & LEADER_MASK), 0)
        prefetch(self.fronts.items, slot[HEAD] - 1)

    @native
    def next_like(self, position: int, hashed: int) -> int:
        """The first slot from this one on that is empty or has this hash."""
        while self.slot_at(position)[HEAD] and (self.slot_at(position)[LEADER] ^ hashed) & ~LEADER_MASK:
            position = position + 1 & self.slots - 1
        return position

    @outlined
    def head_of(self, key: Any, reading: Any, horizon: int, context: int) -> int:
        """-1 if the group has none before `horizon`, from where on another thread may be writing."""
        hashed = bits_of(reading[HASH])
        position = self.home_of(hashed)
        while True:
            position = self.next_like(position, hashed)
            head = self.slot_at(position)[HEAD] - 1
            if not 0 <= head < horizon:
                return -1
            leader = self.registry.key(self.slot_at(position)[LEADER] & LEADER_MASK)
            if call_compiled(self.same_function, leader, key, 0, context) > 0:
                return head
            position = position + 1 & self.slots - 1

    @native
    def root_of(self, key: Any, reading: Any, horizon: int, context: int) -> int:
        """The first node of its front, or 0."""
        head = self.head_of(key, reading, horizon, context) if reading[COUNT] >= 0 else -1
        return int(self.fronts[head + ROOT]) if head >= 0 and self.fronts[head + WIDTH] == reading[COUNT] else 0

    @native
    def is_full(self) -> bool:
        return 2 * self.count >= self.slots

    @native
    def add_group(self, leader: int, reading: Any, head: int) -> None:
        self.place(bits_of(reading[HASH]) & ~LEADER_MASK | leader, head + 1)
        self.count += 1

    @native
    def place(self, leader_word: int, head_word: int) -> None:
        position = self.home_of(leader_word)
        while self.slot_at(position)[HEAD]:
            position = position + 1 & self.slots - 1
        self.slot_at(position)[LEADER], self.slot_at(position)[HEAD] = leader_word, head_word

    @outlined
    def rehash(self) -> None:
        """No other thread may be reading."""
        old_slots = self.slots
        call_python(self, "enlarge", 0)
        for position in range(old_slots):
            slot = advance(self.old_table, position * SLOT_WORDS)
            if slot[HEAD]:
                self.place(slot[LEADER], slot[HEAD])
        call_python(self, "release", 0)

"""The queue, list, stack and heap of a compiled search."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from math import nan
from typing import Any

from fewest.engine.arrays import FIRST_SIZE, FLOAT, ID, WORD, double, enlarged, zeros
from fewest.engine.primitives import bits_of, call_python, shift_right, signed
from fewest.engine.registry import FIRST_MIXER, SECOND_MIXER
from fewest.engine.structs import Floats, Ids, Struct, Words, native, outlined
from fewest.limits.limiter import Limiter

RECENT_BITS, MOST_RECENT_BITS = 12, 17


class Queue(Struct):
    items: Ids
    head: int
    tail: int
    room: int
    counts_up: int  # whether the items are known to be 0, 1, 2 and so on, and so need no memory

    def __init__(self, limiter: Limiter) -> None:
        super().__init__()
        self.limiter, self.items, self.room = limiter, zeros(FIRST_SIZE, ID), FIRST_SIZE

    def __iter__(self) -> Iterator[int]:
        return iter(range(self.head, self.tail) if self.counts_up else self.items[self.head : self.tail])

    def extend(self, states: Iterable[int]) -> None:
        for state in states:
            if self.counts_up and not self:
                self.head = self.tail = state
            self.append(state)

    def grow(self, _: int) -> int:
        waiting = self.items[self.head : self.tail]
        room = max(64 * FIRST_SIZE, 3 * len(waiting) // 2)
        self.limiter.check(more_bytes=room * waiting.itemsize)
        self.items, self.head, self.tail = enlarged(waiting, room), 0, len(waiting)
        return room

    @native
    def __len__(self) -> int:
        return self.tail - self.head

    @native
    def __bool__(self) -> bool:
        return self.tail > self.head

    @native
    def append(self, state: int) -> None:
        if not self.counts_up:
            if self.tail == self.room:
                self.room = call_python(self, "grow", 0)
            self.items[self.tail] = state
        self.tail += 1

    @native
    def popleft(self) -> int:
        self.head += 1
        return self.head - 1 if self.counts_up else signed(self.items[self.head - 1])


class Numbers(Struct):
    """A list of states or of other whole numbers."""

    items: Words
    top: int
    room: int
    item = WORD

    def __init__(self, limiter: Limiter) -> None:
        super().__init__()
        self.limiter, self.items, self.room = limiter, zeros(FIRST_SIZE, self.item), FIRST_SIZE

    def __iter__(self) -> Iterator[int]:
        return iter(self.items[: self.top])

    def extend(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self.append(number)

    def grow(self, _: int) -> int:
        return double(self.limiter, self, "items")

    @native
    def __len__(self) -> int:
        return self.top

    @native
    def __bool__(self) -> bool:
        return self.top > 0

    @native
    def __getitem__(self, position: int) -> Any:
        return self.items[position]

    @native
    def __setitem__(self, position: int, number: int) -> None:
        self.items[position] = number

    @native
    def append(self, state: int) -> None:
        if self.top == self.room:
            self.room = call_python(self, "grow", 0)
        self.items[self.top] = state
        self.top += 1

    @native
    def pop(self) -> Any:
        self.top -= 1
        return self.items[self.top]

    @native
    def clear(self) -> None:
        self.top = 0


class Costs(Numbers):
    """A list of costs."""

    items: Floats
    item = FLOAT


class Stack(Struct):
    """Each entry is a state, a cost and a whole number."""

    states: Words
    costs: Floats
    numbers: Words
    top: int
    room: int

    def __init__(self, limiter: Limiter) -> None:
        super().__init__()
        self.limiter, self.room = limiter, FIRST_SIZE
        self.states, self.costs, self.numbers = (zeros(FIRST_SIZE, item) for item in (WORD, FLOAT, WORD))

    def __iter__(self) -> Iterator[tuple[int, float, int]]:
        return map(self.__getitem__, range(self.top))

    def extend(self, entries: Iterable[Any]) -> None:
        for entry in entries:
            self.append(entry)

    def grow(self, _: int) -> int:
        return double(self.limiter, self, "states", "costs", "numbers")

    @native
    def __len__(self) -> int:
        return self.top

    @native
    def __bool__(self) -> bool:
        return self.top > 0

    @native
    def __getitem__(self, position: int) -> Any:
        return self.states[position], self.costs[position], self.numbers[position]

    @native
    def append(self, entry: Any) -> None:
        if self.top == self.room:
            self.room = call_python(self, "grow", 0)
        self.states[self.top], self.costs[self.top], self.numbers[self.top] = entry
        self.top += 1

    @native
    def pop(self) -> Any:
        self.top -= 1
        return self[self.top]


class Heap(Struct):
    """A binary heap of buckets, each a linked list of the states that share f, depth rank and g.

    Entries arrive in order of age, oldest or newest first, so one joins an end of the latest bucket for its f and depth
    rank. `recent` finds that bucket. If it has forgotten it, a new one is made, which ranks rightly by its own age.
    """

    # For each bucket. Those in `order[buckets:buckets_used]` are free.
    f: Floats
    depth_rank: Floats
    age_rank: Words
    g: Floats
    first: Ids
    last: Ids
    order: Ids
    buckets: int
    buckets_used: int
    recent: Ids
    recent_bits: int
    bucket_room: int
    # For each link. Link 0 ends a list.
    states: Ids
    following: Ids
    free_link: int
    links_used: int
    link_room: int
    length: int

    def __init__(self, limiter: Limiter) -> None:
        super().__init__()
        self.limiter, self.bucket_room, self.link_room = limiter, FIRST_SIZE, FIRST_SIZE
        self.f, self.depth_rank, self.g = (zeros(FIRST_SIZE, FLOAT) for _ in range(3))
        self.first, self.last, self.order, self.states, self.following = (zeros(FIRST_SIZE, ID) for _ in range(5))
        self.age_rank, self.recent = zeros(FIRST_SIZE, WORD), zeros(1 << RECENT_BITS, ID)
        self.recent_bits = RECENT_BITS
        self.f[0] = nan  # as for any free bucket, so that `recent` does not match it

    def __iter__(self) -> Iterator[tuple[float, float, int, float, int]]:
        """From the least entry on."""
        pending = [self._rank(0)] if self.buckets else []
        while pending:
            f, depth_rank, age_rank, position = heappop(pending)
            for child in range(2 * position + 1, min(2 * position + 3, self.buckets)):
                heappush(pending, self._rank(child))
            bucket = self.order[position]
            link = self.first[bucket]
            while link:
                yield f, depth_rank, age_rank, self.g[bucket], self.states[link]
                link = self.following[link]

    def extend(self, entries: Iterable[Any]) -> None:
        """They are given from the least on."""
        for entry in entries:
            self.push(entry)

    def _rank(self, position: int) -> tuple[float, float, int, int]:
        bucket = self.order[position]
        return self.f[bucket], self.depth_rank[bucket], self.age_rank[bucket], position

    def expect_many_buckets(self) -> None:
        """While it is empty."""
        self.recent, self.recent_bits = zeros(1 << MOST_RECENT_BITS, ID), MOST_RECENT_BITS

    def grow_buckets(self, _: int) -> int:
        return double(self.limiter, self, "f", "depth_rank", "age_rank", "g", "first", "last", "order")

    def grow_links(self, _: int) -> int:
        return double(self.limiter, self, "states", "following")

    @native
    def __len__(self) -> int:
        return self.length

    @native
    def __bool__(self) -> bool:
        return self.length > 0

    @native
    def __getitem__(self, position: int) -> Any:
        bucket = self.order[position]
        state = signed(self.states[self.first[bucket]])
        return self.f[bucket], self.depth_rank[bucket], self.age_rank[bucket], self.g[bucket], state

    @native
    def push(self, entry: Any) -> None:
        f, depth_rank, age_rank, g, state = entry
        self.insert(f + 0.0, depth_rank + 0.0, age_rank, g + 0.0, state)  # makes floats, and undoes -0.0

    @native
    def insert(self, f: float, depth_rank: float, age_rank: Any, g: float, state: int) -> None:
        link = self.new_link(state)
        mixed = (shift_right(bits_of(f) * FIRST_MIXER, 32) ^ bits_of(depth_rank)) * SECOND_MIXER
        hashed = shift_right(mixed, 64 - self.recent_bits)
        bucket = self.recent[hashed]
        if self.f[bucket] != f or self.depth_rank[bucket] != depth_rank or self.g[bucket] != g:
            self.recent[hashed] = self.new_bucket(f, depth_rank, age_rank, g, link)
        elif age_rank < self.age_rank[bucket]:
            self.following[link], self.first[bucket] = self.first[bucket], link
        else:
            self.following[self.last[bucket]] = self.last[bucket] = link

    @outlined
    def new_bucket(self, f: float, depth_rank: float, age_rank: int, g: float, link: int) -> int:
        if self.buckets == self.buckets_used:
            if self.buckets == self.bucket_room:
                self.bucket_room = call_python(self, "grow_buckets", 0)
            self.order[self.buckets], self.buckets_used = self.buckets, self.buckets + 1
        bucket = self.order[self.buckets]
        self.f[bucket], self.depth_rank[bucket], self.age_rank[bucket], self.g[bucket] = f, depth_rank, age_rank, g
        self.first[bucket] = self.last[bucket] = link
        self.buckets += 1
        self.sift_up(self.buckets - 1, bucket)
        return bucket

    @native
    def pop_least(self) -> Any:
        entry, bucket = self[0], self.order[0]
        link = self.first[bucket]
        self.first[bucket] = self.following[link]
        self.following[link], self.free_link = self.free_link, link
        self.length -= 1
        if not self.first[bucket]:
            self.f[bucket] = nan  # so that `recent` no longer matches it
            self.buckets -= 1
            self.sift_down(self.order[self.buckets])
            self.order[self.buckets] = bucket
        return entry

    @native
    def clear(self) -> None:
        for position in range(self.buckets):
            self.f[self.order[position]] = nan
        self.buckets = self.length = self.links_used = self.free_link = 0

    @native
    def new_link(self, state: int) -> int:
        link = self.free_link
        if link:
            self.free_link = signed(self.following[link])
        else:
            self.links_used = link = self.links_used + 1
            if link == self.link_room:
                self.link_room = call_python(self, "grow_links", 0)
        self.states[link], self.following[link] = state, 0
        self.length += 1
        return link

    @native
    def precedes(self, one: Any, other: Any) -> bool:
        if self.f[one] != self.f[other]:
            return self.f[one] < self.f[other]
        if self.depth_rank[one] != self.depth_rank[other]:
            return self.depth_rank[one] < self.depth_rank[other]
        return self.age_rank[one] < self.age_rank[other]

    @native
    def sift_up(self, position: int, bucket: Any) -> None:
        while position and self.precedes(bucket, self.order[position - 1 >> 1]):
            self.order[position] = self.order[position - 1 >> 1]
            position = position - 1 >> 1
        self.order[position] = bucket

    @native
    def sift_down(self, bucket: Any) -> None:
        position, child = 0, 1
        while child < self.buckets:
            if child + 1 < self.buckets and self.precedes(self.order[child + 1], self.order[child]):
                child += 1
            if not self.precedes(self.order[child], bucket):
                break
            self.order[position] = self.order[child]
            position, child = child, 2 * child + 1
        self.order[position] = bucket

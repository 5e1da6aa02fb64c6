"""The queue, stack and heap of a compiled search."""

from math import nan
from typing import Any

import numpy as np
from numpy import uint64

from fewest.engine.growth import FIRST_SIZE, double, enlarged
from fewest.engine.pointers import bits_of
from fewest.engine.registry import MIXERS
from fewest.engine.structs import Floats, Ids, Ints, Struct, call_python, native
from fewest.limits.watch import Watch

RECENT_BITS = 12


class Queue(Struct):
    items: Ids
    head: int
    tail: int
    room: int
    counts_up: int  # whether the items are known to be 0, 1, 2 and so on, and so need no memory

    def __init__(self, watch: Watch, *, counts_up: bool = False) -> None:
        super().__init__()
        self.watch, self.items, self.counts_up = watch, np.empty(0, np.uint32), counts_up

    def tolist(self) -> list[int]:
        return self.items[self.head : self.tail].tolist()

    def grow(self, _: int) -> None:
        waiting = self.items[self.head : self.tail]
        room = max(64 * FIRST_SIZE, 3 * len(waiting) // 2)
        self.watch.check(more_bytes=room * waiting.itemsize)
        self.items, self.head, self.tail, self.room = enlarged(waiting, room), 0, len(waiting), room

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
                call_python(self, "grow", 0)
            self.items[self.tail] = state
        self.tail += 1

    @native
    def popleft(self) -> int:
        self.head += 1
        return self.head - 1 if self.counts_up else np.int64(self.items[self.head - 1])  # type: ignore[return-value]


class Stack(Struct):
    states: Ints
    costs: Floats
    sizes: Ints
    top: int
    room: int

    def __init__(self, watch: Watch) -> None:
        super().__init__()
        self.watch, self.room = watch, FIRST_SIZE
        self.states, self.costs, self.sizes = (np.empty(FIRST_SIZE, dtype) for dtype in (np.int64, float, np.int64))

    def grow(self, _: int) -> None:
        self.room = double(self.watch, self, "states", "costs", "sizes")

    @native
    def __bool__(self) -> bool:
        return self.top > 0

    @native
    def __getitem__(self, position: int) -> Any:
        return self.states[position], self.costs[position], self.sizes[position]

    @native
    def append(self, entry: Any) -> None:
        if self.top == self.room:
            call_python(self, "grow", 0)
        self.states[self.top], self.costs[self.top], self.sizes[self.top] = entry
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

    # For each bucket. Those in `order[buckets:]` are free.
    f: Floats
    depth_rank: Floats
    age_rank: Ints
    g: Floats
    first: Ids
    last: Ids
    order: Ids
    buckets: int
    recent: Ids
    bucket_room: int
    # For each link. Link 0 ends a list.
    states: Ids
    following: Ids
    free_link: int
    links_used: int
    link_room: int
    length: int

    def __init__(self, watch: Watch) -> None:
        super().__init__()
        self.watch, self.bucket_room, self.link_room = watch, FIRST_SIZE, FIRST_SIZE
        self.f, self.depth_rank, self.g = np.full((3, FIRST_SIZE), nan)
        self.first, self.last, self.states, self.following = np.zeros((4, FIRST_SIZE), np.uint32)
        self.age_rank, self.order = np.zeros(FIRST_SIZE, np.int64), np.arange(FIRST_SIZE, dtype=np.uint32)
        self.recent = np.zeros(1 << RECENT_BITS, np.uint32)

    def grow_buckets(self, _: int) -> None:
        self.bucket_room = double(self.watch, self, "f", "depth_rank", "age_rank", "g", "first", "last", "order")
        self.order[self.buckets :] = np.arange(self.buckets, self.bucket_room)

    def grow_links(self, _: int) -> None:
        self.link_room = double(self.watch, self, "states", "following")

    @native
    def __len__(self) -> int:
        return self.length

    @native
    def __bool__(self) -> bool:
        return self.length > 0

    @native
    def __getitem__(self, position: int) -> Any:
        bucket = self.order[position]
        state = np.int64(self.states[self.first[bucket]])
        return self.f[bucket], self.depth_rank[bucket], self.age_rank[bucket], self.g[bucket], state

    @native
    def push(self, entry: Any) -> None:
        f, depth_rank, age_rank, g, state = entry
        self.insert(float(f), float(depth_rank) + 0.0, np.int64(age_rank), float(g), state)  # adding 0.0 undoes -0.0

    @native
    def insert(self, f: float, depth_rank: float, age_rank: Any, g: float, state: int) -> None:
        link = self.new_link(state)
        hashed = ((bits_of(f) * MIXERS[0]) >> uint64(32) ^ bits_of(depth_rank)) * MIXERS[1] >> uint64(64 - RECENT_BITS)
        bucket = self.recent[hashed]
        if self.f[bucket] != f or self.depth_rank[bucket] != depth_rank or self.g[bucket] != g:
            if self.buckets == self.bucket_room:
                call_python(self, "grow_buckets", 0)
            self.recent[hashed] = bucket = self.order[self.buckets]
            self.f[bucket], self.depth_rank[bucket], self.age_rank[bucket], self.g[bucket] = f, depth_rank, age_rank, g
            self.first[bucket] = self.last[bucket] = link
            self.buckets += 1
            self.sift_up(self.buckets - 1, bucket)
        elif age_rank < self.age_rank[bucket]:
            self.following[link], self.first[bucket] = self.first[bucket], link
        else:
            self.following[self.last[bucket]] = self.last[bucket] = link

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
            self.free_link = self.following[link]
        else:
            self.links_used = link = self.links_used + 1
            if link == self.link_room:
                call_python(self, "grow_links", 0)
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

"""Expands the states that an algorithm will take next, in batches, which other threads may share.

The algorithm still takes each state itself, in its own order, so no result depends on the guesses or the threads.
"""

import os
from contextlib import suppress
from threading import Thread

from fewest.algorithms.record import BY_HEAP, BY_NUMBER, BY_QUEUE, optimising
from fewest.engine.arrays import WORD, address_of, zeros
from fewest.engine.batches import CACHE_LINE_WORDS, NO_ROOM, Batch, Expander
from fewest.engine.columns import NumberColumn
from fewest.engine.frontiers import Heap, Queue, Stack
from fewest.engine.kernels import Kernels
from fewest.engine.primitives import compare_and_swap, load_acquire, prefetch, signed, store_release, yield_processor
from fewest.engine.registry import LOOK_AHEAD
from fewest.engine.structs import Struct, Words, native, outlined
from fewest.limits.cores import cores
from fewest.limits.limiter import Limiter

BATCHES_PER_THREAD = 4
USUAL_THREADS = 4  # at most, unless more are asked for; the algorithm's own thread can seldom keep up with more
FEWEST_STATES, MOST_STATES = 8, 128  # in a batch
MOST_DESCENDANTS = 896  # of those
MOST_UPCOMING = 4096
INDEX_SLOTS = 4096
MOST_LOOKS = 4 * MOST_STATES  # at a heap's entries for one batch, as nearly all may have been replaced
WASTE_SHARE = 16  # wrong guesses are given up once they amount to only one in this many of the expansions since
SPINS = 512  # looks at a batch, between two offers of the core to other threads

# The stages of a batch.
IDLE, POSTED, CLAIMED = range(3)


class Lookahead(Struct):
    expander: Expander
    order: int
    heap: Heap  # only for `BY_HEAP`
    queue: Queue  # only for `BY_QUEUE`
    dominated: NumberColumn  # only with dominance
    spans_buckets: int  # whether it looks past the heap's first bucket
    upcoming: Stack  # if so, the heap's first entries, as they were at the last restart
    positions: Heap  # of the heap's buckets, while they are put in order
    cursor: int  # the next state to post, or its link in the heap, or its position in the queue or in `upcoming`
    # The batches from `batch` up to `vacant` are in use.
    batch: Batch  # being read
    vacant: Batch
    ring_size: int
    waiting: int  # batches after the one being read
    index: int  # of the next state in `batch`
    size: int  # of `batch`
    held: int  # the index of the state that `holds` has found
    outstanding: int  # states that have been posted and not yet taken
    allowance: int  # states that may still be posted; none are expanded far beyond the next pause
    states_per_batch: int
    dives: int  # whether the algorithm takes a child that ties with its parent first
    descendants_per_batch: int
    descendants_taken: int  # from `batch`
    indexes: Words  # of the descendants in `batch`, by the last bits of their numbers
    misses: int  # in a row
    shared: int  # states that were posted with enough before them for another thread to be of use

    def __init__(self, expander: Expander, order: int, *, dives: bool) -> None:
        super().__init__()
        self.expander, self.order, self.dives, self.threads = expander, order, dives, _usual_threads()
        self.ring: list[Batch] = []

    def span_buckets(self, limiter: Limiter) -> None:
        """For a search with few ties, in which a child seldom comes before the next few hundred states."""
        self.spans_buckets, self.upcoming, self.positions = True, Stack(limiter), Heap(limiter)
        self.heap.expect_many_buckets()

    def reset(self, room: int) -> None:
        """Start afresh, with room for so many rows in each batch. No other thread may be filling one."""
        if not self.ring:
            self.ring_size = BATCHES_PER_THREAD * max(2, self.threads)
            self.ring = [Batch(self.expander, MOST_STATES + MOST_DESCENDANTS) for _ in range(self.ring_size)]
            self.indexes = zeros(INDEX_SLOTS, WORD)
        for position, batch in enumerate(self.ring):
            batch.make_room(room)
            batch.stage[0] = IDLE
            self.ring[position - 1].refer("following", batch)
        self.batch, self.vacant, self.states_per_batch = self.ring[0], self.ring[1], MOST_STATES
        self.waiting = self.index = self.size = self.outstanding = self.descendants_per_batch = 0

    @native
    def holds(self, state: int, context: int) -> bool:
        """Whether `batch` has this state, which is about to be expanded, at `held`."""
        if self.index < self.size and self.batch.states[self.index] == state:
            self.held = self.index
            return True
        if self.size and self.dives:
            self.held = self.indexes[state & INDEX_SLOTS - 1]
            if self.size <= self.held < self.batch.count and self.batch.states[self.held] == state:
                return True
        return (self.outstanding > 0 or self.allowance > 0) and self.move_on(state, context)

    @native
    def take(self) -> bool:
        """Pass the state that is held. False if its rows are of no use."""
        batch, index, self.misses = self.batch, self.held, 0
        if index < self.size:
            self.index, self.outstanding = index + 1, self.outstanding - 1
        else:
            self.descendants_taken += batch.statuses[index] >= 0
        if batch.statuses[index] == NO_ROOM and index < self.states_per_batch:
            self.states_per_batch = index
        is_current = self.order == BY_NUMBER or batch.g[index] == self.expander.costs[batch.states[index]]
        return is_current and batch.statuses[index] >= 0

    @native
    def meet(self, descendant: int, state: int) -> None:
        """Give one of `batch` the number that it has got."""
        self.batch.states[descendant], self.indexes[state & INDEX_SLOTS - 1] = state, descendant

    @native
    def adapt(self) -> None:
        """On leaving a batch. Descendants are wasted where the search has come to them by other ways."""
        made, most = self.batch.count - self.size, self.descendants_per_batch
        if 4 * self.descendants_taken < 3 * made:
            self.descendants_per_batch = most >> 1
        elif self.batch.count == self.batch.most:
            self.descendants_per_batch = min(most + (most >> 2) + self.dives, MOST_DESCENDANTS)
        if made == MOST_DESCENDANTS:
            self.states_per_batch -= self.states_per_batch >> 3
        else:
            self.states_per_batch += self.states_per_batch < MOST_STATES
        self.shared, self.descendants_taken = self.shared + self.descendants_taken, 0

    @outlined
    def move_on(self, state: int, context: int) -> bool:
        while self.index < self.size or self.waiting > 0:
            if self.index == self.size:
                if self.batch.following.states[0] != state and not self.is_outdated(self.batch.following, 0):
                    break
                self.enter_next(context)
            if self.batch.states[self.index] == state:
                self.held = self.index
                return True
            if not (self.batch.verdicts[self.index] > 0 or self.is_outdated(self.batch, self.index)):
                break
            self.index, self.outstanding = self.index + 1, self.outstanding - 1  # the algorithm has passed it over
        self.misses += 1  # A* turns to a promising child first, and comes back
        if self.misses > WASTE_SHARE * self.outstanding:
            self.restart(state, context)
            self.post()
        return False

    @optimising
    @native
    def is_outdated(self, batch: Batch, index: int) -> bool:
        state = batch.states[index]
        return self.order != BY_NUMBER and (batch.g[index] != self.expander.costs[state] or self.is_dominated(state))

    @native
    def is_dominated(self, state: int) -> bool:
        return self.expander.has_dominance != 0 and self.dominated.get(state, 0) != 0

    @native
    def enter_next(self, context: int) -> None:
        self.adapt()
        self.batch, self.waiting = self.batch.following, self.waiting - 1
        self.index, self.size = 0, self.batch.size
        self.post()
        self.finish(self.batch, context)
        row = 0
        while row < LOOK_AHEAD and row < self.batch.ends[self.size]:
            self.batch.prefetch_slot(row)
            row += 1

    @native
    def restart(self, state: int, context: int) -> None:
        """Give up what has been posted, and go on from the state after this one."""
        if self.outstanding:
            self.settle(context)
            self.vacant, self.index = self.batch.following, self.size
            self.waiting = self.outstanding = self.descendants_per_batch = 0
        self.misses, self.cursor = 0, state + 1
        if self.spans_buckets:
            self.list_upcoming()
        elif self.order == BY_HEAP:
            heap = self.heap
            is_tied = heap.length > 0 and heap.g[heap.order[0]] == self.expander.costs[state]
            self.cursor = signed(heap.first[heap.order[0]]) if is_tied else 0
        elif self.order == BY_QUEUE:
            self.cursor = self.queue.head

    @outlined
    def post(self) -> None:
        """Hand out the next states. Batches start small, so that even a narrow search makes several."""
        registry = self.expander.registry
        while self.waiting < self.ring_size - 1:
            batch, size = self.vacant, 0
            most = min(FEWEST_STATES + (self.outstanding >> 2), self.states_per_batch + 1, MOST_STATES, self.allowance)
            if self.order == BY_NUMBER:
                while size < most and self.cursor < registry.size.count:
                    batch.states[size], self.cursor, size = self.cursor, self.cursor + 1, size + 1
            elif self.spans_buckets:
                size = self.list_current(batch, most)
            elif self.order == BY_QUEUE:
                size = self.list_queued(batch, most)
            else:
                size = self.list_tied(batch, most)
            if not size:
                return
            batch.size, batch.most, batch.horizon = size, size + self.descendants_per_batch, registry.size.count
            if self.expander.has_dominance:
                batch.fronts_horizon = len(self.expander.groups.fronts)
            store_release(batch.stage, POSTED)
            self.shared += size if self.outstanding >= 2 * FEWEST_STATES else 0
            self.vacant, self.waiting = batch.following, self.waiting + 1
            self.outstanding, self.allowance = self.outstanding + size, self.allowance - size

    @native
    def list_tied(self, batch: Batch, most: int) -> int:
        """List the next states of the heap's bucket, without the entries that cheaper paths have replaced."""
        heap, costs, size = self.heap, self.expander.costs, 0
        batch.f, g, looks = heap.f[heap.order[0]], heap.g[heap.order[0]], MOST_LOOKS
        while size < most and self.cursor and looks:
            state, self.cursor = signed(heap.states[self.cursor]), signed(heap.following[self.cursor])
            prefetch(self.expander.registry.key(state), 0)
            batch.states[size], batch.g[size] = state, g
            size, looks = size + (costs[state] == g), looks - 1
        return size

    @optimising
    @outlined
    def list_upcoming(self) -> None:
        heap, positions, upcoming = self.heap, self.positions, self.upcoming
        positions.clear()
        self.cursor = upcoming.top = 0
        self.note_position(0)
        while positions and len(upcoming) < min(MOST_UPCOMING, self.allowance):
            position = positions.pop_least()[4]
            bucket = heap.order[position]
            link = signed(heap.first[bucket])
            while link and len(upcoming) < MOST_UPCOMING:
                state, link = signed(heap.states[link]), signed(heap.following[link])
                prefetch(self.expander.costs.cells, state)
                upcoming.append((state, heap.g[bucket], 0))
            self.note_position(2 * position + 1)
            self.note_position(2 * position + 2)

    @outlined
    def note_position(self, position: int) -> None:
        """It stands for the g as well, so that no two share a bucket."""
        if position < self.heap.buckets:
            f, depth_rank, age_rank, _, _ = self.heap[position]
            self.positions.push((f, depth_rank, age_rank, position, position))

    @optimising
    @native
    def list_current(self, batch: Batch, most: int) -> int:
        size, batch.f = 0, self.heap.f[self.heap.order[0]]
        while size < most and self.cursor < len(self.upcoming):
            batch.states[size], batch.g[size], _ = self.upcoming[self.cursor]
            prefetch(self.expander.registry.key(batch.states[size]), 0)
            size, self.cursor = size + (not self.is_outdated(batch, size)), self.cursor + 1
        return size

    @optimising
    @native
    def list_queued(self, batch: Batch, most: int) -> int:
        size = 0
        while size < most and self.cursor < self.queue.tail:
            state = signed(self.queue.items[self.cursor])
            prefetch(self.expander.registry.key(state), 0)
            batch.states[size], batch.g[size] = state, self.expander.costs[state]
            size, self.cursor = size + 1, self.cursor + 1
        return size

    @outlined
    def finish(self, batch: Batch, context: int) -> None:
        """Fill this batch. If another thread is at it, fill later ones meanwhile."""
        other, spins = batch, 0
        while load_acquire(batch.stage) != IDLE:
            spins = self.try_filling(other, spins, context)
            other = other.following

    @native
    def try_filling(self, batch: Batch, spins: int, context: int) -> int:
        """Returns how many looks in a row have found nothing to do."""
        if load_acquire(batch.stage) == POSTED and compare_and_swap(batch.stage, POSTED, CLAIMED):
            batch.fill(context)
            store_release(batch.stage, IDLE)
            return 0
        if spins < SPINS:
            return spins + 1
        yield_processor()
        return 0

    @outlined
    def settle(self, context: int) -> None:
        """Finish all that is posted. The other threads then touch nothing until more is, so Python may change it."""
        batch, left = self.batch, self.waiting
        while left:
            batch, left = batch.following, left - 1
            self.finish(batch, context)


class Helpers:
    """The other threads. They last for a single slice, so none spins during a pause or outlives its search."""

    def __init__(self, kernels: Kernels, lookahead: Lookahead, contexts: list[int]) -> None:
        self._lookahead = lookahead  # stays alive for as long as the threads do
        self._is_dismissed = zeros(2 * CACHE_LINE_WORDS, WORD)[CACHE_LINE_WORDS:]
        self._threads = [Thread(target=self._assist, args=(kernels, context), daemon=True) for context in contexts]

    def start(self) -> None:
        with suppress(RuntimeError):  # the system has no thread to spare
            for thread in self._threads:
                thread.start()

    def dismiss(self) -> None:
        self._is_dismissed[0] = True
        for thread in filter(Thread.is_alive, self._threads):
            thread.join()

    def _assist(self, kernels: Kernels, context: int) -> None:
        kernels.assist(self._lookahead.address, address_of(self._is_dismissed), context)


def _usual_threads() -> int:
    return 1 if os.environ.get("NUMBA_NUM_THREADS") == "1" else min(cores(), USUAL_THREADS)


def assist(lookahead: Lookahead, is_dismissed: Words, context: int) -> int:
    """A helper's work."""
    batch, spins = lookahead.batch, 0
    while not load_acquire(is_dismissed):
        batch = batch.following
        spins = lookahead.try_filling(batch, spins, context)
    return 0

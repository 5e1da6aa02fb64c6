"""The lanes of one process, each on a thread, and the sizes that keep them within its memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from itertools import chain
from math import inf
from threading import Lock
from time import perf_counter

from fewest.layered.blocks import Block, Bytes, Layer, Pile
from fewest.layered.lane import Lane, Repair, Tally, Walk, summed
from fewest.layered.shelf import Shelf
from fewest.layered.team import Job, Team
from fewest.limits.limiter import Limiter, MemoryIsFull
from fewest.problem import FileName, State

# Of the memory, shared among the lanes: their trays, and the shards that they settle.
TRAY_SHARE, SHARD_SHARE = 1 / 12, 1 / 200
SHARD_GROWTH_ON_DISK = 5  # there the states do not need the memory, and larger shards are read in fewer parts
WORKING_SHARE = 0.5  # that is kept free for all of that, if there is a disk for the rest
LEAST_WORKING_BYTES = 8 << 20  # with less, parts of piles are so small that Python takes most of the time
LEAST_ROUND_SHARE = 0.012  # a round goes through all that is known, which less would not repay
ROUND_COST = 2.5  # times its piles: those, their new states, and the lanes' own needs
MARGIN_BYTES = 1 << 18  # so that the crew finds the memory full before the driver does, which would end the search
TRAYS_A_ROUND = 6  # that each lane fills, at least, as it may pass the end of a round by one
MOST_TRAY_BYTES, MOST_SHARD_BYTES = 32 << 20, 2 << 20  # a shard is sorted within the processor's cache
FEWEST_STATES = 512  # in a tray or a shard
LEAST_ROUND_STATES = 1 << 24  # unless memory is short
MOST_SHARD_BITS = 16
MOST_OVERSIZE = 2  # of a shard, so that the parts of piles need not be tiny
FEWEST_TO_SHARE, SHARDS_PER_LANE = 1024, 4
ALONE_SECONDS = 0.05  # after a repair, as threads that keep waiting for those are slower than one


class Crew(Team):
    def __init__(
        self, lanes: Sequence[Lane], limiter: Limiter, scratch: FileName | None = None, memory: float = inf
    ) -> None:
        """It keeps no more states in memory than fit in `memory`, even if the limiter allows that."""
        self.lanes, self._limiter, self._has_disk, self._lock = lanes, limiter, scratch is not None, Lock()
        self._blocks, self._piles = Shelf(scratch), Shelf(scratch)
        spare, self._state_bytes = max(0.0, limiter.spare_memory()), lanes[0].state_bytes
        self.memory, self._slack = min(spare, max(memory, LEAST_WORKING_BYTES)), max(0.0, spare - memory)
        self._tray_states = self._each(self.memory * TRAY_SHARE, MOST_TRAY_BYTES)
        most_shard_bytes = max(MOST_SHARD_BYTES, 8 * FEWEST_STATES * self._state_bytes)
        shard_share = SHARD_SHARE * (SHARD_GROWTH_ON_DISK if self._has_disk else 1)
        self._shard_states = self._each(self.memory * shard_share, most_shard_bytes)
        self._threads = ThreadPoolExecutor(len(lanes), "fewest-search")
        self.deadline = self._alone_until = 0.0
        self.is_repairing = self._is_alone = False
        self.after_repair: Callable[[], None] = lambda: None
        self.states_left: Callable[[], float] = lambda: inf  # before the search passes `max_states`
        self.in_hand: dict[Lane, Block] = {}
        for lane in lanes:
            lane.make_tray(self._tray_states)

    def _each(self, shared_bytes: float, most_bytes: float = inf) -> int:
        """The states that a lane may hold."""
        return max(FEWEST_STATES, int(min(shared_bytes / len(self.lanes), most_bytes) / self._state_bytes))

    def take_tally(self) -> Tally:
        return summed(lane.take_tally() for lane in self.lanes)

    def close(self) -> None:
        self.when_full = None  # which holds this crew
        self._threads.shutdown()
        self._blocks.clear()
        self._piles.clear()
        for lane in self.lanes:
            lane.make_tray(0)

    def first(self, states: Sequence[State]) -> Job[Layer]:
        self.lanes[0].take(states)
        layer = self.new_layer(len(states), 0)
        yield from self.settle(layer, [self.lanes[0].pile(layer.bits)], [], range(1 << layer.bits))
        return layer

    def new_layer(self, states: float, children: float) -> Layer:
        fitting = inf if self._has_disk else self.memory / 2 / self._state_bytes
        at_once = min(children, fitting, max(LEAST_ROUND_STATES, 3 * states))
        is_shared = len(self.lanes) > 1 and children >= FEWEST_TO_SHARE
        least_bits = (SHARDS_PER_LANE * len(self.lanes) - 1).bit_length() if is_shared else 1
        return Layer(max(least_bits, self.bits_for(max(states, at_once))))

    def bits_for(self, states: float) -> int:
        """That divide so many into shards of a good size."""
        fitting, repaying = states / self._shard_states, self._tray_states / self.lanes[0].part_states
        shards = max(min(fitting, repaying), fitting / MOST_OVERSIZE)
        return min(int(shards).bit_length(), MOST_SHARD_BITS)

    def grow(self, layer: Layer, last: Layer, known: Sequence[Layer], most_estimate: float) -> Job[None]:
        piles = Piles(self._piles, layer.bits)
        return self._fill(layer, [last], known, piles, partial(piles.expanding, most_estimate))

    def merged(self, layers: Sequence[Layer]) -> Job[Layer]:
        size = sum(layer.size for layer in layers)
        return self.regrouped(layers, self.new_layer(size, size).bits)

    def regrouped(self, layers: Sequence[Layer], bits: int) -> Job[Layer]:
        layer, piles = Layer(bits), Piles(self._piles, bits)
        yield from self._fill(layer, layers, [], piles, piles.copying)
        return layer

    def piles_of(self, blocks: Sequence[Block], bits: int, most_estimate: float = inf) -> Job[list[Pile]]:
        """All their children."""
        piles, waiting = Piles(self._piles, bits), iter(blocks)
        yield from self._together(
            [piles.expanding(most_estimate, lane, self._taken(lane, waiting)) for lane in self.lanes]
        )
        yield from self._together([piles.emptying(lane) for lane in self.lanes])
        return piles.piles

    def adopted(self, layer: Layer) -> Job[Layer]:
        yield
        return layer

    def states(self, block: Block, most: int | None = None) -> list[State]:
        return self.lanes[0].states(block.data[:], most)

    def find(self, layer: Layer, child: Block | None) -> Job[Block | None]:
        blocks, found = iter([*layer.blocks.values()]), list[Block]()

        def seek(lane: Lane) -> Walk:
            for block in self._taken(lane, blocks):
                if met := (yield from lane.find(block.data[:], child.data if child else None)):
                    found.append(met)
                yield None

        yield from self._together([*map(seek, self._lanes_for(layer.size))], until=lambda: bool(found))
        return found[0] if found else None

    # Rounds.

    def _fill(
        self,
        layer: Layer,
        sources: Sequence[Layer],
        known: Sequence[Layer],
        piles: "Piles",
        walk: Callable[[Lane, Iterator[Block]], Walk],
    ) -> Job[None]:
        blocks = iter([block for source in sources for block in source.blocks.values()])
        lanes = self._lanes_for(sum(source.size for source in sources))
        walks = [walk(lane, self._taken(lane, blocks)) for lane in lanes]
        while walks:
            for _ in self._round(layer, known, piles, lanes, walks):
                self._require(MARGIN_BYTES)
                yield

    def _round(
        self, layer: Layer, known: Sequence[Layer], piles: "Piles", lanes: Sequence[Lane], walks: list[Walk]
    ) -> Job[None]:
        is_full = self._end_of_round(piles, lanes, layer.size, sum(each.size for each in known))
        yield from self._together(walks, until=is_full)
        yield from self._together([piles.emptying(lane) for lane in lanes])
        yield from self.settle(layer, piles.piles, known, range(1 << layer.bits))
        piles.clear()

    def _end_of_round(self, piles: "Piles", lanes: Sequence[Lane], new: int, known: int) -> Callable[[], bool]:
        """A round is as large as what it must be held against, if there is room. Raises `LimitReached`."""
        if self._has_disk:
            room = self._room_on_disk()
            most_piles = max(1, self.memory * TRAY_SHARE / (8 << piles.bits))  # their bounds stay in memory
        else:
            room, most_piles = self._room_in_memory(), inf
        children_for_one = max(1, piles.earlier_states / (1 + new))  # new state
        allowed = max(FEWEST_STATES, self.states_left() * children_for_one)
        most_states = min(max(LEAST_ROUND_STATES, new + known), allowed)

        def is_full() -> bool:
            in_trays = sum(lane.in_tray for lane in lanes)
            is_large = piles.bytes + in_trays * self._state_bytes > room or len(piles.piles) > most_piles
            return is_large or piles.states + in_trays > most_states

        return is_full

    def _room_on_disk(self) -> float:
        """For the piles of a round. The shelves share what memory the lanes do not need."""
        spare = self._limiter.spare_memory() - self._slack
        self._piles.room = self._blocks.room = (spare - self.memory * WORKING_SHARE) / 2
        return max(self._piles.room, self._piles.free_bytes() / 4, self.memory * LEAST_ROUND_SHARE)

    def _room_in_memory(self) -> float:
        """For the piles of a round. The trays shrink with it."""
        self._require(int(ROUND_COST * LEAST_ROUND_SHARE * self.memory))
        room = (self._limiter.spare_memory() - self._slack) / ROUND_COST
        for lane in self.lanes:
            lane.make_tray(min(self._tray_states, self._each(room / TRAYS_A_ROUND)))
        return room

    def _require(self, size: int) -> None:
        try:
            self._limiter.check(more_bytes=size)
        except MemoryIsFull as full:
            if self.when_full:
                self.when_full(str(full))
            self._limiter.check(more_bytes=size)

    def settle(self, layer: Layer, piles: Sequence[Pile], known: Sequence[Layer], shards: range) -> Job[None]:
        """One shard of one pile is little to read from a disk, so a lane takes as many shards as fill a tray."""
        tray_bytes, pile_bytes = self._tray_states * self._state_bytes, sum(len(pile.data) for pile in piles)
        share = min(tray_bytes / (1 + pile_bytes), 1 / SHARDS_PER_LANE / len(self.lanes))
        span = max(1, int(share * len(shards))) if self._has_disk else 1
        firsts = iter(shards[::span])

        def at_hand(pile: Pile, first: int, end: int) -> Pile:
            is_usual = pile.bytes_in(first, end) * len(piles) <= 2 * tray_bytes  # one child may be very common
            return pile.within(first, end) if is_usual else pile

        def work(lane: Lane) -> Walk:
            for first in firsts:
                end = min(first + span, shards.stop)
                near = [at_hand(pile, first, end) for pile in piles] if span > 1 else piles
                for shard in range(first, end):
                    parts = filter(len, (pile.part(shard, shard + 1) for pile in near))
                    if part := next(parts, None):
                        self._settle_shard(lane, layer, shard, chain([part], parts), known)
                        yield None

        return self._together([*map(work, self.lanes if len(shards) > 2 else self.lanes[:1])])

    def _settle_shard(
        self, lane: Lane, layer: Layer, shard: int, parts: Iterable[Bytes], known: Sequence[Layer]
    ) -> None:
        blocks = (block for each in known for block in each.over(shard, layer.bits))
        earlier = next(layer.over(shard, layer.bits), None)
        if block := lane.settle(layer.bits, parts, blocks, earlier, 2 * self._shard_states):
            kept = Block(block.size, self._blocks.keep(block.data))
            with self._lock:
                layer.put(shard, kept)

    # Threads.

    def _lanes_for(self, states: int) -> Sequence[Lane]:
        return self.lanes if states >= FEWEST_TO_SHARE else self.lanes[:1]

    def _taken(self, lane: Lane, blocks: Iterator[Block]) -> Iterator[Block]:
        for self.in_hand[lane] in blocks:
            yield self.in_hand[lane]
        self.in_hand.pop(lane, None)

    def _together(self, walks: list[Walk], until: Callable[[], bool] = lambda: False) -> Job[None]:
        """Run each for at least a step, and take those that end from the list."""
        repairs: list[Repair] = []
        follow = partial(self._follow, walks=walks, repairs=repairs, until=until)
        while walks:
            own, *others = walks[:1] if self._is_alone or perf_counter() < self._alone_until else walks
            futures: list[Future[None]] = []
            try:
                self._start(follow, others, futures)
                follow(own)
            except BaseException:
                self.deadline = 0
                raise
            finally:
                wait(futures)
            for future in futures:
                future.result()
            while repairs:
                self._alone_until, self.is_repairing = perf_counter() + ALONE_SECONDS, True
                repairs.pop()()
                self.after_repair()
                self.is_repairing = False
            yield
            if until():
                return

    def _start(self, follow: Callable[[Walk], None], walks: list[Walk], futures: list[Future[None]]) -> None:
        try:
            futures.extend(self._threads.submit(follow, walk) for walk in walks)
        except RuntimeError:  # the system has no thread to spare, and the pool would run that walk at some later time
            self._threads.shutdown(cancel_futures=True)
            self._is_alone = True
            futures[:] = [future for future in futures if not future.cancelled()]

    def _follow(self, walk: Walk, walks: list[Walk], repairs: list[Repair], until: Callable[[], bool]) -> None:
        for repair in walk:
            if repair:
                repairs.append(repair)
            if repairs or perf_counter() > self.deadline or until():
                return
        walks.remove(walk)


class Piles:
    """Those of one round."""

    def __init__(self, shelf: Shelf, bits: int) -> None:
        self._shelf, self.bits = shelf, bits
        self.piles: list[Pile] = []
        self.bytes = self.states = self.earlier_states = 0

    def expanding(self, most_estimate: float, lane: Lane, blocks: Iterator[Block]) -> Walk:
        for block in blocks:
            yield from lane.expand(block.data[:], most_estimate, partial(self._add, lane))

    def copying(self, lane: Lane, blocks: Iterator[Block]) -> Walk:
        for block in blocks:
            lane.take_block(block.data[:], partial(self._add, lane))
            yield None

    def emptying(self, lane: Lane) -> Walk:
        self._add(lane)
        yield None

    def _add(self, lane: Lane) -> None:
        if states := lane.in_tray:
            pile = lane.pile(self.bits)
            self.piles.append(pile._replace(data=self._shelf.keep(pile.data)))
            self.bytes, self.states = self.bytes + len(pile.data), self.states + states

    def clear(self) -> None:
        self.earlier_states += self.states
        self.piles, self.bytes, self.states = [], 0, 0
        self._shelf.clear()

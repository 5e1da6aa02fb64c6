"""What a worker does with its share of the shards. No task changes its arguments, so any may be run again."""

import atexit
import pickle
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import inf
from threading import Lock
from typing import Any

from fewest.compiler.errors import FallBack
from fewest.engine import sorting
from fewest.layered.blocks import Block, Bytes, Layer, Pile
from fewest.layered.crew import Crew
from fewest.layered.lane import Lane, StartOver
from fewest.layered.packed import PackedLane
from fewest.layered.plain import PlainLane
from fewest.layered.team import Answer, Job
from fewest.limits.limiter import Limiter
from fewest.parallel.codec import Codec
from fewest.parallel.roots import functions_of
from fewest.parallel.shipment import Bundle, Stale, unpacked
from fewest.problem import Problem
from fewest.reads import reads_and_classes


@dataclass(frozen=True)
class Order:
    """What all the tasks of a search have in common."""

    bundle: Bundle  # with the problem
    code: bytes  # as exported, or nothing if Python is to run the functions
    layout: bytes  # what the program is to adopt, pickled
    threads: int
    memory: float


class Unfit(Exception):
    """The worker cannot take the order. The argument is `Stale`, or why it cannot run the compiled code."""


class Stuck(Exception):
    """The caller must expand this block itself: its states outgrow the packing, or the functions raise."""

    def __repr__(self) -> str:
        """The worker's own error, without the blocks."""
        return str(self.args[0])


class Parcel:
    """The children for one share. Its bytes travel as they are."""

    def __init__(self, piles: Sequence[tuple[int, Sequence[int], int, Bytes]]) -> None:
        self.piles = [Pile(first, bounds, unit, memoryview(data)) for first, bounds, unit, data in piles]

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        wrap: Any = pickle.PickleBuffer if protocol >= 5 else bytes
        return Parcel, ([(*pile[:3], wrap(pile.data)) for pile in self.piles],)

    def __sizeof__(self) -> int:
        return sum(len(pile.data) for pile in self.piles)


def spread(order: Order, share: Layer, turn: slice, bits: int, cuts: Sequence[int], most_estimate: float) -> list[Any]:
    """Expand the blocks whose turn it is. Gives a parcel for each range of shards, and then the tally."""
    blocks = [block for _, block in sorted(share.blocks.items())][turn]
    with _crew(order) as crew:
        piles, tally = _finished(crew.piles_of(blocks, bits, most_estimate)), crew.take_tally()
    parcels = [Parcel([pile.within(first, end) for pile in piles]) for first, end in pairwise(cuts)]
    return [*parcels, tally]


def settle(order: Order, so_far: Layer, shards: range, parcels: Sequence[Parcel], known: Sequence[Layer]) -> Layer:
    share = Layer(so_far.bits, {**so_far.blocks}, so_far.size)
    with _crew(order) as crew:
        _finished(crew.settle(share, [pile for parcel in parcels for pile in parcel.piles], known, shards))
    return share


def merge(order: Order, shares: Sequence[Layer], bits: int) -> Layer:
    with _crew(order) as crew:
        return _finished(crew.regrouped(shares, bits))


def find(order: Order, share: Layer, child: Block | None) -> Block | None:
    with _crew(order) as crew:
        return _finished(crew.find(share, child))


def summarise(share: Layer, most: float) -> tuple[int, Block | None]:
    """Its size, and a block for a sample, if its first has no more than so many states."""
    block = next(iter(share.blocks.values()), None)
    return share.size, block if block and block.size <= most else None


def as_given(value: Answer) -> Answer:
    """Unlike data that is scattered, the result of a task is made again if it is lost."""
    return value


def _finished(job: Job[Answer]) -> Answer:
    try:
        while True:
            next(job)
    except StopIteration as end:
        return end.value


class _Kit:
    """A worker's lanes for one search."""

    def __init__(self, order: Order) -> None:
        if isinstance(known := unpacked(order.bundle), Stale):
            raise Unfit(known)
        self.lock = Lock()
        self._program: Any = None
        self.lanes = (
            self._packed(order, known[0])
            if order.code
            else [PlainLane(known[0], codec_for(known[0]), is_portable=True)]
        )

    def _packed(self, order: Order, problem: Problem) -> list[Lane]:
        from fewest.compiler.loading.transfer import imported

        try:
            self._program = program = imported(order.code, problem)
        except FallBack as cause:
            raise Unfit(str(cause)) from None
        sorting.BUILD.wait()
        program.adopt(*pickle.loads(order.layout))
        self._packing = program.packing()
        return [PackedLane(program, thread) for thread in range(order.threads)]

    def check_packing(self) -> None:
        """A new letter changes no key, but other workers would give its number to another."""
        if self._program and self._program.packing() != self._packing:
            raise StartOver


def codec_for(problem: Problem) -> Codec:
    """It knows the classes that the states may be of."""
    (codec := Codec()).encode([problem.start])
    return Codec(reads_and_classes(functions_of(problem) | {"start": [*codec.classes.values()]})[1] | codec.classes)


_kit_for = lru_cache(maxsize=2)(_Kit)
atexit.register(_kit_for.cache_clear)  # while its programs can still be released


@contextmanager
def _crew(order: Order) -> Iterator[Crew]:
    kit = _kit_for(order)
    with (
        kit.lock,
        order.bundle.settings(),
        closing(Crew(kit.lanes, Limiter(progress=False), memory=order.memory)) as crew,
    ):
        crew.deadline, crew.after_repair = inf, kit.check_packing
        try:
            yield crew
        except Exception as error:
            _kit_for.cache_clear()
            if not crew.in_hand or isinstance(error, MemoryError):
                raise
            raise Stuck(repr(error), [*crew.in_hand.values()]) from None

"""Layers that stay on the workers of a Dask cluster, each of which owns a range of the shards.

In a round, each worker expands its share and cuts the children into a parcel for each owner, who settles them. All of
that is tasks and their results, so Dask moves the parcels, and makes again whatever a lost worker held.
"""

import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from math import ceil, inf
from operator import getitem
from typing import Any, ClassVar

from fewest.cluster import client_of
from fewest.compiler.errors import FallBack
from fewest.engine.store import Program
from fewest.layered import tasks
from fewest.layered.blocks import Block, Layer
from fewest.layered.crew import LEAST_ROUND_STATES, Crew
from fewest.layered.lane import StartOver, Tally, summed
from fewest.layered.packed import portable_packing
from fewest.layered.tasks import Order, Stuck, Unfit
from fewest.layered.team import Job, Team
from fewest.limits.limiter import Limiter, LimitReached
from fewest.parallel.dispatcher import cluster_failed
from fewest.parallel.shipment import Shipment, Stale
from fewest.problem import State

ROUND_SHARE = 0.12  # of a worker's memory, for the children that it makes; it receives as many
SHARDS_PER_SHARE = 8  # at least, so that the shares are of much the same size
SAMPLE_STATES = 4096  # in a block that any owner sends for the checks; the first sends one of any size
POLL_SECONDS = 0.004


@dataclass(eq=False)
class SharedLayer(Layer):
    """Its own blocks are only a sample."""

    is_local: ClassVar[bool] = False
    shares: list[Any] = field(default_factory=list)  # a future of a layer, for each owner

    def whole(self) -> Layer:
        blocks = {shard: block for share in self.shares for shard, block in share.result().blocks.items()}
        return Layer(self.bits, blocks, self.size)


class Cluster(Team):
    """The caller's own `crew` packs the starts, and answers for the states that a worker cannot."""

    def __init__(
        self,
        executor: Executor,
        shipment: Shipment,
        starts: Sequence[State],
        program: Program | None,
        crew: Crew,
        limiter: Limiter,
    ) -> None:
        self._shipment, self._starts, self._program, self._crew = shipment, starts, program, crew
        with _as_limit():
            self._client: Any = client_of(executor, limiter.check) or _Relay(executor)
            workers = self._client.scheduler_info(n_workers=-1)["workers"]
        if not workers:
            raise LimitReached(cluster_failed("it has no workers"))
        self._owners = [*workers]
        threads, memories = ([worker[name] for worker in workers.values()] for name in ("nthreads", "memory_limit"))
        self._threads = min(threads) if program and program.is_parallel else 1
        self._memory = min(limiter.max_memory, *(memory or crew.memory for memory in memories))
        self._least_bits = (SHARDS_PER_SHARE * len(workers) * self._threads - 1).bit_length()
        self._tally, self._total, self._order, self.deadline = Tally(), Tally(), None, 0.0

    def take_tally(self) -> Tally:
        tally, self._tally = self._tally, Tally()
        return tally

    def states(self, block: Block, most: int | None = None) -> list[State]:
        return self._crew.states(block, most)

    def first(self, states: Sequence[State]) -> Job[Layer]:
        return (yield from self.adopted((yield from self._crew.first(states))))

    def adopted(self, layer: Layer) -> Job[Layer]:
        self._crew.deadline = inf
        if layer.bits < self._least_bits:
            layer = yield from self._crew.regrouped([layer], self._least_bits)
        shared = SharedLayer(layer.bits)
        for owner, shards in enumerate(self._ranges(layer.bits)):
            share = Layer(layer.bits)
            for shard in filter(layer.blocks.__contains__, shards):
                share.put(shard, layer.blocks[shard])
            shared.shares.append(self._submit(owner, tasks.as_given, share))
        yield from self._sum_up(shared)
        return shared

    def new_layer(self, states: float, children: float) -> Layer:
        at_once = min(children, len(self._owners) * self._round_states(3 * states / len(self._owners)))
        return SharedLayer(max(self._least_bits, self._crew.bits_for(max(states, at_once))))

    def grow(self, layer: Any, last: Any, known: Sequence[Any], most_estimate: float) -> Job[None]:
        ranges, total = self._ranges(layer.bits), self._total
        children = last.size * (1 + total.generated) / (1 + total.expanded) / len(self._owners)
        rounds = ceil(children / self._round_states(sum(each.size for each in known) / len(self._owners)))
        cuts, shares = [*(shards.start for shards in ranges), 1 << layer.bits], [Layer(layer.bits)] * len(ranges)
        for turn in range(rounds := min(rounds, max(map(len, self._ranges(last.bits))))):
            spread = [
                self._task(owner, tasks.spread, share, slice(turn, None, rounds), layer.bits, cuts, most_estimate)
                for owner, share in enumerate(last.shares)
            ]
            *parcels, tallies = (
                [self._submit(sender, getitem, each, part) for sender, each in enumerate(spread)]
                for part in range(len(cuts))
            )
            layer.shares = shares = [
                self._task(owner, tasks.settle, shares[owner], shards, parcels[owner], _shares_of(known, owner))
                for owner, shards in enumerate(ranges)
            ]
            del spread, parcels  # so that Dask frees each as soon as it has been used
            yield from self._sum_up(layer, tallies)

    def merged(self, layers: Sequence[Any]) -> Job[Layer]:
        merged: Any = self.new_layer(size := sum(layer.size for layer in layers), size)
        merged.shares = [
            self._task(owner, tasks.merge, _shares_of(layers, owner), merged.bits) for owner in range(len(self._owners))
        ]
        yield from self._sum_up(merged)
        return merged

    def find(self, layer: Any, child: Block | None) -> Job[Block | None]:
        futures = [self._task(owner, tasks.find, share, child) for owner, share in enumerate(layer.shares)]
        return next(filter(None, (yield from self._results(futures))), None)

    def _ranges(self, bits: int) -> list[range]:
        """The shards of each owner. A state has one owner, whatever the number of bits."""
        count, finer = len(self._owners), bits - self._least_bits
        cuts = [(owner << self._least_bits) // count << finer for owner in range(count + 1)]
        return [*map(range, cuts, cuts[1:])]

    def _round_states(self, known: float) -> float:
        """The children that one worker makes in a round."""
        fitting = self._memory * ROUND_SHARE / self._crew.lanes[0].state_bytes
        return max(1, min(fitting, max(LEAST_ROUND_STATES, known)))

    def _sum_up(self, layer: SharedLayer, tallies: Sequence[Any] = ()) -> Job[None]:
        futures = [
            self._submit(owner, tasks.summarise, share, SAMPLE_STATES if owner else inf)
            for owner, share in enumerate(layer.shares)
        ]
        results = yield from self._results([*futures, *tallies])
        (sizes, samples), tally = zip(*results[: len(futures)], strict=True), summed(results[len(futures) :])
        self._tally, self._total = summed([self._tally, tally]), summed([self._total, tally])
        layer.size, layer.blocks = sum(sizes), dict(enumerate(filter(None, samples)))

    # Dask.

    def _task(self, owner: int, function: Callable[..., Any], *arguments: Any) -> Any:
        if self._order is None:  # by now the starts have been packed, which may have widened the packing
            self._order = self._submit(0, tasks.as_given, self._written_order())
        return self._submit(owner, function, self._order, *arguments)

    def _written_order(self) -> Order:
        code = layout = b""
        if self._program:
            from fewest.compiler.loading.transfer import exported

            self._packing = packing = portable_packing(self._program)
            if packing is None:
                raise FallBack("compiled, these states mean something only in one process")
            code, layout = exported(self._program), pickle.dumps((packing.fields, packing.letters, packing.bits))
        bundle, _ = self._shipment.wrap(partial(tuple, self._starts))  # so it learns the classes of the states
        return Order(bundle, code, layout, self._threads, self._memory)

    def _submit(self, owner: int, function: Callable[..., Any], *arguments: Any) -> Any:
        place = {"workers": [self._owners[owner]], "allow_other_workers": True}
        with _as_limit():
            return self._client.submit(function, *arguments, pure=False, **place)

    def _results(self, futures: list[Any]) -> Job[list[Any]]:
        while not all(future.done() for future in futures):
            time.sleep(POLL_SECONDS)
            yield
        try:
            return self._client.gather(futures)
        except Exception as error:
            failure = error
        yield from self._recover(failure)
        raise LimitReached(cluster_failed(repr(failure))) from failure

    def _recover(self, failure: Exception) -> Job[None]:
        """Raise what lets the search begin again, or the user's own exception."""
        if isinstance(failure, Unfit) and isinstance(failure.args[0], Stale):
            self._shipment.answer(failure.args[0])
            raise StartOver
        if isinstance(failure, Unfit):
            raise FallBack(failure.args[0])
        if isinstance(failure, Stuck):
            yield from self._crew.piles_of(failure.args[1], 1)
            yield from self._crew.find(Layer(1, dict(enumerate(failure.args[1]))), None)
            if self._program and portable_packing(self._program) != self._packing:
                raise StartOver


@contextmanager
def _as_limit() -> Iterator[None]:
    try:
        yield
    except LimitReached:
        raise
    except Exception as error:
        raise LimitReached(cluster_failed(repr(error))) from error


def _shares_of(layers: Sequence[SharedLayer], owner: int) -> list[Any]:
    return [layer.shares[owner] for layer in layers]


class _Relay:
    """Stands for Dask's client, with any other executor. There, all data passes through the calling process."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def scheduler_info(self, n_workers: int) -> dict[str, Any]:
        count = getattr(self._executor, "_max_workers", 1)
        return {"workers": {worker: {"nthreads": 1, "memory_limit": 0} for worker in range(count)}}

    def submit(self, function: Callable[..., Any], *arguments: Any, **placement: Any) -> Future[Any]:
        """As in Dask, a task fails with the error of one that it needs."""
        try:
            values = self.gather(arguments)
        except Exception as error:
            (failed := Future[Any]()).set_exception(error)
            return failed
        return self._executor.submit(function, *values)

    def gather(self, value: Any) -> Any:
        if type(value) in (list, tuple):
            return [*map(self.gather, value)]
        return value.result() if isinstance(value, Future) else value

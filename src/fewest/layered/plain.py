"""A lane of Python, for functions that are not compiled.

A block is a count, the hashes of its states, and then the states as compressed data. Most blocks share no hash with
the states that are being settled, and so are not decoded. A pile has such a block for each shard.
"""

import json
import zlib
from array import array
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import partial
from itertools import accumulate
from numbers import Number
from typing import Any

from fewest.costs import checked_heuristic, step_cost
from fewest.layered.blocks import Block, Bytes, Pile
from fewest.layered.lane import Lane, Repair, Tally, Walk
from fewest.limits.limiter import LimitReached
from fewest.messages import Message
from fewest.parallel.codec import Codec, Unstorable
from fewest.problem import Moves, Problem, State, goal_test

MIXER, WORD_MASK = 0x9E3779B97F4A7C15, (1 << 64) - 1


class PlainLane(Lane):
    state_bytes = 300  # roughly, with its entries in a few dicts and lists
    part_states = 128

    def __init__(self, problem: Problem, codec: Codec, *, is_portable: bool) -> None:
        """If it `is_portable`, other processes can read its blocks."""
        self._moves, self._is_goal, self._codec = problem.moves, goal_test(problem), codec
        self._key: Callable[[State], Hashable] = problem.key or (lambda state: state)
        self._hash = portable_hash if is_portable else hash
        self._tray: dict[Hashable, State] = {}
        self._estimate = problem.heuristic and checked_heuristic(problem.heuristic)
        self._expanded, self._generated, self._uneven, self._least_dropped = Tally()
        self._room = 0
        self.latest: tuple[Moves, State] | None = None  # the expansion, to explain an error in it

    @property
    def in_tray(self) -> int:
        return len(self._tray)

    def take_tally(self) -> Tally:
        tally = Tally(self._expanded, self._generated, self._uneven, self._least_dropped)
        self._expanded, self._generated, self._uneven, self._least_dropped = Tally()
        return tally

    def make_tray(self, states: int) -> None:
        self._room = states

    def take(self, states: Sequence[State]) -> None:
        for state in states:
            self._tray.setdefault(self._key(state), state)

    def take_block(self, block: Bytes, empty_tray: Callable[[], None]) -> None:
        if len(self._tray) >= self._room:
            empty_tray()
        self.take(self.states(block))

    def expand(self, block: Bytes, most_estimate: float, empty_tray: Callable[[], None]) -> Walk:
        tray, key, moves = self._tray, self._key, self._moves
        for state in self.states(block):
            self.latest = moves, state
            for step in moves(state):
                if len(step) != 2 and step_cost(step) != 1:
                    self._uneven = True
                self._generated += 1
                if self._estimate and (estimate := self._estimate(step[1])) > most_estimate:
                    self._least_dropped = min(self._least_dropped, estimate)
                    continue
                tray.setdefault(key(step[1]), step[1])
                if len(tray) >= self._room:
                    empty_tray()
            self._expanded += 1
            yield None

    def find(self, block: Bytes, child: Bytes | None) -> Generator[Repair | None, None, Block | None]:
        is_met = self._is_goal if child is None else partial(self._leads_to, self._key(*self.states(child)))
        for state in self.states(block):
            if is_met(state):
                return Block(1, self._written(self._hashes([self._key(state)]), [state]))
            yield None
        return None

    def _leads_to(self, child_key: Hashable, state: State) -> bool:
        # A list, as a generator that undoes its moves must run to its end.
        return child_key in [self._key(step[1]) for step in self._moves(state)]

    def pile(self, bits: int) -> Pile:
        shards: dict[int, tuple[list[int], list[State]]] = {}
        for hashed, state in zip(self._hashes(self._tray), self._tray.values(), strict=True):
            hashes, states = shards.setdefault(hashed >> 64 - bits, ([], []))
            hashes.append(hashed)
            states.append(state)
        parts = [self._written(*shards[shard]) if shard in shards else b"" for shard in range(1 << bits)]
        self._tray.clear()
        return Pile(0, array("Q", accumulate(map(len, parts), initial=0)), 1, b"".join(parts))

    def settle(
        self, bits: int, parts: Iterable[Bytes], known: Iterable[Bytes], earlier: Bytes | None, batch: int
    ) -> Block | None:
        new: dict[Hashable, tuple[int, State]] = {}
        for part in parts:
            new |= self._entries(part)
        hashes = {hashed for hashed, _ in new.values()}
        for block in known:
            if not hashes.isdisjoint(_hashes_in(block)):
                for key in map(self._key, self.states(block)):
                    new.pop(key, None)
        if not new:
            return None
        if earlier is not None:
            new |= self._entries(earlier)
        return Block(len(new), self._written(*zip(*new.values(), strict=True)))

    def states(self, block: Bytes, most: int | None = None) -> list[State]:
        text = zlib.decompress(block[8 * (1 + len(_hashes_in(block))) :])
        return self._codec.decode(json.loads(text))[:most]

    def _entries(self, block: Bytes) -> Iterator[tuple[Hashable, tuple[int, State]]]:
        states = self.states(block)
        return zip(map(self._key, states), zip(_hashes_in(block), states, strict=True), strict=True)

    def _hashes(self, keys: Iterable[Hashable]) -> list[int]:
        return [hashed * MIXER & WORD_MASK for hashed in map(self._hash, keys)]

    def _written(self, hashes: Sequence[int], states: Sequence[State]) -> bytes:
        try:
            text = json.dumps(self._codec.encode(states))
        except (Unstorable, RecursionError) as cause:
            raise LimitReached(
                Message("layers-unstorable", "the states cannot be kept as data, as one is a {kind}", kind=str(cause))
            ) from None
        return array("Q", [len(states), *hashes]).tobytes() + zlib.compress(text.encode(), 1)


def _hashes_in(block: Bytes) -> Sequence[int]:
    view = memoryview(block)
    return view[8 : 8 + 8 * view[:8].cast("Q")[0]].cast("Q")


def portable_hash(value: Any) -> int:
    """The same for equal values, and in every process, which `hash` is not. What it does not know counts as 0."""
    method: object = type(value).__hash__
    if method is int.__hash__:
        return hash(value)
    if method is tuple.__hash__:
        return hash((*map(portable_hash, value),))
    if method is frozenset.__hash__:
        return hash(frozenset(map(portable_hash, value)))
    if method is str.__hash__:
        return zlib.crc32(value.encode(errors="surrogatepass"))
    if method is bytes.__hash__:
        return zlib.crc32(value)
    if isinstance(value, Number):
        return hash(value)
    if method is Enum.__hash__:
        return portable_hash(value.name)
    if is_dataclass(value) and _is_generated(type(value).__eq__):
        return portable_hash((*(getattr(value, field.name) for field in fields(value) if field.compare),))
    return 0


def _is_generated(method: Any) -> bool:
    return getattr(getattr(method, "__code__", None), "co_filename", "") == "<string>"

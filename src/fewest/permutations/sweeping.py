"""Visits every state that a puzzle's home can reach, a layer at a time, in two bits for each rank."""

import threading
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, compress
from math import comb

from fewest.engine.arrays import BYTE, WORD, Array, zeros
from fewest.permutations.balls import words
from fewest.permutations.effort import Effort
from fewest.permutations.groups import inverse
from fewest.permutations.kernels.marking import (
    MARKED,
    PAIR,
    RANKS_A_PAIR,
    SEEN,
    Lanes,
    Steps,
    count_marked,
    halve,
    mark,
    turn_layer,
    write_layer,
)
from fewest.permutations.kernels.ranks import LANES, POSITIONS, Pieces
from fewest.permutations.kernels.rows import BLOCK_BYTES
from fewest.permutations.ranking import Orbit, Ranking

PAIRS_A_TASK, PAIRS_A_PASS = 1 << 11, 1 << 18  # that are stepped from, or only read and written
INWARD_RATIO = 1.5  # of the ranks left to the current layer, below which it is less work to step from those


class Sweep:
    def __init__(self, ranking: Ranking, effort: Effort) -> None:
        """Raises `LimitReached`, as its methods do."""
        self._ranking, self._effort, self._pairs = ranking, effort, range(-(-ranking.size // RANKS_A_PAIR))
        self._pieces, generators = _pieces(ranking), ranking.puzzle.generators
        self._outward, self._inward = _steps(ranking, generators), _steps(ranking, [*map(inverse, generators)])
        self._bits, self.layers = effort.zeros(len(self._pairs) * PAIR, WORD), [1]
        if used := ranking.size % RANKS_A_PAIR:
            self._bits[-PAIR + SEEN] = -1 << used  # no step leads to these, and none is taken from them
        pair, bit = divmod(ranking.reader.rank(ranking.puzzle.home), RANKS_A_PAIR)
        self._bits.cast(BYTE).cast("Q")[pair * PAIR + MARKED] = 1 << bit
        turn_layer(self._bits, pair, pair + 1)

    def advance(self) -> bool:
        """Make the next layer the current one, unless it is empty."""
        bits, effort, own = self._bits, self._effort, threading.local()
        left = self._ranking.size - sum(self.layers)
        is_inward = left < INWARD_RATIO * self.layers[-1]
        steps, sources = (self._inward, left) if is_inward else (self._outward, self.layers[-1])

        def task(first: int, last: int) -> int:
            own.lanes = lanes = getattr(own, "lanes", None) or _lanes(self._pieces.total)
            return mark(self._pieces, steps, bits, (first, last), is_inward, lanes)

        sparseness = self._ranking.size // max(1, sources)
        effort.work.generated += sum(effort.share(task, self._pairs, min(PAIRS_A_TASK * sparseness, PAIRS_A_PASS)))
        effort.work.expanded += self.layers[-1]
        if count := sum(effort.share(partial(count_marked, bits), self._pairs, PAIRS_A_PASS)):
            effort.limiter.check(sum(self.layers) + count)
            for first in self._pairs[::PAIRS_A_PASS]:  # no limit may leave it half turned
                turn_layer(bits, first, min(first + PAIRS_A_PASS, len(self._pairs)))
            self.layers.append(count)
        effort.work.stored = sum(self.layers)
        return count > 0

    def ranks(self) -> Iterator[int]:
        """Of the current layer."""
        bits = self._bits.cast(BYTE).cast("Q")
        for start in self._pairs[::PAIRS_A_TASK]:
            marks = bits[start * PAIR + MARKED : (start + PAIRS_A_TASK) * PAIR : PAIR]
            if not marks.tobytes().strip(b"\0"):  # most parts of a last layer are empty, and this tells quickly
                continue
            for pair in compress(self._pairs[start:], marks):
                word = bits[pair * PAIR + SEEN] & bits[pair * PAIR + MARKED]
                yield from (pair * RANKS_A_PAIR + bit for bit in range(RANKS_A_PAIR) if word >> bit & 1)

    def write(self, entries: Array, entry: int) -> None:
        """For each rank of the current layer. It does not stop half way."""
        for first in self._pairs[::PAIRS_A_PASS]:
            last = min(first + PAIRS_A_PASS, len(self._pairs))
            write_layer(self._bits, first, last, entries, entry, zeros(RANKS_A_PAIR, WORD))


def halve_entries(entries: bytearray) -> None:
    """Put two in each byte. Their number is even."""
    halve(memoryview(entries), len(entries) // 2)
    del entries[len(entries) // 2 :]


def _pieces(ranking: Ranking) -> Pieces:
    digits, rows = ranking.digits, []
    starts = [*accumulate((len(digit.kind.homes) for digit in digits), initial=0)]
    for digit, start, end in zip(digits, starts, starts[1:], strict=False):
        orbit = digit.orbit
        orbit_start, blocks = start - (len(orbit.slots) - digit.free), max(orbit.places) // BLOCK_BYTES + 1
        rows += [(orbit_start, start, end, orbit.shift, len(digit.kind.looks), digit.radix, blocks)] * (end - start)
    most = max(len(digit.kind.homes) for digit in digits)
    choose = (min(comb(slots, chosen), ranking.size) for chosen in range(most + 1) for slots in range(POSITIONS))
    return Pieces(len(rows), words(choose), *map(words, zip(*rows, strict=True)))


def _steps(ranking: Ranking, generators: Sequence[bytes]) -> Steps:
    def table(orbit: Orbit, generator: bytes) -> bytes:
        places = (orbit.places.get(position) for position in range(max(orbit.places) + 1))
        return bytes(0 if place is None else orbit.positions[generator[place]] for place in places).ljust(POSITIONS)

    tables = (table(digit.orbit, each) * len(digit.kind.homes) for each in generators for digit in ranking.digits)
    return Steps(len(generators), memoryview(b"".join(tables)))


def _lanes(pieces: int) -> Lanes:
    positions, moved = zeros(pieces * LANES, BYTE), zeros(pieces * LANES, BYTE)
    return Lanes(zeros(LANES, WORD), positions, zeros(LANES, WORD), moved, zeros(2 * LANES, BYTE))

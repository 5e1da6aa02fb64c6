"""Distances by the ranks of their patterns."""

import json
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from fewest.diskcache import TABLES
from fewest.permutations.shapes import Shape
from fewest.problem import Cost

FEWEST_PATTERNS = 100_000  # a smaller table stays a dict, in which the interpreter looks up faster
FARTHEST = 254  # steps


class Numbering(Protocol):
    size: int

    def rank(self, items: Sequence[Any]) -> int:
        """Items that are no pattern of the table get -1, or any rank."""

    def items(self, rank: int) -> list[Any]: ...


class Packed:
    """An entry has `bits`, and is 0 for no pattern or else one more than its steps. Looking one up compiles."""

    def __init__(
        self, shape: Shape, numbering: Numbering, entries: bytes, *, count: int, bits: int = 8, step: Cost = 1
    ) -> None:
        self.shape, self.depth, self.width = shape, shape.depth, shape.size
        self.numbering, self.entries, self.count, self.bits, self.step = numbering, entries, count, bits, step

    def get(self, pattern: Any, default: Cost) -> Cost:
        """For a pattern that it lacks, this may give another's distance. That is no more than its own."""
        items = flat(pattern, self.depth)
        rank = self.numbering.rank(items) if len(items) == self.width else -1
        entry = self.entry(rank) if rank >= 0 else 0
        return (entry - 1) * self.step if entry else default

    def entry(self, rank: int) -> int:
        at = rank * self.bits
        return self.entries[at >> 3] >> (at & 7) & (1 << self.bits) - 1


def flat(pattern: Any, depth: int) -> Any:
    """At a depth of 0, it opens every tuple."""
    if depth == 1:
        return pattern
    if depth == 0 and not isinstance(pattern, tuple):
        return [pattern]
    return [item for part in pattern for item in flat(part, max(0, depth - 1))]


class PackedTable(Mapping[Hashable, Cost]):
    def __init__(self, packed: Packed) -> None:
        self._packed = packed

    def __len__(self) -> int:
        return self._packed.count

    def __iter__(self) -> Iterator[Hashable]:
        packed = self._packed
        ranks = filter(packed.entry, range(packed.numbering.size))
        return (packed.shape.state(iter(packed.numbering.items(rank))) for rank in ranks)

    def __getitem__(self, pattern: Hashable) -> Cost:
        packed = self._packed
        items = packed.shape.items(pattern)
        distance = None if items is None else packed.get(pattern, None)
        if distance is None or packed.numbering.items(packed.numbering.rank(items or ())) != items:
            raise KeyError(pattern)
        return distance


def keep(name: str, entries: bytes | bytearray, **notes: Any) -> None:
    """The notes go on a last line."""
    TABLES.write(name, b"\n".join([entries, json.dumps(notes).encode()]))


def kept(name: str) -> tuple[bytes, dict[str, Any]] | None:
    """The notes stay after the entries, as to cut them off would take a copy."""
    data = TABLES.read(name)
    return data and (data, json.loads(data[data.rindex(b"\n") :]))

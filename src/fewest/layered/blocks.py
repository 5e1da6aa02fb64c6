"""Layers and piles. Only a lane knows what their bytes mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol, TypeAlias

Bytes: TypeAlias = Any  # a buffer


class Kept(Protocol):
    """Bytes in memory or in a file, which are read by slicing."""

    def __len__(self) -> int: ...

    def __getitem__(self, part: slice, /) -> Bytes: ...


@dataclass(frozen=True, slots=True)
class Block:
    size: int  # in states
    data: Kept

    def __reduce__(self) -> tuple[Any, ...]:
        return Block, (self.size, bytearray(self.data[:]))


@dataclass(eq=False)
class Layer:
    """A set of states: those at one distance from the start, or some such layers merged."""

    bits: int  # that name a shard; at least 1
    blocks: dict[int, Block] = field(default_factory=dict)  # by shard; none is empty
    size: int = 0
    is_local: ClassVar[bool] = True

    def __sizeof__(self) -> int:
        """By this, Dask chooses what to spill."""
        return sum(len(block.data) for block in self.blocks.values())

    def whole(self) -> "Layer":
        """With all its blocks in this process."""
        return self

    def put(self, shard: int, block: Block) -> None:
        """One thread at a time."""
        self.size += block.size - (self.blocks[shard].size if shard in self.blocks else 0)
        self.blocks[shard] = block

    def clear(self) -> None:
        self.blocks, self.size = {}, 0

    def parts(self, size: float) -> Iterator["Layer"]:
        """Of whole blocks, with about so many states in each."""
        part = Layer(self.bits)
        for shard, block in self.blocks.items():
            if part.size >= size:
                yield part
                part = Layer(self.bits)
            part.put(shard, block)
        if part.size:
            yield part

    def over(self, shard: int, bits: int) -> Iterator[Bytes]:
        """The blocks that may have states of a shard which is named by so many bits."""
        first, last = shard << self.bits >> bits, ((shard + 1 << self.bits) - 1) >> bits
        return (self.blocks[own].data[:] for own in range(first, last + 1) if own in self.blocks)


class Pile(NamedTuple):
    first: int  # shard
    bounds: Sequence[int]  # of the shards from that one on, in units
    unit: int  # bytes
    data: Kept

    def part(self, first: int, end: int) -> Bytes:
        """For a range of shards."""
        own_first, bounds, unit, data = self
        return data[unit * bounds[first - own_first] : unit * bounds[end - own_first]]

    def bytes_in(self, first: int, end: int) -> int:
        return self.unit * (self.bounds[end - self.first] - self.bounds[first - self.first])

    def within(self, first: int, end: int) -> "Pile":
        """That part as a pile in memory."""
        bounds = self.bounds[first - self.first : end + 1 - self.first]
        return Pile(first, [bound - bounds[0] for bound in bounds], self.unit, memoryview(self.part(first, end)))

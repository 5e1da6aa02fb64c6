"""What the layered search asks of one thread."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple, Protocol, TypeAlias

from fewest.layered.blocks import Block, Bytes, Pile
from fewest.problem import State

Repair: TypeAlias = Callable[[], None]  # to be called while no other lane runs, before its walk goes on
Walk: TypeAlias = Iterator[Repair | None]


class StartOver(Exception):
    """The layers so far are of no more use, as when the packing has widened and so changed every key."""


class Tally(NamedTuple):
    expanded: int = 0
    generated: int = 0
    uneven: bool = False  # whether a step has not cost 1
    least_dropped: float = inf  # of the estimates of the children that were not kept


def summed(tallies: Iterable[Tally]) -> Tally:
    expanded, generated, uneven, dropped = zip(Tally(), *tallies, strict=True)
    return Tally(sum(expanded), sum(generated), any(uneven), min(dropped))


class Lane(Protocol):
    """Between its methods it keeps only its tray and its tally. A walk of its own may be paused meanwhile."""

    state_bytes: int  # of memory, for each state in its tray or being settled
    part_states: int  # that one shard of a pile should have, to repay handling it

    @property
    def in_tray(self) -> int: ...

    def take_tally(self) -> Tally:
        """Since it was last taken."""

    def make_tray(self, states: int) -> None: ...

    def take(self, states: Sequence[State]) -> None:
        """Put them in the tray."""

    def take_block(self, block: Bytes, empty_tray: Callable[[], None]) -> None: ...

    def expand(self, block: Bytes, most_estimate: float, empty_tray: Callable[[], None]) -> Walk:
        """Put the children in the tray, but for those of a higher estimate."""

    def find(self, block: Bytes, child: Bytes | None) -> Generator[Repair | None, None, Block | None]:
        """A block of one state: a goal, or else a parent of the state in the block `child`."""

    def pile(self, bits: int) -> Pile:
        """Empty the tray."""

    def settle(
        self, bits: int, parts: Iterable[Bytes], known: Iterable[Bytes], earlier: Bytes | None, batch: int
    ) -> Block | None:
        """For one shard: the states of some piles that are in no known block, with those of an earlier round's block.

        It gives None if none is new. It should take in no more than about `batch` states before dropping repeats.
        """

    def states(self, block: Bytes, most: int | None = None) -> list[State]: ...

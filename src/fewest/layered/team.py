"""What the layered search asks of the threads of this process, or of the workers of a cluster."""

from collections.abc import Callable, Generator, Sequence
from typing import Protocol, TypeAlias, TypeVar

from fewest.layered.blocks import Block, Layer
from fewest.layered.lane import Tally
from fewest.problem import State

Answer = TypeVar("Answer")
Job: TypeAlias = Generator[None, None, Answer]  # it yields where no thread is running


class Team(Protocol):
    """Holds layers, and makes one from another."""

    deadline: float  # by which a job should next yield
    # It is told the reason, and may empty some layers, before `MemoryIsFull` is raised.
    when_full: Callable[[str], None] | None = None

    def take_tally(self) -> Tally: ...

    def first(self, states: Sequence[State]) -> Job[Layer]: ...

    def new_layer(self, states: float, children: float) -> Layer:
        """An empty one, for about so many states out of so many children."""

    def grow(self, layer: Layer, last: Layer, known: Sequence[Layer], most_estimate: float) -> Job[None]:
        """Add the children of the `last` layer that are in no known one, and have no higher estimate."""

    def merged(self, layers: Sequence[Layer]) -> Job[Layer]: ...

    def find(self, layer: Layer, child: Block | None) -> Job[Block | None]:
        """As a lane does."""

    def adopted(self, layer: Layer) -> Job[Layer]:
        """For one that has been loaded in this process."""

    def states(self, block: Block, most: int | None = None) -> list[State]: ...

"""What the driver, the checks and the readers of results may ask of an engine."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from math import inf
from typing import TYPE_CHECKING, Any, Protocol

from fewest.algorithms.containers import Handle, declared_for
from fewest.algorithms.record import Plan, W
from fewest.algorithms.report import Report
from fewest.costs import plain
from fewest.limits.limiter import Limiter
from fewest.problem import Cost, Moves, State

if TYPE_CHECKING:
    from fewest.engine.packing import Image, Source

ABSENT: Any = object()  # the handle of a state that is not stored
OLD_SHARE = 8  # one in this many states of a sample is old


class Engine(Protocol[W]):
    """It holds one search. Its states are read only while that is paused or over."""

    name: str  # as results give it
    plan: Plan[W]
    sides: list[Any]  # the workspace, and then its `reverse` if it has one
    second_slice: int  # expansions, at most
    brief_slice: int  # expansions that are not worth a thread to watch them
    packs_costs: bool = False  # whether its workspace holds tuples or times as numbers, which only `cost` can read
    may_count_twice: bool = False  # whether `stored` may include a state that was forgotten and met again
    setup_seconds: float = 0.0  # spent within the last slice on other work than searching

    def advance(self, expansions: int) -> Report:
        """Run the algorithm until it has made about so many more, or has an outcome."""

    def hurry(self) -> None:
        """Pause at the next state. Another thread may call this."""

    def stored(self) -> int: ...

    def handles(self, side: int = 0) -> Any:
        """A sized and reversible view of the stored states, oldest first. Those of the other side may be among them.

        An engine that is no `TableEngine` may show only a sample, here and in all that rests on this.
        """

    def handle(self, state: State) -> Handle:
        """Or `ABSENT`."""

    def states(self, handles: Sequence[Handle]) -> list[State]: ...

    def nearest_path(self) -> Iterable[State]:
        """To the state of least estimate so far."""

    # An engine may leave the rest as it is.

    @property
    def workspace(self) -> W:
        return self.sides[0]

    @property
    def is_in_python(self) -> bool:
        """Whether Python is running the user's functions, so that an exception can end them."""
        return True

    def latest_expansion(self) -> tuple[Moves, State] | None:
        """The function and the state, if the algorithm read those steps unchecked."""
        return None

    def python_states(self) -> int:
        """How many of the stored states are Python's objects, whose memory was taken without asking."""
        return 0

    def growth_bytes(self) -> int:
        """What it may take at any moment without asking."""
        return 0

    def use_threads(self, count: int) -> bool:
        """Says whether several can run the user's functions at once."""
        return False

    def cost(self, held: Cost) -> Cost:
        """The inverse of `exactly`."""
        return plain(held)

    def exactly(self, cost: Cost) -> Cost:
        """As it holds a cost."""
        return cost

    def for_saving(self) -> Engine[W]:
        """One that holds all of the search, also what other workers are at."""
        return self

    def image(self) -> tuple[Image, dict[str, Any]] | None:
        """The search as it is packed, with its own arrays by name."""
        return None

    def load_image(self, image: Image, source: Source) -> bool:
        """Before the search begins. False if it packs states in another way."""
        return False

    def give_way(self) -> bool:
        """At a pause, to code of the user's. False if what the functions write to is not up to date just now."""
        return True

    def close(self) -> None:
        """The search will not go on, though its states may still be read."""
        return

    def declared(self, *forms: str) -> Any:
        return declared_for(self.plan, *forms)

    def state(self, handle: Handle) -> State:
        return self.states([handle])[0]

    def representative(self, state: State) -> State:
        """The stored state that stands for this one, if there is any."""
        return state if (handle := self.handle(state)) is ABSENT else self.state(handle)

    def has(self, state: State) -> bool:
        """Whether the search from the start has stored it."""
        handle, tables = self.handle(state), (getattr(self.workspace, name) for name in self.declared("table"))
        return handle is not ABSENT and any(handle in table for table in tables)

    def cost_of(self, state: State) -> Cost:
        """Its g, or infinity if the search from the start has none for it. Breadth-first search keeps none."""
        costs, handle = vars(self.workspace).get("costs"), self.handle(state)
        return inf if costs is None or handle is ABSENT else self.cost(costs.get(handle, inf))

    def sample(self, count: int, side: int = 0) -> list[State]:
        """Up to `count` stored states: the newest, and a few of the oldest."""
        handles = self.handles(side)
        oldest = min(count // OLD_SHARE, max(0, len(handles) - count))
        return self.states([*islice(reversed(handles), count - oldest), *islice(handles, oldest)])

    def spread(self, count: int, side: int = 0) -> list[State]:
        """Up to `count` stored states, from the newest back to the oldest."""
        handles = self.handles(side)
        return self.states([*islice(reversed(handles), 0, None, 1 + len(handles) // count)])

    def frontier(self, most: int) -> list[tuple[State, Cost]]:
        """The first open states that have a g, with that, in the order in which they would be taken."""
        entries = [*islice(self.open_entries(), most)]
        return [*zip(self.states([handle for handle, _ in entries]), (self.cost(g) for _, g in entries), strict=True)]

    def open_entries(self) -> Iterator[tuple[Handle, Cost]]:
        held, costs = vars(self.workspace), vars(self.workspace).get("costs", {})
        queued = ((state, costs[state]) for name in self.declared("queue") for state in held[name] if state in costs)
        stacked = (entry[:2] for name in self.declared("stack") for entry in reversed(held[name]) if not entry[2])
        heaped = ((entry[4], entry[3]) for name in self.declared("heap") for entry in held[name])
        return ((state, g) for state, g in chain(queued, stacked, heaped) if g <= costs.get(state, g))


class Engines(Protocol):
    """The two between which a plan's search moves."""

    def interpreted(self, plan: Plan[Any], limiter: Limiter) -> Engine[Any]: ...

    def build(self, plan: Plan[Any]) -> Any:
        """The `Build` of the kernels that the compiled one needs."""

    def compiled(self, plan: Plan[Any], limiter: Limiter, program: Any) -> Engine[Any]: ...


class TableEngine(Engine[W], Protocol[W]):
    """It runs the algorithm's own function, and can list and look up every state that it has stored."""

    def adopt(self, states: list[State]) -> Sequence[Handle]:
        """Before the search begins, store these in order. They begin with the starts of each side."""

    def numbers(self, handles: Collection[Handle]) -> Any:
        """Maps all the stored handles, which are given in order, to their positions."""

"""Keeps a search's packed states in step with its compiled program, which may have to change as it runs.

No other part of this engine touches a program.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from time import perf_counter
from typing import Any, NamedTuple, Protocol

from fewest.compiler.errors import FallBack
from fewest.compiler.ir.runtime import Cause
from fewest.engine.arrays import WORD, Array, address_of, enlarged, zeros
from fewest.engine.columns import CostColumn, NumberColumn, reserve
from fewest.engine.kernels import Kernels
from fewest.engine.packing import Packing
from fewest.engine.registry import Registry
from fewest.limits.limiter import Limiter, LimitReached
from fewest.problem import Problem, State

DECODED_WORDS = 1 << 14  # at a time, which stays in the processor's cache and lets Ctrl-C be heard
FEWEST_LOOK_UPS, STATES_PER_LOOK_UP = 2000, 12  # that repay listing all the states
BYTES_PER_LISTED_WORD = 2000  # at most, with room to spare


class Program(Protocol):
    """A problem's functions in machine code. Each is `status = f(key, out, room, context)`; a key is a packed state.

        role        writes to `out`                                          status
        moves       for each step, its cost as a double and its child's key  the number of steps, at most `room`
        backward    the same                                                 the same
        goal        nothing                                                  1 for a goal, else 0
        heuristic   the estimate, as a double                                0
        dominance   its group's hash, a spare word, its amounts as doubles   the number of amounts, at most `room`
        same_group  nothing; `out` is a second key                           1 if both are of one group, else 0
        equal       nothing; `out` is a second key                           1 if both are one state, else 0

    A negative status is a trip: the function cannot answer for this state. -1 means only that `room` was too small,
    which the engine sees to. A function may be called on a state more than once, and on one that is never expanded.

    If there is an `equal`, a key's first word is its hash, and `equal` is asked about keys that share only that.
    """

    @property
    def problem(self) -> Problem: ...

    @property
    def key_bits(self) -> int:
        """A key takes whole 64-bit words, at least one, and its other bits are 0."""

    @property
    def cost_form(self) -> int:
        """Not 0 if a cost stands for a tuple or a duration."""

    @property
    def generation(self) -> int:
        """It rises, within `repair` or `encode`, when the packing or an address changes."""

    @property
    def is_parallel(self) -> bool:
        """Whether several threads may run the functions at once."""

    def call(self, role: str, key: Any, out: Any, room: int) -> int:
        """On thread 0."""

    def address(self, role: str) -> int:
        """0 if there is no such function."""

    def context(self, thread: int) -> int:
        """The address of the working memory for thread 0, 1 and so on, valid for this generation."""

    def encode(self, state: State) -> bytes | None:
        """None for a state that cannot be stored, and so has never been seen."""

    def encode_all(self, states: Sequence[State]) -> bytes:
        """Their keys, in a packing that changes to hold them if it must. It may raise `FallBack`."""

    def decode(self, address: int, count: int) -> list[State]: ...

    def give_back(self, *, if_cheap: bool = False) -> bool:
        """Bring the outside objects that the functions write to up to date, as `decode` does, or say not."""

    def repair(self, role: str, status: int, key_address: int) -> bytes | bool | float | None:
        """Python's own answer for a state that has just tripped on thread 0, or None to have it tried again.

        The answer for moves is their rows. No compiled code is running meanwhile. It may raise `FallBack`.
        """

    def repack(self, address: int, count: int) -> Any:
        """A buffer of these keys, converted from the generation before. Only after this is `key_bits` final."""

    def packing(self) -> tuple[Any, ...] | None:
        """The fields of a `Packing`."""

    def adopt(self, fields: list[list[int]], letters: str, bits: int) -> None:
        """Begin a generation that packs as one with these has, and take the stored keys to be of it."""


class Functions(NamedTuple):
    moves: int
    goal: int
    heuristic: int
    context: int


class Store:
    def __init__(self, program: Program, kernels: Kernels, limiter: Limiter) -> None:
        self._program, self.problem, self.kernels, self.limiter = program, program.problem, kernels, limiter
        self.generation = program.generation  # of the stored keys
        self.repacking_seconds, self.cost_form = 0.0, program.cost_form
        self.is_repairing = False
        self._listed: dict[State, int] = {}
        self._look_ups = 0
        self.columns: list[NumberColumn | CostColumn] = []
        self.registry = Registry(kernels, limiter)
        self.registry.adopt(b"", program.key_bits, program.address("equal"))
        self.grow(2)

    @property
    def is_current(self) -> bool:
        """False if `encode` has changed the packing, and the stored keys have yet to follow."""
        return self._program.generation == self.generation

    def functions(self, role: str) -> Functions:
        """For the workspace whose moves have this role."""
        program = self._program
        return Functions(
            program.address(role), program.address("goal"), program.address("heuristic"), program.context(0)
        )

    def address(self, role: str) -> int:
        return self._program.address(role)

    def helper_contexts(self, threads: int) -> list[int]:
        """For all of these threads but the first, or for none if only one may run the functions."""
        with suppress(MemoryError, LimitReached):  # there is no address space for their arenas
            return [*map(self._program.context, range(1, threads))] if self._program.is_parallel else []
        return []

    def goal_key(self) -> "Array | None":
        key = None if callable(self.problem.goal) else self._key_of(self.problem.goal)
        return None if key is None else enlarged(memoryview(key).cast("q"), self.registry.words)

    def add(self, state: State) -> int:
        if (key := self._key_of(state)) is None:
            raise FallBack(f"compiled code cannot hold the state {state!r}")
        if self.registry.size.count + 1 >= self.registry.limit:
            self.grow(2)
        return self.registry.number_of(key, self._program.context(0), add=True)

    def _key_of(self, state: State) -> bytes | None:
        """Encoding may widen the packing, and the stored keys must follow before this one meets them."""
        key = self._program.encode(state)
        if self._repack():
            self.grow(0)
        return key

    def hold(self, states: Sequence[State]) -> None:
        """These must all differ. They replace what is stored."""
        self.unlist()
        keys, registry = memoryview(self._program.encode_all(states)).cast("q"), self.registry
        self._repack()
        self.grow(len(states))
        registry.keys[: len(keys)], registry.size.count = keys, len(states)
        registry.rebuild(within_limits=False)

    def packing(self) -> Packing | None:
        """Of the stored keys, if it can be told."""
        self._repack()
        described = self._program.packing()
        return Packing(*described) if described else None

    def hold_packed(self, packing: Packing, count: int, fill: Callable[[Array], None]) -> None:
        """Keys in a packing that is like this one replace what is stored."""
        program, registry = self._program, self.registry
        self.unlist()
        program.adopt(packing.fields, packing.letters, packing.bits)
        self.generation, registry.size.count = program.generation, 0
        registry.adopt(b"", program.key_bits, program.address("equal"))
        self.grow(count)
        fill(registry.keys)
        registry.size.count = count
        if packing.has_hash:  # which may have been another in the process that packed them
            registry.adopt(program.repack(address_of(registry.keys), count), program.key_bits, program.address("equal"))
        registry.rebuild()

    def number_of(self, state: State) -> int:
        """-1 for a state that has not been seen. A dict answers many times quicker than packing a state can."""
        if self._listed and (number := self._listed.get(state)) is not None:
            return number
        self._look_ups += 1
        if self._look_ups == FEWEST_LOOK_UPS + self.registry.size.count // STATES_PER_LOOK_UP:
            self._list_states()
        key = self._program.encode(state)
        self._repack()
        return -1 if key is None else self.registry.number_of(key, self._program.context(0))

    def _list_states(self) -> None:
        numbers = range(self.registry.size.count)
        if len(numbers) * self.registry.words * BYTES_PER_LISTED_WORD < self.limiter.spare_memory():
            self._listed = dict(zip(chain.from_iterable(self.batches(numbers)), numbers, strict=True))

    def unlist(self) -> None:
        """Before the search goes on, and may number states anew."""
        self._listed, self._look_ups = {}, 0

    def states(self, numbers: Sequence[int]) -> list[State]:
        return [*chain.from_iterable(self.batches(numbers))]

    def batches(self, numbers: Sequence[int]) -> Iterator[list[State]]:
        self._repack()
        step = 1 + DECODED_WORDS // self.registry.words
        for start in range(0, len(numbers), step):
            keys = self.registry.keys_of(part := numbers[start : start + step])
            yield self._program.decode(address_of(keys), len(part))

    def grow(self, more: int) -> None:
        registry = self.registry
        registry.resize(registry.size.count + more, sum(column.cells.itemsize for column in self.columns))
        for column in self.columns:
            reserve(column, registry)
        registry.rebuild()

    def repair(self, role: str, status: int, state: int) -> Any:
        """Python's answer for a state that tripped, or None to try again, perhaps in a new `generation`."""
        began, self.is_repairing = perf_counter(), True
        answer = self._program.repair(role, status, address_of(self.registry.keys) + 8 * self.registry.words * state)
        self.is_repairing = False
        if self._repack():
            answer = None
            self.grow(0)
            self.repacking_seconds += perf_counter() - began
        elif answer is None:
            self.repacking_seconds += perf_counter() - began if status == Cause.CROWDED else 0
            self.limiter.check()
        return answer

    def _repack(self) -> bool:
        """Whether there was need to. Ctrl-C may have cut a repair short, so all that reads keys comes here first."""
        program, registry = self._program, self.registry
        if program.generation == self.generation:
            return False
        registry.table, registry.is_built = zeros(0, WORD), False  # makes room for the second copy of the keys
        keys = program.repack(address_of(registry.keys), registry.size.count)
        registry.adopt(keys, program.key_bits, program.address("equal"))
        self.generation = program.generation
        return True

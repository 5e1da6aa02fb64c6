"""A lane of compiled code, on packed keys."""

from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from math import inf
from time import perf_counter
from typing import Any

from fewest.compiler.errors import FallBack
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.pages import zeroed
from fewest.engine import sorting
from fewest.engine.arrays import FLOAT, ID, WORD, Array, address_of, enlarged, zeros
from fewest.engine.batches import NO_ROOM
from fewest.engine.kernels import Kernel
from fewest.engine.packing import Packing
from fewest.engine.sorting import COUNT, DONE, FILTER_BITS, HIGHS_AT, MET, TRAY_IS_FULL, Sorter
from fewest.engine.store import DECODED_WORDS, Program
from fewest.layered.blocks import Block, Bytes, Pile
from fewest.layered.lane import Lane, Repair, StartOver, Tally, Walk
from fewest.problem import State

LEAST_HEAD_BITS = 24  # so that there are always enough to name a shard
FIRST_ROWS, MOST_ROW_WORDS = 64, 1 << 22
CALL_SECONDS = 0.001  # that one call of a kernel should last
LEAST_MAPPED_BYTES = 1 << 12  # larger blocks come straight from the system, which takes them back at once


class PackedLane(Lane):
    """For one generation of a program. Its methods may raise `FallBack` and `StartOver`."""

    part_states = 16

    def __init__(self, program: Program, thread: int) -> None:
        self._program, self._kernels, self._sorter = program, sorting.load(), (sorter := Sorter())
        goal = program.problem.goal
        self._goal_key = None if callable(goal) or program.address("goal") else program.encode(goal)
        self._generation, self._words = program.generation, max(1, -(-program.key_bits // 64))
        sorter.words, sorter.head_bits = self._words, min(64, max(program.key_bits, LEAST_HEAD_BITS))
        sorter.head_mask = -1 if sorter.head_bits == 64 else (1 << sorter.head_bits) - 1
        sorter.moves_function, sorter.goal_function = program.address("moves"), program.address("goal")
        sorter.equal_function, sorter.context = program.address("equal"), program.context(thread)
        sorter.wanted, sorter.known, sorter.records = (zeros(self._words, WORD) for _ in range(3))
        sorter.heuristic_function, sorter.estimate, sorter.least_dropped = (
            program.address("heuristic"),
            zeros(1, FLOAT),
            inf,
        )
        self._expanded, self.state_bytes, self._quota = 0, 8 * self._words, 1
        self._make_rows(FIRST_ROWS)
        self._make_room(FIRST_ROWS)
        self.make_tray(FIRST_ROWS)

    def take_tally(self) -> Tally:
        sorter = self._sorter
        tally = Tally(self._expanded, sorter.generated, bool(sorter.uneven), sorter.least_dropped)
        self._expanded, sorter.generated, sorter.uneven, sorter.least_dropped = Tally()
        return tally

    @property
    def in_tray(self) -> int:
        return self._sorter.in_tray

    def make_tray(self, states: int) -> None:
        if states != self._sorter.tray_room:
            self._sorter.tray, self._sorter.tray_room = zeros(states * self._words, WORD), states

    def _make_rows(self, rows: int) -> None:
        self._sorter.rows, self._sorter.most_rows = zeros(rows * (1 + self._words), WORD), rows

    def _make_room(self, count: int) -> None:
        """To sort so many records."""
        sorter = self._sorter
        if count * self._words > len(sorter.records):
            count += count // 4
            sorter.records = enlarged(sorter.records[: sorter.count * self._words], count * self._words)
            sorter.spare, sorter.ends = zeros(count * self._words, WORD), zeros(2 * count, ID)
            sorter.filter = zeros(1 + (2 * count << FILTER_BITS) // 64, WORD)

    def _call(self, kernel: Kernel, array: Bytes = None, number: int = 0) -> int:
        answer = kernel(self._sorter.address, 0 if array is None else address_of(array), number)
        if self._sorter.equal_tripped:
            raise FallBack("compiled code could not tell whether two states are equal")
        return answer

    def _check_packing(self) -> None:
        if self._program.generation != self._generation:
            raise StartOver

    # Filling the tray.

    def take(self, states: Sequence[State]) -> None:
        keys = memoryview(bytearray(self._program.encode_all(states))).cast("q")
        self._check_packing()
        self._call(self._kernels.scramble, keys, len(states))
        self._take_records(keys, lambda: None)

    def take_block(self, block: Bytes, empty_tray: Callable[[], None]) -> None:
        self._take_records(self._records(block), empty_tray)

    def _take_records(self, records: Array, empty_tray: Callable[[], None]) -> None:
        sorter, count = self._sorter, len(records) // self._words
        if sorter.in_tray + count > sorter.tray_room:
            self._clear_tray(count, empty_tray)
        sorter.tray[sorter.in_tray * self._words :][: len(records)] = records
        sorter.in_tray += count

    def _clear_tray(self, needed: int, empty_tray: Callable[[], None]) -> None:
        empty_tray()
        if needed > self._sorter.tray_room:
            self.make_tray(needed)

    def expand(self, block: Bytes, most_estimate: float, empty_tray: Callable[[], None]) -> Walk:
        self._sorter.seeks, self._sorter.most_estimate = False, most_estimate
        yield from self._scan(block, "moves", empty_tray)

    def find(self, block: Bytes, child: Bytes | None) -> Generator[Repair | None, None, Block | None]:
        sorter = self._sorter
        sorter.seeks = True
        if child is not None:
            sorter.wanted = self._records(child)
        elif self._goal_key:
            sorter.wanted = memoryview(bytearray(self._goal_key)).cast("q")
            self._call(self._kernels.scramble, sorter.wanted, 1)
        elif not sorter.goal_function:  # the goal does not fit the packing, as every state so far does
            return None
        if (key := (yield from self._scan(block, "goal" if child is None else "moves", lambda: None))) is None:
            return None
        sorter.records[: self._words], sorter.count = key, 1
        self._call(self._kernels.scramble, sorter.records, 1)
        return self._block()

    def _scan(
        self, block: Bytes, role: str, empty_tray: Callable[[], None]
    ) -> Generator[Repair | None, None, "Array | None"]:
        """Run a function on each key, and give the first that meets what is sought."""
        sorter, keys, words = self._sorter, self._keys(block), self._words
        kernel = self._kernels.find_goal if role == "goal" else self._kernels.expand
        while keys:
            began = perf_counter()
            done, status = self._call(kernel, keys, min(self._quota, len(keys) // words)), sorter.status
            if done == self._quota:
                self._quota = max(1, int(done * min(2, CALL_SECONDS / (perf_counter() - began + 1e-9))))
            key = keys[done * words :][:words]
            if status == TRAY_IS_FULL:
                self._clear_tray(sorter.most_rows, empty_tray)
            elif status == NO_ROOM:
                self._double_rows()
            elif status < 0:
                yield partial(self._repair, role, key, empty_tray)
                status = sorter.status
                done += status == DONE
            if status == MET:
                return key
            keys = keys[done * words :]
            self._expanded += 0 if sorter.seeks else done
            yield None
        return None

    def _double_rows(self) -> None:
        if len(self._sorter.rows) > MOST_ROW_WORDS:
            raise FallBack("one state has very many moves, and compiled code lists them all at once")
        self._make_rows(2 * self._sorter.most_rows)

    def _repair(self, role: str, key: Array, empty_tray: Callable[[], None]) -> None:
        """Python answers for a key that has tripped. The status stays negative if it is to be tried again."""
        program, sorter = self._program, self._sorter
        if (status := sorter.status) != Cause.CROWDED:  # else a call would only be a trial, whose writes are dropped
            status = program.call(role, address_of(key), address_of(sorter.rows), sorter.most_rows)
        answer = program.repair(role, status, address_of(key)) if status < NO_ROOM else None
        self._check_packing()
        if status >= 0 and role == "goal":  # it trips only on this lane's thread
            answer = status
        elif status >= 0:
            answer = sorter.rows[: status * (1 + self._words)].tobytes()
        elif status == NO_ROOM:
            self._double_rows()
        if isinstance(answer, bytes):
            count = len(answer) // (8 + self.state_bytes)
            if sorter.in_tray + count > sorter.tray_room:
                self._clear_tray(count, empty_tray)
            sorter.status = self._kernels.take_rows(sorter.address, answer, count)
        elif answer is not None:
            sorter.status = MET if answer else DONE

    # Sorting.

    def pile(self, bits: int) -> Pile:
        sorter, ends = self._sorter, self._sorter.ends
        records, bounds = zeros(sorter.in_tray * self._words, WORD), zeros(1 + (1 << bits), ID)
        sorter.bucket_bits, sorter.bucket_shift, sorter.ends = bits, sorter.head_bits - bits, bounds[1:]
        self._call(self._kernels.empty_tray, records)
        sorter.ends = ends
        return Pile(0, bounds, self.state_bytes, records.cast("B"))

    def settle(
        self, bits: int, parts: Iterable[Bytes], known: Iterable[Bytes], earlier: Bytes | None, batch: int
    ) -> Block | None:
        sorter = self._sorter
        self._gather(bits, parts, batch * self.state_bytes)
        for block in known:
            self._call(self._kernels.mark_known, block)
        self._call(self._kernels.drop_known)
        if sorter.count and earlier is not None:
            self._make_room(count := sorter.count + _count(earlier))
            self._call(self._kernels.unpack, earlier, address_of(sorter.records[sorter.count * self._words :]))
            sorter.count = count
            self._sort(bits)
        return self._block() if sorter.count else None

    def _gather(self, bits: int, parts: Iterable[Bytes], batch_bytes: int) -> None:
        """Sort the parts into the records. There may be hundreds of small ones, so the loop does little for each."""
        sorter, size = self._sorter, self.state_bytes
        room, filled = sorter.records.cast("B"), 0
        for part in parts:
            if filled > batch_bytes:
                sorter.count = filled // size
                self._sort(bits)
                filled = sorter.count * size
                batch_bytes = max(batch_bytes, 2 * filled)
            if (end := filled + len(part)) > len(room):
                sorter.count = filled // size
                self._make_room(end // size)
                room = sorter.records.cast("B")
            room[filled:end], filled = part, end
        sorter.count = filled // size
        self._sort(bits)

    def _sort(self, shard_bits: int) -> None:
        sorter, free_bits = self._sorter, self._sorter.head_bits - shard_bits
        sorter.bucket_bits = min(sorter.count.bit_length(), free_bits)
        sorter.bucket_shift = free_bits - sorter.bucket_bits
        self._call(self._kernels.sort)

    # Blocks.

    def _block(self) -> Block:
        """Of the sorted records."""
        count, records, words = self._sorter.count, self._sorter.records, self._words
        span = records[(count - 1) * words] - records[0]
        low_bits = max(0, (span // count).bit_length() - 1)
        lows_at = HIGHS_AT + ((span >> low_bits) + count) // 64 + 1
        tails_at = lows_at + count * low_bits // 64 + 2
        size = 8 * (tails_at + count * (words - 1))
        block = memoryview(bytearray(size) if size < LEAST_MAPPED_BYTES else zeroed(size))
        for place, word in enumerate((count, records[0], low_bits, lows_at, tails_at)):
            block.cast("q")[place] = word
        self._call(self._kernels.pack, block)
        return Block(count, block)

    def _records(self, block: Bytes) -> Array:
        records = zeros(_count(block) * self._words, WORD)
        self._call(self._kernels.unpack, block, address_of(records))
        return records

    def _keys(self, block: Bytes) -> Array:
        self._call(self._kernels.unscramble, keys := self._records(block), _count(block))
        return keys

    def states(self, block: Bytes, most: int | None = None) -> list[State]:
        self._check_packing()
        keys, step = self._keys(block)[: most and most * self._words], (1 + DECODED_WORDS // self._words) * self._words
        parts = (keys[start : start + step] for start in range(0, len(keys), step))
        return [state for part in parts for state in self._program.decode(address_of(part), len(part) // self._words)]


def portable_packing(program: Any) -> Packing | None:
    """If another process that runs the same code can make the same keys. Python's own hashes may differ there."""
    described = program.packing()
    packing = Packing(*described) if described else None
    return None if packing and packing.has_hash and program.machine.blueprint.may_call_python else packing


def _count(block: Bytes) -> int:
    return memoryview(block).cast("q")[COUNT]

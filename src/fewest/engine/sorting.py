"""The kernels of the layered engine: they expand packed keys, sort them, and take sorted sets from each other.

A record is a key whose first word, its head, is scrambled one to one. So heads are spread evenly, their top bits name a
shard, and one pass of counting all but sorts them. The heads of one shard share their sign.

A block holds sorted records in Elias and Fano's code. Each head's distance from the first is split: its low bits are
kept as they are, and its high part `h` sets bit `h + index` of a bit vector. Of `n` keys of `b` bits, each then takes
about `b - log2(n) + 2`. The other words of the records follow unchanged.
"""

from typing import Any, NamedTuple

from fewest.engine.builds import Build
from fewest.engine.kernels import Kernel, linked_kernels
from fewest.engine.primitives import advance, call_compiled, popcount, shift_right, signed
from fewest.engine.structs import Floats, Ids, Struct, Words, native

COUNT, FIRST_HEAD, LOW_BITS, LOWS_AT, TAILS_AT, HIGHS_AT = range(6)  # the words with which a block begins
MIXER, UNMIXER = 0x9E3779B97F4A7C15 - (1 << 64), pow(0x9E3779B97F4A7C15, -1, 1 << 64) - (1 << 64)
UNIT_COST = 0x3FF0000000000000  # the bits of 1.0
FILTER_BITS = 4  # the filter has two to this power times as many bits as there are buckets
# Why a kernel has stopped short, unless a function has tripped.
DONE, TRAY_IS_FULL, MET = range(3)


class Sorter(Struct):
    """One thread's buffers. Methods take `words` so that LLVM can make a copy of them for keys of one word."""

    words: int
    head_bits: int
    head_mask: int
    moves_function: int
    goal_function: int
    heuristic_function: int
    equal_function: int  # if there is one, a head is only a hash, and records that differ may be one state
    context: int
    equal_tripped: int
    # Expanding.
    rows: Words  # the steps from one state, each a cost and a key
    most_rows: int
    tray: Words  # the children's records
    in_tray: int
    tray_room: int
    generated: int
    uneven: int
    most_estimate: float  # of a child that is kept
    least_dropped: float  # of the estimates of the others
    estimate: Floats
    status: int
    seeks: int  # whether to stop at a child that is `wanted`
    wanted: Words
    # Sorting.
    records: Words
    count: int
    spare: Words
    ends: Ids  # of the buckets; after sorting, it marks the records that are known
    bucket_shift: int
    bucket_bits: int
    filter: Words  # has a bit set for the head of each record
    known: Words  # one record of a block

    @native
    def tail_hash(self, key: Any, words: int) -> int:
        mixed, word = 0, 1
        while word < words and not self.equal_function:
            mixed, word = (mixed ^ shift_right(mixed, 32) ^ key[word]) * MIXER, word + 1
        return mixed

    @native
    def stirred(self, head: int, factor: int) -> int:
        """The inverse of the factor undoes this."""
        head = head * factor & self.head_mask
        return (head ^ shift_right(head, (self.head_bits + 1) >> 1)) * factor & self.head_mask

    @native
    def scramble(self, record: Any, key: Any, words: int) -> None:
        _copy(record, key, words)
        record[0] = self.stirred(key[0] ^ self.tail_hash(key, words), MIXER)

    @native
    def unscramble(self, record: Any, words: int) -> None:
        record[0] = self.stirred(record[0], UNMIXER) ^ self.tail_hash(record, words)

    @native
    def is_same(self, record: Any, other: Any, words: int) -> bool:
        word = 0
        while record[word] == other[word]:
            word += 1
            if word == words:
                return True
        if not (word and self.equal_function):
            return False
        status = call_compiled(self.equal_function, record, other, 0, self.context)
        if status < 0:
            self.equal_tripped = 1
        return status > 0

    @native
    def take_rows(self, rows: Any, count: int, words: int) -> int:
        if self.in_tray + count > self.tray_room:
            return TRAY_IS_FULL
        in_tray, seeks = self.in_tray, self.seeks
        for row in range(count):
            key, record = advance(rows, row * (1 + words) + 1), advance(self.tray, in_tray * words)
            if key[-1] != UNIT_COST:
                self.uneven = 1
            self.scramble(record, key, words)
            if not seeks:
                in_tray += 0 if self.heuristic_function and self.is_too_far(key) else 1
            elif self.is_same(record, self.wanted, words):
                return MET
        self.in_tray, self.generated = in_tray, self.generated + (0 if seeks else count)
        return DONE

    @native
    def is_too_far(self, key: Any) -> bool:
        """Where the heuristic trips it counts as 0, which costs only time."""
        status = call_compiled(self.heuristic_function, key, self.estimate, 0, self.context)
        estimate = self.estimate[0] if status >= 0 and self.estimate[0] > 0 else 0.0
        if estimate <= self.most_estimate:
            return False
        self.least_dropped = min(self.least_dropped, estimate)
        return True

    @native
    def expand(self, keys: Any, count: int, words: int) -> int:
        for index in range(count):
            key = advance(keys, index * words)
            steps = call_compiled(self.moves_function, key, self.rows, self.most_rows, self.context)
            self.status = steps if steps < 0 else self.take_rows(self.rows, steps, words)
            if self.status != DONE:
                return index
        return count

    @native
    def distribute(self, source: Any, count: int, target: Any, words: int) -> None:
        """Counting sort, by the bits of the heads that name a bucket."""
        ends, shift, last = self.ends, self.bucket_shift, (1 << self.bucket_bits) - 1
        for bucket in range(last + 1):
            ends[bucket] = 0
        for index in range(count):
            ends[source[index * words] >> shift & last] += 1
        start = 0
        for bucket in range(last + 1):
            ends[bucket], start = start, start + signed(ends[bucket])
        for index in range(count):
            bucket = source[index * words] >> shift & last
            place = signed(ends[bucket])
            ends[bucket] = place + 1
            _copy(advance(target, place * words), advance(source, index * words), words)

    @native
    def sort(self, words: int) -> None:
        """Insertion finishes what counting has begun, and drops each record that it has met before."""
        records, spare, kept = self.records, self.spare, 0
        self.distribute(records, self.count, spare, words)
        for index in range(self.count):
            record, place = advance(spare, index * words), kept
            head = record[0]
            while place and records[(place - 1) * words] > head:
                place -= 1
            if not self.is_before(place, record, words):
                word = kept * words
                while word > place * words:
                    word -= 1
                    records[word + words] = records[word]
                _copy(advance(records, place * words), record, words)
                kept += 1
        self.count = kept

    @native
    def is_before(self, place: int, record: Any, words: int) -> bool:
        while place and self.records[(place - 1) * words] == record[0]:
            place -= 1
            if self.is_same(advance(self.records, place * words), record, words):
                return True
        return False

    @native
    def fill_filter(self, words: int) -> None:
        shift, last = self.filter_shape()
        for word in range((last >> 6) + 1):
            self.filter[word] = 0
        for index in range(self.count):
            bit = self.records[index * words] >> shift & last
            self.filter[bit >> 6] |= 1 << (bit & 63)
            self.ends[index] = 0

    @native
    def filter_shape(self) -> tuple[int, int]:
        finer = min(FILTER_BITS, self.bucket_shift)
        return self.bucket_shift - finer, (1 << self.bucket_bits + finer) - 1

    @native
    def mark_known(self, block: Any, words: int) -> None:
        """Only the words of the bit vector that span one of the records are decoded."""
        records, count, filter_, (shift, last) = self.records, self.count, self.filter, self.filter_shape()
        first_head, low_bits, lows = block[FIRST_HEAD], block[LOW_BITS], advance(block, block[LOWS_AT])
        index = place = 0
        for word in range(block[LOWS_AT] - HIGHS_AT):
            bits, least_high = block[HIGHS_AT + word], 64 * word - index
            while place < count and (records[place * words] - first_head) >> low_bits < least_high:
                place += 1
            if place == count:
                return
            if (records[place * words] - first_head) >> low_bits > least_high + 64 - popcount(bits):
                index += popcount(bits)
                continue
            while bits:
                head = first_head + ((64 * word + _lowest(bits) - index) << low_bits | _low(lows, index, low_bits))
                bit = head >> shift & last
                if filter_[bit >> 6] >> (bit & 63) & 1:
                    while place < count and records[place * words] < head:
                        place += 1
                    _read(self.known, head, block, index, words)
                    self.mark_from(place, words)
                bits, index = bits & bits - 1, index + 1

    @native
    def mark_from(self, place: int, words: int) -> None:
        while place < self.count and self.records[place * words] == self.known[0]:
            if self.is_same(advance(self.records, place * words), self.known, words):
                self.ends[place] = 1
            place += 1


def _copy(target: Any, source: Any, words: int) -> None:
    word = 0
    while word < words:
        target[word], word = source[word], word + 1


def _lowest(bits: int) -> int:
    """The position of the lowest set bit."""
    return popcount(~bits & bits - 1)


def _low(lows: Any, index: int, low_bits: int) -> int:
    word, offset = index * low_bits >> 6, index * low_bits & 63
    return (shift_right(lows[word], offset) | lows[word + 1] << 1 << 63 - offset) & (1 << low_bits) - 1


def _read(record: Any, head: int, block: Any, index: int, words: int) -> None:
    record[0] = head
    _copy(advance(record, 1), advance(block, block[TAILS_AT] + index * (words - 1)), words - 1)


# Python calls these, through `SortingKernels`.


def expand(sorter: Sorter, keys: Words, count: int) -> int:
    """Put their children in the tray. Gives how many are done; `status` says why no more."""
    return sorter.expand(keys, count, 1) if sorter.words == 1 else sorter.expand(keys, count, sorter.words)


def take_rows(sorter: Sorter, rows: Words, count: int) -> int:
    """For steps that Python has listed. Gives the status."""
    return sorter.take_rows(rows, count, sorter.words)


def find_goal(sorter: Sorter, keys: Words, count: int) -> int:
    """Gives how many are no goal; `status` says why no more. With no goal function, the goal is `wanted`."""
    for index in range(count):
        key = advance(keys, index * sorter.words)
        if sorter.goal_function:
            verdict = call_compiled(sorter.goal_function, key, sorter.rows, 0, sorter.context)
        else:
            sorter.scramble(sorter.known, key, sorter.words)
            verdict = 1 if sorter.is_same(sorter.known, sorter.wanted, sorter.words) else 0
        sorter.status = MET if verdict > 0 else verdict
        if sorter.status != DONE:
            return index
    return count


def empty_tray(sorter: Sorter, pile: Words) -> int:
    if sorter.words == 1:
        sorter.distribute(sorter.tray, sorter.in_tray, pile, 1)
    else:
        sorter.distribute(sorter.tray, sorter.in_tray, pile, sorter.words)
    sorter.in_tray = 0
    return 0


def sort(sorter: Sorter) -> int:
    if sorter.words == 1:
        sorter.sort(1)
    else:
        sorter.sort(sorter.words)
    sorter.fill_filter(sorter.words)
    return 0


def mark_known(sorter: Sorter, block: Words) -> int:
    if sorter.words == 1:
        sorter.mark_known(block, 1)
    else:
        sorter.mark_known(block, sorter.words)
    return 0


def drop_known(sorter: Sorter) -> int:
    records, words, kept = sorter.records, sorter.words, 0
    for index in range(sorter.count):
        records[kept * words] = records[index * words]
        _copy(advance(records, kept * words + 1), advance(records, index * words + 1), words - 1)
        kept += 1 - signed(sorter.ends[index])
    sorter.count = kept
    return 0


def pack(sorter: Sorter, block: Words) -> int:
    """The block has its opening words, and zeros after them."""
    first_head, low_bits, words = block[FIRST_HEAD], block[LOW_BITS], sorter.words
    lows, tails = advance(block, block[LOWS_AT]), advance(block, block[TAILS_AT])
    for index in range(block[COUNT]):
        record = advance(sorter.records, index * words)
        distance = record[0] - first_head
        bit, low = (distance >> low_bits) + index, distance & (1 << low_bits) - 1
        word, offset = index * low_bits >> 6, index * low_bits & 63
        block[HIGHS_AT + (bit >> 6)] |= 1 << (bit & 63)
        lows[word] |= low << offset
        lows[word + 1] = low >> 1 >> 63 - offset
        _copy(advance(tails, index * (words - 1)), advance(record, 1), words - 1)
    return 0


def unpack(sorter: Sorter, block: Words, records: Words) -> int:
    first_head, low_bits, lows, index = block[FIRST_HEAD], block[LOW_BITS], advance(block, block[LOWS_AT]), 0
    words = sorter.words
    for word in range(block[LOWS_AT] - HIGHS_AT):
        bits = block[HIGHS_AT + word]
        while bits:
            head = first_head + ((64 * word + _lowest(bits) - index) << low_bits | _low(lows, index, low_bits))
            _read(advance(records, index * words), head, block, index, words)
            bits, index = bits & bits - 1, index + 1
    return 0


def unscramble(sorter: Sorter, records: Words, count: int) -> int:
    for index in range(count):
        sorter.unscramble(advance(records, index * sorter.words), sorter.words)
    return 0


def scramble(sorter: Sorter, keys: Words, count: int) -> int:
    for index in range(count):
        key = advance(keys, index * sorter.words)
        sorter.scramble(key, key, sorter.words)
    return 0


class SortingKernels(NamedTuple):
    expand: Kernel
    take_rows: Kernel
    find_goal: Kernel
    empty_tray: Kernel
    sort: Kernel
    mark_known: Kernel
    drop_known: Kernel
    pack: Kernel
    unpack: Kernel
    unscramble: Kernel
    scramble: Kernel


BUILD = Build("sorting", [__file__], "sorting")


def load() -> SortingKernels:
    """`BUILD` must be ready. Raises `CompileError`."""
    return linked_kernels(BUILD, SortingKernels)

"""How many bits each number of a state takes. It is data for the compiled code, and widens as states outgrow it."""

import ctypes
from collections.abc import Sequence

from fewest.compiler.ir.runtime import FIELD_CELLS, LENGTH, LETTERS, SMALL_BITS, Field, Head
from fewest.compiler.pages import zeroed
from fewest.forks import ForkSafeLock

CODE_POINTS = 0x110000


class TooWide(Exception):
    """A number does not fit the bits that the code allows it."""


class Alphabet:
    """The characters of the states, in the order in which they were met. It only grows, so all layouts share it."""

    def __init__(self) -> None:
        self._memory = [zeroed(4 * CODE_POINTS) for _ in range(2)]
        self.letters, self.places = ((ctypes.c_uint32 * CODE_POINTS).from_buffer(each) for each in self._memory)
        self.size, self._lock = 0, ForkSafeLock()

    def add(self, letter: int) -> None:
        with self._lock:  # searches in other threads may miss the same letter
            if not self.places[letter]:
                self.letters[self.size] = letter
                self.places[letter] = self.size = self.size + 1


class Layout:
    def __init__(self, fields: Sequence[Field]) -> None:
        self._fields, self._alphabet = fields, Alphabet()
        self.cells = (ctypes.c_int64 * (len(Head) + FIELD_CELLS * len(fields)))()
        self.cells[Head.ALPHABET], self.cells[Head.PLACES] = map(
            ctypes.addressof, (self._alphabet.letters, self._alphabet.places)
        )
        self.hold_bits(1)
        for number, field in enumerate(fields):
            self.set_range(number, 0, field.least_bits)

    @property
    def bits(self) -> int:
        return self.cells[Head.BITS]

    @property
    def words(self) -> int:
        return self.cells[Head.WORDS]

    @property
    def letters(self) -> str:
        return "".join(map(chr, self._alphabet.letters[: self._alphabet.size]))

    def range_of(self, number: int) -> list[int]:
        """A field's least value and its bits."""
        start = len(Head) + FIELD_CELLS * number
        return [*self.cells[start : start + 2]]

    def copy(self) -> "Layout":
        twin = object.__new__(Layout)
        vars(twin).update(vars(self), cells=type(self.cells).from_buffer_copy(self.cells))
        return twin

    def hold_bits(self, bits: int) -> None:
        """A key of one word is kept as short as can be, since the engine stores short keys in less memory."""
        self.cells[Head.WORDS] = words = -(-bits // 64)
        self.cells[Head.BITS] = bits if words == 1 else 64 * words

    def widen(self, number: int, value: int, *, with_headroom: bool = False) -> None:
        """Make room for a misfit. Headroom spares a long search the repacking of its states again and again."""
        if number == LETTERS:
            self._alphabet.add(value)
        elif number == LENGTH:
            self.hold_bits(value + (value // 8 if with_headroom and value > 128 else 0))
        else:
            self._widen_field(number, value, with_headroom=with_headroom and not self._fields[number].is_repeated)

    def _widen_field(self, number: int, value: int, *, with_headroom: bool) -> None:
        field, start = self._fields[number], len(Head) + FIELD_CELLS * number
        low, _, mask = self.cells[start : start + FIELD_CELLS]
        least, most = min(value, low), max(value, low + mask)
        if field.most_bits == SMALL_BITS and value.bit_length() > SMALL_BITS - 4:
            raise TooWide
        bits = (most - least).bit_length()
        if with_headroom:
            bits = max(bits, min(bits + 1 + bits // 3, field.most_bits - 4))
        spare = (1 << bits) - 1 - (most - least)
        self.set_range(number, least - spare if value < low else least, bits)

    def set_range(self, number: int, low: int, bits: int) -> None:
        start = len(Head) + FIELD_CELLS * number
        self.cells[start : start + FIELD_CELLS] = [low, bits, (1 << bits) - 1]

"""Says in plain data how a compiled search has packed its states, so that any process can read them.

A key is little-endian words, read as a stream of bits from the lowest on. A field is a number of so many bits, plus its
least value. A schema is a list that starts with its kind. In it `field` and `constants` are positions in those lists:

    ["int", field]
    ["wide", [field, ...], width]               limbs of 60 bits, lowest first, in two's complement if there is a width
    ["bool", field]
    ["float", field, whole, bits]               by the field, an int or the 64 bits of a double
    ["letter", field]                           a position in `letters`
    ["choice", field, constants]                a position among them; with no field, the first
    ["bits", wide, kind]                        a frozenset with a bit for each of "int", "letter" or some constants
    ["union", field, [schema, ...]]
    ["record", class, [schema, ...]]            a tuple or a complex number
    ["row", class, size, schema]                the size is a number or a schema
    ["instance", class, field, attributes]      each a name and a schema; the field has a bit for each that is set
"""

import struct
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

from fewest.problem import State

LIMB_BITS = 60
BUILT_IN = {kind.__name__: kind for kind in (tuple, frozenset, list, set, dict, bytes, str, complex)}


COST_FORM = "cost form"  # among the first side's variables; unless it is 0, only compiled code can read the costs


class Packing(NamedTuple):
    schema: Any
    constants: list[tuple[Any, ...]]
    has_hash: bool  # in a key's first word
    fields: list[list[int]]  # the least value and the bits of each
    letters: str
    bits: int  # of a key, which takes whole words

    @property
    def words(self) -> int:
        return max(1, -(-self.bits // 64))

    def is_like(self, other: "Packing") -> bool:
        """Whether the same code can read both."""
        return (self.schema, self.constants, self.has_hash) == (other.schema, other.constants, other.has_hash)


class Image(NamedTuple):
    """A paused compiled search, but for its arrays."""

    packing: Packing
    states: int
    sides: list[dict[str, Any]]  # each variable, and the numbers of each container that has any


Source: TypeAlias = Callable[[str], Iterable[bytes]]  # gives an image's array by its name, in pieces


class Unpacker:
    """In Python, and so some hundred times slower than compiled code."""

    def __init__(self, packing: Packing, class_named: Callable[[str], Any]) -> None:
        self._packing, self._class_named, self._rest = packing, class_named, 0
        self._read = self._reader(packing.schema)

    def states(self, keys: bytes) -> Iterator[State]:
        size, skipped = 8 * self._packing.words, 8 * self._packing.has_hash
        for first in range(0, len(keys), size):
            self._rest = int.from_bytes(keys[first + skipped : first + size], "little")
            yield self._read()

    def _field(self, number: int) -> Callable[[], int]:
        least, bits = self._packing.fields[number]
        mask = (1 << bits) - 1

        def take() -> int:
            code = self._rest & mask
            self._rest >>= bits
            return least + code

        return take

    def _reader(self, schema: Any) -> Callable[[], Any]:
        kind, *arguments = schema
        reader: Callable[[], Any] = getattr(self, f"_{kind}")(*arguments)
        return reader

    _int = _field

    def _wide(self, fields: list[int], width: int) -> Callable[[], int]:
        limbs, sign = [*enumerate(map(self._field, fields))], 1 << width >> 1

        def take() -> int:
            whole = sum(limb() << LIMB_BITS * place for place, limb in limbs)
            return (whole % (2 * sign) ^ sign) - sign if width else whole

        return take

    def _bool(self, field: int) -> Callable[[], bool]:
        take = self._field(field)
        return lambda: bool(take())

    def _float(self, field: int, whole: Any, bits: Any) -> Callable[[], float]:
        is_exact, take_whole, take_bits = self._field(field), self._reader(whole), self._reader(bits)
        return lambda: struct.unpack("d", struct.pack("q", take_bits()))[0] if is_exact() else float(take_whole())

    def _letter(self, field: int) -> Callable[[], str]:
        take, letters = self._field(field), self._packing.letters
        return lambda: letters[take()]

    def _choice(self, field: int | None, constants: int) -> Callable[[], Any]:
        take, members = int if field is None else self._field(field), self._packing.constants[constants]
        return lambda: members[take()]

    def _bits(self, wide: Any, kind: str | int) -> Callable[[], frozenset[Any]]:
        take = self._reader(wide)
        member: Any = (
            self._packing.constants[kind].__getitem__ if isinstance(kind, int) else int if kind == "int" else chr
        )
        return lambda: frozenset(member(place) for place, bit in enumerate(bin(take())[:1:-1]) if bit == "1")

    def _union(self, field: int, options: list[Any]) -> Callable[[], Any]:
        take, readers = self._field(field), [*map(self._reader, options)]
        return lambda: readers[take()]()

    def _record(self, name: str, items: list[Any]) -> Callable[[], Any]:
        make, readers = self._maker(name), [*map(self._reader, items)]
        return lambda: make([read() for read in readers])

    def _row(self, name: str, size: Any, item: Any) -> Callable[[], Any]:
        make, read = self._maker(name), self._reader(item)
        length = size.__index__ if isinstance(size, int) else self._reader(size)
        return lambda: make([read() for _ in range(length())])

    def _instance(self, name: str, field: int, attributes: list[Any]) -> Callable[[], Any]:
        kind, take = self._class_named(name), self._field(field)
        readers = [(1 << bit, name, self._reader(schema)) for bit, (name, schema) in enumerate(attributes)]

        def build() -> Any:
            instance, mask = object.__new__(kind), take()
            for bit, attribute, read in readers:
                if mask & bit:
                    object.__setattr__(instance, attribute, read())
            return instance

        return build

    def _maker(self, name: str) -> Callable[[list[Any]], Any]:
        """It calls no constructor of the user's."""
        kind: Any = BUILT_IN.get(name) or self._class_named(name)
        if name not in BUILT_IN:
            return lambda items: tuple.__new__(kind, items)
        return "".join if kind is str else (lambda parts: complex(*parts)) if kind is complex else kind

"""The shape of a problem's states, inferred from examples. It says how a state is packed into bits."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from typing import Any, TypeAlias

from fewest.compiler.assembly import INT_WIDTHS
from fewest.compiler.kinds import MOST_OPTIONS, family_of_object
from fewest.compiler.records import field_names, is_atom, items_of
from fewest.compiler.refusal import Unsupported
from fewest.compiler.values import MOST_FIXED_ITEMS, Int

FEWEST_ALIKE_ITEMS = 4  # a tuple this long is taken for a board, whose items may turn up in any position
MOST_LETTERS_GUESSED = 128
MOST_NESTING = 8


@dataclass
class Number:
    low: int
    high: int
    types: set[type]  # that it may have in Python; compiling the moves may add to these

    @property
    def bits(self) -> int:
        return (self.high - self.low).bit_length()


@dataclass
class Letter:
    alphabet: tuple[int, ...]

    @property
    def bits(self) -> int:
        return (len(self.alphabet) - 1).bit_length()


@dataclass
class Atom:
    """None, an enum's member, or another object that equals only itself."""

    obj: Any
    bits = 0


@dataclass
class Record:
    """A short tuple or string of one length, a named tuple or a frozen dataclass."""

    cls: type
    parts: tuple[Shape, ...]

    @property
    def bits(self) -> int:
        return sum(part.bits for part in self.parts)


@dataclass
class Row:
    """A long or varying tuple or string, or a frozenset: its length, then its items, then zeros."""

    cls: type
    length: Number
    item: Shape

    @property
    def bits(self) -> int:
        return self.length.bits + self.length.high * self.item.bits


@dataclass
class Choice:
    """One of several shapes: which one, then that one's bits. With no options, it is the item of an empty row."""

    options: tuple[Shape, ...]

    @property
    def tag_bits(self) -> int:
        return max(len(self.options) - 1, 0).bit_length()

    @property
    def bits(self) -> int:
        return self.tag_bits + max((option.bits for option in self.options), default=0)


Shape: TypeAlias = Number | Letter | Atom | Record | Row | Choice
NOTHING: Shape = Choice(())


def words(shape: Shape) -> int:
    return max(1, -(-shape.bits // 64))


def family(shape: Shape) -> Hashable:
    """As `kinds.family` is for the values of this shape."""
    return id(shape.obj) if isinstance(shape, Atom) else shape.cls if isinstance(shape, (Record, Row)) else Int


def outline(shape: Shape) -> Hashable:
    """The structure of a shape, without its ranges."""
    match shape:
        case Record(_, parts) | Choice(parts):
            return family(shape), tuple(map(outline, parts))
        case Row(cls, length, item):
            return cls, None if length.bits else length.high, outline(item)
    return family(shape)


def infer(examples: Sequence[Any], depth: int = 0) -> Shape:
    """The tightest shape that holds these values."""
    if depth > MOST_NESTING:
        raise Unsupported(f"a state is nested more than {MOST_NESTING} deep", "use a flat tuple")
    groups: dict[Hashable, list[Any]] = {}
    families = {cls: family_of_object(example) for cls, example in {type(one): one for one in examples}.items()}
    for example in examples:
        key = families[type(example)]
        groups.setdefault(key if isinstance(key, type) else id(example), []).append(example)
    return _choice([_infer_family(key, group, depth) for key, group in groups.items()])


def _infer_family(key: Any, examples: list[Any], depth: int) -> Shape:
    cls = type(examples[0])
    if key is Int:
        return Number(int(min(examples)), int(max(examples)), {*map(type, examples)})
    if not isinstance(key, type) and is_atom(cls):
        return Atom(examples[0])
    if key not in (tuple, str, frozenset) and field_names(cls) is None:
        advice = "use ints, bools, strings, None, enums, tuples, frozensets, named tuples or frozen dataclasses"
        raise Unsupported(f"a state holds a {cls.__name__}", advice)

    def column(items: Sequence[Any]) -> Shape:
        return Letter(tuple(sorted({*items}))) if key is str and items else infer(items, depth + 1)

    rows = [*map(items_of, examples)]
    shortest, longest = min(map(len, rows)), max(map(len, rows))
    if field_names(key) is not None or (key is not frozenset and shortest == longest <= MOST_FIXED_ITEMS):
        return Record(key, tuple(map(column, zip(*rows, strict=True))))
    return Row(key, Number(shortest, longest, {int}), column([*chain.from_iterable(rows)]))


def _choice(options: list[Shape]) -> Shape:
    tuples = [option for option in options if isinstance(option, (Record, Row)) and issubclass(option.cls, tuple)]
    if len(tuples) > 1:  # they could be equal, and yet be packed differently
        names = " and ".join(option.cls.__name__ for option in tuples)
        raise Unsupported(f"states mix {names} in one position", "use one of them throughout")
    if len(options) > MOST_OPTIONS:
        raise Unsupported(f"a state holds any of more than {MOST_OPTIONS} objects", "use their numbers or names")
    return options[0] if len(options) == 1 else Choice(tuple(options))


def merge(old: Shape, new: Shape, headroom: bool = False) -> Shape:
    """A shape that holds both. With `headroom`, whatever has to grow grows by more than it must."""
    options: dict[Hashable, Shape] = {}
    for option in chain.from_iterable(shape.options if isinstance(shape, Choice) else [shape] for shape in (old, new)):
        key = family(option)
        options[key] = _merge_family(options[key], option, headroom) if key in options else option
    return _choice([*options.values()])


def _merge_family(old: Shape, new: Shape, headroom: bool) -> Shape:
    match old, new:
        case Number(), Number():
            low, high = min(old.low, new.low), max(old.high, new.high)
            spare = (high - low) << (high - low).bit_length() // 2 if headroom else 0
            ceilings = (1 << bits - 3 for bits in INT_WIDTHS)  # a guess should not call for wider integers
            spare = min(
                spare, next((ceiling - max(high, -low) for ceiling in ceilings if ceiling > max(high, -low)), 0)
            )
            if low < old.low:
                low = 0 if 0 <= low <= spare else low - spare
            return Number(low, high + spare if high > old.high else high, old.types | new.types)
        case Letter(), Letter():
            letters = sorted({*old.alphabet, *new.alphabet})
            guess = headroom and len(letters) > len(old.alphabet) and letters[-1] - letters[0] < MOST_LETTERS_GUESSED
            return Letter(tuple(range(letters[0], letters[-1] + 1) if guess else letters))
        case Record(), Record() if len(old.parts) == len(new.parts):
            return Record(old.cls, tuple(merge(*both, headroom) for both in zip(old.parts, new.parts, strict=True)))
        case Record() | Row(), Record() | Row():
            left, right = _as_row(old), _as_row(new)
            shortest, longest = min(left.length.low, right.length.low), max(left.length.high, right.length.high)
            if headroom:
                shortest = 0 if shortest < left.length.low else shortest
                longest += longest // 2 + 1 if longest > left.length.high else 0
            return Row(old.cls, Number(shortest, longest, {int}), merge(left.item, right.item, headroom))
    return old


def _as_row(shape: Record | Row) -> Row:
    if isinstance(shape, Row):
        return shape
    return Row(shape.cls, Number(len(shape.parts), len(shape.parts), {int}), reduce(merge, shape.parts, NOTHING))


def generalised(shape: Shape) -> Shape:
    """Guess at the states not yet seen: counts run down to 0, and what is on a board moves anywhere on it."""
    match shape:
        case Number(low, high, types) if low > 1:
            return Number(0, high, types)
        case Record(cls, parts):
            parts = tuple(map(generalised, parts))
            if cls in (tuple, str) and len(parts) >= FEWEST_ALIKE_ITEMS and _are_alike(parts):
                parts = (reduce(merge, parts),) * len(parts)
            return Record(cls, parts)
        case Row():
            return replace(shape, item=generalised(shape.item))
        case Choice(options):
            return Choice(tuple(map(generalised, options)))
    return shape


def roomy(shape: Shape) -> Shape:
    """With a spare bit in each number and spare items in each row that varies."""
    match shape:
        case Number(low, high, types) if shape.bits < INT_WIDTHS[0] - 3:
            return Number(low, high + (high - low) + 1, types) if low >= 0 else Number(2 * low, 2 * abs(high), types)
        case Record(cls, parts):
            return Record(cls, tuple(map(roomy, parts)))
        case Row(cls, length, item):
            return Row(cls, Number(0, length.high * 3 // 2 + 1, {int}) if length.bits else length, roomy(item))
    return shape


def _are_alike(parts: tuple[Shape, ...]) -> bool:
    kinds = {family(part) for part in parts if not isinstance(part, (Atom, Choice))}
    return len(kinds) <= 1


def filled_out(shape: Shape) -> Shape:
    """Let each number take all that its bits can hold, so that only one that really does not fit widens the shape."""
    match shape:
        case Number(low, _, types):
            return Number(low, low + (1 << shape.bits) - 1, {*types})
        case Record(cls, parts):
            return Record(cls, tuple(map(filled_out, parts)))
        case Row():
            return replace(shape, item=filled_out(shape.item))
        case Choice(options):
            return Choice(tuple(map(filled_out, options)))
    return shape

"""The methods of strings. Those that depend on Unicode's tables handle ASCII, and leave the rest to Python."""

from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import implements, inlined, outlined, primitive
from fewest.compiler.core.values import Value, const, plain
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.integers import index, small
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.characters import CHAR, TEXT
from fewest.compiler.types.sequences.spans import as_class, at, blank, copied, part, put, span


@primitive
def text(b: Builder, value: Value) -> Value:
    """A string as a character or a span of them."""
    if objects.is_object(value):
        return objects.unbox(b, value.reg, TEXT)
    if not issubclass(value.cls, str):
        b.throw(TypeError)
    return plain(b, value)


@primitive
def _is_character(b: Builder, value: Value) -> Value:
    return const(value.type == CHAR)


@primitive
def _blank_text(b: Builder, size: Value) -> Value:
    return blank(b, TEXT.value("null", "0"), size)


@primitive
def _write(b: Builder, target: Value, position: Value, piece: Value) -> Value:
    """Gives the position after it."""
    start, held = index(b, position), piece.type
    held.write(b, piece, CHAR, b.offset(target.reg, start, CHAR.stride))  # type: ignore[attr-defined]
    return small(b.emit(f"add i64 {start}, {spans.length(b, piece)}"))


@inlined
def _stands_at(whole: str, piece: str, position: int) -> bool:
    if _is_character(piece):
        return at(whole, position) == piece
    return part(whole, position, position + len(piece)) == piece


@inlined
def _bounds(whole: str, start: int | None, stop: int | None) -> tuple[int, int]:
    if start is None and stop is None:
        return 0, len(whole)
    unsupported_unless(start is None or start <= len(whole))
    first, last, _ = slice(start, stop).indices(len(whole))
    return first, last


@implements(str.find)
def _find(self: str, piece: str, start: int | None = None, stop: int | None = None) -> int:
    whole, piece = span(text(self)), text(piece)
    first, last = _bounds(whole, start, stop)
    for position in range(first, last - len(piece) + 1):
        if _stands_at(whole, piece, position):
            return position
    return -1


@implements(str.rfind)
def _find_last(self: str, piece: str, start: int | None = None, stop: int | None = None) -> int:
    whole, piece = span(text(self)), text(piece)
    first, last = _bounds(whole, start, stop)
    for position in range(last - len(piece), first - 1, -1):
        if _stands_at(whole, piece, position):
            return position
    return -1


@inlined
def _found(position: int) -> int:
    if position < 0:
        raise ValueError
    return position


@implements(str.index)
@inlined
def _index(self: str, piece: str, start: int | None = None, stop: int | None = None) -> int:
    return _found(_find(self, piece, start, stop))


@implements(str.rindex)
@inlined
def _last_index(self: str, piece: str, start: int | None = None, stop: int | None = None) -> int:
    return _found(_find_last(self, piece, start, stop))


@implements(str.__contains__)
@inlined
def _contains(self: str, piece: str) -> bool:
    return _find(self, piece) >= 0


@implements(str.count)
def _count(self: str, piece: str, start: int | None = None, stop: int | None = None) -> int:
    whole, piece, found = span(text(self)), text(piece), 0
    position, last = _bounds(whole, start, stop)
    if _is_character(piece):  # then no step waits for the comparison before it
        return sum(letter == piece for letter in part(whole, position, max(position, last)))
    while position + len(piece) <= last:
        is_here = _stands_at(whole, piece, position)
        found += is_here
        position += max(len(piece), 1) if is_here else 1
    return found


@implements(str.startswith)
def _starts_with(self: str, start: Any, position: int = 0) -> bool:
    unsupported_unless(position <= len(self))
    if isinstance(start, tuple):
        return any(text(self)[position:][: len(text(each))] == each for each in start)
    return text(self)[position:][: len(text(start))] == start


@implements(str.endswith)
def _ends_with(self: str, end: Any) -> bool:
    if isinstance(end, tuple):
        return any(_has_end(self, text(each)) for each in end)
    return _has_end(self, text(end))


@inlined
def _has_end(whole: str, end: str) -> bool:
    return len(end) <= len(whole) and _stands_at(span(text(whole)), end, len(whole) - len(end))


@implements(str.removeprefix)
def _without_start(self: str, start: str) -> str:
    return text(self)[len(start) if _starts_with(self, text(start)) else 0 :]


@implements(str.removesuffix)
def _without_end(self: str, end: str) -> str:
    return text(self)[: len(self) - (len(end) if _has_end(self, text(end)) else 0)]


@implements(str.join)
@inlined
def _join(self: str, pieces: Any) -> str:
    return _joined(self, tuple(pieces) if not isinstance(pieces, list) else span(pieces))


@outlined
def _joined(separator: str, pieces: Any) -> str:
    if len(separator) == 0 and _are_characters(pieces):
        return copied(as_class(str, pieces))
    size = len(separator) * max(len(pieces) - 1, 0)
    for piece in pieces:
        size += len(text(piece))
    whole, position = _blank_text(size), 0
    for number, piece in enumerate(pieces):
        if number and len(separator):
            position = _write(whole, position, text(separator))
        position = _write(whole, position, text(piece))
    return whole


@primitive
def _are_characters(b: Builder, pieces: Value) -> Value:
    return const(spans.item_type(span(b, pieces)) == CHAR)


@implements(str.replace)
def _replace(self: str, old: str, new: str, count: int = -1) -> str:
    unsupported_unless(len(text(old)) > 0)
    return _joined(text(new), span(_split(self, old, count)))


@implements(str.split)
def _split(self: str, sep: str | None = None, maxsplit: int = -1) -> list[str]:
    if sep is None:
        unsupported_unless(maxsplit < 0)
        return _words(span(text(self)))
    unsupported_unless(len(text(sep)) > 0)
    whole, start, position = span(text(self)), 0, 0
    pieces: list[str] = []
    while position + len(sep) <= len(whole) and len(pieces) != maxsplit:
        if _stands_at(whole, text(sep), position):
            pieces.append(part(whole, start, position))
            start = position = position + len(sep)
        else:
            position += 1
    pieces.append(part(whole, start, len(whole)))
    return pieces


def _words(whole: str) -> list[str]:
    words, start = [], 0
    for position in range(len(whole) + 1):
        if position == len(whole) or _is_space(at(whole, position)):
            if start < position:
                words.append(part(whole, start, position))
            start = position + 1
    return words


@implements(str.partition)
def _partition(self: str, sep: str) -> tuple[str, str, str]:
    return _parted(span(text(self)), len(text(sep)), _find(self, sep), len(self))


@implements(str.rpartition)
def _last_partition(self: str, sep: str) -> tuple[str, str, str]:
    return _parted(span(text(self)), len(text(sep)), _find_last(self, sep), 0)


@inlined
def _parted(whole: str, size: int, position: int, otherwise: int) -> tuple[str, str, str]:
    unsupported_unless(size > 0)
    start, end = (otherwise, otherwise) if position < 0 else (position, position + size)
    return part(whole, 0, start), part(whole, start, end), part(whole, end, len(whole))


@inlined
def _is_stripped(letter: str, letters: str | None) -> bool:
    return _is_space(letter) if letters is None else letter in text(letters)


@implements(str.lstrip)
def _strip_start(self: str, letters: str | None = None) -> str:
    whole, start = span(text(self)), 0
    while start < len(whole) and _is_stripped(at(whole, start), letters):
        start += 1
    return part(whole, start, len(whole))


@implements(str.rstrip)
def _strip_end(self: str, letters: str | None = None) -> str:
    whole, end = span(text(self)), len(self)
    while end and _is_stripped(at(whole, end - 1), letters):
        end -= 1
    return part(whole, 0, end)


@implements(str.strip)
def _strip(self: str, letters: str | None = None) -> str:
    return _strip_start(_strip_end(self, letters), letters)


@implements(str.ljust)
def _pad_end(self: str, width: int, filler: str = " ") -> str:
    return text(self) + chr(ord(filler)) * (width - len(self))


@implements(str.rjust)
def _pad_start(self: str, width: int, filler: str = " ") -> str:
    return chr(ord(filler)) * (width - len(self)) + text(self)


@implements(str.zfill)
def _pad_with_zeros(self: str, width: int) -> str:
    signs = 1 if len(self) and text(self)[0] in "+-" else 0
    return text(self)[:signs] + "0" * (width - len(self)) + text(self)[signs:]


@inlined
def _code(letter: str) -> int:
    unsupported_unless(ord(letter) < 128)
    return ord(letter)


@inlined
def _is_space(letter: str) -> bool:
    return 9 <= _code(letter) <= 13 or 28 <= ord(letter) <= 32


@inlined
def _is_digit(letter: str) -> bool:
    return 48 <= _code(letter) <= 57


@inlined
def _is_capital(letter: str) -> bool:
    return 65 <= _code(letter) <= 90


@inlined
def _is_small(letter: str) -> bool:
    return 97 <= _code(letter) <= 122


@inlined
def _is_letter(letter: str) -> bool:
    return 97 <= _code(letter) | 32 <= 122


@inlined
def _is_letter_or_digit(letter: str) -> bool:
    return _is_letter(letter) or _is_digit(letter)


@inlined
def _all_are(test: Any, whole: str) -> bool:
    if _is_character(whole):
        return test(whole)
    return len(whole) > 0 and all(test(letter) for letter in whole)


@inlined
def _has_only_case(test: Any, whole: str) -> bool:
    if _is_character(whole):
        return test(whole)
    return any(test(letter) for letter in whole) and all(test(letter) or not _is_letter(letter) for letter in whole)


@inlined
def _with_case_swapped(test: Any, whole: str) -> str:
    if _is_character(whole):
        return chr(ord(whole) ^ 32) if test(whole) else whole
    result = _blank_text(len(whole))
    for position, letter in enumerate(whole):
        put(result, position, chr(ord(letter) ^ 32) if test(letter) else letter)
    return result


def _by_letter(general: Any, test: Any) -> Any:
    return primitive(lambda b, whole: b.run(general, const(test), text(b, whole)))


implements(str.isspace)(_by_letter(_all_are, _is_space))
implements(str.isdigit, str.isdecimal, str.isnumeric)(_by_letter(_all_are, _is_digit))
implements(str.isalpha)(_by_letter(_all_are, _is_letter))
implements(str.isalnum)(_by_letter(_all_are, _is_letter_or_digit))
implements(str.isupper)(_by_letter(_has_only_case, _is_capital))
implements(str.islower)(_by_letter(_has_only_case, _is_small))
implements(str.upper)(_by_letter(_with_case_swapped, _is_small))
implements(str.lower, str.casefold)(_by_letter(_with_case_swapped, _is_capital))
implements(str.swapcase)(_by_letter(_with_case_swapped, _is_letter))


@implements(str.translate)
def _translate(self: str, table: Any) -> str:
    unsupported_unless(type(table) is dict)
    return "".join([_translated(letter, table.get(ord(letter), letter)) for letter in text(self)])


@primitive
def _translated(b: Builder, letter: Value, entry: Value) -> Value:
    return const("") if entry == const(None) else b.run(chr, entry) if entry.cls is int else text(b, entry)


def parse_integer(whole: str, base: int) -> int:
    """Signs and digits. Spaces, prefixes and underscores are left to Python."""
    if _is_character(whole) and base == 10:
        if not _is_digit(whole):
            raise ValueError
        return ord(whole) - 48
    unsupported_unless(len(whole) > 0 and 2 <= base <= 36)
    number, is_negative = 0, len(whole) > 1 and whole[0] == "-"
    for letter in whole[1 if is_negative else 0 :]:
        digit = ord(letter) - 48 if _is_digit(letter) else (ord(letter) | 32) - 87
        unsupported_unless(_is_letter_or_digit(letter) and digit < base)
        number = number * base + digit
    return -number if is_negative else number


@outlined
def digits(number: int, base: int) -> str:
    """Of a number that is not negative."""
    room = _blank_text(number.bit_length() + 1)
    start = len(room)
    while number or start == len(room):
        number, digit = divmod(number, base)
        start -= 1
        put(room, start, chr(digit + (48 if digit < 10 else 87)))
    return part(room, start, len(room))

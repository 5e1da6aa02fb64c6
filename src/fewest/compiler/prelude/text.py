"""The methods of strings. Those that depend on Unicode's tables trip on any character beyond ASCII."""

from typing import Any

from fewest.compiler.prelude.primitives import raw, recast

ASCII = "".join(map(chr, range(128)))
UPPER, LOWER = ASCII.upper(), ASCII.lower()
DIGITS, CAPITALS, SMALL_LETTERS, SPACES = (
    tuple(map(test, ASCII)) for test in (str.isdigit, str.isupper, str.islower, str.isspace)
)


def ord_(character: str) -> int:
    (code,) = raw(character + "")
    return code


def chr_(code: int) -> str:
    if not 0 <= code <= 0x10FFFF:
        raise ValueError
    return recast([int(code | 0)], str)


def to_int(digits: str) -> int:
    if len(digits) > 1 and digits[0] == "-":
        return -_unsigned(digits[1:])
    return _unsigned(digits)


def _unsigned(digits: str) -> int:
    if not digits.isdigit():
        raise ValueError
    number = 0
    for code in raw(digits):
        number = 10 * number + code - ord("0")
    return number


def from_int(number: int, base: int = 10, prefix: str = "") -> str:
    codes, rest = [ord("0") + abs(number) % base], abs(number) // base
    while rest:
        codes.append(ord("0") + rest % base)
        rest //= base
    return ("-" if number < 0 else "") + prefix + recast(codes[::-1], str)


def binary(number: int) -> str:
    return from_int(number, 2, "0b")


def join(separator: str, pieces: Any) -> str:
    codes = [code for number, piece in enumerate(pieces) for code in raw((separator if number else "") + piece)]
    return recast(codes, str)


def concatenate(pieces: Any) -> str:
    return recast([code for piece in pieces for code in raw(piece + "")], str)


def _matches_at(text: str, part: str, start: int) -> bool:
    return all(text[start + offset] == letter for offset, letter in enumerate(part + ""))


def find(text: str, part: str, start: int = 0) -> int:
    for candidate in range(max(start + len(text), 0) if start < 0 else start, len(text) - len(part + "") + 1):
        if _matches_at(text, part, candidate):
            return candidate
    return -1


def rfind(text: str, part: str) -> int:
    for candidate in range(len(text) - len(part + ""), -1, -1):
        if _matches_at(text, part, candidate):
            return candidate
    return -1


def index(text: str, part: str, start: int = 0) -> int:
    found = find(text, part, start)
    if found < 0:
        raise ValueError
    return found


def count(text: str, part: str) -> int:
    if len(part) == 1:
        return raw(text).count(ord(part))
    total, found = 0, find(text, part)
    while found >= 0:
        total, found = total + 1, find(text, part, found + max(len(part), 1))
    return total


def replace(text: str, old: str, new: str, most: int = -1) -> str:
    if not old:
        raise ValueError
    if len(old) == len(new) == 1 and most < 0:
        return concatenate(new if letter == old else letter for letter in text)
    result, done, found = "", 0, find(text, old)
    while found >= 0 and most:
        result, done, most = result + text[done:found] + new, found + len(old), most - 1
        found = find(text, old, done)
    return result + text[done:]


def startswith(text: str, parts: str | tuple[str, ...]) -> bool:
    return any(text[: len(part)] == part + "" for part in (parts if isinstance(parts, tuple) else (parts,)))


def endswith(text: str, parts: str | tuple[str, ...]) -> bool:
    options = parts if isinstance(parts, tuple) else (parts,)
    return any(len(part + "") <= len(text) and _matches_at(text, part, len(text) - len(part)) for part in options)


def lstrip(text: str, letters: str | None = None) -> str:
    start = 0
    while start < len(text) and (text[start].isspace() if letters is None else text[start] in letters):
        start += 1
    return text[start:]


def rstrip(text: str, letters: str | None = None) -> str:
    return text[: len(lstrip(text[::-1], letters))]


def strip(text: str, letters: str | None = None) -> str:
    return lstrip(rstrip(text, letters), letters)


def ljust(text: str, width: int, fill: str = " ") -> str:
    return text + chr(ord(fill)) * (width - len(text))


def rjust(text: str, width: int, fill: str = " ") -> str:
    return chr(ord(fill)) * (width - len(text)) + text


def zfill(text: str, width: int) -> str:
    sign = text[:1] if text[:1] in ("+", "-") else ""
    return sign + rjust(text[len(sign) :], width - len(sign), "0")


def upper(text: str) -> str:
    return concatenate(UPPER[code] for code in raw(text))


def lower(text: str) -> str:
    return concatenate(LOWER[code] for code in raw(text))


def _how_many(text: str, table: tuple[bool, ...]) -> int:
    return sum(table[code] for code in raw(text))


def isdigit(text: str) -> bool:
    return _how_many(text, DIGITS) == len(text) > 0


def isspace(text: str) -> bool:
    return _how_many(text, SPACES) == len(text) > 0


def isalpha(text: str) -> bool:
    return _how_many(text, CAPITALS) + _how_many(text, SMALL_LETTERS) == len(text) > 0


def isupper(text: str) -> bool:
    return _how_many(text, CAPITALS) > 0 == _how_many(text, SMALL_LETTERS)


def islower(text: str) -> bool:
    return _how_many(text, SMALL_LETTERS) > 0 == _how_many(text, CAPITALS)

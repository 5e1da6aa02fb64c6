"""Checks on the values that describe a puzzle. Each names the key at fault, or returns the value for the model."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, NoReturn

from fewest.errors import InputError
from fewest.river.puzzle import SIDES, Amount

MAX_COUNT = 10_000_000
MAX_AMOUNT = 10**9
MAX_NAME = 100


def count(key: str, value: object, least: int = 0, most: int = MAX_COUNT) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        refuse(key, f"a whole number from {least} to {most:,}", value)
    return int(value)


def amount(key: str, value: Any) -> Amount:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= value <= MAX_AMOUNT:  # type: ignore[operator]
        refuse(key, f"a number from 0 to {MAX_AMOUNT:,}", value)
    exact = Fraction(str(value))  # the decimal that was written, not the float nearest to it
    return int(exact) if exact.denominator == 1 else exact


def flag(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        refuse(key, "true or false", value)
    return value


def name(key: str, value: object) -> str:
    if not isinstance(value, str) or not 0 < len(value.strip()) <= MAX_NAME:
        refuse(key, f"a text of 1 to {MAX_NAME} characters", value)
    return value.strip()


def side(key: str, value: object) -> int:
    if isinstance(value, str):
        return SIDES.index(choice(key, value, SIDES))
    return count(key, value, most=1)


def table(key: str, value: object, known: Collection[str]) -> dict[str, Any]:
    """The entries of a table, under the `known` spellings of their keys."""
    if not isinstance(value, Mapping):
        refuse(key, "a table", value)
    entries = {choice(key, word, known, "key"): entry for word, entry in value.items()}
    if len(entries) < len(value):
        raise InputError(f"{key} has the same key twice, in different letter case")
    return entries


def choice(key: str, value: object, known: Collection[str], noun: str = "name") -> str:
    """The one of `known` that `value` spells, in any letter case."""
    spellings = {option.casefold(): option for option in known}
    word = name(key, value).casefold()
    if word not in spellings:
        from difflib import get_close_matches

        nearest = get_close_matches(word, spellings, n=1)
        advice = f"did you mean {spellings[nearest[0]]!r}?" if nearest else f"use one of: {', '.join(known)}"
        raise InputError(f"{key}: unknown {noun} {value!r}; {advice}")
    return spellings[word]


def refuse(key: str, wanted: str, value: object) -> NoReturn:
    raise InputError(f"{key} must be {wanted}, not {_describe(value)}")


def _describe(value: object) -> str:
    if isinstance(value, Mapping | list | tuple):
        return "a table" if isinstance(value, Mapping) else f"a list of {len(value)}"
    if isinstance(value, int) and value.bit_length() > 64:  # Python refuses to print the very longest
        return "so large a number"
    return f"{value!r:.{MAX_NAME}}"

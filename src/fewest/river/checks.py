"""Checks on the values that describe a puzzle. Each names the key at fault, or returns the value for the model."""

from collections.abc import Collection, Mapping, Sized
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, NoReturn

from fewest.errors import InputError
from fewest.messages import Message
from fewest.river.model import SIDES, Amount

MAX_COUNT = 10_000_000
MAX_AMOUNT = 10**9
MAX_NAME = 100

A_TABLE = Message("river-a-table", "a table")
KEY = Message("river-unknown-key", "unknown key")
NAME = Message("river-unknown-name", "unknown name")
TRAVELLER = Message("river-unknown-traveller", "unknown traveller")


def count(key: str, value: object, least: int = 0, most: int = MAX_COUNT) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        refuse(
            key, Message("river-want-count", "a whole number from {least} to {most:,}", least=least, most=most), value
        )
    return int(value)


def amount(key: str, value: Any) -> Amount:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= value <= MAX_AMOUNT:  # type: ignore[operator]
        refuse(key, Message("river-want-amount", "a number from 0 to {most:,}", most=MAX_AMOUNT), value)
    exact = Fraction(str(value))  # the decimal that was written, not the float nearest to it
    return int(exact) if exact.denominator == 1 else exact


def flag(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        refuse(key, Message("river-want-flag", "true or false"), value)
    return value


def name(key: str, value: object) -> str:
    if not isinstance(value, str) or not 0 < len(value.strip()) <= MAX_NAME:
        refuse(key, Message("river-want-text", "a text of 1 to {most} characters", most=MAX_NAME), value)
    return value.strip()


def side(key: str, value: object) -> int:
    if isinstance(value, str):
        return SIDES.index(choice(key, value, SIDES))
    return count(key, value, most=1)


def no_key_twice(key: str, typed: Sized, distinct: Sized) -> None:
    if len(distinct) < len(typed):
        raise InputError(Message("river-key-twice", "{key} has the same key twice, spelled in two ways", key=key))


def choice(key: str, value: object, known: Collection[str], unknown: str = NAME) -> str:
    """The one of `known` that `value` spells, in any letter case."""
    spellings = {option.casefold(): option for option in known}
    word = name(key, value).casefold()
    if word not in spellings:
        from difflib import get_close_matches

        if nearest := get_close_matches(word, spellings, n=1):
            advice = Message("river-nearest", "did you mean {word}?", word=repr(spellings[nearest[0]]))
        else:
            advice = Message("river-choices", "use one of: {words}", words=", ".join(known))
        raise InputError(
            Message(
                "river-unknown",
                "{key}: {unknown} {given}; {advice}",
                key=key,
                unknown=unknown,
                given=repr(value),
                advice=advice,
            )
        )
    return spellings[word]


def refuse(key: str, wanted: str, value: object) -> NoReturn:
    raise InputError(
        Message(
            "river-bad-value", "{key} must be {wanted}, not {given}", key=key, wanted=wanted, given=_describe(value)
        )
    )


def _describe(value: object) -> str:
    if isinstance(value, Mapping):
        return A_TABLE
    if isinstance(value, list | tuple):
        return Message("river-a-list", "a list of {length}", length=len(value))
    if isinstance(value, int) and value.bit_length() > 64:  # Python refuses to print the very longest
        return Message("river-huge", "so large a number")
    return _as_in_a_file(value)[:MAX_NAME]


def _as_in_a_file(value: object) -> str:
    import json
    from datetime import date, time

    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False)
    return value.isoformat() if isinstance(value, date | time) else repr(value)

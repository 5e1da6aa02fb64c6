"""The values of a proof. Each does exactly what the real value would, or else raises."""

from collections.abc import Iterator
from typing import Any, NoReturn

ATOMS = frozenset([int, float, bool, str, bytes, range, type(None)])


class Unproved(Exception):
    """Any other exception ends a proof too, and a twin can catch none."""


def refuse(*arguments: object, **keywords: object) -> NoReturn:
    raise Unproved


def is_plain(value: object) -> bool:
    """Whether it holds no stand-in, and nothing whose text or hash is an address."""
    return all(map(is_plain, value)) if type(value) is tuple else type(value) in ATOMS


class Opaque:
    """It refuses what any object allows. All else, such as `<` or `+`, is a `TypeError` already."""

    __eq__ = __ne__ = __hash__ = __bool__ = __repr__ = __str__ = __format__ = refuse


class Item(Opaque):
    """Whatever stands in a place of the state, or what `labels` make of that."""

    def __init__(self, place: int, labels: dict[Any, Any] | None = None) -> None:
        self.place, self.labels = place, labels


class Text(Opaque):
    """A string whose length is known, but not all of its letters."""

    __contains__ = refuse

    def __init__(self, letters: tuple[Item | str, ...]) -> None:
        self.letters = letters

    def __len__(self) -> int:
        return len(self.letters)

    def __iter__(self) -> Iterator["Text"]:
        return (Text((letter,)) for letter in self.letters)

    def __getitem__(self, index: Any) -> "Text":
        return Text(self.letters[index] if type(index) is slice else (self.letters[index],))

    def __add__(self, other: object) -> "Text":
        return Text(self.letters + _letters(other))

    def __radd__(self, other: object) -> "Text":
        return Text(_letters(other) + self.letters)


def joined(separator: str, parts: Any) -> Text | str:
    parts = [*parts]
    if all(type(part) is str for part in parts):
        return separator.join(parts)
    letters = [letter for part in parts for letter in (*separator, *_letters(part))]
    return Text(tuple(letters[len(separator) :]))


def _letters(text: object) -> tuple[Item | str, ...]:
    return text.letters if type(text) is Text else tuple(text) if type(text) is str else refuse()


class View(Opaque):
    """A set, or a view of a dict. It has no operators, which could make a set that is ordered by addresses."""

    def __init__(self, members: Any) -> None:
        self._members = members

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._members)

    def __contains__(self, member: object) -> bool:
        return member in self._members


class OutsideList(list[Any]):
    """A copy of a list that outlives the call."""

    __setitem__ = __delitem__ = __iadd__ = __imul__ = refuse
    append = extend = insert = pop = reverse = refuse


class OutsideDict(dict[Any, Any]):
    __setitem__ = __delitem__ = __ior__ = refuse

"""The values of a proof. Each does exactly what the real value would, or else raises."""

import operator
from collections.abc import Callable, Iterator
from functools import lru_cache, partialmethod
from typing import Any, NoReturn, TypeAlias

ATOMS = frozenset([int, float, bool, str, bytes, range, type(None)])
ARITHMETIC = ("add", "sub", "mul", "floordiv", "mod", "and", "or", "xor", "neg", "abs", "invert")
LONGEST_ITEM = 100  # in characters; an item that is computed could otherwise grow without end

Change: TypeAlias = Callable[[Any], Any]


class Unproved(Exception):
    """Any other exception ends a proof too, and a twin can catch none."""


def refuse(*arguments: object, **keywords: object) -> NoReturn:
    raise Unproved


def is_plain(value: object) -> bool:
    """Whether it holds no stand-in, and nothing whose text or hash is an address."""
    return all(map(is_plain, value)) if type(value) is tuple else type(value) in ATOMS


def plain(value: Any) -> Any:
    return value if is_plain(value) else refuse()


class Opaque:
    """It refuses what any object allows. All else, such as `<` or `[0]`, is a `TypeError` already."""

    __eq__ = __ne__ = __hash__ = __bool__ = __repr__ = __str__ = __format__ = refuse


class Item(Opaque):
    """Whatever stands in a place of the state, or some function `of` that alone.

    Such a function is put off until it is known what can stand there. It must then be tried on all of that, even if
    its result is never used, so each item that has one joins the list of the `derived`.
    """

    def __init__(self, place: int, derived: list["Item"], of: Change | None = None) -> None:
        self.place, self._derived, self.of = place, derived, of or _unchanged

    def then(self, function: Change) -> "Item":
        return self._derive(lambda value: function(self.of(value)))

    def _derive(self, function: Change) -> "Item":
        @lru_cache(maxsize=None, typed=True)
        def of(value: Any) -> Any:
            result = plain(function(plain(value)))
            return result if len(repr(result)) <= LONGEST_ITEM else refuse()

        self._derived.append(item := Item(self.place, self._derived, of))
        return item

    def _compute(self, operation: Callable[..., Any], order: int, *others: Any) -> "Item":
        if not all(type(each) in (int, bool) or (type(each) is Item and each.place == self.place) for each in others):
            raise Unproved
        operands = (self, *others)[::order]
        return self._derive(
            lambda value: operation(*(each.of(value) if type(each) is Item else each for each in operands))
        )


for _name in ARITHMETIC:
    _operation = getattr(operator, f"__{_name}__")
    setattr(Item, f"__{_name}__", partialmethod(Item._compute, _operation, 1))
    setattr(Item, f"__r{_name}__", partialmethod(Item._compute, _operation, -1))


def _unchanged(value: Any) -> Any:
    return value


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

    def swapcase(self) -> "Text":
        return Text(tuple(each.then(_other_case) if type(each) is Item else refuse() for each in self.letters))


def _other_case(letter: str) -> str:
    """Some other letters become two, or depend on their neighbours."""
    return letter.swapcase() if letter.isascii() else refuse()


def joined(separator: str, parts: Any) -> Text | str:
    parts = [*parts]
    if all(type(part) is str for part in parts):
        return separator.join(parts)
    letters = [letter for part in parts for letter in (*separator, *_letters(part))]
    return Text(tuple(letters[len(separator) :]))


def _letters(text: object) -> tuple[Item | str, ...]:
    if type(text) is Item:
        return (text.then(lambda letter: letter if type(letter) is str and len(letter) == 1 else refuse()),)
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

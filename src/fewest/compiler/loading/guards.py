"""What compiled code assumes of the outside, and the checking of it for another search.

Each guard calls a function on objects that earlier guards have found, starting from the problem. The atoms that it
gives must be as they were. The other objects are found thereby, and take the next places.
"""

import io
from _pickle import Unpickler
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from fewest.compiler.loading.outlines import exactly, is_atom
from fewest.compiler.loading.readers import outcome


class Place(int):
    """Stands for the object that was found in this place."""


class Guard(NamedTuple):
    name: str  # of what it is about, in the user's words
    function: Callable[..., Sequence[Any]]
    operands: tuple[Any, ...]
    expected: bytes


class Changed(Exception):
    """The message names what is no longer as the code assumes."""


def check(guards: Sequence[Guard], problem: Any) -> list[Any]:
    """The objects in their places. Raises `Changed`."""
    found = [problem]
    for name, function, operands, expected in guards:
        try:
            atoms, others = divided(function(*[found[each] if type(each) is Place else each for each in operands]))
        except Exception:
            raise Changed(name) from None
        if atoms != expected:
            raise Changed(name)
        found += others
    return found


def divided(items: Sequence[Any]) -> tuple[bytes, list[Any]]:
    """The atoms, with a mark for each other object, and those objects."""
    atoms, others = [], []
    for item in items:
        if is_atom(item):
            atoms.append(item)
        else:
            atoms.append(...)
            others.append(item)
    return exactly(atoms), others


# The functions of guards, beside `outline` and `contents`


def read(reader: Any, *operands: Any) -> tuple[Any]:
    return (outcome(reader, *operands),)


def are_one(one: Any, other: Any) -> tuple[bool]:
    return (one is other,)


def are_distinct(*objects: Any) -> tuple[bool]:
    return (len({*map(id, objects)}) == len(objects),)


def remade(pickled: bytes, *parts: Any) -> tuple[Any]:
    """An object that the translation made, around these outside ones."""
    return (_Remaker(pickled, parts).load(),)


class _Remaker(Unpickler):
    def __init__(self, pickled: bytes, parts: Sequence[Any]) -> None:
        super().__init__(io.BytesIO(pickled))
        self._parts = parts

    def persistent_load(self, number: int) -> Any:
        return self._parts[number]

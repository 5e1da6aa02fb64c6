"""The code and the data that some functions read, each under its name and with a digest that holds across processes.

    bytecode.py     a function's instructions, and their digest
    scanning.py     follows them, to see which values it takes from outside
    branches.py     whether a test of the time or of a logger can change the result
    access.py       what a name, an attribute or a key leads to, found without running the user's code
    survey.py       goes from function to function, and from object to object
    forms.py        the digests of values
    libraries.py    which library code is known to depend on its arguments alone

`args.size` is read without the rest of `args`. An object that cannot be followed, as in a list, is read under each
attribute that any of the code names: `Cell.door`.

>>> roads = {"S": ["G"]}
>>> before = reads_of({"moves": (moves := lambda town: roads[town])})
>>> roads["S"].append("A")
>>> reads_of({"moves": moves}).compared_with(before)
Comparison(edited=['roads'], unsure=[])
"""

import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple

from fewest.reads.survey import Digest, Survey

__all__ = ["Comparison", "Digest", "Reads", "reads_and_classes", "reads_and_imports", "reads_of", "reads_own_writes"]

DIGESTS_VERSION = 2  # raise it when unchanged functions would get other digests
PYTHON = f"{sys.implementation.cache_tag} {DIGESTS_VERSION}"


class Comparison(NamedTuple):
    edited: list[str]
    # These cannot be compared, as a file cannot, or differ in a way that need be no edit, as a memo does.
    unsure: list[str]

    @property
    def is_match(self) -> bool:
        return not (self.edited or self.unsure)


class Reads(NamedTuple):
    """It is made of JSON's types."""

    python: str  # with the way of making digests; they are comparable only within a version of each
    digests: Mapping[str, Digest]

    def compared_with(self, earlier: "Reads") -> Comparison:
        if self.python != earlier.python:
            return Comparison([], ["Python"])
        comparison = Comparison([], [])
        for name in {**earlier.digests, **self.digests}:
            exact, gist = self.digests.get(name, (None, None))
            earlier_exact, earlier_gist = earlier.digests.get(name, (None, None))
            if gist and earlier_gist and gist != earlier_gist:
                comparison.edited.append(name)
            elif not exact or exact != earlier_exact:
                comparison.unsure.append(name)
        return comparison


def reads_of(roots: Mapping[str, Any]) -> Reads:
    """A function among the `roots` is taken to be called with one argument, a state. Any other value is read whole."""
    return reads_and_classes(roots)[0]


def reads_own_writes(roots: Mapping[str, Any]) -> bool:
    """As a function does that makes and undoes moves on one board, which two threads must therefore not run at once."""
    return Survey(roots).reads_own_writes()


def reads_and_classes(roots: Mapping[str, Any]) -> tuple[Reads, dict[str, type]]:
    """With those of the user's classes that they come upon, by name. A name that two of them have is left out."""
    digests = (survey := Survey(roots)).digests()
    counts = Counter(kind.__qualname__ for kind in survey.classes)
    classes = {kind.__qualname__: kind for kind in survey.classes if counts[kind.__qualname__] == 1}
    return Reads(PYTHON, digests), classes


def reads_and_imports(roots: Mapping[str, Any]) -> tuple[Reads, set[str]]:
    """With the packages that the functions import as they run. These are imported now, so that they can be followed."""
    tried: set[str] = set()
    while True:
        digests = (survey := Survey(roots)).digests()
        if not (missing := survey.imports - sys.modules.keys() - tried):
            return Reads(PYTHON, digests), {name.partition(".")[0] for name in survey.imports}
        tried |= missing
        for name in sorted(missing):
            with suppress(Exception):  # the functions will meet it, if they get there
                import_module(name)

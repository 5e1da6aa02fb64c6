"""Which of the user's variables and local containers a stretch of code reads or changes.

Code may run in another order than Python's, or not at all, only if it leaves alone all that existed before it.
"""

from typing import NamedTuple


class Effects:
    def __init__(self) -> None:
        self.clock = 0
        self.births: dict[object, int] = {}  # of each call's variables, and of each site's latest container
        self.reads: list[int] = []  # the birth of each thing that has been read
        self.changes: list[int] = []

    def born(self, thing: object) -> None:
        self.births[thing] = self.clock = self.clock + 1

    def read(self, thing: object) -> None:
        self.reads.append(self.births.get(thing, 0))

    def change(self, thing: object) -> None:
        self.changes.append(self.births.get(thing, 0))

    def mark(self) -> "Mark":
        return Mark(self, self.clock, len(self.reads), len(self.changes))


class Mark(NamedTuple):
    """Tells what has happened since it was made to the things that existed by then."""

    effects: Effects
    clock: int
    reads: int
    changes: int

    def any_read(self) -> bool:
        return any(birth <= self.clock for birth in self.effects.reads[self.reads :])

    def any_changed(self) -> bool:
        return any(birth <= self.clock for birth in self.effects.changes[self.changes :])

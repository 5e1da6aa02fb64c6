"""The type of the items of a mutable container. Containers that may meet in one variable come to share a cell."""

from __future__ import annotations

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.facts import Fact, Reader
from fewest.compiler.core.unions import join
from fewest.compiler.core.values import NEVER, Type, Unusable

STORED_FUNCTION = Unusable(
    "keeping a local function or an iterator in a container",
    "make a list of an iterator, and define a function outside",
)


class Cell:
    def __init__(self, item: Type = NEVER) -> None:
        self._item, self._leader = Fact(item), self
        self.is_shuffled = Fact(False)  # whether the items of any may be in the order of a set
        self.lasts = Fact(False)  # whether any may be a part of an outside object that is written to
        self.is_made = self.is_written = False  # whether a call makes any of them, and whether it changes any
        self._writers: set[Reader] = set()  # they mind only a change in how items are laid out

    @classmethod
    def here(cls, b: Builder) -> Cell:
        """The cell of the containers that are made at this program point."""
        notes = b.point(cls).notes
        if cls not in notes:
            notes[cls] = cls()
            notes[cls].is_made = True
        return notes[cls].leader

    @property
    def leader(self) -> Cell:
        while self._leader._leader is not self._leader:
            self._leader = self._leader._leader
        return self._leader

    def read(self, b: Builder) -> Type:
        return b.read(self.leader._item)

    def admit(self, b: Builder, item: Type) -> Type:
        """Make room for items of this type, and return the type that they are stored as."""
        self.leader._widen(join(b, self.leader._item.value, item.general(b) if item.is_storable else STORED_FUNCTION))
        self.leader._writers.add(b.function)
        return self.leader._item.value

    def unify(self, b: Builder, other: Cell) -> Cell:
        ours, theirs = self.leader, other.leader
        if ours is not theirs:
            theirs._leader = ours
            ours.is_made, ours.is_written = ours.is_made or theirs.is_made, ours.is_written or theirs.is_written
            _merge(ours.is_shuffled, theirs.is_shuffled)
            _merge(ours.lasts, theirs.lasts)
            item = join(b, ours._item.value, theirs._item.value)
            theirs._widen(item)
            ours.leader._widen(item)
            ours.leader._item.readers |= theirs._item.readers
            ours.leader._writers |= theirs._writers
        return ours.leader

    def _widen(self, item: Type) -> None:
        if not item.accepts(self._item.value):
            self._item.readers |= self._writers
            self._writers = set()
        self._item.revise(item)


def _merge(ours: Fact, theirs: Fact) -> None:
    """Ours takes the place of both, and is true if either is."""
    is_true = ours.value or theirs.value
    for each in (ours, theirs):
        each.revise(is_true)
    ours.readers |= theirs.readers

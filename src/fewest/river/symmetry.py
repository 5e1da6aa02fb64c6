"""Finds the travellers, or the parties such as couples, that the rules cannot tell apart.

A *unit* is a tuple of kinds. Two units are interchangeable if swapping them, kind for kind, leaves the puzzle as it
was. A search then needs only one of all the states that differ in which unit is where. Units are guessed from the parts
that kinds play in the rules, and every swap is checked, so a symmetry may be missed but is never invented.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate
from math import factorial, prod
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from fewest.river.loads import Check, Twins, paced
from fewest.river.model import BANKS, Model, State

Unit: TypeAlias = tuple[int, ...]


class Fact(NamedTuple):
    """A rule or a part of one, in a form that does not depend on how it was written."""

    label: tuple[str, ...]  # what sort of rule it is, and where it holds
    parts: tuple[frozenset[int], ...]


class Symmetry:
    def __init__(self, puzzle: Model, check: Check = None) -> None:
        self.classes = _Finder(puzzle, check).classes()  # each lists units that are interchangeable
        self.order = prod(factorial(len(units)) for units in self.classes)
        cells = _cells(puzzle)
        self._cells = [[[cell for kind in unit for cell in cells[kind]] for unit in units] for units in self.classes]
        # With the boat's place as well, `itemgetter` gives a tuple even for a unit of one cell.
        self._readers = [[itemgetter(*unit, -1) for unit in units] for units in self._cells]

    def whereabouts(self, state: State) -> list[list[tuple[int, ...]]]:
        """For each class, what the state says of each unit."""
        return [[read(state) for read in readers] for readers in self._readers]

    def canonical(self, state: State) -> State:
        """The one state that stands for all those like this one."""
        values = list(state)
        for cells, described in zip(self._cells, self.whereabouts(state), strict=True):
            for unit, description in zip(cells, sorted(described), strict=True):
                for cell, value in zip(unit, description, strict=False):
                    values[cell] = value
        return tuple(values)

    def twins(self, state: State) -> Twins:
        """Units that stand alike in this state board in order, which leaves one of each set of like loads."""
        twins: dict[int, tuple[Unit, Unit]] = {}
        for units, described in zip(self.classes, self.whereabouts(state), strict=True):
            latest: dict[Hashable, Unit] = {}
            for unit, description in zip(units, described, strict=True):
                twins |= dict.fromkeys(unit, (unit, latest.get(description, unit)))
                latest[description] = unit
        return twins

    def pattern(self, *states: State) -> tuple[Hashable, ...]:
        """Equal for two lists of states if one symmetry turns the one into the other."""
        return *map(self.canonical, states), *(tuple(sorted(units)) for units in self._histories(states))

    def orbit_size(self, *states: State) -> int:
        """How many lists of states have the `pattern` of these."""
        alike = (count for units in self._histories(states) for count in Counter(units).values())
        return self.order // prod(map(factorial, alike))

    def _histories(self, states: Sequence[State]) -> list[list[tuple[tuple[int, ...], ...]]]:
        """For each class, what these states say of each unit."""
        return [[tuple(map(read, states)) for read in readers] for readers in self._readers]


def _cells(puzzle: Model) -> list[list[int]]:
    """The positions in a state that speak of each kind."""
    size = len(puzzle.kinds)
    counts = size * (1 + puzzle.islands)
    ends = [*accumulate((0 if kind.trips is None else kind.number for kind in puzzle.kinds), initial=counts)]
    return [[*range(kind, counts, size), *range(ends[kind], ends[kind + 1])] for kind in range(size)]


def _facts(puzzle: Model, check: Check) -> set[Fact]:
    facts = set()
    foes: dict[tuple[tuple[str, ...], int, frozenset[int]], set[int]] = defaultdict(set)
    holding = {place: set(puzzle.rules_in(place)) for place in (*BANKS, "boat")}
    for rule in paced(puzzle.rules, check):
        where = tuple(place for place, rules in holding.items() if rule in rules)
        victims, threats, guards = map(frozenset, (rule.victims, rule.threats, rule.guards))
        if rule.alone:
            facts |= {Fact(("alone", *where), (frozenset([kind]),)) for kind in victims}
        elif rule.outnumbered:
            facts.add(Fact(("outnumbered", *where), (victims, threats, guards)))
        else:  # it forbids each pair on its own, and it does not matter which of the two is at risk
            for kind in victims | threats:
                foes[where, kind, guards] |= threats if kind in victims else victims
    for (where, kind, guards), others in paced(foes.items(), check):
        facts.add(Fact(("with", *where), (frozenset([kind]), frozenset(others), guards)))
    return facts


class _Finder:
    def __init__(self, puzzle: Model, check: Check) -> None:
        self._check, self._facts = check, _facts(puzzle, check)
        self._traits = [kind._replace(name="", singular="") for kind in puzzle.kinds]
        self._parts: list[list[tuple[Fact, int]]] = [[] for _ in puzzle.kinds]  # those that each kind plays
        for fact in paced(self._facts, check):
            for index, part in enumerate(fact.parts):
                for kind in part:
                    self._parts[kind].append((fact, index))
        self._colours = _ranks(
            (repr(traits), sorted((fact.label, index, len(fact.parts[index])) for fact, index in paced(parts, check)))
            for traits, parts in zip(self._traits, self._parts, strict=True)
        )

    def classes(self) -> list[list[Unit]]:
        classes: list[list[Unit]] = []
        free = set(range(len(self._colours)))
        for first in range(len(self._colours)):
            alike = [kind for kind in sorted(free) if self._colours[kind] == self._colours[first] and kind > first]
            if first not in free or not alike:
                continue
            units = self._interchangeable([(kind,) for kind in (first, *alike)], free)
            if len(units) < 2:
                units = self._interchangeable([self._unit(kind) for kind in (first, *alike)], free)
            if len(units) > 1:
                classes.append(units)
                free.difference_update(*units)
        return classes

    def _interchangeable(self, candidates: Sequence[Unit], free: set[int]) -> list[Unit]:
        """The first candidate and all that it can be swapped with; none of them share a kind."""
        first = candidates[0]
        units: list[Unit] = []
        for unit in candidates:
            if free.issuperset(unit) and (unit is first or (units and self._can_swap(first, unit))):
                units.append(unit)
                free = free.difference(unit)
        return units

    def _unit(self, kind: int) -> Unit:
        """A kind, and those that the rules tie to it as to no other of their colour, as a husband to his wife."""
        unit, sizes = [kind], Counter(self._colours)
        for member in unit:  # the list grows as it is read
            if self._check is not None:
                self._check()
            ties = defaultdict(list)
            for fact, index in paced(self._parts[member], self._check):
                for other_index, part in enumerate(fact.parts):
                    for other in part:
                        ties[other].append((fact.label, index, other_index))
            tied_alike = defaultdict(list)
            for other, tie in ties.items():
                if other not in unit and sizes[self._colours[other]] > 1:
                    tied_alike[self._colours[other], *sorted(tie)].append(other)
            unit += [others[0] for _, others in sorted(tied_alike.items()) if len(others) == 1]
        return tuple(unit)

    def _can_swap(self, one: Unit, other: Unit) -> bool:
        if [self._traits[kind] for kind in one] != [self._traits[kind] for kind in other]:
            return False
        if self._check is not None:
            self._check()
        swap = dict(zip(one + other, other + one, strict=True))
        for kind in swap:
            for fact, _ in paced(self._parts[kind], self._check):
                parts = tuple(part.difference(swap).union(map(swap.__getitem__, part & {*swap})) for part in fact.parts)
                if Fact(fact.label, parts) not in self._facts:
                    return False
        return True


def _ranks(values: Iterable[object]) -> list[int]:
    """Equal values get equal numbers."""
    numbers: dict[str, int] = {}
    return [numbers.setdefault(repr(value), len(numbers)) for value in values]

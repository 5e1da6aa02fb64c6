"""River crossings as text: a row for each crossing, in which every kind of traveller keeps its column on each bank."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import repeat
from operator import itemgetter
from typing import TYPE_CHECKING

from fewest.result import Result
from fewest.river.loads import fullest_loads
from fewest.river.puzzle import SIDES, Breach, Group, Kind, Puzzle, State
from fewest.show.languages import Language
from fewest.show.text import LINES_AT_ONCE, plain_number, printable, summary

if TYPE_CHECKING:
    from fewest.search.counting import Solutions

ARROWS = ("<-- ", "--> ")  # by the side that the boat arrives at
GAP = "  "


def transcript(result: Result, language: Language) -> Iterator[str]:
    """The whole answer, in pieces of one or more lines."""
    if result.puzzle.title:
        yield title(result.puzzle, language) + "\n"
    if result:
        yield from table(result, language)
        yield ""
    yield summary(result, "crossings", language)


def table(result: Result, language: Language) -> Iterator[str]:
    layout = Layout(result.puzzle, language, set(result.moves), len(result.moves))
    yield layout.opening()
    for first in range(0, len(result.moves), LINES_AT_ONCE):
        last = first + LINES_AT_ONCE
        yield layout.rows(first + 1, result.moves[first:last], result.states[first + 1 : last + 1])


def count_text(found: Solutions, language: Language) -> str:
    """How many optimal solutions there are, and how long."""
    solutions = language.count_of("solutions", found.count or 0)
    if found.puzzle.timed:  # they need not have the same number of crossings
        return language.say("solutions in", solutions=solutions, time=plain_number(found.cost))
    return language.say("solutions of", solutions=solutions, length=language.count_of("crossings", found.cost or 0))


def title(puzzle: Puzzle, language: Language) -> str:
    return printable(language.forms(puzzle.title)[0])


def names(kind: Kind, language: Language) -> tuple[str, str]:
    """What one and what several of a kind are called."""
    one, several = language.forms(kind.name, kind.singular)
    return printable(one), printable(several)


def group_text(puzzle: Puzzle, group: Group, language: Language) -> str:
    """Such as "1 sheep, 2 wolves" or "farmer, goat"."""
    present = ((kind, count) for kind, count in zip(puzzle.kinds, group, strict=True) if count)
    return ", ".join(_counted(kind, [count], language)[0] for kind, count in present)


def breach_text(puzzle: Puzzle, breach: Breach, language: Language) -> str:
    """Why a crossing is not allowed, as a clause in lower case."""
    place = language.say(f"place {breach.place}")
    if breach.rule is None:
        boat = puzzle.boat
        return language.say(f"breach {breach.what}", place=place, seats=boat.seats, weight=plain_number(boat.weight))
    victims, threats, guards = (
        language.say("or").join(names(puzzle.kinds[kind], language)[1] for kind in kinds)
        for kinds in (breach.rule.victims, breach.rule.threats, breach.rule.guards)
    )
    unless = language.say("unless", guards=guards) if guards else ""
    phrase = "breach outnumbered" if breach.rule.outnumbered else "breach unsafe"
    return language.say(phrase, victims=victims, threats=threats, unless=unless, place=place)


def _counted(kind: Kind, counts: Iterable[int], language: Language) -> list[str]:
    """The words for each of these counts of one kind. Someone who is the only one of their kind needs no number."""
    one, several = names(kind, language)
    few = "", one if kind.number == 1 else f"1 {one}"
    return [f"{count} {several}" if count > 1 else few[count] for count in counts]


def _boat_text(puzzle: Puzzle, load: Group, side: int, language: Language) -> str:
    if not load:
        return GAP + language.say(f"boat at {SIDES[side]}")
    return GAP + ARROWS[side] + group_text(puzzle, load, language)


class Layout:
    """The columns of one table. Rows are made column by column, so that millions of them take only seconds."""

    def __init__(
        self, puzzle: Puzzle, language: Language, loads: Iterable[Group] | None = None, last_number: int = 0
    ) -> None:
        """The columns fit these `loads`, or by default any."""
        self._puzzle, self._language = puzzle, language
        self._number_width = max(2, len(str(last_number)))
        self._widths = [
            max(map(len, _counted(kind, [kind.number, 1], language))) + len(GAP) if kind.number else 0
            for kind in puzzle.kinds
        ]
        self._widths[-1] += max(0, len(language.say("left bank") + GAP) - sum(self._widths))
        loads = fullest_loads(puzzle) if loads is None else loads
        boats = (_boat_text(puzzle, load, puzzle.start[-1], language) for load in [(), *loads])
        self._boat_width = width = max(map(len, boats)) + 2 * len(GAP)
        self._boat = cache(lambda load, side: _boat_text(puzzle, load, side, language).ljust(width))

    def opening(self) -> str:
        """The headings, and the row of the start."""
        say = self._language.say
        left = " " * self._number_width + GAP + say("left bank").ljust(sum(self._widths))
        headings = left + (GAP + say("boat")).ljust(self._boat_width) + say("right bank")
        return headings + "\n" + self.rows(0, [()], [self._puzzle.start])

    def rows(self, first: int, loads: Sequence[Group], states: Sequence[State]) -> str:
        """A line for each load and the state that it leads to, numbered from `first`."""
        banks: tuple[list[Iterable[str]], ...] = ([], [])
        for position, (kind, width) in enumerate(zip(self._puzzle.kinds, self._widths, strict=True)):
            waiting = list(map(itemgetter(position), states))
            lefts = list(set(waiting))
            for bank, counts in zip(banks, (lefts, [kind.number - left for left in lefts]), strict=True):
                words = _counted(kind, counts, self._language)
                cells = dict(zip(lefts, map(str.ljust, words, repeat(width)), strict=True))
                bank.append(map(cells.__getitem__, waiting))
        numbers = map(f"%{self._number_width}d{GAP}".__mod__, range(first, first + len(states)))
        boats = map(self._boat, loads, map(itemgetter(-1), states))
        return "\n".join(map(str.rstrip, map("".join, zip(numbers, *banks[0], boats, *banks[1], strict=True))))

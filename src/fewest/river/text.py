"""River crossings as text: a row for each crossing, in which every kind of traveller keeps its column in each place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, repeat
from operator import itemgetter
from typing import TYPE_CHECKING

from fewest.messages import Message
from fewest.result import Result
from fewest.river import wording
from fewest.river.loads import capacity, room_for
from fewest.river.model import LEFT, RIGHT, Breach, Group, Kind, Model, Move, State, Trips
from fewest.show.languages import Language
from fewest.show.text import LINES_AT_ONCE, plain_number, printable, summary

if TYPE_CHECKING:
    from fewest.search.counting.solutions import Solutions

ARROWS = ("<-- ", "--> ")  # towards the columns of the place that the boat arrives at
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


def title(puzzle: Model, language: Language) -> str:
    return printable(language.forms(puzzle.title)[0])


def names(kind: Kind, language: Language) -> tuple[str, str]:
    """What one and what several of a kind are called."""
    one, several = language.forms(kind.name, kind.singular)
    return printable(one), printable(several)


def group_text(puzzle: Model, group: Group, language: Language, trips: Trips | None = None) -> str:
    """Such as "1 sheep, 2 wolves" or "farmer, goat"; with the trips that they have left, "2 porters (3,1)"."""
    present = ((position, kind, group[position]) for position, kind in enumerate(puzzle.kinds) if group[position])
    return ", ".join(
        _counted(kind, [count], language)[0] + _trips_text((trips or {}).get(position, ()))
        for position, kind, count in present
    )


def move_text(puzzle: Model, move: Move, language: Language) -> str:
    """As a player would type it: who crosses, which of their kind if their trips differ, and where to if not plain."""
    trips = {kind: left for kind, left in puzzle.trips_aboard(move).items() if puzzle.kinds[kind].number > 1}
    load = group_text(puzzle, move, language, trips)
    return to_place(puzzle, load, move[len(puzzle.kinds)], language) if puzzle.islands else load


def to_place(puzzle: Model, load: str, place: int, language: Language) -> str:
    name = language.translate(wording.place_name(puzzle, place)).lower()
    return language.translate(Message("river-to", "{load} to {place}", load=load, place=name))


def breach_text(puzzle: Model, breach: Breach, language: Language) -> str:
    """Why a crossing is not allowed, as a clause in lower case."""
    return printable(language.translate(wording.refusal(puzzle, breach)))


def _counted(kind: Kind, counts: Iterable[int], language: Language) -> list[str]:
    """The words for each of these counts of one kind. Someone who is the only one of their kind needs no number."""
    one, several = names(kind, language)
    few = "", one if kind.number == 1 else f"1 {one}"
    return [f"{count} {several}" if count > 1 else few[count] for count in counts]


def _trips_text(left: Sequence[int]) -> str:
    return f" ({','.join(map(str, left))})" if left else ""


class Layout:
    """The columns of one table. Rows are made column by column, so that millions of them take only seconds."""

    def __init__(
        self, puzzle: Model, language: Language, moves: Iterable[Move] | None = None, last_number: int = 0
    ) -> None:
        """The columns fit these `moves`, or by default any."""
        self._puzzle, self._language = puzzle, language
        self._order = [LEFT, *range(2, 2 + puzzle.islands), RIGHT]
        self._headings = [language.translate(wording.place_name(puzzle, place)) for place in self._order]
        self._number_width = max(2, len(str(last_number)))
        self._widths = [self._width(kind, kind.number) + len(GAP) if kind.number else 0 for kind in puzzle.kinds]
        self._widths[-1] += max(0, len(self._headings[0] + GAP) - sum(self._widths))
        texts = [self._widest_move()] if moves is None else [move_text(puzzle, move, language) for move in moves]
        widest = max([len(self._moored(puzzle.start[-1])), *(len(ARROWS[0] + text) for text in texts)])
        self._boat_width = widest + 3 * len(GAP)
        self._boat = cache(self._boat_cell)

    def opening(self) -> str:
        """The headings, and the row of the start."""
        left, *others = (heading.ljust(sum(self._widths)) for heading in self._headings)
        boat = (GAP + self._language.translate(wording.boat_name(self._puzzle))).ljust(self._boat_width)
        headings = " " * self._number_width + GAP + left + boat + "".join(others)
        return headings.rstrip() + "\n" + self.rows(0, [()], [self._puzzle.start])

    def rows(self, first: int, moves: Sequence[Move], states: Sequence[State]) -> str:
        """A line for each move and the state that it leads to, numbered from `first`."""
        is_plain = not (self._puzzle.islands or self._puzzle.limited)
        left, *others = self._bank_columns(states) if is_plain else self._place_columns(states)
        numbers = map(f"%{self._number_width}d{GAP}".__mod__, range(first, first + len(states)))
        boats = map(self._boat, moves, map(itemgetter(-1), states))
        cells = zip(numbers, *left, boats, *chain(*others), strict=True)
        return "\n".join(map(str.rstrip, map("".join, cells)))

    def _bank_columns(self, states: Sequence[State]) -> list[list[Iterable[str]]]:
        banks: list[list[Iterable[str]]] = [[], []]
        for position, (kind, width) in enumerate(zip(self._puzzle.kinds, self._widths, strict=True)):
            waiting = list(map(itemgetter(position), states))
            lefts = list(set(waiting))
            for bank, counts in zip(banks, (lefts, [kind.number - left for left in lefts]), strict=True):
                words = _counted(kind, counts, self._language)
                cells = dict(zip(lefts, map(str.ljust, words, repeat(width)), strict=True))
                bank.append(map(cells.__getitem__, waiting))
        return banks

    def _place_columns(self, states: Sequence[State]) -> list[list[Iterable[str]]]:
        puzzle = self._puzzle

        def cells(group: Group, trips: Trips) -> Iterator[str]:
            for position, kind in enumerate(puzzle.kinds):
                [words] = _counted(kind, [group[position]], self._language)
                yield (words + _trips_text(trips.get(position, ()))).ljust(self._widths[position])

        rows = [
            ["".join(cells(*place)) for place in zip(puzzle.places(state), puzzle.trips_left(state), strict=True)]
            for state in states
        ]
        return [[[row[place] for row in rows]] for place in self._order]

    def _boat_cell(self, move: Move, place: int) -> str:
        text = ARROWS[place != LEFT] + move_text(self._puzzle, move, self._language) if move else self._moored(place)
        return (GAP + text).ljust(self._boat_width)

    def _moored(self, place: int) -> str:
        sides = Message("river-at-left", "(on the left)"), Message("river-at-right", "(on the right)")
        island = Message("river-at", "({place})", place=wording.place_name(self._puzzle, place))
        return self._language.translate(sides[place] if place < len(sides) else island)

    def _width(self, kind: Kind, most: int) -> int:
        """Of the words for up to so many."""
        trips = [] if kind.trips is None else [kind.trips] * most
        return max(map(len, _counted(kind, [most, 1], self._language))) + len(_trips_text(trips))

    def _widest_move(self) -> str:
        """Blanks, as many as any move's text has letters."""
        puzzle = self._puzzle
        widths = [self._width(kind, room_for(puzzle, at, kind.number)) for at, kind in enumerate(puzzle.kinds)]
        load = ", ".join(" " * width for width in sorted(widths, reverse=True)[: capacity(puzzle)])
        ways = [to_place(puzzle, load, place, self._language) for place in self._order if puzzle.islands]
        return max([load, *ways], key=len)

"""River crossings in words and pictures."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from fewest.messages import Message
from fewest.problem import Cost, Problem
from fewest.river import text, wording
from fewest.river.model import LEFT, RIGHT, SIDES, Group, Kind, Model, Move, State, Trips
from fewest.river.problems import Problems
from fewest.show.presenter import Picture, Presenter, Setting
from fewest.show.text import length, plain_number

ICONS = {
    "sheep|ovelhas?": "🐑",
    "wolf|wolves|lobos?": "🐺",
    "goats?|cabras?": "🐐",
    "cabbages?|couves?": "🥬",
    "fox|foxes|raposas?": "🦊",
    "dogs?|cão|cães": "🐕",
    "cats?|gatos?": "🐈",
    "hens?|chickens?|galinhas?": "🐔",
    "farmers?|agricultor(es)?": "🧑‍🌾",
    "missionary|missionaries": "😇",
    "cannibals?": "😈",
    "father|mr .*": "👨",
    "mother|mrs .*": "👩",
    "sons?": "👦",
    "daughters?": "👧",
    "officer": "👮",
    "thief": "🦹",
    "runner": "🏃",
    "hiker": "🚶",
    "child|children": "🧒",
    "elder": "🧓",
}


class RiverPresenter(Presenter):
    """A picture counts places from left to right, so that the islands come between the banks."""

    puzzle: Model

    @property
    def places(self) -> list[int]:
        """The puzzle's own number for each."""
        return [LEFT, *range(2, 2 + self.puzzle.islands), RIGHT]

    def title(self) -> str:
        return text.title(self.puzzle, self.language)

    def length_text(self, count: int, cost: Cost) -> str:
        if not self.puzzle.timed or not self.puzzle.time_unit:
            return length(count, cost, "crossings", self.language)
        crossings, time = self.language.count_of("crossings", count), wording.duration(self.puzzle, cost)
        return self.language.say("with duration", length=crossings, time=time)

    def problem(self) -> Problem:
        return Problems(self.puzzle).whole

    def setting(self) -> Setting:
        puzzle, translate = self.puzzle, self.language.translate
        return {
            "kind": "river",
            "travellers": list(map(self._traveller, puzzle.kinds)),
            "places": [translate(wording.place_name(puzzle, place)) for place in self.places],
            "vessel": translate(wording.boat_name(puzzle)),
            "bridge": puzzle.boat.bridge,
        }

    def picture(self, state: State, move: Move | None = None) -> Picture:
        """Those aboard are also counted in the boat's place."""
        puzzle = self.puzzle
        groups, trips = puzzle.places(state), puzzle.trips_left(state)
        boarding = puzzle.trips_aboard(move) if move else {}
        used = {kind: tuple(left - 1 for left in lefts) for kind, lefts in boarding.items()}
        return {
            "groups": [_parties(groups[place], trips[place]) for place in self.places],
            "boat": self.places.index(state[-1]),
            "aboard": _parties(puzzle.load(move), used) if move else [],
            "done": puzzle.is_goal(state),
        }

    def cells(self, state: State) -> int:
        return 3 * len(state)

    def state_text(self, state: State) -> str:
        puzzle, language = self.puzzle, self.language
        groups = zip(puzzle.places(state), puzzle.trips_left(state), strict=True)
        lines = [text.group_text(puzzle, group, language, trips) or "-" for group, trips in groups]
        vessel = Message("torch", "torch") if puzzle.boat.bridge else wording.boat_name(puzzle)
        lines[state[-1]] += f" + {language.translate(vessel).lower()}"
        return "\n~~~\n".join(lines[place] for place in self.places)

    def move_text(self, move: Move) -> str:
        return text.move_text(self.puzzle, move, self.language)

    def state_notation(self, state: State) -> str:
        return _bracketed([*state[:-1], SIDES[state[-1]] if state[-1] < len(SIDES) else state[-1]])

    def move_notation(self, move: Move) -> str:
        return _bracketed(move)

    def _traveller(self, kind: Kind) -> dict[str, Any]:
        one, several = text.names(kind, self.language)
        icons = (icon for names, icon in ICONS.items() if re.fullmatch(names, kind.name, re.IGNORECASE))
        return {
            "one": one,
            "several": several,
            "number": kind.number,
            "icon": next(icons, one[0].upper()),
            "details": list(map(self.language.translate, self._details(kind))),
            "limited": kind.trips is not None,
        }

    def _details(self, kind: Kind) -> Iterator[Message]:
        """What sets a kind apart, to be read under its name."""
        puzzle = self.puzzle
        if puzzle.timed:
            time = wording.duration(puzzle, kind.time)
            yield time if puzzle.time_unit else Message("traveller-time", "time {time}", time=time)
        if puzzle.boat.weight is not None:
            yield Message("traveller-weight", "weight {weight:,}", weight=plain_number(kind.weight))
        if not puzzle.one_way and kind.ends == LEFT:
            yield Message("traveller-ends-left", "← ends left")
        elif not puzzle.one_way:
            yield Message("traveller-ends-right", "ends right →")


def _parties(group: Group, trips: Trips) -> list[tuple[int, int, int | None]]:
    """Those who are alike: their kind, how many they are, and the trips that each has left if there is a limit."""
    return [
        (kind, alike, left)
        for kind, count in enumerate(group)
        if count
        for left, alike in (Counter(trips[kind]) if kind in trips else {None: count}).items()
    ]


def _bracketed(values: Iterable[object]) -> str:
    return f"({','.join(map(str, values))})"

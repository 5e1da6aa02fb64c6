"""A river crossing on the page.

A move is the count of each kind aboard, the place that they go to, and the trips left to those who have a limit.
"""

from itertools import chain
from typing import Any

from fewest import river
from fewest.errors import InputError
from fewest.limits.limiter import Limits
from fewest.messages import Message
from fewest.problem import Problem, State
from fewest.result import Result
from fewest.river import text as river_text
from fewest.river.presenter import RiverPresenter
from fewest.web.asking import Question, blaming
from fewest.web.searches import Record
from fewest.web.subjects.subject import Playable

MAX_TRAVELLERS = 100  # of each kind
MAX_SEATS = 20


class RiverSubject(Playable):
    heuristics = ("head-count",)
    seconds = 60
    presenter: RiverPresenter

    def __init__(self, question: Question) -> None:
        """`state`, if given, replaces the start."""
        puzzle = _read(question)
        self.puzzle = river.describe(puzzle, start=question.counts("state")) if question.has("state") else puzzle
        self.presenter = self.puzzle.presenter(question.language)

    def problem(self, heuristic: str | None = None) -> Problem:
        return self.puzzle.problem()

    def facts(self) -> Record:
        puzzle, translate = self.puzzle, self.presenter.language.translate
        return {
            "start": self._position(puzzle.start),
            "unit": (puzzle.time_unit or "time") if puzzle.timed else "crossings",
            "aim": translate(river.aim(puzzle)),
            "rules": list(map(translate, river.rules(puzzle))),
        }

    def solve(self, limits: Limits) -> Result:
        return river.solve(self.puzzle, **limits)

    def numbered_moves(self, result: Result) -> list[Any]:
        puzzle, places = self.puzzle, self.presenter.places
        return [
            (*puzzle.load(move), places.index(state[-1]), *chain(*puzzle.trips_aboard(move).values()))
            for move, state in zip(result.moves, result.states[1:], strict=True)
        ]

    def follow(self, numbered_moves: list[tuple[int, ...]]) -> Record:
        """The position after each move, up to one that is not allowed, and then the rule that it breaks and where."""
        puzzle, state, positions = self.puzzle, self.puzzle.start, list[Record]()
        for numbered in numbered_moves:
            move = self._move(state, numbered)
            if breach := puzzle.breach(state, move) if move else river.Breach("destination"):
                text = river_text.breach_text(puzzle, breach, self.presenter.language)
                return {"positions": positions, "breach": text, "place": breach.place}
            state = puzzle.after(state, move)
            positions.append(self._position(state, move) | {"move": numbered, "cost": puzzle.time(move)})
        return {"positions": positions}

    def _move(self, state: State, numbered: tuple[int, ...]) -> tuple[int, ...]:
        """Empty if the numbers have the form of no move from here."""
        puzzle, places, kinds = self.puzzle, self.presenter.places, len(self.puzzle.kinds)
        if len(numbered) <= kinds or numbered[kinds] >= len(places) or places[numbered[kinds]] == state[-1]:
            return ()
        load, destination, trips = numbered[:kinds], places[numbered[kinds]], numbered[kinds + 1 :]
        if len(trips) != sum(load[kind] for kind in puzzle.limited):
            return ()
        return (*load, *[destination] * bool(puzzle.islands), *trips)

    def _position(self, state: State, move: tuple[int, ...] | None = None) -> Record:
        picture = self.presenter.picture(state, move)
        return {"state": state, "picture": picture, "done": picture["done"]}


def _read(question: Question) -> river.Puzzle:
    if question.has("file"):
        with blaming("file"):
            return _within_limits(river.parse(question.text("file").removeprefix("\ufeff")))
    if question.has("river"):
        return river.built_in(question.choice("river", river.BUILT_IN))
    sheep, wolves = (question.count(name, 0, MAX_TRAVELLERS) for name in ("sheep", "wolves"))
    return river.describe(sheep, wolves, boat=question.count("boat", 1, MAX_SEATS), safe_boat=question.flag("safe"))


def _within_limits(puzzle: river.Puzzle) -> river.Puzzle:
    if max(puzzle.everyone) > MAX_TRAVELLERS or (puzzle.boat.seats or 0) > MAX_SEATS:
        raise InputError(
            Message(
                "page-river-size",
                "the page takes up to {travellers} travellers of each kind, and {seats} seats",
                travellers=MAX_TRAVELLERS,
                seats=MAX_SEATS,
            )
        )
    return puzzle

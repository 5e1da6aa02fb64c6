"""The games: how each reads a move, shows a position and finds the best way on."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any

from fewest import river, tiles
from fewest.messages import Message
from fewest.problem import Cost, State
from fewest.result import Result
from fewest.river import text as river_text
from fewest.river.model import LEFT, RIGHT, Group, Trips
from fewest.show.languages import Language
from fewest.show.text import length
from fewest.tiles import text as tile_text
from fewest.tiles.rules import DIRECTIONS
from fewest.tiles.wording import board_text, move_text

COMMANDS = ("undo", "hint", "quit")


class IllegalMove(Exception):
    """Its message is the line to print."""


class Game(ABC):
    unit: str  # what its moves are called

    def __init__(self, puzzle: Any, language: Language) -> None:
        self.puzzle, self.language = puzzle, language

    @abstractmethod
    def opening(self) -> str: ...

    @abstractmethod
    def step(self, state: State, typed: str) -> tuple[Any, State]:
        """The move that was typed, and the state that it leads to. Raises `IllegalMove`."""

    @abstractmethod
    def position(self, moves: list[Any], state: State) -> str: ...

    @abstractmethod
    def move_text(self, move: Any) -> str: ...

    @abstractmethod
    def solve(self, state: State, max_seconds: float) -> Result: ...

    def only(self, meant: list[Any]) -> Any:
        """The one move that a line could mean."""
        if len(meant) > 1:
            choices = ", ".join(map(self.move_text, meant))
            raise IllegalMove(self.language.translate(Message("play-which", "Which one? {moves}", moves=choices)))
        if not meant:
            raise IllegalMove(self.language.say("illegal"))
        return meant[0]

    def is_won(self, state: State) -> bool:
        return self.puzzle.is_goal(state)

    def cost(self, moves: list[Any]) -> Cost:
        return len(moves)

    def length_text(self, moves: list[Any]) -> str:
        return length(len(moves), self.cost(moves), self.unit, self.language)


class TileGame(Game):
    unit = "moves"
    puzzle: tiles.Puzzle

    def opening(self) -> str:
        return tile_text.header(self.puzzle, self.language)

    def step(self, state: State, typed: str) -> tuple[Any, State]:
        legal = dict(self.puzzle.moves(state))
        move = self.only(self._meant(legal, typed))
        return move, legal[move]

    def _meant(self, moves: Collection[Any], typed: str) -> list[Any]:
        """A direction alone moves one tile. A letter that is a command names its tile only with a direction."""
        if direction := self.language.meaning(typed, DIRECTIONS):
            return [move for move in moves if move.direction == direction and getattr(move, "length", 1) == 1]
        if self.language.meaning(typed, COMMANDS):
            return []
        exact = [move for move in moves if typed in (str(move).casefold(), self.move_text(move).casefold())]
        tile, _, way = typed.partition(" ")
        direction = self.language.meaning(way, DIRECTIONS)
        named = [move for move in moves if str(move.tile).casefold() == tile]
        return exact or [move for move in named if not way or move.direction == direction]

    def position(self, moves: list[Any], state: State) -> str:
        return board_text(state, self.puzzle.cols, self.puzzle.alphabet)

    def move_text(self, move: Any) -> str:
        return move_text(move, self.language)

    def solve(self, state: State, max_seconds: float) -> Result:
        return tiles.solve(self.puzzle._replace(start=state), max_seconds=max_seconds)


class RiverGame(Game):
    unit = "crossings"
    puzzle: river.Puzzle

    def __init__(self, puzzle: river.Puzzle, language: Language) -> None:
        super().__init__(puzzle, language)
        self._layout = river_text.Layout(puzzle, language)
        self._kind_named = {
            name.casefold(): position
            for position, kind in enumerate(puzzle.kinds)
            for name in (*river_text.names(kind, language), kind.name)
        }

    def opening(self) -> str:
        return self._layout.opening()

    def help(self) -> str:
        kinds = ", ".join(river_text.names(kind, self.language)[1] for kind in self.puzzle.kinds)
        lines = [self.language.say("river help", kinds=kinds)]
        if self.puzzle.islands:
            example = river_text.to_place(self.puzzle, self._name(0), 2, self.language)
            lines.append(Message("river-help-islands", "End with where to, as in: {example}.", example=example))
        if crowds := [kind for kind in self.puzzle.limited if self.puzzle.kinds[kind].number > 1]:
            lines.append(
                Message(
                    "river-help-trips",
                    "Those with most trips go; to choose others, give the trips that they have left: {example}.",
                    example=f"{self._name(crowds[0])} (1)",
                )
            )
        return "\n".join(map(self.language.translate, lines))

    def _name(self, kind: int) -> str:
        return river_text.names(self.puzzle.kinds[kind], self.language)[0]

    def step(self, state: State, typed: str) -> tuple[Any, State]:
        who, destination = self._destination(typed)
        load, trips = self._load(who)
        move = self.puzzle.move(state, load, destination, trips)
        is_whole = all(len(left) == load[kind] for kind, left in trips.items())
        if breach := self.puzzle.breach(state, move) if is_whole else river.Breach("trips"):
            reason = river_text.breach_text(self.puzzle, breach, self.language)
            raise IllegalMove(self.language.say("illegal because", reason=reason))
        return move, self.puzzle.after(state, move)

    def _destination(self, typed: str) -> tuple[str, int | None]:
        """Take "to the island", "to left bank" or just "right" off the end."""
        if self.puzzle.islands:
            ways = [
                river_text.to_place(self.puzzle, "", at, self.language).split() for at in range(2 + self.puzzle.islands)
            ]
            bank = set(ways[LEFT]) & set(ways[RIGHT])  # this word may be left out
            for place, (to, *words) in enumerate(ways):
                name = "|".join([" ?".join(words), " ".join(word for word in words if word not in bank)])
                if found := re.search(rf"(?:\b{to} (?:the |a )?|-*>\s*|\b)(?:{name})$", typed):
                    return typed[: found.start()], place
        return typed, None

    def _load(self, typed: str) -> tuple[Group, Trips]:
        """Read "1 2" as a count for each kind, or "1 sheep and 2 wolves" by name, or "2 porters (3,1)" with trips."""
        counts = re.findall(r"\d+", typed)
        if re.fullmatch(r"[\d\W]*", typed) and "-" not in typed and len(counts) == len(self.puzzle.kinds):
            return tuple(map(int, counts)), {}
        names = "|".join(map(re.escape, sorted(self._kind_named, key=len, reverse=True)))
        travellers = re.compile(rf"(?:(\d+)\s*|(?<!\w))({names})(?!\w)(?: ?\(([\d, ]+)\))?")
        if set(re.findall(r"[\w-]+", travellers.sub(" ", typed))) - {self.language.say("type and")}:
            raise IllegalMove(f"{self.language.say('illegal')}. {self.help()}")
        load, trips = [0] * len(self.puzzle.kinds), Trips()
        for count, name, chosen in travellers.findall(typed):
            kind, left = self._kind_named[name], tuple(map(int, re.findall(r"\d+", chosen)))
            if left and kind not in self.puzzle.limited:
                raise IllegalMove(f"{self.language.say('illegal')}. {self.help()}")
            load[kind] += int(count or len(left) or 1)
            if left:
                trips[kind] = trips.get(kind, ()) + left
        return tuple(load), trips

    def position(self, moves: list[Any], state: State) -> str:
        return self._layout.rows(len(moves), moves[-1:] or [()], [state])

    def move_text(self, move: Any) -> str:
        return river_text.move_text(self.puzzle, move, self.language)

    def solve(self, state: State, max_seconds: float) -> Result:
        return river.solve(self.puzzle, start=state, max_seconds=max_seconds)

    def cost(self, moves: list[Any]) -> Cost:
        return sum(map(self.puzzle.time, moves))

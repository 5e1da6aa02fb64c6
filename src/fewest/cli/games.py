"""The two games: how each reads a move, shows a position and finds the best way on."""

import re
from abc import ABC, abstractmethod
from typing import Any

from fewest import river, tiles
from fewest.problem import Cost, State
from fewest.result import Result
from fewest.show import river_text, tile_text
from fewest.show.languages import Language
from fewest.tiles.rules import DIRECTIONS, slides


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

    def cost(self, moves: list[Any]) -> Cost:
        return len(moves)


class TileGame(Game):
    unit = "moves"
    puzzle: tiles.Puzzle

    def opening(self) -> str:
        return tile_text.header(self.puzzle, self.language)

    def step(self, state: State, typed: str) -> tuple[Any, State]:
        direction = self.language.meaning(typed, DIRECTIONS)
        for move, board in slides(self.puzzle.shape)(state):
            if move.direction == direction or typed in (str(move.tile), str(move)):
                return move, board
        raise IllegalMove(self.language.say("illegal"))

    def position(self, moves: list[Any], state: State) -> str:
        return tile_text.board_text(state, self.puzzle.cols)

    def move_text(self, move: Any) -> str:
        return tile_text.move_text(move, self.language)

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
        return self.language.say("river help", kinds=kinds)

    def step(self, state: State, typed: str) -> tuple[Any, State]:
        load = self._load(typed)
        if breach := self.puzzle.breach(state, load):
            reason = river_text.breach_text(self.puzzle, breach, self.language)
            raise IllegalMove(self.language.say("illegal because", reason=reason))
        return load, self.puzzle.after(state, load)

    def _load(self, typed: str) -> tuple[int, ...]:
        """Read "1 2" as a count for each kind, or "1 sheep and 2 wolves" by name."""
        counts = re.findall(r"\d+", typed)
        if re.fullmatch(r"[\d\W]*", typed) and "-" not in typed and len(counts) == len(self.puzzle.kinds):
            return tuple(map(int, counts))
        names = "|".join(map(re.escape, sorted(self._kind_named, key=len, reverse=True)))
        travellers = re.compile(rf"(?:(\d+)\s*|(?<!\w))({names})(?!\w)")
        if set(re.findall(r"[\w-]+", travellers.sub(" ", typed))) - {self.language.say("type and")}:
            raise IllegalMove(f"{self.language.say('illegal')}. {self.help()}")
        load = [0] * len(self.puzzle.kinds)
        for count, name in travellers.findall(typed):
            load[self._kind_named[name]] += int(count or 1)
        return tuple(load)

    def position(self, moves: list[Any], state: State) -> str:
        return self._layout.rows(len(moves), moves[-1:] or [()], [state])

    def move_text(self, move: Any) -> str:
        return river_text.group_text(self.puzzle, move, self.language)

    def solve(self, state: State, max_seconds: float) -> Result:
        return river.solve(self.puzzle, start=state, max_seconds=max_seconds)

    def cost(self, moves: list[Any]) -> Cost:
        return sum(map(self.puzzle.time, moves))

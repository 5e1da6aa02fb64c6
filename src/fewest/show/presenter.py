"""How a puzzle's states and moves are put in words and pictures. This module does it for users' own problems."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

from fewest.errors import InputError
from fewest.problem import Cost, Problem, State
from fewest.show.languages import Language
from fewest.show.text import Answer, outcome, plain_number, printable

Draw: TypeAlias = Callable[[State], object]  # gives text, or rows of cells
Setting: TypeAlias = dict[str, Any]
Picture: TypeAlias = Any

MAX_CHARACTERS = 300  # of a user's own state or move
MAX_DRAWN_SIDE = 100  # in lines and letters, or in rows and cells
MAX_CELL_CHARACTERS = 12
MORE = "..."


@dataclass
class Presenter:
    """Settings and pictures are JSON values, from which both the player and `panels` draw. They are of three kinds.

    | kind  | setting                                    | picture                                        |
    |-------|--------------------------------------------|------------------------------------------------|
    | plain | whether the user's `draw` made them        | text, or rows of cells                         |
    | tiles | rows, cols, goal, and each tile's label    | the tile on each cell, with 0 for a blank      |
    | river | travellers, places, and the vessel         | each place's group, the boat's place, its load |
    """

    puzzle: Any
    language: Language

    def title(self) -> str:
        return ""

    def summary(self, answer: Answer) -> str:
        return outcome(answer, self.length_text, self.language)

    def length_text(self, count: int, cost: Cost) -> str:
        moves = self.language.count_of("moves", count)
        phrase = "with gain" if getattr(self.puzzle, "maximizes", False) else "with cost"
        return moves if cost == count else self.language.say(phrase, length=moves, cost=plain_number(cost))

    def problem(self) -> Problem:
        return self.puzzle

    def setting(self) -> Setting:
        """What stays the same from state to state."""
        return {"kind": "plain", "drawn": False}

    def picture(self, state: State, move: Any = None) -> Picture:
        """A state, and the move that led to it if there was one."""
        return plain_text(state)

    def cells(self, state: State) -> int:
        """How much there is to draw in one picture."""
        return 1

    def state_text(self, state: State) -> str:
        """In one or more lines."""
        return plain_text(state)

    def move_text(self, move: Any) -> str:
        return plain_text(move).replace("\n", " ")

    def state_notation(self, state: State) -> str:
        """In as few characters as will do, for the lists of a trace."""
        return self.state_text(state).replace("\n", "/")

    def move_notation(self, move: Any) -> str:
        return self.move_text(move)


class DrawnPresenter(Presenter):
    """Shows the states of another presenter as the user's function draws them."""

    def __init__(self, own: Presenter, draw: Draw) -> None:
        if not callable(draw):
            raise InputError(f"draw must be a function from a state to text or rows of cells, not {draw!r}")
        super().__init__(own.puzzle, own.language)
        self._own, self._draw = own, draw

    def title(self) -> str:
        return self._own.title()

    def length_text(self, count: int, cost: Cost) -> str:
        return self._own.length_text(count, cost)

    def problem(self) -> Problem:
        return self._own.problem()

    def move_text(self, move: Any) -> str:
        return self._own.move_text(move)

    def setting(self) -> Setting:
        return {"kind": "plain", "drawn": True}

    def picture(self, state: State, move: Any = None) -> Picture:
        drawing = self._draw(state)
        if isinstance(drawing, str):
            return "\n".join(printable(clipped(line, MAX_DRAWN_SIDE)) for line in _first(drawing.splitlines()))
        if not isinstance(drawing, Iterable):
            raise InputError(f"draw must give text or rows of cells, but gave {drawing!r} for {state!r}")
        rows = _first(drawing)
        if not all(isinstance(row, Iterable) for row in rows):
            rows = [rows]
        return [[_cell_text(cell) for cell in _first(row)] for row in rows]

    def cells(self, state: State) -> int:
        picture = self.picture(state)
        return picture.count("\n") + 1 if isinstance(picture, str) else max(1, sum(map(len, picture)))

    def state_text(self, state: State) -> str:
        picture = self.picture(state)
        if isinstance(picture, str):
            return rectangle(picture)
        width = max([1, *(len(cell) for row in picture for cell in row)])
        return rectangle("\n".join(" ".join(cell.rjust(width) for cell in row) for row in picture))


def presenter_of(puzzle: Any, language: Language, draw: Draw | None = None) -> Presenter:
    """A built-in puzzle gives its own."""
    own = puzzle.presenter(language) if hasattr(puzzle, "presenter") else Presenter(puzzle, language)
    return own if draw is None else DrawnPresenter(own, draw)


def plain_text(value: object) -> str:
    """A user's own state or move, shortened. Line breaks stay, since many states print as a grid."""
    return "\n".join(map(printable, clipped(str(value), MAX_CHARACTERS).splitlines()))


def clipped(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - len(MORE)] + MORE


def rectangle(text: str) -> str:
    """With its lines padded to one length, so that they stay aligned when they are centred."""
    lines = text.split("\n")
    return "\n".join(line.ljust(max(map(len, lines))) for line in lines)


def _cell_text(cell: object) -> str:
    return "" if cell is None else printable(clipped(str(cell), MAX_CELL_CHARACTERS))


def _first(parts: Iterable[Any]) -> list[Any]:
    kept = list(islice(parts, MAX_DRAWN_SIDE + 1))
    return kept if len(kept) <= MAX_DRAWN_SIDE else [*kept[: MAX_DRAWN_SIDE - 1], MORE]

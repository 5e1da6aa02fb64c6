"""What a solver returns."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, Generic, Literal, Self, TypeAlias

from fewest.pickling import IfPossible
from fewest.problem import Cost, MoveT, StateT

Status: TypeAlias = Literal["solved", "unsolvable", "stopped"]
MOVES_PRINTED = 50


@dataclass(kw_only=True)
class Statistics:
    """What ran, and how much it did."""

    engine: str = "python"
    engine_reason: str = ""  # why the engine was not native
    changed: str = ""  # if the functions were compiled again: what the earlier code had read, and is no longer the same
    expanded: int = 0
    generated: int = 0
    stored: int = 0  # the states held in memory at the end
    seconds: float = 0.0  # the search alone
    setup_seconds: float = 0.0  # compiling and preparing tables


@dataclass(kw_only=True, repr=False)
class Result(Statistics, Generic[StateT, MoveT]):
    """The answer to one problem. It is true when solved."""

    status: Status
    moves: list[MoveT] = field(default_factory=list)
    states: list[StateT] = field(default_factory=list)
    cost: Cost = None  # None unless solved
    optimal: bool = False
    assumes: str = ""  # what `optimal` or "unsolvable" takes on trust, of the user's own functions
    lower_bound: Cost = None  # None when unsolvable
    upper_bound: Cost = None  # only from `maximize`: the most that a path can gain
    reason: str = ""  # why it is unsolvable, stopped or not optimal
    algorithm: str = ""
    # What was solved, for drawing: a river or tile puzzle, or the user's own `Problem`.
    puzzle: Any = field(default=None, compare=False)
    # Where a search with a heuristic found no solution.
    nearest: "Nearest[StateT, MoveT] | None" = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self.status == "solved"

    def __str__(self) -> str:
        lines = [self._headline()]
        lines += [f"{number:>3}. {move}" for number, move in enumerate(self.moves[:MOVES_PRINTED], 1)]
        if len(self.moves) > MOVES_PRINTED:
            lines.append(f"     ... and {len(self.moves) - MOVES_PRINTED:,} more")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<Result: {self._headline()}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"puzzle": IfPossible(self.puzzle)}

    def __copy__(self) -> Self:
        return replace(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return replace(self, **{name: deepcopy(getattr(self, name), memo) for name in ("moves", "states", "nearest")})

    def save(
        self, path: str | PathLike[str], *, lang: str = "en", draw: Callable[[StateT], object] | None = None
    ) -> None:
        """Write the solution as a player (.html), its steps (.svg), an animation (.gif) or a state graph (.dot).

        `draw` gives a state as text or as rows of cells.
        """
        from fewest.show import save

        save(self, path, lang=lang, draw=draw)

    def player(self, *, lang: str = "en", draw: Callable[[StateT], object] | None = None) -> Any:
        """The player that a notebook shows for this result, with the options of `save`."""
        from fewest.show.notebook import player

        return player(self, lang, draw)

    def _repr_html_(self) -> str:
        return self.player().html

    def _headline(self) -> str:
        if not self:
            return f"{self.status.capitalize()}: {self.reason}{self.assumes and f', if {self.assumes}'}"
        if not self.optimal:
            return f"Solved in {self._length()} (not proved optimal: {self.reason})"
        return f"Solved in {self._length()} (optimal{self.assumes and f' if {self.assumes}'})"

    def _length(self) -> str:
        count = len(self.moves)
        word = "cost" if self.upper_bound is None else "gain"
        return f"{count:,} move{'' if count == 1 else 's'}" + ("" if self.cost == count else f", {word} {self.cost}")


class Nearest(Result[StateT, MoveT]):
    """A way to the state with the least estimate, which stands in for the goal."""

    def _headline(self) -> str:
        return f"Came nearest at {self.states[-1]!r}, in {self._length()}"

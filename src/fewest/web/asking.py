"""From the fields of a request to checked values. Text is only ever a board or one of a few names, never a path."""

from collections.abc import Collection
from typing import Any

from fewest import river, tiles
from fewest.errors import InputError
from fewest.river import checks
from fewest.search.options import check_choice
from fewest.show.languages import WRITTEN, Language

MAX_SIDE = 10
MAX_TRAVELLERS = 100  # of each kind
MAX_SEATS = 20


class Question:
    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def text(self, name: str, default: str | None = None) -> str:
        value = self._fields.get(name, default)
        if not isinstance(value, str):
            checks.refuse(name, "text", value)
        return value

    def choice(self, name: str, choices: Collection[str], default: str | None = None) -> str:
        check_choice(name, value := self.text(name, default), choices)
        return value

    def count(self, name: str, least: int, most: int) -> int:
        return checks.count(name, self._fields.get(name), least, most)

    def counts(self, name: str, length: int) -> tuple[int, ...]:
        values = self._fields.get(name)
        if not isinstance(values, list) or len(values) != length:
            checks.refuse(name, f"a list of {length} numbers", values)
        return tuple(checks.count(name, value, most=MAX_TRAVELLERS) for value in values)

    def has(self, name: str) -> bool:
        return self._fields.get(name) is not None

    @property
    def language(self) -> Language:
        return WRITTEN[self.choice("lang", WRITTEN, "en")]

    def puzzle(self) -> river.Puzzle | tiles.Puzzle:
        return self.tile_puzzle() if self.has("board") else self.river_puzzle()

    def tile_puzzle(self) -> tiles.Puzzle:
        puzzle = tiles.Puzzle.of(self.text("board"), self.text("goal", "blank-last"))
        if max(puzzle.shape) > MAX_SIDE:
            raise InputError(f"the page takes boards up to {MAX_SIDE}x{MAX_SIDE}; for {puzzle.shape} use fewest tiles")
        return puzzle

    def river_puzzle(self) -> river.Puzzle:
        """`state`, if given, replaces the start."""
        if self.has("river"):
            puzzle = river.built_in(self.choice("river", river.BUILT_IN))
        else:
            sheep, wolves = (self.count(name, 0, MAX_TRAVELLERS) for name in ("sheep", "wolves"))
            safe = checks.flag("safe", self._fields.get("safe", False))
            puzzle = river.describe(sheep, wolves, boat=self.count("boat", 1, MAX_SEATS), safe_boat=safe)
        return river.describe(puzzle, start=self.counts("state", len(puzzle.start))) if self.has("state") else puzzle

"""A permutation puzzle in numbers. Equal items have one *colour*, and a *row* is the colours of a state's places."""

from collections.abc import Iterable
from typing import Any

from fewest.messages import Message
from fewest.permutations.groups import inverse
from fewest.permutations.recognising import Permutations
from fewest.problem import State


class Puzzle:
    """The moves with one state, the `home`, whose items name the colours."""

    def __init__(self, moves: Permutations, items: list[Any]) -> None:
        self.moves, self.size = moves, len(items)
        self.items = [*dict.fromkeys(items)]  # by colour
        self.colours = {item: colour for colour, item in enumerate(self.items)}
        self.home = bytes(map(self.colours.__getitem__, items))
        self.moving = bytes(at for at in range(self.size) if any(each[at] != at for each in moves.sources))
        self.generators = [*dict.fromkeys(map(inverse, moves.sources))]

    def findings(self) -> Message:
        counts = {"moves": len(self.moves.sources), "places": len(self.moving)}
        return Message("permutations-proved", "the {moves} moves are proved to permute {places} places", **counts)

    def row(self, items: Iterable[Any]) -> bytes:
        """Items that the home lacks share one more colour."""
        return bytes(self.colours.get(item, len(self.items)) for item in items)

    def state(self, row: bytes) -> State:
        return self.moves.state(map(self.items.__getitem__, row))


def moved(row: bytes, sources: bytes) -> bytes:
    return sources.translate(row.ljust(256))

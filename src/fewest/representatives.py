"""Lets a state's key stand for the state, where no compiled code does. The state then need not be hashable."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

from fewest.problem import Key, Moves, State, Step


class Representatives:
    """The first state to be seen with a key stands for all that have it, as in a compiled search."""

    def __init__(self, key: Key) -> None:
        self.key = key
        self.by_key: dict[Hashable, State] = {}

    def add(self, state: State) -> Hashable:
        self.by_key.setdefault(key := self.key(state), state)
        return key

    def of_keys(self, function: Callable[[State], Any]) -> Callable[[Hashable], Any]:
        by_key = self.by_key
        return lambda key: function(by_key[key])

    def between_keys(self, moves: Moves) -> Moves:
        key_of, by_key = self.key, self.by_key

        def keyed(key: Hashable) -> Iterator[Step]:
            for step in moves(by_key[key]):
                by_key.setdefault(child := key_of(step[1]), step[1])
                yield step[0], child, *step[2:]

        return keyed

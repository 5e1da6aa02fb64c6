"""Makes the states that have one key into one state, where no compiled code does."""

from collections.abc import Hashable, Iterator

from fewest.problem import Key, Moves, State, Step


class Representatives:
    """The first state to be seen with a key stands for all that have it, as in a compiled search."""

    def __init__(self, key: Key) -> None:
        self._key = key
        self.by_key: dict[Hashable, State] = {}

    def add(self, state: State) -> State:
        return self.by_key.setdefault(self._key(state), state)

    def find(self, state: State) -> State:
        """The state itself, if none like it has been seen."""
        return self.by_key.get(self._key(state), state)

    def remove(self, state: State) -> None:
        del self.by_key[self._key(state)]

    def merging(self, moves: Moves) -> Moves:
        key, add = self._key, self.by_key.setdefault

        def merged(state: State) -> Iterator[Step]:
            for step in moves(state):
                yield step[0], add(key(step[1]), step[1]), *step[2:]

        return merged

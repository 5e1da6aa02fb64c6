"""Number the states of a `Space`, nearest first."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, cast

from fewest.algorithms.containers import Handle
from fewest.engine.protocol import ABSENT, Engine, TableEngine
from fewest.pickling import IfPossible
from fewest.problem import Key, State


class Listed:
    """For a space that was pickled."""

    def __init__(self, states: list[Any], key: Key | None) -> None:
        self._states, self._key = states, key

    def __len__(self) -> int:
        return len(self._states)

    def __getstate__(self) -> dict[str, Any]:
        return {"_states": self._states, "_key": IfPossible(self._key)}

    def states(self, start: int = 0, stop: int | None = None) -> list[Any]:
        return self._states[start:stop]

    def number_of(self, state: object) -> int:
        return self._numbers.get(self._key(state) if self._key else state, -1)

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        return {
            state: number for number, state in enumerate(map(self._key, self._states) if self._key else self._states)
        }


class Stored:
    """For a space that a search holds."""

    def __init__(self, engine: Engine[Any], ordered: Iterable[Handle] | None = None, ranks: Any = None) -> None:
        """Unless the search has left another order, with each state's rank there, it is that of the engine."""
        self._engine, handles = engine, engine.handles() if ordered is None else ordered
        self._handles = handles if isinstance(handles, Sequence) else [*handles]
        self._ranks = ranks

    def __len__(self) -> int:
        return len(self._handles)

    def states(self, start: int = 0, stop: int | None = None) -> list[State]:
        return self._engine.states(self._handles[start:stop])

    def number_of(self, state: object) -> int:
        if self._ranks is None:
            self._ranks = cast("TableEngine[Any]", self._engine).numbers(self._handles)
        handle = self._engine.handle(state)
        return self._ranks[handle] if handle is not ABSENT and handle in self._ranks else -1

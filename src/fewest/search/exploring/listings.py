"""Stand-ins for the workspace of a `Space`, which number its states nearest first."""

from functools import cached_property
from typing import Any

from fewest.pickling import IfPossible
from fewest.problem import Key, State
from fewest.search.driver import Run
from fewest.search.findings import UNKNOWN, findings


class Listed:
    """For a space that was pickled."""

    def __init__(self, states: list[Any], key: Key | None) -> None:
        self._states, self._key = states, key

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


class Reordered:
    """For a search that met the states in order of cost, and has left the right order in `ordered`."""

    def __init__(self, run: Run) -> None:
        self._workspace, self._found = run.workspace, findings(run)

    def stored(self) -> int:
        return len(self._workspace.ordered)

    def states(self, start: int = 0, stop: int | None = None) -> list[State]:
        ordered = self._workspace.ordered
        return self._found.states([ordered[position] for position in range(len(ordered))[start:stop]])

    def number_of(self, state: object) -> int:
        return -1 if (handle := self._found.handle(state)) is UNKNOWN else self._workspace.ranks.get(handle, -1)

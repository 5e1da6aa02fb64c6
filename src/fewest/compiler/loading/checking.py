"""Holds compiled code to Python on sampled states. A mismatch is the compiler's fault, and Python takes over."""

import ctypes
from collections.abc import Iterable, Sequence
from time import perf_counter
from typing import Any

from fewest.compiler.errors import FallBack
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading.program import Program
from fewest.problem import ROLES, State

ROOM_WORDS = 1 << 16


class Checker:
    """It also times both sides, which tells how much compiling gains."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._roles = [role for role in ROLES if program.address(role)]
        self._out: Any = None
        self._latest: tuple[Any, State] | None = None
        self._key = program.problem.key or (lambda state: state)
        self.states = self.trips = self.calls_to_python = 0
        self.seconds = self.python_seconds = self.compiled_seconds = 0.0

    def check(self, states: Iterable[State], most_seconds: float, roles: Sequence[str] = ()) -> None:
        """At least the first. Raises `FallBack`."""
        began = perf_counter()
        for state in states:
            if key := self._program.encode(state):
                self.states += 1
                for role in roles or self._roles:
                    self._compare(role, state, key)
            if perf_counter() - began > most_seconds:
                break
        self.seconds += perf_counter() - began

    def _compare(self, role: str, state: State, key: bytes) -> None:
        program, row_words = self._program, 1 + len(key) // 8
        self._out = out = self._out or (ctypes.c_double * ROOM_WORDS)()
        calls, began = program.calls_to_python, perf_counter()
        status = program.call(role, key, out, ROOM_WORDS // row_words)
        self.compiled_seconds += perf_counter() - began
        self.calls_to_python += program.calls_to_python - calls
        if status in (Cause.EFFECT, Cause.FORGOTTEN):
            program.repair(role, status, 0)
        if status < 0:
            if status in (Cause.UNSUPPORTED, Cause.RAISES, Cause.ORDER):
                self.trips, program.last_trip = self.trips + 1, program.explain(Cause(status))
            return
        began = perf_counter()
        expected = program.in_python(role, state)
        self.python_seconds += perf_counter() - began
        if (gives := ROLES[role].gives) == "verdict":
            agrees = bool(status) == expected
        elif gives == "estimate":
            agrees = (out[0] if program.problem.maximizes else max(out[0], 0)) == expected
        elif gives == "standing":
            agrees = out[2 : 2 + status] == [*expected[1]] and self._is_grouped_alike(expected[0], state, key)
        else:
            rows = range(0, status * row_words, row_words)
            steps = [(program.decode(ctypes.addressof(out) + 8 * (row + 1), 1)[0], out[row]) for row in rows]
            agrees = in_any_order(*([(self._key(child), cost) for child, cost in each] for each in (steps, expected)))
        if not agrees:
            raise FallBack(f"compiled, `{role}` differs from Python on {state!r:.200}; please report this as a bug")

    def _is_grouped_alike(self, group: Any, state: State, key: bytes) -> bool:
        """Whether both sides say the same of its group and that of the state before."""
        (other_group, other), self._latest = self._latest or (group, state), (group, state)
        generation, other_key = self._program.generation, self._program.encode(other)
        if not other_key or generation != self._program.generation:
            return True
        status = self._program.call("same_group", key, other_key, 0)
        return status <= 0 or bool(group == other_group)


def in_any_order(steps: list[Any], expected: list[Any]) -> bool:
    """A loop over a set may have an order of its own."""
    if steps == expected:
        return True
    left = [*expected]
    for step in steps:
        if step not in left:
            return False
        left.remove(step)
    return not left

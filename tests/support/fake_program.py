"""A program for the engine whose "machine code" calls back into Python, so that a test decides when it trips."""

import ctypes
import struct

from fewest.algorithms.report import FOUND, PAUSED
from fewest.costs import step_cost
from fewest.engine.compiled import Compiled
from fewest.engine.interpreted import Interpreted
from fewest.engine.kernels import build_of
from fewest.limits.limiter import Limiter

FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p)
NO_ROOM, TOO_WIDE, LEFT_TO_PYTHON = -1, -2, -3


class FakeProgram:
    """States are whole numbers. With `canonical`, those for which it gives the same are one state."""

    cost_form = 0
    is_parallel = can_compare = True

    def __init__(self, problem, bits=32, trips=lambda state: False, canonical=None):
        self.problem, self.bits, self.trips, self.canonical = problem, bits, trips, canonical
        self.generation, self.packed_bits, self.repaired, self.contexts = 0, bits, set(), set()
        roles = [role for role in ("moves", "backward", "goal", "heuristic") if callable(getattr(problem, role))]
        self._functions = {role: FUNCTION(lambda *given, role=role: self._run(role, *given)) for role in roles}
        if canonical:
            self._functions["equal"] = FUNCTION(self._equal)

    @property
    def key_bits(self):
        return self.packed_bits + 64 * bool(self.canonical)

    def address(self, role):
        return ctypes.cast(self._functions.get(role), ctypes.c_void_p).value or 0

    def context(self, thread):
        return 1 + thread

    def encode(self, state):
        if not isinstance(state, int) or state >> self.bits:
            return None
        hashed = struct.pack("q", self.canonical(state) % 50) if self.canonical else b""  # collides often
        return hashed + state.to_bytes(8 * -(-self.bits // 64), "little")

    def give_back(self, *, if_cheap=False):
        return True

    def decode(self, address, count):
        size, skipped = 8 * -(-self.key_bits // 64), 8 * bool(self.canonical)
        keys = ctypes.string_at(address, size * count)
        return [int.from_bytes(keys[at + skipped : at + size], "little") for at in range(0, len(keys), size)]

    def repair(self, role, status, key_address):
        self.repaired.add((role, status))
        (state,) = self.decode(key_address, 1)
        if (answer := self._answer(role, state)) is None:
            self.bits, self.generation = 3 * self.bits, self.generation + 1
            return b"stale"
        return answer

    def repack(self, address, count):
        states, self.packed_bits = self.decode(address, count), self.bits
        return b"".join(map(self.encode, states))

    def _answer(self, role, state):
        given = getattr(self.problem, role)(state)
        if role in ("goal", "heuristic"):
            return given
        rows = [(step_cost(step), self.encode(step[1])) for step in given]
        return None if any(key is None for _, key in rows) else b"".join(struct.pack("d", c) + key for c, key in rows)

    def _run(self, role, key, out, room, context):
        self.contexts.add(context)
        (state,) = self.decode(key, 1)
        if self.trips(state):
            return LEFT_TO_PYTHON
        answer = self._answer(role, state)
        if role == "goal":
            return answer
        if role == "heuristic":
            ctypes.c_double.from_address(out).value = answer
            return 0
        if answer is None:
            return TOO_WIDE
        if (count := len(answer) // (8 + len(self.encode(0)))) > room:
            return NO_ROOM
        ctypes.memmove(out, answer, len(answer))
        return count

    def _equal(self, one, other, room, context):
        first, second = (self.canonical(self.decode(key, 1)[0]) for key in (one, other))
        return first == second if self.can_compare else LEFT_TO_PYTHON


def interpreted(plan):
    return Interpreted(plan, Limiter())


def compiled(plan, program=None, **limits):
    build_of(plan.algorithm.function).wait()
    return Compiled(plan, Limiter(**limits), program or FakeProgram(plan.problem))


def outcome(engine, expansions=700):
    """All that the two engines must agree on."""
    while (report := engine.advance(expansions)).event == PAUSED:
        pass
    path = engine.workspace.path(report.state) if report.event == FOUND else []
    return report.event, report.priority, report.expanded, report.generated, path, bool(engine.workspace.uneven)

"""One search's use of a compiled problem. Where the code trips, Python answers for that state."""

import ctypes
import struct
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from fewest.compiler.errors import FallBack, Outgrown, PythonRaised, Unsuited
from fewest.compiler.ir.runtime import LENGTH, LETTERS, MOST_DEPTH, Cause, Context, Policy
from fewest.compiler.loading.cost_forms import held
from fewest.compiler.loading.custody import Custody
from fewest.compiler.loading.machine import Link, WorkingMemory
from fewest.compiler.loading.places import NOWHERE, definition_of, located
from fewest.compiler.states.layout import Layout, TooWide
from fewest.compiler.states.recasting import recast
from fewest.costs import estimator, pricing
from fewest.problem import ROLES, Problem, State
from fewest.steps import first_steps

MOST_STEPS = 100_000  # that Python lists for one state
MOST_PACKED = 1 << 14  # states at a time
WIDER_INTS = {63: 191, 191: 511}
TRIPS_BEFORE_RETHINKING = 32
CHANGING_FORM = "the states keep changing their form; keep each part of a state to one type"
EXPLANATIONS = {
    Cause.FORM: CHANGING_FORM,
    Cause.OVERFLOW: "an integer grows too large; split it into a tuple of smaller ones",
    Cause.RAISES: "an exception that compiled code cannot catch is raised here; test for its case beforehand",
    Cause.LIMIT: "one call recurses, loops or allocates too much; work out a table before the search",
    Cause.ORDER: "the order of a set decides something here, and only Python knows it; loop over sorted(...) for speed",
    Cause.EFFECT: "this changes an object that outlives the call; change a copy of it",
    Cause.FORGOTTEN: "this follows a long chain of earlier states; keep what it needs in the state itself",
}
UNPACKABLE = "a state with a NaN, or one that holds an object twice and is copied, cannot be packed; copy each part"
RARE_CASE = (
    "only Python can do this with these values, as with a NaN, a NumPy integer that wraps round, an iterator that is "
    "read twice, or `is` on parts of states; use Python's own numbers, lists and =="
)


class Program:
    """It implements `fewest.engine.store.Program`."""

    def __init__(self, link: Link, problem: Problem) -> None:
        self.link, self.machine, self.problem, self.generation = link, (machine := link.machine), problem, 0
        self._digests = link.digests() if machine.blueprint.may_call_python else None  # from before Python has run
        self.trips: Counter[Cause] = Counter()
        self.is_parallel, self.last_trip = True, ""
        self._layout = self._stored_layout = machine.layout.copy()
        self._memories: list[WorkingMemory] = []
        self.context(0)
        self._cells = self._memories[0].cells
        self._custody = Custody(link, self._memories[0]) if self.has_effects else None

    def __del__(self) -> None:
        if len(self.machine.spare_memories) < 2 and not self.has_effects:
            self.machine.spare_memories += self._memories

    @property
    def has_effects(self) -> bool:
        """If so, it has one copy of what it writes to, and so one thread."""
        return self.machine.blueprint.originals is not None

    def take_custody(self) -> None:
        if self._custody:
            self._custody.take()

    def give_back(self, *, if_cheap: bool = False) -> bool:
        if self._custody and if_cheap and not self._custody.is_cheap_to_give_back:
            return False
        if self._custody:
            self._custody.give_back()
        return True

    @property
    def key_bits(self) -> int:
        return self._layout.bits

    @property
    def cost_form(self) -> int:
        return self.machine.blueprint.policy.cost_form

    @property
    def calls_to_python(self) -> int:
        return self._cells[Context.CALLOUTS]

    def address(self, role: str) -> int:
        return self.machine.addresses.get(role, 0)

    def context(self, thread: int) -> int:
        while len(self._memories) <= thread:
            self._memories.append(self.link.working_memory())
            self._point_at_layout()
        return self._memories[thread].address

    def call(self, role: str, key: Any, out: Any, room: int) -> int:
        if self._custody:
            return self._custody.call(role, key, out, room)
        return self.machine.entries[role](key, out, room, self._memories[0].address)

    # States and keys

    def learn(self, examples: Sequence[State]) -> None:
        """Before a search begins, widen the layout to hold these. Raises `Outgrown`."""
        self._fitted(examples, with_headroom=False)
        self._stored_layout = self._layout

    def encode(self, state: State) -> bytes | None:
        status, key = self._pack([state])
        if status in (Cause.FORM, Cause.RAISES) and (twin := recast(state, self.problem.start)) is not state:
            status, key = self._pack([twin])
        if status == Cause.RANGE and self.address("equal"):  # it may equal a state that does fit
            with suppress(Outgrown):
                return self._fitted([state])
        return None if status < 0 else bytes(key)

    def encode_all(self, states: Sequence[State]) -> bytes:
        return self._fitted(states)

    def decode(self, address: int, count: int) -> list[State]:
        self.give_back()
        states: list[State] = []
        if (status := self.call("decode", address, id(states), count)) >= 0:
            return states
        if count == 1 or status not in (Cause.LIMIT, Cause.RAISES):
            raise FallBack("a packed state could not be given back to Python")
        half = count // 2
        return self.decode(address, half) + self.decode(address + 8 * self._layout.words * half, count - half)

    def repack(self, address: int, count: int) -> Any:
        old = self._stored_layout
        self._cells[Context.OLD_LAYOUT] = ctypes.addressof(old.cells)
        keys, done, step = self._keys(count), 0, MOST_PACKED
        while done < count:  # from the newest, which are the likeliest not to fit
            size = min(step, count - done)
            first, words = count - done - size, self._layout.words
            status = self.call(
                "repack", address + 8 * old.words * first, ctypes.addressof(keys) + 8 * words * first, size
            )
            if status >= 0:
                done += size
            elif status == Cause.LIMIT and step > 1:
                step //= 2
            elif status != Cause.RANGE:
                raise FallBack("the states could not be repacked")
            elif self._widen([]) != LENGTH or self._layout.words != words:
                keys, done = self._keys(count), 0
        self._stored_layout = self._layout
        return keys

    def packing(self) -> tuple[Any, ...] | None:
        if not (schema := self.machine.blueprint.schema):
            return None
        held = [(self.link.objects[number], positions) for number, positions in schema.constants]
        constants = [
            (each,) if positions is None else each[positions.start : positions.stop] for each, positions in held
        ]
        layout, has_hash = self._layout, bool(self.address("equal"))
        return schema.tree, constants, has_hash, [*map(layout.range_of, schema.fields)], layout.letters, layout.bits

    def adopt(self, fields: list[list[int]], letters: str, bits: int) -> None:
        schema = self.machine.blueprint.schema
        assert schema
        self._layout = self._stored_layout = layout = Layout(self.machine.blueprint.fields)
        for number, (least, width) in zip(schema.fields, fields, strict=True):
            layout.set_range(number, least, width)
        for letter in letters:
            layout.widen(LETTERS, ord(letter))
        layout.hold_bits(bits)
        self.generation += 1
        self._point_at_layout()

    def _keys(self, count: int) -> Any:
        return (ctypes.c_uint64 * (self._layout.words * count))()

    def _pack(self, states: Sequence[State]) -> tuple[int, Any]:
        keys, batch = self._keys(len(states)), (*states,)
        return self.call("encode", id(batch), keys, len(batch)), keys

    def _fitted(self, states: Sequence[State], *, with_headroom: bool = True) -> bytes:
        """Their keys, in a layout that is widened until it holds them all."""
        generation, step = -1, 64
        keys: list[Any] = []
        while generation != self.generation:
            generation, keys, done = self.generation, [], 0
            while done < len(states):
                status, packed = self._pack(batch := states[done : done + step])
                if status >= 0:
                    keys.append(packed)
                    done += step
                elif status == Cause.RANGE:
                    self._widen([*batch], with_headroom=with_headroom)
                elif step > 1:
                    step = 1
                elif policy := _rethought_for_packing(self.machine.blueprint.policy, Cause(status)):
                    raise Outgrown(self.explain(Cause(status)), policy, [*batch])
                elif status == Cause.UNSUPPORTED:
                    raise FallBack(self.explain(Cause.UNSUPPORTED, UNPACKABLE))
                else:
                    raise Outgrown(self.explain(Cause.FORM), self.machine.blueprint.policy, [*batch])
        return b"".join(keys)

    def _widen(self, examples: list[State], *, with_headroom: bool = True) -> int:
        """After a `Cause.RANGE`. Gives the field."""
        field, value = self._cells[Context.MISFIT_FIELD], self._cells[Context.MISFIT_VALUE]
        if field != LETTERS:
            self._layout = self._layout.copy()
            self.generation += 1
        try:
            self._layout.widen(field, value, with_headroom=with_headroom)
        except TooWide:
            policy = self.machine.blueprint.policy._replace(small_state_ints=False)
            raise Outgrown(self.explain(Cause.OVERFLOW), policy, examples) from None
        self.machine.layout = self._layout
        self._point_at_layout()
        return field

    def _point_at_layout(self) -> None:
        for memory in self._memories:
            memory.cells[Context.LAYOUT] = ctypes.addressof(self._layout.cells)

    # Trips

    def explain(self, cause: Cause, otherwise: str = RARE_CASE) -> str:
        """Just after a trip: the user's line, and what to do about it."""
        blueprint = self.machine.blueprint
        line = blueprint.lines[self._cells[Context.LINE]]
        if cause is Cause.UNSUPPORTED and blueprint.gaps and located(line, "") in blueprint.gaps:
            return blueprint.gaps
        line = definition_of(self.problem.moves) if line == NOWHERE else line
        return located(line, EXPLANATIONS.get(cause, otherwise))

    def why_it_is_slow(self) -> str:
        if self.trips:
            return self.last_trip
        text = "compiled, these functions ran slower than interpreted; keep states small, and call no library on them"
        return located(definition_of(self.problem.moves), text)

    def repair(self, role: str, status: int, key_address: int) -> bytes | bool | float | None:
        if status == Cause.CROWDED:
            self.take_custody()
            return None
        self.last_trip = reason = self.explain(cause := Cause(status))
        if cause is Cause.EFFECT and self.machine.blueprint.may_write_to_tables:
            raise Outgrown(reason, self.machine.blueprint.policy._replace(writes_to_tables=True), [])
        if cause is Cause.EFFECT or (cause is Cause.ORDER and self.machine.blueprint.states_hold_sets):
            raise Unsuited(reason)
        if cause is Cause.RANGE:
            self._widen_for_children(role, key_address)
            return None
        if cause is Cause.FORGOTTEN:
            raise Outgrown(reason, _with_more_links(self.machine.blueprint.policy), [])
        (state,) = self.decode(key_address, 1)
        self.trips[cause] += 1
        needs_code = ROLES[role].gives == "standing"  # Python's hash of a group is not that of compiled code
        is_due = needs_code or self.trips[cause] == TRIPS_BEFORE_RETHINKING
        if is_due and (policy := _rethought(self.machine.blueprint.policy, cause)):
            raise Outgrown(reason, policy, [state])
        if needs_code:
            self.in_python(role, state)
            raise FallBack(reason)
        may_leave_known_paths = cause in (Cause.UNSUPPORTED, Cause.RAISES)
        if self._digests is None and may_leave_known_paths:
            self._digests = self.link.digests()
        answer, has_children = self.in_python(role, state), ROLES[role].gives == "steps"
        self.take_custody()  # packing the children may read what Python has written
        keys, size = self._fitted([child for child, _ in answer] if has_children else []), 8 * self._layout.words
        if self.machine.blueprint.cuts_links:  # Python may have looked for one that is left out
            policy = self.machine.blueprint.policy
            policy = _rethought(policy, cause) or policy._replace(kept_links=MOST_DEPTH)
            raise Outgrown(reason, policy, [])
        if not has_children:
            return answer
        return b"".join(struct.pack("d", cost) + keys[n * size : (n + 1) * size] for n, (_, cost) in enumerate(answer))

    def has_stale_tables(self) -> bool:
        """Whether Python has changed one, in a call from compiled code or in answering for a state."""
        return self._digests is not None and self._digests != self.link.digests()

    def _widen_for_children(self, role: str, key_address: int) -> None:
        """All at once, since each widening has every stored state repacked."""
        (state,) = self.decode(key_address, 1)
        self._widen([state])
        self._fitted([child for child, _ in self.in_python(role, state)])

    def in_python(self, role: str, state: State) -> Any:
        """A goal's verdict, an estimate, a group with its amounts, or each child with its cost."""
        problem = self.problem
        try:
            if role == "goal":
                return bool(problem.goal(state) if callable(problem.goal) else _matches(problem, state))
            if role == "heuristic":
                return held(estimator(problem)(state), self.cost_form)
            if role == "dominance":
                return problem.dominance and problem.dominance(state)
            moves: Callable[[State], Any] = getattr(problem, role)
            listed = first_steps(moves, state, MOST_STEPS + 1)
            steps = [(step[1], held(pricing(problem)(step), self.cost_form)) for step in listed]
            if getattr(problem, "key", None) is None:
                hash(tuple(steps))
        except FallBack as cause:
            raise FallBack(located(definition_of(getattr(problem, role)), str(cause))) from None
        except Exception as error:
            raise PythonRaised(f"{role} raises {type(error).__name__}, which is left to Python") from None
        if len(steps) > MOST_STEPS:
            raise FallBack(located(definition_of(moves), "a state has too many moves; split a move into several steps"))
        return steps


def _matches(problem: Problem, state: State) -> Any:
    key = getattr(problem, "key", None)
    return key(problem.goal) == key(state) if key else problem.goal == state


def _with_more_links(policy: Policy) -> Policy:
    return policy._replace(kept_links=MOST_DEPTH if policy.kept_links else 1)


def _rethought_for_packing(policy: Policy, cause: Cause) -> Policy | None:
    if cause is Cause.OVERFLOW and policy.hash_bits in WIDER_INTS:
        return policy._replace(hash_bits=WIDER_INTS[policy.hash_bits])
    return _with_more_links(policy) if cause is Cause.FORGOTTEN else None


def _rethought(policy: Policy, cause: Cause) -> Policy | None:
    if cause is Cause.OVERFLOW and policy.int_bits in WIDER_INTS:
        return policy._replace(int_bits=WIDER_INTS[policy.int_bits])
    return policy._replace(int_bit_sets=False) if cause is Cause.SPARSE and policy.int_bit_sets else None

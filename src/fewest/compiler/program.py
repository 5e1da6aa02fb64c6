"""A problem's functions in machine code, for states of one shape."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from time import perf_counter
from typing import Any

import numpy as np

from fewest.algorithms.workspace import Settings, Workspace, step_cost
from fewest.compiler import entries
from fewest.compiler.assembly import INT_WIDTHS, SCRATCH_BYTES, Cause, Trip
from fewest.compiler.codec import Keys, decode, encode
from fewest.compiler.drafts import Draft, Translation
from fewest.compiler.entries import EXACT_COSTS
from fewest.compiler.errors import FallBack
from fewest.compiler.machine import Compiled
from fewest.compiler.memo import history, is_same_function
from fewest.compiler.outside import Outside
from fewest.compiler.patience import Patience, Postponed
from fewest.compiler.refusal import Unsupported
from fewest.compiler.shapes import NOTHING, Shape, filled_out, generalised, infer, merge, outline, roomy, words
from fewest.errors import CompileError
from fewest.problem import Problem, State

__all__ = ["EXACT_COSTS", "FallBack", "Program", "Running", "compile_problem"]

ENTRIES = {
    "moves": entries.expand,
    "backward": entries.expand,
    "goal": entries.test_goal,
    "heuristic": entries.estimate,
}
TIGHT_SHAPES = 2
CHEAP_SECONDS = 0.3
LLVM_SECONDS_PER_BYTE = 2e-6  # of assembly, roughly
CHECKED_EXAMPLES = 16
CHECKING_SECONDS = 0.02
CHECKED_STEPS = 1024
_compiling = threading.RLock()


@dataclass(frozen=True)
class Program:
    problem: Problem
    shape: Shape
    functions: dict[str, Compiled]
    int_bits: int = INT_WIDTHS[0]
    widenings: int = 0
    is_optional: bool = False  # whether to give it up rather than wait long for a recompilation
    drafts: dict[str, Draft] = field(default_factory=dict)  # that the functions came from

    def address(self, role: str) -> int:
        return self.functions[role].address if role in self.functions else 0

    def holds(self, state: State) -> bool:
        return encode(self.shape, state) is not None

    def goal_key(self) -> Keys | None:
        return None if callable(self.problem.goal) else encode(self.shape, self.problem.goal)

    def widened(self, role: str, parents: list[State], trip: Trip, elapsed: float) -> Program:
        """A program whose shape holds the children of `parents[0]`, and of the others where that is easy."""
        children = []
        with suppress(Exception):  # the interpreter will meet it, if the search gets that far
            for parent in parents:
                children += [step[1] for step in getattr(self.problem, role)(parent)]
        with _falling_back():
            is_costly = _linking_seconds(function.translation for function in self.functions.values()) > CHEAP_SECONDS
            shape = _shape_for(self.shape, infer(children), is_costly=is_costly, widenings=self.widenings)
            if shape == self.shape:
                raise FallBack(_describe(trip))
            return _compiled(replace(self, shape=shape, widenings=self.widenings + 1), self._patience(elapsed))

    def with_wider_ints(self, trip: Trip, elapsed: float) -> Program:
        if trip.cause is not Cause.OVERFLOW or self.int_bits == INT_WIDTHS[-1]:
            raise FallBack(_describe(trip))
        with _falling_back():
            wider = INT_WIDTHS[INT_WIDTHS.index(self.int_bits) + 1]
            return _compiled(replace(self, int_bits=wider), self._patience(elapsed))

    def _patience(self, elapsed: float) -> Patience:
        """Interpreting what has been done so far would take far longer than it did."""
        return Patience(max(2 * elapsed, 1)) if self.is_optional else Patience()

    def repack(self, keys: Keys, old_shape: Shape) -> Keys:
        repacked = np.empty((len(keys), words(self.shape)), np.uint64)
        with _falling_back(), _compiling:
            function = Compiled(Draft(entries.repack, old_shape).translate(filled_out(self.shape)))
        if _call(function, keys, repacked, len(keys)) < 0:
            raise FallBack("the states could not be repacked")
        return repacked


class Running:
    """A `Program` as the engine uses it, for one search."""

    is_parallel = True
    _threads = threading.local()

    def __init__(self, program: Program) -> None:
        self.program, self.problem, self.generation = program, program.problem, 0
        self._packing, self._began = program.shape, perf_counter()
        self._scratch = vars(self._threads).setdefault("scratch", {})

    @property
    def key_bits(self) -> int:
        return self._packing.bits

    def address(self, role: str) -> int:
        return self.program.address(role)

    def context(self, thread: int) -> int:
        if thread not in self._scratch:
            self._scratch[thread] = np.empty(SCRATCH_BYTES, np.uint8)
        return self._scratch[thread].ctypes.data

    def encode(self, state: State) -> bytes | None:
        key = encode(self._packing, state)
        return None if key is None else key.tobytes()

    def decode(self, address: int, count: int) -> list[State]:
        return decode(self._packing, self._keys(address, count))

    def repair(self, role: str, status: int, key_address: int) -> None:
        trip, elapsed = self.program.functions[role].trip(status), perf_counter() - self._began
        if trip.cause is Cause.MISFIT:
            self.program = self.program.widened(role, self.decode(key_address, 1), trip, elapsed)
        else:
            self.program = self.program.with_wider_ints(trip, elapsed)
        self.generation += 1

    def repack(self, address: int, count: int) -> Any:
        keys = self._keys(address, count)
        if self._packing != self.program.shape:
            keys = self.program.repack(keys, self._packing)
        self._packing = self.program.shape
        return keys

    def _keys(self, address: int, count: int) -> Keys:
        content = ctypes.string_at(address, 8 * count * words(self._packing))
        return np.frombuffer(content, np.uint64).reshape(count, -1)


def compile_problem(problem: Problem, examples: list[State], patience: Patience) -> Program:
    """Raises `CompileError` or `Postponed`. `examples` are states that a search has reached."""
    with _refusing(), _compiling:
        memory, ends = history(problem.moves), [problem.start, problem.goal] if problem.backward else [problem.start]
        before, seen = memory.program, infer([*ends, *examples])
        if not callable(problem.goal) and not Outside().is_inert(problem.goal, only_equality=True):
            raise Unsupported("the goal has its own __eq__", "pass a function as the goal")
        if before and outline(merge(before.shape, seen)) != outline(before.shape):
            before, memory.drafts = None, {}  # another kind of puzzle, which deserves code of its own
        shape = _shape_for(before.shape if before else NOTHING, seen, is_costly=memory.price > CHEAP_SECONDS)
        program = _compiled(Program(problem, shape, {}, before.int_bits if before else INT_WIDTHS[0]), patience)
        if not before or program.functions != before.functions:
            memory.program = None
            _check_against_python(program, [problem.start, *examples[:: 1 + len(examples) // CHECKED_EXAMPLES]])
        memory.program = program
        return replace(program, is_optional=patience.is_limited)


def _shape_for(old: Shape, seen: Shape, *, is_costly: bool, widenings: int = 0) -> Shape:
    """The most generous of the guesses that take the fewest words. The costlier a wrong guess, the fewer are tried."""
    exact = merge(old, seen)
    if exact == old:
        return old
    generous = generalised(merge(old, seen, headroom=True))
    if widenings >= TIGHT_SHAPES:
        guesses = [roomy(generous)]
    elif is_costly:
        guesses = [roomy(generous), generous]
    else:
        guesses = [generous, generalised(exact), *([roomy(exact)] if old != NOTHING else []), exact]
    return min(map(filled_out, guesses), key=words)


def _compiled(program: Program, patience: Patience) -> Program:
    """The program with its functions, reusing what an earlier search compiled wherever that still holds."""
    subjects = {role: function for role in ENTRIES if callable(function := getattr(program.problem, role))}
    with _compiling:
        memory = history(program.problem.moves)
        before, drafts = memory.program, memory.drafts
        for role, subject in subjects.items():
            if (
                role not in drafts
                or not is_same_function(drafts[role].subject, subject)
                or not drafts[role].outside.unchanged()
            ):
                drafts[role] = Draft(ENTRIES[role], subject)
        functions = {}
        if before and (before.shape, before.int_bits) == (program.shape, program.int_bits):
            functions = {role: before.functions[role] for role in subjects if before.drafts.get(role) is drafts[role]}
        shape = filled_out(program.shape)
        translations: dict[str, Translation] = {}
        while role := next((role for role in subjects if role not in functions | translations), ""):
            unchanged = filled_out(shape)
            translations[role] = drafts[role].translate(shape, program.int_bits, patience)
            if shape != unchanged:  # the moves give numbers of a class that the examples did not have
                functions, translations = {}, {}
        patience.expect(_linking_seconds(translations.values()))
        functions |= {role: Compiled(translation) for role, translation in translations.items()}
        memory.program = replace(
            program, shape=shape, functions=functions, drafts={role: drafts[role] for role in subjects}
        )
        return memory.program


def _linking_seconds(translations: Iterable[Translation]) -> float:
    return LLVM_SECONDS_PER_BYTE * sum(len(translation.assembly) for translation in translations)


def _check_against_python(program: Program, examples: list[State]) -> None:
    """The states met so far are free test cases."""
    shape, python = program.shape, Workspace(program.problem._replace(backward=None), Settings())
    out = np.zeros((CHECKED_STEPS, 1 + words(shape)), np.uint64)
    deadline = perf_counter() + CHECKING_SECONDS
    for state in takewhile(lambda _: perf_counter() < deadline, examples):
        for role, function in program.functions.items():
            status = _call(function, encode(shape, state), out, CHECKED_STEPS)
            if status < 0:
                continue
            if role == "goal":
                agrees = bool(status) == bool(python.is_goal(state))
            elif role == "heuristic":
                agrees = max(out.view(np.float64)[0, 0], 0) == python.estimate(state)
            else:
                steps = zip(decode(shape, out[:status, 1:]), out.view(np.float64)[:status, 0].tolist(), strict=True)
                agrees = [*steps] == [(step[1], step_cost(step)) for step in getattr(program.problem, role)(state)]
            if not agrees:
                raise Unsupported(f"compiled, `{role}` differs from Python on {state!r}", "please report this as a bug")


def _call(function: Compiled, keys: Any, out: Any, room: int) -> int:
    scratch = np.empty(SCRATCH_BYTES, np.uint8)
    return function.call(keys.ctypes.data, out.ctypes.data, room, scratch.ctypes.data)


def _describe(trip: Trip) -> str:
    return f"{trip.location}{': ' if trip.location else ''}{trip.cause.value}, which compiled code leaves to Python"


@contextmanager
def _refusing(error_type: Callable[[str], Exception] = CompileError) -> Iterator[None]:
    """Whatever goes wrong in the compiler, the interpreter can still give the answer."""
    try:
        yield
    except FallBack:
        raise
    except Unsupported as refusal:
        raise error_type(str(refusal)) from None
    except Exception as failure:
        raise error_type(f"the compiler failed ({type(failure).__name__}: {failure})") from failure


@contextmanager
def _falling_back() -> Iterator[None]:
    try:
        with _refusing(FallBack):
            yield
    except Postponed:
        raise FallBack("the states kept changing their form, and compiling again would have taken too long") from None

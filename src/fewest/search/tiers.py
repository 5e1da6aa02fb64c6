"""When a search leaves the interpreter for machine code, and when it goes back.

With a second core, LLVM works there while the interpreter goes on, so compiling begins early. With one, it is the
choice between renting and buying: compiling once the interpreter has run for as long as that takes never costs more
than about twice the better of the two.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import lru_cache
from math import inf
from time import perf_counter
from types import FunctionType
from typing import TYPE_CHECKING, Any

from fewest.errors import CompileError
from fewest.limits.cores import cores
from fewest.limits.watch import SLICE_SECONDS, Watch
from fewest.result import Work
from fewest.search.options import Plan

if TYPE_CHECKING:
    from fewest.compiler.compilation import Compilation
    from fewest.compiler.errors import Outgrown
    from fewest.compiler.loading.checking import Checker
    from fewest.compiler.loading.machine import Link, Machine
    from fewest.compiler.loading.program import Program

# How long the interpreter runs before each step.
LOOKING_SECONDS = 0.003  # looking for code that is compiled already
TRANSLATING_SECONDS = 0.025
COMPILING_SECONDS = 0.2  # what all of it takes, roughly
LINKING_SECONDS = 5e-8  # for each item of a table
MOST_PRICE_SECONDS = 10
STARTING_SECONDS = 0.001  # of a search with code that is loaded
SHORTEST_GAIN_SECONDS = 0.0003  # a search that is shorter cannot gain
LEAST_LONG_SHARE = 0.2  # for the next to start compiled; being wrong about a long one costs more
MOST_EXAMPLES = 1000
EXAMPLE_BYTES = 500_000
EXAMPLE_SECONDS = 0.05
MOST_COMPILATIONS = 6
CHECKING_SHARE = 0.01
FIRST_CHECK_SECONDS = 0.002
LAST_CHECK_STATES = 256
TRIAL_SECONDS = 0.1  # in which code that calls Python must show itself the faster, as going back still costs little
TOLERANCE = 1.25  # how much slower than the interpreter compiled code may seem, as timings vary


class History:
    """Of the searches with one move function. Many short ones add up."""

    interpreted_seconds = 0.0  # since the last attempt to compile
    price = COMPILING_SECONDS  # what those must come to before the next
    has_looked = is_compiled = False
    long_share = 1.0  # of the recent ones, those that would have gained from compiled code
    seconds_per_expansion = inf  # interpreted
    looking_seconds = 0.0
    checking_credit = 0.0
    varies = False  # whether goals or heuristics have differed from one search to the next
    last_functions: Any = None


class Tiers:
    """For one search. Most are over before `next_offer` seconds, so making this must cost next to nothing."""

    _compilation: Compilation | None = None
    _link: Link | None = None
    _outgrown: tuple[Outgrown, ...] = ()
    _is_translated = _builds_kernels = _has_run = False

    def __init__(self, plan: Plan, watch: Watch, *, at_once: bool) -> None:
        self._plan, self._watch, self._at_once = plan, watch, at_once
        self._history = history = _history(_code_of(plan.problem.moves))
        if at_once or (history.is_compiled and history.long_share > LEAST_LONG_SHARE):
            self.next_offer = 0.0
        elif history.is_compiled:
            self.next_offer = STARTING_SECONDS + history.looking_seconds
        else:
            wanted = history.price if history.has_looked else LOOKING_SECONDS
            self.next_offer = max(SHORTEST_GAIN_SECONDS, min(LOOKING_SECONDS, wanted - history.interpreted_seconds))

    def offer(self, workspace: Any, work: Work, *, is_last: bool) -> Program | None:
        """At the interpreter's pauses from `next_offer` on: a program, once there is one. Raises `CompileError`."""
        spent = inf if self._at_once else work.seconds + self._history.interpreted_seconds
        if work.expanded:
            self._history.seconds_per_expansion = work.seconds / work.expanded
        if self._at_once and not is_last and not self._history.is_compiled and _lacks_examples(work):
            return None
        with self._watch.uncharged():
            if not self._compilation and not self._look(inf if self._at_once else work.seconds):
                return None
            if not self._link and not self._compile(workspace, work, spent, is_last=is_last):
                return None
            return self._program(workspace) if self._has_kernels(spent) else None

    def _look(self, seconds: float) -> bool:
        from fewest.compiler.compilation import Compilation
        from fewest.compiler.errors import TooLarge

        began, history = perf_counter(), self._history
        self._note_functions()
        compilation = Compilation(self._plan.problem)
        try:
            self._link = compilation.look_up(max(seconds / 4, TRANSLATING_SECONDS) / LINKING_SECONDS)
        except TooLarge as large:
            self.next_offer = 4 * large.size * LINKING_SECONDS
            return False
        self._compilation, history.is_compiled = compilation, self._link is not None
        history.looking_seconds, history.has_looked = perf_counter() - began, True
        if compilation.refusal and not self._at_once:
            raise CompileError(compilation.refusal)
        return True

    def _note_functions(self) -> None:
        history, problem = self._history, self._plan.problem
        functions = [each for each in (problem.goal, problem.heuristic) if type(each) is FunctionType]
        history.varies = history.varies or history.last_functions not in (None, functions)
        history.last_functions = functions

    def _compile(self, workspace: Any, work: Work, spent: float, *, is_last: bool) -> bool:
        from fewest.compiler.ir.runtime import Policy

        compilation, history = self._compilation, self._history
        assert compilation
        waits = work.seconds < spent / 2 or cores() == 1  # a short search would end, and its helper with it
        if not self._is_translated:
            is_long = work.seconds >= TRANSLATING_SECONDS and not waits
            price = TRANSLATING_SECONDS if is_long else COMPILING_SECONDS if work.seconds > spent / 2 else history.price
            if (
                spent < price
                or (_lacks_examples(work) and self._at_once and not is_last)
                or self._seconds_left() < COMPILING_SECONDS
            ):
                return False
            self._start_kernels()
            self._watch.announce("compiling")
            # Problems that keep changing, or that do not compile, wait ever longer for the next attempt.
            history.interpreted_seconds, history.price = 0, min(2 * history.price, MOST_PRICE_SECONDS)
            policy = self._outgrown[-1].policy if self._outgrown else Policy(varies=history.varies)
            compilation.begin(self._examples(workspace), policy)
            self._is_translated = True
        while not (link := compilation.finish(SLICE_SECONDS if waits else 0)) and waits:
            self._wait()
        self._link, history.is_compiled = link, link is not None
        return history.is_compiled

    def _examples(self, workspace: Any) -> list[Any]:
        start = self._plan.problem.start
        met = workspace.examples(min(MOST_EXAMPLES, 1 + EXAMPLE_BYTES // sys.getsizeof(start)))
        return [start, *met, *(state for each in self._outgrown for state in each.examples)]

    def _start_kernels(self) -> None:
        from fewest.engine import kernels

        if not kernels.is_ready(self._plan.text):
            self._builds_kernels = True
            kernels.start_building(self._plan.text)

    def _has_kernels(self, spent: float) -> bool:
        from fewest.engine import kernels

        if spent >= TRANSLATING_SECONDS:
            self._start_kernels()
        while self._at_once and not kernels.wait(self._plan.text, SLICE_SECONDS):
            self._wait()
        return kernels.wait(self._plan.text, 0) if self._builds_kernels else kernels.is_ready(self._plan.text)

    def _wait(self) -> None:
        self._watch.check()
        self._watch.announce("compiling")

    def _seconds_left(self) -> float:
        return inf if self._at_once else self._watch.max_seconds - self._watch.elapsed

    def _program(self, workspace: Any) -> Program | None:
        from fewest.compiler.errors import FallBack, Outgrown
        from fewest.compiler.loading.checking import Checker
        from fewest.compiler.loading.program import Program

        assert self._link
        machine, problem = self._link.machine, self._plan.problem
        program = Program(self._link, problem)
        self.checker: Checker = Checker(program)
        ends = [problem.start, *self._plan.settings.starts, *self._plan.settings.goals]
        examples = ends if machine.is_checked else self._examples(workspace)
        try:
            program.learn([*examples, *([] if program.address("goal") else [problem.goal])])
            if not machine.is_checked:
                self._check_first(machine, examples)
        except Outgrown as outgrown:
            if reason := self.retry(outgrown):
                raise CompileError(reason) from None
            return None
        except FallBack as cause:
            raise CompileError(str(cause)) from None
        program.is_parallel = not machine.calls_python
        return program

    def _check_first(self, machine: Machine, examples: list[Any]) -> None:
        checker = self.checker
        checker.check(_spread(examples), FIRST_CHECK_SECONDS * (10 if self._at_once else 1))
        if machine.blueprint.gaps and checker.trips >= max(1, checker.states * 3 / 4):
            raise CompileError(machine.blueprint.gaps)
        machine.is_checked, machine.calls_python = True, 4 * checker.calls_to_python > checker.states

    def retry(self, outgrown: Outgrown) -> str:
        """Have the problem translated again, or else say why not."""
        self._outgrown += (outgrown,)
        self._link, self._is_translated = None, False
        self._history.interpreted_seconds += self._history.price * self._has_run
        is_stuck = len(self._outgrown) > 1 and outgrown.is_like(self._outgrown[-2])
        return str(outgrown) if is_stuck or len(self._outgrown) >= MOST_COMPILATIONS else ""

    def refuse(self, reason: str) -> None:
        if self._compilation and not self._at_once:
            self._compilation.refuse(reason)
        self.close(interpreted_seconds=0)

    def supervise(self, program: Program, workspace: Any, work: Work, interpreted: Work) -> None:
        """At each pause of a compiled search. Raises `FallBack`."""
        from fewest.compiler.errors import FallBack

        checker, self._has_run = self.checker, work.expanded > interpreted.expanded
        if checker.seconds < CHECKING_SHARE * (work.seconds + self._history.checking_credit) - FIRST_CHECK_SECONDS / 20:
            newest = workspace.stored()
            checker.check(
                (workspace.states(n - 1, n)[0] for n in range(newest, newest // 2, -1 - newest // 97)),
                CHECKING_SHARE * SLICE_SECONDS,
            )
        if self._at_once or work.seconds < SLICE_SECONDS or not interpreted.expanded:
            return
        in_python = max(interpreted.seconds / interpreted.expanded, checker.python_seconds / max(checker.states, 1))
        searching = work.seconds - workspace.store.recompiling_seconds
        is_on_trial = work.expanded < interpreted.expanded or work.seconds < TRIAL_SECONDS
        tolerance = 1 / TOLERANCE if is_on_trial and program.machine.calls_python else TOLERANCE
        if searching > tolerance * in_python * work.expanded + SLICE_SECONDS / 2:
            gaps = program.machine.blueprint.gaps if program.trips else ""
            raise FallBack(gaps or "compiled, these functions ran slower than interpreted")

    def confirm(self, program: Program, workspace: Any, work: Work, *, found: int | None) -> None:
        """At the end of a compiled search. Raises `FallBack`."""
        from fewest.compiler.errors import FallBack

        assert self._compilation
        history = self._history
        is_long = work.expanded * history.seconds_per_expansion >= STARTING_SECONDS / 2 + history.looking_seconds
        history.long_share = (history.long_share + is_long) / 2
        history.checking_credit += work.seconds - self.checker.seconds / CHECKING_SHARE
        if found is not None and program.address("goal"):
            self.checker.check(workspace.states(found, found + 1), 0, roles=["goal"])
        if found is None:
            numbers = _spread(range(workspace.stored())[::-1], LAST_CHECK_STATES)
            states = (workspace.states(number, number + 1)[0] for number in numbers)
            self.checker.check(states, FIRST_CHECK_SECONDS + CHECKING_SHARE * work.seconds)
        if program.trips and (program.has_stale_tables() or self._compilation.has_changed()):
            raise FallBack("the functions change an object that outlives the call; change a copy of it")

    def note_interpreted(self, work: Work) -> None:
        history = self._history
        if work.seconds > SHORTEST_GAIN_SECONDS + 2 * history.looking_seconds:
            history.interpreted_seconds += work.seconds
            self._note_functions()

    def close(self, *, interpreted_seconds: float) -> None:
        """No helper outlives its search."""
        if self._compilation:
            self._compilation.close()
        if self._builds_kernels:
            from fewest.engine import kernels

            self._builds_kernels = False
            kernels.settle(self._plan.text, interpreted_seconds, 0 if sys.exception() else self._seconds_left())


def _lacks_examples(work: Work) -> bool:
    return work.stored < MOST_EXAMPLES and work.seconds < EXAMPLE_SECONDS


def _spread(items: Any, most: int = 64) -> Iterator[Any]:
    """Some from all over, in an order in which any first few are also from all over."""
    count = len(items)
    return (
        items[position]
        for position in dict.fromkeys(int(n * 0.6180339887 % 1 * count) for n in range(min(most, 2 * count)))
    )


def _code_of(function: Any) -> Any:
    """Closures and bound methods are made anew for each search, but their code stays."""
    if type(function) is FunctionType:
        return id(function.__code__)
    inner = getattr(function, "__func__", None) or getattr(function, "func", None)
    return _code_of(inner) if callable(inner) else type(function)


@lru_cache(maxsize=64)
def _history(code: Any) -> History:
    return History()

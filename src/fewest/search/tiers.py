"""When to leave the interpreter for machine code.

It is the choice between renting and buying. Compiling once the interpreter has run for as long as compiling will take
never costs more than about twice the better of the two.
"""

from __future__ import annotations

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from fewest.algorithms.workspace import Workspace
from fewest.compiler.memo import history
from fewest.compiler.patience import Patience, Postponed
from fewest.errors import CompileError
from fewest.limits.watch import Watch
from fewest.result import Work
from fewest.search.options import Plan

if TYPE_CHECKING:
    from fewest.compiler.program import Program

COMPILER, ENGINE = "fewest.compiler.program", "fewest.engine.workspace"
# What each part of starting a compiled search takes, roughly.
STARTING_SECONDS = 0.003
COMPILING_SECONDS = 0.1
IMPORTING_SECONDS = {"numpy": 0.06, COMPILER: 0.06, ENGINE: 0.01}
FIRST_USE_SECONDS = 2.0  # Numba compiles each algorithm once after installing
LENIENCE = 1.2  # setting up may take this many times as long as the interpreter has run
MOST_EXAMPLES = 2000
EXAMPLE_BYTES = 500_000
EXAMPLE_SECONDS = 0.05


def compiling_pays(plan: Plan, work: Work, watch: Watch) -> bool:
    if work.seconds < STARTING_SECONDS:
        return False
    past = history(plan.problem.moves)
    price = _importing_seconds() + max(past.price, STARTING_SECONDS if past.program else COMPILING_SECONDS)
    spent = work.seconds + past.interpreted_seconds
    if spent >= price and not _is_compiled(plan):
        price += FIRST_USE_SECONDS
    return spent >= price and watch.max_seconds - watch.elapsed > price


def is_losing(expanded: int, seconds: float, interpreted: Work) -> bool:
    """Large local sets are searched item by item when compiled, and so can be slower than Python's."""
    return expanded < interpreted.expanded and seconds > max(2 * interpreted.seconds, COMPILING_SECONDS)


def note_interpreted(plan: Plan, work: Work) -> None:
    """Many searches with the same functions add up, unless each is too short to gain."""
    if work.seconds > STARTING_SECONDS:
        history(plan.problem.moves).interpreted_seconds += work.seconds


def needs_examples(plan: Plan, work: Work) -> bool:
    """Whether `engine="native"` should interpret some more, to learn the shape of the states."""
    program = history(plan.problem.moves).program
    is_known = program and program.holds(plan.problem.start)
    return not is_known and work.stored < MOST_EXAMPLES and work.seconds < EXAMPLE_SECONDS


def compile_now(plan: Plan, workspace: Workspace, patience: Patience | None = None) -> Program:
    examples = workspace.examples(min(MOST_EXAMPLES, 1 + EXAMPLE_BYTES // sys.getsizeof(plan.problem.start)))
    program = _load(COMPILER).compile_problem(plan.problem, examples, patience or Patience())
    _load(ENGINE)
    return program


def compile_if_quick(plan: Plan, workspace: Workspace, work: Work) -> Program | None:
    """None if compiling turns out to take longer than the search has earned; it is then tried again later."""
    past = history(plan.problem.moves)
    try:
        _load(COMPILER)  # before the clock starts, as it is priced separately
        earned = LENIENCE * (work.seconds + past.interpreted_seconds) - _importing_seconds()
        program = compile_now(plan, workspace, Patience(earned))
    except Postponed as postponed:
        past.price = max(postponed.seconds, work.seconds + past.interpreted_seconds) * 1.25
        return None
    except CompileError:
        past.interpreted_seconds = past.price = 0
        raise
    past.interpreted_seconds = past.price = 0
    return program


def _load(module: str) -> ModuleType:
    try:
        return import_module(module)
    except (ImportError, OSError, MemoryError) as error:  # as under a tight `ulimit -v`
        raise CompileError(f"the compiler could not be loaded: {error}") from None


def _importing_seconds() -> float:
    return sum(seconds for module, seconds in IMPORTING_SECONDS.items() if module not in sys.modules)


def _is_compiled(plan: Plan) -> bool:
    from fewest.engine.kernels import is_ready

    return is_ready(plan.text)

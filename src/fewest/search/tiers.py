"""When to leave the interpreter for machine code.

It is the choice between renting and buying. Compiling once the interpreter has run for as long as compiling will take
never costs more than about twice the better of the two.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from fewest.algorithms.workspace import Workspace
from fewest.native.memo import history
from fewest.result import Work
from fewest.search.options import Plan
from fewest.search.watch import Watch

if TYPE_CHECKING:
    from fewest.native.program import Program

# What each part of starting a compiled search takes, roughly.
STARTING_SECONDS = 0.003
COMPILING_SECONDS = 0.15
IMPORTING_SECONDS = 0.5
FIRST_USE_SECONDS = 3.0  # Numba compiles each algorithm once after installing
MOST_EXAMPLES = 2000
EXAMPLE_SECONDS = 0.02


def compiling_pays(plan: Plan, work: Work, watch: Watch) -> bool:
    if work.seconds < STARTING_SECONDS:
        return False
    past, price = history(plan.problem.moves), STARTING_SECONDS
    spent = work.seconds + past.interpreted_seconds
    if past.program is None:
        price += COMPILING_SECONDS
    if "fewest.native.engine.workspace" not in sys.modules:
        price += IMPORTING_SECONDS
    if spent >= price and not _is_compiled(plan):
        price += FIRST_USE_SECONDS
    return spent >= price and watch.max_seconds - watch.elapsed > price


def note_interpreted(plan: Plan, work: Work) -> None:
    """Many searches with the same functions add up, unless each is too short to gain."""
    if work.seconds > STARTING_SECONDS:
        history(plan.problem.moves).interpreted_seconds += work.seconds


def needs_examples(plan: Plan, work: Work) -> bool:
    """Whether `engine="native"` should interpret some more, to learn the shape of the states."""
    return not history(plan.problem.moves).program and work.stored < MOST_EXAMPLES and work.seconds < EXAMPLE_SECONDS


def compile_plan(plan: Plan, workspace: Workspace) -> Program:
    from fewest.native.program import compile_problem

    history(plan.problem.moves).interpreted_seconds = 0
    return compile_problem(plan.problem, workspace.examples(MOST_EXAMPLES))


def _is_compiled(plan: Plan) -> bool:
    from fewest.native.sources import is_compiled

    return is_compiled(plan.text)

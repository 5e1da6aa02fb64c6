"""Holds a search's compiled functions to Python: before it, for a small share of its time, and after it."""

from collections.abc import Iterator, Sequence
from typing import Any

from fewest.algorithms.report import FOUND
from fewest.compiler.errors import Unsuited
from fewest.compiler.loading.checking import Checker
from fewest.compiler.loading.program import Program
from fewest.limits.limiter import SLICE_SECONDS
from fewest.problem import State
from fewest.search.run import Run

CHECKING_SHARE = 0.01
FIRST_CHECK_SECONDS = 0.002
FEWEST_TRIPS = 8  # to conclude from, if every line has a translation
FIRST_CHECK_STATES, LAST_CHECK_STATES = 64, 256


class Verifier:
    """Its methods raise `FallBack` on a mismatch."""

    def __init__(self, program: Program, credit: float) -> None:
        """`credit` is the time that earlier searches have run without spending their share."""
        self.program, self._checker, self._credit = program, Checker(program), credit

    @property
    def python_seconds_per_state(self) -> float:
        return self._checker.python_seconds / max(self._checker.states, 1)

    def check_first(self, examples: list[State], *, is_thorough: bool) -> None:
        """Also if Python would have to expand most states."""
        checker, machine = self._checker, self.program.machine
        checker.check(_spread(examples, FIRST_CHECK_STATES), FIRST_CHECK_SECONDS * (10 if is_thorough else 1))
        if checker.trips >= max(1 if machine.blueprint.gaps else FEWEST_TRIPS, checker.states * 3 / 4):
            raise Unsuited(self.program.last_trip)
        machine.is_checked, machine.calls_python = True, 4 * checker.calls_to_python > checker.states

    def check_paused(self, run: Run[Any]) -> None:
        allowance = CHECKING_SHARE * (run.work.seconds + self._credit) - FIRST_CHECK_SECONDS / 20
        if self._checker.seconds < allowance:
            handles = run.engine.handles()
            newer_half = handles[len(handles) // 2 :][:: -1 - len(handles) // 97]
            self._checker.check(map(run.engine.state, newer_half), CHECKING_SHARE * SLICE_SECONDS)

    def check_ended(self, run: Run[Any]) -> float:
        """Gives the credit that is left."""
        credit = self._credit + run.work.seconds - self._checker.seconds / CHECKING_SHARE
        if run.report.event != FOUND:
            states = map(run.engine.state, _spread(run.engine.handles()[::-1], LAST_CHECK_STATES))
            self._checker.check(states, FIRST_CHECK_SECONDS + CHECKING_SHARE * run.work.seconds)
        elif self.program.address("goal"):
            self._checker.check([run.engine.state(run.report.state)], 0, roles=["goal"])
        return credit


def _spread(items: Sequence[Any], most: int) -> Iterator[Any]:
    """Some from all over, in an order in which any first few are also from all over."""
    count = len(items)
    positions = dict.fromkeys(int(n * 0.6180339887 % 1 * count) for n in range(min(most, 2 * count)))
    return map(items.__getitem__, positions)

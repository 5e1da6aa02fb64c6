"""Sees each board through to its result, within its limits, while the boards after it are already under way."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from time import perf_counter

from fewest.limits.limiter import SLICE_SECONDS, Limiter, LimitReached, Limits
from fewest.limits.stop import Stop
from fewest.messages import Message
from fewest.result import Result
from fewest.tiles.fallback import Fallback
from fewest.tiles.heuristics import named_heuristic
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.tuned.checkpoint import Checkpoint
from fewest.tiles.tuned.kernels.records import MAX_DEPTH
from fewest.tiles.tuned.proof import Proof
from fewest.tiles.tuned.scheduler import Scheduler
from fewest.tiles.tuned.sizing import TableSizer, untimed

HEAD_START_SECONDS, HEAD_START_SHARE = 1.0, 0.05  # the proof is alone for this long, or for this share of a time limit
FALLBACK_SHARE = 0.03
PARTING_SECONDS = 3 * SLICE_SECONDS  # of work in all, before a solution is given for Ctrl-C


class Prover:
    """Add solvable puzzles, ask for their results in the same order, and close it."""

    def __init__(
        self, workers: int | None, executor: Executor | None, checkpoint: Checkpoint | None, limits: Limits
    ) -> None:
        self._limits, self._checkpoint = limits, checkpoint
        self._scheduler = Scheduler(workers, executor, Limiter(**limits))
        self._setup_seconds = 0.0  # since the last result

    def add(self, puzzle: Puzzle, number: int) -> Proof:
        proof = Proof(puzzle, number)
        if self._checkpoint:
            self._checkpoint.resume(proof)
        if proof.searchable:
            self._scheduler.unfinished[proof] = None
        return proof

    def close(self) -> None:
        try:
            self._scheduler.dispatcher.close()
        finally:
            if self._checkpoint:
                self._checkpoint.close()

    def result(self, proof: Proof, boards_left: int) -> Result:
        """`boards_left`, this one included, tells how much larger tables would be worth."""
        began, fallback = perf_counter() - proof.seconds, Fallback(proof)
        with Stop() as stop:
            if not proof.proved:
                self._prove(proof, fallback, seconds_used=self._prepare(proof, boards_left))
        if not stop.is_interrupt:
            with stop:
                self._move_on(proof)
                return self._conclude(proof, stop, began, fallback)
        return stop.hand_over(self._conclude(proof, stop, began, fallback))

    def _move_on(self, proof: Proof) -> None:
        """The workers stay busy while the caller has this result."""
        self._scheduler.drop(proof)
        self._save_if_due()
        with suppress(LimitReached):  # a failed cluster is the concern of the next board
            self._scheduler.step(proof, wait=0)

    def _prepare(self, proof: Proof, boards_left: int) -> float:
        """Returns the seconds spent compiling. Those count against this board's time; tables for the batch do not."""
        scheduler, compile_seconds = self._scheduler, 0.0
        if 0 in (scheduler.limits.max_seconds, scheduler.limits.max_states):
            scheduler.limits.check(1)
        if proof.kind not in scheduler.sizers:
            with self._setting_up():
                sizer = TableSizer(proof.kind, scheduler.workers, scheduler.dispatcher.is_local, self._limits)
                compile_seconds = sizer.start(self._limits)
                scheduler.sizers[proof.kind] = sizer
        if boards_left > 1:  # a lone board gets larger tables on its own clock
            with untimed(self._limits) as limiter:
                seconds_left = scheduler.limits.max_seconds * boards_left
                self._upgrade(scheduler.sizers[proof.kind], boards_left, seconds_left, limiter)
        return compile_seconds

    def _prove(self, proof: Proof, fallback: Fallback, seconds_used: float) -> None:
        scheduler, sizer = self._scheduler, self._scheduler.sizers[proof.kind]
        with Limiter(**self._limits) as limiter:
            while not proof.proved:
                limiter.check(proof.expanded + 1, grace_seconds=-seconds_used)
                if not proof.searchable:
                    raise LimitReached(
                        Message(
                            "too-deep-to-prove",
                            "it needs more than {moves} moves, which is too many to prove",
                            moves=MAX_DEPTH,
                        )
                    )
                cost = None if proof.best is None else len(proof.best)
                limiter.report(expanded=proof.expanded, lower_bound=proof.bound, cost=cost)
                self._upgrade(sizer, 0, limiter.seconds_left, limiter)
                scheduler.step(proof, wait=min(SLICE_SECONDS, limiter.max_seconds))
                if not proof.proved:
                    fallback.take_turn(
                        limiter, FALLBACK_SHARE, min(HEAD_START_SECONDS, HEAD_START_SHARE * limiter.max_seconds)
                    )
                self._save_if_due()

    def _save_if_due(self) -> None:
        if self._checkpoint:
            self._checkpoint.save_if_due()

    def _upgrade(self, sizer: TableSizer, boards_left: int, seconds_left: float, limiter: Limiter) -> None:
        if plan := sizer.worthwhile_upgrade(boards_left, seconds_left, limiter):
            with self._setting_up():
                sizer.upgrade(plan, limiter)

    @contextmanager
    def _setting_up(self) -> Iterator[None]:
        began = perf_counter()
        try:
            yield
        finally:
            self._setup_seconds += perf_counter() - began

    def _conclude(self, proof: Proof, stop: Stop, began: float, fallback: Fallback) -> Result:
        least_seconds = PARTING_SECONDS if stop.is_interrupt else 0
        # Without tables it was stopped before any work, perhaps amid an import, or else the kernels came too late.
        has_begun = proof.kind in self._scheduler.sizers or (not stop.is_interrupt and self._setup_seconds > 0)
        if has_begun and not proof.proved and (proof.best is None or fallback.seconds < least_seconds):
            fallback.make_sure(least_seconds)
        setup_seconds, self._setup_seconds = self._setup_seconds + fallback.setup_seconds, 0.0
        return proof.result(
            proof.bound or _first_bound(proof.puzzle),
            stop.reason,
            algorithm="idastar",
            engine="native",
            expanded=proof.expanded,
            generated=proof.generated,
            # The wait may have been for other boards in the same task, and the tasks may have run side by side.
            seconds=max(0, min(perf_counter() - began - setup_seconds, proof.seconds + fallback.seconds)),
            setup_seconds=setup_seconds,
        )


def _first_bound(puzzle: Puzzle) -> int:
    """For a board that was stopped before its first task came back."""
    return named_heuristic("manhattan", puzzle.shape, puzzle.goal)(puzzle.start)

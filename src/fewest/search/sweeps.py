"""When a permutation puzzle's states are better visited by rank than stored, and its `census` that way."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from fewest.limits.cores import cores
from fewest.limits.limiter import Limiter
from fewest.limits.stop import Stop
from fewest.messages import Message
from fewest.permutations.puzzle import Puzzle
from fewest.permutations.ranking import Ranking
from fewest.permutations.recognising import recognise
from fewest.problem import Problem, State
from fewest.result import Statistics
from fewest.search.handover import is_wide
from fewest.search.run import Run

if TYPE_CHECKING:
    from fewest.engine.array_kernels import KernelSet

BYTES_A_RANK = 0.25
# Few of the ranks may be reachable. A pass over this many takes about as long as the interpreter stores one state.
RANKS_A_STATE = 4000


def can_sweep(ranking: Ranking, bytes_a_rank: float, limiter: Limiter) -> bool:
    return 1 < ranking.size < 1 << 60 and ranking.size * bytes_a_rank < limiter.spare_memory()


def is_worth_sweeping(ranking: Ranking, run: Run[Any], depth: float) -> bool:
    return run.work.stored * RANKS_A_STATE >= ranking.size and is_wide(run, depth)


def findings(ranking: Ranking) -> Message:
    proved, ranks = ranking.puzzle.findings(), ranking.size
    return Message("permutations-ranked", "{proved}; the states have {ranks:,} ranks", proved=proved, ranks=ranks)


def find_ranked_census(problem: Problem, workers: int | None, limiter: Limiter) -> RankedCensus | None:
    if not (moves := recognise(problem.moves, problem.start)):
        return None
    ranking = Ranking(Puzzle(moves, moves.items(problem.start) or []), limiter.check)
    return RankedCensus(ranking, workers or cores(), limiter) if can_sweep(ranking, BYTES_A_RANK, limiter) else None


class RankedCensus:
    def __init__(self, ranking: Ranking, workers: int, limiter: Limiter) -> None:
        self._ranking, self._workers, self._limiter = ranking, workers, limiter

    def is_better(self, run: Run[Any]) -> bool:
        return is_worth_sweeping(self._ranking, run, run.priority)

    def kernels(self) -> KernelSet:
        from fewest.permutations.kernels import SWEEPING

        return SWEEPING

    def count(self) -> tuple[Statistics, list[int], Callable[[], list[State]], Stop]:
        """The whole layers, a function that gives the states of the last, and what stopped it."""
        from fewest.permutations.effort import Effort
        from fewest.permutations.sweeping import Sweep

        ranking, puzzle, limiter, sweep = self._ranking, self._ranking.puzzle, self._limiter, None
        work = Statistics(engine="native", engine_reason=findings(ranking), setup_seconds=limiter.elapsed)
        with Stop() as stop:
            sweep = Sweep(ranking, effort := Effort(limiter, self._workers, work))
            while sweep.advance():
                effort.shown = {"layer": len(sweep.layers) - 1, "memory": limiter.used_memory()}
        work.seconds = limiter.elapsed - work.setup_seconds

        def farthest() -> list[State]:
            return [*map(puzzle.state, map(ranking.row, sweep.ranks()) if sweep else [puzzle.home])]

        return work, sweep.layers if sweep else [1], farthest, stop

"""Boards above 25 cells, and single rows and columns. The puzzle must be one that can be solved."""

from time import perf_counter
from typing import Unpack

from fewest.limits.limiter import Limiter
from fewest.limits.stop import Stop
from fewest.messages import Message
from fewest.result import Result, Statistics
from fewest.search.options import Options, SolveOptions
from fewest.tiles.best_path import BestPath
from fewest.tiles.fallback import Fallback
from fewest.tiles.general.plain import solve_easy, solve_named
from fewest.tiles.heuristics import named_heuristic
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.rules import slide_along

DEFAULT_SECONDS = 10
HOPEFUL_BOUND, HOPEFUL_GAP = 120, 30  # past both a proof is rare, and nearly all the time goes to shortening
PROOF_SHARE, HOPELESS_PROOF_SHARE = 0.6, 0.03
NODES_PER_CALL = 50_000


def solve_large(puzzle: Puzzle, **options: Unpack[SolveOptions]) -> Result:
    """An optimal solution if one can be proved within the limits, and otherwise the shortest that was found."""
    engine = options.get("engine", "auto")
    if options.get("max_seconds") is None:
        options["max_seconds"] = DEFAULT_SECONDS
    with Options(**options).limiter() as limiter:
        if min(puzzle.shape) == 1:
            return _in_line(puzzle, limiter)
        if engine == "python":
            return solve_named(puzzle, None, **options)
        estimate = named_heuristic("linear-conflict", puzzle.shape, puzzle.goal)(puzzle.start)
        if engine == "auto" and estimate <= HOPEFUL_BOUND:
            brief: SolveOptions = {**options, "max_seconds": limiter.max_seconds / 2}
            if easy := solve_easy(puzzle, **brief):
                return easy
        return _Squeeze(puzzle, limiter, estimate).run()


def _in_line(puzzle: Puzzle, limiter: Limiter) -> Result:
    path, cells = BestPath(puzzle), slide_along(puzzle.start, puzzle.goal)
    path.offer(cells)
    why = Message("single-line", "a single row or column needs no search")
    return path.result(len(cells), "", algorithm="direct", engine_reason=why, seconds=limiter.elapsed)


class _Squeeze(BestPath):
    """Solutions get shorter while the lower bound rises, until the two meet or a limit ends it."""

    def __init__(self, puzzle: Puzzle, limiter: Limiter, estimate: int) -> None:
        super().__init__(puzzle)
        self.limiter, self.fallback = limiter, Fallback(self)
        self.bound, self.work = estimate, Statistics(engine="native")

    def run(self) -> Result:
        with Stop() as stop:
            self._search()
        if self.best is None and self.limiter.max_seconds and not stop.is_interrupt:  # the kernels came too late
            self.fallback.make_sure()
        self.work.setup_seconds += self.fallback.setup_seconds
        self.work.seconds = max(0, self.limiter.elapsed - self.work.setup_seconds)
        result = self.result(self.bound, stop.reason, **vars(self.work))
        result.algorithm = "idastar" if result.optimal else "beam"
        return stop.hand_over(result)

    def _search(self) -> None:
        work, limiter = self.work, self.limiter
        limiter.check()
        began = perf_counter()
        from fewest.tiles.approximate.deepening import deepen, deepening_for
        from fewest.tiles.approximate.field import solution_of

        work.setup_seconds = perf_counter() - began
        self.fallback.take_turn(limiter, share=1)  # which first waits for the kernels
        assert self.best is not None
        field, deepening = deepening_for(self.puzzle, len(self.best))
        while (bound := self.bound) < (length := len(self.best)):
            limiter.check(work.expanded + 1)
            limiter.report(expanded=work.expanded, lower_bound=bound, cost=length)
            share = PROOF_SHARE if bound <= HOPEFUL_BOUND or length - bound <= HOPEFUL_GAP else HOPELESS_PROOF_SHARE
            if not self.fallback.take_turn(limiter, 1 - share, work.setup_seconds + self.fallback.setup_seconds):
                found = deepen(field, deepening, int(min(NODES_PER_CALL, limiter.max_states - work.expanded)), length)
                self.bound, work.expanded, work.generated = deepening.status[0].item()
                if found:
                    self.offer(solution_of(field))

"""Boards above 25 cells, and single rows and columns. The puzzle must be one that can be solved."""

from time import perf_counter
from typing import Unpack

from fewest.errors import Interrupted
from fewest.limits.watch import INTERRUPTED, OUT_OF_MEMORY, LimitReached, Watch
from fewest.messages import Message
from fewest.result import Result
from fewest.search.options import ENGINES, SolveOptions, check_choice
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
    check_choice("engine", engine, ENGINES)
    if options.get("max_seconds") is None:
        options["max_seconds"] = DEFAULT_SECONDS
    with Watch(
        max_seconds=options["max_seconds"],
        max_states=options.get("max_states"),
        max_memory=options.get("max_memory"),
        progress=options.get("progress"),
    ) as watch:
        if min(puzzle.shape) == 1:
            return _in_line(puzzle, watch)
        if engine == "python":
            return solve_named(puzzle, None, **options)
        estimate = named_heuristic("linear-conflict", puzzle.shape, puzzle.goal)(puzzle.start)
        if engine == "auto" and estimate <= HOPEFUL_BOUND:
            brief: SolveOptions = {**options, "max_seconds": watch.max_seconds / 2}
            if easy := solve_easy(puzzle, **brief):
                return easy
        return _Search(puzzle, watch, estimate).run()


def _in_line(puzzle: Puzzle, watch: Watch) -> Result:
    moves, states = puzzle.replay(slide_along(puzzle.start, puzzle.goal))
    return Result(
        status="solved",
        moves=moves,
        states=states,
        cost=len(moves),
        optimal=True,
        lower_bound=len(moves),
        algorithm="direct",
        engine_reason=Message("single-line", "a single row or column needs no search"),
        seconds=watch.elapsed,
        puzzle=puzzle,
    )


class _Search:
    """Solutions get shorter while the lower bound rises, until the two meet or a limit ends it."""

    def __init__(self, puzzle: Puzzle, watch: Watch, estimate: int) -> None:
        self.puzzle, self.watch, self.fallback = puzzle, watch, Fallback(puzzle, self._offer)
        self.best: list[int] | None = None
        self.result = Result(status="stopped", lower_bound=estimate, algorithm="beam", engine="native", puzzle=puzzle)

    def run(self) -> Result:
        try:
            self._search()
        except LimitReached as limit:
            self.result.reason = str(limit)
        except MemoryError:
            self.result.reason = OUT_OF_MEMORY
        except KeyboardInterrupt:
            self.result.reason = INTERRUPTED
            raise Interrupted(self._concluded()) from None
        if self.best is None and self.watch.max_seconds:  # the kernels were not ready in time
            self.fallback.make_sure()
        return self._concluded()

    def _search(self) -> None:
        result, watch = self.result, self.watch
        watch.check()
        began = perf_counter()
        from fewest.tiles.approximate.deepening import deepen, deepening_for
        from fewest.tiles.approximate.field import solution_of
        from fewest.tiles.compiling import SHORTENING

        try:
            SHORTENING.prepare(watch)
        finally:
            result.setup_seconds = perf_counter() - began
        self.fallback.take_turn(watch, share=1)
        assert self.best is not None
        field, deepening = deepening_for(self.puzzle, len(self.best))
        while (bound := result.lower_bound) < (length := len(self.best)):
            watch.check(result.expanded + 1)
            watch.report(expanded=result.expanded, lower_bound=bound, cost=length)
            share = PROOF_SHARE if bound <= HOPEFUL_BOUND or length - bound <= HOPEFUL_GAP else HOPELESS_PROOF_SHARE
            head_start = result.setup_seconds + self.fallback.setup_seconds
            if not self.fallback.take_turn(watch, 1 - share, head_start):
                found = deepen(field, deepening, int(min(NODES_PER_CALL, watch.max_states - result.expanded)), length)
                result.lower_bound, result.expanded, result.generated = deepening.status[0].item()
                if found:
                    self._offer(solution_of(field))

    def _offer(self, blank_cells: list[int]) -> None:
        if self.best is None or len(blank_cells) < len(self.best):
            self.best = blank_cells

    def _concluded(self) -> Result:
        result = self.result
        result.setup_seconds += self.fallback.setup_seconds
        result.seconds = max(0, self.watch.elapsed - result.setup_seconds)
        if self.best is not None:
            result.moves, result.states = self.puzzle.replay(self.best)
            result.status, result.cost = "solved", len(self.best)
        if result and result.cost == result.lower_bound:
            result.optimal, result.reason, result.algorithm = True, "", "idastar"
        return result

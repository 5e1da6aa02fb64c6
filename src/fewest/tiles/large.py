"""Boards above 25 cells, and single rows and columns. The puzzle must be one that can be solved."""

from collections.abc import Iterator
from time import perf_counter
from typing import Unpack

from fewest.errors import Interrupted
from fewest.limits.watch import SLICE_SECONDS, LimitReached, Watch
from fewest.result import Result
from fewest.search.options import ENGINES, SolveOptions, check_choice
from fewest.tiles.heuristics import named_heuristic
from fewest.tiles.plain import solve_easy, solve_named
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.rules import slide_along

DEFAULT_SECONDS = 10
HOPEFUL_BOUND, HOPEFUL_GAP = 120, 30  # past both a proof is rare, and nearly all the time goes to shortening
PROOF_SHARE, HOPELESS_PROOF_SHARE = 0.6, 0.03
NODES_PER_CALL = 100_000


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
        return _Contest(puzzle, watch, estimate).run()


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
        engine_reason="a single row or column needs no search",
        seconds=watch.elapsed,
        puzzle=puzzle,
    )


class _Contest:
    """Solutions get shorter while the lower bound rises, until the two meet or a limit ends it."""

    def __init__(self, puzzle: Puzzle, watch: Watch, estimate: int) -> None:
        self.puzzle, self.watch = puzzle, watch
        self.result = Result(status="stopped", lower_bound=estimate, algorithm="beam", engine="native", puzzle=puzzle)

    def run(self) -> Result:
        try:
            self._search()
        except LimitReached as limit:
            self.result.reason = str(limit)
        except MemoryError:
            self.result.reason = "reached the memory limit of the system"
        except KeyboardInterrupt:
            self.result.reason = "interrupted"
            raise Interrupted(self._concluded()) from None
        return self._concluded()

    def _search(self) -> None:
        self.watch.check()
        began = perf_counter()
        from numba.core.event import TimingListener, install_listener

        from fewest.tiles import approximate

        self.result.setup_seconds, compiling = perf_counter() - began, TimingListener()
        try:
            with install_listener("numba:compile", compiling):
                self._alternate(approximate.improving_solutions(self.puzzle, self.watch))
        finally:
            self.result.setup_seconds += compiling.duration if compiling.done else 0

    def _alternate(self, solutions: Iterator[list[int] | None]) -> None:
        from fewest.tiles.approximate.field import solution_of
        from fewest.tiles.approximate.proof import deepen, proof_for

        result, watch = self.result, self.watch
        self._keep(next(solutions))
        field, proof = proof_for(self.puzzle, len(result.moves))
        bound = int(proof.status["bound"][0])
        proof_seconds = beam_seconds = 0.0
        while bound < (length := len(result.moves)):
            watch.check(result.expanded + 1)
            watch.report(expanded=result.expanded, lower_bound=bound, cost=length)
            share = PROOF_SHARE if bound <= HOPEFUL_BOUND or length - bound <= HOPEFUL_GAP else HOPELESS_PROOF_SHARE
            began = perf_counter()
            if proof_seconds * (1 - share) > beam_seconds * share:
                self._keep(next(solutions))
                beam_seconds += min(perf_counter() - began, 10 * SLICE_SECONDS)  # compiling is nobody's turn
                continue
            found = deepen(field, proof, int(min(NODES_PER_CALL, watch.max_states - result.expanded)), length)
            result.lower_bound, result.expanded, result.generated = proof.status[0].item()
            bound = result.lower_bound
            if found:
                self._keep(solution_of(field))
            proof_seconds += min(perf_counter() - began, 10 * SLICE_SECONDS)

    def _keep(self, blank_cells: list[int] | None) -> None:
        """Replaying a long solution takes a while, so it is done now and not after Ctrl-C."""
        if blank_cells is not None:
            result, (moves, states) = self.result, self.puzzle.replay(blank_cells)
            vars(result).update(status="solved", moves=moves, states=states, cost=len(moves))

    def _concluded(self) -> Result:
        result = self.result
        result.seconds = max(0, self.watch.elapsed - result.setup_seconds)
        if result and result.cost == result.lower_bound:
            result.optimal, result.reason, result.algorithm = True, "", "idastar"
        return result

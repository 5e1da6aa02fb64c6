"""`solve` and `solve_many`: each board goes to the solver that suits it."""

from __future__ import annotations

import os
from collections import defaultdict, deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from operator import length_hint
from time import perf_counter
from typing import TYPE_CHECKING, Unpack, cast

from fewest.errors import CompileError, InputError, Interrupted
from fewest.keywords import checks_keywords
from fewest.limits.limiter import INTERRUPTED, Limiter, Limits
from fewest.messages import Message
from fewest.result import Result
from fewest.search.options import SolveOptions, check_choice, check_options
from fewest.search.scaling.options import Scaling
from fewest.tiles.board import Shape, is_complete
from fewest.tiles.general.plain import (
    ALWAYS_EASY_CELLS,
    MAX_TUNED_CELLS,
    has_tables,
    solve_easy,
    solve_named,
    why_no_kernels,
)
from fewest.tiles.heuristics import HEURISTICS, named_heuristic
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.reading import DEFAULT_GOAL, BoardLike, goal_name
from fewest.tiles.rules import Metric, check_metric

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fewest.tiles.tuned.proof import Proof
    from fewest.tiles.tuned.prover import Prover

FIRST_BOARDS_AHEAD, MAX_BOARDS_AHEAD = 64, 1024
LARGE_BATCH = 32  # boards; so many repay the compiled solver's start, even if each is easy
COMPILED_START_SECONDS = 0.2

_easy_seconds: dict[Shape, float] = defaultdict(float)  # in this process, so that a loop of calls adds up too
_proved_kinds: set[tuple[Shape, int]] = set()  # for which the compiled solver has started already


@checks_keywords(SolveOptions)
def solve(
    board: BoardLike | Puzzle,
    goal: BoardLike = DEFAULT_GOAL,
    *,
    metric: Metric = "single",
    heuristic: str | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    **options: Unpack[SolveOptions],
) -> Result:
    """Find the fewest moves from `board` to `goal`. The other options are those of `fewest.solve`.

    In the `multi` metric, pushing several tiles in a line is one move. `heuristic` is `hamming`, `manhattan`,
    `linear-conflict` or `patterns`. The default search of a classic puzzle runs on `workers` threads, or on an
    `executor`, and goes on from a `checkpoint` file, which it keeps up to date.

    >>> solve("8 6 7/2 5 4/3 0 1").cost
    31
    """
    batch = _Batch(goal, metric, heuristic, workers, executor, checkpoint, options)
    batch.check_options()
    with closing(batch.results(iter([board]))) as results:
        return next(results)


@checks_keywords(SolveOptions)
def solve_many(
    boards: Iterable[BoardLike | Puzzle],
    goal: BoardLike = DEFAULT_GOAL,
    *,
    metric: Metric = "single",
    heuristic: str | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    **options: Unpack[SolveOptions],
) -> Generator[Result, None, None]:
    """The result for each board, in order, as it becomes ready. Sizes may differ, and limits hold for each board."""
    if isinstance(boards, str | bytes) or not isinstance(boards, Iterable):
        raise InputError("solve_many takes a list of boards; for a file of them, pass fewest.tiles.read(path)")
    batch = _Batch(goal, metric, heuristic, workers, executor, checkpoint, options)
    batch.check_options()
    batch.may_be_start_and_goal = length_hint(boards) == 2 and goal_name(goal) == DEFAULT_GOAL
    return batch.results(iter(boards))


@dataclass
class _Entry:
    number: int
    puzzle: Puzzle
    unsolvable: str | None
    proof: Proof | None = None


@dataclass
class _Batch:
    goal: BoardLike
    metric: Metric
    heuristic: str | None
    workers: int | None
    executor: Executor | None
    checkpoint: str | os.PathLike[str] | None
    options: SolveOptions
    may_be_start_and_goal: bool = False
    why_interpreted: str = ""
    prover: Prover | None = None  # made when the first board needs it, as it imports NumPy
    ahead: deque[_Entry] = field(default_factory=deque)  # read but not yet answered

    def check_options(self) -> None:
        """Up front, so that a mistake is reported whichever solver the boards go to."""
        options = self.options
        check_metric(self.metric)
        if self.heuristic is not None:
            check_choice("heuristic", self.heuristic, [*HEURISTICS, "patterns"])
        check_options(**options)
        Scaling(self.workers, self.checkpoint, self.executor).check()
        if obstacle := why_no_kernels():
            self._do_without_kernels(CompileError(obstacle))
        if self.resumes_or_spreads and not self.is_tuned:
            raise InputError(_needs_tuned())

    @property
    def limits(self) -> Limits:
        return cast("Limits", {name: value for name, value in self.options.items() if name in Limits.__annotations__})

    @property
    def resumes_or_spreads(self) -> bool:
        return self.checkpoint is not None or self.executor is not None

    @property
    def is_tuned(self) -> bool:
        """Whether the options leave the choice of solver open, or name the tuned one."""
        algorithm = self.options.get("algorithm", "auto")
        named = (algorithm, self.heuristic) not in (("auto", None), ("auto", "patterns"), ("idastar", "patterns"))
        return not named and self.options.get("engine") != "python" and self.options.get("weight", 1) == 1

    def results(self, boards: Iterator[BoardLike | Puzzle]) -> Generator[Result, None, None]:
        puzzles: list[Puzzle] = []
        try:
            if self.checkpoint is not None:
                puzzles = list(map(self._puzzle, boards))
                self._start_prover(puzzles)
                boards = iter(puzzles)
            yield from self._in_order(boards)
        except Interrupted:
            raise
        except KeyboardInterrupt:  # between two searches
            puzzle = self.ahead[0].puzzle if self.ahead else puzzles[0] if puzzles and not self.prover else None
            raise Interrupted(Result(status="stopped", reason=INTERRUPTED, lower_bound=0, puzzle=puzzle)) from None
        finally:
            if self.prover:
                self.prover.close()

    def _in_order(self, boards: Iterator[BoardLike | Puzzle]) -> Iterator[Result]:
        # Input of unknown length may be slow to come, so no more of it is read ahead than has been answered.
        ahead, done, first_read = self.ahead, 0, FIRST_BOARDS_AHEAD if length_hint(boards) else 1
        fault = None
        while True:
            try:
                for board in islice(boards, 0 if fault else min(first_read + done, MAX_BOARDS_AHEAD) - len(ahead)):
                    puzzle = self._puzzle(board)
                    ahead.append(_Entry(done + len(ahead), puzzle, puzzle.unsolvable_reason()))
                    self._enlist(ahead[-1])
            except InputError as error:  # the boards before it still get their results
                number = done + len(ahead) + 1
                numbered = Message("tiles-at-board", "board {number}: {fault}", number=number, fault=str(error))
                fault = InputError(numbered) if number > 1 else error
            if not ahead:
                break
            yield self._answer(ahead[0], boards_left=len(ahead) + length_hint(boards))
            ahead.popleft()
            done += 1
        if fault:
            raise fault

    def _puzzle(self, board: BoardLike | Puzzle) -> Puzzle:
        if isinstance(board, Puzzle):
            puzzle = _checked(board if self.metric == "single" else board._replace(metric=self.metric))
        else:
            puzzle = Puzzle.of(board, self.goal, self.metric)
        if self.resumes_or_spreads and not puzzle.is_classic:
            raise InputError(_needs_tuned())
        return puzzle

    def _answer(self, entry: _Entry, boards_left: int) -> Result:
        if self.prover and entry.proof and entry.proof.proved:  # as most of a large batch are, which costs least so
            return self.prover.result(entry.proof, boards_left)
        with Limiter(max_seconds=self.options.get("max_seconds")) as limiter:
            try:
                result = self._result(entry, boards_left, self.options)
            except CompileError as refusal:
                self._do_without_kernels(refusal)
                seconds_left = limiter.limits_left()["max_seconds"]
                result = self._result(entry, boards_left, self.options | {"max_seconds": seconds_left})
                if getattr(result.reason, "code", None) == "time-limit":
                    result.reason = limiter.out_of_time()
        if self.why_interpreted and not entry.unsolvable:
            result.engine_reason = self.why_interpreted
        return result

    def _do_without_kernels(self, refusal: CompileError) -> None:
        if self.resumes_or_spreads or self.options.get("engine") == "native":
            raise refusal
        if self.options.get("engine") != "python":
            self.options["engine"], self.why_interpreted = "python", str(refusal)

    def _result(self, entry: _Entry, boards_left: int, options: SolveOptions) -> Result:
        puzzle = entry.puzzle
        if entry.unsolvable:
            if self.may_be_start_and_goal and len(self.ahead) == 2:
                entry.unsolvable = _with_hint(entry.unsolvable, puzzle, self.ahead[1].puzzle)
            return Result(status="unsolvable", reason=entry.unsolvable, algorithm="parity", puzzle=puzzle)
        if self.heuristic == "patterns" and len(puzzle.start) > MAX_TUNED_CELLS:
            reason = Message(
                "tiles-no-tables", "pattern tables are for boards of at most {cells} cells", cells=MAX_TUNED_CELLS
            )
            return Result(status="stopped", reason=reason, lower_bound=0, puzzle=puzzle)
        if not puzzle.is_classic or (self.heuristic == "patterns" and not self.is_tuned):
            from fewest.tiles.general.variants import solve_variant

            tuned = partial(solve, heuristic="patterns", workers=self.workers)
            return solve_variant(puzzle, self.heuristic, options, tuned)
        if not self.is_tuned:
            return solve_named(puzzle, self.heuristic, **options)
        if not has_tables(puzzle):
            from fewest.tiles.large import solve_large

            return solve_large(puzzle, **options)
        if not self.prover and (easy := self._try_easy(puzzle, boards_left)) is not None:
            return easy
        if not self.prover:
            self._start_prover([])
            for waiting in self.ahead:
                self._enlist(waiting)
        assert self.prover and entry.proof
        result = self.prover.result(entry.proof, boards_left)
        _proved_kinds.add(entry.proof.kind)
        return result

    def _try_easy(self, puzzle: Puzzle, boards_left: int) -> Result | None:
        """Plain Python, for as long as that is quicker than starting the compiled solver would be."""
        chosen = self.heuristic or self.resumes_or_spreads or self.options.get("engine") == "native"
        loaded = (puzzle.shape, puzzle.goal.index(0)) in _proved_kinds
        if chosen or loaded or boards_left >= LARGE_BATCH or _easy_seconds[puzzle.shape] > COMPILED_START_SECONDS:
            return None
        began, options, small = perf_counter(), self.options.copy(), len(puzzle.start) <= ALWAYS_EASY_CELLS
        if not small:
            if named_heuristic("manhattan", puzzle.shape, puzzle.goal)(puzzle.start) > 2 * len(puzzle.start):
                return None  # as far off as a random board
            options["max_seconds"] = Limiter(**self.limits).max_seconds / 8
        result = solve_easy(puzzle, **options)
        _easy_seconds[puzzle.shape] += perf_counter() - began
        return result if result or small else None  # at a limit, the tuned solver still has a solution to give

    def _start_prover(self, all_puzzles: list[Puzzle]) -> None:
        from fewest.tiles.tuned.checkpoint import Checkpoint
        from fewest.tiles.tuned.prover import Prover

        checkpoint = None if self.checkpoint is None else Checkpoint(self.checkpoint, all_puzzles)
        self.prover = Prover(self.workers, self.executor, checkpoint, self.limits)

    def _enlist(self, entry: _Entry) -> None:
        if self.prover and not entry.unsolvable and has_tables(entry.puzzle) and entry.puzzle.is_classic:
            entry.proof = self.prover.add(entry.puzzle, entry.number)


def _checked(puzzle: Puzzle) -> Puzzle:
    """A caller may have put it together by hand."""
    start, goal = puzzle.start, puzzle.goal
    if not (len(start) == len(goal) == puzzle.shape.cells and is_complete(start) and is_complete(goal)):
        try:
            rows = [
                [tiles[at : at + puzzle.cols] for at in range(0, len(tiles), puzzle.cols)] for tiles in (start, goal)
            ]
            is_sound = Puzzle.of(rows[0], rows[1])[:4] == puzzle[:4]
        except ValueError:
            is_sound = False
        if not is_sound:
            raise InputError(
                "a Puzzle's start and goal must fill its shape with the same tiles; make it with Puzzle.of"
            )
    check_metric(puzzle.metric)
    return puzzle


def _needs_tuned() -> Message:
    return Message(
        "tiles-needs-default",
        "a checkpoint or a cluster needs the default algorithm, heuristic, engine, weight and metric, and a goal that "
        "names each tile once",
    )


def _with_hint(reason: str, first: Puzzle, second: Puzzle) -> str:
    """Two boards that cannot reach the default goal are often a start and its goal."""
    pair = first._replace(goal=second.start)
    if first.shape != second.shape or not pair.is_classic or pair.start == pair.goal or not pair.is_solvable():
        return reason
    found = solve_easy(pair, progress=False)
    return Message(
        "tiles-second-is-goal",
        "{reason}. The second board can be reached from the first{how}; if it is the goal, write 'goal' above it or "
        "give it with --goal",
        reason=reason,
        how=Message("tiles-in-moves", ", in {count} moves", count=found.cost) if found else "",
    )

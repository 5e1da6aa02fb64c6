"""`solve_many` on threads or an executor, and with a checkpoint."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from threading import Event
from time import perf_counter
from typing import Any, TypeAlias

from fewest.costs import exceeds, total
from fewest.errors import InputError, Interrupted
from fewest.limits.limiter import INTERRUPTED, SLICE_SECONDS, Limiter, LimitReached, ProgressOption
from fewest.parallel.dispatcher import Dispatcher
from fewest.parallel.journal import Journal
from fewest.parallel.roots import would_race
from fewest.problem import Problem, State, goal_test
from fewest.result import Result
from fewest.search.replay import replay, unrepeatable
from fewest.search.scaling.options import Scaling
from fewest.search.scaling.records import Record, RecordFile

Solve: TypeAlias = Callable[..., Result]  # `solve_problem`, with its options
Answer: TypeAlias = tuple[Result | Exception, Record | None]
GROUPS_AHEAD = 4  # for each slot, so that one hard start does not leave the other workers idle
LARGEST_GROUP = 256


def solve_each(
    solve: Solve, problem: Problem, starts: Iterable[State], scaling: Scaling, progress: ProgressOption
) -> Iterator[Result]:
    with ExitStack() as held:
        path = scaling.checkpoint
        file = held.enter_context(closing(RecordFile(path, "solve_many", problem))) if path else None
        is_wanted = scaling.executor or (scaling.workers or 1) > 1
        if is_wanted and not would_race(problem, scaling.executor):
            batch = held.enter_context(closing(_Batch(solve, problem, scaling, file)))
            yield from batch.results(starts, held.enter_context(Limiter(progress=progress)))
            return
        for position, start in enumerate(starts):
            record = file.record(position, start) if file else None
            own = Scaling(scaling.workers, scratch=scaling.scratch, record=record)
            yield solve(problem._replace(start=start), scaling=own, progress=progress)


@dataclass
class _Group:
    """Starts that make one task."""

    starts: list[tuple[int, State]]  # with their positions
    task: Any = None
    answers: list[Answer] | None = None


class _Batch:
    def __init__(self, solve: Solve, problem: Problem, scaling: Scaling, file: RecordFile | None) -> None:
        self._solve, self._problem, self._file, self._scratch = solve, problem, file, scaling.scratch
        self._dispatcher = Dispatcher(scaling.workers, scaling.executor, self._merge, problem, solve)
        self._groups: deque[_Group] = deque()
        self._group_size, self._expanded, self._is_closed = 1, 0, Event()
        self._failure = ""  # of the executor
        self._starts_error: Exception | None = None

    def results(self, starts: Iterable[State], limiter: Limiter) -> Iterator[Result]:
        numbered = enumerate(starts)
        while self._read_ahead(numbered):
            try:
                while self._groups[0].answers is None and not self._failure:
                    self._step()
                    self._read_ahead(numbered)
                    limiter.report(expanded=self._expanded)
            except KeyboardInterrupt:
                raise Interrupted(_stopped(INTERRUPTED)) from None
            group = self._groups.popleft()
            answers = group.answers or [(_stopped(self._failure), None) for _ in group.starts]
            for (_, start), (answer, _) in zip(group.starts, answers, strict=False):
                if isinstance(answer, Exception):
                    raise answer
                answer.puzzle = self._problem._replace(start=start)
                if answer.nearest is not None:
                    answer.nearest.puzzle = answer.puzzle
                if not self._dispatcher.is_local:
                    _replay(answer, limiter)
                yield answer
        if self._starts_error:
            raise self._starts_error

    def close(self) -> None:
        """Threads stop at their next pause, and what they have done is kept."""
        self._is_closed.set()
        self._dispatcher.close()

    def _read_ahead(self, numbered: Iterator[tuple[int, State]]) -> bool:
        """Whether any group is left. An error in the iterator of starts waits for its turn."""
        while len(self._groups) < GROUPS_AHEAD * self._dispatcher.slots and not self._starts_error:
            group = _Group([])
            try:
                group.starts.extend(islice(numbered, self._group_size))
            except Exception as error:
                self._starts_error = error
            if not group.starts:
                break
            self._groups.append(group)
        return bool(self._groups)

    def _step(self) -> None:
        try:
            self._dispatcher.step(self._next_group, SLICE_SECONDS)
        except LimitReached as failure:
            self._failure = str(failure)

    def _next_group(self) -> _Group | None:
        if group := next((group for group in self._groups if not group.task), None):
            searches = [(start, self._scaling_of(position, start)) for position, start in group.starts]
            is_closed = self._is_closed if self._dispatcher.is_local else None
            group.task = partial(solve_group, self._solve, self._problem, searches, is_closed)
        return group

    def _scaling_of(self, position: int, start: State) -> Scaling:
        """Threads write to the file as they go. Another process gets a copy, and sends it back."""
        record = self._file.record(position, start) if self._file else None
        if record and not self._dispatcher.is_local:
            record = record.copy_to(Journal())
        return Scaling(1, scratch=self._scratch, record=record)

    def _merge(self, group: _Group, result: tuple[list[Answer], float] | None) -> None:
        if result is None:
            return
        group.answers, seconds = result
        fitting = int(len(group.answers) * self._dispatcher.task_seconds / (seconds + 1e-9))
        self._group_size = max(1, min(fitting, 2 * self._group_size, LARGEST_GROUP))
        for answer, record in group.answers:
            self._expanded += answer.expanded if isinstance(answer, Result) else 0
            if self._file and record:
                record.copy_to(self._file)


def solve_group(
    solve: Solve, problem: Problem, searches: list[tuple[State, Scaling]], is_closed: Event | None
) -> tuple[list[Answer], float]:
    """The task. It ends with the first error."""

    def stop_if_closed(_: object) -> None:
        if is_closed and is_closed.is_set():
            raise LimitReached(INTERRUPTED)

    began, answers = perf_counter(), list[Answer]()
    for start, scaling in searches:
        try:
            result = solve(problem._replace(start=start), scaling=scaling, progress=stop_if_closed)
        except Exception as error:
            answers.append((error, None))
            break
        nearest = None if result.nearest is None else replace(result.nearest, puzzle=None)
        answers.append((replace(result, puzzle=None, nearest=nearest), scaling.record))
    return answers, perf_counter() - began


def _replay(answer: Result, limiter: Limiter) -> None:
    """Through this process's own functions. Raises `InputError`."""
    if not (shown := answer or answer.nearest):
        return
    path = replay(answer.puzzle, shown.states, limiter)
    cost, misses_goal = total(path.costs), answer and not goal_test(answer.puzzle)(path.states[-1])
    if misses_goal or exceeds(cost, shown.cost) or exceeds(shown.cost, cost):
        raise InputError(unrepeatable(path.states[-1]))
    shown.moves, shown.states = path.moves, path.states


def _stopped(reason: str) -> Result:
    return Result(status="stopped", reason=reason, lower_bound=0)

"""Puzzles and heuristics that the tuned solver does not take as they are.

Tiles that the goal does not name are all made alike, which shrinks the space. A small space is then searched from both
ends. A puzzle that is nearly classic is as short as the shortest of its few completions. Any other gets a rough
solution, and then A* with ever larger pattern tables.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from heapq import heapify, heappop, heappush
from itertools import pairwise
from math import inf
from time import perf_counter

from fewest.errors import CompileError, InputError, Interrupted
from fewest.limits.limiter import LimitReached
from fewest.limits.stop import Stop
from fewest.messages import Message
from fewest.problem import AnyOf, Problem
from fewest.result import Result
from fewest.search.best import BestSoFar
from fewest.search.options import Options, SolveOptions
from fewest.search.solving import solve_problem
from fewest.tiles.best_path import BestPath
from fewest.tiles.board import ANY, Shape, Tiles
from fewest.tiles.fallback import MOST_CELLS_INTERPRETED, Fallback
from fewest.tiles.general.plain import DEFAULT_HEURISTIC, MAX_TUNED_CELLS, has_tables, why_no_kernels
from fewest.tiles.heuristics import Estimate
from fewest.tiles.large import DEFAULT_SECONDS, solve_large
from fewest.tiles.puzzle import Puzzle, matcher
from fewest.tiles.rules import DIRECTIONS, Metric, Slide, pushes, slide_between
from fewest.tiles.solvability import a_completion, arrangements, completion_count, completions, goal_count, goals

MAX_GOALS = 20_000  # that a search from both ends starts with
TWO_ENDED_STATES = 1e10
MAX_COMPLETIONS = 1_000
FIRST_NODES, NODES_GROWTH = 3_000_000, 8  # that a completion is given, each time that its bound is the lowest
QUICK_TILES = 400_000  # in all the boards of a first attempt, which loads no tables
ROUGH_STATES = 100_000
LAST_RESORT_SECONDS = 0.03
ASTAR_STATES = 60_000_000  # they take about as long as the large tables take to build, and as much memory

_states_with_small_tables: Counter[object] = Counter()  # in this process, so that the boards of a batch add up


def solve_variant(
    puzzle: Puzzle, heuristic: str | None, options: SolveOptions, solve_classic: Callable[..., Result]
) -> Result:
    """The puzzle must be one that can be solved. `solve_classic` takes a puzzle and limits."""
    is_open = (options.get("algorithm", "auto"), heuristic, options.get("weight", 1)) == ("auto", None, 1)
    if is_open and len(puzzle.start) > MAX_TUNED_CELLS and options.get("max_seconds") is None:
        options = {**options, "max_seconds": DEFAULT_SECONDS}
    attempts = _Attempts(puzzle, options)
    with Stop() as stop, attempts.limiter:
        if is_open:
            attempts.choose(solve_classic)
        else:
            attempts.run_named(heuristic or DEFAULT_HEURISTIC)
    reason = stop.reason or attempts.result.reason
    if is_open and not attempts.result and options.get("max_seconds") != 0 and not stop.is_interrupt:
        attempts.make_sure()
    return stop.hand_over(replace(attempts.result, reason="" if attempts.result.optimal else reason))


class _Attempts(BestSoFar):
    """Searches of one puzzle that share the caller's limits."""

    result: Result

    def __init__(self, puzzle: Puzzle, options: SolveOptions) -> None:
        super().__init__(Result(status="stopped", lower_bound=0, puzzle=puzzle))
        self.puzzle, self.merged, self.options = puzzle, _merged(puzzle), options
        self.limiter = Options(**options).limiter()

    def run_named(self, heuristic: str) -> None:
        if self.options.get("algorithm") == "bidirectional":
            self._search(_from_both_ends(self.merged))
        elif heuristic == "patterns" and has_tables(self.puzzle):
            from fewest.tiles.general.patterns import LARGE, SMALL, are_cached

            self._search(self._guided(self._tables(LARGE if are_cached(self.merged, LARGE) else SMALL)))
        else:
            self._search(
                self._guided(self.merged.heuristic(DEFAULT_HEURISTIC if heuristic == "patterns" else heuristic))
            )

    def choose(self, solve_classic: Callable[..., Result]) -> None:
        cells = len(self.puzzle.start)
        is_small = arrangements(Counter(self.merged.start)) <= TWO_ENDED_STATES and _has_few_goals(self.merged)
        plain = self._guided(self.merged.heuristic(DEFAULT_HEURISTIC))
        if not (is_small and cells <= MAX_TUNED_CELLS):
            # Interpreted, so that the code that is compiled for the tables lasts from one board to the next.
            engine = "native" if self.options.get("engine") == "native" else "python"
            if self._search(plain, QUICK_TILES // cells, engine=engine):
                return
            if not is_small and _is_nearly_classic(self.merged) and self.options.get("engine") != "python":
                self._solve_completions(solve_classic)
                return
            self._solve_roughly()
        if is_small:
            self._search(_from_both_ends(self.merged))
        elif has_tables(self.puzzle):
            self._search_with_tables()
        elif not self._search(plain, ASTAR_STATES):
            self._search(plain, algorithm="idastar")

    def make_sure(self) -> None:
        """After a limit, some solution at once, as a classic board has."""
        can_peel = min(self.puzzle.shape) > 1 and len(self.puzzle.start) <= MOST_CELLS_INTERPRETED
        if not (can_peel and (classic := self._a_completion())):
            return
        Fallback(path := BestPath(classic)).make_sure(LAST_RESORT_SECONDS)
        rough = path.result(0, "", algorithm=self.result.algorithm)  # the work that is counted was the stopped search's
        rough.engine, rough.engine_reason = self.result.engine, self.result.engine_reason
        slides = _slides_of(self.merged, (move.direction for move in rough.moves))
        self._keep(replace(rough, moves=slides, cost=len(slides)), poll=lambda: None)

    def _search_with_tables(self) -> None:
        from fewest.tiles.general.patterns import LARGE, SMALL, are_cached

        kind = self.merged._replace(start=())
        if not are_cached(self.merged, LARGE) and (budget := ASTAR_STATES - _states_with_small_tables[kind]) > 0:
            is_done = self._search(self._guided(self._tables(SMALL)), budget)
            _states_with_small_tables[kind] += self.result.stored
            if is_done:
                return
        try:
            problem = self._guided(self._tables(LARGE))
        except LimitReached:  # if it was memory that ran out, the small tables will have to do
            problem = self._guided(self._tables(SMALL))
        if not self._search(problem, ASTAR_STATES):
            self._search(problem, algorithm="idastar")

    def _guided(self, heuristic: Estimate) -> Problem:
        puzzle = self.merged
        goal = matcher(puzzle.goal) if ANY in puzzle.goal else puzzle.goal
        return Problem(puzzle.start, pushes(puzzle.shape, puzzle.metric), goal, heuristic)

    def _tables(self, entries: int) -> Estimate:
        from fewest.tiles.general.patterns import heuristic_for

        began = perf_counter()
        try:
            return heuristic_for(self.merged, entries, self.limiter.limits_left)
        except LimitReached:
            self.limiter.check()
            raise
        finally:
            self.result.setup_seconds += perf_counter() - began

    def _search(self, problem: Problem, budget: float = inf, **how: str) -> bool:
        """Whether it found a solution. It raises `LimitReached` if the caller's time or states are used up."""
        states = min(budget, self.limiter.max_states)
        options = {**self.options, **self.limiter.limits_left(), "max_states": states, **how}
        try:
            result = solve_problem(problem, label=_slides_along, **options)  # type: ignore[arg-type]
        except Interrupted as interruption:
            self._keep(interruption.result, self.limiter.check)
            raise
        self._keep(result, self.limiter.check)
        self._check_limits(result, states)
        return bool(result)

    def _check_limits(self, result: Result, states: float) -> None:
        limit = getattr(result.reason, "code", None)
        if limit == "time-limit":
            self.limiter.check()  # which names the caller's limit, and not what was left of it
        if limit == "state-limit" and states == self.limiter.max_states:
            raise LimitReached(result.reason)

    def _keep(self, latest: Result, poll: Callable[[], object]) -> None:
        """Its moves are slides. Replaying a long solution takes a while, so that is done now and not after a limit."""
        if latest and not (self.result and self.result.cost < latest.cost):
            latest.moves, latest.states = self.puzzle.replay_slides(latest.moves, poll)
            self.result.algorithm = latest.algorithm  # also if it has only proved the best so far
        self.note(replace(latest, optimal=False, puzzle=self.puzzle))

    def _solve_completions(self, solve_classic: Callable[..., Result]) -> None:
        """Work on the one whose lower bound is the least, until none can beat the best solution."""
        puzzle = self.merged
        classics = [Puzzle(*puzzle.shape, *pair) for pair in completions(puzzle.shape, puzzle.start, puzzle.goal)]
        nodes: float = FIRST_NODES if len(classics) > 1 else inf
        waiting = [(classic.heuristic(DEFAULT_HEURISTIC)(classic.start), nodes, classic) for classic in classics]
        heapify(waiting)
        while not (self.result and self.result.cost <= waiting[0][0]):
            bound, nodes, classic = heappop(waiting)
            states, interruption = min(nodes, self.limiter.max_states), None
            try:
                result = solve_classic(classic, **self.limiter.limits_left(), max_states=states)
            except Interrupted as error:
                result, interruption = error.result, error
            heappush(waiting, (max(bound, result.lower_bound), nodes * NODES_GROWTH, classic))
            self._keep_classic(result, lower_bound=waiting[0][0])
            if interruption:
                raise interruption
            self._check_limits(result, states)
            if not result.optimal and getattr(result.reason, "code", None) != "state-limit":
                return

    def _keep_classic(self, result: Result, lower_bound: int) -> None:
        path = _slides_of(self.merged, (move.direction for move in self.limiter.finishing(result.moves)))
        self._keep(
            replace(result, moves=path, cost=len(path) if result else None, lower_bound=lower_bound), self.limiter.check
        )

    def _solve_roughly(self) -> None:
        """A solution of any completion will do, so that a limit leaves something to give."""
        if why_no_kernels() or not (classic := self._a_completion()):
            return
        limits = self.limiter.limits_left()
        limits |= {"max_seconds": max(0, self.limiter.seconds_left) / 4, "max_states": ROUGH_STATES, "progress": False}
        with suppress(CompileError):
            if rough := solve_large(classic, engine="native", **limits):
                self._keep_classic(rough, lower_bound=0)

    def _a_completion(self) -> Puzzle | None:
        puzzle = self.merged
        ends = a_completion(puzzle.shape, puzzle.start, puzzle.goal)
        return Puzzle(*puzzle.shape, *ends) if ends else None


def _slides_along(states: list[Tiles]) -> list[Slide]:
    return [slide_between(before, after) for before, after in pairwise(states)]


def _slides_of(puzzle: Puzzle, directions: Iterable[str]) -> list[Slide]:
    """What it comes to when tiles go these ways into the first blank, until the goal is reached."""
    cols, tiles, is_goal = puzzle.cols, list(puzzle.start), matcher(puzzle.goal)
    steps, blank = dict(zip(DIRECTIONS, (cols, -cols, 1, -1), strict=True)), tiles.index(0)
    may_end_early, pushing = ANY in puzzle.goal, None
    path: list[Slide] = []
    for direction in directions:
        source = blank + steps[direction]
        if tiles[source]:  # and not another blank
            tiles[blank], tiles[source] = tiles[source], 0
            path.append((source, path.pop()[1] if direction == pushing else blank))
            pushing = direction if puzzle.metric == "multi" else None
            if may_end_early and is_goal(tiles):
                break
        else:
            pushing = None
        blank = source
    return path


def _is_nearly_classic(puzzle: Puzzle) -> bool:
    is_alike = puzzle.metric == "single" and puzzle.start.count(0) == 1 and has_tables(puzzle)
    return is_alike and completion_count(puzzle.start, puzzle.goal) <= MAX_COMPLETIONS


def _has_few_goals(puzzle: Puzzle) -> bool:
    return goal_count(puzzle.start, puzzle.goal) <= MAX_GOALS


def _merged(puzzle: Puzzle) -> Puzzle:
    unnamed = set(puzzle.start) - {0, *puzzle.goal}
    other = min(unnamed, default=0)
    return puzzle._replace(start=tuple(other if tile in unnamed else tile for tile in puzzle.start))


def _from_both_ends(puzzle: Puzzle) -> Problem:
    if not _has_few_goals(puzzle):
        raise InputError(
            Message(
                "tiles-many-goals",
                "bidirectional search takes at most {most:,} boards that fit the goal",
                most=MAX_GOALS,
            )
        )
    return _two_ended(puzzle.shape, puzzle.metric, puzzle.goal, tuple(sorted(puzzle.start)))._replace(
        start=puzzle.start
    )


@lru_cache(maxsize=8)
def _two_ended(shape: Shape, metric: Metric, goal: Tiles, tiles: Tiles) -> Problem:
    moves, boards = pushes(shape, metric), tuple(goals(tiles, goal))
    return Problem((), moves, AnyOf(boards) if len(boards) > 1 else boards[0], backward=moves)

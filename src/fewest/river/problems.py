"""A puzzle as a search problem: the whole of it, or a smaller one that has the same answer."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Cost, Heuristic, Problem, Step
from fewest.river import bounds, loads, tabulated
from fewest.river.crossings import Loads, state_by_state
from fewest.river.loads import Check, LoadRun
from fewest.river.model import RIGHT, Group, Model, State
from fewest.river.symmetry import Symmetry
from fewest.river.tabulated import Neighbours

MAX_LOADS = 1_000_000
QUICK_CELLS = 50_000  # a table of loads with no more counts than this is made in a moment
MANY_LOADS = 10_000  # to try more than this in one state takes long enough to overrun a limit
LOADS_TO_THIN = 3  # if the rules allow fewer in each run, the whole search costs no more than the direct one
BOUNDS_REMEMBERED = 1 << 14
SLOW_PAIRING = 100  # travellers times seats; beyond this even a few hundred bounds can overrun a limit
LEAST_ORDER = 100  # fewer symmetries than this save less than a table of loads does


class Problems:
    """Each is made when it is first asked for. Long work calls `check`, and no table passes `most_cells`."""

    def __init__(self, puzzle: Model, check: Check = None, most_cells: int = QUICK_CELLS) -> None:
        self.puzzle, self._check, self._most_rows = puzzle, check, most_cells // len(puzzle.kinds)
        self._filler, self._seats = loads.filler_of(puzzle), max(1, loads.capacity(puzzle))

    @cached_property
    def whole(self) -> Problem:
        puzzle = self.puzzle
        if not self.rows:
            return self._problem(self._lazily(lambda _, waiting: loads.fitting(puzzle, waiting)), self._seats)
        if self._filler is None:
            table = loads.all_loads(puzzle, self._check)
            neighbours, seats = tabulated.load_by_load(puzzle, table, self._check), max(map(sum, table), default=1)
        else:
            neighbours = tabulated.run_by_run(puzzle, self._filler, self._runs, self._check, ends_only=False)
            seats = max((sum(run.others) + run.most for run in self._runs), default=1)
        allowed = tabulated.judge(puzzle)

        def backward(state: State) -> Iterator[Step]:
            if allowed(state):
                yield from neighbours(state, False)

        problem = self._problem(neighbours, seats)
        return problem._replace(backward=problem.backward and backward)

    @cached_property
    def rows(self) -> int:
        """In the table of loads, or 0 if there is none."""
        puzzle, filler = self.puzzle, self._filler
        if puzzle.islands or puzzle.limited:
            return 0
        listed = puzzle.everyone if filler is None else loads.with_count(puzzle.everyone, filler, 0)
        rows = loads.count_fitting(puzzle, listed, self._most_rows, self._check)
        return rows if rows <= self._most_rows else 0

    def motionless(self) -> Problem:
        """With no crossings at all."""

        def nowhere(state: State, forward: bool) -> Iterator[Step]:
            yield from ()

        return self._problem(nowhere, self._seats)._replace(heuristic=lambda state: 0)

    def first_bound(self) -> Cost:
        return bounds.bound(self.puzzle, self._seats)(self.puzzle.start)

    def check_size(self) -> None:
        """Refuse a puzzle in which `whole` would not get through even a few states."""
        if self._has_too_many_loads():
            raise InputError(
                Message(
                    "river-too-many-loads",
                    "the boat can be loaded in more than {most:,} ways, which is the limit",
                    most=MAX_LOADS,
                )
            )

    def _has_too_many_loads(self) -> bool:
        return loads.count_fitting(self.puzzle, self.puzzle.everyone, MAX_LOADS, self._check) > MAX_LOADS

    def symmetry(self) -> Symmetry | None:
        """If there is enough of it to use."""
        symmetry = Symmetry(self.puzzle, self._check)
        return symmetry if symmetry.order >= LEAST_ORDER else None

    def unalike(self, symmetry: Symmetry) -> Problem:
        """In which like states are one, with just one of each set of crossings that lead to them."""
        puzzle = self.puzzle
        neighbours = self._lazily(lambda state, waiting: loads.fitting(puzzle, waiting, symmetry.twins(state)))
        return self._problem(neighbours, self._seats)._replace(key=symmetry.canonical)

    def pruned(self, problem: Problem) -> Problem:
        """Without the crossings after which the trips that are left cannot be enough."""
        if not self.puzzle.limited:
            return problem
        suffice = bounds.returns_suffice(self.puzzle, self._seats)
        return problem._replace(moves=lambda state: (step for step in problem.moves(state) if suffice(step[1])))

    def paired_by_speed(self) -> Problem | None:
        """For many different times: the `_direct` problem in which the quickest row and the slow sit together."""
        puzzle, seats = self.puzzle, self._seats
        if not bounds.repays_pairing(puzzle, seats):
            return None

        def likely(state: State, waiting: Group) -> Iterator[Group]:
            return loads.alike_in_speed(puzzle, waiting, 1 if state[-1] == RIGHT else seats)

        # The search, and the replay after it, ask again for each bound that was met.
        bound = lru_cache(BOUNDS_REMEMBERED)(self._bound(seats))
        return self._direct(state_by_state(puzzle, likely, self._check), bound)

    def full_and_light(self) -> Problem | None:
        """For a large boat: the `_direct` problem in which it goes over full and comes back light."""
        puzzle, filler = self.puzzle, self._filler
        if puzzle.timed or filler is None or not self.rows:
            return None
        if self._has_too_many_loads():
            return None
        whole = self.whole
        if not any(islice(whole.moves(puzzle.start), LOADS_TO_THIN * len(self._runs), None)):
            return None
        assert whole.heuristic
        return self._direct(
            tabulated.run_by_run(puzzle, filler, self._runs, self._check, ends_only=True), whole.heuristic
        )

    def _direct(self, neighbours: Neighbours, bound: Heuristic) -> Problem:
        """With only a few likely crossings, and of those only the ones that lower the bound by their whole cost.

        Any solution then meets the bound, and so is optimal for the whole puzzle. There may well be none.
        """

        def moves(state: State) -> Iterator[Step]:
            remaining = bound(state)
            for step in neighbours(state, True):
                if bound(step[1]) + (1 if len(step) == 2 else step[2]) == remaining:
                    yield step

        return Problem(self.puzzle.start, moves, self._goal(), bound)

    @cached_property
    def _runs(self) -> list[LoadRun]:
        assert self._filler is not None
        return loads.all_runs(self.puzzle, self._filler, self._check)

    def _lazily(self, tried: Loads) -> Neighbours:
        is_long = loads.count_fitting(self.puzzle, self.puzzle.everyone, MANY_LOADS) > MANY_LOADS
        return state_by_state(self.puzzle, tried, self._check if is_long else None)

    def _problem(self, neighbours: Neighbours, seats: int) -> Problem:
        puzzle = self.puzzle

        def moves(state: State) -> Iterator[Step]:
            return neighbours(state, True)

        def backward(state: State) -> Iterator[Step]:
            return neighbours(state, False)

        heuristic = self._bound(seats)
        return Problem(puzzle.start, moves, self._goal(), heuristic, backward if puzzle.has_one_goal else None)

    def _bound(self, seats: int) -> Heuristic:
        bound, check = bounds.bound(self.puzzle, seats), self._check
        is_slow = bounds.repays_pairing(self.puzzle, seats) and sum(self.puzzle.everyone) * seats > SLOW_PAIRING
        if check is None or not is_slow:
            return bound

        def checked(state: State) -> Cost:
            check()
            return bound(state)

        return checked

    def _goal(self) -> object:
        puzzle = self.puzzle
        if puzzle.has_one_goal:
            return puzzle.goal
        counts = puzzle.goal[: len(puzzle.kinds) * (1 + puzzle.islands)]
        length = len(counts)
        return lambda state: state[:length] == counts

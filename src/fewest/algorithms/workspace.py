"""The problem and the containers of one interpreted search."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from heapq import heappop, heappush
from itertools import islice
from math import inf
from numbers import Integral, Rational, Real
from typing import Any, NamedTuple, TypeAlias

from fewest.algorithms.report import PAUSED, Report
from fewest.errors import InputError
from fewest.problem import Cost, Heuristic, Problem, State, Step, goal_test
from fewest.representatives import Representatives

Entry: TypeAlias = tuple[Cost, Cost, int, Cost, State]  # f, two tie-breakers, g, state
Algorithm: TypeAlias = Callable[["Workspace"], Report]
OLD_SHARE = 8  # one in this many states of a sample is old


class Settings(NamedTuple):
    """The knobs that turn one text into several algorithms."""

    g_weight: int = 1
    h_weight: Cost = 1
    deepest: bool = True  # among equal f, prefer the highest g and then the newest; otherwise the oldest
    counts_moves: bool = False  # treat every move as costing 1
    table_size: int = 0  # the states that iterative deepening remembers
    beam_width: int = 0
    max_cost: Cost = inf
    finds_nearest: bool = False
    measures: bool = False  # whether it needs the containers for work on the graph that it has found
    quota: int = 0  # the expansions that `all_cheapest` makes in search of dearer solutions too
    # Where there are several. The problem holds only the first.
    starts: tuple[State, ...] = ()
    goals: tuple[State, ...] = ()  # from which a backward search starts


class Heap:
    """The open list of a best-first search; `heap[0]` is its least entry.

    Many entries share their f and depth rank, so only those pairs are sorted, each with a bucket of entries. Entries
    arrive in order of age, and a negative age rank means that the newest comes first.
    """

    def __init__(self) -> None:
        self._ranks: list[tuple[Cost, Cost, Any]] = []  # each with its bucket
        self._buckets: dict[tuple[Cost, Cost], Any] = {}  # the least entry is last
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, position: int) -> Entry:
        return self._ranks[position][2][-1]

    def __iter__(self) -> Iterator[Entry]:
        """From the least entry on."""
        ranks = self._ranks.copy()
        while ranks:
            yield from reversed(heappop(ranks)[2])

    def clear(self) -> None:
        self._ranks, self._buckets, self._length = [], {}, 0

    def push(self, entry: Entry) -> None:
        rank = entry[0], entry[1]
        bucket = self._buckets.get(rank)
        self._length += 1
        if bucket is None:
            self._buckets[rank] = bucket = [entry] if entry[2] < 0 else deque([entry])  # a list is far smaller
            heappush(self._ranks, (*rank, bucket))
        elif entry[2] < 0:
            bucket.append(entry)
        else:
            bucket.appendleft(entry)

    def pop_least(self) -> Entry:
        bucket = self._ranks[0][2]
        self._length -= 1
        if len(bucket) == 1:
            del self._buckets[heappop(self._ranks)[:2]]
        return bucket.pop()


class Workspace:
    """Each algorithm uses a few of the containers and variables. Between two calls, they are all that it knows."""

    has_begun = False
    expanded = generated = 0  # as last reported
    round_end = 0  # the number of expansions at which the current layer or round ends
    pushed = 0  # entries so far, where no other count gives their age
    # Iterative deepening.
    bound: Cost = 0
    next_bound: Cost = 0
    has_cut_off = False
    is_subtree = False  # whether to end with this iteration, of which other workers have the rest
    # Searches that go on after a first solution.
    best: Cost = inf
    meeting: State = None
    level: Cost = 0
    is_reversed = False
    # Whether `max_cost` has dropped a path, and the least g + h of those.
    is_cut_short = False
    least_cut_off: Cost = inf
    # The state of least estimate so far, and whether it has changed since `keep_nearest`.
    nearest: State = None
    least_estimate: Cost = inf
    is_nearest_new = False
    # Counting.
    stage = cursor = most_parents = digit_bits = 0
    is_tangled = has_carry = False

    def __init__(self, problem: Problem, settings: Settings, representatives: Representatives | None = None) -> None:
        self.moves, self.is_goal = problem.moves, goal_test(problem)
        self.estimate, self._starts = checked_heuristic(problem.heuristic), settings.starts or (problem.start,)
        self.representatives = representatives = problem.key and (representatives or Representatives(problem.key))
        if representatives:
            self.moves = representatives.merging(problem.moves)
            self._starts = (*dict.fromkeys(map(representatives.add, self._starts)),)
        self.start = self._starts[0]
        self._nearest_path = [self.start]
        self.settings, self._counts_moves = settings, settings.counts_moves
        self.parents: dict[State, State] = {}
        self.costs: dict[State, Cost] = {}
        self.queue: deque[State] = deque()
        self.stack: list[tuple[State, Cost, int]] = []
        self.heap = Heap()
        self.layers: list[int] = []  # their sizes
        self.links: list[tuple[State, Cost, int]] = []  # moves, chained by the state that they lead to
        self.newest_link: dict[State, int] = {}
        self.to_goal: dict[State, Cost] = {}
        self.goals: list[State] = []
        self.finished: list[State] = []  # patterns whose cost is final
        self.example_of: dict[State, State] = {}
        if settings.measures:
            self.ordered: list[State] = []
            self.ordered_layers: list[int] = []  # their sizes
            self.ranks: dict[State, int] = {}
            self.ends: list[State] = []  # the cheapest goals
            self.sources, self.sources_end, self.digits, self.carries = (
                list[int](),
                list[int](),
                list[int](),
                list[int](),
            )
        self.pause_at = 0  # the driver wants a report once this many states have been expanded
        self.uneven = False  # whether a move that does not cost 1 has been seen
        self.sides = 1
        if problem.backward:
            self.reverse = Workspace(*mirrored(problem, settings), representatives)
            self.sides = 2

    def starts(self) -> Iterable[State]:
        return self._starts

    def report(self, event: int, state: State, priority: Cost, expanded: int, generated: int) -> Report:
        self.has_begun, self.expanded, self.generated = True, expanded, generated
        return Report(event, state, priority, expanded, generated)

    def moves_reversed(self, state: State) -> Iterable[Step]:
        """For a stack, so that the first move comes off first."""
        return reversed([*self.moves(state)])

    def cost(self, step: Step) -> Cost:
        """The cost of a step that states one."""
        cost = step[2] if len(step) == 3 else None
        if type(cost) is not int or cost < 0:
            cost = cost if type(cost) is float and cost >= 0 else step_cost(step)  # that call is dearer than the rest
        if not self.uneven and cost != 1:
            self.uneven = True
        return 1 if self._counts_moves else cost

    def forget(self, size: int) -> None:
        """Drop the newest states until `size` are left."""
        while len(self.costs) > size:
            state, _ = self.costs.popitem()
            self.parents.pop(state, None)
            if self.representatives:
                self.representatives.remove(state)

    def keep_nearest(self) -> None:
        """Before the parents that lead to it are lost."""
        self._nearest_path, self.is_nearest_new = self.path(self.nearest), False

    # The rest serves the driver.

    def reports(self, text: Algorithm) -> Iterator[Report]:
        """The algorithm runs as these are read."""
        return reports(text, self)

    def sample(self, count: int) -> list[State]:
        """Up to `count` stored states of this side: the newest, and a few of the oldest."""
        seen = self._seen()
        oldest = min(count // OLD_SHARE, max(0, len(seen) - count))
        return [*islice(reversed(seen), count - oldest), *islice(seen, oldest)]

    def frontier(self, most: int | None = None) -> Iterator[tuple[State, Cost]]:
        """The open states and their g, in the order in which they would be taken. Valid until the search goes on."""
        return islice(open_states(self.expanded, self.costs, self.layers, self.queue, self.stack, self.heap), most)

    def has(self, state: State) -> bool:
        """Whether this side has stored the state."""
        state = self.representative(state)
        return state in self.costs or state in self.parents or state in self.newest_link

    def cost_of(self, state: State) -> Cost:
        """Its g, or infinity if this side has none for it. Breadth-first search keeps none."""
        return self.costs.get(self.representative(state), inf)

    def representative(self, state: State) -> State:
        return self.representatives.find(state) if self.representatives else state

    def stored(self) -> int:
        own = max(len(self.costs), len(self.parents), len(self.newest_link))
        return own + self.reverse.stored() if self.sides == 2 else own

    def hurry(self) -> None:
        """Pause at the next state. Another thread may call this."""
        self.pause_at = 0

    def growth_bytes(self) -> int:
        """What the dicts may take at any moment: a full one is copied to one of twice the size."""
        own = 2 * sum(map(sys.getsizeof, (self.parents, self.costs, self.newest_link, self.to_goal, self.example_of)))
        own += 2 * sys.getsizeof(self.representatives.by_key) if self.representatives else 0
        return own + (self.reverse.growth_bytes() if self.sides == 2 else 0)

    def path(self, state: State) -> list[State]:
        """The states from a start, which is its own parent, to `state`."""
        states = [state]
        while (parent := self.parents[state]) != state:
            states.append(state := parent)
        return states[::-1]

    def nearest_path(self) -> Iterable[State]:
        return self.path(self.nearest) if self.is_nearest_new else self._nearest_path

    def states(self, start: int = 0, stop: int | None = None) -> list[State]:
        """States are numbered in the order in which they were first seen. Use this once the search is over."""
        return self._in_order[start:stop]

    def number_of(self, state: State) -> int:
        """-1 for a state that was not stored."""
        return self._numbers.get(self.representative(state), -1)

    def layer_sizes(self) -> list[int]:
        return self.layers

    def examples(self, most: int) -> list[State]:
        """Some stored states, from the newest back to the oldest."""
        seen = self._seen()
        chosen = [*islice(reversed(seen), 0, None, 1 + len(seen) // most), *self._starts[1:]]
        return chosen + (self.reverse.examples(most) if self.sides == 2 else [])

    def _seen(self) -> dict[State, Any]:
        return max(self.costs, self.parents, self.newest_link, key=len)

    @cached_property
    def _in_order(self) -> list[State]:
        return [*self._seen()]

    @cached_property
    def _numbers(self) -> dict[State, int]:
        return {state: number for number, state in enumerate(self._in_order)}


def mirrored(problem: Problem, settings: Settings) -> tuple[Problem, Settings]:
    """For the search from the goal."""
    assert problem.backward
    return Problem(problem.goal, problem.backward, problem.start, key=problem.key), (
        settings._replace(starts=settings.goals) if settings.starts or settings.goals else settings
    )


def reports(advance: Callable[[Any], Report], search: Any) -> Iterator[Report]:
    while (report := advance(search)).event == PAUSED:
        yield report
    yield report


def open_states(expanded: int, costs: Any, layers: Any, queue: Any, stack: Any, heap: Any) -> Iterator[Any]:
    """For either engine's containers. Breadth-first search keeps no costs, so there g is the number of moves."""
    depth, layer_end = len(layers) - 1, sum(layers)
    for number, state in enumerate(queue, expanded):
        yield state, costs[state] if state in costs else depth + (number >= layer_end)
    for state, g, is_marker in reversed(stack):
        if not is_marker and g <= costs.get(state, g):
            yield state, g
    for _, _, _, g, state in heap:
        if state not in costs or g <= costs[state]:
            yield state, g


def checked_heuristic(heuristic: Heuristic | None) -> Heuristic:
    """An estimate below 0 counts as 0."""
    if heuristic is None:
        return ().count  # the quickest function that always gives 0

    def estimate(state: State) -> Cost:
        given = heuristic(state)
        if type(given) is int and given >= 0:
            return given
        if (h := plain_number(given)) is None:
            raise InputError(f"the heuristic must give a number, but gave {given!r} for {state!r}")
        return h if h > 0 else 0

    return estimate


def step_cost(step: Step) -> Cost:
    """What a step costs, checked."""
    if len(step) == 2:
        return 1
    if len(step) != 3:
        raise InputError(f"moves must give (move, next_state) or (move, next_state, cost), but gave {step!r}")
    cost = step[2] if type(step[2]) is int else plain_number(step[2])
    if cost is None or cost < 0:
        raise InputError(f"the move {step[0]!r} costs {step[2]!r}, but a cost must be a number that is 0 or more")
    return cost


def plain(cost: Cost) -> Cost:
    """A whole float as an int, since a compiled search holds every cost as a float."""
    return int(cost) if isinstance(cost, float) and cost.is_integer() else cost


def plain_number(value: Any) -> Cost | None:
    """An int, float or Fraction, or None for NaN and all else. NumPy's scalars are unwrapped, as their sums wrap."""
    if type(value) is float:
        return value if value == value else None
    if isinstance(value, Rational):
        return int(value) if isinstance(value, Integral) else value
    if isinstance(value, Real):
        return plain_number(float(value))
    return plain_number(value.item()) if getattr(value, "shape", None) == () else None

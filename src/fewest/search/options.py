"""The options of `solve`, and the plan that they select."""

from collections.abc import Callable, Collection
from functools import lru_cache, partial
from math import inf
from numbers import Real
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from fewest.algorithms.astar import best_first
from fewest.algorithms.beam import beam
from fewest.algorithms.bfs import breadth_first
from fewest.algorithms.bidirectional import bidirectional
from fewest.algorithms.dfs import depth_first
from fewest.algorithms.idastar import iterative_deepening
from fewest.algorithms.workspace import Algorithm, Settings, plain_number
from fewest.errors import InputError
from fewest.limits.watch import Limits
from fewest.messages import Message
from fewest.problem import AnyOf, Cost, Problem, each_of, goal_test

AlgorithmName: TypeAlias = Literal[
    "auto", "bfs", "dfs", "iddfs", "dijkstra", "astar", "idastar", "bidirectional", "greedy", "beam", "anytime"
]
EngineName: TypeAlias = Literal["auto", "python", "native"]
Ties: TypeAlias = Literal["deepest", "oldest"]

TEXTS: dict[str, Algorithm] = {
    "bfs": breadth_first,
    "dfs": depth_first,
    "iddfs": iterative_deepening,
    "dijkstra": best_first,
    "astar": best_first,
    "idastar": iterative_deepening,
    "bidirectional": bidirectional,
    "greedy": best_first,
    "beam": beam,
    "anytime": best_first,
}
ALGORITHMS: tuple[AlgorithmName, ...] = get_args(AlgorithmName)
INFORMED = ("astar", "idastar", "greedy", "beam", "anytime")
DEPTH_FIRST = ("dfs", "iddfs", "idastar")
ENGINES: tuple[EngineName, ...] = get_args(EngineName)
TIES: tuple[Ties, ...] = get_args(Ties)
ANYTIME_WEIGHTS = (5, 3, 2, 1.5, 1.2, 1)
BEAM_WIDTH = 1000
TABLE_STATES = 1 << 19
TABLE_BYTES_PER_STATE = 1024  # generous, so that the table leaves most of `max_memory` free


class SolveOptions(Limits, total=False):
    """The keyword arguments of `solve` that do not describe the problem."""

    algorithm: AlgorithmName
    engine: EngineName
    ties: Ties
    weight: Cost
    beam_width: int


class OwnOptions(SolveOptions, total=False):
    """With those that only the user's own problems take."""

    max_cost: Cost


class Plan(NamedTuple):
    """One search to run."""

    name: str
    text: Algorithm
    problem: Problem  # without `AnyOf`, or the parts that the algorithm does not use
    settings: Settings


class Strategy(NamedTuple):
    """The searches of one call. `anytime` is weighted A* with ever smaller weights."""

    plans: list[Plan]
    # Breadth-first search is the quickest, but whether all moves cost 1 shows only on the way.
    if_uneven: Callable[[], Plan] | None


def strategy(problem: Problem, algorithm: str, *, weight: Cost, **options: Any) -> Strategy:
    first = plan(problem, algorithm, weight=weight, **options)
    if algorithm == "anytime" and problem.heuristic:
        weights = ANYTIME_WEIGHTS if weight == 1 else (weight, *(less for less in ANYTIME_WEIGHTS if less < weight))
        return Strategy([plan(problem, algorithm, weight=each, **options) for each in weights], None)
    if first.settings.counts_moves and (algorithm == "auto" or first.settings.max_cost < inf):
        sequel = "dijkstra" if first.name == "bfs" else "idastar"
        return Strategy([first], partial(plan, problem._replace(heuristic=None), sequel, **options))
    return Strategy([first], None)


def plan(
    problem: Problem,
    algorithm: str = "auto",
    *,
    ties: str = "deepest",
    weight: Cost = 1,
    beam_width: int = BEAM_WIDTH,
    table_size: int | None = None,
    max_memory: float = inf,
    max_cost: Cost = None,
    finds_nearest: bool = False,
) -> Plan:
    """Check the options and resolve `auto`."""
    check_choice("algorithm", algorithm, ALGORITHMS)
    check_choice("ties", ties, TIES)
    if not isinstance(weight, (int, Real)) or not 1 <= float(weight) < inf:
        raise InputError(
            Message("bad-weight-option", "weight must be a number that is 1 or more, not {given}", given=repr(weight))
        )
    _check_size("beam_width", beam_width)
    if table_size is not None:
        _check_size("table_size", table_size)
    name = _automatic(problem) if algorithm == "auto" else algorithm
    if weight != 1 and (name not in INFORMED or problem.heuristic is None):
        raise InputError(
            Message(
                "weight-needs-heuristic",
                "weight scales the heuristic, so it needs one, and one of: {names}",
                names=", ".join(INFORMED),
            )
        )
    if name in ("greedy", "beam") and problem.heuristic is None:
        raise InputError(Message("needs-heuristic", "{name} search needs a heuristic", name=name))
    if name == "bidirectional" and not _can_go_backward(problem):
        raise InputError(
            Message(
                "needs-backward", "bidirectional search needs `backward`, and a goal that is a state and not a function"
            )
        )
    start, moves, goal, heuristic, backward, key = problem
    heuristic, backward = heuristic if name in INFORMED else None, backward if name == "bidirectional" else None
    finds_nearest = finds_nearest and heuristic is not None
    settings = _settings(name, ties, float(weight), beam_width, table_size or TABLE_STATES, max_memory, finds_nearest)
    if max_cost is not None:
        settings = settings._replace(max_cost=_checked_max_cost(max_cost))
    if type(start) is AnyOf:
        start, settings = start.states[0], settings._replace(starts=start.states)
    if type(goal) is AnyOf and backward:
        goal, settings = goal.states[0], settings._replace(goals=goal.states)
    elif type(goal) is AnyOf:
        goal = goal_test(problem)
    return Plan(name, TEXTS[name], Problem(start, moves, goal, heuristic, backward, key), settings)


def measuring_plan(problem: Problem, text: Algorithm, quota: int = 0, max_cost: Cost = None) -> Plan:
    """For an algorithm that keeps the graph of moves, to work on afterwards."""
    name, _, problem, settings = plan(problem, "dijkstra" if problem.heuristic is None else "astar", max_cost=max_cost)
    return Plan(name, text, problem, settings._replace(measures=True, quota=quota))


@lru_cache(maxsize=32)
def _settings(
    name: str, ties: str, weight: float, beam_width: int, table_size: int, max_memory: float, finds_nearest: bool
) -> Settings:
    return Settings(
        g_weight=int(name != "greedy"),
        h_weight=1 if weight == 1 else weight,
        deepest=ties == "deepest",
        counts_moves=name in ("bfs", "iddfs"),
        table_size=max(1, int(min(table_size, max_memory / TABLE_BYTES_PER_STATE))),
        beam_width=min(beam_width, 1 << 62),
        finds_nearest=finds_nearest,
    )


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(
            Message(
                "unknown-choice",
                "unknown {option} {given}; choose from {choices}",
                option=option,
                given=repr(value),
                choices=", ".join(choices),
            )
        )


def _check_size(name: str, value: object) -> None:
    if not isinstance(value, int) or value < 1:
        raise InputError(
            Message(
                "bad-search-size",
                "{name} must be a whole number that is 1 or more, not {given}",
                name=name,
                given=repr(value),
            )
        )


def _checked_max_cost(given: object) -> Cost:
    if (cost := plain_number(given)) is None or cost < 0:
        raise InputError(
            Message(
                "bad-limit",
                "{name} must be a number that is 0 or more, not {given}",
                name="max_cost",
                given=repr(given),
            )
        )
    return cost


def _can_go_backward(problem: Problem) -> bool:
    return problem.backward is not None and not callable(problem.goal) and bool(each_of(problem.goal))


def _automatic(problem: Problem) -> str:
    if problem.heuristic is not None:
        return "astar"
    if _can_go_backward(problem):
        return "bidirectional"
    return "bfs"

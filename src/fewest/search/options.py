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
from fewest.algorithms.workspace import Algorithm, Settings
from fewest.errors import InputError
from fewest.limits.watch import Limits
from fewest.messages import Message
from fewest.problem import Cost, Problem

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


class Plan(NamedTuple):
    """One search to run."""

    name: str
    text: Algorithm
    problem: Problem  # without the parts that the algorithm does not use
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
    is_blind = algorithm == "auto" and first.name == "bfs"
    return Strategy([first], partial(plan, problem, "dijkstra", **options) if is_blind else None)


def plan(
    problem: Problem,
    algorithm: str = "auto",
    *,
    ties: str = "deepest",
    weight: Cost = 1,
    beam_width: int = BEAM_WIDTH,
    table_size: int | None = None,
    max_memory: float = inf,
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
    if name == "bidirectional" and (problem.backward is None or callable(problem.goal)):
        raise InputError(
            Message(
                "needs-backward", "bidirectional search needs `backward`, and a goal that is a state and not a function"
            )
        )
    used = Problem(
        *problem[:3],
        problem.heuristic if name in INFORMED else None,
        problem.backward if name == "bidirectional" else None,
    )
    return Plan(
        name,
        TEXTS[name],
        used,
        _settings(name, ties, float(weight), beam_width, table_size or TABLE_STATES, max_memory),
    )


@lru_cache(maxsize=32)
def _settings(name: str, ties: str, weight: float, beam_width: int, table_size: int, max_memory: float) -> Settings:
    return Settings(
        g_weight=int(name != "greedy"),
        h_weight=1 if weight == 1 else weight,
        deepest=ties == "deepest",
        counts_moves=name in ("bfs", "iddfs"),
        table_size=max(1, int(min(table_size, max_memory / TABLE_BYTES_PER_STATE))),
        beam_width=min(beam_width, 1 << 62),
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


def _automatic(problem: Problem) -> str:
    if problem.heuristic is not None:
        return "astar"
    if problem.backward is not None and not callable(problem.goal):
        return "bidirectional"
    return "bfs"

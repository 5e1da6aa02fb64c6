"""The options of `solve`, and the plan that they select."""

from collections.abc import Collection
from math import inf
from numbers import Real
from typing import Any, NamedTuple

from fewest.algorithms.astar import best_first
from fewest.algorithms.beam import beam
from fewest.algorithms.bfs import breadth_first
from fewest.algorithms.bidirectional import bidirectional
from fewest.algorithms.dfs import depth_first
from fewest.algorithms.idastar import iterative_deepening
from fewest.algorithms.workspace import Algorithm, Settings
from fewest.errors import InputError
from fewest.limits.watch import Limits
from fewest.problem import Cost, Problem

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
ALGORITHMS = ("auto", *TEXTS)
INFORMED = ("astar", "idastar", "greedy", "beam", "anytime")
ENGINES = ("auto", "python", "native")
TIES = ("deepest", "oldest")
ANYTIME_WEIGHTS = (5, 3, 2, 1.5, 1.2, 1)
BEAM_WIDTH = 1000
TABLE_STATES = 1 << 19
TABLE_BYTES_PER_STATE = 1024  # generous, so that the table leaves most of `max_memory` free


class SolveOptions(Limits, total=False):
    """The keyword arguments of `solve` that do not describe the problem."""

    algorithm: str
    engine: str
    ties: str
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
    if_uneven: Plan | None  # breadth-first search is the quickest, but whether all moves cost 1 shows only on the way


def strategy(problem: Problem, algorithm: str, *, weight: Cost, **options: Any) -> Strategy:
    first = plan(problem, algorithm, weight=weight, **options)
    if algorithm == "anytime" and problem.heuristic:
        weights = ANYTIME_WEIGHTS if weight == 1 else (weight, *(less for less in ANYTIME_WEIGHTS if less < weight))
        return Strategy([plan(problem, algorithm, weight=each, **options) for each in weights], None)
    is_blind = algorithm == "auto" and first.name == "bfs"
    return Strategy([first], plan(problem, "dijkstra", **options) if is_blind else None)


def plan(
    problem: Problem,
    algorithm: str = "auto",
    *,
    ties: str = "deepest",
    weight: Cost = 1,
    beam_width: int = BEAM_WIDTH,
    max_memory: float = inf,
) -> Plan:
    """Check the options and resolve `auto`."""
    check_choice("algorithm", algorithm, ALGORITHMS)
    check_choice("ties", ties, TIES)
    if not isinstance(weight, Real) or not 1 <= float(weight) < inf:
        raise InputError(f"weight must be a number that is 1 or more, not {weight!r}")
    if not isinstance(beam_width, int) or beam_width < 1:
        raise InputError(f"beam_width must be a whole number that is 1 or more, not {beam_width!r}")
    name = _automatic(problem) if algorithm == "auto" else algorithm
    if weight != 1 and (name not in INFORMED or problem.heuristic is None):
        raise InputError(f"weight scales the heuristic, so it needs one, and one of: {', '.join(INFORMED)}")
    if name in ("greedy", "beam") and problem.heuristic is None:
        raise InputError(f"{name} search needs a heuristic")
    if name == "bidirectional" and (problem.backward is None or callable(problem.goal)):
        raise InputError("bidirectional search needs `backward`, and a goal that is a state and not a function")
    used = problem._replace(
        heuristic=problem.heuristic if name in INFORMED else None,
        backward=problem.backward if name == "bidirectional" else None,
    )
    settings = Settings(
        g_weight=int(name != "greedy"),
        h_weight=1 if weight == 1 else float(weight),
        deepest=ties == "deepest",
        counts_moves=name in ("bfs", "iddfs"),
        table_size=max(1, int(min(TABLE_STATES, max_memory / TABLE_BYTES_PER_STATE))),
        beam_width=min(beam_width, 1 << 62),
    )
    return Plan(name, TEXTS[name], used, settings)


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"unknown {option} {value!r}; choose from {', '.join(choices)}")


def _automatic(problem: Problem) -> str:
    if problem.heuristic is not None:
        return "astar"
    if problem.backward is not None and not callable(problem.goal):
        return "bidirectional"
    return "bfs"

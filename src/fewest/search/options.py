"""The options of `solve`, and the plans that they select."""

from collections.abc import Callable, Collection
from functools import partial
from math import inf
from numbers import Real
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from fewest.algorithms.catalog import ALGORITHMS, CATALOG, INFORMED, AlgorithmName
from fewest.algorithms.record import Algorithm, Plan, Settings
from fewest.costs import plain_number
from fewest.errors import InputError
from fewest.limits.limiter import Limiter, Limits, ProgressOption, bad_limit
from fewest.messages import Message
from fewest.problem import ROLES, AnyOf, Cost, Problem, each_of, goal_test
from fewest.result import Result

EngineName: TypeAlias = Literal["auto", "python", "native"]
Ties: TypeAlias = Literal["deepest", "oldest"]

ENGINES: tuple[EngineName, ...] = get_args(EngineName)
TIES: tuple[Ties, ...] = get_args(Ties)
BEAM_WIDTH = 1000
TABLE_STATES = 1 << 19
TABLE_BYTES_PER_STATE = 1024  # generous, so that the table leaves most of `max_memory` free
OPTIONAL_ROLES = [name for name, role in ROLES.items() if role.is_optional]
WEIGHT_NEEDS_HEURISTIC = Message(
    "weight-needs-heuristic",
    "weight scales the heuristic, so it needs one, and one of: {names}",
    names=", ".join(INFORMED),
)
NEEDS_BACKWARD = Message(
    "needs-backward", "bidirectional search needs `backward`, and a goal that is a state and not a function"
)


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
    on_solution: Callable[[Result], object] | None


class Options(NamedTuple):
    """All of them, with their defaults."""

    algorithm: str | Algorithm[Any] = "auto"
    engine: str = "auto"
    ties: str = "deepest"
    weight: Cost = 1
    beam_width: int = BEAM_WIDTH
    table_size: int | None = None
    quota: int = 0
    max_cost: Cost = None
    on_solution: Callable[[Result], object] | None = None
    finds_nearest: bool = True  # where there is no solution
    max_seconds: float | None = None
    max_states: int | None = None
    max_memory: int | None = None
    progress: ProgressOption = None

    def limiter(self) -> Limiter:
        """It checks the limits, and starts the clock."""
        return Limiter(
            max_seconds=self.max_seconds, max_states=self.max_states, max_memory=self.max_memory, progress=self.progress
        )

    def check(self) -> None:
        """All that can be told without the problem, but for the limits."""
        if not isinstance(self.algorithm, Algorithm):
            check_choice("algorithm", self.algorithm, ALGORITHMS)
        check_choice("engine", self.engine, ENGINES)
        check_choice("ties", self.ties, TIES)
        if not isinstance(self.weight, (int, Real)) or not 1 <= float(self.weight) < inf:
            given = repr(self.weight)
            raise InputError(
                Message("bad-weight-option", "weight must be a number that is 1 or more, not {given}", given=given)
            )
        if self.weight != 1 and self.algorithm in CATALOG.keys() - INFORMED:
            raise InputError(WEIGHT_NEEDS_HEURISTIC)
        _check_size("beam_width", self.beam_width)
        if self.table_size is not None:
            _check_size("table_size", self.table_size)
        if self.max_cost is not None and ((cost := plain_number(self.max_cost)) is None or cost < 0):
            raise InputError(bad_limit("max_cost", self.max_cost))
        if not (self.on_solution is None or callable(self.on_solution)):
            given = repr(self.on_solution)
            raise InputError(Message("bad-on-solution", "on_solution must be a function, not {given}", given=given))


def check_options(**options: Any) -> None:
    """For a puzzle that takes the options of `solve`, before it has a problem."""
    Options(**options).check()
    Options(**options).limiter()


def plans(problem: Problem, options: Options) -> list[Plan[Any]]:
    """The searches of one call. There are several only for an algorithm with falling weights."""
    options.check()
    algorithm = _chosen(problem, options.algorithm)
    first, weight = _plan(problem, algorithm, options), options.weight
    if not (algorithm.weights and first.problem.heuristic):
        return [first]
    weights = algorithm.weights if weight == 1 else (weight, *(less for less in algorithm.weights if less < weight))
    return [_plan(problem, algorithm, options._replace(weight=each)) for each in weights]


def plan(problem: Problem, algorithm: str | Algorithm[Any] = "auto", **options: Any) -> Plan[Any]:
    return plans(problem, Options(algorithm, **options))[0]._replace(shows_costs=True)


def _chosen(problem: Problem, algorithm: str | Algorithm[Any]) -> Algorithm[Any]:
    if isinstance(algorithm, Algorithm):
        return algorithm
    if problem.maximizes:
        return _chosen_for_gains(problem, algorithm)
    if algorithm != "auto":
        return CATALOG[algorithm]
    if problem.heuristic is not None:
        return CATALOG["astar"]
    if problem.dominance is not None:
        return CATALOG["dijkstra"]
    return CATALOG["bidirectional" if can_go_backward(problem) else "bfs"]


def _chosen_for_gains(problem: Problem, name: str) -> Algorithm[Any]:
    from fewest.algorithms.bounded_beam import BOUNDED_BEAM
    from fewest.algorithms.longest import LONGEST

    exact = LONGEST if problem.heuristic else LONGEST._replace(name="bellman-ford")
    anytime = exact._replace(name="anytime", weights=(1,))
    choices: dict[str, Algorithm[Any]] = {"auto": exact, "astar": exact, "beam": BOUNDED_BEAM, "anytime": anytime}
    check_choice("algorithm", name, choices)
    return choices[name]


def _plan(problem: Problem, algorithm: Algorithm[Any], options: Options) -> Plan[Any]:
    for name in OPTIONAL_ROLES:
        if getattr(problem, name) is not None and name not in algorithm.uses:
            problem = problem._replace(**{name: None})  # type: ignore[arg-type]
    if options.weight != 1 and problem.maximizes:
        raise InputError(Message("weight-not-for-gains", "maximize takes no weight; use the algorithm anytime"))
    if options.weight != 1 and problem.heuristic is None:
        raise InputError(WEIGHT_NEEDS_HEURISTIC)
    if "heuristic" in algorithm.needs and problem.heuristic is None:
        raise InputError(Message("needs-heuristic", "{name} search needs a heuristic", name=algorithm.name))
    if "backward" in algorithm.needs and not can_go_backward(problem):
        raise InputError(NEEDS_BACKWARD)
    needs_costs = options.algorithm == "auto" or options.max_cost not in (None, inf)
    twin = algorithm.if_uneven if needs_costs else None
    if twin and options.max_cost is not None and not isinstance(plain_number(options.max_cost), Real):
        return _plan(problem, twin, options)  # no count of moves compares with it
    sequels = (partial(if_uneven, partial(_plan, problem, twin, options)),) if twin else ()
    starts, goals = each_of(problem.start), each_of(problem.goal) if problem.backward else ()
    if AnyOf in (type(problem.start), type(problem.goal)):
        goal = goal_test(problem) if type(problem.goal) is AnyOf else problem.goal
        problem = problem._replace(start=starts[0], goal=goals[0] if goals else goal)
    settings = _settings(algorithm.settings, options)
    if problem.maximizes:
        has_bounds = problem.heuristic is not None
        settings = settings._replace(is_signed=True, has_bounds=has_bounds, ends_anywhere=problem.ends_anywhere)
    return Plan(algorithm, problem, settings, starts, goals, sequels)


def if_uneven(twin: Callable[[], Plan[Any]], run: Any) -> Plan[Any] | None:
    """A sequel. Counting moves is the quickest, but whether all of them cost 1 shows only on the way."""
    return twin() if run.workspace.uneven else None


def _settings(own: Settings, options: Options) -> Settings:
    is_capped = options.max_cost not in (None, inf)
    table_size = min(options.table_size or TABLE_STATES, (options.max_memory or inf) / TABLE_BYTES_PER_STATE)
    return Settings(
        g_weight=own.g_weight,
        h_weight=1 if options.weight == 1 else float(options.weight),
        deepest=options.ties == "deepest",
        counts_moves=own.counts_moves,
        table_size=max(1, int(table_size)),
        beam_width=min(options.beam_width, 1 << 62),
        max_cost=plain_number(options.max_cost) if is_capped else inf,
        quota=options.quota,
        reopens=own.reopens or is_capped,  # or a dear path would bar one that is within the limit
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


def can_go_backward(problem: Problem) -> bool:
    return problem.backward is not None and not callable(problem.goal) and bool(each_of(problem.goal))

"""Find the fewest moves from one state to another, and prove that no shorter way exists.

Each name is imported when it is first used, so a program waits only for the parts that it needs.
"""

from fewest import forks as forks  # first, so as to cover every later import

__version__ = "0.3.0"
TYPE_CHECKING = False  # type checkers take this name for true, and `typing` is slow to import

if TYPE_CHECKING:
    # isort: off
    from fewest import cluster as cluster, river as river, show as show, tiles as tiles
    from fewest.adapting import adapt as adapt
    from fewest.errors import CompileError as CompileError, InputError as InputError, Interrupted as Interrupted
    from fewest.limits.progress import Progress as Progress
    from fewest.limits.limiter import LimitReached as LimitReached
    from fewest.result import Result as Result
    from fewest.search.auditing import HeuristicCheck as HeuristicCheck, check_heuristic as check_heuristic
    from fewest.search.census import Census as Census, census as census
    from fewest.search.checks import any_of as any_of
    from fewest.search.comparing import Comparison as Comparison, compare as compare
    from fewest.search.counting.sequences import count_paths as count_paths
    from fewest.search.counting.solutions import Solutions as Solutions, solutions as solutions
    from fewest.search.exploring.space import Space as Space, explore as explore
    from fewest.search.exploring.toward import Toward as Toward
    from fewest.search.maximizing import maximize as maximize
    from fewest.search.patterns import pattern_heuristic as pattern_heuristic
    from fewest.search.ranking.cheapest import cheapest as cheapest
    from fewest.search.solving import solve as solve, solve_many as solve_many
    from fewest.search.tracing.steps import TraceStep as TraceStep
    from fewest.search.tracing.trace import Trace as Trace, trace as trace
    # isort: on

_SUBPACKAGES = ("cluster", "river", "show", "tiles")
_NAMES_IN = {
    "adapting": ("adapt",),
    "errors": ("CompileError", "InputError", "Interrupted"),
    "limits.progress": ("Progress",),
    "limits.limiter": ("LimitReached",),
    "result": ("Result",),
    "search.auditing": ("HeuristicCheck", "check_heuristic"),
    "search.census": ("Census", "census"),
    "search.checks": ("any_of",),
    "search.comparing": ("Comparison", "compare"),
    "search.counting.sequences": ("count_paths",),
    "search.counting.solutions": ("Solutions", "solutions"),
    "search.exploring.space": ("Space", "explore"),
    "search.maximizing": ("maximize",),
    "search.patterns": ("pattern_heuristic",),
    "search.ranking.cheapest": ("cheapest",),
    "search.solving": ("solve", "solve_many"),
    "search.exploring.toward": ("Toward",),
    "search.tracing.steps": ("TraceStep",),
    "search.tracing.trace": ("Trace", "trace"),
}
_NAMES = sorted(name for names in _NAMES_IN.values() for name in names)


def _load(name: str) -> object:
    from importlib import import_module

    if name in _SUBPACKAGES:
        return import_module(f"fewest.{name}")
    for module, names in _NAMES_IN.items():
        if name in names:
            return globals().setdefault(name, getattr(import_module(f"fewest.{module}"), name))
    raise AttributeError(f"module 'fewest' has no attribute {name!r}")


if not TYPE_CHECKING:  # or a type checker would take any misspelt name for one of these
    __getattr__ = _load
    __all__ = _NAMES


def __dir__() -> list[str]:
    return [*_NAMES, *_SUBPACKAGES]

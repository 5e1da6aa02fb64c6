"""Find the fewest moves from one state to another, and prove that no shorter way exists.

Each name is imported when it is first used, so a program waits only for the parts that it needs.
"""

from fewest import forks as forks  # first, so as to cover every later import

TYPE_CHECKING = False  # type checkers take this name for true, and `typing` is slow to import

if TYPE_CHECKING:
    from fewest import cluster as cluster
    from fewest import river as river
    from fewest import show as show
    from fewest import tiles as tiles
    from fewest.errors import CompileError, InputError, Interrupted
    from fewest.limits.progress import Progress
    from fewest.result import Result
    from fewest.search.auditing import HeuristicCheck, check_heuristic
    from fewest.search.checks import any_of
    from fewest.search.comparing import Comparison, compare
    from fewest.search.counting.solutions import Solutions, solutions
    from fewest.search.exploring.space import Space, explore
    from fewest.search.exploring.toward import Toward
    from fewest.search.patterns import pattern_heuristic
    from fewest.search.ranking.cheapest import cheapest
    from fewest.search.solving import solve, solve_many
    from fewest.search.tracing.steps import TraceStep
    from fewest.search.tracing.trace import Trace, trace

__all__ = [
    "Comparison",
    "CompileError",
    "HeuristicCheck",
    "InputError",
    "Interrupted",
    "Progress",
    "Result",
    "Solutions",
    "Space",
    "Toward",
    "Trace",
    "TraceStep",
    "any_of",
    "cheapest",
    "check_heuristic",
    "compare",
    "explore",
    "pattern_heuristic",
    "solutions",
    "solve",
    "solve_many",
    "trace",
]

_SUBPACKAGES = ("cluster", "river", "show", "tiles")
_NAMES_IN = {
    "errors": ("CompileError", "InputError", "Interrupted"),
    "limits.progress": ("Progress",),
    "result": ("Result",),
    "search.auditing": ("HeuristicCheck", "check_heuristic"),
    "search.checks": ("any_of",),
    "search.comparing": ("Comparison", "compare"),
    "search.counting.solutions": ("Solutions", "solutions"),
    "search.exploring.space": ("Space", "explore"),
    "search.patterns": ("pattern_heuristic",),
    "search.ranking.cheapest": ("cheapest",),
    "search.solving": ("solve", "solve_many"),
    "search.exploring.toward": ("Toward",),
    "search.tracing.steps": ("TraceStep",),
    "search.tracing.trace": ("Trace", "trace"),
}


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


def __dir__() -> list[str]:
    return [*__all__, *_SUBPACKAGES]

"""Find the fewest moves from one state to another, and prove that no shorter way exists."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fewest.errors import CompileError, InputError, Interrupted
from fewest.limits.watch import Progress
from fewest.result import Result
from fewest.search.solving import solve

if TYPE_CHECKING:
    from fewest import river as river
    from fewest import show as show
    from fewest import tiles as tiles
    from fewest.search.auditing import HeuristicCheck, check_heuristic
    from fewest.search.counting import Solutions, solutions
    from fewest.search.exploring import Space, explore
    from fewest.search.patterns import pattern_heuristic
    from fewest.search.tracing import Trace, TraceStep, trace

__all__ = [
    "CompileError",
    "HeuristicCheck",
    "InputError",
    "Interrupted",
    "Progress",
    "Result",
    "Solutions",
    "Space",
    "Trace",
    "TraceStep",
    "check_heuristic",
    "explore",
    "pattern_heuristic",
    "solutions",
    "solve",
    "trace",
]

_SUBPACKAGES = ("river", "show", "tiles")
_MODULE_OF = {
    "HeuristicCheck": "auditing",
    "check_heuristic": "auditing",
    "Solutions": "counting",
    "solutions": "counting",
    "Space": "exploring",
    "explore": "exploring",
    "pattern_heuristic": "patterns",
    "Trace": "tracing",
    "TraceStep": "tracing",
    "trace": "tracing",
}


def _load(name: str) -> Any:
    """`fewest.tiles`, `fewest.trace` and the like work after a plain `import fewest`, and cost nothing until used."""
    if name in _SUBPACKAGES:
        return import_module(f"fewest.{name}")
    if name in _MODULE_OF:
        return getattr(import_module(f"fewest.search.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module 'fewest' has no attribute {name!r}")


if not TYPE_CHECKING:  # or a type checker would take any misspelt name for one of these
    __getattr__ = _load


def __dir__() -> list[str]:
    return [*__all__, *_SUBPACKAGES]

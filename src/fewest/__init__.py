"""Find the fewest moves from one state to another, and prove that no shorter way exists."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fewest.errors import CompileError, InputError, Interrupted
from fewest.result import Result
from fewest.search.solving import solve
from fewest.search.watch import Progress

if TYPE_CHECKING:
    from fewest.search.tracing import Trace, TraceStep, trace

__all__ = [
    "CompileError",
    "InputError",
    "Interrupted",
    "Progress",
    "Result",
    "Trace",
    "TraceStep",
    "solve",
    "trace",
]

_SUBPACKAGES = ("river", "show", "tiles")
_MODULE_OF = {
    **dict.fromkeys(("Trace", "TraceStep", "trace"), "tracing"),
}


def __getattr__(name: str) -> Any:
    """`fewest.tiles`, `fewest.trace` and the like work after a plain `import fewest`, and cost nothing until used."""
    if name in _SUBPACKAGES:
        return import_module(f"fewest.{name}")
    if name in _MODULE_OF:
        return getattr(import_module(f"fewest.search.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module 'fewest' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_SUBPACKAGES]

"""Find the fewest moves from one state to another, and prove that no shorter way exists."""

from importlib import import_module
from types import ModuleType

from fewest.errors import CompileError, InputError, Interrupted
from fewest.result import Result
from fewest.search.solving import solve
from fewest.search.watch import Progress

__all__ = ["CompileError", "InputError", "Interrupted", "Progress", "Result", "solve"]


def __getattr__(name: str) -> ModuleType:
    """`fewest.tiles` and the like work after a plain `import fewest`, and cost nothing until used."""
    if name in ("river", "show", "tiles"):
        return import_module(f"fewest.{name}")
    raise AttributeError(f"module 'fewest' has no attribute {name!r}")

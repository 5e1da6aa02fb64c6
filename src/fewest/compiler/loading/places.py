"""Where in the user's own code a refusal arises."""

from functools import cache, partial
from types import FunctionType, MethodType
from typing import Any, TypeAlias

Line: TypeAlias = tuple[str, int]  # a file and a number
NOWHERE: Line = ("", 0)


@cache
def _library_folders() -> list[str]:
    import sysconfig

    return [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]


def is_users(function: FunctionType) -> bool:
    """Whether its lines are worth naming: it is neither fewest's, nor Python's, nor an installed package's."""
    is_installed = function.__code__.co_filename.startswith(("<string>", "<frozen ", *_library_folders()))
    return not is_installed and not (function.__globals__.get("__name__") or "").startswith("fewest.")


def definition_of(function: Any) -> Line:
    """Of the function, or of the one that it wraps."""
    if isinstance(function, (MethodType, partial)):
        return definition_of(function.func if isinstance(function, partial) else function.__func__)
    if hasattr(function, "__wrapped__"):
        return definition_of(function.__wrapped__)
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else NOWHERE


def located(line: Line, text: str) -> str:
    return text if line == NOWHERE else f"{line[0]}, line {line[1]}: {text}"

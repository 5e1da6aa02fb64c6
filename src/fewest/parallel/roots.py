"""Where to begin, to see what a problem reads."""

from contextlib import suppress
from typing import Any

from fewest.problem import Problem, each_of


def functions_of(problem: Problem) -> dict[str, Any]:
    """By role. A start, or a goal that is a state, is None."""
    return {role: part if callable(part) and role != "start" else None for role, part in problem._asdict().items()}


def roots_of(problem: Problem, start_classes: list[type]) -> dict[str, Any]:
    roots = functions_of(problem) | {"start": start_classes}
    if not callable(problem.goal):
        roots["goal"] = each_of(problem.goal)
        with suppress(TypeError):  # they may be unhashable
            roots["goal"] = frozenset(roots["goal"])
    return roots

"""Where to begin, to see what a problem reads."""

from typing import Any

from fewest.problem import Problem


def functions_of(problem: Problem) -> dict[str, Any]:
    """By role. A start, or a goal that is a state, is None."""
    return {role: part if callable(part) and role != "start" else None for role, part in problem._asdict().items()}

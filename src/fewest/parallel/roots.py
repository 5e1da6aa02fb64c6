"""Where to begin, to see what a problem reads."""

from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

from fewest.problem import Problem
from fewest.reads import reads_own_writes


def would_race(problem: Problem, executor: Executor | None = None) -> bool:
    """Whether tasks on it, or else on threads, would share something that the functions both change and read."""
    is_local = executor is None or isinstance(executor, ThreadPoolExecutor)
    return is_local and reads_own_writes(functions_of(problem))


def functions_of(problem: Problem) -> dict[str, Any]:
    """By role. A start, or a goal that is a state, is None."""
    return {role: part if callable(part) and role != "start" else None for role, part in problem._asdict().items()}

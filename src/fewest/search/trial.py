"""The known problem on which the helper process tries an algorithm's new machine code, and the compiler with it."""

from collections.abc import Callable, Iterator
from math import cos
from typing import Any

from fewest.algorithms.record import Algorithm, Plan
from fewest.errors import CompileError
from fewest.limits.limiter import Limiter
from fewest.problem import Problem
from fewest.search.driver import Driver
from fewest.search.options import plan
from fewest.search.sequels import in_layers

SIDE, MOST_STATES = 7, 10_000
WRONG_ANSWER = "machine code gave a wrong answer to a known problem"


def _steps(cell: tuple[int, int]) -> Iterator[tuple[None, tuple[int, int]]]:
    row, col = cell
    for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        if 0 <= row + down < SIDE and 0 <= col + right < SIDE:
            yield None, (row + down, col + right)


def _estimate(cell: tuple[int, int]) -> float:
    """It calls into the C library, as users' functions may."""
    return cell[0] * abs(cos(cell[1]))


GRID = Problem((SIDE - 1, SIDE - 1), _steps, (0, 0), _estimate, backward=_steps)


def run(function: Callable[..., Any]) -> None:
    """Raises `CompileError` unless both engines do the very same."""
    records = [each for each in function.__globals__.values() if isinstance(each, Algorithm)]
    informed = Algorithm("trial", function, uses=("heuristic",))
    own = [record for record in records if record.function is function]
    algorithm = max(own, key=lambda each: len(each.uses), default=informed)
    if (expected := _outcome(search := plan(GRID, algorithm), "python")) and _outcome(search, "native") != expected:
        raise CompileError(WRONG_ANSWER)


def run_in_layers() -> None:
    """The same for the layered engine."""
    layered = in_layers(plan(GRID, "bfs"))
    if _outcome(layered, "native") != _outcome(layered, "python"):
        raise CompileError(WRONG_ANSWER)


def _outcome(search: Plan[Any], engine: str) -> tuple[Any, ...]:
    """Nothing if the algorithm does not come to an end."""
    with Limiter(max_states=MOST_STATES, progress=False) as limiter:
        run = Driver(limiter, engine).run(search)
    report = run.report
    return () if run.stop.reason else (report.event, report.priority, report.expanded, report.generated)

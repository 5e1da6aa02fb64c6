"""`fewest solve`: a problem that is written in a Python file."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from fewest.cli import options
from fewest.cli.census import print_census
from fewest.cli.output import Output, answer
from fewest.cli.problem_file import ANY_FILE, MODULE, PYTHON_FILE, opened
from fewest.cli.tracing import traced
from fewest.result import Result
from fewest.search.scaling.options import Scaling
from fewest.search.solving import solve_problem
from fewest.show.languages import Language
from fewest.show.presenter import presenter_of


@click.command("solve")
@click.argument("file", type=PYTHON_FILE, metavar=ANY_FILE)
@options.search
@options.scaling
@options.output
def solve(file: str, cluster: str | None, census: bool, output: Output, **given: Any) -> int:
    """Solve your own problem.

    The file is run as Python. It defines start, moves and goal, and may define heuristic, backward, key,
    dominance, yields, on_solution and draw. With `maximize = True` it asks for the greatest total, and needs no goal.
    """
    options.check_plain(output.trace, given["checkpoint"], cluster)
    with opened(file, output.as_json, needs_goal=not census, may_maximize=not output.trace) as (problem, names):
        given["executor"] = options.executor_at(cluster)
        if given["executor"]:
            import cloudpickle

            cloudpickle.register_pickle_by_value(sys.modules[MODULE])  # the workers cannot import it
        if given["scratch"] is None:
            given["scratch"] = _folder(names.get("scratch"))
        if census:
            return print_census(problem, repr, output, given)
        scaling = Scaling(**{name: given.pop(name) for name in options.SCALING})

        def run() -> Result:
            if output.trace:
                return traced(problem, problem, output, **given)
            return solve_problem(
                problem, is_trusted=False, scaling=scaling, on_solution=names.get("on_solution"), **given
            )

        return answer(run, transcript, output, names.get("draw"))


def _folder(value: object) -> str | None:
    """A file may well have a `scratch` that is something else."""
    return os.fspath(value) if isinstance(value, str | os.PathLike) and Path(value).is_dir() else None


def transcript(result: Result, language: Language) -> Iterator[str]:
    presenter = presenter_of(result.puzzle, language)
    yield from (f"{number:>3}. {presenter.move_text(move)}" for number, move in enumerate(result.moves, 1))
    yield presenter.summary(result)

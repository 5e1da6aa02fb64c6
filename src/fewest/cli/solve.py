"""`fewest solve`: a problem that is written in a Python file."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Unpack

import click

from fewest.cli import options
from fewest.cli.census import census_options, print_census
from fewest.cli.output import answer
from fewest.cli.problem_file import ANY_FILE, MODULE, PYTHON_FILE, opened
from fewest.cli.records import record
from fewest.cli.tracing import traced
from fewest.result import Result
from fewest.search.options import SolveOptions
from fewest.search.scaling.options import Scaling
from fewest.search.solving import solve_problem
from fewest.show.languages import Language
from fewest.show.presenter import presenter_of


@click.command("solve")
@click.argument("file", type=PYTHON_FILE, metavar=ANY_FILE)
@options.search
@options.scaling
@census_options
@options.output
def solve(
    file: str,
    workers: int | None,
    checkpoint: str | None,
    cluster: str | None,
    census: bool,
    scratch: str | None,
    trace: bool,
    save: str | None,
    as_json: bool,
    lang: str,
    **search: Unpack[SolveOptions],
) -> int:
    """Solve your own problem.

    The file is run as Python. It defines start, moves and goal, and may define heuristic, backward, key,
    dominance, yields, on_solution and draw. With `maximize = True` it asks for the greatest total, and needs no goal.
    """
    options.check_plain(trace, checkpoint, cluster)
    if census:
        options.refuse_beside("--census", trace=trace, save=save)
    with opened(file, as_json, needs_goal=not census, may_maximize=not trace) as (problem, names):
        if executor := options.executor_at(cluster):
            import cloudpickle

            cloudpickle.register_pickle_by_value(sys.modules[MODULE])  # the workers cannot import it
        scratch = scratch if scratch is not None else _folder(names.get("scratch"))
        given: dict[str, Any] = {
            **search,
            "workers": workers,
            "checkpoint": checkpoint,
            "scratch": scratch,
            "executor": executor,
        }
        if census:
            return print_census(problem, repr, lang, as_json, given)

        def run() -> Result:
            if trace:
                return traced(problem, problem, lang, as_json, **search)
            scaling = Scaling(workers, checkpoint, executor, scratch)
            return solve_problem(
                problem, is_trusted=False, scaling=scaling, on_solution=names.get("on_solution"), **search
            )

        return answer(run, _json if as_json else transcript, lang, save=save, draw=names.get("draw"))


def _folder(value: object) -> str | None:
    """A file may well have a `scratch` that is something else."""
    return os.fspath(value) if isinstance(value, str | os.PathLike) and Path(value).is_dir() else None


def transcript(result: Result, language: Language) -> Iterator[str]:
    presenter = presenter_of(result.puzzle, language)
    yield from (f"{number:>3}. {presenter.move_text(move)}" for number, move in enumerate(result.moves, 1))
    yield presenter.summary(result)


def _json(result: Result, language: Language) -> Iterator[str]:
    """A move may be any object."""
    yield json.dumps(record(result), default=str, skipkeys=True)

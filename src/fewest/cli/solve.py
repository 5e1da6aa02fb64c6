"""`fewest solve`: a problem that is written in a Python file."""

import json
import sys
from collections.abc import Iterator
from typing import Unpack

import click

import fewest
from fewest.cli import options
from fewest.cli.output import answer
from fewest.cli.problem_file import ANY_FILE, MODULE, PYTHON_FILE, opened
from fewest.cli.records import record
from fewest.cli.tracing import traced
from fewest.result import Result
from fewest.search.options import SolveOptions
from fewest.show.languages import Language
from fewest.show.presenter import presenter_of


@click.command("solve")
@click.argument("file", type=PYTHON_FILE, metavar=ANY_FILE)
@options.search
@options.scaling
@options.output
def solve(
    file: str,
    workers: int | None,
    checkpoint: str | None,
    cluster: str | None,
    trace: bool,
    save: str | None,
    as_json: bool,
    lang: str,
    **search: Unpack[SolveOptions],
) -> int:
    """Solve your own problem.

    The file is run as Python. It defines start, moves and goal, and may define heuristic, backward, key, yields
    and draw.
    """
    options.check_plain(trace, checkpoint, cluster)
    with opened(file, as_json) as (problem, names):

        def run() -> Result:
            if trace:
                return traced(problem, problem, lang, as_json, **search)
            if executor := options.executor_at(cluster):
                import cloudpickle

                cloudpickle.register_pickle_by_value(sys.modules[MODULE])  # the workers cannot import it
            return fewest.solve(
                **problem._asdict(), **search, workers=workers, checkpoint=checkpoint, executor=executor
            )

        return answer(run, _json if as_json else transcript, lang, save=save, draw=names.get("draw"))


def transcript(result: Result, language: Language) -> Iterator[str]:
    presenter = presenter_of(result.puzzle, language)
    yield from (f"{number:>3}. {presenter.move_text(move)}" for number, move in enumerate(result.moves, 1))
    yield presenter.summary(result)


def _json(result: Result, language: Language) -> Iterator[str]:
    """A move may be any object."""
    yield json.dumps(record(result), default=str, skipkeys=True)

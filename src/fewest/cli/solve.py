"""`fewest solve`: a problem that is written in a Python file."""

import json
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType, TracebackType
from typing import Any, Unpack

import click

import fewest
from fewest.cli import options
from fewest.cli.output import answer, note_input
from fewest.cli.records import record
from fewest.cli.statuses import BAD_INPUT
from fewest.cli.tracing import traced
from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Problem
from fewest.result import Result
from fewest.search.options import SolveOptions
from fewest.show.languages import Language
from fewest.show.presenter import presenter_of

MODULE = "__fewest__"  # not `__main__`, so that the file's own call of `solve` under that name does not run
REQUIRED = ("start", "moves", "goal")


@click.command("solve")
@click.argument("file", type=click.Path(exists=True, dir_okay=False), metavar="FILE.py")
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

    The file is run as Python. It defines start, moves and goal, and may define heuristic, backward, key and draw.
    """
    options.check_plain(trace, checkpoint, cluster)
    try:
        names = _run_file(note_input(file), as_json)
        problem = _problem(file, names)

        def run() -> Result:
            if trace:
                return traced(problem, problem, lang, as_json, **search)
            if executor := options.executor_at(cluster):
                import cloudpickle

                cloudpickle.register_pickle_by_value(sys.modules[MODULE])  # the workers cannot import it
            return fewest.solve(
                **problem._asdict(), **search, workers=workers, checkpoint=checkpoint, executor=executor
            )

        return answer(run, _json if as_json else _transcript, lang, save=save, draw=names.get("draw"))
    except InputError:
        raise
    except Exception as error:
        if not _print_own_traceback(error, file):
            raise
        return BAD_INPUT


def _run_file(file: str, as_json: bool) -> dict[str, Any]:
    """As Python would: the file may import the modules beside it."""
    path = Path(file)
    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__ = file
    sys.path.insert(0, str(path.resolve().parent))
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        exec(compile(path.read_bytes(), file, "exec"), vars(module))
    return vars(module)


def _problem(file: str, names: dict[str, Any]) -> Problem:
    if missing := [name for name in REQUIRED if name not in names]:
        raise InputError(
            Message(
                "file-lacks-names",
                "{path} must define start, moves and goal at its top level, but lacks {names}",
                path=file,
                names=", ".join(missing),
            )
        )
    return Problem(**{name: names[name] for name in Problem._fields if name in names})


def _transcript(result: Result, language: Language) -> Iterator[str]:
    presenter = presenter_of(result.puzzle, language)
    yield from (f"{number:>3}. {presenter.move_text(move)}" for number, move in enumerate(result.moves, 1))
    yield presenter.summary(result)


def _json(result: Result, language: Language) -> Iterator[str]:
    """A move may be any object."""
    yield json.dumps(record(result), default=str, skipkeys=True)


def _print_own_traceback(error: Exception, file: str) -> bool:
    """From the first frame that is the user's, if the error is theirs."""
    from traceback import print_exception

    frames = error.__traceback__
    while frames and not _is_users(frames, file):
        frames = frames.tb_next
    is_own = frames is not None or (isinstance(error, SyntaxError) and error.filename == file)
    if is_own:
        print_exception(type(error), error, frames)
    return is_own


def _is_users(frames: TracebackType, file: str) -> bool:
    """Whether the code is in the file, or in a module beside it."""
    source = Path(frames.tb_frame.f_code.co_filename)
    return source.is_file() and source.resolve().parent == Path(file).resolve().parent

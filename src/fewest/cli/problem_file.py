"""A problem that is written in a Python file, for the commands that take one."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType, TracebackType
from typing import Any, NamedTuple

import click

from fewest.cli.output import note_input
from fewest.cli.statuses import BAD_INPUT
from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import NO_GOAL, Maximizing, Problem
from fewest.yields import in_own_forms

MODULE = "__fewest__"  # not `__main__`, so that the file's own call of `solve` under that name does not run
REQUIRED = ("start", "moves", "goal")
ANY_FILE = "FILE.py"
PYTHON_FILE = click.Path(exists=True, dir_okay=False)


class ProblemFile(NamedTuple):
    problem: Problem
    names: dict[str, Any]


class PuzzleGroup(click.Group):
    """Its commands are kinds of puzzle. The one called `ANY_FILE` answers to any Python file: see `named_file`."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, ANY_FILE if cmd_name.lower().endswith(".py") else cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> tuple[str, click.Command | None, list[str]]:
        _, command, rest = super().resolve_command(ctx, args)
        return args[0], command, rest


def named_file() -> str:
    """The file by whose name the running command was called."""
    context = click.get_current_context()
    return str(PYTHON_FILE.convert(str(context.info_name), None, context))


@contextmanager
def opened(
    file: str, as_json: bool = False, *, needs_goal: bool = True, may_maximize: bool = False
) -> Iterator[ProblemFile]:
    """An error in the user's own code, now or within the block, shows its traceback and ends the command."""
    try:
        names = _run_file(note_input(file), as_json)
        if (maximizes := names.get("maximize") is True) and needs_goal and not may_maximize:
            raise InputError(
                Message("cannot-maximize", "{path} sets maximize, which only a plain `fewest solve` does", path=file)
            )
        has_no_goal = not needs_goal or (maximizes and names.get("goal") is None)
        kind = Maximizing if maximizes and needs_goal else Problem
        yield ProblemFile(_problem(file, names | {"goal": NO_GOAL} if has_no_goal else names, kind), names)
    except InputError:
        raise
    except Exception as error:
        if not _print_own_traceback(error, file):
            raise
        raise click.exceptions.Exit(BAD_INPUT) from None


def _run_file(file: str, as_json: bool) -> dict[str, Any]:
    """As Python would: the file may import the modules beside it."""
    path = Path(file)
    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__ = file
    sys.path.insert(0, str(path.resolve().parent))
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        exec(compile(path.read_bytes(), file, "exec"), vars(module))
    return vars(module)


def _problem(file: str, names: dict[str, Any], kind: type[Problem]) -> Problem:
    if missing := [name for name in REQUIRED if name not in names]:
        raise InputError(
            Message(
                "file-lacks-names",
                "{path} must define start, moves and goal at its top level, but lacks {names}",
                path=file,
                names=", ".join(missing),
            )
        )
    problem = kind(**{name: names[name] for name in Problem._fields if name in names})
    return in_own_forms(problem, names.get("yields"))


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

"""The group of commands, and how their errors become messages and exit statuses."""

import gc
import io
import os
import sys
from collections import UserDict
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from fewest import __version__
from fewest.cli.output import error_language, warn
from fewest.cli.statuses import BAD_INPUT, INTERRUPTED, STATUSES
from fewest.errors import InputError
from fewest.messages import Message
from fewest.show.text import printable

COMMANDS = {
    "solve": ("solve", "solve"),
    "river": ("river", "solve"),
    "tiles": ("tiles", "solve"),
    "scramble": ("tiles", "scramble"),
    "play": ("play", "play"),
    "compare": ("compare", "compare"),
    "tables": ("tables", "tables"),
    "serve": ("serve", "serve"),
}


class _Imported(UserDict[str, Any]):
    """Gives the command for a module and a name in it. Importing them all would add a tenth to a short run."""

    def __getitem__(self, command: str) -> click.Command:
        module, name = self.data[command]
        return getattr(import_module(f"fewest.cli.{module}"), name)


@click.group(
    commands=_Imported(COMMANDS),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120, "show_default": True},
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def command() -> None:
    """Find the fewest moves from one state to another, and prove that no shorter way exists.

    Exit status: 0 solved, 2 bad input, 3 unsolvable, 4 stopped, 130 interrupted.
    """


def run_as_process() -> int:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name) or Path(os.devnull).open(mode)  # noqa: SIM115 - None if the caller closed it
        # A name that the terminal's encoding lacks, or a stray byte in a typed move, is no reason to fail.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, stream)
    # NumPy would start a thread and reserve memory on each core, for linear algebra that nothing here uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    status = run()
    gc.freeze()  # or Python would walk all its objects, several times, before it lets the process end
    return status


def run(arguments: list[str] | None = None) -> int:
    """Run one command, which returns its exit status if that is not 0."""
    error_language.set("en")
    try:
        return command.main(arguments, "fewest", standalone_mode=False) or 0
    except click.ClickException as error:
        if isinstance(error, click.NoSuchOption) and error.option_name[1:].isdigit():
            error = click.UsageError("Counts and tiles cannot be negative.", error.ctx)
        error.show(usage := io.StringIO())
        sys.stderr.write("\n".join(map(printable, usage.getvalue().split("\n"))))
    except (InputError, OSError) as error:
        warn(error)
    except click.Abort:
        return INTERRUPTED
    except MemoryError:
        warn(Message("out-of-memory", "out of memory"))
        return STATUSES["stopped"]
    return BAD_INPUT

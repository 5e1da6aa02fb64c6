"""Writing to the terminal."""

import errno
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

import click

from fewest import show
from fewest.cli.records import json_line
from fewest.cli.statuses import CLOSED_PIPE, INTERRUPTED, STATUSES
from fewest.errors import InputError, Interrupted
from fewest.messages import Message
from fewest.result import Result
from fewest.show.languages import LANGUAGES, WRITTEN, Language
from fewest.show.presenter import Draw
from fewest.show.text import printable

INPUTS = "fewest.inputs"

error_language = ContextVar("error_language", default="en")  # errors are reported after the command's context has gone


class Output(NamedTuple):
    """The options that say how to give an answer."""

    lang: str
    as_json: bool = False
    save: str | None = None
    trace: bool = False

    @property
    def language(self) -> Language:
        return LANGUAGES[self.lang]


def write(text: str) -> None:
    try:
        sys.stdout.write(text + "\n")
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again at exit
        if error.errno in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as EINVAL
            raise click.exceptions.Exit(CLOSED_PIPE) from None
        raise


def write_all(pieces: Iterable[str]) -> None:
    for piece in pieces:
        write(piece)


@contextmanager
def lines_together(count: int) -> Iterator[Callable[[str], None]]:
    """A `write` that sends `count` lines at a time, and the rest when the block ends."""
    waiting: list[str] = []

    def send() -> None:
        if text := "\n".join(waiting):
            waiting.clear()
            write(text)

    def add(line: str) -> None:
        waiting.append(line)
        if len(waiting) >= count:
            send()

    try:
        yield add
    finally:
        send()


def warn(message: object) -> None:
    with suppress(OSError):  # the results are still wanted if nobody reads the errors
        print(f"fewest: {printable(WRITTEN[error_language.get()].translate(message))}", file=sys.stderr)


def answer(
    search: Callable[[], Result],
    transcript: Callable[[Result, Language], Iterable[str]],
    output: Output,
    draw: Draw | None = None,
) -> int:
    """Print the result of a search, or after Ctrl-C its best so far. Returns the exit status."""
    if output.save is not None:
        _refuse_if_input(show.check_destination(output.save))
    try:
        result = search()
        status = STATUSES[result.status]
    except Interrupted as interruption:
        if interruption.result.puzzle is None:  # the search had not begun
            raise
        result, status = interruption.result, INTERRUPTED
    try:
        write_all([json_line(result)] if output.as_json else transcript(result, output.language))
    finally:  # the file is wanted even if the reader of a pipe has had enough
        if output.save is not None:
            show.save(result, output.save, lang=output.lang, draw=draw)
    # The assignment's transcript has no place for a reason. Whoever asks for dfs expects no proof.
    is_reason_told = output.as_json or output.lang == "en"
    if result.reason and not is_reason_told and not (result and result.algorithm == "dfs"):
        warn(result.reason)
    return status


def note_input(path: str) -> str:
    """Remember a file that this command reads, so that `--save` cannot replace it."""
    click.get_current_context().meta.setdefault(INPUTS, []).append(path)
    return path


def _refuse_if_input(target: Path) -> None:
    refusal = Message("save-over-input", "cannot save {path}: it is also an input", path=target)
    with suppress(OSError):
        if os.path.samestat(target.stat(), os.fstat(sys.stdin.fileno())):
            raise InputError(refusal)
    for path in click.get_current_context().meta.get(INPUTS, []):
        with suppress(OSError):  # a checkpoint may not exist yet
            if os.path.realpath(target) == os.path.realpath(path) or target.samefile(path):
                raise InputError(refusal)

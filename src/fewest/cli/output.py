"""Writing to the terminal, and the exit statuses."""

import errno
import os
import sys
from collections.abc import Callable, Iterable

import click

from fewest.errors import Interrupted
from fewest.result import Result
from fewest.show.languages import LANGUAGES, Language
from fewest.show.records import json_line
from fewest.show.text import printable

BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141
STATUSES = {"solved": 0, "unsolvable": 3, "stopped": 4}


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


def warn(message: object) -> None:
    print(f"fewest: {printable(str(message))}", file=sys.stderr)


def answer(
    search: Callable[[], Result],
    transcript: Callable[[Result, Language], Iterable[str]],
    language: Language,
    as_json: bool = False,
) -> int:
    """Print the result of a search, or after Ctrl-C its best so far. Returns the exit status."""
    try:
        result = search()
        status = STATUSES[result.status]
    except Interrupted as interruption:
        result, status = interruption.result, INTERRUPTED
    write_all([json_line(result)] if as_json else transcript(result, language))
    if result.reason and not as_json and language is not LANGUAGES["en"]:
        warn(result.reason)  # reasons are in English, so they stay out of other transcripts
    return status

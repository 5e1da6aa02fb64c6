"""The options that several commands share."""

from collections.abc import Callable, Iterable
from functools import reduce, wraps
from typing import Any, TypeAlias

import click

from fewest.algorithms.catalog import ALGORITHMS
from fewest.cli.output import Output, error_language, note_input
from fewest.errors import InputError
from fewest.messages import Message
from fewest.search.options import TIES
from fewest.show.languages import LANGUAGES

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*decorators: Decorator) -> Decorator:
    return lambda function: reduce(lambda inner, decorate: decorate(inner), reversed(decorators), function)


def one_of(choices: Iterable[str]) -> "click.Choice[str]":
    return click.Choice(list(choices), case_sensitive=False)


def read_by(read: Callable[[str], object]) -> Callable[..., object]:
    """A callback. Given the function as a type, Click 8.1 would drop the message of its error."""
    return lambda context, parameter, text: None if text is None else read(text)


def _with_output(command: Callable[..., int]) -> Callable[..., int]:
    @wraps(command)
    def with_output(*arguments: Any, lang: str, as_json: bool, save: str | None, trace: bool, **others: Any) -> int:
        return command(*arguments, output=Output(lang, as_json, save, trace), **others)

    return with_output


def _note_language(context: click.Context, option: click.Parameter, code: str) -> str:
    error_language.set(code)
    return code


SECONDS = click.FloatRange(min=0)
MOST_WORKERS = 1024
SCALING = ("workers", "checkpoint", "executor", "scratch")  # as the library names them

search = together(
    click.option(
        "--algorithm", type=one_of(ALGORITHMS), default="auto", metavar="NAME", help=f"One of {', '.join(ALGORITHMS)}."
    ),
    click.option("--ties", type=one_of(TIES), default="deepest", help="Which state goes first among those of equal f."),
    click.option("--max-seconds", type=SECONDS, metavar="SECONDS", help="Stop after this long, with the best so far."),
)
workers = click.option("--workers", type=click.IntRange(1, MOST_WORKERS), metavar="N", help="How many threads.")
scaling = together(
    workers,
    click.option(
        "--checkpoint", callback=read_by(note_input), metavar="FILE", help="Keep the progress here; go on from it."
    ),
    click.option("--cluster", metavar="ADDRESS", help="Search on the workers of this Dask scheduler."),
    click.option("--census", is_flag=True, help="Count the states at each distance, and show the hardest."),
    click.option("--scratch", metavar="FOLDER", help="Keep the states that do not fit in memory in files here."),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
lang = click.option(
    "--lang",
    type=one_of(LANGUAGES),
    default="en",
    is_eager=True,
    callback=_note_language,
    help="The language of the output and of errors.",
)
output = together(
    click.option("--trace", is_flag=True, help="Show each expansion, with the open and closed lists."),
    click.option("--save", metavar="FILE", help="Also draw the answer, as .html, .svg, .gif or .dot."),
    as_json,
    lang,
    _with_output,
)


def check_plain(trace: bool, checkpoint: str | None, cluster: str | None) -> None:
    if trace and (checkpoint, cluster) != (None, None):
        raise InputError(
            Message("tiles-plain-trace", "--trace follows one plain search, so it takes no checkpoint or cluster")
        )


def refuse_beside(option: str, **others: object) -> None:
    for name in (name for name, value in others.items() if value):
        raise InputError(Message("tiles-clash", "{one} cannot be used with --{other}", one=option, other=name))


def executor_at(cluster: str | None) -> Any:
    """It stays connected until the command ends."""
    if cluster is None:
        return None
    from fewest.cluster import connect

    return click.get_current_context().with_resource(connect(cluster))

"""`fewest river`, and the arguments that describe a river puzzle."""

import re
import sys
from collections.abc import Callable
from functools import partial, wraps
from itertools import islice
from typing import Any, Unpack

import click

from fewest import river
from fewest.cli import options
from fewest.cli.output import Output, answer, note_input, write, write_all
from fewest.cli.records import json_line
from fewest.cli.statuses import STATUSES
from fewest.cli.tracing import traced
from fewest.errors import InputError
from fewest.messages import Message
from fewest.result import Result
from fewest.river import text as river_text
from fewest.search.options import SolveOptions


def takes_puzzle(command: Callable[..., int]) -> Callable[..., int]:
    """Give a command the arguments that describe a river puzzle, and hand it the puzzle."""

    @click.argument("words", nargs=-1, required=True, metavar="SHEEP WOLVES | NAME | FILE")
    @click.option("--boat", type=int, metavar="SEATS", help="How many the boat carries; for two counts, 2.")
    @click.option("--safe-boat", is_flag=True, help="The rules hold in the boat too.")
    @click.option("--start", metavar="COUNTS,SIDE", help="Who is on the left bank, and the boat's side: 0,1,left.")
    @click.option("--names", metavar="A,B", help="What to call the travellers: monks,ogres or goose/geese,fox/foxes.")
    @click.option("--couples", type=int, metavar="N", help="For husbands: how many couples.")
    @click.option("--times", metavar="A,B,...", help="For torch: each person's time, such as 1,2,5,10.")
    @wraps(command)
    def with_puzzle(
        words: tuple[str, ...],
        boat: int | None,
        safe_boat: bool,
        start: str | None,
        names: str | None,
        couples: int | None,
        times: str | None,
        **others: Any,
    ) -> int:
        puzzle = river.describe(
            *_source(words),
            boat=boat,
            safe_boat=safe_boat,
            start=None if start is None else _values(start),
            names=None if names is None else names.split(","),
            couples=couples,
            times=None if times is None else [_number(word) for word in _words(times)],
        )
        return command(puzzle, **others)

    return with_puzzle


@click.command("river", epilog=f"Built in: {', '.join(river.BUILT_IN)}.")
@takes_puzzle
@click.option("--count", is_flag=True, help="Count the optimal solutions.")
@click.option("--all", "listed", is_flag=True, help="Print every optimal solution.")
@options.search
@options.output
def solve(puzzle: river.Puzzle, count: bool, listed: bool, output: Output, **search: Unpack[SolveOptions]) -> int:
    """Solve a river crossing.

    Give the numbers of sheep and wolves, the name of a built-in puzzle, or a TOML file.
    """
    if count or listed:
        if output.trace or output.save is not None or search["algorithm"] != "auto":
            raise InputError(
                Message(
                    "river-own-search",
                    "--count and --all have a search of their own, so they take no --algorithm, --trace or --save",
                )
            )
        return _print_solutions(puzzle, search["max_seconds"], count, listed, output)

    def run() -> Result:
        if output.trace and not puzzle.unsolvable_reason():
            return traced(puzzle, puzzle.problem(), output, **search)
        return river.solve(puzzle, **search)

    return answer(run, river_text.transcript, output)


def _print_solutions(puzzle: river.Puzzle, max_seconds: float | None, count: bool, listed: bool, output: Output) -> int:
    found, language = river.solutions(puzzle, max_seconds=max_seconds), output.language
    # A count can be longer than Python prints by default.
    click.get_current_context().call_on_close(partial(sys.set_int_max_str_digits, sys.get_int_max_str_digits()))
    sys.set_int_max_str_digits(0)
    counted = {"count": found.count} if count else {}
    if found.status != "solved":
        ending = Result(status=found.status, reason=found.reason, lower_bound=found.lower_bound, puzzle=puzzle)
        write_all([json_line(ending, **counted)] if output.as_json else river_text.transcript(ending, language))
    elif output.as_json:
        write_all(json_line(result, **counted) for result in islice(found, None if listed else 1))
    else:
        for number, result in enumerate(found if listed else [], 1):
            write_all([language.say("solution", number=number), *river_text.table(result, language), ""])
        write(river_text.count_text(found, language))
    return STATUSES[found.status]


def _source(words: tuple[str, ...]) -> tuple[int | str, int | None]:
    match _values(" ".join(words)):
        case [int(sheep), int(wolves)]:
            return sheep, wolves
        case _ if len(words) == 1 and not words[0].isdecimal():
            return note_input(words[0]), None
    raise InputError(
        Message(
            "river-bad-words",
            "give two whole numbers (sheep and wolves), a puzzle's name or a file, not {given}",
            given=repr(" ".join(words)),
        )
    )


def _values(text: str) -> list[int | str]:
    """The numbers and words in a list such as "0,1,left"."""
    return [int(word) if re.fullmatch(r"-?\d{1,30}", word) else word for word in _words(text)]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;()\[\]]+", text)


def _number(word: str) -> Any:
    """Any other word is left for the library to refuse by name."""
    return float(word) if re.fullmatch(r"-?\d*\.?\d+", word) else word

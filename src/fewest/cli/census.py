"""`--census`: the number of states at each distance, and the hardest of them."""

import json
from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import fewest
from fewest.cli import options
from fewest.cli.output import Output, write_all
from fewest.cli.statuses import INTERRUPTED, STATUSES
from fewest.errors import Interrupted
from fewest.messages import Message
from fewest.problem import Problem, State
from fewest.result import Statistics
from fewest.show.languages import Language
from fewest.show.text import printable

if TYPE_CHECKING:
    from fewest.search.census import Census

MOST_SHOWN, MOST_UNPACKED = 20, 1_000_000  # of the hardest states


def print_census(
    problem: Problem, text_of: Callable[[State], str], output: Output, given: dict[str, Any], is_trusted: bool = False
) -> int:
    """`given` are the command's options for a search. Returns the exit status."""
    is_named = {"algorithm": given["algorithm"] != "auto", "ties": given["ties"] != "deepest"}
    options.refuse_beside("--census", trace=output.trace, save=output.save, **is_named)
    used = {name: given[name] for name in (*options.SCALING, "max_seconds")}
    try:
        counted = fewest.census(problem.start, problem.moves, key=problem.key, backward=problem.backward, **used)
        status = STATUSES["solved" if counted.complete else "stopped"]
    except Interrupted as interruption:
        counted, status = interruption.result, INTERRUPTED
    counted.assumes = "" if is_trusted else counted.assumes
    is_listed = counted.complete and counted.layers[-1] <= MOST_UNPACKED
    hardest = sorted(map(text_of, counted.farthest)) if is_listed else []
    write_all([_json(counted, hardest)] if output.as_json else _transcript(counted, hardest, output.language))
    return status


def _transcript(counted: "Census", hardest: list[str], language: Language) -> Iterator[str]:
    width = len(f"{max(counted.layers, default=0):,}")
    for depth, size in enumerate(counted.layers):
        number = Message("census-number", "{number:,}", number=size)
        yield f"{depth:>3}  {language.translate(number):>{width}}"
    yield printable(language.translate(_summary(counted)))
    if hardest:
        yield language.translate(Message("census-hardest", "The hardest:"))
        yield from map(printable, hardest[:MOST_SHOWN])
    if (more := len(hardest) - MOST_SHOWN) > 0:
        yield language.translate(Message("census-more", "... and {count:,} more", count=more))


def _summary(counted: "Census") -> Message:
    figures = Message(
        "census-figures", "States: {states:,}. Depth: {depth:,}.", states=len(counted), depth=len(counted.layers[1:])
    )
    if not counted.complete:
        return Message("census-stopped", "Stopped: {reason}. {figures}", reason=counted.reason, figures=figures)
    if counted.assumes:
        return Message("census-assumes", "{figures} That holds if {assumes}.", figures=figures, assumes=counted.assumes)
    return figures


def _json(counted: "Census", hardest: list[str]) -> str:
    names = ["layers", "complete", "reason", "assumes", *(field.name for field in fields(Statistics))]
    return json.dumps({"states": len(counted), **{name: getattr(counted, name) for name in names}, "farthest": hardest})

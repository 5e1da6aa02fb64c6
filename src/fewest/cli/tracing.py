"""`--trace`."""

from typing import Any

import click

import fewest
from fewest.cli.output import Output, write
from fewest.cli.trace_text import steps_text
from fewest.errors import Interrupted
from fewest.problem import Problem
from fewest.result import Result
from fewest.show.presenter import presenter_of


def traced(puzzle: Any, problem: Problem, output: Output, **options: Any) -> Result:
    """Search, printing each expansion. Beside JSON the steps go to standard error, so that the output stays JSON."""
    trace, interrupted = fewest.trace(**problem._asdict(), **options), False
    try:
        for text in steps_text(trace, presenter_of(puzzle, output.language)):
            if output.as_json:
                click.echo(text, err=True)
            else:
                write(text)
    except KeyboardInterrupt:
        interrupted = True
    result = trace.stop("interrupted")  # a trace that has ended keeps its own result
    if puzzle is not problem:  # a built-in puzzle, whose heuristics are known to be admissible
        result.puzzle, result.assumes = puzzle, ""
    if interrupted:
        raise Interrupted(result)
    return result

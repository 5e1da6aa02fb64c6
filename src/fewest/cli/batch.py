"""Several boards, with a line for each."""

from contextlib import closing
from typing import Any

from fewest import tiles
from fewest.cli.boards import Entry
from fewest.cli.output import Output, lines_together, warn
from fewest.cli.records import invalid_json, json_line
from fewest.cli.statuses import BAD_INPUT, INTERRUPTED, STATUSES
from fewest.errors import InputError, Interrupted
from fewest.messages import Message
from fewest.result import Result
from fewest.show.text import printable
from fewest.tiles import text as tile_text
from fewest.tiles.general.plain import ALWAYS_EASY_CELLS
from fewest.tiles.notation import Notation

QUICK_LINES_AT_ONCE = 100  # writing a line can take longer than solving its board


def print_batch(
    found: list[Entry], goal: str, notation: Notation | None, output: Output, search: dict[str, Any]
) -> int:
    """Each line comes as soon as it is ready. Returns the highest exit status."""
    valid = [entry.board for entry in found if not isinstance(entry.board, InputError)]
    is_default = (search["algorithm"], search["heuristic"], search["executor"]) == ("auto", None, None)
    is_quick = is_default and len(valid) == len(found) and max(map(len, valid)) <= ALWAYS_EASY_CELLS
    status, results = 0, tiles.solve_many(valid, goal, **search)
    with closing(results), lines_together(QUICK_LINES_AT_ONCE if is_quick else 1) as write:
        for label, board in found:
            if isinstance(board, InputError):
                warn(board)
                status = max(status, BAD_INPUT)
                write("invalid" if notation else _invalid_line(label, board, output))
                continue
            try:
                result = next(results)
                status = max(status, STATUSES[result.status])
            except Interrupted as interruption:
                result, status = interruption.result, INTERRUPTED
            write(_letters(label, result, notation) if notation else _line(label, result, output))
            if status == INTERRUPTED:
                break
    return status


def _line(label: str, result: Result, output: Output) -> str:
    return json_line(result) if output.as_json else f"{printable(label)}: {tile_text.one_line(result, output.language)}"


def _invalid_line(label: str, error: InputError, output: Output) -> str:
    if output.as_json:
        return invalid_json(error)
    return printable(f"{label}: {output.language.say('invalid', reason=error)}")


def _letters(label: str, result: Result, notation: Notation) -> str:
    """Whatever else there is to say goes to standard error."""
    for remark in filter(None, (result.puzzle and result.puzzle.remark, result.reason)):
        warn(Message("tiles-at-board", "board {number}: {fault}", number=label, fault=remark))
    return tile_text.spelled(result, notation)

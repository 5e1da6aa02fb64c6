"""`fewest tiles --check`: whether some moves reach the goal, and how they compare with the fewest."""

import json
from collections.abc import Callable

from fewest.cli.output import Output, write
from fewest.cli.statuses import INTERRUPTED, STATUSES
from fewest.errors import Interrupted
from fewest.messages import Message
from fewest.result import Result
from fewest.tiles.notation import Notation, play
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.wording import board_text


def check_moves(puzzle: Puzzle, moves: str, notation: Notation, solve: Callable[[], Result], output: Output) -> int:
    """Returns the exit status. An illegal move raises `InputError`."""
    language, as_json = output.language, output.as_json
    end, cost = play(puzzle.board(puzzle.start), moves, notation, puzzle.metric)
    reaches_goal, length = puzzle.is_goal(end), language.count_of("moves", cost)
    record: dict[str, object] = {"reaches_goal": reaches_goal, "cost": cost, "board": str(end)}
    if not reaches_goal:
        verdict = Message("tiles-check-short", "The goal is not reached. After {length} the board is:", length=length)
        board = board_text(end, puzzle.cols, puzzle.alphabet)
        record |= dict.fromkeys(("fewest", "extra", "lower_bound"))
        write(json.dumps(record) if as_json else f"{language.translate(verdict)}\n{board}")
        return STATUSES["stopped"]
    try:
        best, status = solve(), STATUSES["solved"]
    except Interrupted as interruption:
        best, status = interruption.result, INTERRUPTED
    least, most = best.lower_bound or 0, min(cost, best.cost if best else cost)
    fewest, extra = (most, cost - most) if least == most else (None, None)
    record |= {"fewest": fewest, "extra": extra, "lower_bound": least}
    write(json.dumps(record) if as_json else language.translate(_verdict(length, cost, least, most)))
    return status


def _verdict(length: str, cost: int, least: int, most: int) -> Message:
    if least == cost:
        return Message("tiles-check-fewest", "The goal is reached in {length}, the fewest possible.", length=length)
    if least == most:
        return Message(
            "tiles-check-more",
            "The goal is reached in {length}, {extra:,} more than the fewest ({fewest:,}).",
            length=length,
            extra=cost - least,
            fewest=least,
        )
    return Message(
        "tiles-check-unproved",
        "The goal is reached in {length}. The fewest was not proved: it is from {least:,} to {most:,}.",
        length=length,
        least=least,
        most=most,
    )

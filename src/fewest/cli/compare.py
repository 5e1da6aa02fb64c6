"""The commands that compare algorithms."""

import json
from typing import Annotated, NoReturn

import typer
from typer import Option

from fewest import river, tiles
from fewest.cli.boards import one_puzzle
from fewest.cli.options import Json
from fewest.cli.output import STATUSES, warn, write
from fewest.cli.river import SafeBoat, Seats, Start, Words, puzzle_of
from fewest.cli.tiles import Boards, Goal
from fewest.show.comparison import HEADINGS, SECONDS_EACH, compare

SecondsEach = Annotated[float, Option(min=0, metavar="SECONDS", help="The time limit for each algorithm.")]


def on_river(
    words: Words,
    boat: Seats = None,
    safe_boat: SafeBoat = False,
    start: Start = None,
    max_seconds: SecondsEach = SECONDS_EACH,
    as_json: Json = False,
) -> None:
    """Compare the algorithms on a river crossing."""
    _tabulate(puzzle_of(words, boat, safe_boat, start, names=None), max_seconds, as_json)


def on_tiles(
    board: Boards, goal: Goal = "blank-last", max_seconds: SecondsEach = SECONDS_EACH, as_json: Json = False
) -> None:
    """Compare the algorithms and heuristics on one board."""
    _tabulate(one_puzzle(board, goal), max_seconds, as_json)


def _tabulate(puzzle: river.Puzzle | tiles.Puzzle, max_seconds: float, as_json: bool) -> NoReturn:
    """The exit status is that of the best outcome: some algorithms are expected to run out of time."""
    if reason := puzzle.unsolvable_reason():
        warn(f"unsolvable, so there is no search to compare: {reason}")
        raise typer.Exit(STATUSES["unsolvable"])
    if not as_json:
        write(HEADINGS)
    status = STATUSES["stopped"]
    for row in compare(puzzle, max_seconds=max_seconds):
        write(json.dumps(row.record()) if as_json else str(row))
        status = min(status, STATUSES[row.result.status])
    raise typer.Exit(status)

"""`fewest compare`."""

import json

import click

from fewest import river, tiles
from fewest.cli import options
from fewest.cli.boards import entries, only_puzzle
from fewest.cli.output import STATUSES, warn, write
from fewest.cli.river import takes_puzzle
from fewest.cli.tiles import goal_option, metric_option
from fewest.show import comparison
from fewest.tiles.rules import Metric

seconds_each = click.option(
    "--max-seconds",
    type=options.SECONDS,
    default=comparison.SECONDS_EACH,
    metavar="SECONDS",
    help="The time limit for each algorithm.",
)


@click.group()
def compare() -> None:
    """Run each algorithm on one puzzle, and tabulate their work."""


@compare.command("river")
@takes_puzzle
@seconds_each
@options.as_json
def compare_river(puzzle: river.Puzzle, max_seconds: float, as_json: bool) -> int:
    """Compare the algorithms on a river crossing."""
    return _tabulate(puzzle, max_seconds, as_json)


@compare.command("tiles")
@click.argument("board", nargs=-1, required=True, metavar="BOARD")
@goal_option
@metric_option
@seconds_each
@options.as_json
def compare_tiles(board: tuple[str, ...], goal: str, metric: Metric, max_seconds: float, as_json: bool) -> int:
    """Compare the algorithms and heuristics on one board."""
    return _tabulate(only_puzzle(entries(board, goal), goal, "compare", metric), max_seconds, as_json)


def _tabulate(puzzle: river.Puzzle | tiles.Puzzle, max_seconds: float, as_json: bool) -> int:
    """The exit status is that of the best outcome: some algorithms are expected to run out of time."""
    if reason := puzzle.unsolvable_reason():
        warn(f"unsolvable, so there is no search to compare: {reason}")
        return STATUSES["unsolvable"]
    if not as_json:
        write(comparison.HEADINGS)
    status = STATUSES["stopped"]
    for row in comparison.compare(puzzle, max_seconds=max_seconds):
        write(json.dumps(row.record()) if as_json else str(row))
        status = min(status, STATUSES[row.result.status])
    return status

"""`fewest compare`."""

import json
from collections.abc import Callable
from itertools import tee

import click

from fewest import river, tiles
from fewest.cli import options
from fewest.cli.boards import entries, only_puzzle
from fewest.cli.output import warn, write_all
from fewest.cli.problem_file import ANY_FILE, PuzzleGroup, named_file, opened
from fewest.cli.records import record
from fewest.cli.river import takes_puzzle
from fewest.cli.statuses import STATUSES
from fewest.cli.tiles import goal_option, metric_option
from fewest.result import Result
from fewest.search.comparing import SECONDS_EACH, Contestant, Row, contestants, own_contest, race, table_lines
from fewest.tiles.general.plain import ALWAYS_EASY_CELLS, MAX_TUNED_CELLS
from fewest.tiles.heuristics import HEURISTICS
from fewest.tiles.rules import Metric

seconds_each = click.option(
    "--max-seconds",
    type=options.SECONDS,
    default=SECONDS_EACH,
    metavar="SECONDS",
    help="The time limit for each algorithm.",
)


@click.group(cls=PuzzleGroup)
def compare() -> None:
    """Run each algorithm on one puzzle, and tabulate their work."""


@compare.command("river")
@takes_puzzle
@seconds_each
@options.as_json
def compare_river(puzzle: river.Puzzle, max_seconds: float, as_json: bool) -> int:
    """Compare the algorithms on a river crossing."""

    def solve(contestant: Contestant) -> Result:
        return river.solve(puzzle, algorithm=contestant.algorithm, max_seconds=max_seconds)

    return _tabulate(puzzle.unsolvable_reason(), river_contestants(puzzle), solve, as_json)


@compare.command("tiles")
@click.argument("board", nargs=-1, required=True, metavar="BOARD")
@goal_option
@metric_option
@seconds_each
@options.as_json
def compare_tiles(board: tuple[str, ...], goal: str, metric: Metric, max_seconds: float, as_json: bool) -> int:
    """Compare the algorithms and heuristics on one board."""
    puzzle = only_puzzle(entries(board, goal), goal, "compare", metric)

    def solve(contestant: Contestant) -> Result:
        return tiles.solve(puzzle, **contestant._asdict(), max_seconds=max_seconds)

    return _tabulate(puzzle.unsolvable_reason(), tile_contestants(puzzle), solve, as_json)


@compare.command(ANY_FILE)
@seconds_each
@options.as_json
def compare_own(max_seconds: float, as_json: bool) -> int:
    """Compare the algorithms on your own problem, with its `heuristic` or its dict of `heuristics`."""
    with opened(named_file(), as_json) as (problem, names):
        return _tabulate(None, *own_contest(problem, names.get("heuristics"), max_seconds=max_seconds), as_json)


def river_contestants(puzzle: river.Puzzle) -> list[Contestant]:
    """Where every move costs the same, dijkstra would only repeat bfs."""
    return contestants(
        puzzle.has_one_goal, ["head-count"], ["head-count"], without=[] if puzzle.timed else ["dijkstra"]
    )


def tile_contestants(puzzle: tiles.Puzzle) -> list[Contestant]:
    general = contestants(tiles.ANY not in puzzle.goal, HEURISTICS, ["manhattan"], without=["dijkstra"])
    has_patterns = (
        puzzle.is_classic and min(puzzle.shape) > 1 and ALWAYS_EASY_CELLS < len(puzzle.start) <= MAX_TUNED_CELLS
    )
    return [*general, *[Contestant("idastar", "patterns")] * has_patterns, Contestant("auto")]


def _tabulate(
    unsolvable: str | None, entrants: list[Contestant], solve: Callable[[Contestant], Result], as_json: bool
) -> int:
    """The exit status is that of the best outcome: some algorithms are expected to run out of time."""
    if unsolvable:
        warn(f"unsolvable, so there is no search to compare: {unsolvable}")
        return STATUSES["unsolvable"]
    rows, finished = tee(race(entrants, solve))
    write_all(map(_json_row, rows) if as_json else table_lines(rows, [heuristic for _, heuristic in entrants]))
    return min(STATUSES[row.result.status] for row in finished)


def _json_row(row: Row) -> str:
    """It has the number of moves in place of the moves."""
    length = len(row.result.moves) if row.result else None
    return json.dumps(record(row.result) | {"algorithm": row.algorithm, "heuristic": row.heuristic, "length": length})

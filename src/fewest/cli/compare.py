"""`fewest compare`."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

import click

from fewest import river, tiles
from fewest.cli import options
from fewest.cli.boards import entries, only_puzzle
from fewest.cli.output import warn, write
from fewest.cli.records import record
from fewest.cli.river import takes_puzzle
from fewest.cli.statuses import STATUSES
from fewest.cli.tiles import goal_option, metric_option
from fewest.result import Result
from fewest.show.text import plain_number
from fewest.tiles.general.plain import ALWAYS_EASY_CELLS, MAX_TUNED_CELLS
from fewest.tiles.heuristics import HEURISTICS
from fewest.tiles.rules import Metric

SECONDS_EACH = 2.0
EXACT = ("astar", "idastar")
APPROXIMATE = ("greedy", "beam")
ROW = "{:<13}  {:<15}  {:>10}  {:<7}  {:>13}  {:>13}  {:>8}  {}"
HEADINGS = ROW.format("Algorithm", "Heuristic", "Length", "Optimal", "Expanded", "In memory", "Seconds", "Engine")


class Contestant(NamedTuple):
    algorithm: Any
    heuristic: str | None = None


seconds_each = click.option(
    "--max-seconds",
    type=options.SECONDS,
    default=SECONDS_EACH,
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


def river_contestants(puzzle: river.Puzzle) -> list[Contestant]:
    """Where every move costs the same, dijkstra would only repeat bfs."""
    weighted = [Contestant("dijkstra")] if puzzle.timed else []
    informed = [Contestant(algorithm, "head-count") for algorithm in EXACT + APPROXIMATE]
    return _blind(puzzle.has_one_goal) + weighted + informed


def tile_contestants(puzzle: tiles.Puzzle) -> list[Contestant]:
    exact = [Contestant(algorithm, heuristic) for algorithm in EXACT for heuristic in HEURISTICS]
    if puzzle.is_classic and min(puzzle.shape) > 1 and ALWAYS_EASY_CELLS < len(puzzle.start) <= MAX_TUNED_CELLS:
        exact.append(Contestant("idastar", "patterns"))
    approximate = [Contestant(algorithm, "manhattan") for algorithm in APPROXIMATE]
    return [*_blind(tiles.ANY not in puzzle.goal), *exact, *approximate, Contestant("auto")]


def _blind(has_one_goal: bool) -> list[Contestant]:
    return list(map(Contestant, ["bfs", "dfs", "iddfs"] + ["bidirectional"] * has_one_goal))


def _tabulate(
    unsolvable: str | None, contestants: list[Contestant], solve: Callable[[Contestant], Result], as_json: bool
) -> int:
    """The exit status is that of the best outcome: some algorithms are expected to run out of time."""
    if unsolvable:
        warn(f"unsolvable, so there is no search to compare: {unsolvable}")
        return STATUSES["unsolvable"]
    if not as_json:
        write(HEADINGS)
    status = STATUSES["stopped"]
    for contestant in contestants:
        result = solve(contestant)
        write((_json_row if as_json else _row)(contestant, result))
        status = min(status, STATUSES[result.status])
    return status


def _row(contestant: Contestant, result: Result) -> str:
    length = f"{len(result.moves):,}" if result else result.status
    if result and result.cost != len(result.moves):
        length += f" in {plain_number(result.cost)}"
    optimal = "yes" if result.optimal else "no" if result else "-"
    work = f"{result.expanded:,}", f"{result.stored:,}", f"{result.seconds:.4f}", result.engine
    return ROW.format(contestant.algorithm, contestant.heuristic or "-", length, optimal, *work)


def _json_row(contestant: Contestant, result: Result) -> str:
    """It has the number of moves in place of the moves."""
    fields = record(result) | contestant._asdict()
    moves = fields.pop("moves")
    return json.dumps(fields | {"length": len(moves) if result else None})

"""Run the algorithms and heuristics that apply to one puzzle, side by side."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Unpack

from fewest import river, tiles
from fewest.limits.watch import Limits
from fewest.result import Result
from fewest.show.records import record
from fewest.show.text import plain_number
from fewest.tiles.heuristics import HEURISTICS
from fewest.tiles.plain import ALWAYS_EASY_CELLS, MAX_TUNED_CELLS

SECONDS_EACH = 2.0
BLIND = ("bfs", "dfs", "iddfs", "bidirectional")
EXACT = ("astar", "idastar")
APPROXIMATE = ("greedy", "beam")
ROW = "{:<13}  {:<15}  {:>10}  {:<7}  {:>13}  {:>13}  {:>8}  {}"
HEADINGS = ROW.format("Algorithm", "Heuristic", "Length", "Optimal", "Expanded", "In memory", "Seconds", "Engine")


class Contestant(NamedTuple):
    algorithm: Any
    heuristic: str | None = None


class Row(NamedTuple):
    contestant: Contestant
    result: Result

    def record(self) -> dict[str, Any]:
        """The result as JSON values, with the number of moves in place of the moves."""
        fields = record(self.result) | self.contestant._asdict()
        moves = fields.pop("moves")
        return fields | {"length": len(moves) if self.result else None}

    def __str__(self) -> str:
        result = self.result
        length = f"{len(result.moves):,}" if result else result.status
        if result and result.cost != len(result.moves):
            length += f" in {plain_number(result.cost)}"
        optimal = "yes" if result.optimal else "no" if result else "-"
        work = f"{result.expanded:,}", f"{result.stored:,}", f"{result.seconds:.4f}", result.engine
        return ROW.format(self.contestant.algorithm, self.contestant.heuristic or "-", length, optimal, *work)


def contestants(puzzle: river.Puzzle | tiles.Puzzle) -> list[Contestant]:
    """What `compare` runs, in order. Where every move costs the same, dijkstra would only repeat bfs."""
    blind = [Contestant(algorithm) for algorithm in BLIND]
    if isinstance(puzzle, river.Puzzle):
        blind = [each for each in blind if puzzle.has_one_goal or each.algorithm != "bidirectional"]
        weighted = [Contestant("dijkstra")] if puzzle.timed else []
        return blind + weighted + [Contestant(algorithm, "head-count") for algorithm in EXACT + APPROXIMATE]
    blind = [each for each in blind if tiles.ANY not in puzzle.goal or each.algorithm != "bidirectional"]
    exact = [Contestant(algorithm, heuristic) for algorithm in EXACT for heuristic in HEURISTICS]
    if puzzle.is_classic and min(puzzle.shape) > 1 and ALWAYS_EASY_CELLS < len(puzzle.start) <= MAX_TUNED_CELLS:
        exact.append(Contestant("idastar", "patterns"))
    return blind + exact + [Contestant(algorithm, "manhattan") for algorithm in APPROXIMATE] + [Contestant("auto")]


def compare(puzzle: river.Puzzle | tiles.Puzzle, **limits: Unpack[Limits]) -> Iterator[Row]:
    """A row for each contestant as it finishes. The limits hold for each on its own; the default is `SECONDS_EACH`."""
    if limits.get("max_seconds") is None:
        limits["max_seconds"] = SECONDS_EACH
    for contestant in contestants(puzzle):
        algorithm, heuristic = contestant
        if isinstance(puzzle, river.Puzzle):
            yield Row(contestant, river.solve(puzzle, algorithm=algorithm, **limits))
        else:
            yield Row(contestant, tiles.solve(puzzle, algorithm=algorithm, heuristic=heuristic, **limits))

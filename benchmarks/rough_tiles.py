"""How short the solutions are on boards too hard to prove.

With no arguments: seeded random boards of growing size, and the best length over time.
With --known: the whole `fewest tiles --max-seconds` command on each board of a set whose optimal lengths are known.
"""

import argparse
import csv
import json
from pathlib import Path
from statistics import mean
from time import perf_counter

from processes import FEWEST, run

from fewest import tiles
from fewest.limits.watch import Watch
from fewest.tiles.approximate import improving_solutions

SIDES_AND_BOARDS = ((5, 5), (7, 3), (10, 2), (30, 1), (100, 1))
MARKS = (0.1, 1, 5)  # seconds


def lengths_over_time(puzzle, marks):
    """The seconds to the first solution, its length, and the best length at each mark."""
    began = perf_counter()
    solutions = improving_solutions(puzzle, Watch())
    best = next(solutions)
    row = [perf_counter() - began, len(best)]
    for mark in marks:
        while perf_counter() - began < mark:
            best = next(solutions) or best
        row.append(len(best))
    puzzle.replay(best)
    return row


def by_size(seed):
    lengths_over_time(tiles.Puzzle.of(tiles.scramble(5, 5)), [0, 0.01, 0.02])  # loads the kernels
    print(f"{'board':<8}{'bound':>11}{'first, s':>11}{'first':>11}" + "".join(f"{f'at {m} s':>11}" for m in MARKS))
    for side, count in SIDES_AND_BOARDS:
        boards = [tiles.scramble(side, side, seed=seed + number) for number in range(count)]
        rows = [lengths_over_time(tiles.Puzzle.of(board), MARKS[: 3 if count < 3 else 2]) for board in boards]
        seconds, *lengths = map(mean, zip(*rows, strict=True))
        bound = mean(map(tiles.linear_conflict, boards))
        print(f"{f'{side}x{side}':<8}{bound:>11,.0f}{seconds:>11.4f}" + "".join(f"{n:>11,.0f}" for n in lengths))


def against_known(path, goal, max_seconds, count):
    ratios, times = [], []
    for row in list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))[:count]:
        done = run(FEWEST, "tiles", row["tiles"], "--json", "--goal", goal, "--max-seconds", max_seconds)
        times.append(done.seconds)
        result = json.loads(done.output)
        assert result["lower_bound"] <= int(row["length"]) <= result["cost"], result
        ratios.append(result["cost"] / int(row["length"]))
    print(f"{len(ratios)} boards: {mean(ratios):.3f}x optimal on average, {max(ratios):.3f}x at worst")
    print(f"a process took {mean(times):.2f} s on average, {max(times):.2f} s at worst")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--known", type=Path, help="a TSV file with the columns tiles and length")
    parser.add_argument("--goal", default="blank-first", help="of the known boards")
    parser.add_argument("--max-seconds", type=float, default=1)
    parser.add_argument("--count", type=int, help="take only the first known boards")
    arguments = parser.parse_args()
    if arguments.known:
        against_known(arguments.known, arguments.goal, arguments.max_seconds, arguments.count)
    else:
        by_size(arguments.seed)


if __name__ == "__main__":
    main()

"""How short the solutions are on boards too hard to prove.

With no arguments: seeded random boards of growing size, each in a fresh process under a time limit.
With --known: the whole `fewest tiles --max-seconds` command on each board of a set whose optimal lengths are known.
"""

import argparse
import csv
import json
from pathlib import Path
from statistics import mean

from processes import FEWEST, PYTHON, run

SIDES_BOARDS_AND_SECONDS = ((7, 3, 1), (10, 10, 1), (30, 2, 1), (100, 2, 5))
SOLVE = """
import sys, time
from fewest import tiles
board, began = tiles.scramble({side}, {side}, seed=int(sys.argv[1])), time.perf_counter()
result = tiles.solve(board, max_seconds={seconds})
print([result.lower_bound, result.cost, time.perf_counter() - began])
"""


def by_size(seed):
    print(f"{'board':<8}{'limit, s':>9}{'bound':>11}{'length':>11}{'ratio':>7}{'worst':>7}{'call, s':>9}")
    for side, count, seconds in SIDES_BOARDS_AND_SECONDS:
        script = SOLVE.format(side=side, seconds=seconds)
        rows = [json.loads(run(PYTHON, "-c", script, seed + number).output) for number in range(count)]
        bound, length, call = map(mean, zip(*rows, strict=True))
        worst = max(row[1] / row[0] for row in rows)
        print(f"{f'{side}x{side}':<8}{seconds:>9}{bound:>11,.0f}{length:>11,.0f}{length / bound:>7.2f}", end="")
        print(f"{worst:>7.2f}{call:>9.2f}", flush=True)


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

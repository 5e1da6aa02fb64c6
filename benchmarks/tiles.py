"""Sliding tiles: optimal solutions, the variants, and boards too hard to prove.

    python benchmarks/tiles.py [proofs] [variants] [rough] [--seed N] [--sets FILE...] [--baseline SCRIPT]

`proofs` solves seeded sets, or those of `--sets`: TSV files with a heading and the columns id, tiles and length, for
the blank-first goal. A baseline is a Python script that takes a file of ids and tiles. It prints each board's id and
length, and at last `search seconds` and that time, with tabs between.
"""

import argparse
from math import isqrt
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter

from processes import FEWEST, PYTHON, print_head, print_row, run

from fewest import tiles
from fewest.tiles.tuned import manage

GOAL = "blank-first"
VARIANTS = {
    "Only the top row": ("1 2 3 4" + "/? ? ? ?" * 3, "single"),
    "Four colours": ("1 1 1 1/2 2 2 2/3 3 3 3/4 4 4 0", "single"),
    "The multi-tile metric": ("blank-last", "multi"),
}
VARIANT_BOARDS = 10
ROUGH = {7: 1, 10: 1, 30: 1, 100: 5}  # the seconds for each side
ROUGH_BOARDS = 3


def sets(options):
    """Each set's name, its boards, and their lengths if those are known."""
    for file in options.sets:
        rows = [line.split("\t") for line in file.read_text().splitlines()[1:]]
        yield file.stem, [[*map(int, row[1].split())] for row in rows], [int(row[2]) for row in rows]
    if not options.sets:
        seeds = range(1000 * options.seed, 1000 * (options.seed + 1))
        yield "1,000 random 15-puzzles", [tiles.scramble(4, 4, goal=GOAL, seed=seed) for seed in seeds], None
        scrambles = [tiles.scramble(5, 5, goal=GOAL, moves=110, seed=seed) for seed in seeds[:40]]
        yield "40 24-puzzles, scrambled by 110 moves", scrambles, None


def by_baseline(script, file):
    """Its lengths, and the seconds of its search."""
    *rows, last = (line.split("\t") for line in run(PYTHON, script, file).output.splitlines())
    return [int(row[1]) for row in rows], float(last[1])


def proofs(options):
    print_head("Boards", "Search, one core", "Baseline's search", "Whole command", "With no tables")
    for name, boards, known in sets(options):
        side = isqrt(len(boards[0]))
        manage.build(side, side, GOAL)
        results = [*tiles.solve_many(boards, GOAL, workers=1, progress=False)]
        lengths = [result.optimal and result.cost for result in results]
        assert all(lengths) and known in (None, lengths), f"wrong lengths on {name}"
        with TemporaryDirectory() as folder:
            file = Path(folder, "boards.txt")
            file.write_text("\n".join(f"{n}\t{' '.join(map(str, board))}" for n, board in enumerate(boards, 1)))
            baseline = by_baseline(options.baseline, file) if options.baseline else None
            assert not baseline or baseline[0] == lengths, f"the baseline differs on {name}"
            command = FEWEST, "tiles", file, "--goal", GOAL
            runs = run(*command), run(*command, FEWEST_CACHE=folder)
        assert all(each.output.count("(optimal)") == len(boards) for each in runs)
        search = f"{sum(result.seconds for result in results):.3f} s"
        print_row(name, search, f"{baseline[1]:.3f} s" if baseline else "", *(f"{each.seconds:.2f} s" for each in runs))


def variants(options):
    print_head(f"Variant, on {VARIANT_BOARDS} random 15-puzzles", "Median", "Longest")
    for name, (goal, metric) in VARIANTS.items():
        seconds = []
        for seed in range(options.seed, options.seed + VARIANT_BOARDS):
            board, began = tiles.scramble(4, 4, goal=goal, seed=seed), perf_counter()
            assert tiles.solve(board, goal, metric=metric, progress=False).optimal
            seconds.append(perf_counter() - began)
        print_row(name, f"{median(seconds):.2f} s", f"{max(seconds):.2f} s")


def rough(options):
    print_head("Board", "Time limit", "Length over lower bound")
    for side, seconds in ROUGH.items():
        boards = [tiles.scramble(side, side, seed=options.seed + number) for number in range(ROUGH_BOARDS)]
        results = (tiles.solve(board, max_seconds=seconds, progress=False) for board in boards)
        print_row(f"{side}x{side}", f"{seconds} s", f"{mean(each.cost / each.lower_bound for each in results):.2f}")


def main():
    parts = {"proofs": proofs, "variants": variants, "rough": rough}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=parts, metavar="PART")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sets", type=Path, nargs="+", default=[], metavar="FILE")
    parser.add_argument("--baseline", type=Path, metavar="SCRIPT")
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()

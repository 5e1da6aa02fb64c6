"""Time large river crossings as whole processes, beside a baseline if one is given.

    python benchmarks/river.py [--yardstick FOLDER] [--sheep N] [--couples N] [--walkers N] [--seed N]

FOLDER holds loops.py, a hand-written breadth-first search, which is timed on 2,000 sheep and 1,000 wolves.
"""

import argparse
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from processes import PYTHON, run

SOLVE = "import fewest; result = fewest.river.solve({}); assert result.optimal; print(len(result.moves))"


def report(name, crossings, seconds, peak):
    print(f"{name:<42} {int(crossings):>11,} crossings {float(seconds):6.2f} s {peak:6,.0f} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--yardstick", type=Path, metavar="FOLDER")
    parser.add_argument("--sheep", type=int, default=1_000_000)
    parser.add_argument("--couples", type=int, default=25)
    parser.add_argument("--walkers", type=int, default=30, help="people on the bridge, each with a different time")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    times = Random(options.seed).sample(range(1, 10 * options.walkers), options.walkers)
    puzzles = {f"{options.couples} couples, 4 seats": f"'husbands', couples={options.couples}, boat=4"}
    puzzles |= {
        f"{len(times)} people, a bridge for {seats}": f"'torch', times={times}, boat={seats}" for seats in (2, 3)
    }
    for name, arguments in puzzles.items():
        done = run(PYTHON, "-c", SOLVE.format(arguments))
        report(name, done.output, done.seconds, done.peak)
    if options.yardstick:
        done = run(PYTHON, options.yardstick / "loops.py", "sheep")
        _, crossings, _, seconds = done.output.split()
        report("loops.py, 2,000 and 1,000 (search alone)", crossings, seconds, done.peak)
    counts = options.sheep, options.sheep // 2
    with TemporaryDirectory() as kernels:
        for name in ("first run after installing", "{:,} and {:,}".format(*counts)):
            done = run(PYTHON, "-c", SOLVE.format("{}, {}".format(*counts)), NUMBA_CACHE_DIR=kernels)
            report(name, done.output, done.seconds, done.peak)


if __name__ == "__main__":
    main()

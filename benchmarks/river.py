"""Time a very long river crossing as a whole process, beside a baseline if one is given.

    python benchmarks/river.py [--yardstick FOLDER] [--sheep N]

FOLDER holds loops.py, a hand-written breadth-first search, which is timed on 2,000 sheep and 1,000 wolves.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import PYTHON, run

SOLVE = "import fewest; result = fewest.river.solve({}, {}); assert result.optimal; print(result.cost)"


def report(name, crossings, seconds, peak):
    print(f"{name:<42} {int(crossings):>11,} crossings {float(seconds):6.2f} s {peak:6,.0f} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--yardstick", type=Path, metavar="FOLDER")
    parser.add_argument("--sheep", type=int, default=1_000_000)
    options = parser.parse_args()
    if options.yardstick:
        done = run(PYTHON, options.yardstick / "loops.py", "sheep")
        _, crossings, _, seconds = done.output.split()
        report("loops.py, 2,000 and 1,000 (search alone)", crossings, seconds, done.peak)
    counts = options.sheep, options.sheep // 2
    with TemporaryDirectory() as kernels:
        for name in ("first run after installing", "{:,} and {:,}".format(*counts)):
            done = run(PYTHON, "-c", SOLVE.format(*counts), NUMBA_CACHE_DIR=kernels)
            report(name, done.output, done.seconds, done.peak)


if __name__ == "__main__":
    main()

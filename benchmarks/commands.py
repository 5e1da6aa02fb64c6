"""Small jobs and large rivers as whole processes, beside `python -c "import numpy"`.

    python benchmarks/commands.py [--seed N]

The commands take turns, and each shows its median. A first turn, which may compile, is not counted.
"""

import argparse
from random import Random
from statistics import median

from processes import FEWEST, PYTHON, print_head, print_row, run

SHORT_TURNS, LONG_TURNS = 11, 1
CROWD = "import fewest; assert fewest.river.solve(1_000_000, 500_000).cost == 2_999_997"


def report(commands, turns):
    rounds = [[run(*command).seconds for command in commands.values()] for _ in range(1 + turns)]
    for name, seconds in zip(commands, zip(*rounds[1:], strict=True), strict=True):
        print_row(name, f"{median(seconds):.3f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    times = ",".join(map(str, Random(parser.parse_args().seed).sample(range(1, 300), 30)))
    short = {
        '`python -c "import numpy"`, for comparison': (PYTHON, "-c", "import numpy"),
        "`fewest river 3 3`": (FEWEST, "river", 3, 3),
        "The hardest 3x3 board": (FEWEST, "tiles", "8 6 7/2 5 4/3 0 1"),
        "25 jealous couples, with four seats": (FEWEST, "river", "husbands", "--couples", 25, "--boat", 4),
        "30 people on the bridge": (FEWEST, "river", "torch", "--times", times),
    }
    print_head("Job", "Time")
    report(short, SHORT_TURNS)
    report({"A million sheep and half a million wolves: 2,999,997 crossings": (PYTHON, "-c", CROWD)}, LONG_TURNS)


if __name__ == "__main__":
    main()

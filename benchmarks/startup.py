"""Time small commands as whole processes, beside `python -c "import numpy"`.

    python benchmarks/startup.py [--rounds N]

Both sides run from compiled bytecode, as they do once installed. The commands take turns, and each shows its median.
"""

import argparse
import statistics
import tempfile

from processes import FEWEST, PYTHON, run

BASELINE = 'python -c "import numpy"'
COMMANDS = {
    BASELINE: [PYTHON, "-c", "import numpy"],
    "fewest river 3 3": [FEWEST, "river", "3", "3"],
    "fewest river family": [FEWEST, "river", "family"],
    'fewest tiles "8 6 7/2 5 4/3 0 1"': [FEWEST, "tiles", "8 6 7/2 5 4/3 0 1"],
    'fewest tiles "6 4 7/8 5 0/3 2 1"': [FEWEST, "tiles", "6 4 7/8 5 0/3 2 1"],
    'fewest tiles "8 7 6/0 4 1/2 5 3" --goal blank-first': [FEWEST, "tiles", "876041253", "--goal", "blank-first"],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder:
        variables = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder, "FEWEST_CACHE": folder}
        times = [[run(*command, **variables).seconds for command in COMMANDS.values()] for _ in range(rounds + 1)]
    medians = dict(zip(COMMANDS, map(statistics.median, zip(*times[1:], strict=True)), strict=True))
    for name, median in medians.items():
        print(f"{name:<52} {median * 1000:6.0f} ms {median / medians[BASELINE]:6.2f}x")


if __name__ == "__main__":
    main()

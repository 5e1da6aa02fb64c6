"""A folder of other people's problems: fewest beside a hand-written loop, in whole fresh processes.

    python benchmarks/outside.py FOLDER [NAME...] [--size usual]

Each Python file in the folder has a function of the size's name, which gives a dict of "start", "moves", "goal" and
perhaps "heuristic". Every answer is checked against the loop's.
"""

import argparse
import sys
from importlib import import_module
from math import isclose
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import peers
from processes import PYTHON, print_head, print_row, run


def answer(folder, name, size, solver):
    """Runs in the child process."""
    sys.path.insert(0, folder)
    search = getattr(import_module(name), size)()
    if solver == "loop":
        return peers.loop(**search), "python"
    import fewest

    result = fewest.solve(**search)
    return result.cost, result.engine


def race(folder, name, size):
    """Prints a row, and gives fewest's lead on a first run and on the next."""
    with TemporaryDirectory() as cache:
        command = PYTHON, __file__, "--child", folder, name, size
        loop, *own = (run(*command, solver, FEWEST_CACHE=cache) for solver in ("loop", "fewest", "fewest"))
    least = float(loop.output.split()[-2])
    if not all(isclose(float(each.output.split()[-2]), least) for each in own):
        sys.exit(f"{name}: the loop gives {least}, but fewest {[each.output for each in own]}")
    leads = [loop.seconds / each.seconds for each in own]
    print_row(name, own[-1].output.split()[-1], f"{loop.seconds:.1f} s", *(f"{lead:.2f}x" for lead in leads))
    return leads


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--size", default="usual")
    options = parser.parse_args()
    print_head("Problem", "Engine", "Loop", "Lead, first run", "Lead, again")
    names = options.names or sorted(file.stem for file in options.folder.glob("*.py"))
    rows = [race(options.folder, name, options.size) for name in names]
    print_row("Geometric mean", "", "", *(f"{geometric_mean(leads):.2f}x" for leads in zip(*rows, strict=True)))


if __name__ == "__main__":
    print(*answer(*sys.argv[2:])) if sys.argv[1:2] == ["--child"] else main()

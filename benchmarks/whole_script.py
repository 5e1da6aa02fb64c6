"""The whole wait for an answer: default settings, a fresh process, and `import fewest` on the clock.

    python benchmarks/whole_script.py --yardstick FOLDER queries
    python benchmarks/whole_script.py --yardstick FOLDER --problems FOLDER usual|large [NAME...]

The yardstick's folder holds loops.py, the hand-written loops. The other holds one problem a module, whose `usual()`
and `large()` give a dict with "start", "moves", "goal" and perhaps "heuristic". `queries` makes its own: 1,000 routes
through one seeded maze. Each job runs in the loop, in fewest with an empty cache (first), and once more (repeat).
"""

import argparse
import importlib
import json
import random
import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from time import perf_counter

import processes

SIDE, QUERIES = 110, 1000


def queries():
    rng = random.Random(1)
    walls = [[rng.random() < 0.2 for _ in range(SIDE)] for _ in range(SIDE)]

    def moves(cell):
        row, col = cell
        for name, down, right in (("N", -1, 0), ("S", 1, 0), ("W", 0, -1), ("E", 0, 1)):
            if 0 <= row + down < SIDE and 0 <= col + right < SIDE and not walls[row + down][col + right]:
                yield name, (row + down, col + right)

    free = [(row, col) for row in range(SIDE) for col in range(SIDE) if not walls[row][col]]
    cells = [cell for cell in free if len([*moves(cell)]) == 4]  # none of them is walled in
    return [{"start": rng.choice(cells), "moves": moves, "goal": rng.choice(cells)} for _ in range(QUERIES)]


def run_here(size, name, solver):
    problems = queries() if size == "queries" else [getattr(importlib.import_module(name), size)()]
    if solver == "loop":
        import loops

        weighted = len(next(iter(problems[0]["moves"](problems[0]["start"])))) == 3
        began = perf_counter()
        costs = [loops.run((p["start"], p["moves"], p["goal"], p.get("heuristic"), weighted))[0] for p in problems]
        return {"seconds": perf_counter() - began, "cost": sum(costs)}
    began = perf_counter()
    import fewest

    results = [fewest.solve(**problem) for problem in problems]
    cost, search = sum(result.cost for result in results), sum(result.seconds for result in results)
    return {"seconds": perf_counter() - began, "cost": cost, "search": search, "engine": results[-1].engine}


def race(size, name):
    with TemporaryDirectory() as cache:
        command = processes.PYTHON, *sys.argv, "--here", name
        runs = [processes.run(*command, solver, FEWEST_CACHE=cache) for solver in ("loop", "fewest", "fewest")]
    loop, first, repeat = (json.loads(run.output.splitlines()[-1]) for run in runs)
    assert abs(first["cost"] - loop["cost"]) + abs(repeat["cost"] - loop["cost"]) < 1e-6, name
    leads = [loop["seconds"] / seconds for seconds in (first["seconds"], repeat["seconds"], repeat["search"])]
    print(f"{name:26}{repeat['engine']:8}{loop['seconds']:6.1f} s", *(f"{lead:7.2f}x" for lead in leads), flush=True)
    return leads


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("size", choices=["usual", "large", "queries"])
    parser.add_argument("names", nargs="*")
    parser.add_argument("--yardstick", required=True)
    parser.add_argument("--problems", default=".")
    parser.add_argument("--here", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        sys.path[:0] = options.problems, options.yardstick
        print(json.dumps(run_here(options.size, *options.here)))
        return
    modules = ["queries"] if options.size == "queries" else sorted(f.stem for f in Path(options.problems).glob("*.py"))
    print(f"{'':34}{'loop':>8}{'first':>9}{'repeat':>9}{'search':>9}")
    rows = [race(options.size, name) for name in options.names or modules]
    print(f"{'geometric mean':42}", *(f"{geometric_mean(column):7.2f}x" for column in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()

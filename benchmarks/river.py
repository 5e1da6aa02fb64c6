"""Time very long river crossings, each in a fresh process, and show that time and memory follow the answer's length.

    python benchmarks/river.py [--yardstick FOLDER] [--sheep N] [--only long|growth]

FOLDER holds loops.py, a hand-written breadth-first search, which is timed on 2,000 sheep and 1,000 wolves.
Peak memory is shown where the system reports it for a child process (Linux and macOS).
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

LIBRARY = """
import sys, fewest
sheep, wolves, boat = map(int, sys.argv[1:])
result = fewest.river.solve(sheep, wolves, boat=boat)
print(f"{result.cost:,} crossings" if result.optimal else result.status, result.engine, sep=", ")
"""


def run(*arguments, output=subprocess.PIPE, **variables):
    """What a Python process printed, its seconds and its peak megabytes."""
    began = perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=output, text=True, env=os.environ | variables
    ) as process:
        printed = process.stdout.read().strip() if process.stdout else ""
        peak = float("nan")
        if hasattr(os, "wait4"):
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    if process.returncode:
        sys.exit(f"{arguments} ended with status {process.returncode}")
    return printed, perf_counter() - began, peak


def report(name, printed, seconds, peak):
    print(f"{name:<46} {seconds:6.2f} s {peak:6,.0f} MB  {printed}", flush=True)


def long_answer(sheep, yardstick):
    if yardstick:
        printed, _, peak = run(yardstick / "loops.py", "sheep")
        _, crossings, _, seconds = printed.split()
        report("loops.py, 2,000 and 1,000 (search alone)", f"{int(crossings):,} crossings", float(seconds), peak)
    counts = sheep, sheep // 2
    name = "{:,} and {:,}".format(*counts)
    report(f"{name}, library", *run("-c", LIBRARY, *counts, 2))
    with tempfile.TemporaryDirectory() as empty:
        report(f"{name}, library, first run", *run("-c", LIBRARY, *counts, 2, NUMBA_CACHE_DIR=empty))
    report(f"{name}, --json", *run("-m", "fewest", "river", *counts, "--json", output=subprocess.DEVNULL))
    report(f"{name}, as text", *run("-m", "fewest", "river", *counts, output=subprocess.DEVNULL))


def growth(most):
    for share, boat in [(0.5, 3), (0.9, 6), (1, 4), (1, 2)]:
        for sheep in (most // 4, most):
            wolves = int(sheep * share)
            report(f"{sheep:,} and {wolves:,}, boat of {boat}", *run("-c", LIBRARY, sheep, wolves, boat))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--yardstick", type=Path)
    parser.add_argument("--sheep", type=int, default=1_000_000)
    parser.add_argument("--only", choices=["long", "growth"])
    options = parser.parse_args()
    run("-c", "import fewest; fewest.river.solve(5, 5, engine='native')")  # Numba compiles its kernels once
    if options.only != "growth":
        long_answer(options.sheep, options.yardstick)
    if options.only != "long":
        growth(options.sheep)


if __name__ == "__main__":
    main()

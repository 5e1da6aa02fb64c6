"""What a checkpoint costs a large search, and how soon that search goes on after a kill. Each run is a new process.

    python benchmarks/checkpoints.py [--states N] [NAME ...]

The search is stopped at N states, so its time includes the last save. The killed run gets nine tenths of that time.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter, sleep

from workers import MIXED, SOLVED, flip, gaps, scrambled, slide, weighted_flip

import fewest

CASES = {
    "bfs-tiles": lambda **options: fewest.solve(SOLVED, slide, scrambled(0, 200), **options),
    "explore-pancakes": lambda **options: fewest.explore(tuple(range(12)), flip, **options),
    "astar-pancakes": lambda **options: fewest.solve(
        (*MIXED, 12), weighted_flip, tuple(range(13))[::-1], heuristic=gaps, **options
    ),
}


def search(name, states, file):
    """Prints the expansions at each pause."""
    CASES[name](max_states=states, checkpoint=file or None, progress=lambda at: print(at.expanded, flush=True))


def started(name, states, file=""):
    command = [sys.executable, __file__, name, "--states", str(states), "--child", str(file)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def seconds_for(name, states, file=""):
    began = perf_counter()
    started(name, states, file).communicate()
    return perf_counter() - began


def measure(name, states, file):
    seconds_for(name, states // 10)  # compiles it
    plain, saving = seconds_for(name, states), seconds_for(name, states, file)
    size = file.stat().st_size
    file.unlink()
    with started(name, states, file) as process:
        sleep(ran := 0.9 * saving)
        process.kill()
        reached = int(process.stdout.read().split()[-1])
    began = perf_counter()
    with started(name, states, file) as process:
        kept = next(expanded for expanded in map(int, process.stdout) if expanded > reached / 4)
        resumed = perf_counter() - began
        process.kill()
    print(
        f"{name}: {plain:.1f} s, and {saving:.1f} s with a checkpoint ({saving / plain - 1:+.0%}). "
        f"The file has {size / 1e6:,.0f} MB. "
        f"Killed after {ran:.1f} s, it searched again after {resumed:.1f} s, from {kept / reached:.0%} of its work."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", default=[*CASES])
    parser.add_argument("--states", type=int, default=50_000_000)
    parser.add_argument("--child", help=argparse.SUPPRESS)
    given = parser.parse_args()
    for name in given.names:
        if given.child is not None:
            search(name, given.states, given.child)
            continue
        with tempfile.TemporaryDirectory() as folder:
            measure(name, given.states, Path(folder, "search"))

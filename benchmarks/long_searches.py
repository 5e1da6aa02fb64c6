"""What a second thread gains a long search, what a checkpoint costs it, and how soon it goes on after a kill.

    python benchmarks/long_searches.py [threads] [checkpoints] [--states N]

Each search is a fresh process whose problem is already compiled. It is stopped at N states, or a fifth of that for the
threads. The killed run gets nine tenths of the time of a whole one.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from problems import SOLVED, manhattan, scrambled, slide
from processes import PYTHON, print_head, print_row, run

FAR = scrambled(Random(1), 400)
MIXED = (5, 9, 2, 7, 0, 10, 3, 11, 6, 1, 8, 4, 12)


def flip(stack):
    """A flip costs as much as the pancakes that it turns over."""
    return [(count, stack[:count][::-1] + stack[count:], count) for count in range(2, len(stack) + 1)]


def gaps(stack):
    """A flip costs at least 2, and closes at most one gap."""
    return 2 * sum(abs(stack[at] - stack[at + 1]) > 1 for at in range(len(stack) - 1))


TILES = {"start": FAR, "moves": slide, "goal": SOLVED}
PANCAKES = {"start": MIXED, "moves": flip, "goal": tuple(range(13))[::-1]}
SEARCHES = {
    "bfs": TILES,
    "dijkstra": PANCAKES,
    "astar": PANCAKES | {"heuristic": gaps},
    "idastar": TILES | {"heuristic": manhattan},
}
SAVED = "bfs", "astar"


def search(algorithm, options):
    """Runs in the child process. It prints the expansions at each pause, and at last the search's seconds."""
    import fewest

    def report(progress):
        print(progress.expanded, flush=True)

    result = fewest.solve(**SEARCHES[algorithm], algorithm=algorithm, progress=report, **json.loads(options))
    assert result.status == "stopped", "this search is too easy for so many states"
    print(result.seconds)


def command(algorithm, **options):
    return PYTHON, __file__, "--child", algorithm, json.dumps(options)


def compile_first(algorithm):
    run(*command(algorithm, max_states=100_000, engine="native"))


def threads(states):
    print_head("Search", "One thread", "Two", "Gain")
    for algorithm in SEARCHES:
        compile_first(algorithm)
        runs = (run(*command(algorithm, max_states=states // 5, workers=workers)) for workers in (1, 2))
        one, two = (float(each.output.split()[-1]) for each in runs)
        print_row(f"`{algorithm}`", f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}x")


def resumed_after_kill(saving, seconds):
    """The time until the search goes on, and the share of its work that it has kept."""
    with subprocess.Popen(saving, stdout=subprocess.PIPE, text=True) as process:
        sleep(seconds)
        process.kill()
        reached = max(int(word) for word in process.stdout.read().split() if word.isdigit())
    began = perf_counter()
    with subprocess.Popen(saving, stdout=subprocess.PIPE, text=True) as process:
        counts = (int(line) for line in process.stdout if line.strip().isdigit())
        kept = next((expanded for expanded in counts if expanded > reached / 4), reached)
        waited = perf_counter() - began
        process.kill()
    return waited, kept / reached


def checkpoints(states):
    print_head("Search", "Without", "With a checkpoint", "File", "Searching again after a kill", "Work kept")
    for algorithm in SAVED:
        compile_first(algorithm)
        with TemporaryDirectory() as folder:
            file = Path(folder, "search")
            saving = command(algorithm, max_states=states, checkpoint=str(file))
            plain, saved = run(*command(algorithm, max_states=states)).seconds, run(*saving).seconds
            size = file.stat().st_size
            file.unlink()
            waited, kept = resumed_after_kill(saving, 0.9 * saved)
        cost = f"{saved / plain - 1:+.0%}"
        print_row(f"`{algorithm}`", f"{plain:.1f} s", cost, f"{size / 1e9:.1f} GB", f"{waited:.1f} s", f"{kept:.0%}")


def main():
    parts = {"threads": threads, "checkpoints": checkpoints}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=parts, metavar="PART")
    parser.add_argument("--states", type=int, default=50_000_000)
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options.states)


if __name__ == "__main__":
    search(*sys.argv[2:]) if sys.argv[1:2] == ["--child"] else main()

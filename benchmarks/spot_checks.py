"""What the checks on users' functions cost: `python benchmarks/spot_checks.py OTHER/src` compares with another copy.

Each case runs in fresh processes, in turn with each copy, and the least CPU time counts.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from time import process_time

from sliding import moves_on

TINY_CALLS, ROUNDS = 10_000, 3
slide = moves_on(3, 3)
GOAL, HARD = (1, 2, 3, 4, 5, 6, 7, 8, 0), (8, 6, 7, 2, 5, 4, 3, 0, 1)
EASY, ODD = (1, 2, 3, 0, 5, 6, 4, 7, 8), (2, 1, 3, 4, 5, 6, 7, 8, 0)


def misplaced(board):
    return sum(1 for cell, tile in enumerate(board, 1) if tile and tile != cell)


def walk(at):
    x, y = at
    return [("east", (x + 1, y)), ("west", (x - 1, y)), ("north", (x, y + 1)), ("south", (x, y - 1))]


def count_up(n):
    yield "add 1", n + 1
    yield "double", 2 * n


def measure(size):
    from fewest import solve

    def timed(calls, *problem, **options):
        began = process_time()
        for _ in range(calls):
            solve(*problem, **options)
        return process_time() - began

    if size == "tiny":
        return {
            "tiny, blind": timed(TINY_CALLS, 1, count_up, 10),
            "tiny, heuristic": timed(TINY_CALLS, EASY, slide, GOAL, heuristic=misplaced),
            "tiny, backward": timed(TINY_CALLS, EASY, slide, GOAL, backward=slide),
        }
    return {
        "large, blind": timed(1, HARD, slide, GOAL, engine="python"),
        "large, heuristic": timed(1, HARD, slide, GOAL, heuristic=misplaced, engine="python"),
        "large, backward": timed(1, (0, 0), walk, (400, 400), backward=walk, engine="python"),
        "large, unsolvable": timed(1, ODD, slide, GOAL, backward=slide, engine="python"),
    }


def compare(other):
    sources, least = [other, str(Path(__file__).parents[1] / "src")], {}
    for size in ["tiny", "large"] * ROUNDS:
        for source in sources:
            command, environment = [sys.executable, __file__, "--measure", size], os.environ | {"PYTHONPATH": source}
            for case, seconds in json.loads(subprocess.check_output(command, env=environment)).items():
                times = least.setdefault(case, {})
                times[source] = min(seconds, times.get(source, seconds))
    for case, times in least.items():
        before, after = (times[source] for source in sources)
        print(f"{case:18}{before:8.3f} s {after:8.3f} s {after / before - 1:+7.1%}")


if __name__ == "__main__":
    if sys.argv[1] == "--measure":
        print(json.dumps(measure(sys.argv[2])))
    else:
        compare(sys.argv[1])

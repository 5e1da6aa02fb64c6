"""What a second worker gains on large searches of ordinary Python problems, through `solve` and `explore`.

    python benchmarks/workers.py [--workers N] [NAME ...]

It prints the seconds of the search alone, the best of two, once the problem has been compiled.
"""

import argparse
from functools import partial
from random import Random

from sliding import moves_on

import fewest

slide = moves_on(4, 4)
DISTANCE = [[tile and abs(tile // 4 - at // 4) + abs(tile % 4 - at % 4) for at in range(16)] for tile in range(16)]
SOLVED = tuple(range(16))
KORF_1 = (14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3)  # 57 moves


def flip(stack):
    return [(count, stack[:count][::-1] + stack[count:]) for count in range(2, len(stack) + 1)]


def weighted_flip(stack):
    return [(count, stack[:count][::-1] + stack[count:], count) for count in range(2, len(stack) + 1)]


def gaps(stack):
    """A flip costs at least 2, and closes at most one gap."""
    return 2 * sum(abs(stack[at] - stack[at + 1]) > 1 for at in range(len(stack) - 1))


def manhattan(board):
    return sum(DISTANCE[tile][at] for at, tile in enumerate(board))


def scrambled(seed, length):
    random, path = Random(seed), [SOLVED]
    while len(path) < length:
        path.append(random.choice([board for _, board in slide(path[-1]) if board not in path[-2:]]))
    return path[-1]


def tiles(algorithm, seeds, **options):
    boards = [scrambled(seed, 100) for seed in seeds]
    return [fewest.solve(board, slide, SOLVED, heuristic=manhattan, algorithm=algorithm, **options) for board in boards]


PANCAKES, MIXED = tuple(range(10)), (5, 9, 2, 7, 0, 10, 3, 11, 6, 1, 8, 4)
CASES = {
    "explore": lambda **options: [fewest.explore(PANCAKES, flip, **options)],
    "bfs": lambda **options: [fewest.solve(SOLVED, slide, scrambled(0, 70), max_states=6_000_000, **options)],
    "dijkstra": lambda **options: [
        fewest.solve(PANCAKES, weighted_flip, (1, 3, 5, 7, 9, 0, 2, 4, 6, 8), algorithm="dijkstra", **options)
    ],
    "astar": lambda **options: [
        fewest.solve(MIXED, weighted_flip, tuple(range(12)), heuristic=gaps, max_states=6_000_000, **options)
    ],
    "astar-tiles": partial(tiles, "astar", [2, 7]),
    "idastar": partial(tiles, "idastar", [8]),
    # Whole iterations, so that the luck of the last one plays no part.
    "idastar-long": lambda **options: [
        fewest.solve(KORF_1, slide, SOLVED, heuristic=manhattan, algorithm="idastar", max_cost=55, **options)
    ],
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("names", nargs="*", metavar="NAME", default=CASES)
    arguments = parser.parse_args()
    for name in arguments.names:
        figures = []
        for workers in 1, arguments.workers:
            runs = (CASES[name](engine="native", workers=workers, progress=False) for _ in range(2))
            figures += min((sum(each.seconds for each in run), sum(each.expanded for each in run)) for run in runs)
        print("{:13}{:6.2f} s {:11,} expanded {:6.2f} s {:11,} expanded".format(name, *figures), end="")
        print(f"{figures[0] / figures[2]:6.2f}x", flush=True)

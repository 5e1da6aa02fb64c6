"""Boards with published answers, and ways to run the tuned solver in another process."""

import subprocess
import sys
import time
from contextlib import contextmanager

from support.tile_oracle import played

GOAL = "blank-first"
KORF_1 = [14, 13, 15, 7, 11, 12, 9, 5, 6, 0, 2, 1, 4, 8, 10, 3]  # 57 moves (Korf 1985)
KORF_2 = [13, 5, 4, 10, 9, 12, 8, 14, 2, 3, 7, 1, 0, 15, 11, 6]  # 55 moves
ANTIPODE = [15, 10, 8, 12, 11, 14, 9, 13, 2, 6, 5, 1, 3, 7, 4, 0]  # 80 moves, the most that any 4x4 board needs
# 113 moves, and hours of search (Korf and Felner 2002)
HARD_24 = [23, 1, 12, 6, 16, 2, 20, 10, 21, 18, 14, 13, 17, 19, 22, 0, 15, 24, 3, 7, 4, 8, 5, 9, 11]


def reaches_goal(result):
    puzzle = result.puzzle
    return played(puzzle.cols, puzzle.start, result.moves) == puzzle.goal and len(result.moves) == result.cost


@contextmanager
def python(*arguments):
    """A Python process that is killed at the end of the block, if it is still running."""
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
